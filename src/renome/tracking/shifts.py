"""Finds where a person's portrayal changed, allowing for every comparison that was tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import hypergeom

from renome.tracking.tallies import FEWEST_STORIES, Period, period_start, tally

FALSE_ALARM_RATE = 0.05  # for a whole report
_CLEARLY_CHANCE = 2.0  # standard errors; the exact test is spared below it
_LEAST_SHARED_WEIGHT = 2.5  # as of one outlet with five articles on each side
_SCORE = pl.col("label").replace_strict({"negative": -1, "neutral": 0, "positive": 1}, return_dtype=pl.Int64)


@dataclass(frozen=True)
class Shift:
    """The periods from `first` up to `turn` against those from `turn` to `last`; each date starts a period.

    `before` and `after` are rows of `tally`. `p` is corrected for all comparisons. `within_outlets` is the
    change with the mix of outlets held still, or None if too few outlets wrote on both sides.
    """

    person: str
    first: date
    turn: date
    last: date
    before: dict[str, Any]
    after: dict[str, Any]
    p: float
    within_outlets: float | None

    @property
    def change(self) -> float:
        return float(self.after["net"] - self.before["net"])

    @property
    def real(self) -> bool:
        return self.p <= FALSE_ALARM_RATE

    @property
    def explained_by_outlets(self) -> bool:
        """Whether less than half of the change is left within the outlets."""
        return bool(
            self.within_outlets is None or self.within_outlets * np.sign(self.change) < abs(self.change) / 2
        )


class _Comparison(NamedTuple):
    z: float
    first: int
    turn: int
    end: int
    before: NDArray[np.int64]  # stories by label
    after: NDArray[np.int64]


def find_shifts(articles: pl.DataFrame, period: Period) -> tuple[list[Shift], int]:
    """Each person's real shifts or else likeliest one, the largest first; and the number of comparisons.

    At each turn between periods, 1, 2, 4, 8... periods before are compared with as many after. A story
    counts once. The test is exact, and Bonferroni's correction covers all people, turns and widths.
    """
    dated = articles.drop_nulls("date").with_columns(period_start(period))
    people = {str(name): rows for (name,), rows in dated.group_by("person", maintain_order=True)}
    counted = {name: _stories_by_period(rows) for name, rows in people.items()}
    comparisons = {name: list(_comparisons(counts)) for name, (_, counts) in counted.items()}
    tried = sum(map(len, comparisons.values()))
    shifts = []
    for name, candidates in comparisons.items():
        periods, chosen = counted[name][0], list[_Comparison]()
        for candidate in sorted(candidates, key=lambda c: -abs(c.z)):
            if any(candidate.first < other.turn < candidate.end for other in chosen):
                continue  # it would only show the same change again
            if chosen and abs(candidate.z) < _CLEARLY_CHANCE:
                break
            p = min(_exact_p(candidate.before, candidate.after) * tried, 1.0)
            if chosen and p > FALSE_ALARM_RATE:
                break
            bounds = periods[candidate.first], periods[candidate.turn], periods[candidate.end - 1]
            shift = _describe(name, people[name], *bounds, p)
            if shift.change * candidate.z < 0:
                continue  # the stories moved one way, and a much-copied one pulled the articles the other
            chosen.append(candidate)
            shifts.append(shift)
            if p > FALSE_ALARM_RATE:
                break
    return sorted(shifts, key=lambda shift: (not shift.real, -abs(shift.change))), tried


def _stories_by_period(rows: pl.DataFrame) -> tuple[list[date], NDArray[np.int64]]:
    # A story takes the period of one copy picked blindly; the earliest would push large stories early.
    blind = rows.sample(fraction=1, shuffle=True, seed=0)
    stories = blind.group_by("story").agg(
        pl.col("period").first(), score=_SCORE.mean().round(mode="half_away_from_zero")
    )
    counts = (
        stories.group_by("period")
        .agg((pl.col("score") == s).sum().alias(str(s)) for s in (-1, 0, 1))
        .sort("period")
    )
    return counts["period"].to_list(), counts.drop("period").to_numpy().astype(np.int64)


def _comparisons(counts: NDArray[np.int64]) -> Iterator[_Comparison]:
    running = np.vstack([np.zeros(3, dtype=np.int64), counts.cumsum(axis=0)])
    for turn in range(1, len(counts)):
        widths = (2**power for power in range(len(counts).bit_length() + 1))
        for first, end in sorted(
            {(max(turn - width, 0), min(turn + width, len(counts))) for width in widths}
        ):
            before, after = running[turn] - running[first], running[end] - running[turn]
            if min(before.sum(), after.sum()) >= FEWEST_STORIES:
                yield _Comparison(_z(before, after), first, turn, end, before, after)


def _z(before: NDArray[np.int64], after: NDArray[np.int64]) -> float:
    (bad, _, good), size = before + after, before.sum() + after.sum()
    variance = ((good + bad) / size - ((good - bad) / size) ** 2) * (1 / before.sum() + 1 / after.sum())
    change = (after[2] - after[0]) / after.sum() - (before[2] - before[0]) / before.sum()
    return float(change / np.sqrt(variance)) if variance > 0 else 0.0


def _exact_p(before: NDArray[np.int64], after: NDArray[np.int64]) -> float:
    """Twice the chance that dealing the same stories to the two sides at random tilts them as far."""
    if _z(before, after) < 0:
        before, after = after, before
    bad, neutral, good = before + after
    polar = np.arange(min(good + bad, after.sum()) + 1)
    chance = np.exp(hypergeom.logpmf(polar, bad + neutral + good, good + bad, after.sum()))
    polar, chance = polar[chance > 1e-30], chance[chance > 1e-30]
    fewest_good = np.ceil((after[2] - after[0] + polar) / 2)
    return 2 * float(chance @ hypergeom.sf(fewest_good - 1, good + bad, good, polar)) if good + bad else 1.0


def _describe(person: str, rows: pl.DataFrame, first: date, turn: date, last: date, p: float) -> Shift:
    rows = rows.filter(pl.col("period").is_between(first, last)).with_columns(later=pl.col("period") >= turn)
    before, after = tally(rows, ["later"]).sort("later").drop("later").to_dicts()
    later = pl.col("later")
    outlets = rows.group_by("outlet").agg(
        change=_SCORE.filter(later).mean() - _SCORE.filter(~later).mean(),
        weight=later.mean() * (~later).sum(),  # Mantel and Haenszel's
    )
    outlets = outlets.drop_nulls("change")
    enough = outlets["weight"].sum() >= _LEAST_SHARED_WEIGHT
    within = float(np.average(outlets["change"], weights=outlets["weight"])) if enough else None
    return Shift(person, first, turn, last, before, after, p, within)
