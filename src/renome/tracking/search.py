"""Joins the readings of all parts: repeats, dates, stories, and whose a bare surname is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from renome.storage.dates import DateOrder, parse_days
from renome.text.names import Person
from renome.tracking.intake import EXAMPLES, REPEAT, Intake, Tally
from renome.tracking.reading import Readings
from renome.tracking.stories import story_numbers

UNKNOWN_OUTLET = "(unknown)"
_FEWEST_NAMESAKE_ARTICLES = 3


@dataclass(frozen=True)
class Search:
    """`finds` has a row per word that looked like a tracked name, with its article and its scores.

    Its `row` numbers the articles, whose ids need not be unique.
    """

    finds: pl.DataFrame
    volume: pl.DataFrame  # all articles read, by date and outlet
    outnumbered: list[str]  # people whose bare surname is more likely a namesake's


def search(readings: Readings, people: Sequence[Person], intake: Intake, order: DateOrder | None) -> Search:
    """Fills `intake` in."""
    articles = _usable(readings.articles.with_row_index("row"), intake)
    spelling = pl.col("outlet").first().over(pl.col("outlet").str.to_lowercase())
    # An article with no outlet needs a name for it only beside articles that have one.
    no_outlet = UNKNOWN_OUTLET if (articles["outlet"] != "").any() else None
    articles = articles.join(_dates(articles, intake, order), on=["source", "day"], maintain_order="left")
    articles = articles.with_columns(outlet=spelling.replace("", no_outlet))
    named = articles.drop_nulls("sketch")
    described = named.select(
        "row", "article", "date", "outlet", "url", "title", "lang", story=story_numbers(named)
    )
    volume = articles.group_by("date", "outlet", maintain_order=True).agg(total=pl.len().cast(pl.Int64))
    del articles, named  # a million of them take hundreds of megabytes
    finds = readings.finds.join(described, on="row", maintain_order="left")
    outnumbered = _outnumbered(finds, people)
    doubtful = pl.col("person").is_in(outnumbered) & (pl.col("match") == "surname-only")
    return Search(
        finds.with_columns(match=pl.when(doubtful).then(pl.lit("ambiguous")).otherwise("match")),
        volume,
        outnumbered,
    )


def _usable(rows: pl.DataFrame, intake: Intake) -> pl.DataFrame:
    repeat = pl.when(~pl.col("digest").is_first_distinct()).then(pl.lit(REPEAT))
    rows = rows.with_columns(skipped=pl.coalesce("skipped", repeat))
    skipped = rows.select("skipped", "source", "line").drop_nulls().group_by("skipped", maintain_order=True)
    for reason, count, *places in skipped.agg(pl.len(), pl.col("source", "line").head(EXAMPLES)).rows():
        examples = [f"{intake.sources[source]}, row {line}" for source, line in zip(*places, strict=True)]
        intake.skipped[reason] = Tally(count, examples)
    articles = rows.filter(pl.col("skipped").is_null()).drop("skipped", "digest", "line")
    intake.languages = Counter(dict(articles.group_by("lang", maintain_order=True).len().rows()))
    intake.check_not_empty()
    return articles


def _dates(articles: pl.DataFrame, intake: Intake, order: DateOrder | None) -> pl.DataFrame:
    """Each source's spellings of days with their dates."""
    days = articles.group_by("source", "day", maintain_order=True).len()
    usual = dict(articles.group_by("source").agg(pl.col("lang").mode().min()).rows())
    dates = []
    for (source,), own in days.group_by("source", maintain_order=True):
        name, counts = intake.sources[source], dict(own.select("day", "len").rows())
        for day, parsed in parse_days(counts, usual[source], order, name).items():
            dates.append((source, day, parsed))
            if parsed is None:
                reason, example = (
                    ("the date cannot be read", f"'{day}' in {name}") if day else ("no date", name)
                )
                intake.undated.setdefault(reason, Tally()).add(example, counts[day])
    return pl.DataFrame(dates, {"source": pl.UInt32, "day": pl.String, "date": pl.Date}, orient="row")


def _outnumbered(finds: pl.DataFrame, people: Sequence[Person]) -> list[str]:
    """Those whose namesakes are named in over twice as many articles as they are.

    Headlines do not count, since they spell out the lesser-known bearer of a name. A one-word alias is the
    user's word that the bare name is the person's.
    """
    in_text = (
        finds.select("person", "row", "match", "field")
        .filter(field="text")
        .group_by("person")
        .agg(
            own=pl.col("row").filter(pl.col("match") == "full").n_unique(),
            others=pl.col("row").filter(pl.col("match") == "namesake").n_unique(),
        )
    )
    rare = in_text.filter(pl.col("others") >= _FEWEST_NAMESAKE_ARTICLES, pl.col("others") > 2 * pl.col("own"))
    names = set(rare["person"]) & set(finds["person"].filter(finds["match"] == "surname-only").unique())
    return [p.name for p in people if p.name in names and all(" " in alias for alias in p.aliases)]
