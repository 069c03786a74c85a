"""An index from every form of the tracked surnames to the people whose it may be."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from renome.text.names.person import NUMERAL, Name
from renome.text.names.readings import Cases
from renome.text.normalising import fold
from renome.text.packs import GENDERS, Gender, Pack, uninflected
from renome.text.scanning import code_of, scan
from renome.text.words import Word, Words

_SIEVE = 2**21  # the few strangers that pass it are dropped by their keys


class Candidate(NamedTuple):
    """A name that a word may be a form of. `cases` covers the other gender too, to notice relatives."""

    person: int
    name: Name
    cases: Cases


class _Form(NamedTuple):
    person: int
    name: Name
    gender: Gender
    spelled: str
    cases: frozenset[str]


class FormIndex:
    """Looks a word up in constant time, however many people there are."""

    def __init__(self, names: Sequence[Sequence[Name]], pack: Pack) -> None:
        self._pack = pack
        self._found = lru_cache(maxsize=100_000)(self._candidates)
        self._forms: dict[str, list[_Form]] = {}
        for person, variants in enumerate(names):
            for name in variants:
                for surname in name.surnames:
                    decline = uninflected if NUMERAL.fullmatch(surname.key) else pack.surname_forms
                    for gender in GENDERS:
                        for form, cases in decline(surname.spelled, gender).items():
                            self._forms.setdefault(fold(form), []).append(
                                _Form(person, name, gender, form, cases)
                            )
        self._wanted = np.zeros(_SIEVE, dtype=bool)
        self._wanted[[code_of(key) % _SIEVE for key in self._forms]] = True

    def places_in(self, texts: Sequence[str]) -> Iterator[tuple[Words, list[int]] | None]:
        """Each text's words, and which of them may be forms. Most texts have none, and give None."""
        scanned = scan(texts, latin=self._pack.latin)
        hits = np.flatnonzero(self._wanted.take(scanned.codes % _SIEVE))
        places, edges = hits.tolist(), np.searchsorted(hits, scanned.bounds).tolist()
        for i, text in enumerate(texts):
            own = places[edges[i] : edges[i + 1]]
            yield (
                (self._pack.words(text, scanned.spans(i)), [p - scanned.bounds[i] for p in own])
                if own
                else None
            )

    def candidates(self, word: Word, text: Words) -> list[Candidate]:
        """Whether the text has accents is asked only where it matters."""
        careful = self._found(word, True)
        plain = word.spelled == word.key and careful != self._found(word, False) and not text.accented
        return self._found(word, False) if plain else careful

    def _candidates(self, word: Word, accented: bool) -> list[Candidate]:
        found: dict[Name, Candidate] = {}
        for form in self._forms.get(word.key, ()):
            if self._accents_allow(word, form, accented):
                cases = found.setdefault(form.name, Candidate(form.person, form.name, {})).cases
                cases[form.gender] = cases.get(form.gender, frozenset()) | form.cases
        return list(found.values())

    def _accents_allow(self, word: Word, form: _Form, accented: bool) -> bool:
        """A writer may leave accents out, but one that is there must be right: Koštić is not Kostić."""
        other_ending = form.spelled[-3:-1] == "ov" and word.spelled[-1] != form.spelled[-1]
        if other_ending and self._pack.accents_in_endings and (word.spelled != word.key or accented):
            return False  # Nováková is she, Novákova is his
        if not form.name.accented or word.spelled == word.key or len(word.spelled) != len(form.spelled):
            return True
        # Writers abroad, and many at home, mix up č and ć.
        written, proper = (spelling.replace("ć", "č") for spelling in (word.spelled, form.spelled))
        return all(letter in (right, fold(right)) for letter, right in zip(written, proper, strict=True))


def generated_forms(name: Name) -> list[str]:
    """The surname's forms, for users to inspect."""
    forms = (
        name.pack.surname_forms(word.spelled, gender) for word in name.surnames for gender in name.genders
    )
    return list(dict.fromkeys(form.capitalize() for of_word in forms for form in of_word))
