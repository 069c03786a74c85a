"""Batanović's five linear classifiers, each as a matrix of weights whose last row is the bias."""

import warnings
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from renome.errors import check_choice
from renome.evaluation.metrics import class_f1, weighted_f1
from renome.evaluation.splits import Split, inner_folds
from renome.machine import on_all_cores
from renome.sentiment.base import Classes, Scores

CLASSIFIERS = ("mnb", "cnb", "lr", "svm", "nbsvm")
_COSTS = (0.01, 0.1, 1.0, 10.0, 100.0)
_BETAS = (0.25, 0.5)
# Of two classes, one with a smaller share weighs as much as the other, and is judged by its own F1.
_RARE = 0.1


def fit_linear(
    classifier: str, rows: Any, classes: Classes, texts: list[str], cost: float | None, beta: float | None
) -> tuple[Scores, dict[str, float]]:
    """The weights, and the `C` and `beta` behind them. Those not given are chosen by five inner folds."""
    check_choice("classifier", classifier, CLASSIFIERS)
    count = classes.max() + 1
    if classifier in ("mnb", "cnb"):
        bayes = (MultinomialNB() if classifier == "mnb" else ComplementNB()).fit(rows, classes)
        return np.vstack([bayes.feature_log_prob_.T, bayes.class_log_prior_ * (classifier == "mnb")]), {}
    costs = _COSTS if cost is None else (cost,)
    betas = (1.0,) if classifier != "nbsvm" else _BETAS if beta is None else (beta,)

    def held_out(split: Split) -> Scores:
        (train, test), confusion = split, np.zeros((len(costs), len(betas), count, count))
        learnt, tested = rows[train], rows[test]
        for i, tried in enumerate(costs):
            for j, weights in enumerate(
                _one_against_rest(classifier, learnt, classes[train], count, tried, betas)
            ):
                np.add.at(confusion[i, j], (classes[test], linear_scores(tested, weights).argmax(axis=1)), 1)
        return confusion

    grid = list(product(costs, betas))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        folds = on_all_cores(held_out, inner_folds(texts, classes) if len(grid) > 1 else [])
        cost, beta = grid[int(np.argmax(merit(np.sum(folds, axis=0)))) if folds else 0]
        return _one_against_rest(classifier, rows, classes, count, cost, (beta,))[0], {
            "C": cost,
            "beta": beta,
        }


def linear_scores(rows: Any, weights: Scores) -> Scores:
    return np.asarray(rows @ weights[:-1] + weights[-1])


def merit(confusion: Scores) -> Scores:
    """Weighted F1 or, for a rare class such as sarcasm, that class's F1."""
    present = confusion.reshape(-1, *confusion.shape[-2:])[0].sum(axis=1)
    if len(present) == 2 and present.min() < _RARE * present.sum():
        return np.asarray(np.nan_to_num(class_f1(confusion)[..., present.argmin()]))
    return np.asarray(weighted_f1(confusion))


def _one_against_rest(
    classifier: str, rows: Any, classes: Classes, count: int, cost: float, betas: tuple[float, ...]
) -> list[Scores]:
    """A matrix for each beta."""
    if count == 2:
        rare = np.bincount(classes, minlength=2).min() < _RARE * len(classes)
        return [
            np.c_[-weights, weights] / 2
            for weights in _binary(classifier, rows, classes == 1, cost, betas, rare)
        ]
    columns = [_binary(classifier, rows, classes == own, cost, betas) for own in range(count)]
    return [np.column_stack(of_beta) for of_beta in zip(*columns, strict=True)]


def _binary(
    classifier: str, rows: Any, wanted: Any, cost: float, betas: tuple[float, ...], weighted: bool = False
) -> list[Scores]:
    if wanted.all() or not wanted.any():
        return [np.r_[np.zeros(rows.shape[1]), 1.0 if wanted.any() else -1.0]] * len(betas)
    ratios = np.ones(rows.shape[1])
    if classifier == "nbsvm":  # Wang and Manning (2012): features scaled by their log-count ratios
        inside, outside = (1 + rows[side].sum(axis=0) for side in (wanted, ~wanted))
        ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
        rows = csr_array((rows.data * ratios[rows.indices], rows.indices, rows.indptr), shape=rows.shape)
    solver = LogisticRegression(solver="liblinear") if classifier == "lr" else LinearSVC(dual=False)
    if weighted:
        solver.set_params(class_weight="balanced")
    fitted = solver.set_params(C=cost, tol=1e-3).fit(rows, wanted)
    weights = fitted.coef_[0]
    mixed = ((1 - beta) * np.abs(weights).mean() + beta * weights for beta in betas)
    return [np.r_[mix * ratios, beta * fitted.intercept_] for mix, beta in zip(mixed, betas, strict=True)]
