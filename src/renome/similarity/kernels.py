"""The compiled loops of the Islam-Inkpen family. The hot ones allocate nothing, so count no references."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

STEPS = (0, -1, 1, -2, 2)  # by which a move changes a weight, in tenths

_BITS = 13  # for a word's place; texts have far fewer
_LAST, _SCALE = 2**_BITS - 1, 2.0**35
_IN_TWINS, _IN_LINKS = 1, 2
_UNCOUNTED: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}
_at: Any = np.uint64  # an unsigned index is not checked for wrapping

Array = Any


class Packed(NamedTuple):
    """Many pairs in flat arrays. A pair's row of `bounds` has where its parts begin, and their sizes."""

    bounds: Array  # first cell, first tag, first twin; rows, columns, twins
    cells: Array  # row by column: the likeness of the words that have no identical partner
    tags: Array  # of those rows, then of those columns
    twin_tags: Array  # the two tags of each pair of identical words
    twin_values: Array
    scales: Array  # (m + n) / 2mn


@njit(cache=True, nogil=True)
def string_likeness(letters: Array, ends: Array, rows: int) -> Array:
    """The first `rows` words against the others: the mean of three squared common lengths, normalised."""
    result = np.zeros((rows, len(ends) - 1 - rows))
    subsequence, substring = np.zeros((2, np.diff(ends).max() + 1), dtype=np.int64)
    for i in range(rows):
        for j in range(result.shape[1]):
            one, other = letters[ends[i] : ends[i + 1]], letters[ends[rows + j] : ends[rows + j + 1]]
            subsequence[: len(other) + 1] = substring[: len(other) + 1] = 0
            longest = prefix = 0
            for a in range(len(one)):
                diagonal = run = 0
                for b in range(len(other)):
                    above, run_above, same = subsequence[b + 1], substring[b + 1], one[a] == other[b]
                    subsequence[b + 1] = diagonal + 1 if same else max(above, subsequence[b])
                    substring[b + 1] = run + 1 if same else 0
                    longest, diagonal, run = max(longest, substring[b + 1]), above, run_above
            while prefix < min(len(one), len(other)) and one[prefix] == other[prefix]:
                prefix += 1
            result[i, j] = (subsequence[len(other)] ** 2 + prefix**2 + longest**2) / (
                3 * len(one) * len(other)
            )
    return result


@njit(cache=True, nogil=True)
def _scratch(packed: Packed) -> Any:
    rows, columns = packed.bounds[:, 3], packed.bounds[:, 4]
    keys, size = np.zeros((rows * columns).max() + 1, dtype=np.int64), (rows + columns).max() + 1
    return keys, np.zeros(size, dtype=np.int64), np.zeros(size, dtype=np.int64)


@njit(cache=True, nogil=True, inline="always")
def _key(value: float, i: int, j: int) -> Any:
    """One integer that orders links by their value and then by their place, so that no loop must branch."""
    return np.int64(value * _SCALE) << 2 * _BITS | (_LAST - i) << _BITS | _LAST - j


@njit(cache=True, nogil=True, inline="always")
def _weigh(packed: Packed, pair: int, factors: Array, keys: Array, only: int) -> None:
    """Write the keys of all links, or of those that touch the tag `only`."""
    cells, tags = packed.cells, packed.tags
    cell, tag, rows, columns = (
        packed.bounds[pair, 0],
        packed.bounds[pair, 1],
        packed.bounds[pair, 3],
        packed.bounds[pair, 4],
    )
    for i in range(rows):
        if only < 0 or tags[tag + i] == only:
            own = _at(tags[tag + i])
            for j in range(columns):
                factor = factors[own, _at(tags[_at(tag + rows + j)])]
                keys[_at(i * columns + j)] = _key(cells[_at(cell + i * columns + j)] * factor, i, j)
    for j in range(columns if only >= 0 else 0):
        if tags[tag + rows + j] == only:
            for i in range(rows):
                factor = factors[_at(only), _at(tags[_at(tag + i)])]
                keys[_at(i * columns + j)] = _key(cells[_at(cell + i * columns + j)] * factor, i, j)


@njit(cache=True, nogil=True, inline="always")
def _match(keys: Array, rows: int, columns: int, best: Array, links: Array) -> Any:
    """Pairs rows with columns, the likest first. `links` gets each row's key, and then each column's."""
    for k in range(rows + columns):
        links[_at(k)], best[_at(k)] = 0, -1  # of a column, all bits set means that it is free
    for i in range(rows):
        best[_at(i)] = _best_of_row(keys, i, rows, columns, best)
    total = 0
    while True:
        top = 0
        for i in range(rows):
            top = max(top, best[_at(i)])
        if not top >> 2 * _BITS:
            return total / _SCALE
        i, j = _LAST - (top >> _BITS & _LAST), rows + _LAST - (top & _LAST)
        if best[_at(j)]:
            links[_at(i)] = links[_at(j)] = top
            best[_at(i)] = best[_at(j)] = 0
            total += top >> 2 * _BITS
        else:
            best[_at(i)] = _best_of_row(keys, i, rows, columns, best)


@njit(cache=True, nogil=True, inline="always")
def _best_of_row(keys: Array, i: int, rows: int, columns: int, free: Array) -> Any:
    top = 0
    for j in range(columns):
        top = max(top, keys[_at(i * columns + j)] & free[_at(rows + j)])
    return top


@njit(cache=True, nogil=True, inline="always")
def _capped(packed: Packed, pair: int, factors: Array, total: float) -> Any:
    twins = packed.twin_tags
    for k in range(packed.bounds[pair, 2], packed.bounds[pair, 2] + packed.bounds[pair, 5]):
        total += packed.twin_values[_at(k)] * factors[_at(twins[_at(k), 0]), _at(twins[_at(k), 1])]
    return min(total * packed.scales[pair], 1.0)


@njit(**_UNCOUNTED)  # type: ignore[untyped-decorator]
def _fill_similarities(
    packed: Packed, factors: Array, result: Array, keys: Array, best: Array, links: Array
) -> None:
    for pair in range(len(result)):
        for k in range(len(factors)):
            _weigh(packed, pair, factors[k], keys, -1)
            total = _match(keys, packed.bounds[pair, 3], packed.bounds[pair, 4], best, links)
            result[pair, k] = _capped(packed, pair, factors[k], total)


def similarities(packed: Packed, factors: Array) -> Array:
    """Each pair's score under each matrix of factors, tag by tag."""
    result = np.empty((len(packed.scales), len(factors)))
    _fill_similarities(packed, factors, result, *_scratch(packed))
    return result


def matching(packed: Packed, factors: Array) -> list[tuple[int, int, float]]:
    """The row, the column and the value of each link in a single pair."""
    keys, best, links = _scratch(packed)
    _fill_similarities(packed, factors[None], np.empty((1, 1)), keys, best, links)
    found = enumerate(links[: packed.bounds[0, 3]].tolist())
    return [(i, _LAST - (key & _LAST), (key >> 2 * _BITS) / _SCALE) for i, key in found if key]


def move_sums(
    packed: Packed, weights: Array, allowed: Array, wanted: Array, limits: tuple[int, int]
) -> Array:
    """How every move changes Σx, Σx² and Σxy, by tag, step, and the tag whose interaction with it flips.

    The last place stands for no flip, and the others are relative to it.
    """
    sums = np.zeros((len(weights), len(STEPS), len(weights) + 1, 3))
    means, marks = (weights[:, None] + weights) / 20, np.zeros((2, len(weights)), dtype=np.int64)
    _add_moves(sums, packed, weights, allowed, wanted, limits, means * allowed, *marks, *_scratch(packed))
    return sums


@njit(**_UNCOUNTED)  # type: ignore[untyped-decorator]
def _add_moves(
    sums: Array, packed: Packed, weights: Array, allowed: Array, wanted: Array, limits: tuple[int, int],
    factors: Array, present: Array, matters: Array, keys: Array, best: Array, links: Array,
) -> None:  # fmt: skip
    """A flip is tried only where it can matter: on a link in use, or one that both its words prefer."""
    count, bounds, tags, twins = len(weights), packed.bounds, packed.tags, packed.twin_tags
    for pair in range(len(wanted)):
        cell, tag, twin = bounds[pair, 0], bounds[pair, 1], bounds[pair, 2]
        rows, columns, twin_count = bounds[pair, 3], bounds[pair, 4], bounds[pair, 5]
        for a in range(count):
            present[a] = 0
        for k in range(twin, twin + twin_count):
            present[twins[k, 0]] = present[twins[k, 1]] = _IN_TWINS
        for k in range(tag, tag + rows + columns):
            present[tags[k]] = _IN_LINKS
        _weigh(packed, pair, factors, keys, -1)
        unmoved = _match(keys, rows, columns, best, links)
        start = _capped(packed, pair, factors, unmoved)
        for a in range(count):
            for s in range(len(STEPS) - 1, -1, -1):  # the step of 0 comes last, and restores the factors
                weight = weights[a] + STEPS[s]
                if not present[a] or not limits[0] <= weight <= limits[1]:
                    continue
                for b in range(count):
                    factors[a, b] = factors[b, a] = (weight + weights[b]) * 0.05 * allowed[a, b]
                    matters[b] = 0
                factors[a, a], total = weight * 0.1, unmoved
                for k in range(twin, twin + twin_count):
                    if twins[k, 0] == a or twins[k, 1] == a:
                        matters[twins[k, 0] + twins[k, 1] - a] = _IN_TWINS
                if present[a] == _IN_LINKS:
                    _weigh(packed, pair, factors, keys, a)
                    total = _match(keys, rows, columns, best, links)
                    for k in range(rows + columns):
                        if tags[tag + k] != a:
                            continue
                        for other in range(rows, rows + columns) if k < rows else range(rows):
                            b, i, j = tags[tag + other], min(k, other), max(k, other) - rows
                            value = packed.cells[cell + i * columns + j] * ((weight + weights[b]) * 0.05)
                            if _key(value + 2 / _SCALE, i, j) >= max(links[k], links[other]):
                                matters[b] = _IN_LINKS
                moved = _capped(packed, pair, factors, total)
                _add(sums, a, s, count, moved, start, wanted[pair])
                for b in range(count):
                    if matters[b] and b != a:
                        kept, flipped = factors[a, b], total
                        factors[a, b] = factors[b, a] = (weight + weights[b]) * 0.05 * (not allowed[a, b])
                        if matters[b] == _IN_LINKS:
                            _weigh(packed, pair, factors, keys, a)
                            flipped = _match(keys, rows, columns, best, links)
                        _add(sums, a, s, b, _capped(packed, pair, factors, flipped), moved, wanted[pair])
                        factors[a, b] = factors[b, a] = kept
            if present[a] == _IN_LINKS:
                _weigh(packed, pair, factors, keys, a)


@njit(cache=True, nogil=True, inline="always")
def _add(sums: Array, a: int, s: int, b: int, new: float, old: float, wanted: float) -> None:
    sums[a, s, b, 0] += new - old
    sums[a, s, b, 1] += new * new - old * old
    sums[a, s, b, 2] += (new - old) * wanted
