"""How strongly a unit speaks for each class, from its frequencies (Hajič, 4.2 and 4.5)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from renome.errors import check_choice
from renome.sentiment.base import Scores

STRENGTHS = ("aprec", "mprec", "pmi")


def baselines(frequencies: Scores) -> Scores:
    return np.asarray(frequencies.sum(axis=0).clip(1e-9) / frequencies.sum())


def strength(name: str, frequencies: Scores, baseline: Scores, smoothing: float) -> Scores:
    """`frequencies` has a row per unit and a column per class. PMI adds `smoothing` average occurrences."""
    check_choice("strength", name, STRENGTHS)
    totals = frequencies.sum(axis=1, keepdims=True)
    if name == "pmi":
        smoothed = (frequencies + smoothing * baseline) / (totals + smoothing)
        return np.asarray(np.log((smoothed / baseline).clip(1e-12)))
    return np.asarray(frequencies / totals - baseline if name == "aprec" else frequencies / totals / baseline)


def shifted(baseline: Scores, among: list[int], shift: float | None) -> Scores:
    """Moves the baselines of some classes toward their mean; a shift of 2 takes them all the way."""
    moved = baseline.copy()
    if shift:
        moved[among] += (baseline[among].mean() - baseline[among]) * 2 / shift
    return moved


def significant(frequencies: Scores, level: float) -> NDArray[np.bool_]:
    """Whether a two-sided one-sample t-test tells a unit's precision from the baseline, for some class."""
    totals = frequencies.sum(axis=1, keepdims=True)
    precision = frequencies / totals
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.abs(precision - baselines(frequencies)) / np.sqrt(precision * (1 - precision) / (totals - 1))
        return np.asarray((2 * stdtr(totals - 1, -t) < 1 - level).any(axis=1))
