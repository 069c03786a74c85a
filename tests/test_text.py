import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from renome import RenomeError
from renome.text.normalising import normalise_text
from renome.text.packs import pack_for
from renome.text.scanning import code_of, scan
from renome.text.sentences import split_sentences
from renome.text.tokens import split_tokens
from renome.text.words import Words

texts = st.text("aábčČeEoOpPjJ ЉљЊњЏаеорЈј.!?\n„“-\u0301\u030c\u00ad😡1", max_size=40)


def sentences(text, lang):
    return [text[start:end] for start, end in split_sentences(text, pack_for(lang))]


def test_cyrillic_digraphs_follow_the_case_of_their_word():
    assert normalise_text("ЉУБАВ, Љубав", latin=True) == "LJUBAV, Ljubav"


@pytest.mark.parametrize(
    ("mixed", "meant"), [("Kurtiјem", "Kurtijem"), ("Pеtrović", "Petrović"), ("Рaдa", "Рада")]
)
def test_a_look_alike_letter_joins_the_script_of_its_word(mixed, meant):
    assert normalise_text(mixed) == meant


@given(texts)
def test_decomposed_accents_give_the_same_tokens(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert split_tokens(normalise_text(decomposed)) == split_tokens(normalise_text(composed))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("hrůza😡😡", ["hrůza", "😡", "😡"]),
        ("👍🏽", ["👍🏽"]),
        (";D", [";D"]),
        ("3,5 %...", ["3,5", "%", "..."]),
    ],
)
def test_tokens(text, tokens):
    assert split_tokens(text) == tokens


@pytest.mark.parametrize(
    ("lang", "parts"),
    [
        ("cs", ["Ing. Novák koupil 3. 5. 2024 tzv. Alfu s. r. o. a 1. FC Brno."]),
        ("cs", ["Řekl to A. Novák.", "„Nevím,“ dodal.", "Stalo se to v roce 2020.", "Pak odešel."]),
        ("cs", ["Přišlo jich 25.", "Ostatní zůstali doma."]),
        ("sr", ["Проф. др Јовић стигао је 5. маја.", "Да ли остаје?", "Не зна се."]),
        ("en", ["Mr. Hale met Sen. J. Moss in the U.S. capital.", "They spoke."]),
        ("fi", ["Hän tuli.", "Hän lähti."]),
    ],
)
def test_sentences(lang, parts):
    assert sentences(" ".join(parts), lang) == parts


def test_a_wrapped_line_goes_on_and_a_new_paragraph_does_not():
    assert sentences("Nadpis\n\nVěta se\nzalomila.", "cs") == ["Nadpis", "Věta se\nzalomila."]


@given(texts)
def test_sentences_lose_only_space(text):
    assert "".join("".join(sentences(text, "cs")).split()) == "".join(text.split())


def test_in_wrapped_text_a_name_may_open_a_line():
    assert len(sentences("Soud včera\nodsoudil\nJana Holuba.", "cs")) == 1
    assert len(sentences("Titulek\nJan Holub mlčí.", "cs")) == 2


def test_language_codes():
    assert pack_for("hr") is pack_for("BS") is pack_for("sr")
    with pytest.raises(RenomeError, match="ISO 639-1"):
        pack_for("cz")


_PIECES = st.lists(
    st.sampled_from([*"aOD B'’_.1\n\u0301\u00adčĐљо😀", "O'B", "Novák", "\ud800"]), max_size=25
).map("".join)


@given(st.lists(_PIECES, max_size=5), st.booleans())
def test_a_scan_finds_the_words_and_keys_that_reading_each_text_does(texts, latin):
    scanned = scan(texts, latin=latin)
    read = [Words(text, latin=latin) for text in texts]
    assert [scanned.spans(i) for i in range(len(texts))] == [words.spans for words in read]
    assert scanned.codes.tolist() == [code_of(word.key) for words in read for word in words.items]


def test_a_scan_of_long_texts_cuts_no_word():
    texts = ["Žluťoučký kůň " * 30_000, "x" * 300_000 + " Novák"]
    scanned = scan(texts, latin=False)
    assert [scanned.spans(i) for i in range(2)] == [Words(text, latin=False).spans for text in texts]
    assert len(set(scanned.codes.tolist())) == 4
