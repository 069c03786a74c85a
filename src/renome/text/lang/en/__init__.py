"""English. Names do not decline, and the possessive 's is a word of its own."""

import re
from pathlib import Path

from renome.text.packs import Pack, word_set
from renome.text.words import Words

_TITLES = word_set(
    """president senator sen rep representative governor gov mayor minister secretary chancellor chairman
    judge justice general gen dr professor prof coach speaker"""
)
_MONTHS = word_set("march april may june august")
_BEFORE_MONTH = word_set("in since until till last next this early late mid during through")
_MODALS = word_set("may will")
_AFTER_MODAL = word_set("i you he she it we they the be have not")
_BEFORE_PLACE = word_set("in near outside across throughout downtown")


def _names_no_one(words: Words, index: int, cases: frozenset[str]) -> bool:
    """A month (`3 May`), a modal verb (`May I`) or a place (`in Washington`)."""
    word, before, after = words[index], words.before(index), words.after(index)
    possessive = index + 1 < len(words) and words[index + 1].key == "s"
    if words.hyphenated(index):
        before = words[index - 1]
    if word.key in _MONTHS:
        if before and before.key == "of" and index > 1:
            before = words[index - 2] if words[index - 2].key != "end" else before._replace(key="late")
        if any(neighbour and neighbour.key[0].isdigit() for neighbour in (before, after)):
            return True
        if before and before.key in _BEFORE_MONTH and not possessive:
            return True
    if word.key in _MODALS and not words.capital_tells(index) and after and after.key in _AFTER_MODAL:
        return True
    return PACK.is_thing(word) and before is not None and before.key in _BEFORE_PLACE and not possessive


PACK = Pack(
    code="en",
    folder=Path(__file__).parent,
    dictionary="en",
    title_case=True,
    telltale=re.compile(" (?:the|and|that|with|from|said|has|have|his) "),
    ordinal_stop=False,
    abbreviations=word_set("apr aug ave calif co corp dec etc feb fla inc jan jr ltd no nov oct sep sept sr"),
    leading_abbreviations=word_set("adm capt col dr gen gov lt maj mr mrs ms mt prof rep rev sen sgt st vs"),
    stop_words=word_set(
        """a about after against all also an and any are as at be been before but by can could did do for
        from had has have he her him his how i if in into is it its more no not of on one or our out over
        s said says she so than that the their them there they this to up was we were what when which
        while who why with would you"""
    ),
    titles={
        "male": _TITLES | word_set("mr sir lord congressman"),
        "female": _TITLES | word_set("mrs ms miss madam dame lady baroness congresswoman chairwoman"),
    },
    question_words=_MODALS,
    places_before=word_set("fort mount lake port uss hurricane"),
    places_after=word_set(
        """street avenue road square park tower towers hotel plaza center centre county city airport bridge
        university college school institute foundation library museum memorial stadium hall organization
        post"""
    ),
    others_before=word_set("st saint"),
    names_no_one=_names_no_one,
    negations=word_set("not no never nor cannot without").union(
        f"{verb}n{mark}t"
        for verb in word_set("is are was were do does did has have had ca could wo would should ai")
        for mark in ("'", "’", "")
    ),
)
