"""Regression on how the words of two texts align. The shipped `fast` model is one."""

from functools import partial
from itertools import chain

import numpy as np

from renome.encoders.runtime import in_runs
from renome.progress import with_progress
from renome.similarity import features
from renome.similarity.base import Link, Pair, PairScorer, Scores
from renome.similarity.kernel_ridge import KernelRidge

_LANGUAGES = ("cs", "sr", "en")
_CHUNK = 500
_RUN_CHARACTERS = 10_000  # whose states a thread holds at once
_REMEMBERED_PAIRS = 50_000
_known: dict[tuple[str | None, ...], dict[Pair, Scores]] = {}  # the folds of a cross-validation ask again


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
    return features.links(*features.read(pair, _LANGUAGES))


def described(pairs: list[Pair], lang: str | None) -> Scores:
    langs, rows = tuple(dict.fromkeys((*_LANGUAGES, lang or "en"))), list[Scores]()
    features.read(["."], langs)  # loads the encoder and the word lists before the threads need them
    for start in with_progress(range(0, len(pairs), _CHUNK), f"Aligning {len(pairs):,} pairs"):
        if len(known := _known.setdefault(langs, {})) > _REMEMBERED_PAIRS:
            known = _known[langs] = {}
        chunk = pairs[start : start + _CHUNK]
        new = [pair for pair in dict.fromkeys(chunk) if pair not in known]
        most = _RUN_CHARACTERS // max(len(first) + len(second) + 1 for first, second in chunk) + 1
        known.update(zip(new, in_runs(partial(_described, langs), new, most), strict=True))
        rows += map(known.__getitem__, chunk)
    return np.array(rows)


def _described(langs: tuple[str | None, ...], pairs: list[Pair]) -> list[Scores]:
    texts = list(dict.fromkeys(chain(*pairs)))  # a query stands in many pairs
    readings = dict(zip(texts, features.read(texts, langs), strict=True))
    return [features.describe(readings[first], readings[second]) for first, second in pairs]
