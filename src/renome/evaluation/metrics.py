"""Scores of a classifier, with bootstrap intervals that resample whole groups."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
_RESAMPLES = 1000


def class_f1(confusion: Floats) -> Floats:
    """F1 of each class from matrices of true class by predicted class; NaN for a class that is absent."""
    with np.errstate(invalid="ignore"):
        f1: Floats = 2 * np.diagonal(confusion, axis1=-2, axis2=-1) / (confusion.sum(-1) + confusion.sum(-2))
    return f1


def calibration_error(truth: NDArray[np.intp], probabilities: Floats, bins: int = 10) -> float:
    """Expected calibration error: the gap between confidence and accuracy, over bins of equal width."""
    confidence = probabilities.max(axis=1)
    gaps = (probabilities.argmax(axis=1) == truth) - confidence
    return float(
        np.abs(np.bincount(np.minimum(confidence * bins, bins - 1).astype(int), gaps)).sum() / len(truth)
    )


def score(
    labels: Sequence[str],
    probabilities: Floats,
    classes: Sequence[str],
    groups: Sequence[Hashable] | None = None,
) -> dict[str, Any]:
    """Macro-F1 and the figures behind it. Rows of one group, such as an article, are resampled together."""
    truth, predicted = np.array([classes.index(label) for label in labels]), probabilities.argmax(axis=1)
    numbers: dict[Hashable, int] = {}
    group = [numbers.setdefault(key, len(numbers)) for key in groups or range(len(truth))]
    by_group = np.zeros((len(numbers), len(classes), len(classes)))
    np.add.at(by_group, (np.array(group), truth, predicted), 1)
    confusion = by_group.sum(axis=0)
    random = np.random.default_rng(0)
    draws = (random.integers(len(numbers), size=len(numbers)) for _ in range(_RESAMPLES))
    resampled = class_f1(
        np.stack([np.tensordot(np.bincount(d, minlength=len(numbers)), by_group, 1) for d in draws])
    )
    majority = np.zeros_like(confusion)
    majority[:, confusion.sum(axis=1).argmax()] = confusion.sum(axis=1)
    return {
        "rows": len(truth),
        "macro_f1": _rounded(np.nanmean(class_f1(confusion))),
        "macro_f1_interval": _interval(np.nanmean(resampled, axis=1)),
        "majority_macro_f1": _rounded(np.nanmean(class_f1(majority))),
        "accuracy": _rounded(np.mean(truth == predicted)),
        "calibration_error": _rounded(calibration_error(truth, probabilities)),
        "classes": {
            name: {
                "f1": _rounded(class_f1(confusion)[i]),
                "f1_interval": _interval(resampled[:, i]),
                "share": _rounded(np.mean(truth == i)),
                "predicted_share": _rounded(np.mean(predicted == i)),
                "predicted_as": dict(zip(classes, confusion[i].astype(int).tolist(), strict=True)),
            }
            for i, name in enumerate(classes)
        },
    }


def _interval(values: Floats) -> list[float | None]:
    known = values[~np.isnan(values)]
    return [_rounded(end) for end in np.percentile(known, [2.5, 97.5])] if len(known) else [None, None]


def _rounded(value: Any) -> float | None:
    return None if np.isnan(value) else round(float(value), 4)


def describe(scores: dict[str, Any]) -> str:
    """The result of `score` as lines for a terminal."""

    def with_interval(value: float | None, ends: list[float]) -> str:
        return "undefined" if value is None else f"{value:.3f} ({ends[0]:.3f} to {ends[1]:.3f})"

    lines = [
        f"rows               {scores['rows']:,}",
        f"macro-F1           {with_interval(scores['macro_f1'], scores['macro_f1_interval'])}",
        f"majority baseline  {scores['majority_macro_f1']:.3f}",
        f"accuracy           {scores['accuracy']:.3f}",
        f"calibration error  {scores['calibration_error']:.3f}",
        "",
        f"{'label':<10}{'F1':<24}{'share':>7}{'predicted':>11}   as {' / '.join(scores['classes'])}",
    ]
    for name, of in scores["classes"].items():
        f1, confusion = (
            with_interval(of["f1"], of["f1_interval"]),
            " / ".join(map(str, of["predicted_as"].values())),
        )
        lines.append(f"{name:<10}{f1:<24}{of['share']:>7.1%}{of['predicted_share']:>11.1%}   {confusion}")
    return "\n".join(lines)
