"""A small tagger and lemmatiser, trainable on any treebank in seconds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from os.path import commonprefix
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from renome.errors import RenomeError
from renome.storage.estimators import Saveable, save_estimator
from renome.text.morphology.treebanks import FilePath, Triple
from renome.text.normalising import fold, normalise_text
from renome.text.packs import pack_for
from renome.text.tokens import split_tokens

_REACH = 2  # words on each side
_OFFSETS = range(-_REACH, _REACH + 1)
_LEAST_WEIGHT = 0.03
_LONGEST_ENDING = 5


class Tagger(Saveable):
    """Linear classifiers of the part of speech and of negation, over a window of five words.

    They see each word's beginning and ending and, where simplemma knows the language, its dictionary form.
    A lemma is the treebank's, else the dictionary's, else made by analogy with the word's ending.
    `fit` takes sentences as lists of words, and their lists of triples.
    """

    def __init__(self, lang: str | None = None) -> None:
        self.lang = lang

    def fit(self, X: Sequence[Sequence[str]], y: Sequence[Sequence[Triple]]) -> Self:
        self._forget()
        sentences = [[self._spelled(word) for word in words] for words in X]
        triples = [triple._replace(lemma=self._spelled(triple.lemma)) for row in y for triple in row]
        if len({triple.pos for triple in triples}) < 3:
            raise RenomeError("The treebank has fewer than three parts of speech; fill their column.")
        describe = lru_cache(maxsize=None)(self._features)
        vectoriser = CountVectorizer(analyzer=list, binary=True)
        rows = vectoriser.fit_transform(
            [name for offset in _OFFSETS for name in describe(_word_at(words, i + offset), offset)]
            for words in sentences
            for i in range(len(words))
        )
        tags = LinearSVC(C=0.1, tol=0.01, random_state=0).fit(rows, [triple.pos for triple in triples])
        negation = np.zeros((1, rows.shape[1] + 1))
        if len(set(negated := [triple.negated for triple in triples])) > 1:
            fitted = LinearSVC(C=0.3, class_weight={True: 3}, random_state=0).fit(rows, negated)
            negation = np.c_[fitted.coef_, fitted.intercept_]
        weights = np.vstack([np.c_[tags.coef_, tags.intercept_], negation]).T
        kept = np.flatnonzero(np.abs(weights[:-1]).max(axis=1) >= _LEAST_WEIGHT)
        self.tags_, self.features_ = tags.classes_.tolist(), vectoriser.get_feature_names_out()[kept].tolist()
        self.weights_, self.bias_ = weights[kept].astype(np.float16), weights[-1]
        self._learn_lemmas([word.lower() for words in sentences for word in words], triples)
        return self

    def predict(self, X: Sequence[Sequence[str]]) -> list[list[Triple]]:
        return [self._tag([self._spelled(word) for word in words]) for words in X]

    def score(self, X: Sequence[Sequence[str]], y: Sequence[Sequence[Triple]]) -> float:
        return self.accuracies(X, y)["pos"]

    def accuracies(self, X: Sequence[Sequence[str]], y: Sequence[Sequence[Triple]]) -> dict[str, float]:
        """The share of the words whose `lemma`, `pos` and `negated` are right."""
        pairs = (zip(got, right, strict=True) for got, right in zip(self.predict(X), y, strict=True))
        hits = [[a == b for a, b in zip(*pair, strict=True)] for sentence in pairs for pair in sentence]
        return dict(zip(Triple._fields, np.mean(hits, axis=0).tolist(), strict=True))

    def __call__(self, text: str) -> list[Triple]:
        return self._tag(split_tokens(self._spelled(text)))

    def save(self, folder: FilePath) -> None:
        save_estimator(Path(folder), "tagger", self)

    def _tag(self, words: list[str]) -> list[Triple]:
        votes = np.stack([self._votes(word) for word in [""] * _REACH + words + [""] * _REACH])
        scores = self.bias_ + sum(votes[k : k + len(words), k] for k in range(len(_OFFSETS)))
        tags = [self.tags_[best] for best in scores[:, :-1].argmax(axis=1)]
        negated = (scores[:, -1] > 0).tolist()
        return [self._triple(w.lower(), t, n) for w, t, n in zip(words, tags, negated, strict=True)]

    def _triple(self, word: str, tag: str, negated: bool) -> Triple:
        pack = pack_for(self.lang or "xx")
        # The dictionary has few negated forms.
        if negated and word not in pack.lemmas and f"{tag} {word}" not in self.lemmas_:
            word = word.removeprefix(pack.negative_prefix) or word
        return Triple(self._lemma(word, tag), tag, negated)

    @cached_property
    def _votes(self) -> Callable[[str], NDArray[np.float32]]:
        """What a word adds to the scores of a word that has it at each offset."""
        places = {name: i for i, name in enumerate(self.features_)}

        @lru_cache(maxsize=100_000)
        def votes(word: str) -> NDArray[np.float32]:
            rows = ([places[f] for f in self._features(word, offset) if f in places] for offset in _OFFSETS)
            return np.stack([self.weights_[row].sum(axis=0, dtype=np.float32) for row in rows])

        return votes

    def _spelled(self, text: str) -> str:
        return normalise_text(text, latin=pack_for(self.lang or "xx").latin)

    def _features(self, word: str, offset: int) -> list[str]:
        pack, lower = pack_for(self.lang or "xx"), word.lower()
        lemma = pack.lemmas.get(lower) or pack.lemmas.get(word) or ""
        shape = "A" if word.isupper() else "Aa" if word[:1].isupper() else "a" if word[:1].isalpha() else ""
        shape += "0" if any(map(str.isdigit, word)) else ""
        kind = f"{lemma[:1].isupper():d}{lemma[-2:]}"
        names = [f"w {lower if len(lower) < 5 or not offset else ''}", f"k {kind}", f"h {shape}"]
        if abs(offset) < _REACH:
            names += [f"e {lower[-2:]}", f"l {lemma}", f"ke {lemma[-1:]} {lower[-1:]}"]
        if not offset:
            names += [f"e{n} {lower[-n:]}" for n in (1, 3, 4, 5)] + [f"b{n} {lower[:n]}" for n in (2, 3, 4)]
            names += [f"f {fold(word)[-3:]}", f"k1 {lemma[-1:]}", f"k3 {lemma[-3:]}", f"hk {shape} {kind[0]}"]
            names += [f"r {_rewrite(lower, lemma.lower()) if lemma else shape}", f"n {min(len(word), 6)}"]
            names += [
                f"same {lower[:2] == lemma[:2].lower()} {lower[:2]}",
                f"no {pack.has_negative_prefix(lower)}",
            ]
        return [f"{offset}{name}" for name in names]

    def _learn_lemmas(self, words: list[str], triples: list[Triple]) -> None:
        lemmas: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for word, triple in zip(words, triples, strict=True):
            lemmas[word, triple.pos][triple.lemma] += 1
        usual = {key: counts.most_common(1)[0][0] for key, counts in lemmas.items()}
        rewrites: dict[str, Counter[str]] = defaultdict(Counter)
        for (word, tag), lemma in usual.items():
            cut = len(word) - len(commonprefix([word, lemma]))
            for size in range(max(cut, 1), min(len(word), _LONGEST_ENDING + 1)):
                rewrites[f"{tag} {word[-size:]}"][
                    word[-size : len(word) - cut] + lemma[len(word) - cut :]
                ] += 1
        self.endings_ = {key: new.most_common(1)[0][0] for key, new in rewrites.items() if new.total() > 2}
        self.lemmas_: dict[str, str] = {}
        self.lemmas_ = {f"{t} {w}": lemma for (w, t), lemma in usual.items() if self._lemma(w, t) != lemma}

    def _lemma(self, word: str, tag: str) -> str:
        listed = self.lemmas_.get(f"{tag} {word}") or pack_for(self.lang or "xx").lemmas.get(word)
        if listed:
            return listed.lower()
        for size in range(min(len(word) - 1, _LONGEST_ENDING), 0, -1):
            if (ending := self.endings_.get(f"{tag} {word[-size:]}")) is not None:
                return word[:-size] + ending
        return word


def _word_at(words: list[str], index: int) -> str:
    return words[index] if 0 <= index < len(words) else ""


def _rewrite(word: str, lemma: str) -> str:
    shared = len(commonprefix([word, lemma]))
    return f"{word[shared:]}>{lemma[shared:]}"
