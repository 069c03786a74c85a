"""Rows of tokens as sparse matrices."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from renome.errors import RenomeError


def count_tokens(rows: Iterable[Iterable[str]], places: dict[str, int], *, learn: bool = False) -> csr_array:
    """How often each row holds each token of `places`, which grows if `learn` is set."""
    columns, ends = list[int](), [0]
    for row in rows:
        if learn:
            columns += [places.setdefault(token, len(places)) for token in row]
        else:
            columns += [places[token] for token in row if token in places]
        ends.append(len(columns))
    if learn and not places:
        raise RenomeError("The texts have no words; check the text column.")
    indices = np.array(columns, dtype=np.int32), np.array(ends, dtype=np.int32)
    counts = csr_array((np.ones(len(columns)), *indices), shape=(len(ends) - 1, len(places)))
    counts.sum_duplicates()
    return counts


def inverse_frequencies(counts: csr_array) -> NDArray[np.float64]:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log((1 + counts.shape[0]) / (1 + holders)) + 1)
