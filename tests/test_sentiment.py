import json
import pickle
import random

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from renome import RenomeError, sentiment
from renome.sentiment import Auto, BagOfWords, FineTuned, MeanVectors, SentimentModel, load_model
from renome.sentiment.methods import METHODS, build
from renome.sentiment.views import VIEWS
from renome.storage.writing import write_table
from renome.text import TextSteps

CUES = {
    "+1": "odličan sjajan",
    "-1": "užasan dosadan",
    "+M": "solidan pristojan",
    "-M": "osrednji mlak",
    "+NS": "kada počinje",
    "-NS": "otkazan odložen",
    "-1s": "ma bravo genijalci",
}
FILLERS = "film serija glumac knjiga kraj večeras bioskop scena muzika priča"


def comments(count=8, labels=CUES, seed=0):
    chance = random.Random(seed)
    return [
        {"text": " ".join([*chance.sample(FILLERS.split(), 3), CUES[label]]), "label": label}
        for _ in range(count)
        for label in labels
    ]


def columns(rows):
    return [row["text"] for row in rows], [row["label"] for row in rows]


def table(path, rows):
    write_table(pl.DataFrame(rows), path)
    return path


@pytest.fixture(
    scope="module", params=[*sorted(METHODS.keys() - {"best", "finetune"}), "auto encoder=false"], ids=str
)
def trained(request):
    return sentiment.train(
        comments(8, ["+1", "-1", "+NS"]), lang="sr", method=request.param, view="three-way"
    )


class TestEveryMethod:
    def test_it_learns(self, trained):
        assert trained.score(*columns(comments(4, ["+1", "-1", "+NS"], seed=1))) > 0.8

    def test_saving_cloning_and_pickling_change_nothing(self, trained, tmp_path):
        texts = [*columns(comments(1, seed=2))[0], "", "nepoznato"]
        trained.save(tmp_path)
        refitted = clone(trained).fit(*columns(comments(8, ["+1", "-1", "+NS"])))
        for twin in (load_model(tmp_path), pickle.loads(pickle.dumps(trained)), refitted):
            assert np.allclose(twin.predict_proba(texts), trained.predict_proba(texts), atol=1e-6)

    def test_a_row_scores_alone_as_among_others(self, trained):
        texts = [*columns(comments(1, seed=3))[0], "", "film " * 600]
        together = trained.predict_proba(texts)
        assert np.allclose(together.sum(axis=1), 1)
        assert np.allclose([trained.predict_proba([text])[0] for text in texts], together, atol=1e-9)

    def test_it_works_in_a_pipeline_and_a_grid_search_and_forgets_an_earlier_fit(self, trained):
        texts, labels = columns(comments(6, ["+M", "-M"]))
        numbers = [int(label == "+M") for label in labels]
        estimator = pickle.loads(pickle.dumps(trained.part(None))).fit(texts, numbers)
        assert estimator.predict(texts).tolist() == numbers
        assert GridSearchCV(make_pipeline(estimator), {}, cv=2).fit(texts, numbers).best_score_ > 0.6


@pytest.mark.parametrize("method", ["auto", "nbsvm"])
def test_one_model_answers_in_every_view(method):
    model = sentiment.train(comments(), lang="sr", method=method)
    rows = comments(1, ["-1s", "+NS"], seed=5)
    answers = {view: sentiment.predict(rows, model=model, view=view) for view in (None, *VIEWS)}
    assert {view: frame["prediction"].to_list() for view, frame in answers.items()} == {
        None: ["-1", "+NS"],
        "polarity": ["negative", "positive"],
        "subjectivity": ["subjective", "objective"],
        "three-way": ["negative", "neutral"],
        "four-way": ["-1", "NS"],
        "six-way": ["-1", "+NS"],
        "sarcasm": ["sarcastic", "plain"],
    }
    assert answers["four-way"].columns == ["text", "label", "prediction", "p_+1", "p_-1", "p_M", "p_NS"]


def test_other_labels_train_as_they_are():
    names = {"+1": "Sport", "-1": "Kultura"}
    rows = [row | {"label": names[row["label"]]} for row in comments(6, names)]
    model = sentiment.train([*rows, {"text": "sjajan", "label": "sport "}], lang="sr", method="svm")
    assert model.classes_.tolist() == ["Kultura", "Sport"]
    with pytest.raises(RenomeError, match="not trained for the view polarity"):
        model.predict(["film"], "polarity")
    with pytest.raises(RenomeError, match="'Kultura' has no meaning in the view polarity"):
        sentiment.train(rows, lang="sr", view="polarity")


@pytest.mark.parametrize(
    ("extra", "method", "message"),
    [
        ({"text": "film", "label": "+NSs"}, "svm", r"Row 57 .* unknown label '\+NSs'"),
        ({"text": " ", "label": "+1"}, "svm", "Row 57 .* empty text"),
        ({"text": "film", "label": None}, "svm", "Row 57 .* empty label"),
        ({"text": "a" * 100_001, "label": "+1"}, "svm", "Row 57 .* over 100,000 characters"),
        (None, "forest", "no method 'forest'"),
        (None, "svm ngram=2", "'ngram'; use one of .*ngrams"),
        (None, "svm C=high", "C cannot be 'high'"),
        (None, "svm C=0", "C cannot be '0'"),
        (None, "lexicon parts_of_speech=A", "no part of speech 'A'"),
        (None, "vectors vectors=absent.bin", "no file absent.bin"),
    ],
)
def test_a_mistake_is_named(extra, method, message):
    with pytest.raises(RenomeError, match=message):
        sentiment.train(comments() + [extra] * bool(extra), lang="sr", method=method)


def test_a_single_class_is_refused_and_a_rare_one_is_named_and_kept(capsys):
    with pytest.raises(RenomeError, match=r"Every row is labelled \+1"):
        sentiment.train(comments(5, ["+1"]), lang="sr")
    for method in ("auto", "svm"):
        model = sentiment.train(comments(20, ["+1", "-1"]) + comments(1, ["+M"]), lang="sr", method=method)
        assert "The class +M has only 1" in capsys.readouterr().err
        assert model.classes_.tolist() == ["+1", "+M", "-1"]


def test_files_as_people_save_them_read_alike(tmp_path):
    from renome.sentiment.reading import read_labelled
    from renome.storage.columns import ReadOptions

    rows = comments(3)
    rows[1]["text"] = '"' + rows[1]["text"]
    lines = "".join(f"\ufeff{row['label']}\t1-{i}\t{row['text']}\r\n" for i, row in enumerate(rows))
    (tmp_path / "thesis.txt").write_bytes(lines.encode())
    typed = [{"Komentar": row["text"], "Oznaka": row["label"].lower().replace("+1", "1")} for row in rows]
    for name in ("thesis.txt", table(tmp_path / "excel.xlsx", typed), table(tmp_path / "clean.csv", rows)):
        assert read_labelled([tmp_path / name], ReadOptions())[:2] == columns(rows)
    (tmp_path / "two.tsv").write_text("".join(f"{r['label']}\t+1\t{r['text']}\n" for r in rows), "utf-8")
    with pytest.raises(RenomeError, match="by its number"):
        read_labelled([tmp_path / "two.tsv"], ReadOptions())
    assert read_labelled([tmp_path / "two.tsv"], ReadOptions({"label": "1", "text": "3"}))[:2] == columns(
        rows
    )


def test_predict_keeps_the_rows_and_shows_the_words(run, tmp_path):
    table(tmp_path / "train.csv", comments())
    table(tmp_path / "new.csv", [{"id": "007", "text": "=užasan film"}, {"id": "8", "text": ""}])
    (tmp_path / "lines.txt").write_text("sjajan, odličan\nKomentar\nužasan\n", "utf-8")
    run("sentiment", "train", "train.csv", "--lang", "sr", "--method", "lr morphology=none", "--out", "m")
    done = run("sentiment", "predict", "new.csv", "--model", "m", "--view", "polarity", "--explain")
    _, first, second = done.stdout.splitlines()
    assert first.startswith("007,'=užasan film,negative,0.") and "užasan (+" in first
    assert second == "8,,,,," and "no prediction: 3" in done.stderr
    assert sentiment.predict(tmp_path / "lines.txt", model=tmp_path / "m")["prediction"][::2].to_list() == [
        "+1",
        "-1",
    ]


@pytest.mark.parametrize(
    ("lang", "texts"),
    [
        (
            "cs",
            [
                "Naprostá katastrofa, škoda peněz.",
                "Schůze začne ve středu v devět.",
                "Výborná práce, děkuji!",
            ],
        ),
        ("sr", ["Катастрофа, бачене паре.", "Седница почиње у среду у девет.", "Odličan posao, svaka čast!"]),
        (
            "en",
            ["A total disaster and a waste.", "The meeting starts at nine.", "Excellent work, thank you!"],
        ),
    ],
)
def test_the_shipped_model_needs_no_training(lang, texts):
    frame = sentiment.predict([{"text": text} for text in texts], lang=lang)
    assert frame["prediction"].to_list() == ["negative", "neutral", "positive"]


def test_the_end_of_a_long_text_counts():
    start = "The meeting starts at nine in the large hall. " * 70
    ends = ["What a disgrace, a shameful disaster. " * 20, "Wonderful work, I love it. " * 20]
    bad, good = load_model().predict_proba([start + end for end in ends])
    assert bad[0] > 3 * good[0]


def test_another_language_is_refused():
    german = "Der Film war wirklich schlecht, und ich möchte mein Geld zurück, weil die Handlung so dünn ist."
    with pytest.raises(RenomeError, match=r"language 'de'.*renome sentiment train"):
        sentiment.predict([{"text": german}] * 3)


@pytest.mark.parametrize("lang", ["cs", "sr"])
def test_the_shipped_model_on_parlasents_test(data, lang):
    from training.sentiment_model import parlasent, training_rows

    rows = parlasent(lang, "test")
    assert not {text for text, _ in rows} & {text for text, _ in training_rows()}
    labelled = [{"text": text, "label": label} for text, label in rows]
    assert sentiment.evaluate(labelled, model="default", view="three-way")["macro_f1"] >= 0.68


@pytest.mark.parametrize("kind", ["text", "binary", "fasttext"])
def test_loaded_vectors_bring_words_that_training_lacks(tmp_path, kind):
    from gensim.models import FastText, KeyedVectors
    from gensim.models.fasttext import save_facebook_model

    path, words = tmp_path / ("v.vec" if kind == "text" else "v.bin"), ["good", "fine", "bad", "poor"]
    table = np.float32([[1, 0.1], [0.9, 0], [0, 1], [0.1, 0.9]])
    if kind == "fasttext":
        trained = FastText([words], vector_size=2, min_count=1, bucket=10)
        trained.wv.vectors_ngrams[:] = 0
        trained.wv.vectors_vocab[[trained.wv.key_to_index[word] for word in words]] = table
        save_facebook_model(trained, str(path))
    else:
        vectors = KeyedVectors(2)
        vectors.add_vectors(words, table)
        vectors.save_word2vec_format(path, binary=kind == "binary")
    SentimentModel(MeanVectors(vectors=path, C=1)).fit(["good", "bad"], ["yes", "no"]).save(tmp_path / "m")
    path.unlink()
    assert load_model(tmp_path / "m").predict(["Fine", "poor"]).tolist() == ["yes", "no"]


def test_steps_can_be_searched_and_follow_the_thesis_by_view():
    texts, labels = ["not good but bad", "not bad but good"] * 4, [0, 1] * 4
    search = GridSearchCV(BagOfWords(TextSteps("en"), "mnb"), {"steps__negation": [0, 1]}, cv=2)
    assert search.fit(texts, labels).best_estimator_.predict(["not good", "good"]).tolist() == [0, 1]
    model = build("mnb", "sr", None).fit(*columns(comments(2)))
    assert [model.part(view).steps.negation for view in ("polarity", "subjectivity", "four-way")] == [2, 0, 1]


def test_auto_learns_a_language_that_the_encoder_cannot_read():
    runes = str.maketrans({chr(97 + i): chr(0x10400 + 40 + i) for i in range(26)})
    texts, labels = columns(comments(12, ["+1", "-1"]))
    texts = [text.translate(runes) for text in texts]
    assert Auto("xx").fit(texts[:18], labels[:18]).score(texts[18:], labels[18:]) == 1


def test_best_learns_against_the_shipped_model_and_predicts_without_torch(tmp_path):
    pytest.importorskip("torch")
    import subprocess
    import sys

    turned = {"+1": "-1", "-1": "+1"}
    rows = [row | {"label": turned[row["label"]]} for row in comments(24, turned)]
    model = sentiment.train(rows, lang="sr", method="best", out=tmp_path / "m")
    assert model.part(None).members_[0].score(*columns(rows)) > 0.9
    code = "import sys, renome; print(*renome.sentiment.load_model(sys.argv[1]).predict(['sjajan']))"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules", tmp_path / "m"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.strip() == "-1"


def test_any_encoder_can_be_fine_tuned(tmp_path, tiny_encoder):
    texts, labels = columns(comments(24, ["+1", "-1"]))
    network = FineTuned(
        encoder=tiny_encoder(sorted(set(" ".join(texts).split()))), epochs=20, learning_rate=0.02
    )
    SentimentModel(network).fit(texts, labels).save(tmp_path / "m")
    assert load_model(tmp_path / "m").score(texts, labels) > 0.9


def test_a_saved_model_builds_only_renomes_own_classes(tmp_path):
    sentiment.train(comments(2), lang="sr", method="mnb", out=tmp_path)
    description = json.loads((tmp_path / "model.json").read_text("utf-8"))
    description["model"]["kind"] = "Popen"
    (tmp_path / "model.json").write_text(json.dumps(description), "utf-8")
    with pytest.raises(RenomeError, match="does not hold a whole model"):
        load_model(tmp_path)
