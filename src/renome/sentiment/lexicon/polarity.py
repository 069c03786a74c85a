"""Hajič's lexicon classifier (chapter 4)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from renome.errors import RenomeError, check_choice
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.lexicon.strengths import baselines, shifted, significant, strength
from renome.sentiment.lexicon.units import ANY_POS, RARE, readable, runs, unit
from renome.sentiment.views import VIEWS, readings
from renome.text.counting import count_tokens
from renome.text.morphology.treebanks import Triple
from renome.text.morphology.triples import UNIVERSAL_TAGS, UNTAGGED, VERBS, TaggerChoice, analyser

_TIE = 1e-9  # times a class's baseline, this settles a tie and nothing else
_STAGED = VIEWS["three-way"]


class PolarityLexicon(TextClassifier):
    """Sums each class's strength over a text's triples; the largest wins, and a tie the higher baseline.

    Negative, neutral and positive are decided in two stages: polar or not by `polar_strength` (by default
    `strength`), then the orientation. `fit` also takes `annotators`, a name for each row.

    Filters: `min_frequency` is freq(n), `class_frequency` is pfreq(t), `significance` is a level such as
    0.95, and `parts_of_speech` lists the universal tags to keep. `merge_rare` joins the units seen once.
    `flip` is `segment`, which turns a whole text that has a negated verb, or the tags to turn after one,
    as far as the next punctuation.

    >>> lexicon = PolarityLexicon("cs").fit(["výborná pračka", "hlučná pračka"], ["positive", "negative"])
    >>> lexicon.predict(["Hlučný motor"]).tolist()
    ['negative']
    """

    def __init__(
        self,
        lang: str | None = None,
        *,
        strength: str = "aprec",
        polar_strength: str | None = None,
        smoothing: float = 1.0,
        shift: float | None = None,
        min_frequency: float = 0,
        class_frequency: float = 0,
        significance: float | None = None,
        parts_of_speech: Sequence[str] | None = None,
        merge_rare: bool = False,
        flip: str | Sequence[str] | None = None,
        ngrams: int = 1,
        tagger: TaggerChoice = None,
    ) -> None:
        self.lang, self.strength, self.polar_strength = lang, strength, polar_strength
        self.smoothing, self.shift, self.significance = smoothing, shift, significance
        self.min_frequency, self.class_frequency = min_frequency, class_frequency
        self.parts_of_speech, self.merge_rare, self.flip = parts_of_speech, merge_rare, flip
        self.ngrams, self.tagger = ngrams, tagger

    def _fit(self, texts: list[str], classes: Classes, annotators: Sequence[str] | None = None) -> None:
        check_choice("ngrams", self.ngrams, range(1, 6))
        for tag in [
            *(self.parts_of_speech or ()),
            *(() if self.flip in (None, "segment") else self.flip or ()),
        ]:
            check_choice("part of speech", tag, sorted(UNIVERSAL_TAGS))
        if not 0 <= (self.significance or 0) < 1:
            raise RenomeError("significance is a level under 1, such as 0.95.")
        plain, flipped = zip(*(pair[:2] for pair in self._read(texts)), strict=True)
        places: dict[str, int] = {}
        counts = count_tokens(plain + flipped, places, learn=True)
        names = list(annotators) if annotators is not None else [""] * len(texts)
        members = np.eye(len(self.classes_))[_by_majority(list(zip(names, texts, strict=True)), classes)]
        # A text's annotators share it: their precisions are weighed by frequency, and that is averaged.
        sharing = Counter(text for _, text in set(zip(names, texts, strict=True)))
        members /= [[sharing[text]] for text in texts]
        pooled = counts.T @ np.vstack([members, members[:, self._opposites]])
        units = np.array(list(places), dtype=object)
        rare = pooled.sum(axis=1) < 1.001
        if self.merge_rare and rare.any():
            units, pooled = (
                np.append(units[~rare], RARE),
                np.vstack([pooled[~rare], pooled[rare].sum(axis=0)]),
            )
        self.from_frequencies(units.tolist(), pooled)

    def from_frequencies(self, units: list[str], frequencies: Scores) -> Self:
        """Work out the votes from freq(l, X), whose columns follow `classes_`."""
        self.units_, self.frequencies_, self.baselines_ = units, frequencies, baselines(frequencies)
        if self._stages:
            negative, neutral, positive = self._stages
            polar = np.c_[frequencies[:, neutral], frequencies[:, negative] + frequencies[:, positive]]
            first = self._votes(self.polar_strength or self.strength, polar, [0, 1], None)
            second = self._votes(self.strength, frequencies, [negative, positive], self.shift)
            self.votes_ = np.c_[first, second]
            self.baselines_ = np.r_[baselines(polar), self.baselines_[[negative, positive]]]
        else:
            self.votes_ = self._votes(self.strength, frequencies, list(range(len(self.classes_))), self.shift)
        self.votes_[frequencies.sum(axis=1) < self.min_frequency] = 0
        if self.significance:
            self.votes_[~significant(frequencies, self.significance)] = 0
        return self

    def from_scores(self, units: list[str], scores: Scores) -> Self:
        """Take a list of words as it is: above 0 is positive. A text whose words cancel out is neutral."""
        self._forget()
        self.classes_, self.units_ = np.array(_STAGED), units
        self.votes_ = np.c_[np.zeros(len(scores)), np.abs(scores), -scores / 2, scores / 2]
        self.baselines_ = np.array([1.0, 0, 0, 0])
        return self

    def margins(self, texts: list[str]) -> tuple[Scores, NDArray[np.intp]]:
        """For two stages: each text's polar minus nonpolar and positive minus negative; and its length."""
        sums, lengths = self._sums(texts)
        return sums[:, [1, 3]] - sums[:, [0, 2]], lengths

    def orientations(self) -> Scores | None:
        """Each unit's vote for positive over negative, if the classes have one of each."""
        if self._stages:
            return np.asarray(self.votes_[:, 3] - self.votes_[:, 2])
        if self._opposites == sorted(self._opposites):
            return None
        return np.asarray((self.votes_ - self._flipped_votes)[:, self._meanings.index("positive")])

    def _scores(self, texts: list[str]) -> Scores:
        if not self._stages:
            return self._sums(texts)[0]
        return staged_scores(self.margins(texts)[0])[:, np.argsort(self._stages)]

    def _rivals(self, text: str) -> tuple[int, int]:
        best, second = super()._rivals(text)
        # Of two stages, the one that gave the answer is explained.
        return ((2, 3), (0, 1), (3, 2))[self._stages.index(best)] if self._stages else (best, second)

    def _evidence(self, text: str) -> dict[str, Scores]:
        found: dict[str, Scores] = defaultdict(lambda: np.zeros(self.votes_.shape[1]))
        for units, votes in zip(self._read([text])[0][:2], (self.votes_, self._flipped_votes), strict=True):
            for name in units:
                if (known := self._known(name)) in self._places:
                    found[readable(name)] += votes[self._places[known]]
        return found

    def _sums(self, texts: list[str]) -> tuple[Scores, NDArray[np.intp]]:
        *sides, lengths = zip(*self._read(texts), strict=True)
        plain, flipped = (
            count_tokens((map(self._known, row) for row in side), self._places) for side in sides
        )
        sums = (plain @ self.votes_ + flipped @ self._flipped_votes).round(8)
        return sums + _TIE * self.baselines_, np.array(lengths)

    def _votes(self, name: str, frequencies: Scores, among: list[int], shift: float | None) -> Scores:
        baseline = baselines(frequencies)
        votes = strength(name, frequencies, shifted(baseline, among, shift), self.smoothing)
        return np.where(frequencies >= self.class_frequency * baseline, votes, 0)[:, among]

    def _read(self, texts: list[str]) -> list[tuple[list[str], list[str], int]]:
        """Each text's units as they stand, those that a negation turns, and its number of words."""
        analyse, rows = analyser(self.lang, self.tagger), []
        for triples in map(analyse, texts):
            if (
                (self.parts_of_speech or self.flip not in (None, "segment"))
                and triples[:1]
                and triples[0].pos == UNTAGGED
            ):
                raise RenomeError(
                    "This language has no tagger; train one with renome text tagger, and set tagger=DIR."
                )
            kept = [
                pair
                for pair in zip(triples, self._turned(triples), strict=True)
                if not self.parts_of_speech or pair[0].pos in self.parts_of_speech
            ]
            words, sides = [triple for triple, _ in kept], (list[str](), list[str]())
            for run in runs(len(kept), self.ngrams):
                sides[kept[run.start][1]].append(unit(words[run]))
            rows.append((*sides, len(triples)))
        return rows

    def _turned(self, triples: list[Triple]) -> list[bool]:
        verbs = [triple.negated and triple.pos in VERBS for triple in triples]
        if self.flip in (None, "segment"):
            return [bool(self.flip) and any(verbs)] * len(triples)
        turned, within = [], False
        for triple, negates in zip(triples, verbs, strict=True):
            turned.append(within and not triple.negated and triple.pos in (self.flip or ()))
            within = negates or (within and triple.pos != "PUNCT")
        return turned

    def _known(self, name: str) -> str:
        if name in self._places:
            return name
        lemma, _, negated = name.split("\t")
        return loose if (loose := f"{lemma}\t{ANY_POS}\t{negated}") in self._places else RARE

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.units_)}

    @cached_property
    def _meanings(self) -> list[str | None]:
        labels = self.classes_.astype(str).tolist()
        reading = readings(labels).get("three-way", {})
        return [reading.get(label) for label in labels]

    @cached_property
    def _stages(self) -> list[int]:
        """The places of negative, neutral and positive, if those are the classes."""
        staged = len(self._meanings) == len(_STAGED) and set(self._meanings) == set(_STAGED)
        return [self._meanings.index(name) for name in _STAGED] if staged else []

    @cached_property
    def _opposites(self) -> list[int]:
        """For each class, the one that a negation turns it into; itself where it has no single opposite."""
        places = list(range(len(self.classes_)))
        if self._meanings.count("negative") == self._meanings.count("positive") == 1:
            negative, positive = self._meanings.index("negative"), self._meanings.index("positive")
            places[negative], places[positive] = positive, negative
        return places

    @cached_property
    def _flipped_votes(self) -> Scores:
        return np.asarray(self.votes_[:, [0, 1, 3, 2] if self._stages else self._opposites])


def staged_scores(margins: Scores) -> Scores:
    """Scores of negative, neutral and positive whose largest is the answer of the two stages."""
    polar, orientation = margins.T
    polar = np.where(orientation == 0, -np.abs(polar) - _TIE, polar)
    return np.asarray(
        np.c_[polar - orientation.clip(0), np.zeros(len(polar)), polar + orientation.clip(max=0)]
    )


def _by_majority(keys: list[tuple[str, str]], classes: Classes) -> Classes:
    """A text that one annotator has under several labels takes its commonest, then the commonest overall."""
    overall = np.bincount(classes) / (len(classes) + 1)
    votes: dict[tuple[str, str], Scores] = defaultdict(overall.copy)
    for key, own in zip(keys, classes, strict=True):
        votes[key][own] += 1
    return np.array([votes[key].argmax() for key in keys])
