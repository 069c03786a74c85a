import json
import pickle
import random

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from renome import RenomeError, similarity
from renome.evaluation import splits
from renome.evaluation.correlation import paired_test
from renome.similarity import CrossEncoder, Overlap, WordPairing, load_model
from renome.similarity.loading import METHODS
from renome.storage.writing import write_table

WHO = ["Vlada", "Skupština", "Policija", "Pozorište", "Banka", "Škola"]
DID = ["usvaja novi", "odbija stari", "najavljuje veliki", "traži hitan"]
WHAT = ["zakon o radu", "budžet za grad", "plan za leto", "sastanak u Nišu"]
AWKWARD = [
    ("...", "?!"),
    ("qqzx", "wwvy"),
    ("😀", "Vlada"),
    ("<s> </s>", "\ufeff"),
    ("reč " * 190 + "ы" * 900, "Vlada usvaja"),
]


def scored(count=30, seed=0):
    chance, rows = random.Random(seed), []
    for _ in range(count):
        first = [chance.choice(part) for part in (WHO, DID, WHAT)]
        second = [
            own if chance.random() < 0.5 else chance.choice(part)
            for own, part in zip(first, (WHO, DID, WHAT), strict=True)
        ]
        score = 1.5 * sum(a == b for a, b in zip(first, second, strict=True))
        rows.append({"text1": " ".join(first), "text2": " ".join(second) + " danas", "score": score})
    return rows


def columns(rows):
    return [(row["text1"], row["text2"]) for row in rows], [row["score"] for row in rows]


@pytest.fixture(
    scope="module", params=[*sorted(METHODS.keys() - {"best", "cross-encoder"}), "post tags=universal"]
)
def trained(request):
    return similarity.train(scored(), lang="sr", method=request.param)


class TestEveryMethod:
    def test_it_follows_the_scores(self, trained):
        assert trained.score(*columns(scored(seed=1))) > 0.8

    def test_order_script_and_neighbours_do_not_matter(self, trained):
        pairs = columns(scored(6, seed=2))[0] + AWKWARD
        together = trained.predict(pairs)
        assert np.all((together >= 0) & (together <= 5))
        assert np.allclose([trained.predict([pair[::-1]])[0] for pair in pairs], together, atol=1e-9)
        edges = [("Vlada  usvaja", "Влада усваја"), ("", "Vlada"), ("", " ")]
        assert trained.predict(edges).tolist() == [5, 0, 5]

    def test_saving_cloning_and_pickling_change_nothing(self, trained, tmp_path):
        pairs = columns(scored(6, seed=3))[0]
        trained.save(tmp_path)
        for twin in (
            load_model(tmp_path),
            pickle.loads(pickle.dumps(trained)),
            clone(trained).fit(*columns(scored())),
        ):
            assert np.allclose(twin.predict(pairs), trained.predict(pairs))

    def test_it_shows_the_aligned_words(self, trained):
        links = trained.align("Zakon je usvojila vlada", "Vlada usvaja zakone")
        assert {("Zakon", "zakone"), ("vlada", "Vlada")} <= {link[:2] for link in links}


def test_word_overlap_gives_the_thesis_figure(data):
    method = "overlap tokeniser=whitespace lower=false morphology=none"
    assert (
        similarity.evaluate(data / "similarity/STS.news.sr.txt", lang="sr", method=method)["pearson"]
        == 0.6461
    )


def test_own_vectors_and_frequencies(tmp_path):
    (tmp_path / "v.vec").write_text("3 2\npaka 1 0\nnyau 0.8 0.6\nna 0 1\n")
    (tmp_path / "f.tsv").write_text("na\t98\npaka\t1\nnyau\t1\n")
    assert Overlap("sw", words=False, means=True, vectors=tmp_path / "v.vec").predict(
        [("paka", "nyau")]
    ) == pytest.approx(4)
    rows = [("paka na", "paka x"), ("na y", "na z"), ("a", "b")], [4, 2, 0]
    with pytest.raises(RenomeError, match="frequencies=FILE"):
        WordPairing("sw", frequency=True).fit(*rows)
    model = WordPairing("sw", frequency=True, vectors=tmp_path / "v.vec", frequencies=tmp_path / "f.tsv").fit(
        *rows
    )
    rare, common = model.predict([("paka q", "paka w"), ("na q", "na w")])
    assert rare > common + 1


def test_it_works_in_scikit_learns_cross_validation():
    pairs, scores = columns(scored())
    assert cross_val_score(WordPairing("sr"), np.array(pairs), scores, cv=2).min() > 0.8


@pytest.mark.parametrize(
    ("lang", "text", "same", "other"),
    [
        (
            "cs",
            "Vláda schválila vyšší důchody.",
            "Kabinet odsouhlasil zvýšení penzí.",
            "Vláda schválila stavbu dálnice.",
        ),
        (
            "sr",
            "Полиција је ухапсила лопова.",
            "Kradljivca je privela policija.",
            "Policija je zatvorila put.",
        ),
        (
            "en",
            "The firm fired its boss.",
            "The company sacked its chief.",
            "The firm opened its first shop.",
        ),
    ],
)
def test_the_shipped_model_prefers_meaning_to_wording(lang, text, same, other):
    rows = [{"text1": text, "text2": second} for second in (same, other)]
    near, far = similarity.predict(rows, lang=lang)["prediction"]
    assert near > far + 0.8


def test_the_end_of_a_long_text_counts_and_a_longer_one_is_refused():
    start = "The council met again on a grey morning and talked for hours. " * 40
    near, far = load_model().predict(
        [(start + end, "A volcano erupted in Peru.") for end in ("A volcano erupted in Peru.", "")]
    )
    assert near > far
    with pytest.raises(RenomeError, match=r"Row 1 .* over 10,000 characters"):
        similarity.predict([{"text1": start * 5, "text2": "a"}])


def test_files_as_people_save_them_read_alike(tmp_path):
    from renome.similarity.reading import read_scored
    from renome.storage.columns import ReadOptions

    rows = scored(8)
    forms = {
        "thesis.txt": "".join(f"{r['score']}\t1\t2\t{r['text1']}\t{r['text2']}\r\n" for r in rows),
        "benchmark.csv": "".join(f"{r['text1']},{r['text2']},{r['score']}\n" for r in rows),
        "excel.csv": "Páry\nVěta 1;Věta 2;Skóre\n"
        + "".join(f"{r['text1']};{r['text2']};{r['score']}\n".replace(".", ",") for r in rows),
    }
    for name, text in forms.items():
        (tmp_path / name).write_bytes(text.encode())
        pairs, scores = read_scored([tmp_path / name], ReadOptions())
        assert (pairs, scores.tolist()) == columns(rows)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": 7}, "Row 31 .* score '7'"),
        ({"score": "?"}, r"score '\?'"),
        ({"text2": ""}, "Row 31 .* empty text"),
    ],
)
def test_a_bad_row_is_named(change, message):
    with pytest.raises(RenomeError, match=message):
        similarity.train([*scored(), scored()[0] | change], lang="sr", method="overlap")


def test_sorted_folds_each_span_the_scores():
    scores = np.random.default_rng(0).random(100)
    for _, test in splits.sorted_folds(scores, np.arange(100), 10):
        assert sorted(np.argsort(np.argsort(scores))[test] // 10) == list(range(10))


def test_the_paired_test_keeps_its_level_and_finds_a_real_gap():
    chance = np.random.default_rng(0)
    wanted = chance.normal(size=100)
    good, alike, poor = (wanted + chance.normal(size=100) * noise for noise in (0.5, 0.5, 1.5))
    assert paired_test(good, 3 * alike + 1, wanted) > 0.05 and paired_test(good, poor, wanted) < 0.01


def test_the_commands(run, tmp_path):
    write_table(pl.DataFrame(scored()), tmp_path / "t.xlsx")
    run("similarity", "train", "t.xlsx", "--lang", "sr", "--method", "linstss", "--out", "m")
    header, first, *_ = run(
        "similarity", "predict", "t.xlsx", "--model", "m", "--explain"
    ).stdout.splitlines()
    assert header == "text1,text2,score,prediction,words" and " ~ " in first
    done = run(
        "similarity",
        "compare",
        "t.xlsx",
        "--method",
        "overlap",
        "--method",
        "vectors",
        "--folds",
        3,
        "--json",
        "--out",
        "p.csv",
    )
    best, other = json.loads(done.stdout)["methods"]
    table = pl.read_csv(tmp_path / "p.csv")
    assert best["pearson"] == pytest.approx(
        np.corrcoef(table["score"], table[best["method"]])[0, 1], abs=1e-3
    )
    assert 0 < other["p"] <= 1
    assert "Spearman" in run("similarity", "evaluate", "t.xlsx", "--model", "m").stdout


@pytest.fixture(scope="module")
def archive():
    chance = random.Random(0)
    words = [
        "river",
        "market",
        "school",
        "garden",
        "window",
        "engine",
        "bridge",
        "winter",
        "coffee",
        "letter",
        "mirror",
        "island",
        "ticket",
    ]
    rows = [
        {"text": f"The {' and the '.join(chance.sample(words, 3))}, number {i}", "outlet": "a"}
        for i in range(600)
    ]
    rows[100]["text"] = rows[300]["text"] = (
        "A strong earthquake destroyed dozens of houses in Peru on Monday."
    )
    rows[500] = {"text": "Dozens of houses in Peru were destroyed by a strong earthquake.", "outlet": "b"}
    rows[400]["text"] = "Physicians are striking for higher salaries."
    return rows


def test_search_finds_a_paraphrase_with_no_word_in_common(archive):
    found = similarity.search(archive, ["Doctors walk out over pay", "quake in Peru"], top=3, lang="en")
    assert found["text"][0] == archive[400]["text"] and all("Peru" in text for text in found["text"][3:])


def test_pairs_finds_copies_and_rewordings(archive):
    found = similarity.pairs(archive[95:105] + archive[300:301] + archive[500:501], lang="en")
    assert found.select("row1", "row2").rows() == [(6, 11), (6, 12)] and found["similarity"][0] == 5


def test_pairs_to_annotate_join_outlets_and_use_an_event_once(archive):
    rows = [
        row | {"outlet": "ab"[i % 2]} if "Peru" not in row["text"] else row for i, row in enumerate(archive)
    ]
    found = similarity.pairs(rows, spread=12, lang="en")
    numbers = found.select("row1", "row2").rows()
    assert len({n for pair in numbers for n in pair}) == 24 and found["similarity"].round().n_unique() > 1
    assert all(rows[a - 1]["outlet"] != rows[b - 1]["outlet"] for a, b in numbers)


def test_best_learns_and_leaves_a_long_pair_to_auto(tmp_path):
    pytest.importorskip("torch")
    model = similarity.train(scored(), lang="sr", method="best", out=tmp_path)
    pairs, scores = columns(scored(10, seed=1))
    assert load_model(tmp_path).score(pairs, scores) > 0.8
    assert model.predict(AWKWARD[-1:]) == model.auto_.predict(AWKWARD[-1:])
    with pytest.raises(RenomeError, match="over 510 tokens"):
        model.network_.predict(AWKWARD[-1:])


def test_a_cross_encoder_on_any_encoder(tmp_path, tiny_encoder):
    pairs = [(f"{a} {b}", c) for a in WHO for b in WHO[:3] for c in ("da", "ne")]
    scores = [4.5 if c == "da" else 0.5 for _, c in pairs]
    CrossEncoder(encoder=tiny_encoder([*WHO, "da", "ne"]), epochs=30, learning_rate=0.02).fit(
        pairs, scores
    ).save(tmp_path / "m")
    assert load_model(tmp_path / "m").score(pairs, scores) > 0.9
