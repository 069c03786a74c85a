"""One spelling for text that comes in two scripts, two Unicode forms, and with or without accents."""

import re
import unicodedata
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
# All but composed Latin letters and punctuation.
_UNUSUAL = re.compile("[^\0-\u00ac\u00ae-\u024f\u2010-\u2027]")
_MARK = re.compile(f"[{MARKS}]")
_RUN = re.compile(f"[\\w{MARKS}{INVISIBLE}]+")


def normalise_text(text: str, *, latin: bool = False) -> str:
    """Compose accents, drop invisible marks, mend look-alike letters and, if asked, write Serbian in Latin.

    >>> normalise_text("Љубав и ЉУБАВ", latin=True)
    'Ljubav i LJUBAV'
    """
    plain = text.isascii() or not _UNUSUAL.search(text)
    return text if plain else _RUN.sub(lambda run: normalise_word(run.group(), latin), text)


@lru_cache(maxsize=20_000)
def normalise_word(word: str, latin: bool) -> str:
    if not _UNUSUAL.search(word):
        return word
    composed = unicodedata.normalize("NFC", word.translate(_DROP_INVISIBLE)).translate(_twins_for(word))
    if not latin:
        return composed
    written = composed.translate(_TO_LATIN)
    return written.upper() if word.isupper() and len(word) > 1 else written


@lru_cache(maxsize=20_000)
def fold(word: str) -> str:
    """Lower case without accents, as people type in a hurry: `Đoković` becomes `djokovic`."""
    if word.isascii():
        return word.lower()
    plain = _without_marks(word.casefold())
    return plain if plain.isascii() else _without_marks(word.casefold().translate(_UNACCENTED))


def _without_marks(word: str) -> str:
    return _MARK.sub("", unicodedata.normalize("NFD", word))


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
