"""A part of a result: some person, outlet and days, and the sentences that hold some words."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import polars as pl

from renome.tracking.people_file import name_key
from renome.tracking.result import Tracking
from renome.tracking.tallies import choose_period
from renome.tracking.watching.corrections import WRONG_MATCH


class Selection(NamedTuple):
    person: str = ""
    outlet: str = ""
    since: date | None = None
    until: date | None = None

    def of(self, tracking: Tracking) -> Tracking:
        if not any(self):
            return tracking
        where = pl.lit(True)
        where &= pl.col("outlet") == self.outlet if self.outlet else True
        where &= pl.col("date") >= self.since if self.since else True
        where &= pl.col("date") <= self.until if self.until else True
        about = where & (pl.col("person") == self.person if self.person else True)
        volume, people = (
            tracking.volume.filter(where),
            [p for p in tracking.people if self.person in ("", p.name)],
        )
        return replace(
            tracking,
            people=people,
            period=choose_period(volume),
            scored=tracking.scored.filter(about),
            left_out=tracking.left_out.filter(about),
            volume=volume,
            forms={person.name: tracking.forms[person.name] for person in people},
            warnings=[line for line in tracking.warnings if self.person in line],
        )


def sentences(tracking: Tracking, words: str = "", label: str = "", article: str = "") -> pl.DataFrame:
    """The counted mentions and those marked wrong, newest first. Case, accents and script do not matter."""
    struck = tracking.left_out.filter(match=WRONG_MATCH).with_columns(correction="match")
    rows = pl.concat([tracking.scored, struck], how="diagonal")
    rows = rows.filter(article=article) if article else rows
    if label:
        rows = rows.filter(
            pl.col("correction").is_not_null() if label == "corrected" else pl.col("label") == label
        )
    if wanted := name_key(words).split():
        plain = map(name_key, rows["sentence"])
        rows = rows.filter(
            pl.Series([all(word in text for word in wanted) for text in plain], dtype=pl.Boolean)
        )
    rows = rows.with_columns(key=pl.concat_str("article", "person", "field", "start", separator="/"))
    return rows.sort("date", "row", descending=True, nulls_last=True, maintain_order=True)
