"""Shares and the net score with its interval, for any grouping of labelled articles."""

from collections.abc import Sequence
from math import comb
from statistics import NormalDist
from typing import Any, Literal

import polars as pl

from renome.portrayal.base import LABELS

Period = Literal["day", "week", "month"]

STEPS: dict[Period, str] = {"day": "1d", "week": "1w", "month": "1mo"}
FEWEST_STORIES = 10  # under this, a figure is thin
FEWEST_LABELS = 30  # under this, a figure stays uncorrected
_Z = 1.959964
_LONGEST_SPAN: dict[Period, int] = {"day": 45, "week": 420}


def tally(articles: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """For each group of rows of `story` and `label`: articles, stories, the shares, net, low, high, thin.

    The interval is Bonett and Price's for a difference of two shares of one sample. Its sample size is
    Kish's effective one, (sum of m)² / sum of m² for stories of m copies, as if copies always agreed.
    """
    copies = pl.col("copies")
    stories = articles.group_by(*by, "story", maintain_order=True).agg(
        pl.len().cast(pl.Int64).alias("copies"),
        *((pl.col("label") == label).sum().alias(label) for label in LABELS),
    )
    groups = stories.group_by(by, maintain_order=True).agg(
        copies.sum().alias("articles"),
        pl.len().cast(pl.Int64).alias("stories"),
        *(pl.col(label).sum() / copies.sum() for label in LABELS),
        (copies.sum() ** 2 / (copies**2).sum()).alias("size"),
    )
    groups = _corrected(groups, articles, by) if "truth" in articles.columns else groups.with_columns(doubt=0)
    size, net = pl.col("size"), pl.col("positive") - pl.col("negative")
    good, bad = ((pl.col(label) * size + 1) / (size + 2) for label in ("positive", "negative"))
    margin = _Z * ((good + bad - (good - bad) ** 2) / (size + 2) + pl.col("doubt")).sqrt()
    return groups.with_columns(
        net=net,
        low=(good - bad - margin).clip(-1, net),
        high=(good - bad + margin).clip(net, 1),
        thin=pl.col("stories") < FEWEST_STORIES,
    ).drop("size", "doubt")


def _corrected(groups: pl.DataFrame, articles: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """Prediction-powered inference (Angelopoulos et al., 2023), from the rows that have a `truth`.

    Each share moves by the model's mean error on them, and `doubt` is the variance of that move in `net`.
    """
    errors = {
        label: (pl.col("truth") == label).cast(int) - (pl.col("label") == label).cast(int) for label in LABELS
    }
    error, count = errors["positive"] - errors["negative"], pl.col("truth").count().cast(int)
    # One made-up error each way, so that a sample with none does not pass for certainty.
    spread = (((error - error.mean()) ** 2).sum() + 2) / (count - 1)
    sample = articles.group_by(by).agg(
        *(own.mean().alias(f"move_{label}") for label, own in errors.items()),
        labelled=count,
        corrected=count >= FEWEST_LABELS,
        doubt=spread * (1 / count - 1 / pl.len()),
    )
    enough = pl.when("corrected")
    moved = {label: (pl.col(label) + enough.then(f"move_{label}").otherwise(0)).clip(0) for label in LABELS}
    return (
        groups.join(sample, on=by, nulls_equal=True, maintain_order="left")
        .with_columns(
            *(pl.col(label).alias(f"model_{label}") for label in LABELS),
            *((share / pl.sum_horizontal(moved.values())).alias(label) for label, share in moved.items()),
            doubt=enough.then("doubt").otherwise(0),
        )
        .drop("^move_.*$")
    )


def clearest_gap(figures: Sequence[dict[str, Any]]) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The rows of `tally` with the highest and the lowest net, if they differ beyond chance.

    Their intervals must stay apart when widened for the number of pairs that they were picked from.
    """
    if len(figures) < 2:
        return None
    lowest, *_, highest = sorted(figures, key=lambda row: row["net"])
    widening = NormalDist().inv_cdf(1 - 0.025 / comb(len(figures), 2)) / _Z
    reach = highest["net"] - highest["low"] + lowest["high"] - lowest["net"]
    return (highest, lowest) if highest["net"] - lowest["net"] > widening * reach else None


def choose_period(volume: pl.DataFrame) -> Period:
    """By the span of the middle 98% of the articles, so that one mistyped year does not decide."""
    dated = volume.drop_nulls("date").sort("date")
    if dated.is_empty():
        return "month"
    passed = dated["total"].cum_sum() / dated["total"].sum()
    first, last = (dated["date"].filter(passed >= share)[0] for share in (0.01, 0.99))
    return next((period for period, days in _LONGEST_SPAN.items() if (last - first).days <= days), "month")


def period_start(period: Period) -> pl.Expr:
    """A week starts on Monday."""
    return pl.col("date").dt.truncate(STEPS[period]).alias("period")


def timeline(articles: pl.DataFrame, volume: pl.DataFrame, period: Period) -> pl.DataFrame:
    """A row per person and period for all outlets together, then one for each outlet.

    `share` is the part of all that period's (and outlet's) articles that name the person.
    """
    dated, totals = (
        table.drop_nulls("date").with_columns(period_start(period)) for table in (articles, volume)
    )
    keys = ["period", "outlet"]

    def with_each_outlet(table: pl.DataFrame) -> pl.DataFrame:
        return pl.concat([table.with_columns(outlet=pl.lit(None, pl.String)), table.drop_nulls("outlet")])

    totals = with_each_outlet(totals).group_by(keys).agg(pl.col("total").sum())
    rows = tally(with_each_outlet(dated), ["person", *keys]).join(totals, on=keys, nulls_equal=True)
    return rows.with_columns(share=pl.col("articles") / pl.col("total")).drop("total").sort("person", *keys)
