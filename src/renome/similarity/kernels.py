"""The compiled loops of the Islam-Inkpen family."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

STEPS = (0, -1, 1, -2, 2)  # by which a move changes a weight, in tenths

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


@njit(cache=True, nogil=True, inline="always")
def _match(packed: Packed, pair: int, factors: Array, partner: Array, values: Array) -> Any:
    """Pairs rows with columns, the likest first. `values` gets each row's, then each column's link."""
    bounds, cells, tags = packed.bounds, packed.cells, packed.tags
    cell, tag, rows, columns = bounds[pair, 0], bounds[pair, 1], bounds[pair, 3], bounds[pair, 4]
    for k in range(rows + columns):
        values[0, k], values[1, k], partner[k] = 0.0, np.inf, -1
    total = 0.0
    while True:
        # values[1] holds each free row's best, which only overstates once that column is taken.
        row, top = -1, 0.0
        for i in range(rows):
            if values[1, i] == np.inf:
                best, own = 0.0, tags[tag + i]
                for j in range(columns):
                    value = cells[cell + i * columns + j] * factors[own, tags[tag + rows + j]]
                    if value > best and values[0, rows + j] == 0:
                        best, partner[i] = value, j
                values[1, i] = best
            if values[1, i] > top:
                row, top = i, values[1, i]
        if row < 0:
            return total
        if values[0, rows + partner[row]]:
            values[1, row] = np.inf
        else:
            values[0, row] = values[0, rows + partner[row]] = top
            values[1, row] = 0.0
            total += top


@njit(cache=True, nogil=True, inline="always")
def _capped(packed: Packed, pair: int, factors: Array, total: float) -> Any:
    for k in range(packed.bounds[pair, 2], packed.bounds[pair, 2] + packed.bounds[pair, 5]):
        total += packed.twin_values[k] * factors[packed.twin_tags[k, 0], packed.twin_tags[k, 1]]
    return min(total * packed.scales[pair], 1.0)


@njit(cache=True, nogil=True)
def _scratch(packed: Packed) -> Any:
    size = (packed.bounds[:, 3] + packed.bounds[:, 4]).max() + 1
    return np.zeros(size, dtype=np.int64), np.zeros((2, size))


@njit(cache=True, nogil=True)
def similarities(packed: Packed, factors: Array) -> Any:
    """Each pair's score under each matrix of factors, tag by tag; and the last matching that was made."""
    partner, values = _scratch(packed)
    result = np.empty((len(packed.scales), len(factors)))
    for pair in range(len(result)):
        for k in range(len(factors)):
            own = factors[k]
            result[pair, k] = _capped(packed, pair, own, _match(packed, pair, own, partner, values))
    return result, partner, values[0]


@njit(cache=True, nogil=True)
def move_sums(packed: Packed, weights: Array, allowed: Array, wanted: Array, low: int, high: int) -> Array:
    """How every move changes Σx, Σx² and Σxy, by tag, step, and the tag whose interaction with it flips.

    The last place stands for no flip, and the others are relative to it. A flip is tried only where it can
    matter: forbidding a link that is used, or allowing one that both its words would prefer to their own.
    """
    count, bounds, tags, twins = len(weights), packed.bounds, packed.tags, packed.twin_tags
    sums, (partner, values) = np.zeros((count, len(STEPS), count + 1, 3)), _scratch(packed)
    factors = (weights.reshape(-1, 1) + weights) / 20 * allowed
    present, matters = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)  # 1 twins, 2 others
    for pair in range(len(wanted)):
        cell, tag, twin, rows, columns, twin_count = bounds[pair]
        present[:] = 0
        for k in range(twin, twin + twin_count):
            present[twins[k, 0]] = present[twins[k, 1]] = 1
        for k in range(tag, tag + rows + columns):
            present[tags[k]] = 2
        unmoved = _match(packed, pair, factors, partner, values)
        start = _capped(packed, pair, factors, unmoved)
        for a in range(count):
            for s in range(len(STEPS) - 1, -1, -1):  # the step of 0 comes last, and restores the factors
                weight = weights[a] + STEPS[s]
                if not present[a] or not low <= weight <= high:
                    continue
                for b in range(count):
                    factors[a, b] = factors[b, a] = (weight + weights[b]) / 20 * allowed[a, b]
                    matters[b] = 0
                factors[a, a] = weight / 10
                for k in range(twin, twin + twin_count):
                    if twins[k, 0] == a or twins[k, 1] == a:
                        matters[twins[k, 0] + twins[k, 1] - a] = 1
                total = _match(packed, pair, factors, partner, values) if present[a] == 2 else unmoved
                for k in range(rows + columns if present[a] == 2 else 0):
                    if tags[tag + k] == a:
                        for other in range(rows, rows + columns) if k < rows else range(rows):
                            b, i, j = tags[tag + other], min(k, other), max(k, other)
                            value = packed.cells[cell + i * columns + j - rows] * ((weight + weights[b]) / 20)
                            if value > 0 and value >= values[0, i] and value >= values[0, j]:
                                matters[b] = 2
                moved = _capped(packed, pair, factors, total)
                _add(sums, a, s, count, moved, start, wanted[pair])
                for b in range(count):
                    if matters[b] and b != a:
                        kept = factors[a, b]
                        factors[a, b] = factors[b, a] = (weight + weights[b]) / 20 - kept
                        links = _match(packed, pair, factors, partner, values) if matters[b] == 2 else total
                        _add(sums, a, s, b, _capped(packed, pair, factors, links), moved, wanted[pair])
                        factors[a, b] = factors[b, a] = kept
    return sums


@njit(cache=True, nogil=True, inline="always")
def _add(sums: Array, a: int, s: int, b: int, new: float, old: float, wanted: float) -> None:
    sums[a, s, b, 0] += new - old
    sums[a, s, b, 1] += new * new - old * old
    sums[a, s, b, 2] += (new - old) * wanted
