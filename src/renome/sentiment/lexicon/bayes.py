"""Hajič's Naive Bayes over triples (4.3.2)."""

from functools import cached_property

import numpy as np

from renome.errors import RenomeError
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.lexicon.units import readable, unit
from renome.text.counting import count_tokens
from renome.text.morphology.triples import TaggerChoice, analyser


class HajicBayes(TextClassifier):
    """P(l | X) = (freq(l, X) + s) / (tokens of X + s · units), where s is `smoothing` (eq. 4.25).

    An unseen unit gets the number of pairs of a unit and a text of X that holds it, over the tokens of X
    times the number of units (eq. 4.26).
    """

    def __init__(
        self, lang: str | None = None, *, smoothing: float = 1.0, tagger: TaggerChoice = None
    ) -> None:
        self.lang, self.smoothing, self.tagger = lang, smoothing, tagger

    def _fit(self, texts: list[str], classes: Classes) -> None:
        if self.smoothing <= 0:
            raise RenomeError("smoothing must be above 0; the thesis tried down to 0.0001.")
        places: dict[str, int] = {}
        counts, members = (
            count_tokens(self._units(texts), places, learn=True),
            np.eye(classes.max() + 1)[classes],
        )
        frequencies = counts.T @ members
        tokens = frequencies.sum(axis=0)
        self.units_, self.priors_ = list(places), np.log(members.mean(axis=0))
        self.seen_ = np.log((frequencies + self.smoothing) / (tokens + len(places) * self.smoothing))
        self.unseen_ = np.log((np.diff(counts.indptr) @ members).clip(1) / (tokens.clip(1) * len(places)))

    def _scores(self, texts: list[str]) -> Scores:
        rows = self._units(texts)
        counts = count_tokens(rows, self._places)
        unseen = np.array([len(row) for row in rows]) - counts.sum(axis=1)
        return np.asarray(self.priors_ + counts @ self.seen_ + np.outer(unseen, self.unseen_))

    def _evidence(self, text: str) -> dict[str, Scores]:
        row = count_tokens(self._units([text]), self._places)
        return {
            readable(self.units_[i]): n * self.seen_[i] for i, n in zip(row.indices, row.data, strict=True)
        }

    def _units(self, texts: list[str]) -> list[list[str]]:
        analyse = analyser(self.lang, self.tagger)
        return [[unit([triple]) for triple in analyse(text)] for text in texts]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.units_)}
