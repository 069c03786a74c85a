"""What the fast model sees of a text: hashed words, each also by its side of the name and its distance."""

from functools import cache, lru_cache
from struct import Struct
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from renome.portrayal.hiding import Hidden
from renome.text.normalising import fold

FEATURES = 2**19
_TOKEN = r'\p{L}+|\d+|[:,!?"„“”]'
_ZONES = np.array([1, 2, 3, 3, 4, 4, 4, 5])  # by a token's distance; negative on the left, 0 for what is said
_SHAPE_TOKENS = 3
_PARTS = _WORD, _FOUR, _FIVE, _SIX, _SHAPE = range(5)
_PACKED = Struct(f"<{2 * len(_PARTS)}I")


class Features(NamedTuple):
    """The row and column of each feature, and for each row the value of its features."""

    rows: NDArray[np.intp]
    columns: NDArray[np.int64]
    values: NDArray[np.float64]

    def times(self, weight: NDArray[Any]) -> NDArray[np.float64]:
        """`weight` has a row for each class."""
        sums = [np.bincount(self.rows, own.take(self.columns)) for own in weight]
        return np.column_stack(sums) * self.values[:, None]

    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array((self.values[self.rows], (self.rows, self.columns)), (len(self.values), FEATURES))


def features(texts: list[Hidden]) -> Features:
    """A feature's column is the CRC-32 of a prefix, which says where the token stands, and a part of it."""
    sides = pl.Series([side for before, *rest in texts for side in (before, " ".join(rest))], dtype=pl.String)
    lists = sides.str.extract_all(_TOKEN)
    counts, tokens = lists.list.len().to_numpy().astype(np.intp), lists.explode().drop_nulls()
    lefts, rights = (
        lists[::2].list.tail(_SHAPE_TOKENS).to_list(),
        lists[1::2].list.head(_SHAPE_TOKENS).to_list(),
    )

    rows, on_right = np.divmod(np.repeat(np.arange(len(counts)), counts), 2)
    offsets = np.arange(len(tokens)) - (counts.cumsum() - counts)[1::2][rows]
    zones = _ZONES[np.where(on_right, offsets, -1 - offsets).clip(max=len(_ZONES) - 1)] * (2 * on_right - 1)
    speaks = np.array([right[:1] == [":"] for right in rights])  # "Novák: ..." puts the words in his mouth
    zones[speaks[rows] & (on_right == 1)] = 0

    distinct = tokens.unique()
    parts = np.frombuffer(b"".join(map(_parts, distinct.to_list())), "<u4").reshape(-1, 2, len(_PARTS))
    kinds = tokens.cast(pl.Enum(distinct)).to_physical().to_numpy()
    around = [_near_name(left[::-1], right) for left, right in zip(lefts, rights, strict=True)]
    found = [(np.repeat(np.arange(len(texts)), len(around[0])), np.ravel(around))]
    for zone in np.unique(zones).tolist():
        own_rows, own = rows[zones == zone], parts[kinds[zones == zone]].T
        found += [(own_rows, _prefixed(prefix, *own[part])) for prefix, part in _templates(zone)]

    rows, codes = map(np.concatenate, zip(*found, strict=True))
    return Features(rows, codes & FEATURES - 1, np.bincount(rows) ** -0.25 / 2)


def _templates(zone: int) -> list[tuple[str, int]]:
    side = (zone > 0) - (zone < 0)
    anywhere = [("w", _WORD), ("p", _FOUR), ("q", _SIX)] if zone else [("said", _FIVE)]
    near = [(f"n{side}", _FOUR), (f"m{side}", _WORD)] if 0 < abs(zone) < _ZONES[-1] else []
    return [*anywhere, (f"s{side}", _FIVE), (f"z{zone}", _FIVE), (f"e{zone}", _SHAPE), *near]


def _near_name(left: list[str], right: list[str]) -> list[int]:
    names = (
        f"<{' '.join(map(_shape, left))}",
        f">{' '.join(map(_shape, right))}",
        f"<{left[:2]}",
        f">{right[:2]}",
        f"{left[:1]}{right[:1]}",
    )
    return list(map(crc32, map(str.encode, names)))


def _prefixed(prefix: str, codes: NDArray[np.uint32], sizes: NDArray[np.uint32]) -> NDArray[np.int64]:
    """CRC-32 is linear, so what a prefix does to it depends only on the size of the rest."""
    return np.asarray(codes ^ np.array([_effect(prefix, size) for size in range(sizes.max() + 1)])[sizes])


@cache
def _effect(prefix: str, size: int) -> int:
    return crc32(prefix.encode() + bytes(size)) ^ crc32(bytes(size))


@lru_cache(maxsize=150_000)
def _parts(token: str) -> bytes:
    """The CRC-32 of each, and then their sizes."""
    key = fold(token)
    encoded = key.encode(), key[:4].encode(), key[:5].encode(), key[:6].encode(), _shape(token).encode()
    return _PACKED.pack(*map(crc32, encoded), *map(len, encoded))


@lru_cache(maxsize=150_000)
def _shape(token: str) -> str:
    """A short word itself; of a longer one its ending, which shows its case or tense."""
    key = fold(token)
    return key if len(key) < 4 else f"{'A' if token[0].isupper() else 'a'}{key[-2:]}"
