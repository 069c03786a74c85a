"""An index from every form of the tracked surnames to the people whose it may be."""

from collections.abc import Sequence
from typing import NamedTuple

from renome.text.names.person import NUMERAL, Name
from renome.text.names.readings import Cases
from renome.text.normalising import fold
from renome.text.packs import GENDERS, Gender, Pack, uninflected
from renome.text.words import WORD, Word, read_word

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

    def __contains__(self, word: Word) -> bool:
        return word.key in self._forms

    def occurs_in(self, text: str) -> bool:
        """A quick test that spares most texts any further work."""
        if len(self._strangers) > _REMEMBERED_WORDS:
            self._strangers.clear()
        for chunk in set(text.split()) - self._strangers:
            if any(read_word(word, self._pack.latin) in self for word in WORD.findall(chunk)):
                return True
            self._strangers.add(chunk)
        return False

    def candidates(self, word: Word, *, accented_text: bool) -> list[Candidate]:
        found: dict[Name, Candidate] = {}
        for form in self._forms.get(word.key, ()):
            if self._accents_allow(word, form, accented_text):
                cases = found.setdefault(form.name, Candidate(form.person, form.name, {})).cases
                cases[form.gender] = cases.get(form.gender, frozenset()) | form.cases
        return list(found.values())

    def _accents_allow(self, word: Word, form: _Form, accented_text: bool) -> bool:
        """A writer may leave accents out, but one that is there must be right: Koštić is not Kostić."""
        endings_tell = self._pack.accents_in_endings and (accented_text or word.spelled != word.key)
        if endings_tell and form.spelled[-3:-1] == "ov" and word.spelled[-1] != form.spelled[-1]:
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
