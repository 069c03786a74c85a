"""Scores of a regressor: Pearson's and Spearman's correlation, with intervals and a paired test."""

from typing import Any

import numpy as np
from scipy.stats import rankdata

from renome.evaluation.metrics import Floats
from renome.progress import note

_RESAMPLES, _PERMUTATIONS = 1000, 1999


def pearson(predicted: Floats, wanted: Floats) -> Floats:
    """Along the last axis; 0 where either side does not vary."""
    x, y = (values - values.mean(axis=-1, keepdims=True) for values in (predicted, wanted))
    spread = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.asarray(np.where(spread > 1e-12, (x * y).sum(axis=-1) / spread.clip(1e-12), 0))


def spearman(predicted: Floats, wanted: Floats) -> Floats:
    return pearson(rankdata(predicted), rankdata(wanted))


def correlations(predicted: Floats, wanted: Floats) -> dict[str, Any]:
    if not np.ptp(predicted):
        note("Every prediction is the same, so the correlations are undefined; they are given as 0.")
    random = np.random.default_rng(0)
    draws = (random.integers(len(wanted), size=len(wanted)) for _ in range(_RESAMPLES))
    resampled = np.array(
        [[measure(predicted[d], wanted[d]) for measure in (pearson, spearman)] for d in draws]
    )
    intervals = np.percentile(resampled, [2.5, 97.5], axis=0).T.round(4).tolist()
    return {
        "rows": len(wanted),
        "pearson": round(float(pearson(predicted, wanted)), 4),
        "pearson_interval": intervals[0],
        "spearman": round(float(spearman(predicted, wanted)), 4),
        "spearman_interval": intervals[1],
        "mean_error": round(float(np.abs(predicted - wanted).mean()), 4),
    }


def paired_test(first: Floats, second: Floats, wanted: Floats) -> float:
    """How often swapping two models' standardised answers on random rows parts their Pearson's r as far."""
    one, other = ((values - values.mean()) / (values.std() or 1) for values in (first, second))
    random = np.random.default_rng(0)
    swaps = (random.random(len(wanted)) < 0.5 * bool(turn) for turn in range(_PERMUTATIONS + 1))
    gaps = np.abs(
        [pearson(np.where(s, other, one), wanted) - pearson(np.where(s, one, other), wanted) for s in swaps]
    )
    return float(np.mean(gaps >= gaps[0] - 1e-12))
