"""What the words next to a surname say about whose it is."""

import re

from renome.text.names.person import PARTICLES, Name
from renome.text.names.readings import Cases, agreeing, cases_by_gender, given_readings, surname_readings
from renome.text.packs import Gender, Pack, uninflected
from renome.text.words import Words

_MOST_NAME_WORDS = 4
_QUESTION = re.compile(r"[^.!:\n]{0,200}\?")


def own_name_start(words: Words, index: int, name: Name, cases: Cases, own: frozenset[str]) -> int | None:
    """Where the full name begins, if the person's given name or initial stands before the surname."""
    start, past_stranger = None, False
    for i in range(index - 1, max(index - 1 - _MOST_NAME_WORDS, -1), -1):
        word = words[i]
        if not (words.follows(i + 1) or words.hyphenated(i + 1)):
            break
        if given_cases := name.given_cases(word):
            if given_cases & own or not (past_stranger or _agrees_as_another(words, i, name, cases)):
                start = i
        elif _is_initial(words, i):
            if not past_stranger and any(given.key.startswith(word.key) for given in name.given):
                start = i
        elif word.key not in PARTICLES or start is not None:
            # A middle name that the user left out may stand between.
            own_surname = any(word.key.startswith(surname.key[:4]) for surname in name.surnames[-1:])
            if start is not None or own_surname or not word.capital or name.pack.is_common(word):
                break
            past_stranger = True
    return start


def reversed_name_end(words: Words, index: int, name: Name) -> int | None:
    """The given name's place in `Babiš Andrej`, unless it begins someone else's name."""
    after = words.after(index)
    if after is None or not after.capital or "nom" not in name.given_forms.get(after.key, ()):
        return None
    further = words.after(index + 1)
    return None if further and further.capital else index + 1


def other_given_name(words: Words, index: int, pack: Pack, cases: Cases) -> set[Gender]:
    """The genders in which the word before the surname can be a given name that belongs to it."""
    while (
        index > 1
        and words.follows(index)
        and words[index - 1].key in PARTICLES
        and not words[index - 1].upper
    ):
        if words[index - 1].spelled in pack.stop_words:
            break
        index -= 1
    word = words.before(index)
    declinable: set[Gender] = {gender for gender in cases if cases[gender] != {"poss"}}
    if word is None or not word.capital or pack.is_title(word):
        return set()
    if (
        word.key in pack.question_words
        and words.opens(index - 1)
        and _QUESTION.match(words.text, words.spans[index][1])
    ):
        return set()
    if word.initial:
        return declinable if _is_initial(words, index - 1) else set()
    if pack.is_given(word):
        if word.key not in pack.given_names and word.upper and pack.is_common(word):
            return set()
        readings = cases_by_gender(given_readings(word, pack))
        # "Pavla Babiš porazil": a man's surname in the object's case sooner than a woman's given name.
        if (
            pack.is_surname(word)
            and "male" in readings
            and not pack.feminine_ending.search(words[index].spelled)
        ):
            readings = {"male": readings["male"]}
        elif "nom" in readings.get("male", ()) and not pack.is_surname(word):
            return declinable & {"male", *readings}  # foreign given names often go undeclined
        return agreeing(readings, cases)
    if pack.looks_like_surname(word):
        return _double_surname(words, index, pack) & declinable
    acronym = word.upper and (not words[index].upper or len(word.key) < 4)
    if acronym or pack.is_thing(word) or pack.is_common(word) or not word.key.isalpha():
        return set()
    if not words.capital_tells(index - 1) and pack.dictionary is None:
        return set()  # with no dictionary, any word that opens a sentence would pass for a name
    lemma = pack.lemmas.get(word.spelled.capitalize(), "").lower()
    readings = cases_by_gender([r for r in given_readings(word, pack) if lemma in ("", r.nominative)])
    if pack.accents_in_endings and not pack.feminine_ending.search(words[index].spelled):
        readings.pop("female", None)  # "v Pensylvánii Biden" is no woman
    return agreeing(readings, cases)


def is_plainly_a_name(words: Words, index: int, pack: Pack) -> bool:
    """An unknown word that opens a sentence may only be missing from the dictionary."""
    return pack.is_given(words[index]) or words[index].initial or words.capital_tells(index)


def is_first_name(words: Words, index: int, pack: Pack) -> bool:
    """Whether the word is somebody's given name here, as `Pavel` is in `Pavel Blažek`."""
    word, after = words[index], words.after(index)
    if after is None or not after.capital or not after.key.isalpha():
        return False
    if after.initial:
        return pack.is_given(word) and _is_initial(words, index + 1)
    if pack.is_thing(after) or (after.upper and not word.upper):
        return False
    if not pack.is_given(word):
        plain = pack.surname_forms is uninflected and pack.dictionary is not None
        return plain and not (pack.is_common(after) or pack.is_given(after) or pack.is_surname(word))
    if pack.is_common(after) and not words.capital_tells(index + 1):
        return False
    as_given = cases_by_gender(given_readings(word, pack))
    as_surname = cases_by_gender(surname_readings(after, pack))
    if pack.accents_in_endings and not pack.feminine_ending.search(after.spelled) and "male" in as_given:
        as_surname.pop("female", None)
    return bool(agreeing(as_given, as_surname))


def is_junior(words: Words, index: int, pack: Pack, *, full: bool) -> bool:
    """Whether "younger" follows as part of the name, and not as an adjective of the next word."""
    if index + 1 == len(words) or words[index + 1].spelled not in pack.juniors:
        return False
    suffix = words[index + 1]
    if len(suffix.key) == 2:
        return words.gap(index + 1).strip() in ("", ",")
    return words.follows(index + 1) and (full or suffix.capital or words.after(index + 1) is None)


def title_genders(words: Words, index: int, pack: Pack, cases: Cases) -> set[Gender]:
    """The genders that a title before the surname allows; empty where there is none."""
    if index == 0 or not (words.follows(index) or words.gap(index) == ". "):
        return set()
    return agreeing(cases_by_gender(pack.title_forms.get(words[index - 1].key, [])), cases)


def names_a_place(words: Words, first: int, last: int, pack: Pack, cases: frozenset[str]) -> bool:
    """`letiště Václava Havla`, `Masarykova univerzita`, `Trump Tower`, `svatý Pavel`."""
    after = words.after(last)
    bound = "poss" in cases or (after and after.capital and not words.in_title_case(last))
    if bound and after and after.spelled in pack.places_after:
        return True
    if (
        first > 1
        and words[first - 1].spelled in pack.leading_abbreviations - pack.places_before - pack.others_before
    ):
        first -= 1  # "ulica dr Zorana Đinđića"
    if first == 0 or not (words.follows(first) or words.gap(first).strip() in (".", "„", '"', "“")):
        return False
    before = words[first - 1]
    if words.gap(first).strip() == "." and before.spelled not in pack.leading_abbreviations:
        return False
    if before.spelled in pack.others_before:
        return True
    if before.spelled not in pack.places_before:
        return False
    # "The spokesman of the Prague airport" is a person after all.
    if any(pack.is_title(word) for word in words.run(first - 3, first - 1)):
        return False
    return "gen" in cases or (before.capital and words.capital_tells(first - 1)) or not words.follows(first)


def _is_initial(words: Words, index: int) -> bool:
    return words[index].initial and index + 1 < len(words) and words.gap(index + 1).startswith(".")


def _agrees_as_another(words: Words, index: int, name: Name, cases: Cases) -> bool:
    """`Aleksandra Vučić` is a woman, though `Aleksandra` is a form of Aleksandar."""
    readings = cases_by_gender(name.pack.given_names.get(words[index].key, []))
    return bool(agreeing(readings, cases) - set(name.genders))


def _double_surname(words: Words, index: int, pack: Pack) -> set[Gender]:
    """A woman's two surnames: `Adamová` in `Markéta Pekarová Adamová` is not any other Adamová."""
    given = words.before(index - 1)
    if given is None or not given.capital or words[index - 1].key[-2:] != words[index].key[-2:]:
        return set()
    return set(cases_by_gender(pack.given_names.get(given.key, []))) - {"male"}
