"""What a watcher should be told: shifts beyond chance, and sources that have stopped working."""

from datetime import date
from math import log2
from typing import Any

import polars as pl

from renome.collecting import store
from renome.storage.workspace import Workspace
from renome.tracking.result import Tracking
from renome.tracking.shifts import FALSE_ALARM_RATE, Shift, find_shifts


def look_level(number: int) -> float:
    """The level of the look with this number, from 1. All together come to the report's false-alarm rate."""
    return FALSE_ALARM_RATE * (1 / log2(number + 1) - 1 / log2(number + 2))


def look(workspace: Workspace, tracking: Tracking, today: date) -> list[dict[str, Any]]:
    """Test the days that are over, and give the shifts that are flagged for the first time.

    A look counts only if it sees other data than the last. A flag stays while its shift is beyond chance.
    """
    past = tracking.verdicts.filter(pl.col("date") < today)
    shifts, tried = find_shifts(past, tracking.period)
    seen = [tracking.period, int(past.select("article", "person", "label").hash_rows(0).sum())]
    with workspace.transaction():
        state = workspace.setting("looks", {"count": 0, "seen": None, "flags": []})
        count = state["count"] + bool(tried and seen != state["seen"])
        flags, new = [], []
        for shift in shifts:
            known = any(_same(shift, flag) for flag in state["flags"])
            if shift.p <= (FALSE_ALARM_RATE if known else look_level(max(count, 1))):
                flags.append({"person": shift.person, "turn": str(shift.turn), "change": shift.change})
                flags[-1]["by_outlets"] = shift.explained_by_outlets
                new += [] if known else flags[-1:]
        workspace.set("looks", {"count": count, "seen": seen, "flags": flags})
    return new


def shift_line(flag: dict[str, Any]) -> str:
    doubt = ", though the mix of outlets may explain it" if flag["by_outlets"] else ""
    way = "up" if flag["change"] > 0 else "down"
    return (
        f"{flag['person']} is {way} by {abs(flag['change']):.2f} from {flag['turn']}, beyond chance{doubt}."
    )


def shift_lines(workspace: Workspace) -> list[str]:
    return [shift_line(flag) for flag in workspace.setting("looks", {"flags": []})["flags"]]


def source_lines(workspace: Workspace) -> list[str]:
    troubled = (source for source in store.sources(workspace) if source["trouble"])
    return [f"The source {source['address']} is not working: {source['trouble']}." for source in troubled]


def _same(shift: Shift, flag: dict[str, Any]) -> bool:
    within = str(shift.first) <= flag["turn"] <= str(shift.last)
    return bool(shift.person == flag["person"] and within and shift.change * flag["change"] > 0)
