"""Groups exact and near copies of one story, in time linear in the number of articles."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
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
_MULTIPLIERS = (
    np.random.default_rng(0).integers(2**63, size=(_BANDS * _BAND_WIDTH, 1), dtype=np.uint64) * 2 + 1
)


class StoryGrouper:
    """Articles are one story if they share an address, a long title, an opening, or most of their wording.

    Wording is compared by MinHash over pairs of words, ignoring script, accents and case.
    """

    def __init__(self) -> None:
        self._sketches: list[NDArray[np.uint32]] = []
        self._marks: list[tuple[int, int]] = []  # what must be equal, hashed, and the article's number

    def add(self, article: Article, named_from: int | None) -> None:
        """`named_from` is where the text's first sentence with a tracked name begins.

        What comes before it, or a text with no name at all, may be a notice that stands in every article.
        """
        title = _word_codes(article.title)
        text = [] if named_from is None else _word_codes(article.text[named_from:])
        marks: list[object] = []
        if article.url.rstrip("/").count("/") > 2:  # a home page's address tells nothing
            marks.append(article.url)
        if len(title) >= _FEWEST_WORDS:
            marks.append(tuple(title))
        if len(text) >= _OPENING_WORDS:
            marks.append(tuple(text[:_OPENING_WORDS]))
        if named_from != 0 and len(whole := _word_codes(article.text)) >= _LONGEST_NOTICE:
            text = whole
        self._marks += [(hash(mark), len(self._sketches)) for mark in marks]
        self._sketches.append(_sketch(text if len(text) >= _FEWEST_WORDS else title + text))

    def stories(self, dates: Sequence[date | None]) -> NDArray[np.int32]:
        """A story number for each article, in the order of adding."""
        count = len(self._sketches)
        if not count:
            return np.empty(0, dtype=np.int32)
        sketches, everyone = np.stack(self._sketches), np.arange(count)
        days = np.array([day.toordinal() if day else np.nan for day in dates])

        def neighbours(keys: NDArray[Any], numbers: NDArray[np.intp]) -> NDArray[np.intp]:
            """Pairs of articles with one key that follow each other closely in time."""
            order = np.lexsort((days[numbers], keys))
            pairs = np.stack([numbers[order[:-1]], numbers[order[1:]]])[:, np.diff(keys[order]) == 0]
            return pairs[:, ~(days[pairs[1]] - days[pairs[0]] > _MOST_DAYS_APART)]

        links = [neighbours(*np.array(self._marks, dtype=np.int64).reshape(-1, 2).T)]
        for band in np.split(sketches, _BANDS, axis=1):
            pairs = neighbours(band @ _MULTIPLIERS[:_BAND_WIDTH, 0], everyone)
            links.append(pairs[:, (sketches[pairs[0]] == sketches[pairs[1]]).mean(axis=1) >= RESEMBLANCE])
        ends = np.concatenate(links, axis=1)
        graph = coo_array((np.ones(ends.shape[1], dtype=bool), tuple(ends)), shape=(count, count))
        return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int32)


def _word_codes(text: str) -> list[int]:
    return [_code(word) for word in WORD.findall(text[:_MOST_CHARACTERS])]


@lru_cache(maxsize=200_000)
def _code(word: str) -> int:
    return crc32(read_word(word, True).key.encode())


def _sketch(codes: list[int]) -> NDArray[np.uint32]:
    words = np.array([0, *codes, 0], dtype=np.uint64)
    pairs = words[:-1] << np.uint64(32) | words[1:]
    pairs = pairs * _MULTIPLIERS[0]
    pairs ^= pairs >> np.uint64(32)
    return np.asarray((pairs * _MULTIPLIERS).min(axis=1) >> np.uint64(32), dtype=np.uint32)
