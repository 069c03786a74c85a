"""The sentences that the report's numbers lead to, cut to a sample where there are too many."""

import json
from collections.abc import Iterable
from datetime import date
from typing import Any

import polars as pl
from markupsafe import Markup

from renome.tracking.result import Tracking
from renome.tracking.tallies import period_start

MOST_SENTENCES = 12_000
_LEFT_OUT_EXAMPLES = 25  # for each form


class Evidence:
    """Hands out links while the page is rendered, and then the data that they need.

    Sentences are numbered as in `finds`: the counted mentions, then the left-out ones.
    """

    def __init__(self, tracking: Tracking) -> None:
        self._tracking = tracking
        self._people = {person.name: i for i, person in enumerate(tracking.people)}
        self._lists: list[list[int]] = []
        verdicts = tracking.verdicts.select("row", "person", verdict="label")
        joined = tracking.scored.select("row", "person").join(
            verdicts, on=["row", "person"], maintain_order="left"
        )
        counted = tracking.scored.with_columns(joined["verdict"])  # which shares the other columns' memory
        self.finds = pl.concat([counted, tracking.left_out], how="diagonal").with_row_index("id")
        self.sampled = counted.height > MOST_SENTENCES

    def articles(
        self,
        title: str,
        count: int,
        person: str,
        *,
        outlet: str | None = None,
        label: str | None = None,
        span: tuple[date, date] | None = None,
    ) -> Markup:
        """The attributes of a link to a person's articles."""
        days = span and [day.isoformat() for day in span]
        return _link(
            title=title, count=count, person=self._people[person], outlet=outlet, label=label, days=days
        )

    def sentences(self, title: str, ids: Iterable[int]) -> Markup:
        """The attributes of a link to particular sentences."""
        self._lists.append(list(ids))
        return _link(title=title, count=len(self._lists[-1]), list=len(self._lists) - 1)

    def data(self) -> dict[str, Any]:
        shown = self._sample()
        place = {number: i for i, number in enumerate(shown["id"])}
        articles: dict[int, tuple[int, list[Any]]] = {}
        sentences = []
        for row in shown.iter_rows(named=True):
            described = [
                row["date"] and row["date"].isoformat(),
                row["outlet"],
                row["url"],
                row["title"][:300],
                row["article"][:100],
            ]
            article, _ = articles.setdefault(row["row"], (len(articles), described))
            text, start = row["sentence"], row["offset"]
            parts = [text[:start], row["surface"], text[start + len(row["surface"]) :]]
            confidence = row["label"] and round(100 * row[f"p_{row['label']}"])
            about = [self._people[row["person"]], row["verdict"], row["label"], confidence, row["match"]]
            sentences.append([article, *about, row["field"] == "title", *parts])
        return {
            "people": list(self._people),
            "sampled": self.sampled,
            "articles": [described for _, described in articles.values()],
            "sentences": sentences,
            "lists": [[place[number] for number in ids if number in place] for ids in self._lists],
        }

    def _sample(self) -> pl.DataFrame:
        """Take turns among all the page's numbers, so that even the smallest keeps some of its sentences."""
        deciding = "id", "row", "date", "outlet", "person", "match", "surface", "label", "verdict"
        finds = self.finds.select(deciding).sample(fraction=1, shuffle=True, seed=0)
        counted, turn = pl.col("label").is_not_null(), pl.int_range(pl.len())
        left_out = finds.filter(~counted, turn.over("person", "match", "surface") < _LEFT_OUT_EXAMPLES)
        left_out = left_out.sort(turn.over("person", "match", "surface")).head(MOST_SENTENCES // 4)
        finds = finds.filter(counted)
        if self.sampled:
            finds = finds.sort(pl.col("label") != pl.col("verdict"), maintain_order=True)
            finds = finds.with_columns(period_start(self._tracking.period), depth=turn.over("row", "person"))
            in_lists: dict[int, int] = {}
            for ids in self._lists:
                in_lists |= {number: min(i, in_lists.get(number, i)) for i, number in enumerate(ids[:20])}
            shuffled = pl.col("row").hash(0).rank("dense")
            turns = [
                shuffled.over("person", "verdict", cell) + pl.col("depth") - 1
                for cell in ("period", "outlet")
            ]
            listed = pl.col("id").replace_strict(in_lists, default=None, return_dtype=pl.Int64)
            finds = finds.sort(pl.min_horizontal(*turns, listed), maintain_order=True).head(MOST_SENTENCES)
        return self.finds[pl.concat([finds["id"], left_out["id"]])].sort("date", "row", "id", nulls_last=True)


def _link(**query: Any) -> Markup:
    given = {key: value for key, value in query.items() if value is not None}
    return Markup('href="#sentences" data-query="{}"').format(
        json.dumps(given, ensure_ascii=False, separators=(",", ":"))
    )
