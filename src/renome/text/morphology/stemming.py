"""Suffix stemmers learnt from forms and their lemmas, after Kešelj and Šipka (2008)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from os.path import commonprefix
from pathlib import Path
from typing import Self

from renome.errors import RenomeError, check_choice
from renome.storage.estimators import Saveable, save_estimator
from renome.text.morphology.treebanks import FilePath

_SHORTEST_STEM = 2


class SuffixStemmer(Saveable):
    """Cuts the longest of its suffixes that a word ends in; a longer suffix overrules those within it.

    A form's right stem is the beginning that it shares with all forms of its lemma. `greedy` tries the
    suffixes from the commonest down and keeps each one that gets more stems right. `optimal` finds the set
    that gets the most right, by dynamic programming over the tree of endings.

    >>> stem = SuffixStemmer().fit(["ženami", "ženy", "rybami", "ryby"], ["žena", "žena", "ryba", "ryba"])
    >>> stem("knihami")
    'knih'
    """

    def __init__(self, algorithm: str = "optimal") -> None:
        self.algorithm = algorithm

    def fit(self, X: Sequence[str], y: Sequence[str]) -> Self:
        check_choice("algorithm", self.algorithm, ("greedy", "optimal"))
        self._forget()
        endings = right_suffixes(X, y)
        if not endings:
            raise RenomeError("No lemma has two forms with a common beginning; give a longer list.")
        self.suffixes_ = sorted(_greedy(endings) if self.algorithm == "greedy" else _optimal(endings))
        return self

    def __call__(self, word: str) -> str:
        return word.removesuffix(_longest_among(self._suffixes, word))

    def predict(self, X: Iterable[str]) -> list[str]:
        return list(map(self, X))

    def score(self, X: Sequence[str], y: Sequence[str]) -> float:
        """The share of the forms that get their right stem."""
        endings = right_suffixes(X, y)
        return sum(self(form) + suffix == form for form, suffix in endings) / len(endings)

    def save(self, folder: FilePath) -> None:
        save_estimator(Path(folder), "stemmer", self)

    @cached_property
    def _suffixes(self) -> set[str]:
        return set(self.suffixes_)


def right_suffixes(forms: Sequence[str], lemmas: Sequence[str]) -> list[tuple[str, str]]:
    """Each form with its suffix. A lemma with one form, or with irregular ones, shows no suffix."""
    classes: dict[str, set[str]] = defaultdict(set)
    for form, lemma in zip(forms, lemmas, strict=True):
        if form.isalpha():
            classes[lemma.lower()] |= {form.lower(), lemma.lower()}
    stems = [(commonprefix(list(words)), words) for words in classes.values() if len(words) > 1]
    return sorted((w, w[len(stem) :]) for stem, words in stems if len(stem) >= _SHORTEST_STEM for w in words)


def _endings(word: str) -> list[str]:
    """From the longest that may be cut down to the empty one."""
    return [word[start:] for start in range(min(_SHORTEST_STEM, len(word)), len(word) + 1)]


def _longest_among(suffixes: set[str], word: str) -> str:
    return next((ending for ending in _endings(word) if ending in suffixes), "")


def _greedy(endings: list[tuple[str, str]]) -> set[str]:
    bearers = defaultdict(list)
    for form, right in endings:
        for ending in _endings(form):
            bearers[ending].append((form, right))
    chosen: set[str] = set()
    for suffix, _ in Counter(right for _, right in endings if right).most_common():
        cuts = [(_longest_among(chosen, form), right) for form, right in bearers[suffix]]
        if sum((right == suffix) - (right == cut) for cut, right in cuts if len(cut) < len(suffix)) > 0:
            chosen.add(suffix)
    return chosen


def _optimal(endings: list[tuple[str, str]]) -> set[str]:
    candidates = {right for _, right in endings}
    # Each form hangs under the longest candidate that it ends in, and each candidate under the next longest.
    wanted = Counter((_longest_among(candidates, form), right) for form, right in endings)
    children = defaultdict(list)
    for suffix in sorted(candidates - {""}):
        children[_longest_among(candidates, "." * (_SHORTEST_STEM - 1) + suffix)].append(suffix)

    @cache
    def right_under(node: str, rule: str) -> int:
        below = (max(right_under(child, rule), right_under(child, child)) for child in children[node])
        return wanted[node, rule] + sum(below)

    def chosen_under(node: str, rule: str) -> set[str]:
        chosen = set()
        for child in children[node]:
            better = right_under(child, child) > right_under(child, rule)
            chosen |= ({child} | chosen_under(child, child)) if better else chosen_under(child, rule)
        return chosen

    return chosen_under("", "")
