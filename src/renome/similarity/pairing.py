"""Islam and Inkpen's word pairing, and LInSTSS, POST STSS and POS-TF STSS upon it (Batanović, 5.1.2)."""

from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from renome.errors import RenomeError, check_choice
from renome.evaluation.correlation import pearson
from renome.evaluation.splits import sorted_folds
from renome.machine import on_all_cores
from renome.progress import note
from renome.similarity.base import Link, Pair, PairScorer, Scores
from renome.similarity.words import (
    Split,
    check_coverage,
    has_frequencies,
    rarities,
    split,
    thesis_steps,
    word_vectors,
)
from renome.storage.estimators import load_estimator
from renome.text.morphology.tagger import Tagger
from renome.text.morphology.treebanks import TAG_SETS
from renome.text.packs import pack_for
from renome.text.steps import TextSteps

if TYPE_CHECKING:
    from renome.similarity.prepared import Places, Prepared
    from renome.similarity.tag_search import Setting

_STARTS = ((10, False), (10, True), (8, True))
MOST_WORDS = 200  # time and memory grow with the square
_MOST_SEARCHED = 3000  # pairs
_UNIVERSAL = {
    "NOUN": "N",
    "PROPN": "N",
    "VERB": "V",
    "AUX": "V",
    "ADV": "R",
    "ADJ": "A",
    "PRON": "P",
    "DET": "P",
    "NUM": "M",
}
_COARSE = "NVRAPM"  # as MULTEXT-East's tags begin


class WordPairing(PairScorer):
    """Pairs identical words, then the rest greedily by string and vector likeness, and sums the pairs.

    `frequency` weighs a pair by its words' rarity (LInSTSS), and `pos` by their parts of speech (POST STSS).
    `tags` picks a shipped tagger: `multext` for Serbian and `universal` for Czech, unless it says otherwise.
    `vectors` is a word2vec or fastText file, and `frequencies` a table of `word` and `count`.
    A line fitted to the training scores brings the sum to their scale.
    """

    def __init__(
        self,
        lang: str | None = None,
        *,
        frequency: bool = False,
        pos: bool = False,
        steps: TextSteps | None = None,
        tags: str | None = None,
        tagger: Tagger | None = None,
        vectors: str | Path | None = None,
        frequencies: str | Path | None = None,
    ) -> None:
        self.lang, self.frequency, self.pos, self.steps = lang, frequency, pos, steps
        self.tags, self.tagger, self.vectors, self.frequencies = tags, tagger, vectors, frequencies

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        from renome.similarity.prepared import Batch
        from renome.similarity.tag_search import best_blend, scores_under, uniform

        if self.frequency and not (self.frequencies or has_frequencies(self.lang)):
            raise RenomeError(
                "There are no word frequencies for this language; set frequencies=FILE, of word and count."
            )
        check_coverage(pairs, self.vectors, self.lang)
        self.tagger_ = self._chosen_tagger() if self.pos else None
        sample = np.sort(np.random.default_rng(0).permutation(len(pairs))[:_MOST_SEARCHED])
        prepared, scores = self._prepared([pairs[i] for i in sample]), scores[sample]
        batch = Batch(prepared)
        setting = self._searched(prepared, scores) if self.pos else best_blend(batch, uniform(1), scores)
        self.weights_, self.allowed_, self.blend_ = setting
        sums = scores_under(batch, setting)
        self.line_ = np.linalg.lstsq(np.c_[sums, np.ones(len(sums))], scores)[0]
        if self.line_[0] < 0:
            note("The scores fall as the texts grow more alike; check that 5 means the same.")

    def _searched(self, pairs: list["Prepared"], scores: Scores) -> "Setting":
        from renome.similarity.prepared import Batch
        from renome.similarity.tag_search import keep_pairwise_scores, scores_under, search

        classes = self._coarse_classes()
        folds = sorted_folds(scores, np.arange(len(scores)), min(3, len(scores)))

        def held_out(task: Any) -> float:
            start, (train, test) = task
            setting = search([pairs[i] for i in train], scores[train], classes, start)
            return float(pearson(scores_under(Batch([pairs[i] for i in test]), setting), scores[test]))

        on_all_cores(lambda start: keep_pairwise_scores(pairs, classes, start), _STARTS)
        merits = np.reshape(on_all_cores(held_out, list(product(_STARTS, folds))), (len(_STARTS), -1))
        return search(pairs, scores, classes, _STARTS[int(merits.mean(axis=1).argmax())])

    def _scores(self, pairs: list[Pair]) -> Scores:
        from renome.similarity.prepared import Batch
        from renome.similarity.tag_search import scores_under

        return np.asarray(
            self.line_[0] * scores_under(Batch(self._prepared(pairs)), self._setting) + self.line_[1]
        )

    def _links(self, pair: Pair) -> list[Link]:
        from renome.similarity.kernels import matching
        from renome.similarity.prepared import Batch

        [own] = self._prepared([pair])
        links = matching(Batch([own]).packed(self.blend_), self._setting.factors)
        places = [(i, j, 1.0) for i, j in own.twins] + [(own.rows[i], own.columns[j], v) for i, j, v in links]
        return [Link(own.first.words[i], own.second.words[j], min(float(v), 1)) for i, j, v in sorted(places)]

    @cached_property
    def _setting(self) -> "Setting":
        from renome.similarity.tag_search import Setting

        return Setting(self.weights_, self.allowed_, self.blend_)

    def _prepared(self, pairs: list[Pair]) -> list["Prepared"]:
        from renome.similarity.prepared import Side, prepare

        def side(text: Split) -> Side:
            if len(text.words) > MOST_WORDS:
                raise RenomeError(
                    f"The text '{' '.join(text.words[:6])}' has over {MOST_WORDS} words, too many to pair; "
                    "split it, or use the method auto."
                )
            tags = np.zeros(len(text.words), dtype=np.intp)
            if self.tagger_:
                triples = self.tagger_.predict([text.tokens])[0]
                tags[:] = [self.tagger_.tags_.index(triples[i].pos) for i in text.places]
            rare = (
                rarities(text.words, [self.lang], self.frequencies) if self.frequency else np.ones(len(tags))
            )
            return Side(text.words, text.forms, word_vectors(text.words, self.vectors, self.lang), rare, tags)

        steps = self.steps or thesis_steps(self.lang)
        kept = _store(
            self.tagger_,
            self.lang,
            self.frequency,
            self.vectors,
            self.frequencies,
            *steps.get_params(False).values(),
        )
        new = [pair for pair in dict.fromkeys(pairs) if pair not in kept]
        texts = split([text for pair in new for text in pair], steps)
        made = {
            pair: prepare(side(a), side(b)) for pair, a, b in zip(new, texts[::2], texts[1::2], strict=True)
        }
        kept.update((pair, made[pair]) for pair in new[: _MOST_SEARCHED - len(kept)])
        return [made.get(pair) or kept[pair] for pair in pairs]

    def _chosen_tagger(self) -> Tagger:
        if isinstance(self.tagger, Tagger):
            return self.tagger
        tags = self.tags or ("multext" if self.lang == "sr" else "universal")
        check_choice("tag set", tags, TAG_SETS)
        home = pack_for(self.lang or "xx").folder
        folder = home and home / ("tagger" if tags == "universal" else "multext-tagger")
        if self.tagger or not (folder and folder.is_dir()):
            raise RenomeError(
                f"There is no tagger of {tags} tags; train one with renome text tagger, and set tagger=DIR."
            )
        return _shipped(folder)

    def _coarse_classes(self) -> "Places":
        tags = self.tagger_.tags_ if self.tagger_ else []
        letters = [_UNIVERSAL.get(tag, "?") if max(map(len, tags)) > 2 else tag[0] for tag in tags]
        return np.array([_COARSE.index(letter) if letter in _COARSE else len(_COARSE) for letter in letters])


@cache
def _shipped(folder: Path) -> Tagger:
    tagger: Tagger = load_estimator(folder, "tagger", [Tagger])
    return tagger


@lru_cache(maxsize=1)
def _store(*settings: object) -> dict[Pair, "Prepared"]:
    """The prepared pairs under these settings, which the folds of a cross-validation share."""
    return {}
