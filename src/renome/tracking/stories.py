"""Groups exact and near copies of one story, in time linear in the number of articles."""

from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from renome.text.words import WORD, read_word
from renome.tracking.articles import Article

RESEMBLANCE = 0.55  # the share of their word pairs that two copies have in common
_BANDS, _BAND_WIDTH = 32, 3
_TELLING_TEXT, _TELLING_TITLE = 25, 7  # words; anything shorter may well be the same by chance or habit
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
        self._first_with: dict[object, int] = {}
        self._links: list[tuple[int, int]] = []

    def add(self, article: Article, *, text_names_someone: bool) -> None:
        number = len(self._sketches)
        title, text = _word_codes(article.title), _word_codes(article.text)
        # A short text that names no one may be a standing line under ever new titles, so the title decides.
        telling = len(text) >= _TELLING_TEXT or (text_names_someone and len(text) >= _TELLING_TITLE)
        self._sketches.append(_sketch(text if telling else title + (text if text_names_someone else [])))
        marks: list[object] = []
        if article.url.rstrip("/").count("/") > 2:  # a home page's address tells nothing
            marks.append(hash(article.url))
        if len(title) >= _TELLING_TITLE:
            marks.append(hash(tuple(title)))
        if len(text) >= _TELLING_TEXT and text_names_someone:
            marks.append(hash(tuple(text[:_TELLING_TEXT])))
        self._links += [(number, self._first_with.setdefault(mark, number)) for mark in marks]

    def stories(self) -> NDArray[np.int32]:
        """A story number for each article, in the order of adding."""
        count = len(self._sketches)
        if not count:
            return np.empty(0, dtype=np.int32)
        sketches = np.stack(self._sketches)
        links = [np.array(self._links, dtype=np.intp).reshape(-1, 2)]
        for band in np.split(sketches, _BANDS, axis=1):
            _, first, bucket = np.unique(
                band @ _MULTIPLIERS[:_BAND_WIDTH, 0], return_index=True, return_inverse=True
            )
            pairs = np.column_stack([np.arange(count), first[bucket]])
            pairs = pairs[pairs[:, 0] != pairs[:, 1]]
            links.append(pairs[(sketches[pairs[:, 0]] == sketches[pairs[:, 1]]).mean(axis=1) >= RESEMBLANCE])
        ends = np.concatenate(links).T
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
