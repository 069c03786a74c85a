"""An index from every form of the tracked surnames to the people whose it may be."""

from collections.abc import Sequence
from typing import NamedTuple

from renome.text.names.person import NUMERAL, Name
from renome.text.names.readings import Cases
from renome.text.normalising import fold
from renome.text.packs import GENDERS, Gender, Pack, uninflected
from renome.text.words import WORD, Word, Words, read_word

_REMEMBERED_WORDS = 500_000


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
        self._forms: dict[str, list[_Form]] = {}
        self._strangers: set[str] = set()
        for person, variants in enumerate(names):
            for name in variants:
                for surname in name.surnames:
                    decline = uninflected if NUMERAL.fullmatch(surname.key) else pack.surname_forms
                    for gender in GENDERS:
                        for form, cases in decline(surname.spelled, gender).items():
                            self._forms.setdefault(fold(form), []).append(
                                _Form(person, name, gender, form, cases)
                            )

    def places_in(self, text: str) -> list[int]:
        """Where the words that may be forms begin. Most texts have none, and are spared any further work."""
        if len(self._strangers) > _REMEMBERED_WORDS:
            self._strangers.clear()
        places = set[int]()
        for chunk in set(text.split()) - self._strangers:
            words = WORD.finditer(chunk)
            offsets = [
                word.start() for word in words if read_word(word[0], self._pack.latin).key in self._forms
            ]
            if not offsets:
                self._strangers.add(chunk)
            start = -1
            while offsets and (start := text.find(chunk, start + 1)) >= 0:
                places.update(start + offset for offset in offsets)
        return sorted(places)

    def candidates(self, word: Word, text: Words) -> list[Candidate]:
        found: dict[Name, Candidate] = {}
        for form in self._forms.get(word.key, ()):
            if self._accents_allow(word, form, text):
                cases = found.setdefault(form.name, Candidate(form.person, form.name, {})).cases
                cases[form.gender] = cases.get(form.gender, frozenset()) | form.cases
        return list(found.values())

    def _accents_allow(self, word: Word, form: _Form, text: Words) -> bool:
        """A writer may leave accents out, but one that is there must be right: Koštić is not Kostić."""
        other_ending = form.spelled[-3:-1] == "ov" and word.spelled[-1] != form.spelled[-1]
        if other_ending and self._pack.accents_in_endings and (word.spelled != word.key or text.accented):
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
