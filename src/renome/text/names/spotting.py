"""Finds the full names in a text when no one has been asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from renome.text.names.person import PARTICLES
from renome.text.names.readings import given_readings, possible_readings
from renome.text.normalising import fold
from renome.text.packs import Gender, Pack
from renome.text.words import Word, Words

_Key = tuple[str, str]  # of the given name and the surname


class Spotted(NamedTuple):
    """A full name as it stands in the text, in whatever case."""

    start: int
    end: int
    surface: str
    words: tuple[Word, ...]


class Suggestion(NamedTuple):
    name: str
    gender: Gender | None
    mentions: int


def spot_names(text: str, pack: Pack) -> Iterator[Spotted]:
    """Each given name that is followed by what can be its surname."""
    words = pack.words(text)
    i = 0
    while i < len(words) - 1:
        last = _name_end(words, i, pack) if words[i].capital and pack.is_given(words[i]) else i
        if last > i:
            start, end = words.spans[i][0], words.spans[last][1]
            yield Spotted(start, end, " ".join(text[start:end].split()), tuple(words.items[i : last + 1]))
        i = last + 1


def _name_end(words: Words, first: int, pack: Pack) -> int:
    last = first
    for i in range(first + 1, min(first + 5, len(words))):
        word, before = words[i], words[i - 1]
        if not (words.follows(i) or words.hyphenated(i)) or not word.key.isalpha():
            break
        if word.initial or (word.key in PARTICLES and word.spelled not in pack.stop_words):
            continue
        if not word.capital or word.upper != words[first].upper or pack.is_thing(word):
            break
        if pack.is_common(word) and (last > first or not words.capital_tells(i)):
            break
        middle_name = pack.is_given(before) and not pack.is_surname(before)
        second_surname = word.key[-2:] == before.key[-2:] and _can_be(words[first], "female", pack)
        if last > first and not (middle_name or second_surname or words.hyphenated(i) or last < i - 1):
            break
        last = i
    return last


def _can_be(given: Word, gender: Gender, pack: Pack) -> bool:
    return any(reading.gender == gender for reading in given_readings(given, pack))


class NameCounter:
    """Counts the full names in any number of texts, and joins the case forms of each."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._counts: Counter[_Key] = Counter()
        self._surfaces: dict[_Key, Counter[str]] = defaultdict(Counter)
        self._examples: dict[_Key, Spotted] = {}

    def add(self, text: str) -> None:
        for name in spot_names(text, self._pack):
            key = name.words[0].key, name.words[-1].key
            # The counted given names hold some places too, so their surname must be plain to see.
            plain = key[1] in self._pack.proper_names["surname"] or self._pack.surname_ending.search(key[1])
            if key[0] not in self._pack.given_names and (
                not plain or self._pack.oblique_ending.search(key[0])
            ):
                continue
            self._counts[key] += 1
            self._surfaces[key][name.surface] += not name.words[0].upper
            self._examples.setdefault(key, name)

    def people(self) -> list[Suggestion]:
        """The most frequent first. Only a nominative that was seen is trusted, so none is made up."""
        totals: Counter[_Key] = Counter()
        genders: dict[_Key, set[Gender]] = {}
        for key, count in self._counts.items():
            seen = {
                of: can
                for of, can in _nominatives(self._examples[key], self._pack).items()
                if of in self._counts
            }
            if seen:
                nominative = max(seen, key=lambda of: (of != key, self._counts[of], of))
                totals[nominative] += count
                genders[nominative] = genders.get(nominative, seen[nominative]) & seen[nominative]
        return [
            Suggestion(
                self._surfaces[of].most_common(1)[0][0],
                min(genders[of]) if len(genders[of]) == 1 else None,
                n,
            )
            for of, n in totals.most_common()
        ]


def _nominatives(name: Spotted, pack: Pack) -> dict[_Key, set[Gender]]:
    found: dict[_Key, set[Gender]] = defaultdict(set)
    for given in given_readings(name.words[0], pack):
        for surname in possible_readings(name.words[-1], pack):
            if given.gender == surname.gender and given.cases & surname.cases:
                found[fold(given.nominative), fold(surname.nominative)].add(given.gender)
    return found
