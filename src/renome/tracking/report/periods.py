"""Periods on the calendar and along a chart's axis, and how the report words them."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from renome.tracking.tallies import Period

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONGEST_GAP = 12  # periods with no article at all; a longer gap is drawn as a break
_TICKS = 5


class Tick(NamedTuple):
    x: float
    label: str


def day_name(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def last_day(start: date, period: Period) -> date:
    if period == "month":
        return (start + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return start + timedelta(days=6 if period == "week" else 0)


def span_name(first: date, last: date, period: Period) -> str:
    """The periods that start on `first` to `last`, in few words: `3–9 Jan 2023`."""
    if period == "month":
        ends = [f"{_MONTHS[day.month - 1]} {day.year}" for day in (first, last)]
        return ends[0] if first == last else " – ".join(ends)
    last = last_day(last, period)
    if first.year != last.year:
        return f"{day_name(first)} – {day_name(last)}"
    if first.month != last.month:
        return f"{first.day} {_MONTHS[first.month - 1]} – {day_name(last)}"
    return day_name(last) if first == last else f"{first.day}–{day_name(last)}"


class TimeAxis:
    """Places the periods that have articles, in per cent of the chart's width."""

    def __init__(self, starts: Sequence[date], period: Period) -> None:
        slots, breaks = [0], []
        for earlier, later in pairwise(starts):
            gap = round((later - earlier).days / {"day": 1, "week": 7, "month": 30.44}[period])
            if gap > _LONGEST_GAP:
                breaks.append(slots[-1] + 1.5)
            slots.append(slots[-1] + (3 if gap > _LONGEST_GAP else gap))
        self.step = 100 / (slots[-1] + 1)
        self.x = {start: (slot + 0.5) * self.step for start, slot in zip(starts, slots, strict=False)}
        self.breaks = [(slot + 0.5) * self.step for slot in breaks]
        self.ticks: list[Tick] = []
        for start, x in self.x.items():
            if not self.ticks or x - self.ticks[-1].x >= 100 / _TICKS:
                month = _MONTHS[start.month - 1]
                self.ticks.append(
                    Tick(x, f"{month} {start.year}" if period == "month" else f"{start.day} {month}")
                )
