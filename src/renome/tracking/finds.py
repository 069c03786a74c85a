"""Runs the name finder over an article, and gives each find its sentence."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import polars as pl

from renome.portrayal.hiding import Target
from renome.text.names import PeopleFinder, Person
from renome.text.names.finder import Found
from renome.text.packs import Pack
from renome.text.sentences import split_sentences
from renome.tracking.articles import Article

MATCHES = ("full", "resolved", "surname-only")
_CHARACTERS_EACH_SIDE = 700  # of a sentence that never ends; more than the model reads

# Feeds and exports often leave some HTML in their texts.
_MARKUP = re.compile(r"&nbsp;|&#160;|</?(?:(?P<block>p|br|div|li|h\d)|a|b|i|em|span|strong)\b[^<>]{0,500}>")


class Find(NamedTuple):
    """`match` is one of MATCHES or why it is left out, and `offset` is the name's place in `sentence`."""

    row: int
    person: str
    field: str
    start: int
    end: int
    surface: str
    match: str
    sentence: str
    offset: int


def finds_in(articles: Mapping[int, Article], finder: PeopleFinder) -> Iterator[Find]:
    """In articles of the finder's language, by their rows."""
    readable = [
        {"title": _readable(article.title), "text": _readable(article.text)} for article in articles.values()
    ]
    for row, fields, found in zip(articles, readable, finder.find_all(readable), strict=True):
        if found.mentions or found.left_out:
            yield from _in_sentences(row, articles[row], fields, found, finder.pack)


def _in_sentences(
    row: int, article: Article, readable: dict[str, str], found: Found, pack: Pack
) -> Iterator[Find]:
    sentences: dict[str, list[tuple[int, int]]] = {}
    for person, field, start, end, match in sorted(
        chain(*found), key=lambda find: (find[1] == "text", find[2])
    ):
        text = article.title if field == "title" else article.text
        if field not in sentences:
            # A headline is read whole: its second sentence often makes no sense without the first.
            sentences[field] = (
                [(0, len(text))] if field == "title" else split_sentences(readable[field], pack)
            )
        first, last = sentence_around(text, sentences[field], start, end)
        yield Find(
            row, person.name, field, start, end, text[start:end], match, text[first:last], start - first
        )


def _readable(text: str) -> str:
    return _MARKUP.sub(_blank, text) if "<" in text or "&" in text else text


def _blank(markup: re.Match[str]) -> str:
    """As many spaces, so that the offsets hold; line breaks where the markup ends a paragraph."""
    return ("\n" if markup["block"] else " ") * len(markup[0])


def model_rows(
    mentions: pl.DataFrame, people: Sequence[Person], foreign: Collection[int] = ()
) -> Iterator[Target]:
    """Each mention in its sentence. The model hides a name's other forms, but cannot know its aliases.

    Nor does it know the forms in the languages of the `foreign` rows. In both cases the person's other
    mentions in the sentence are respelt as this one.
    """
    aliased = {person.name for person in people if person.aliases}
    if not (aliased or foreign):
        rows = mentions.select("sentence", "offset", end=pl.col("surface").str.len_chars() + pl.col("offset"))
        yield from map(Target._make, rows.iter_rows())
        return
    spans = pl.concat_list("offset", pl.col("surface").str.len_chars() + pl.col("offset"))
    sentence = ["row", "person", "field", pl.col("start") - pl.col("offset"), "sentence"]
    rows = mentions.select(
        "row", "person", "sentence", "surface", "offset", spans.implode().over(sentence).alias("all")
    )
    for row, person, text, surface, offset, together in rows.iter_rows():
        own = offset
        for start, end in reversed(together) if person in aliased or row in foreign else ():
            text = text[:start] + surface + text[end:]
            offset += len(surface) - (end - start) if start < own else 0
        yield Target(text, offset, offset + len(surface))


def sentence_around(text: str, sentences: list[tuple[int, int]], start: int, end: int) -> tuple[int, int]:
    """The sentence that holds the span, cut at spaces to a window if it runs on."""
    first = sentences[bisect_right(sentences, (start, len(text))) - 1][0]
    last = sentences[bisect_right(sentences, (end - 1, len(text))) - 1][1]
    if start - first > _CHARACTERS_EACH_SIDE:
        first = start - len(re.sub(r"^\S*\s*", "", text[start - _CHARACTERS_EACH_SIDE : start]))
    if last - end > _CHARACTERS_EACH_SIDE:
        last = max(text.rfind(" ", end, end + _CHARACTERS_EACH_SIDE), end)
    return first, last
