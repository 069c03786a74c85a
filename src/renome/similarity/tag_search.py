"""The two-phase search for POST STSS's weights and interactions (Batanović, 5.1.2.2)."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renome.evaluation.correlation import pearson
from renome.similarity.base import Scores
from renome.similarity.kernels import STEPS, move_sums, similarities
from renome.similarity.prepared import Batch, Places, Prepared

COARSE = 7  # nouns, verbs, adverbs, adjectives, pronouns, numerals and the rest
WEIGHTS, BLENDS = range(7, 14), (5, 6, 4, 7, 3)  # in tenths; a tie goes to the earlier
_MOST_COMBINATIONS = 1000
_LEAST_GAIN = 0.05  # of the first move's

Start = tuple[int, bool]  # every weight, and whether every interaction is allowed


class Setting(NamedTuple):
    weights: NDArray[np.int64]
    allowed: NDArray[np.bool_]
    blend: int = BLENDS[0]

    @property
    def factors(self) -> Scores:
        return np.asarray((self.weights[:, None] + self.weights) / 20 * self.allowed)

    def moved(self, tag: int, step: int, flipped: int | None = None) -> "Setting":
        weights, allowed = self.weights.copy(), self.allowed.copy()
        weights[tag] += step
        if flipped is not None and flipped < len(weights):
            allowed[tag, flipped] = allowed[flipped, tag] = not allowed[tag, flipped]
        return Setting(weights, allowed, self.blend)


def uniform(count: int, start: Start = (10, True)) -> Setting:
    return Setting(np.full(count, start[0]), np.eye(count, dtype=bool) | start[1])


def scores_under(batch: Batch, setting: Setting, classes: Places | None = None) -> Scores:
    return np.asarray(similarities(batch.packed(setting.blend, classes), setting.factors[None])[:, 0])


def best_blend(batch: Batch, setting: Setting, wanted: Scores, classes: Places | None = None) -> Setting:
    tried = [setting._replace(blend=blend) for blend in BLENDS]
    return max(tried, key=lambda own: float(pearson(scores_under(batch, own, classes), wanted)))


def search(pairs: Sequence[Prepared], wanted: Scores, classes: Places, start: Start) -> Setting:
    """`classes` gives each fine tag's coarse class."""
    batch = Batch(pairs)
    coarse = _pseudo_exhaustive(pairs, batch, wanted, classes, start)
    return climb(
        batch,
        wanted,
        Setting(coarse.weights[classes], coarse.allowed[np.ix_(classes, classes)], coarse.blend),
    )


def keep_pairwise_scores(pairs: Sequence[Prepared], classes: Places, start: Start) -> None:
    """The first step's scores need no label, so every fold can use them."""
    if new := [pair for pair in pairs if start not in pair.kept]:
        found = similarities(Batch(new).packed(BLENDS[0], classes), _pairwise(start)[1])
        for pair, row in zip(new, found, strict=True):
            pair.kept[start] = row.astype(np.float32)


@cache
def _pairwise(start: Start) -> tuple[list[Setting], Scores]:
    """For each two classes, all their weights under both interactions, the smallest change first."""
    origin, steps = uniform(COARSE, start), [weight - start[0] for weight in WEIGHTS]
    changes = sorted(product((False, True), steps, steps), key=lambda c: (c[0], abs(c[1]) + abs(c[2])))
    settings = [
        origin.moved(a, one, b if flip else None).moved(b, other)
        for a, b in combinations(range(COARSE), 2)
        for flip, one, other in changes
    ]
    return settings, np.stack([setting.factors for setting in settings])


def _pseudo_exhaustive(
    pairs: Sequence[Prepared], batch: Batch, wanted: Scores, classes: Places, start: Start
) -> Setting:
    keep_pairwise_scores(pairs, classes, start)
    settings, couples = _pairwise(start)[0], list(combinations(range(COARSE), 2))
    merits = pearson(np.array([pair.kept[start] for pair in pairs], dtype=float).T, wanted).reshape(
        len(couples), -1
    )
    allowed, votes = uniform(COARSE, start).allowed, Counter[tuple[int, int]]()
    for k, (a, b) in enumerate(couples):
        best = settings[k * merits.shape[1] + int(merits[k].round(10).argmax())]
        allowed[a, b] = allowed[b, a] = best.allowed[a, b]
        votes.update([(a, best.weights[a]), (b, best.weights[b])])
    candidates = [[weight for (own, weight), _ in votes.most_common() if own == tag] for tag in range(COARSE)]
    while math.prod(map(len, candidates)) > _MOST_COMBINATIONS:
        max(candidates, key=len).pop()
    tried = [Setting(np.array(weights), allowed) for weights in product(*candidates)]
    scores = similarities(batch.packed(BLENDS[0], classes), np.stack([setting.factors for setting in tried]))
    return best_blend(batch, tried[int(pearson(scores.T, wanted).round(10).argmax())], wanted, classes)


def move_merits(batch: Batch, wanted: Scores, setting: Setting) -> Scores:
    """Pearson's r after each move, by tag, place in STEPS, and the tag to flip with; the last flips none."""
    packed, x, y = batch.packed(setting.blend), scores_under(batch, setting), wanted - wanted.mean()
    sums = move_sums(
        packed, setting.weights, np.ascontiguousarray(setting.allowed), y, (WEIGHTS[0], WEIGHTS[-1])
    )
    sums[:, :, :-1] += sums[:, :, -1:]
    total, squares, products = np.moveaxis(sums + np.array([x.sum(), x @ x, x @ y]), -1, 0)
    spread = (squares - total**2 / len(y)) * (y @ y)
    merits = np.where(spread > 1e-12, products / np.sqrt(spread.clip(1e-12)), 0)
    merits[~np.isin(setting.weights[:, None] + STEPS, WEIGHTS)] = -np.inf
    return np.asarray(merits)


def climb(batch: Batch, wanted: Scores, setting: Setting) -> Setting:
    """Steepest ascent. A change of weight is repeated for as long as it gains."""

    def merit(own: Setting) -> float:
        valid = own.blend in BLENDS and np.isin(own.weights, WEIGHTS).all()
        return float(pearson(scores_under(batch, own), wanted)) if valid else -np.inf

    current, first_gain = merit(setting), None
    while True:
        merits = move_merits(batch, wanted, setting)[:, :, ::-1]  # in a tie, nothing flips
        tag, step, flipped = map(int, np.unravel_index(merits.round(10).argmax(), merits.shape))
        moves = [setting.moved(tag, STEPS[step], len(merits) - flipped)]
        moves += [setting._replace(blend=setting.blend + change) for change in (-1, 1)]
        gained, best = max(((merit(move), move) for move in moves), key=lambda found: found[0])
        first_gain = first_gain or gained - current
        if gained - current < max(_LEAST_GAIN * first_gain, 1e-9):
            return setting
        weights, blend = best.weights - setting.weights, best.blend - setting.blend
        while gained > current:
            setting, current = best, gained
            gained = merit(best := Setting(setting.weights + weights, setting.allowed, setting.blend + blend))
