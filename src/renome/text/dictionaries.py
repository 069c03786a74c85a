"""simplemma's dictionaries as tries, which open at once and take little memory in each worker."""

import unicodedata
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Self

from marisa_trie import BytesTrie, Trie

from renome.storage.cache import cached


class Dictionary:
    """The lemma of each word form."""

    def __init__(self, lemmas: BytesTrie, unaccented: Trie) -> None:
        self._lemmas, self._unaccented = lemmas, unaccented

    def __contains__(self, word: str) -> bool:
        return word in self._lemmas

    def get(self, word: str, default: str = "") -> str:
        found = self._lemmas.get(word)
        return str(found[0].decode()) if found else default

    def has_with_accents(self, plain: str) -> bool:
        """Whether a form in lower case is this word once its accents are left out."""
        return plain in self._unaccented

    def save(self, folder: Path) -> None:
        (folder / "lemmas").write_bytes(self._lemmas.tobytes())
        (folder / "unaccented").write_bytes(self._unaccented.tobytes())

    @classmethod
    def load(cls, folder: Path) -> Self:
        lemmas, unaccented = ((folder / name).read_bytes() for name in ("lemmas", "unaccented"))
        return cls(BytesTrie().frombytes(lemmas), Trie().frombytes(unaccented))


@cache
def dictionary_for(code: str | None) -> Dictionary:
    """By simplemma's code for the language; an empty one for None."""
    if code is None:
        return Dictionary(BytesTrie(), Trie())
    name = f"dictionaries/{code}-{version('simplemma')}"
    return cached(name, lambda: _from_simplemma(code), Dictionary.save, Dictionary.load)


def has_dictionary(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES


def _from_simplemma(code: str) -> Dictionary:
    from simplemma.strategies import DefaultDictionaryFactory

    lemmas = DefaultDictionaryFactory().get_dictionary(code)
    accented = "\n".join(word for word in lemmas if not word.isascii() and word.islower())
    plain = unicodedata.normalize("NFD", accented.replace("đ", "dj")).encode("ascii", "ignore")
    return Dictionary(
        BytesTrie((word, lemma.encode()) for word, lemma in lemmas.items()), Trie(plain.decode().split())
    )
