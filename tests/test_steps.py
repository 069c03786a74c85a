from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from renome import RenomeError
from renome.text import SuffixStemmer, Tagger, TextSteps, analyser
from renome.text.morphology.treebanks import read_treebank

WORDS = [
    ("Mačka", "mačka", "NOUN"),
    ("spí", "spať", "VERB"),
    ("dobre", "dobre", "ADV"),
    (".", ".", "PUNCT"),
]


def conllu(*sentences):
    return "".join(
        f"# text = {' '.join(word[0] for word in words)}\n"
        + "".join(
            f"{i}\t{form}\t{lemma}\t{tag}\t_\t{'Polarity=Neg' if 'ne' in form else '_'}\t0\troot\t_\t_\n"
            for i, (form, lemma, tag) in enumerate(words, start=1)
        )
        + "\n"
        for words in sentences
    )


@pytest.fixture
def treebank(tmp_path):
    negated = [("Mačky", "mačka", "NOUN"), ("nespia", "spať", "VERB"), *WORDS[2:]]
    (tmp_path / "sk.conllu").write_text(conllu(*[WORDS, negated] * 10), "utf-8")
    return tmp_path / "sk.conllu"


@pytest.mark.parametrize(
    ("lang", "settings", "text", "tokens"),
    [
        ("sr", {"morphology": None}, "ЉУБАВ и филм", "ljubav i film"),
        (
            "sr",
            {"tokeniser": "reldi", "morphology": None},
            "npr. 3D-film :)))",
            "npr. 3 d-film EMO_POS CHAR_REP",
        ),
        ("sr", {"morphology": "lemma", "negation": 2}, "nije bio lep film", "nije NOT_biti NOT_lep film"),
        ("sr", {"morphology": None, "negation": "punctuation"}, "ne a b c, d", "ne NOT_a NOT_b NOT_c , d"),
        ("cs", {"morphology": "lemma", "negation": 1}, "Nebyl dobrý film", "nebýt NOT_dobrý film"),
        ("cs", {"morphology": None, "negation": 1}, "nemoc nebo nejlepší den", "nemoc nebo nejlepší den"),
        ("cs", {"morphology": None, "fold_accents": True}, "Hrůza😡 1000", "hruza EMO_NEG 1000"),
        ("cs", {}, "herci herce hercem", "herk herk herk"),
        ("en", {"negation": 1}, "I don't like films", "i don't NOT_like film"),
        ("sw", {"emoticons": False}, "Asante saaaana :)", "asante sana CHAR_REP :)"),
        (
            "en",
            {"morphology": lambda word: word[:2], "tokeniser": "whitespace"},
            "hahaha fine",
            "ha CHAR_REP fi",
        ),
    ],
)
def test_steps(lang, settings, text, tokens):
    assert TextSteps(lang, **settings).tokens(text) == tokens.split()


def test_ngrams_and_a_pipeline():
    assert TextSteps(ngrams=3).tokens("a b c") == ["a", "b", "c", "a b", "b c", "a b c"]
    model = make_pipeline(TextSteps("en"), CountVectorizer(analyzer=list), MultinomialNB())
    assert model.fit(["loved it", "hated it"], [1, 0]).predict(["loving"]).tolist() == [1]


@given(st.text(max_size=40), st.sampled_from(["plain", "reldi", "whitespace"]))
def test_any_text_gives_tokens(text, tokeniser):
    assert all(TextSteps("sr", tokeniser=tokeniser, fold_accents=True, negation=2).tokens(text))


@given(
    st.lists(st.tuples(st.sampled_from(["ka", "kab", "lob", "lo"]), st.text("ab", max_size=2)), min_size=1)
)
def test_the_optimal_stemmer_is_the_best_of_all_suffix_sets(words):
    forms, lemmas = [stem + end for stem, end in words] + ["lox"], [stem for stem, _ in words] + ["lo"]
    optimal = SuffixStemmer().fit(forms, lemmas).score(forms, lemmas)
    every, scores = ["a", "b", "x", "aa", "ab", "ba", "bb"], []
    for suffixes in (chosen for size in range(8) for chosen in combinations(every, size)):
        rival = SuffixStemmer()
        rival.suffixes_ = list(suffixes)
        scores.append(rival.score(forms, lemmas))
    assert optimal == max(scores) >= SuffixStemmer("greedy").fit(forms, lemmas).score(forms, lemmas)


def test_a_serbian_verb_takes_its_particles_negation():
    triples = analyser("sr")("Не гледам досадне филмове")
    assert triples[1:] == [("gledati", "VERB", True), ("dosadan", "ADJ", False), ("film", "NOUN", False)]


@pytest.mark.parametrize("name", ["ud-cs-cac/cs_cac", "ud-sr-set/sr_set"])
def test_the_shipped_taggers_on_held_out_sentences(data, name):
    from renome.storage.estimators import load_estimator
    from renome.text.packs import pack_for

    _, forms, triples = zip(*read_treebank([data / f"treebanks/{name}-ud-test.conllu"]), strict=True)
    assert (
        load_estimator(pack_for(name[3:5]).folder / "tagger", "tagger", [Tagger]).score(forms, triples) > 0.92
    )


def test_a_users_tagger_and_stemmer_go_into_the_model(run, tmp_path, treebank):
    (tmp_path / "forms.tsv").write_text("mačky\tmačka\nryby\tryba\n", "utf-8")
    (tmp_path / "t.csv").write_text("text,label\nMačky nespia,negative\nMačka spí,positive\n", "utf-8")
    assert "100.0% of tags" in run("text", "tagger", treebank, "--lang", "sk", "--out", "my tagger").stderr
    assert analyser("sk", tmp_path / "my tagger")("Mačky nespia")[1] == ("spať", "VERB", True)
    run("text", "stemmer", "forms.tsv", "--lang", "sk", "--out", "stemmer")
    run("sentiment", "train", "t.csv", "--lang", "sk", "--method", "lexicon tagger=my tagger", "--out", "a")
    run("sentiment", "train", "t.csv", "--lang", "sk", "--method", "mnb morphology=stemmer", "--out", "b")
    for used in ("my tagger", "stemmer"):
        (tmp_path / used).rename(tmp_path / f"{used} gone")
    assert "NOT_spať" in run("sentiment", "predict", "t.csv", "--model", "a", "--explain").stdout
    assert "nespi (+" in run("sentiment", "predict", "t.csv", "--model", "b", "--explain").stdout


def test_conllu_stands_in_for_a_tagger(treebank):
    analyse = analyser("sk", treebank)
    assert [triple.negated for triple in analyse("Mačka spí dobre. Mačky nespia dobre.")].index(True) == 5
    with pytest.raises(RenomeError, match="lacks the text 'Pes"):
        analyse("Pes spí.")


def test_a_udpipe_model_stands_in_for_a_tagger(tmp_path, treebank):
    udpipe = pytest.importorskip("ufal.udpipe")
    reader, sentences, sentence = (
        udpipe.InputFormat.newConlluInputFormat(),
        udpipe.Sentences(),
        udpipe.Sentence(),
    )
    reader.setText(treebank.read_text("utf-8"))
    while reader.nextSentence(sentence):
        sentences.append(sentence)
        sentence = udpipe.Sentence()
    options = "epochs=3;segment_size=20", "iterations=2", "none"
    trained = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    (tmp_path / "sk.udpipe").write_bytes(bytes(trained))
    assert ("spať", "VERB", True) in analyser("sk", tmp_path / "sk.udpipe")("Mačky nespia dobre .")
