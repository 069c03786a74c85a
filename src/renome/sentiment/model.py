"""One trained model that answers in every view that its labels support."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from renome.errors import RenomeError, check_choice
from renome.sentiment.base import Scores, TextClassifier, as_texts
from renome.sentiment.views import OWN, VIEWS, classes_of, own_view, reading_of, readings
from renome.storage.estimators import Saveable, save_estimator

# F1 is highest where a rare class is called at about half of that F1 (Lipton et al., 2014): here at 1 in 6.
_SARCASM_ODDS = 5.0


class SentimentModel(ClassifierMixin, Saveable):
    """Fits a `joint` estimator once, and any other once for each view; `view` is the one answered by default.

    `by_view` holds settings that differ between the views. Where `view` is given, an estimator that is not
    joint is fitted for that view alone.

    >>> from renome.sentiment import BagOfWords
    >>> model = SentimentModel(BagOfWords(classifier="mnb")).fit(["ok", "dull", "when"], ["+1", "-1", "+NS"])
    >>> model.predict(["when"]).tolist(), model.predict(["when"], "three-way").tolist()
    (['+NS'], ['neutral'])
    """

    packs_: Sequence[str] = ()  # the languages whose pack is the user's own

    def __init__(
        self,
        estimator: TextClassifier,
        view: str | None = None,
        by_view: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.estimator, self.view, self.by_view = estimator, view, by_view

    def fit(
        self,
        X: Iterable[str],
        y: Iterable[str],
        annotators: Sequence[str] | None = None,
        scheme: Iterable[str] = (),
    ) -> Self:
        """`scheme` lists labels that exist, though these rows may lack them."""
        texts, labels = as_texts(X), [str(label) for label in y]
        self._forget()
        self.labels_, self.languages_ = sorted({*labels, *scheme}), list[str]()
        reading_of(self.labels_, self.view)
        possible = readings(self.labels_)
        wanted = [self.view] if self.view and not self.estimator.joint else possible
        self.views_ = list(dict.fromkeys(own_view(self.labels_) if view == OWN else view for view in wanted))
        if self.estimator.joint:
            self.parts_ = {OWN: clone(self.estimator).fit(texts, labels)}
            return self
        self.parts_ = {}
        for view in self.views_:
            rows = [i for i, label in enumerate(labels) if possible[view][label]]
            classes = [possible[view][labels[i]] for i in rows]
            more = {"annotators": [annotators[i] for i in rows]} if annotators else {}
            part = clone(self.estimator).set_params(**(self.by_view or {}).get(view, {}))
            if len(set(classes)) > 1:
                self.parts_[view] = part.fit([texts[i] for i in rows], classes, **more)
        self.views_ = list(self.parts_)
        return self

    @property
    def classes_(self) -> NDArray[np.str_]:
        return np.array(self.classes())

    def classes(self, view: str | None = None) -> list[str]:
        """The order of the columns of `predict_proba`."""
        return classes_of(readings(self.labels_)[self.settled(view)])

    def predict_proba(self, X: Iterable[str], view: str | None = None) -> Scores:
        view, part, classes = self.settled(view), self.part(view), self.classes(view)
        reading = (
            readings(self.labels_)[view]
            if view not in self.parts_ or part.joint
            else {name: name for name in classes}
        )
        membership = np.array([[reading[label] == name for name in classes] for label in part.classes_])
        summed = (part.predict_proba(X)[:, :, None] * membership).sum(axis=1) + 1e-300
        if part.joint and view == "sarcasm":
            summed[:, classes.index("sarcastic")] *= _SARCASM_ODDS
        return np.asarray(summed / summed.sum(axis=1, keepdims=True))

    def predict(self, X: Iterable[str], view: str | None = None) -> NDArray[np.str_]:
        return np.asarray(np.array(self.classes(view))[self.predict_proba(X, view).argmax(axis=1)])

    def score(self, X: Iterable[str], y: Iterable[str]) -> float:
        """Accuracy in the default view."""
        labels = [str(label) for label in y]
        reading = readings([*self.labels_, *labels]).get(self.settled(None), {})
        pairs = zip(self.predict(X), (reading.get(label, label) for label in labels), strict=True)
        return float(np.mean([predicted == right for predicted, right in pairs if right]))

    def explain(self, text: str, view: str | None = None) -> list[tuple[str, float]]:
        return self.part(view).explain(text)

    def part(self, view: str | None) -> TextClassifier:
        """The fitted estimator behind a view: its own, or the one whose classes add up to it."""
        part: TextClassifier = self.parts_.get(self.settled(view)) or next(iter(self.parts_.values()))
        return part

    def settled(self, view: str | None) -> str:
        check_is_fitted(self, "parts_")
        view = view or self.view or OWN
        view = own_view(self.labels_) if view == OWN else view
        if view not in self.views_:
            check_choice("view", view, VIEWS)
            named = ", ".join(name for name in self.views_ if name != OWN)
            mend = f"choose among {named}" if named else "leave out --view"
            raise RenomeError(f"The model was not trained for the view {view}; {mend}.")
        return view

    def save(self, folder: str | PathLike[str]) -> None:
        save_estimator(Path(folder), "sentiment", self)
