"""From a form of a name back to the nominatives that it may come from."""

from collections import defaultdict
from functools import lru_cache

from renome.text.normalising import fold
from renome.text.packs import GENDERS, Gender, Pack, Reading
from renome.text.words import Word

Cases = dict[Gender, frozenset[str]]

_LONGEST_ENDING = 6
_SHORTEST_STEM = 2


@lru_cache(maxsize=50_000)
def possible_readings(word: Word, pack: Pack, *, given: bool = False) -> tuple[Reading, ...]:
    """Every nominative whose declension holds the word, found by declining the candidates."""
    return tuple(
        reading
        for nominative in sorted(_candidates(word, pack))
        for reading in _readings_as(word, nominative, pack, given)
    )


def share_nominative(one: Word, other: Word, pack: Pack) -> bool:
    """Whether two words can be forms of one surname, or of one listed given name."""
    first, second = ({fold(r.nominative) for r in pack.given_names.get(w.key, ())} for w in (one, other))
    if first & second:
        return True
    theirs = defaultdict(list)
    for nominative in _candidates(other, pack):
        theirs[fold(nominative)].append(nominative)
    return any(
        _readings_as(one, nominative, pack, False) and _readings_as(other, twin, pack, False)
        for nominative in _candidates(one, pack)
        for twin in theirs.get(fold(nominative), ())
    )


def _candidates(word: Word, pack: Pack) -> dict[str, None]:
    """The nominatives worth trying, the likeliest first."""
    spelled = word.spelled
    cuts = range(len(spelled), max(len(spelled) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1)
    return dict.fromkeys([spelled, *(spelled[:cut] + end for end in pack.nominative_endings for cut in cuts)])


def _readings_as(word: Word, nominative: str, pack: Pack, given: bool) -> list[Reading]:
    if pack.oblique_ending.search(fold(nominative)) and fold(nominative) not in pack.proper_names["surname"]:
        return []
    decline = pack.given_forms if given else pack.surname_forms
    feminine = pack.accents_in_endings and pack.feminine_ending.search(nominative)
    readings = []
    for gender in ("female",) if feminine else GENDERS:
        forms = decline(nominative, gender)
        cases = [forms[form] for form in forms if len(form) == len(word.spelled) and fold(form) == word.key]
        if cases:
            readings.append(Reading(nominative, gender, frozenset().union(*cases)))
    return readings


@lru_cache(maxsize=50_000)
def surname_readings(word: Word, pack: Pack) -> tuple[Reading, ...]:
    """The readings as a known surname or, failing that, every possible one."""
    known = sorted(name for name in _candidates(word, pack) if fold(name) in pack.proper_names["surname"])
    readings = tuple(reading for name in known for reading in _readings_as(word, name, pack, False))
    return readings or possible_readings(word, pack)


def given_readings(word: Word, pack: Pack) -> tuple[Reading, ...]:
    return tuple(pack.listed_readings(word)) or possible_readings(word, pack, given=True)


def cases_by_gender(readings: tuple[Reading, ...] | list[Reading]) -> Cases:
    cases: Cases = {}
    for reading in readings:
        cases[reading.gender] = cases.get(reading.gender, frozenset()) | reading.cases
    return cases


def agreeing(first: Cases, second: Cases) -> set[Gender]:
    """The genders in which two words can stand in the same case, as the parts of one name do."""
    return {gender for gender, cases in first.items() if cases & second.get(gender, frozenset())}
