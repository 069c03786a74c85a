"""Scores of a classifier, with bootstrap intervals that resample whole groups."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
_RESAMPLES, _PERMUTATIONS = 1000, 1999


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


def macro_f1(confusion: Floats) -> Floats:
    return np.asarray(np.nanmean(class_f1(confusion), axis=-1))


def weighted_f1(confusion: Floats) -> Floats:
    return np.asarray(np.nansum(class_f1(confusion) * confusion.sum(-1), axis=-1) / confusion.sum((-2, -1)))


def confusions(
    labels: Sequence[str], probabilities: Floats, classes: Sequence[str], groups: Sequence[Hashable] | None
) -> csr_array:
    """Each group's confusion matrix, flattened into a row."""
    numbers: dict[Hashable, int] = {}
    rows = [numbers.setdefault(key, len(numbers)) for key in groups or range(len(labels))]
    cells = np.array([classes.index(label) for label in labels]) * len(classes) + probabilities.argmax(axis=1)
    return csr_array((np.ones(len(rows)), (rows, cells)), shape=(len(numbers), len(classes) ** 2))


def _square(flat: Floats) -> Floats:
    side = math.isqrt(flat.shape[-1])
    return flat.reshape(*flat.shape[:-1], side, side)


def paired_test(first: csr_array, second: csr_array, metric: Callable[[Floats], Floats]) -> float:
    """How often swapping two models' answers on random groups parts their scores as far as they are apart."""
    random, change = np.random.default_rng(0), (second - first).T.tocsr()
    swaps = (change @ random.integers(2, size=change.shape[1]) for _ in range(_PERMUTATIONS))
    moved = np.stack([np.zeros(change.shape[0]), *swaps])
    gaps = np.abs(metric(_square(first.sum(axis=0) + moved)) - metric(_square(second.sum(axis=0) - moved)))
    return float(np.mean(gaps >= gaps[0] - 1e-12))


def score(
    labels: Sequence[str],
    probabilities: Floats,
    classes: Sequence[str],
    groups: Sequence[Hashable] | None = None,
) -> dict[str, Any]:
    """F1 and the figures behind it. Rows of one group, such as an article, are resampled together."""
    truth = np.array([classes.index(label) for label in labels])
    by_group = confusions(labels, probabilities, classes, groups).T.tocsr()
    confusion, count = _square(by_group.sum(axis=1)), by_group.shape[1]
    random = np.random.default_rng(0)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
    resampled = _square(np.stack([by_group @ draw for draw in draws]))
    present, predicted = confusion.sum(axis=1), confusion.sum(axis=0)
    majority = np.zeros_like(confusion)
    majority[:, present.argmax()] = present
    with np.errstate(invalid="ignore"):
        precision, recall = confusion.diagonal() / predicted, confusion.diagonal() / present
    return {
        "rows": len(truth),
        "macro_f1": _rounded(macro_f1(confusion)),
        "macro_f1_interval": _interval(macro_f1(resampled)),
        "majority_macro_f1": _rounded(macro_f1(majority)),
        "weighted_f1": _rounded(weighted_f1(confusion)),
        "weighted_f1_interval": _interval(weighted_f1(resampled)),
        "majority_weighted_f1": _rounded(weighted_f1(majority)),
        "weighted_precision": _rounded(np.nansum(precision * present) / len(truth)),
        "accuracy": _rounded(confusion.trace() / len(truth)),
        "majority_accuracy": _rounded(present.max() / len(truth)),
        "calibration_error": _rounded(calibration_error(truth, probabilities)),
        "classes": {
            name: {
                "f1": _rounded(class_f1(confusion)[i]),
                "f1_interval": _interval(class_f1(resampled)[:, i]),
                "precision": _rounded(precision[i]),
                "recall": _rounded(recall[i]),
                "share": _rounded(present[i] / len(truth)),
                "predicted_share": _rounded(predicted[i] / len(truth)),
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


def with_interval(figures: dict[str, Any], name: str) -> str:
    if figures[name] is None:
        return "undefined"
    return "{:.3f} ({:.3f} to {:.3f})".format(figures[name], *figures[f"{name}_interval"])


def describe(scores: dict[str, Any]) -> str:
    """The result of `score` as lines for a terminal."""
    width = max(map(len, ["label", *scores["classes"]])) + 2
    lines = [
        f"rows               {scores['rows']:<26,}majority baseline",
        f"macro-F1           {with_interval(scores, 'macro_f1'):<26}{scores['majority_macro_f1']:.3f}",
        f"weighted F1        {with_interval(scores, 'weighted_f1'):<26}{scores['majority_weighted_f1']:.3f}",
        f"accuracy           {scores['accuracy']:<26.3f}{scores['majority_accuracy']:.3f}",
        f"calibration error  {scores['calibration_error']:.3f}",
        "",
        f"{'label':<{width}}{'F1':<24}precision  recall   share  predicted   as "
        + " / ".join(scores["classes"]),
    ]
    for name, of in scores["classes"].items():
        precision, recall = ("-" if of[key] is None else f"{of[key]:.3f}" for key in ("precision", "recall"))
        lines.append(
            f"{name:<{width}}{with_interval(of, 'f1'):<24}{precision:>9}{recall:>8}{of['share']:>8.1%}"
            f"{of['predicted_share']:>11.1%}   {' / '.join(map(str, of['predicted_as'].values()))}"
        )
    return "\n".join(lines)
