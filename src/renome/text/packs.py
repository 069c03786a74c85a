"""What renome knows of a language. A language with no pack of its own gets the generic one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from renome.errors import RenomeError
from renome.text.dictionaries import Dictionary, dictionary_for, has_dictionary
from renome.text.normalising import fold, normalise_text
from renome.text.words import Word, Words

Gender = Literal["male", "female"]
GENDERS: tuple[Gender, ...] = ("male", "female")
CASES = frozenset({"nom", "gen", "dat", "acc", "voc", "loc", "ins"})
Forms = dict[str, frozenset[str]]  # form -> the cases that it can be, or "poss" for a possessive

LANGUAGE_NAMES = {"cs": "Czech", "sr": "Serbian", "en": "English"}
SERVED_BY = {"hr": "sr", "bs": "sr"}
_LANGUAGES = Path(__file__).parent / "lang"
_remembered = lru_cache(maxsize=50_000)  # packs last as long as the process


class Reading(NamedTuple):
    """One way to understand a word as a name."""

    nominative: str
    gender: Gender
    cases: frozenset[str]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def add_forms(forms: Forms, stem: str, endings: str) -> None:
    """Add the forms that a row such as `a:gen,acc em:ins` makes of a stem."""
    for ending, cases in _parse_endings(endings):
        form = stem + ending
        forms[form] = forms[form] | cases if form in forms else cases


@cache
def _parse_endings(endings: str) -> list[tuple[str, frozenset[str]]]:
    cells = (cell.split(":") for cell in endings.split())
    return [(ending, frozenset(cases.split(","))) for ending, cases in cells]


def uninflected(name: str, gender: Gender) -> Forms:
    return {name: CASES}


@dataclass(frozen=True, eq=False)
class Pack:
    """A language's data. Its words are in lower case, and in Latin where `latin` is set."""

    code: str
    folder: Path | None = None  # holds given_names.txt and counted_words.txt
    dictionary: str | None = None  # simplemma's code for the language
    latin: bool = False  # Serbian Cyrillic is read as Latin
    title_case: bool = False  # headlines may give every word a capital
    ordinal_stop: bool = True  # "3." means third
    abbreviations: frozenset[str] = frozenset()
    leading_abbreviations: frozenset[str] = frozenset()  # never last in a sentence
    stop_words: frozenset[str] = frozenset()
    telltale: re.Pattern[str] = re.compile("(?!)")  # frequent in this language, and rare in any other
    negations: frozenset[str] = frozenset()  # words that negate what follows them
    negative_prefix: str = ""  # negates the word that it begins, and is not part of the lemma
    lemmas_keep_prefix: bool = False  # in the dictionary, against the above
    infinitive_ending: str = ""  # tells a verb's lemma, where a prefix negates

    given_forms: Callable[[str, Gender], Forms] = uninflected
    surname_forms: Callable[[str, Gender], Forms] = uninflected
    unmarked_surname: Callable[[str], str | None] = lambda name: None  # a woman's, without her suffix
    nominative_endings: tuple[str, ...] = ("",)
    oblique_ending: re.Pattern[str] = re.compile("(?!)")  # hardly ever ends a nominative
    surname_ending: re.Pattern[str] = re.compile("(?!)")  # hardly ever ends a given name
    feminine_ending: re.Pattern[str] = re.compile("(?!)")  # of a surname in any case
    accents_in_endings: bool = False  # an accent alone can tell two forms apart

    titles: Mapping[Gender, frozenset[str]] = field(default_factory=dict)
    places_before: frozenset[str] = frozenset()  # "airport" in "airport of Václav Havel"
    places_after: frozenset[str] = frozenset()  # "Tower" in "Trump Tower"
    others_before: frozenset[str] = frozenset()  # "saint", "brothers"
    question_words: frozenset[str] = frozenset()  # given names too, as in "Will Trump win?"
    juniors: frozenset[str] = word_set("jr junior")
    # What the words around a bare surname show: that it names no one, or the bearer's gender.
    names_no_one: Callable[[Words, int, frozenset[str]], bool] = lambda words, index, cases: False
    gender_shown: Callable[[Words, int], Gender | None] = lambda words, index: None

    @cached_property
    def given_names(self) -> dict[str, list[Reading]]:
        """The readings of every form of the listed given names, by key."""
        folders = [_LANGUAGES, self.folder] if self.folder else [_LANGUAGES]
        lists = [_read_lists(folder / "given_names.txt") for folder in folders]
        return self._inflect({gender: {name for of in lists for name in of[gender]} for gender in GENDERS})

    @cached_property
    def title_forms(self) -> dict[str, list[Reading]]:
        return self._inflect(self.titles)

    @cached_property
    def proper_names(self) -> dict[str, frozenset[str]]:
        """Keys of the words that news mostly writes with a capital, by kind.

        `surname` holds nominatives and `inflected` their other forms; `other` is places, bodies and things.
        """
        return {kind: self.counted_words[kind] for kind in ("given", "surname", "inflected", "other")}

    @cached_property
    def counted_words(self) -> dict[str, frozenset[str]]:
        """The proper names, and under `common` the ordinary words of news that the dictionary lacks."""
        lists = _read_lists(self.folder / "counted_words.txt") if self.folder else {}
        return defaultdict(frozenset, {kind: frozenset(keys) for kind, keys in lists.items()})

    @cached_property
    def lemmas(self) -> Dictionary:
        return dictionary_for(self.dictionary)

    def negates(self, word: str) -> bool:
        """Whether a word in lower case is a negation or a negated verb."""
        if word in self.negations:
            return True
        return self.has_negative_prefix(word) and self.lemma(word).endswith(self.infinitive_ending)

    def lemma(self, word: str) -> str:
        """By the dictionary; a negative prefix stays."""
        prefix = self.negative_prefix if self.has_negative_prefix(word) else ""
        return prefix + self.lemmas.get(word.removeprefix(prefix), word)

    def has_negative_prefix(self, word: str) -> bool:
        plain = word.removeprefix(self.negative_prefix)
        if plain == word or not (lemma := self.lemmas.get(plain)):
            return False
        return self.lemmas.get(word) in ("", lemma, self.negative_prefix * self.lemmas_keep_prefix + lemma)

    def words(self, text: str, spans: list[tuple[int, int]] | None = None) -> Words:
        return Words(text, spans, latin=self.latin, title_case=self.title_case)

    def listed_readings(self, word: Word) -> list[Reading]:
        """The word as a form of the listed given names. It may lack their accents, but `Sám` is not Sam."""
        readings = self.given_names.get(word.key, [])
        start = word.spelled[:3]
        return readings if start == word.key[:3] else [r for r in readings if r.nominative.startswith(start)]

    def given_variants(self, word: Word) -> set[str]:
        """The given name, and its short or full forms: Joe and Joseph."""
        return {word.spelled}.union(*(group for group in _variant_groups() if word.key in group))

    @_remembered
    def is_given(self, word: Word) -> bool:
        listed = bool(self.listed_readings(word)) or word.key in self.proper_names["given"]
        return listed and word.spelled not in self.stop_words

    @_remembered
    def is_title(self, word: Word) -> bool:
        return word.key in self.title_forms or re.sub("^(vice|ex)", "", word.key) in self.title_forms

    @_remembered
    def looks_like_surname(self, word: Word) -> bool:
        return self.is_surname(word) or any(map(self.surname_ending.search, (word.key, word.spelled)))

    def is_surname(self, word: Word) -> bool:
        return word.key in self.proper_names["surname"] or word.key in self.proper_names["inflected"]

    def is_thing(self, word: Word) -> bool:
        return word.key in self.proper_names["other"]

    @_remembered
    def is_common(self, word: Word) -> bool:
        """Whether the word, leaving its capital aside, is an ordinary word sooner than a name."""
        if word.spelled in self.stop_words or self.is_title(word):
            return True
        return not any(word.key in names for names in self.proper_names.values()) and self.in_dictionary(word)

    def in_dictionary(self, word: Word) -> bool:
        """Whether the dictionary has the word in lower case, with any accents if it was typed with none."""
        if word.key in self.counted_words["common"]:
            return True
        if lemma := self.lemmas.get(word.spelled):
            return lemma.islower()
        return word.spelled == word.key and self.lemmas.has_with_accents(word.key)

    def _inflect(self, names: Mapping[Gender, Iterable[str]]) -> dict[str, list[Reading]]:
        readings: dict[str, list[Reading]] = {}
        for gender, nominatives in names.items():
            for name in sorted(nominatives):
                for form, cases in self.given_forms(name, gender).items():
                    readings.setdefault(fold(form), []).append(Reading(name, gender, cases))
        return readings


def _read_lists(path: Path) -> dict[str, list[str]]:
    """Word lists under `[headings]`. Lines that start with # are comments."""
    text = re.sub("(?m)^#.*", "", path.read_text("utf-8-sig", "replace")).lower() if path.is_file() else ""
    return defaultdict(
        list, {name: re.findall(r"[^\s,;]+", words) for name, words in re.findall(r"\[(\w+)\]([^\[]*)", text)}
    )


@cache
def _variant_groups() -> list[list[str]]:
    return [group.split("=") for group in _read_lists(_LANGUAGES / "given_names.txt")["variants"]]


def language_code(code: str) -> str:
    """The code that renome works under: `hr` and `bs` are served by `sr`."""
    code = code.strip().lower()
    if not re.fullmatch("[a-z]{2}", code) or code in ("cz", "rs"):
        raise RenomeError(f"'{code}' is not a language code; give --lang as in ISO 639-1: cs, sr, en.")
    return SERVED_BY.get(code, code)


@cache
def pack_for(code: str) -> Pack:
    served = language_code(code)
    if served not in LANGUAGE_NAMES:
        from renome.text.pack_files import extended

        return extended(Pack(served, dictionary=served if has_dictionary(served) else None))
    pack: Pack = import_module(f"renome.text.lang.{served}").PACK
    return pack


def spelled(text: str, lang: str | None) -> str:
    """The text in the one spelling that its language's models read, with single spaces."""
    return " ".join(normalise_text(text, latin=pack_for(lang or "xx").latin).split())
