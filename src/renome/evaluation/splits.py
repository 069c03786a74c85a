"""Folds that keep the classes even, and keep duplicates and groups whole."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from renome.errors import RenomeError
from renome.progress import note
from renome.text.words import WORD, read_word

Rows = NDArray[np.intp]
Split = tuple[Rows, Rows]  # to train on, to test on


def duplicate_key(text: str) -> str:
    """The same for texts that differ only in script, case, accents, spacing or punctuation."""
    return "".join(read_word(word, True).key for word in WORD.findall(text)) or text.strip()


def units(texts: Sequence[str], groups: Sequence[Hashable] | None = None) -> Rows:
    """A number for each row, shared by the rows that must stay together."""
    keys: list[Hashable] = [duplicate_key(text) for text in texts]
    keys += [("group", group) for group in groups or ()]
    first: dict[Hashable, int] = {}
    links = [(i % len(texts), first.setdefault(key, i % len(texts))) for i, key in enumerate(keys)]
    graph = coo_array((np.ones(len(links)), tuple(np.transpose(links))), shape=(len(texts), len(texts)))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def folds(strata: Sequence[Any] | NDArray[Any], together: Rows, count: int, seed: int = 0) -> list[Split]:
    """Deals the units, largest first, each to the fold that has least of its strata."""
    sizes = np.bincount(together)
    if np.count_nonzero(sizes) < count:
        raise RenomeError(
            f"There are {np.count_nonzero(sizes)} distinct texts or groups, too few for {count} folds; "
            "add rows or lower --folds."
        )
    kinds = np.unique(np.asarray(strata), return_inverse=True)[1]
    members = np.split(np.argsort(together, kind="stable"), np.cumsum(sizes)[:-1])
    order = np.random.default_rng(seed).permutation(np.flatnonzero(sizes))
    held, totals = np.zeros((kinds.max() + 1, count)), np.zeros(count)
    fold_of = np.empty(len(together), dtype=np.intp)
    for unit in order[np.argsort(-sizes[order], kind="stable")]:
        rows = members[unit]
        fold_of[rows] = fold = np.argmin(held[kinds[rows]].sum(axis=0) + totals / (len(together) + 1))
        np.add.at(held[:, fold], kinds[rows], 1)
        totals[fold] += len(rows)
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(count)]


def sorted_folds(scores: NDArray[Any], together: Rows, count: int, seed: int = 0) -> list[Split]:
    """Sorted stratification: each run of `count` neighbouring scores is dealt to all the folds."""
    shuffled = np.random.default_rng(seed).permutation(len(scores))
    ranks = np.argsort(shuffled[np.argsort(scores[shuffled], kind="stable")])
    return folds(ranks // count, together, count, seed)


def against_test(together: Rows, count: int) -> Split:
    """The first `count` rows against the rest, without those that have a duplicate in the rest."""
    train = np.flatnonzero(~np.isin(together[:count], together[count:]))
    if not len(train):
        raise RenomeError("Every training text is in the test too; give separate files.")
    if len(train) < count:
        note(f"{count - len(train):,} training rows also stand in the test, and were left out of training.")
    return train, np.arange(count, len(together))


def halves(strata: Sequence[Any], together: Rows, count: int, seed: int = 0) -> list[Split]:
    """Hajič's evaluation: `count` random splits into a half to train on and a half to test on."""
    return [folds(strata, together, 2, seed * count + repeat)[repeat % 2] for repeat in range(count)]


def inner_folds(texts: Sequence[str], strata: NDArray[Any], count: int = 5) -> list[Split]:
    """For choosing settings inside a training set, however small; none if it is one text."""
    together = units(texts)
    return folds(strata, together, min(count, together.max() + 1)) if together.max() else []
