"""A person to look for, and the parts of their name."""

import re
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from renome.errors import RenomeError
from renome.text.normalising import fold
from renome.text.packs import GENDERS, Forms, Gender, Pack, word_set
from renome.text.words import Word, read_word

PARTICLES = word_set("al bin da de del della den der di do du el fon ibn la le ten ul van von zu")
MAX_NAME_LENGTH = 200
_DEGREES = word_set("bc doc dr ing judr mgr mr mrs ms mudr phdr prof rndr sir")
_SHORTEST_MISSPELT = 5
_TWO_NAMES = re.compile(r"^\w+ \w+[,;] \w{2,} \w")
_FAMILY_NAME_FIRST = word_set("xi si kim li wang hu mao deng teng tsai cchaj")
NUMERAL = re.compile("x{0,2}(ix|iv|v?i{1,3})")


@dataclass(frozen=True)
class Person:
    """`name` is the nominative, given name first. `exclude` lists phrases in which the name is not theirs."""

    name: str
    aliases: tuple[str, ...] = ()
    gender: Gender | None = None
    exclude: tuple[str, ...] = ()
    group: str | None = None

    def __post_init__(self) -> None:
        for name in (self.name, *self.aliases, *self.exclude):
            if not any(letter.isalpha() for letter in name) or len(name) > MAX_NAME_LENGTH:
                raise RenomeError(f"'{name[:40]}' is not a name; write it like \"Petr Pavel\".")
        if _TWO_NAMES.search(self.name):
            raise RenomeError(f"'{self.name}' looks like two people; give each their own --person or row.")
        if self.gender not in (None, *GENDERS):
            raise RenomeError(f"The gender of {self.name} is '{self.gender}'; use male or female, or none.")


@dataclass(frozen=True, eq=False)
class Name:
    """One way to name a person, split into its parts for one language."""

    pack: Pack
    given: tuple[Word, ...]
    surnames: tuple[Word, ...]
    genders: tuple[Gender, ...]
    junior: bool = False
    alias: bool = False
    whole_only: bool = False  # a phrase such as "Iron Lady", whose last word alone means nothing
    needs_full: bool = False  # the surname counts only in an article that has the full name

    @cached_property
    def accented(self) -> bool:
        return any(word.spelled != word.key for word in self.given + self.surnames)

    @cached_property
    def given_forms(self) -> Forms:
        """The forms of the given names, by key."""
        forms: Forms = {}
        for spelled in {variant for word in self.given for variant in self.pack.given_variants(word)}:
            for gender in self.genders:
                for form, cases in self.pack.given_forms(spelled, gender).items():
                    forms[fold(form)] = forms.get(fold(form), frozenset()) | cases
        return forms

    def given_cases(self, word: Word) -> frozenset[str]:
        """The cases in which `word` is one of the given names, allowing a slip of one letter."""
        if word.key in self.given_forms:
            return self.given_forms[word.key]
        if (
            len(word.key) < _SHORTEST_MISSPELT
            or word.key in self.pack.given_names
            or self.pack.is_common(word)
        ):
            return frozenset()
        near = (cases for key, cases in self.given_forms.items() if Levenshtein.distance(key, word.key) == 1)
        return frozenset().union(*near)


def parse_names(person: Person, pack: Pack) -> list[Name]:
    """The person's name, its variant without a feminine suffix, and each alias."""
    given, surnames, junior = _split(person.name, pack)
    genders = (person.gender,) if person.gender else _guess_genders(given, surnames, pack)
    names = [
        Name(
            pack,
            given,
            surnames,
            genders,
            junior,
            whole_only=bool(given and NUMERAL.fullmatch(surnames[-1].key)),
        )
    ]
    # Xi Jinping is Xi for short, and Kim Jong Un is Kim; Kim Clijsters is not.
    if given and given[0].key in _FAMILY_NAME_FIRST and (given[0].key != "kim" or len(given + surnames) > 2):
        names = [
            Name(pack, given + surnames[:-1], surnames[-1:], genders, whole_only=True),
            Name(pack, given[:1], given[:1], genders, needs_full=True),
        ]
    if given and genders == ("female",) and (unmarked := pack.unmarked_surname(surnames[-1].spelled)):
        names.append(Name(pack, given, (read_word(unmarked, pack.latin),), genders, whole_only=True))
    for alias in person.aliases:
        first, last, junior = _split(alias, pack)
        phrase = bool(first) and not pack.is_given(first[0]) and pack.is_common(first[0])
        names.append(Name(pack, first or given, last, genders, junior, alias=True, whole_only=phrase))
    return names


def _split(written: str, pack: Pack) -> tuple[tuple[Word, ...], tuple[Word, ...], bool]:
    """Given names, surnames, and whether the name ends in "junior"."""
    before, _, after = written.partition(",")
    words, tail = pack.words(before), pack.words(after).items
    parts = [(word, words.hyphenated(i)) for i, word in enumerate(words.items)]
    while len(parts) > 1 and parts[0][0].key in _DEGREES:
        del parts[0]
    junior = any(word.spelled in pack.juniors for word in words.items[1:] + tail)
    parts = parts[:1] + [part for part in parts[1:] if part[0].spelled not in pack.juniors]
    if len(parts) == 1:  # "Pavel, Petr", or one word alone
        return tuple(word for word in tail if word.spelled not in pack.juniors), (parts[0][0],), junior
    if not parts:
        raise RenomeError(f"'{written}' is not a name; write it like \"Petr Pavel\".")
    if len(parts) == 2 and _surname_first(parts[0][0], parts[1][0], pack):
        parts.reverse()
    first_surname = len(parts) - 1
    while first_surname > 1:
        word = parts[first_surname - 1][0]
        surname_like = pack.surname_ending.search(word.key) and word.key not in pack.given_names
        if not (parts[first_surname][1] or surname_like):
            break
        first_surname -= 1
    given = [word for i, (word, _) in enumerate(parts[:first_surname]) if i == 0 or word.key not in PARTICLES]
    surnames = [word for word, _ in parts[first_surname:-1] if word.key not in PARTICLES]
    return tuple(given), (*surnames, parts[-1][0]), junior


def _surname_first(first: Word, second: Word, pack: Pack) -> bool:
    """`Babiš Andrej`, as lists of people often have it."""
    return pack.looks_like_surname(first) and not pack.is_given(first) and second.key in pack.given_names


def _guess_genders(given: tuple[Word, ...], surnames: tuple[Word, ...], pack: Pack) -> tuple[Gender, ...]:
    surname = surnames[-1]
    readings = pack.given_names.get(given[0].key, []) if given else []
    listed = {reading.gender for reading in readings if fold(reading.nominative) == given[0].key}
    if len(listed) == 1:
        return tuple(listed)
    if pack.feminine_ending.search(surname.spelled):
        return ("female",)
    # Czech marks a woman's surname, so an unmarked one is a man's unless the given name is a woman's.
    if pack.accents_in_endings and not (given and given[0].key.endswith(("a", "e", "i", "y"))):
        return ("male",)
    return GENDERS
