"""Regression on how the words of two texts align. The shipped `fast` model is one."""

from functools import lru_cache

import numpy as np

from renome.machine import on_all_cores
from renome.progress import with_progress
from renome.similarity import features
from renome.similarity.base import Link, Pair, PairScorer, Scores
from renome.similarity.kernel_ridge import KernelRidge

_LANGUAGES = ("cs", "sr", "en")
_CHUNK = 500


class Alignment(PairScorer):
    """Kernel ridge regression on rarity-weighted alignments of the words in five layers of MiniLM.

    It also sees the overlap of letters, stems, names and numbers.
    """

    def __init__(self, lang: str | None = None) -> None:
        self.lang = lang

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        self.ridge_ = KernelRidge().fit(described(pairs, self.lang), scores)

    def _scores(self, pairs: list[Pair]) -> Scores:
        return self.ridge_.predict(described(pairs, self.lang))

    def _links(self, pair: Pair) -> list[Link]:
        return aligned_words(pair)


def aligned_words(pair: Pair) -> list[Link]:
    return features.links(*(features.read(text, _LANGUAGES) for text in pair))


def described(pairs: list[Pair], lang: str | None) -> Scores:
    langs, rows = tuple(dict.fromkeys((*_LANGUAGES, lang or "en"))), []
    _read(".", langs)  # loads the encoder and the word lists before the threads need them
    for start in with_progress(range(0, len(pairs), _CHUNK), f"Aligning {len(pairs):,} pairs"):
        rows += on_all_cores(lambda pair: _described(pair, langs), pairs[start : start + _CHUNK])
    return np.array(rows)


@lru_cache(maxsize=50_000)  # the folds of a cross-validation ask again
def _described(pair: Pair, langs: tuple[str | None, ...]) -> Scores:
    return features.describe(*(_read(text, langs) for text in pair))


_read = lru_cache(maxsize=64)(features.read)  # a query stands in many pairs
