"""Keeps the articles that models are measured on, and their near copies, out of all training."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from renome.text.words import WORD, read_word
from training.corpora import Article

_SHINGLE = 4
_SHARED = 0.5  # of the shorter text's shingles


def shingles(text: str) -> set[tuple[str, ...]]:
    keys = [read_word(word, True).key for word in WORD.findall(text)]
    return {tuple(keys[i : i + _SHINGLE]) for i in range(max(len(keys) - _SHINGLE + 1, 1))}


class Overlap:
    """Tells whether a text copies, holds, or is part of any of some texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sizes: list[int] = []
        self._holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, text in enumerate(set(texts)):
            self._sizes.append(len(own := shingles(text)))
            for shingle in own:
                self._holders[shingle].append(number)

    def __contains__(self, text: str) -> bool:
        own = shingles(text)
        shared = Counter(number for shingle in own for number in self._holders.get(shingle, ()))
        return any(count >= _SHARED * min(len(own), self._sizes[number]) for number, count in shared.items())


def quarantine(sentences: Iterable[str], addresses: set[str], articles: Iterable[Article]) -> list[str]:
    """The sentences, and the whole of each article that has one of them or one of the addresses."""
    sentences = list(sentences)
    known = Overlap(sentences)
    return sentences + [a.text for a in articles if a.address in addresses or a.text in known]
