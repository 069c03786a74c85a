"""Runs the name finder over the articles, and gives each find its sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import polars as pl

from renome.portrayal.hiding import Target
from renome.progress import with_progress
from renome.text.names import PeopleFinder, Person
from renome.text.packs import pack_for
from renome.text.sentences import split_sentences
from renome.tracking.articles import Article, ArticleReader
from renome.tracking.stories import StoryGrouper

MATCHES = ("full", "resolved", "surname-only")
UNKNOWN_OUTLET = "(unknown)"
_CHARACTERS_EACH_SIDE = 700  # of a sentence that never ends; more than the model reads
_FEWEST_NAMESAKE_ARTICLES = 3

# Feeds and exports often leave some HTML in their texts.
_MARKUP = re.compile(r"&nbsp;|&#160;|</?(?:(?P<block>p|br|div|li|h\d)|a|b|i|em|span|strong)\b[^<>]{0,500}>")

_ARTICLES = {"article": pl.String, "date": pl.Date} | dict.fromkeys(
    ("outlet", "url", "title", "lang"), pl.String
)


class _Find(NamedTuple):
    row: int
    person: str
    field: str
    start: int
    end: int
    surface: str
    match: str
    sentence: str
    offset: int


@dataclass(frozen=True)
class Search:
    """`finds` has a row per word that looked like a tracked name.

    Its `match` is one of MATCHES or the reason for leaving it out, `offset` is the name's place in
    `sentence`, and `row` numbers the articles, whose ids need not be unique.
    """

    finds: pl.DataFrame
    volume: pl.DataFrame  # all articles read, by date and outlet
    forms: dict[str, list[str]]
    outnumbered: list[str]  # people whose bare surname is more likely a namesake's


def search(reader: ArticleReader, people: Sequence[Person]) -> Search:
    finder_for = cache(lambda lang: PeopleFinder(people, pack_for(lang)))
    grouper, kept, finds = StoryGrouper(), list[Article](), list[_Find]()
    for article in with_progress(reader, "Reading"):
        rows = list(_finds(article, finder_for(article.lang), len(kept)))
        if rows:
            finds += rows
            grouper.add(article, next((row.start - row.offset for row in rows if row.field == "text"), None))
            kept.append(article._replace(text=""))
    # An article with no outlet needs a name for it only beside articles that have one.
    no_outlet = UNKNOWN_OUTLET if any(outlet for _, outlet in reader.volume) else None
    described = [(a.id, reader.dates[a.day], a.outlet or no_outlet, a.url, a.title, a.lang) for a in kept]
    articles = pl.DataFrame(described, _ARTICLES, orient="row").with_columns(
        story=pl.Series(grouper.stories([reader.dates[a.day] for a in kept]))
    )
    table = pl.DataFrame(finds, _Find.__annotations__, orient="row")
    table = table.hstack(articles[table["row"]])
    volume = [
        (reader.dates[day], outlet or no_outlet, count) for (day, outlet), count in reader.volume.items()
    ]
    outnumbered = _outnumbered(table, people)
    doubtful = pl.col("person").is_in(outnumbered) & (pl.col("match") == "surname-only")
    return Search(
        table.with_columns(match=pl.when(doubtful).then(pl.lit("ambiguous")).otherwise("match")),
        pl.DataFrame(volume, {"date": pl.Date, "outlet": pl.String, "total": pl.Int64}, orient="row"),
        {
            person.name: list(
                dict.fromkeys(chain(*(finder_for(lang).forms(person) for lang in reader.intake.languages)))
            )
            for person in people
        },
        outnumbered,
    )


def _finds(article: Article, finder: PeopleFinder, row: int) -> Iterator[_Find]:
    fields = {"title": article.title, "text": article.text}
    readable = {field: _MARKUP.sub(_blank, text) for field, text in fields.items()}
    found = finder.find(readable)
    sentences: dict[str, list[tuple[int, int]]] = {}
    for person, field, start, end, match in sorted(
        chain(*found), key=lambda find: (find[1] == "text", find[2])
    ):
        text = fields[field]
        if field not in sentences:
            # A headline is read whole: its second sentence often makes no sense without the first.
            sentences[field] = (
                [(0, len(text))] if field == "title" else split_sentences(readable[field], finder.pack)
            )
        first, last = sentence_around(text, sentences[field], start, end)
        yield _Find(
            row, person.name, field, start, end, text[start:end], match, text[first:last], start - first
        )


def _blank(markup: re.Match[str]) -> str:
    """As many spaces, so that the offsets hold; line breaks where the markup ends a paragraph."""
    return ("\n" if markup["block"] else " ") * len(markup[0])


def model_rows(mentions: pl.DataFrame, people: Sequence[Person]) -> Iterator[Target]:
    """Each mention in its sentence. The model hides a name's other forms, but cannot know its aliases.

    So where a person has aliases, their other mentions in the sentence are respelt as this one.
    """
    aliased = {person.name for person in people if person.aliases}
    spans = pl.concat_list("offset", pl.col("surface").str.len_chars() + pl.col("offset"))
    sentence = ["row", "person", "field", pl.col("start") - pl.col("offset"), "sentence"]
    rows = mentions.select(
        "person", "sentence", "surface", "offset", spans.implode().over(sentence).alias("all")
    )
    for person, text, surface, offset, together in rows.iter_rows():
        own = offset
        for start, end in reversed(together) if person in aliased else ():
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


def _outnumbered(finds: pl.DataFrame, people: Sequence[Person]) -> list[str]:
    """Those whose namesakes are named in over twice as many articles as they are.

    Headlines do not count, since they spell out the lesser-known bearer of a name. A one-word alias is the
    user's word that the bare name is the person's.
    """
    in_text = (
        finds.filter(field="text")
        .group_by("person")
        .agg(
            own=pl.col("row").filter(pl.col("match") == "full").n_unique(),
            others=pl.col("row").filter(pl.col("match") == "namesake").n_unique(),
        )
    )
    rare = in_text.filter(pl.col("others") >= _FEWEST_NAMESAKE_ARTICLES, pl.col("others") > 2 * pl.col("own"))
    names = set(rare["person"]) & set(finds.filter(match="surname-only")["person"])
    return [p.name for p in people if p.name in names and all(" " in alias for alias in p.aliases)]
