"""Finds the words of many texts at once, as `WORD` would, and gives each the code of its key."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from renome.text.normalising import INVISIBLE, MARKS, fold, normalise_word

_BLOCK = 2**17  # characters; their arrays stay in the processor's cache
_LETTER, _MARK, _APOSTROPHE = 1, 2, 3
_BASE = 0x9E3779B97F4A7C15  # of the polynomial that tells spellings apart
# A spelling's number picks a slot, which holds 32 more of its bits and the code of the last word seen there.
_SLOT_BITS, _TAG = 21, 0xFFFFFFFF << 32
_remembered = {latin: np.zeros(2**_SLOT_BITS, dtype=np.uint64) for latin in (False, True)}

Places = NDArray[np.intp]


class Scan(NamedTuple):
    """The words of text i are those from `bounds[i]` up to `bounds[i + 1]`."""

    bounds: list[int]
    starts: Places  # within the word's own text
    ends: Places
    codes: NDArray[np.uint32]

    def spans(self, text: int) -> list[tuple[int, int]]:
        own = slice(self.bounds[text], self.bounds[text + 1])
        return list(zip(self.starts[own].tolist(), self.ends[own].tolist(), strict=True))


def code_of(key: str) -> int:
    return crc32(key.encode())


def scan(texts: Sequence[str], *, latin: bool) -> Scan:
    joined = "\n".join(texts)
    blocks = [_words_in(joined[start:end], start) for start, end in _blocks(joined)]
    starts, ends, spellings = map(np.concatenate, zip(*blocks, strict=True))
    slots, tags = spellings >> 64 - _SLOT_BITS, spellings << _SLOT_BITS & _TAG
    entries = _remembered[latin].take(slots)
    unknown = np.flatnonzero(entries & _TAG != tags)
    _, examples, places = np.unique(spellings[unknown], return_index=True, return_inverse=True)
    new = unknown[examples]
    surfaces = map(joined.__getitem__, map(slice, starts[new].tolist(), ends[new].tolist()))
    codes = [code_of(fold(normalise_word(surface, latin))) for surface in surfaces]
    _remembered[latin][slots[new]] = found = tags[new] | np.array(codes, dtype=np.uint64)
    entries[unknown] = found[places]

    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    bounds = np.searchsorted(starts, offsets)
    shifts = np.repeat(offsets[:-1], np.diff(bounds))
    return Scan(bounds.tolist(), starts - shifts, ends - shifts, entries.astype(np.uint32))


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Stretches that end at a space."""
    start, space = 0, re.compile(r"\s")
    while found := space.search(text, start + _BLOCK):
        yield start, (start := found.end())
    yield start, len(text)


def _words_in(text: str, offset: int) -> tuple[Places, Places, NDArray[np.uint64]]:
    """Their starts and ends, and a number that differs between spellings."""
    padded = f" {text}  "
    letters = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _kinds().take(letters)
    inside = kinds == _LETTER
    for i in np.flatnonzero(kinds > _LETTER).tolist():
        if kinds[i] == _MARK:
            inside[i] = inside[i - 1]
        elif padded[i - 1] in "OD" and "A" <= padded[i + 1] <= "Z":
            inside[i] = not inside[i - 2]
    starts, ends = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).T
    powers, inverses = _powers(max(len(letters), 2 * _BLOCK))
    sums = np.cumsum(letters * powers[: len(letters)])
    return starts + offset, ends + offset, (sums[ends] - sums[starts]) * inverses[starts]


@cache
def _kinds() -> NDArray[np.uint8]:
    """By code point."""
    letters = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    kinds = np.strings.isalnum(letters.view("U1")).astype(np.uint8)
    kinds[ord(MARKS[0]) : ord(MARKS[-1]) + 1] = kinds[list(map(ord, INVISIBLE))] = _MARK
    kinds[list(map(ord, "'’´"))] = _APOSTROPHE
    return kinds


@lru_cache(maxsize=2)
def _powers(count: int) -> list[NDArray[np.uint64]]:
    return [np.full(count, base, dtype=np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 2**64))]
