"""Coefficients of agreement. Each is None where it is undefined."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

LEVELS = ("nominal", "ordinal", "interval")
_RESAMPLES = 1000


class Tallies:
    """How often each item got each value, for the items with two labels or more.

    Items that got the same values are kept once, with their number, which makes resampling cheap.
    """

    def __init__(self, items: Places, values: Floats) -> None:
        self.values, codes = np.unique(values, return_inverse=True)
        order = np.lexsort((codes, items))
        edges = [0, *(np.flatnonzero(np.diff(items[order])) + 1).tolist(), len(items)]
        ordered = codes[order].tolist()
        kinds = Counter(tuple(ordered[a:b]) for a, b in pairwise(edges) if b - a > 1)
        self.numbers, self.sizes = np.array(list(kinds.values())), np.array(list(map(len, kinds)), dtype=int)
        cells = (
            np.repeat(np.arange(len(kinds)), self.sizes),
            np.array([c for kind in kinds for c in kind], dtype=int),
        )
        self._counts = csr_array((np.ones(len(cells[0])), cells), shape=(len(kinds), len(self.values)))
        self._by_value, self._squares = self._counts.T.tocsr(), self._counts.power(2).sum(axis=1)

    def percent(self) -> float | None:
        """The mean, over the items, of the share of their pairs of labels that agree."""
        if not len(self.numbers):
            return None
        return float(
            np.average((self._squares - self.sizes) / (self.sizes * (self.sizes - 1)), weights=self.numbers)
        )

    def fleiss_kappa(self) -> float | None:
        shares = self._by_value @ (self.numbers / self.sizes / max(self.numbers.sum(), 1))
        percent = self.percent()
        return (
            None
            if percent is None or np.count_nonzero(shares) < 2
            else float(1 - (1 - percent) / (1 - shares @ shares))
        )

    def alpha(self, level: str, numbers: NDArray[Any] | None = None) -> float | None:
        """Krippendorff's α. Its ordinal distance is the interval one between mid-ranks."""
        numbers = self.numbers if numbers is None else numbers
        totals = self._by_value @ numbers
        if np.count_nonzero(totals) < 2:
            return None
        count = totals.sum()
        if level == "nominal":
            within, overall = self.sizes**2 - self._squares, count**2 - totals @ totals
        else:
            x = totals.cumsum() - totals / 2 if level == "ordinal" else self.values
            x = x - totals @ x / count
            within, overall = (
                self.sizes * (self._counts @ x**2) - (self._counts @ x) ** 2,
                count * totals @ x**2,
            )
        return float(1 - (count - 1) * (numbers @ (within / (self.sizes - 1))) / overall)

    def alpha_interval(self, level: str) -> list[float] | None:
        """95%, from resampling the items."""
        if self.alpha(level) is None:
            return None
        random, count = np.random.default_rng(0), self.numbers.sum()
        found = (
            self.alpha(level, random.multinomial(count, self.numbers / count)) for _ in range(_RESAMPLES)
        )
        ends: list[float] = np.percentile(
            [alpha for alpha in found if alpha is not None], [2.5, 97.5]
        ).tolist()
        return ends


def cohen_kappa(one: Floats, other: Floats) -> float | None:
    values, codes = np.unique([one, other], return_inverse=True)
    first, second = (np.bincount(row, minlength=len(values)) / len(one) for row in codes.reshape(2, -1))
    return None if len(values) < 2 else float(1 - np.mean(one != other) / (1 - first @ second))


def weighted_kappa(one: Floats, other: Floats) -> float | None:
    """With the squared difference of the values as the weight."""
    by_chance = one.var() + other.var() + (one.mean() - other.mean()) ** 2
    return float(1 - np.mean((one - other) ** 2) / by_chance) if np.ptp([one, other]) else None


def pearson(one: Floats, other: Floats) -> float | None:
    return float(np.corrcoef(one, other)[0, 1]) if len(one) and np.ptp(one) and np.ptp(other) else None


def pair_alpha(one: Floats, other: Floats, level: str) -> float | None:
    return Tallies(np.tile(np.arange(len(one)), 2), np.r_[one, other]).alpha(level)
