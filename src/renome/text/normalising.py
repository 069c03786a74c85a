"""One spelling for text that comes in two scripts, two Unicode forms, and with or without accents."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

MARKS = "\u0300-\u036f"
INVISIBLE = "\u00ad\u200b\u200c\u2060\ufeff"

_LATIN_OF = dict(
    zip(
        "абвгдђежзијклљмнњопрстћуфхцчџш",
        "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split(),  # noqa: SIM905
        strict=True,
    )
)
_TO_LATIN = str.maketrans(_LATIN_OF | {c.upper(): latin.title() for c, latin in _LATIN_OF.items()})
_CYRILLIC_TWINS, _LATIN_TWINS = "аеорсухјіѕАВЕКМНОРСТХЈІЅ", "aeopcyxjisABEKMHOPCTXJIS"
_AS_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)
_AS_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_DROP_INVISIBLE = str.maketrans("", "", INVISIBLE)
_UNACCENTED = str.maketrans({"đ": "dj", "ð": "dj", "ł": "l", "ø": "o", "ı": "i", "’": "'", "´": "'"})

_CYRILLIC = re.compile("[\u0400-\u04ff]")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f]")
_UNUSUAL = re.compile(
    "[^\0-\u00ac\u00ae-\u024f\u2010-\u2027]"
)  # all but composed Latin letters and punctuation
_MARK = re.compile(f"[{MARKS}]")
_RUN = re.compile(f"[\\w{MARKS}{INVISIBLE}]+")
_LETTER = re.compile(f"[^{MARKS}][{MARKS}]*|[{MARKS}]+")


@dataclass(frozen=True)
class Normalised:
    """Normalised text, and for each of its characters the span of the original that it came from."""

    text: str
    sources: list[tuple[int, int]]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.sources[start][0], self.sources[end - 1][1]


def normalise(text: str, *, latin: bool = False) -> Normalised:
    """Compose accents, drop invisible marks, mend look-alike letters and, if asked, write Serbian in Latin.

    >>> result = normalise("Љубав и ЉУБАВ", latin=True)
    >>> result.text, result.original_span(9, 15)
    ('Ljubav i LJUBAV', (8, 13))
    """
    pieces = list(text)
    sources = [(i, i + 1) for i in range(len(text))]
    for run in _RUN.finditer(text):
        word = run.group()
        twins = _twins_for(word)
        for letter in _LETTER.finditer(text, *run.span()):
            start, end = letter.span()
            pieces[start:end] = [_respell(letter.group(), word, twins, latin)] + [""] * (end - start - 1)
            sources[start] = (start, end)
    spread = [source for piece, source in zip(pieces, sources, strict=True) for _ in piece]
    return Normalised("".join(pieces), spread)


def normalise_text(text: str, *, latin: bool = False) -> str:
    """The text of `normalise`, much faster for keeping no offsets."""
    plain = text.isascii() or not _UNUSUAL.search(text)
    return text if plain else _RUN.sub(lambda run: normalise_word(run.group(), latin), text)


@lru_cache(maxsize=200_000)
def normalise_word(word: str, latin: bool) -> str:
    return _respell(word, word, _twins_for(word), latin)


@lru_cache(maxsize=200_000)
def fold(word: str) -> str:
    """Lower case without accents, as people type in a hurry: `Đoković` becomes `djokovic`."""
    return _MARK.sub("", unicodedata.normalize("NFD", word.casefold().translate(_UNACCENTED)))


def unaccented(text: str) -> str:
    """The same, with the letters' case kept."""
    return "".join(fold(letter).title() if letter.isupper() else fold(letter) for letter in text) or text


def _twins_for(word: str) -> dict[int, int]:
    """The table that moves a mixed word's look-alike letters into the script of its other letters."""
    word = unicodedata.normalize("NFC", word)
    cyrillic, latin = _CYRILLIC.findall(word), _LATIN.findall(word)
    if not cyrillic or not latin:
        return {}
    surely_cyrillic = sum(letter not in _CYRILLIC_TWINS for letter in cyrillic), len(cyrillic)
    surely_latin = sum(letter not in _LATIN_TWINS for letter in latin), len(latin)
    return _AS_CYRILLIC if surely_cyrillic > surely_latin else _AS_LATIN


def _respell(part: str, word: str, twins: dict[int, int], latin: bool) -> str:
    part = unicodedata.normalize("NFC", part.translate(_DROP_INVISIBLE)).translate(twins)
    if not latin:
        return part
    part = part.translate(_TO_LATIN)
    return part.upper() if word.isupper() and len(word) > 1 else part
