"""A pair of texts as the Islam-Inkpen family sees it, before any weight is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renome.similarity.base import Scores
from renome.similarity.kernels import Packed, string_likeness

Places = NDArray[np.intp]


class Side(NamedTuple):
    words: list[str]
    forms: list[str]
    vectors: NDArray[np.float32]
    rarities: Scores  # all 1 where frequency does not count
    tags: Places


@dataclass(frozen=True)
class Prepared:
    """`twins` are the places of the identical words, and `rows` and `columns` those of the rest."""

    first: Side
    second: Side
    twins: Places
    twin_values: Scores
    rows: Places
    columns: Places
    string: Scores
    semantic: Scores
    kept: dict[Any, NDArray[np.float32]] = field(default_factory=dict)  # scores that no label affects


def prepare(first: Side, second: Side) -> Prepared:
    free = defaultdict(list)
    for j, form in enumerate(second.forms):
        free[form].append(j)
    twins = [(i, free[form].pop(0)) for i, form in enumerate(first.forms) if free[form]]
    left, right = places = np.array(twins, dtype=np.intp).reshape(-1, 2).T
    rows, columns = (
        np.delete(np.arange(len(first.forms)), left),
        np.delete(np.arange(len(second.forms)), right),
    )
    weights = 2 ** (np.outer(first.rarities, second.rarities) - 1)
    string = semantic = np.zeros(0)
    if len(rows) and len(columns):
        own = weights[np.ix_(rows, columns)]
        string = own * letter_likeness([first.forms[i] for i in rows], [second.forms[j] for j in columns])
        semantic = own * (first.vectors[rows] @ second.vectors[columns].T).clip(0, 1)
    light = [side._replace(vectors=side.vectors[:0].copy()) for side in (first, second)]
    return Prepared(
        light[0], light[1], places.T, weights[left, right], rows, columns, string.ravel(), semantic.ravel()
    )


def letter_likeness(rows: list[str], columns: list[str]) -> Scores:
    letters = np.frombuffer("".join(rows + columns).encode("utf-32-le", "replace"), dtype=np.uint32)
    return np.asarray(string_likeness(letters, np.cumsum([0, *map(len, rows + columns)]), len(rows)))


class Batch:
    """Prepared pairs, joined for the compiled loops."""

    def __init__(self, pairs: Sequence[Prepared]) -> None:
        sizes = np.array([(len(p.rows), len(p.columns), len(p.twins)) for p in pairs], dtype=np.int64)
        spans = np.c_[sizes[:, 0] * sizes[:, 1], sizes[:, 0] + sizes[:, 1], sizes[:, 2]]
        m, n = sizes[:, 0] + sizes[:, 2], sizes[:, 1] + sizes[:, 2]
        self._string, self._semantic = (
            np.concatenate([getattr(p, part) for p in pairs]) for part in ("string", "semantic")
        )
        sides = [tags for p in pairs for tags in (p.first.tags[p.rows], p.second.tags[p.columns])]
        left, right = (
            np.concatenate([side.tags[p.twins[:, k]] for p in pairs for side in [(p.first, p.second)[k]]])
            for k in (0, 1)
        )
        self._packed = Packed(
            np.ascontiguousarray(np.c_[spans.cumsum(axis=0) - spans, sizes]),
            self._string,
            np.concatenate(sides),
            np.column_stack([left, right]),
            np.concatenate([p.twin_values for p in pairs]),
            (m + n) / np.maximum(2 * m * n, 1),
        )

    def packed(self, blend: int, classes: Places | None = None) -> Packed:
        """`blend` is the weight of string likeness, in tenths. `classes` puts each tag into a coarser one."""
        packed = self._packed._replace(cells=blend / 10 * self._string + (1 - blend / 10) * self._semantic)
        if classes is None:
            return packed
        return packed._replace(tags=classes[packed.tags], twin_tags=classes[packed.twin_tags])
