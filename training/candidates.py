"""The mentions of people in the corpora: what can be labelled, and what a student model learns from."""

import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from renome.portrayal.hiding import Target
from renome.text.names.spotting import spot_names
from renome.text.packs import pack_for
from renome.text.sentences import split_sentences
from training.corpora import WORK, Article, named_entity_articles, news

_SENTENCE_LENGTHS = range(20, 400)


class Pointer(NamedTuple):
    """A sentence and the name in it, as code points of an article's text."""

    corpus: str
    article: int
    sentence_start: int
    sentence_end: int
    start: int
    end: int

    @property
    def source(self) -> Article:
        return articles()[self.corpus, self.article]

    @property
    def target(self) -> Target:
        shift = self.sentence_start
        return Target(self.source.text[shift : self.sentence_end], self.start - shift, self.end - shift)


@cache
def articles() -> dict[tuple[str, int], Article]:
    return {(article.corpus, article.number): article for article in news() + named_entity_articles()}


def candidates() -> list[Pointer]:
    """Each distinct sentence and name once. The search is slow, so its result is kept."""
    kept = WORK / "candidates.json"
    if not kept.exists():
        distinct = {p.target: p for article in articles().values() for p in _mentions(article)}
        WORK.mkdir(exist_ok=True)
        kept.write_text(json.dumps(list(distinct.values())))
    return [Pointer(*row) for row in json.loads(kept.read_text())]


def _mentions(article: Article) -> Iterator[Pointer]:
    pack = pack_for(article.lang)
    full = list(spot_names(article.text, pack))
    stems = tuple(key[: max(len(key) - 2, 4)] for name in full if len(key := name.words[-1].key) > 3)
    words = pack.words(article.text)
    spans = [(name.start, name.end) for name in full]
    for i, (word, (start, end)) in enumerate(zip(words.items, words.spans, strict=True)):
        name_like = word.capital and (pack.is_surname(word) or word.key.startswith(stems))
        if name_like and not any(name.start <= start < name.end for name in full):
            doubtful = pack.is_thing(word) or (pack.is_common(word) and not words.capital_tells(i))
            if not doubtful and not word.key.startswith("kosov"):
                spans.append((start, end))
    for first, last in sentences_of(article) if spans else ():
        yield from (
            Pointer(article.corpus, article.number, first, last, s, e)
            for s, e in spans
            if first <= s < e <= last
        )


def sentences_of(article: Article) -> list[tuple[int, int]]:
    """The spans of those that are of a length to label."""
    pack, title_end = pack_for(article.lang), article.text.find("\n") + 1
    body = [(s + title_end, e + title_end) for s, e in split_sentences(article.text[title_end:], pack)]
    spans = split_sentences(article.text[:title_end], pack) + body
    return [(first, last) for first, last in spans if last - first in _SENTENCE_LENGTHS]
