"""Groups exact and near copies of one story, in time linear in the number of articles."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from renome.tracking.traces import HASH, MULTIPLIERS

RESEMBLANCE = 0.55  # the share of their word pairs that two copies have in common
_BAND_WIDTH = 3
_MOST_DAYS_APART = 45
_CHUNK = 50_000


def story_numbers(articles: pl.DataFrame) -> pl.Series:
    """From rows of `sketch`, `marks` and `date`.

    Articles are one story if they share an address, a long title, an opening, or most of their wording.
    """
    count, days = articles.height, articles["date"].to_physical().cast(pl.Float64).to_numpy()
    if not count:
        return pl.Series(dtype=pl.Int32)
    sketches, everyone = np.empty((count, len(MULTIPLIERS)), dtype=HASH), np.arange(count)
    for start in range(0, count, _CHUNK):
        joined = b"".join(articles["sketch"][start : start + _CHUNK])
        sketches[start : start + _CHUNK] = np.frombuffer(joined, HASH).reshape(-1, sketches.shape[1])

    def neighbours(keys: NDArray[Any], numbers: NDArray[np.intp]) -> NDArray[np.intp]:
        """Articles with one key that follow each other closely in time, as first * count + second."""
        order = np.lexsort((days[numbers], keys))
        first, second = (numbers[end][np.diff(keys[order]) == 0] for end in (order[:-1], order[1:]))
        return np.asarray((first * count + second)[~(days[second] - days[first] > _MOST_DAYS_APART)])

    marks = articles.select("marks", number=everyone).explode("marks").drop_nulls()
    links = neighbours(marks["marks"].to_numpy(), marks["number"].to_numpy())
    for band in np.split(sketches, len(MULTIPLIERS) // _BAND_WIDTH, axis=1):
        pairs = np.setdiff1d(neighbours(band @ MULTIPLIERS[:_BAND_WIDTH], everyone), links)
        for some in np.array_split(pairs, len(pairs) // _CHUNK + 1):
            alike = (sketches[some // count] == sketches[some % count]).mean(axis=1) >= RESEMBLANCE
            links = np.concatenate([links, some[alike]])
    graph = coo_array((np.ones(len(links), dtype=bool), np.divmod(links, count)), shape=(count, count))
    return pl.Series(connected_components(graph, directed=False)[1], dtype=pl.Int32)
