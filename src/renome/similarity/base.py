"""What every similarity method shares: a scikit-learn regressor over pairs of strings."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from renome.errors import RenomeError
from renome.evaluation.correlation import pearson
from renome.progress import with_progress
from renome.storage.estimators import Saveable, save_estimator
from renome.text.packs import spelled

TOP = 5.0
MOST_CHARACTERS = 10_000
_CHUNK = 500

Pair = tuple[str, str]
Scores = NDArray[np.float64]


class Link(NamedTuple):
    """A word of the first text, its partner in the second, and how alike they are, from 0 to 1."""

    first: str
    second: str
    strength: float


class PairScorer(RegressorMixin, Saveable):
    """Order within a pair is ignored. Identical texts score 5, and an empty one against another 0."""

    lang: str | None
    languages_: list[str]
    packs_: Sequence[str] = ()  # the languages whose pack is the user's own

    def fit(self, X: Iterable[Sequence[str]], y: Iterable[float]) -> Self:
        pairs, scores = [_in_order(pair) for pair in self._spelled(X)], np.array(list(y), dtype=float)
        if len(pairs) != len(scores) or not np.all((scores >= 0) & (scores <= TOP)):
            raise RenomeError("Each pair needs one score from 0 to 5; check the scores.")
        telling = [i for i, (first, second) in enumerate(pairs) if first and first != second]
        if len(set(scores[telling])) < 2:
            raise RenomeError("The pairs of different texts all have one score; add pairs with others.")
        self._forget()
        self._fit([pairs[i] for i in telling], scores[telling])
        self.languages_ = []
        return self

    def predict(self, X: Iterable[Sequence[str]]) -> Scores:
        check_is_fitted(self)
        pairs = [_in_order(pair) for pair in self._spelled(X)]
        scores = {pair: TOP * (pair[0] == pair[1]) for pair in pairs}
        asked = [(first, second) for first, second in scores if first and first != second]
        for start in with_progress(range(0, len(asked), _CHUNK), f"Scoring {len(asked):,} pairs"):
            chunk = asked[start : start + _CHUNK]
            scores |= zip(chunk, self._scores(chunk).clip(0, TOP).tolist(), strict=True)
        return np.array([scores[pair] for pair in pairs], dtype=float)

    def score(self, X: Iterable[Sequence[str]], y: Iterable[float]) -> float:
        """Pearson's r."""
        return float(pearson(self.predict(X), np.array(list(y), dtype=float)))

    def align(self, first: str, second: str) -> list[Link]:
        """The words that the model takes to correspond."""
        [pair] = self._spelled([(first, second)])
        links = self._links(_in_order(pair)) if all(pair) else []
        return links if pair == _in_order(pair) else [Link(b, a, strength) for a, b, strength in links]

    def save(self, folder: str | PathLike[str]) -> None:
        save_estimator(Path(folder), "similarity", self)

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        raise NotImplementedError

    def _scores(self, pairs: list[Pair]) -> Scores:
        raise NotImplementedError

    def _links(self, pair: Pair) -> list[Link]:
        raise NotImplementedError

    def _spelled(self, X: Any) -> list[Pair]:
        pairs = []
        for number, row in enumerate(X.to_numpy() if hasattr(X, "to_numpy") else X, start=1):
            if isinstance(row, str) or len(row) != 2 or not all(isinstance(text, str) for text in row):
                raise RenomeError(f"Pair {number} is not two texts; give a list of (text, text).")
            if max(map(len, row)) > MOST_CHARACTERS:
                raise RenomeError(
                    f"Pair {number} has a text of over {MOST_CHARACTERS:,} characters; split it."
                )
            pairs.append((spelled(row[0], self.lang), spelled(row[1], self.lang)))
        return pairs


def _in_order(pair: Pair) -> Pair:
    return min(pair), max(pair)
