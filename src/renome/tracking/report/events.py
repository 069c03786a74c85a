"""Picks the events in which outlets portrayed one person most differently."""

from typing import Any

import polars as pl

_EVENTS_SHOWN, _VERSIONS_SHOWN = 5, 5


def contrasts(finds: pl.DataFrame) -> list[dict[str, Any]]:
    """For each, the person, the date, and each version with its outlets and the sentence behind its label."""
    telling = (
        finds.filter(pl.col("label") == pl.col("verdict"), pl.col("story").n_unique().over("event") > 1)
        .drop_nulls(["outlet", "date"])
        .with_columns(sure=pl.max_horizontal("^p_.*$"), lean=pl.col("p_positive") - pl.col("p_negative"))
        .sort("sure", "id", descending=[True, False])
        .unique(["event", "person", "outlet"], keep="first", maintain_order=True)
    )
    events = (
        telling.group_by("event", "person")
        .agg(
            pl.col("date").min(),
            outlets=pl.len(),
            stories=pl.col("story").n_unique(),
            labels=pl.col("verdict").n_unique(),
            gap=pl.col("lean").max() - pl.col("lean").min(),
        )
        .filter(pl.col("stories") > 1)
        .sort(pl.col("labels") > 1, "outlets", "gap", "event", "person", descending=True)
        .unique("event", keep="first", maintain_order=True)
    )
    chosen = events.head(_EVENTS_SHOWN).sort("date", "event").to_dicts()
    for event in chosen:
        rows = telling.filter(event=event["event"], person=event["person"])
        sources = pl.struct("outlet", "url").implode().over("story", "verdict")
        rows = rows.with_columns(sources=sources).unique(
            ["story", "verdict"], keep="first", maintain_order=True
        )
        in_turn = rows.sort(pl.int_range(pl.len()).over("verdict"), maintain_order=True)
        event["rows"] = in_turn.head(_VERSIONS_SHOWN).sort("lean", descending=True).to_dicts()
    return chosen
