"""What `track` found, as tables and as files."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from renome.evaluation.metrics import score
from renome.portrayal.base import LABELS
from renome.storage.outputs import staged
from renome.storage.writing import FORMATS, write_table
from renome.text.names import Person
from renome.tracking import tallies
from renome.tracking.intake import Intake
from renome.tracking.scoring import article_rule
from renome.tracking.shifts import Shift, find_shifts

REPORT = "report.html"
TABLES = ("mentions", "articles", "timeline", "summary", "groups", "names")
_PROBABILITIES = [f"p_{label}" for label in LABELS]
_ARTICLE = ["article", "date", "outlet", "url"]


def file_names(table_format: str) -> list[str]:
    return [REPORT, *(f"{table}.{table_format}" for table in TABLES)]


@dataclass(frozen=True, repr=False)
class Tracking:
    """The tables `mentions`, `articles`, `timeline`, `summary`, `groups` and `names` are Polars frames."""

    people: list[Person]
    period: tallies.Period
    intake: Intake
    model: dict[str, Any]  # the card of the model that scored the sentences
    warnings: list[str]
    scored: pl.DataFrame  # the counted finds of `Search`, with their labels
    left_out: pl.DataFrame  # the others
    volume: pl.DataFrame
    forms: dict[str, list[str]]
    events_by_model: bool = False
    truths: pl.Series | None = None  # of `verdicts`, where a random sample of them was annotated
    corrections: int = 0  # mentions that a user has relabelled or struck out
    lead_only: int = 0  # collected articles of which no more could be had
    fiction: bool = False

    def __repr__(self) -> str:
        return f"Tracking({len(self.people)} people, {self.scored.height} mentions)"

    @property
    def mentions(self) -> pl.DataFrame:
        found = ["person", "field", "start", "end", "surface", "match", "sentence", "label"]
        return self.scored.select(*_ARTICLE, *found, *_PROBABILITIES)

    @property
    def articles(self) -> pl.DataFrame:
        return self.verdicts.select(*_ARTICLE, "title", "person", "story", "event", "mentions", "label")

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        """A labelled row per article and person."""
        return _by_article(self.scored, "person")

    @cached_property
    def checked(self) -> pl.DataFrame:
        return self.verdicts if self.truths is None else self.verdicts.with_columns(truth=self.truths)

    @cached_property
    def accuracy(self) -> dict[str, Any] | None:
        """The model's scores on the annotated sample."""
        if self.truths is None:
            return None
        labelled = self.checked.drop_nulls("truth")
        chosen = np.equal.outer(labelled["label"].to_numpy(), LABELS).astype(float)
        return score(labelled["truth"].to_list(), chosen, LABELS, labelled["story"].to_list())

    @cached_property
    def timeline(self) -> pl.DataFrame:
        return self._in_order(tallies.timeline(self.checked, self.volume, self.period))

    @cached_property
    def summary(self) -> pl.DataFrame:
        """Each person over the whole span, undated articles included, for all outlets and then for each."""
        surname_only = self.scored.group_by("person").agg(
            surname_only=(pl.col("match") == "surname-only").mean()
        )
        overall = tallies.tally(self.checked, ["person"]).join(surname_only, on="person")
        by_outlet = tallies.tally(self.checked.drop_nulls("outlet"), ["person", "outlet"])
        rows = pl.concat([by_outlet, overall], how="diagonal").sort("outlet")
        return self._in_order(rows)

    @cached_property
    def groups(self) -> pl.DataFrame:
        """The same for each group of people. An article that names two of its members counts once."""
        return tallies.tally(self.group_verdicts, ["group"]).sort("group")

    @cached_property
    def group_verdicts(self) -> pl.DataFrame:
        group_of = {person.name: person.group for person in self.people}
        grouped = self.scored.with_columns(
            group=pl.col("person").replace_strict(group_of, return_dtype=pl.String)
        )
        return _by_article(grouped.drop_nulls("group"), "group")

    @cached_property
    def names(self) -> pl.DataFrame:
        """Each form as it was matched or left out, with its count, and then the forms that were generated."""
        finds = pl.concat(
            [table.select("person", form="surface", status="match") for table in (self.scored, self.left_out)]
        )
        seen = (
            finds.group_by(pl.all())
            .len("count")
            .sort("count", "form", "status", descending=[True, False, False])
        )
        made = [(name, form, "generated", None) for name, forms in self.forms.items() for form in forms]
        return self._in_order(pl.concat([seen, pl.DataFrame(made, seen.schema, orient="row")]))

    @property
    def shifts(self) -> list[Shift]:
        """The real shifts, and for a person with none the likeliest that is within chance."""
        return self._shift_search[0]

    @property
    def comparisons(self) -> int:
        """How many comparisons the test of the shifts allows for."""
        return self._shift_search[1]

    @cached_property
    def _shift_search(self) -> tuple[list[Shift], int]:
        return find_shifts(self.verdicts, self.period)

    def write(self, out: str | PathLike[str], table_format: str = "csv") -> Path:
        """Write the report and the tables into a folder, and return the report's path."""
        from renome.tracking.report import render

        with staged(Path(out), replacing=[name for kind in FORMATS for name in file_names(kind)]) as stage:
            for name in TABLES:
                table = getattr(self, name)
                if name != "groups" or table.height:
                    write_table(
                        table.with_columns(pl.col(pl.Float64).round(6)), stage / f"{name}.{table_format}"
                    )
            (stage / REPORT).write_text(render(self, table_format), encoding="utf-8")
        return Path(out) / REPORT

    def _in_order(self, table: pl.DataFrame) -> pl.DataFrame:
        place = {person.name: i for i, person in enumerate(self.people)}
        return table.sort(pl.col("person").replace_strict(place, return_dtype=pl.Int64), maintain_order=True)


def _by_article(mentions: pl.DataFrame, subject: str) -> pl.DataFrame:
    # A sentence that names the person twice has one vote.
    voters = mentions.with_columns(mentions=pl.len().over("row", subject)).unique(
        ["row", "person", "sentence"], keep="first", maintain_order=True
    )
    described = pl.col(*_ARTICLE, "title", "story", "event", "mentions").first()
    return voters.group_by("row", subject, maintain_order=True).agg(described, article_rule(mentions))
