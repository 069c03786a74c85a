import math

import numpy as np
import polars as pl
import pytest

import renome
from renome import RenomeError, sentiment
from renome.sentiment import HajicBayes, PolarityLexicon, SentimentModel, lexicon

# 6 of the 9 tokens are positive.
TEXTS, LABELS = (
    ["good/ADJ film good/ADJ", "good/ADJ cast plot", "bad/ADJ film good/ADJ"],
    ["pos", "pos", "neg"],
)


def tags(text):
    """Reads `lemma/POS`, with `!` before a negated word."""
    parts = [word.lstrip("!").partition("/") for word in text.split()]
    return [(p[0], p[2] or "NOUN", word[0] == "!") for p, word in zip(parts, text.split(), strict=True)]


def fitted(texts=TEXTS, labels=LABELS, annotators=None, **settings):
    return PolarityLexicon(tagger=tags, **settings).fit(texts, labels, annotators=annotators)


def votes(model, lemma):
    return next(row for name, row in zip(model.units_, model.votes_, strict=True) if name.startswith(lemma))


@pytest.mark.parametrize(
    ("settings", "lemma", "expected"),
    [
        ({}, "good", [1 / 4 - 1 / 3, 3 / 4 - 2 / 3]),
        ({"strength": "mprec"}, "good", [3 / 4, 9 / 8]),
        ({"strength": "pmi", "smoothing": 0}, "good", [math.log(3 / 4), math.log(9 / 8)]),
        ({"strength": "pmi"}, "bad", [math.log(2), math.log(1 / 2)]),
        ({"shift": 2}, "good", [1 / 4 - 1 / 2, 3 / 4 - 1 / 2]),
        ({"min_frequency": 2}, "bad", [0, 0]),
        ({"class_frequency": 4}, "good", [0, 3 / 4 - 2 / 3]),
        ({"significance": 0.8}, "good", [0, 0]),
        ({"merge_rare": True}, "<rare>", [0, 0]),
        ({"ngrams": 2}, "bad film", [1 - 1 / 3, -2 / 3]),
    ],
)
def test_votes_follow_the_thesis(settings, lemma, expected):
    assert votes(fitted(**settings), lemma) == pytest.approx(expected)


def test_a_significant_word_keeps_its_vote():
    model = fitted(["a b", "a c", "a d", "a e", "x b", "x y"], ["pos"] * 4 + ["neg"] * 2, significance=0.95)
    assert votes(model, "a")[1] > 0 == votes(model, "b")[1]


def test_parts_of_speech_filter():
    assert sorted(name.split()[0] for name in fitted(parts_of_speech=["ADJ"]).units_) == ["bad", "good"]


def test_no_known_word_takes_the_higher_baseline_and_a_repeated_text_its_majority():
    assert fitted().predict(["unseen", ""]).tolist() == ["pos", "pos"]
    assert fitted(TEXTS, ["neg", "neg", "pos"]).predict(["unseen"]).tolist() == ["neg"]
    model = fitted(["price", "price", "price", "fine"], ["neg", "neg", "pos", "pos"])
    assert model.frequencies_[0].tolist() == [3, 0]


def test_annotators_precisions_are_weighted_and_their_frequencies_averaged():
    model = fitted(["so so so", "so", "so so so"], ["pos", "neg", "neg"], ["ann", "ann", "bob"])
    assert model.frequencies_[0].tolist() == [2.5, 1.5]


@pytest.mark.parametrize(
    ("flip", "expected"), [(None, ["neg", "neg"]), ("segment", ["pos", "pos"]), (["ADJ"], ["pos", "neg"])]
)
def test_negation_models(flip, expected):
    assert fitted(flip=flip).predict(["!be/VERB bad/ADJ", "bad/ADJ !be/VERB"]).tolist() == expected


def test_two_stages():
    model = fitted(
        ["hero", "crook", "said on monday"], ["positive", "negative", "neutral"], polar_strength="pmi"
    )
    texts = ["hero", "crook", "hero said on monday", "unseen", "hero hero crook"]
    assert model.predict(texts).tolist() == ["positive", "negative", "neutral", "neutral", "positive"]
    assert model.explain("crook")[0][0] == "crook"


def test_naive_bayes_follows_equations_25_and_26():
    model = HajicBayes(smoothing=0.5, tagger=tags).fit(TEXTS, LABELS)
    negative = 1 / 3 * (1.5 / (3 + 2.5)) * (3 / (3 * 5))
    positive = 2 / 3 * (3.5 / (6 + 2.5)) * (5 / (6 * 5))
    assert model.predict_proba(["good/ADJ unseen"])[0, 0] == pytest.approx(negative / (negative + positive))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_exported_lexicon_comes_back_the_same(tmp_path, suffix):
    texts = ["Skvělý film, 1+1=2!", "Film nebyl dobrý - nuda.", "Hraje se v pondělí.", 'Dobrý "herec" +1']
    model = SentimentModel(PolarityLexicon("cs")).fit(texts, ["positive", "negative", "neutral", "positive"])
    table = lexicon.export(model, out=tmp_path / f"words.{suffix}")
    assert table.filter(lemma="být").row(0)[:4] == ("být", "AUX", "1", "negative")
    back = lexicon.import_(tmp_path / f"words.{suffix}", lang="cs")
    assert np.allclose(back.predict_proba(texts), model.predict_proba(texts))


def test_a_word_list_in_sublex_form(run, tmp_path):
    rows = ["A\tA\tskvělý\tPOS\tx", "A\tN\tnuda_^(pocit)\tNEG\tx", "A\tV\tpotěšit_:W\tPOS\tx"]
    (tmp_path / "list.csv").write_text("\n".join(rows), "utf-8")
    run("sentiment", "lexicon", "import", "list.csv", "--lang", "cs", "--out", "m")
    texts = ["Skvělí herci", "Byla to nuda", "Film mě nepotěšil", "Hraje se dnes", "Skvělý film, ale nuda"]
    labels = ["positive", "negative", "negative", "neutral", "neutral"]
    assert sentiment.load_model(tmp_path / "m").predict(texts).tolist() == labels
    assert sentiment.load_model(tmp_path / "m").predict(texts[:3], "polarity").tolist() == labels[:3]


def test_growing_finds_the_seeds_companions():
    texts = [{"text": text} for text in ["a good superb film", "a bad dreadful film", "film tonight"] * 6]
    seeds = [{"word": "good", "polarity": "positive"}, {"word": "bad", "polarity": "negative"}]
    grown = lexicon.grow(seeds, texts, lang="en", size=2)
    assert grown.predict(["superb", "dreadful", "film"]).tolist() == ["positive", "negative", "neutral"]
    with pytest.raises(RenomeError, match="no negative word"):
        lexicon.grow(seeds[:1], texts, lang="en")


def test_track_sums_a_lexicon_over_an_articles_sentences_by_their_length(tmp_path):
    scores = [{"word": "hero", "score": 1}, {"word": "crook", "score": -1}]
    lexicon.import_(scores, lang="en", out=tmp_path / "words")
    long = (
        "Ann Marlow is a hero to the people of the town, and a hero to those who live beyond the river too."
    )
    articles = [
        {"text": f"{long} Marlow is a crook."},
        {"text": "Ann Marlow spoke to the council on Monday."},
    ]
    result = renome.track(articles, "Ann Marlow", lang="en", model=tmp_path / "words", out=tmp_path / "out")
    assert result.mentions["label"].to_list() == ["positive", "negative", "neutral"]
    assert pl.read_csv(tmp_path / "out/articles.csv")["label"].to_list() == ["negative", "neutral"]
    assert "polarity lexicon" in (tmp_path / "out/report.html").read_text("utf-8")
    other = SentimentModel(HajicBayes("en")).fit(["hero", "crook"], ["positive", "negative"])
    with pytest.raises(RenomeError, match="only a lexicon"):
        renome.track(articles, "Ann Marlow", lang="en", model=other)


def test_a_lists_polarity_gives_the_sign_and_negation_turns_an_adjective():
    words = [("dobrý", "positive"), ("hrozný", "negative")]
    rows = [
        {"word": word, "polarity": label, "score": 0.9, "freq_corpus": 5, "negated": "N"}
        for word, label in words
    ]
    texts = ["Film je dobrý", "Film je hrozný", "Film není moc dobrý", "Není dlouhý, je dobrý"]
    assert lexicon.import_(rows, lang="cs").predict(texts).tolist() == [
        "positive",
        "negative",
        "negative",
        "positive",
    ]
