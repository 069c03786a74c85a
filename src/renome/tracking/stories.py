"""Groups exact and near copies of one story, in time linear in the number of articles."""

from functools import lru_cache
from hashlib import blake2b
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from renome.text.words import WORD, read_word
from renome.tracking.articles import Article

RESEMBLANCE = 0.55  # the share of their word pairs that two copies have in common
_BANDS, _BAND_WIDTH = 32, 3
_FEWEST_WORDS = 7  # anything shorter may well be the same by chance or habit
_OPENING_WORDS, _LONGEST_NOTICE = 25, 100
_MOST_DAYS_APART = 45
_MOST_CHARACTERS = 20_000
_CHUNK = 50_000
_HASH = np.dtype("<u2")
_MULTIPLIERS = (
    np.random.default_rng(0).integers(2**63, size=(_BANDS * _BAND_WIDTH, 1), dtype=np.uint64) * 2 + 1
)


def traces(article: Article, named_from: int | None) -> tuple[bytes, list[int]]:
    """The MinHash sketch of the article's pairs of words, and the hashes of what a copy may share with it.

    `named_from` is where the text's first sentence with a tracked name begins. What comes before it, or a
    text with no name at all, may be a notice that stands in every article.
    """
    title = _word_codes(article.title)
    text = [] if named_from is None else _word_codes(article.text[named_from:])
    whole = _word_codes(article.text[:named_from]) + text
    marks: list[object] = []
    if article.url.rstrip("/").count("/") > 2:  # a home page's address tells nothing
        marks.append(article.url)
    if len(title) >= _FEWEST_WORDS:
        marks.append(title)
    if len(text) >= _OPENING_WORDS:
        marks.append(text[:_OPENING_WORDS])
    if len(whole) >= _LONGEST_NOTICE:
        text = whole
    hashes = [
        int.from_bytes(blake2b(repr(mark).encode(), digest_size=8).digest(), signed=True) for mark in marks
    ]
    return _sketch(text if len(text) >= _FEWEST_WORDS else title + text).tobytes(), hashes


def story_numbers(articles: pl.DataFrame) -> pl.Series:
    """From rows of `sketch`, `marks` and `date`.

    Articles are one story if they share an address, a long title, an opening, or most of their wording.
    """
    count, days = articles.height, articles["date"].to_physical().cast(pl.Float64).to_numpy()
    if not count:
        return pl.Series(dtype=pl.Int32)
    sketches, everyone = np.empty((count, _BANDS * _BAND_WIDTH), dtype=_HASH), np.arange(count)
    for start in range(0, count, _CHUNK):
        joined = b"".join(articles["sketch"][start : start + _CHUNK])
        sketches[start : start + _CHUNK] = np.frombuffer(joined, _HASH).reshape(-1, sketches.shape[1])

    def neighbours(keys: NDArray[Any], numbers: NDArray[np.intp]) -> NDArray[np.intp]:
        """Articles with one key that follow each other closely in time, as first * count + second."""
        order = np.lexsort((days[numbers], keys))
        first, second = (numbers[end][np.diff(keys[order]) == 0] for end in (order[:-1], order[1:]))
        return np.asarray((first * count + second)[~(days[second] - days[first] > _MOST_DAYS_APART)])

    marks = articles.select("marks", number=everyone).explode("marks").drop_nulls()
    links = neighbours(marks["marks"].to_numpy(), marks["number"].to_numpy())
    for band in np.split(sketches, _BANDS, axis=1):
        pairs = np.setdiff1d(neighbours(band @ _MULTIPLIERS[:_BAND_WIDTH, 0], everyone), links)
        for some in np.array_split(pairs, len(pairs) // _CHUNK + 1):
            alike = (sketches[some // count] == sketches[some % count]).mean(axis=1) >= RESEMBLANCE
            links = np.concatenate([links, some[alike]])
    graph = coo_array((np.ones(len(links), dtype=bool), np.divmod(links, count)), shape=(count, count))
    return pl.Series(connected_components(graph, directed=False)[1], dtype=pl.Int32)


def _word_codes(text: str) -> list[int]:
    return [_code(word) for word in WORD.findall(text[:_MOST_CHARACTERS])]


@lru_cache(maxsize=100_000)
def _code(word: str) -> int:
    return crc32(read_word(word, True).key.encode())


def _sketch(codes: list[int]) -> NDArray[np.uint16]:
    words = np.array([0, *codes, 0], dtype=np.uint64)
    pairs = words[:-1] << np.uint64(32) | words[1:]
    pairs = pairs * _MULTIPLIERS[0]
    pairs ^= pairs >> np.uint64(32)
    return np.asarray((pairs * _MULTIPLIERS).min(axis=1) >> np.uint64(32)).astype(_HASH)
