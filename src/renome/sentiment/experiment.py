"""Fits a model on each training fold, and gathers its answers on the rows that it has not seen."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from renome.evaluation.metrics import Floats, class_f1, confusions, score, weighted_f1
from renome.evaluation.splits import Rows, Split
from renome.progress import with_progress
from renome.sentiment.commands import fit
from renome.sentiment.finetuned import Best, FineTuned
from renome.sentiment.model import SentimentModel
from renome.sentiment.reading import Labelled
from renome.sentiment.views import Reading, classes_of, own_view, readings

_CURVE_SHARES = (0.125, 0.25, 0.5)


class Answers(NamedTuple):
    """In one view. With repeated halves a row stands more than once."""

    view: str
    classes: list[str]
    rows: list[int]
    labels: list[str]
    probabilities: Floats
    groups: list[int]

    def scores(self) -> dict[str, Any]:
        """`f1` is the view's own figure: the sarcastic class's F1 for sarcasm, else the weighted F1."""
        figures = score(self.labels, self.probabilities, self.classes, self.groups)
        if self.view == "sarcasm":
            of = figures["classes"]["sarcastic"]
            own = (
                of["f1"] or 0.0,
                of["f1_interval"] if of["f1"] else [0.0, 0.0],
                2 * of["share"] / (1 + of["share"]) * (of["share"] > 0.5),
            )
        else:
            own = figures["weighted_f1"], figures["weighted_f1_interval"], figures["majority_weighted_f1"]
        return dict(zip(("f1", "f1_interval", "majority_f1"), own, strict=True)) | figures

    def by_group(self) -> csr_array:
        return confusions(self.labels, self.probabilities, self.classes, self.groups)

    def metric(self, confusion: Floats) -> Floats:
        return (
            np.nan_to_num(class_f1(confusion)[..., 1]) if self.view == "sarcasm" else weighted_f1(confusion)
        )

    def f1(self) -> float:
        return float(self.metric(self.by_group().sum(axis=0).reshape(len(self.classes), -1)))


class Outcome(NamedTuple):
    answers: dict[str, Answers]
    seconds: float


@dataclass(frozen=True)
class Experiment:
    data: Labelled
    together: Rows
    splits: list[Split]
    known_labels: tuple[str, ...] = ()  # of a model that is already trained

    @cached_property
    def readings(self) -> dict[str, Reading]:
        return readings([*self.data.labels, *self.known_labels])

    def run(self, model: SentimentModel, views: list[str], splits: list[Split] | None = None) -> Outcome:
        """A split with nothing to train on takes the model as it is."""
        started, splits = perf_counter(), splits or self.splits
        blocks: dict[str, list[Floats]] = {view: [] for view in views}
        for train, test in with_progress(splits, "Folds"):
            trainable = len(self._counts(train, model.view or views[0])) > 1
            fitted = (
                fit(clone(model), self.data, train.tolist()) if trainable else None if len(train) else model
            )
            for view in views:
                blocks[view].append(self._probabilities(fitted, view, train, test))
        tested = np.concatenate([test for _, test in splits])
        answers = {view: self._answers(view, tested, np.vstack(blocks[view])) for view in views}
        return Outcome(answers, perf_counter() - started)

    def curve(self, model: SentimentModel, whole: Answers, seed: int) -> list[tuple[int, float]]:
        """F1 on the first folds' test rows, after training on growing shares of their training rows."""
        splits = self.splits[: 1 if isinstance(model.estimator, FineTuned | Best) else 3]
        random, points = np.random.default_rng(seed), []
        shuffled = [(random.permutation(train), test) for train, test in splits]
        for share in _CURVE_SHARES:
            if size := round(share * len(splits[0][0])):
                smaller = [(train[:size], test) for train, test in shuffled]
                points.append((size, self.run(model, [whole.view], smaller).answers[whole.view].f1()))
        count = sum(self._counts(test, whole.view).total() for _, test in splits)
        first = Answers(whole.view, whole.classes, *(column[:count] for column in whole[2:]))  # type: ignore[arg-type]
        return [*points, (len(splits[0][0]), first.f1())] if points else []

    def _counts(self, rows: Rows, view: str) -> Counter[str]:
        return Counter(filter(None, (self.readings[view][self.data.labels[i]] for i in rows)))

    def _probabilities(self, model: SentimentModel | None, view: str, train: Rows, test: Rows) -> Floats:
        classes = classes_of(self.readings[view])
        result = np.zeros((len(test), len(classes)))
        if model is None or (len(train) and len(self._counts(train, view)) < 2):
            # The rare class fell wholly in the test fold, so all that can be learnt is the other.
            result[:, classes.index(next(iter(self._counts(train, view)), classes[0]))] = 1
            return result
        asked = view if view in model.views_ else own_view(model.labels_)
        places = [classes.index(name) for name in model.classes(asked)]
        result[:, places] = model.predict_proba([self.data.texts[i] for i in test], asked)
        return result

    def _answers(self, view: str, rows: Rows, probabilities: Floats) -> Answers:
        labels = [self.readings[view][self.data.labels[i]] for i in rows]
        kept = np.flatnonzero([bool(label) for label in labels])
        classes, groups = classes_of(self.readings[view]), self.together[rows[kept]].tolist()
        return Answers(
            view, classes, rows[kept].tolist(), list(filter(None, labels)), probabilities[kept], groups
        )
