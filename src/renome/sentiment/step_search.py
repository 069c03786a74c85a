"""The thesis's search over the text steps, one group of options at a time (Batanović, 5.2.1)."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from renome.evaluation.splits import Split, inner_folds
from renome.sentiment.bag_of_words import BagOfWords
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.linear import merit
from renome.text.steps import TextSteps

Settings = dict[str, Any]

_START: Settings = {
    "steps__emoticons": False,
    "steps__repeats": False,
    "steps__morphology": None,
    "steps__negation": 0,
    "steps__ngrams": 1,
    "tfidf": False,
}
_GROUPS: dict[str, dict[str, Settings]] = {
    "normalising": {"emoticons and repeats": {"steps__emoticons": True, "steps__repeats": True}},
    "morphology": {"stems": {"steps__morphology": "stem"}, "lemmas": {"steps__morphology": "lemma"}},
    "negation": {f"scope {scope}": {"steps__negation": scope} for scope in (1, 2, 3, 5, "punctuation")},
    "weights and n-grams": {
        "TF-IDF": {"tfidf": True},
        "bigrams": {"steps__ngrams": 2},
        "trigrams": {"steps__ngrams": 3},
    },
}
_HARMLESS = 0.002  # a loss of F1 that is put down to chance


class Trial(NamedTuple):
    group: str
    option: str
    settings: Settings
    scores: list[float]  # one for each classifier
    adopted: bool


def search(measure: Callable[[Settings], list[float]]) -> Iterator[Trial]:
    """Of each group, adopts the option that gains most on average and harms no classifier, if any does."""
    current = Trial("start", "words alone", _START, measure(_START), True)
    yield current
    for group, options in _GROUPS.items():
        tried = [(name, current.settings | change) for name, change in options.items()]
        trials = [Trial(group, name, settings, measure(settings), False) for name, settings in tried]
        harmless = [trial for trial in trials if min(np.subtract(trial.scores, current.scores)) >= -_HARMLESS]
        current = max([current, *harmless], key=lambda trial: sum(trial.scores))
        yield from (trial._replace(adopted=trial is current) for trial in trials)


def cross_validated(model: BagOfWords, texts: Sequence[str], classes: Classes, splits: list[Split]) -> float:
    confusion = np.zeros((classes.max() + 1,) * 2)
    for train, test in splits:
        predicted = classes[train[:1]]
        if len(set(classes[train])) > 1:
            predicted = (
                clone(model).fit([texts[i] for i in train], classes[train]).predict([texts[i] for i in test])
            )
        np.add.at(confusion, (classes[test], predicted), 1)
    return float(merit(confusion)) if splits else 0.0


class StepSearch(TextClassifier):
    """A bag of words whose steps are searched inside `fit`, so that evaluating it is nested."""

    def __init__(self, steps: TextSteps | None = None, classifier: str = "lr") -> None:
        self.steps, self.classifier = steps, classifier

    def _fit(self, texts: list[str], classes: Classes) -> None:
        splits = inner_folds(texts, classes)

        def model(settings: Settings, cost: float | None) -> BagOfWords:
            steps = clone(self.steps or TextSteps())
            return BagOfWords(steps, self.classifier, C=cost, beta=cost and 0.5).set_params(**settings)  # type: ignore[no-any-return]

        trials = search(lambda settings: [cross_validated(model(settings, 1.0), texts, classes, splits)])
        self.best_ = model([trial for trial in trials if trial.adopted][-1].settings, None).fit(
            texts, classes
        )

    def _scores(self, texts: list[str]) -> Scores:
        return self.best_._scores(texts)

    def _evidence(self, text: str) -> dict[str, Scores]:
        return self.best_._evidence(text)
