"""The Python twin of `renome agreement`."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from renome.annotation.agreeing.coefficients import (
    LEVELS,
    Floats,
    Places,
    Tallies,
    cohen_kappa,
    pair_alpha,
    pearson,
    weighted_kappa,
)
from renome.annotation.agreeing.cost import ACCEPTABLE, RELIABLE, cost_effectiveness
from renome.annotation.agreeing.ratings import Ratings, number, read_ratings
from renome.errors import RenomeError, check_choice
from renome.progress import note
from renome.sentiment.views import OWN, VIEWS, reading_of, readings
from renome.storage.columns import ReadOptions
from renome.storage.tables import Source

_MOST_ANNOTATORS_PAIRED, _MOST_LABELS_LISTED = 20, 30


class _Coded(NamedTuple):
    """The labels of one view as numbers, which are magnitudes only if `ordered`."""

    items: Places
    annotators: Places
    values: Floats
    labels: dict[str, float]
    ordered: bool

    def tallies(self, annotators: Sequence[int] | None = None) -> Tallies:
        kept = slice(None) if annotators is None else np.isin(self.annotators, annotators)
        return Tallies(self.items[kept], self.values[kept])


def agreement(
    source: Source,
    *,
    view: str | None = None,
    level: str = "nominal",
    annotators: Sequence[str] = (),
    groups: Mapping[str, Sequence[str]] | None = None,
    speeds: Mapping[str, float] | None = None,
    control: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> dict[str, Any]:
    """How far annotators agree: overall, and by view, label, pair, annotator and group.

    `groups` names each group's annotators. With each group's `speeds`, and the `control` group that had no
    guidelines, the others get their ACE. A figure that is undefined is None.
    """
    check_choice("level", level, LEVELS)
    ratings = read_ratings(source, ReadOptions(columns or {}, encoding, sheet), annotators)
    return measure(ratings, view, level, groups or {}, speeds or {}, control)


def measure(
    ratings: Ratings,
    view: str | None,
    level: str,
    groups: Mapping[str, Sequence[str]],
    speeds: Mapping[str, float],
    control: str | None,
) -> dict[str, Any]:
    coded = _coded(ratings, view)
    if level != "nominal" and not coded.ordered:
        raise RenomeError(
            f"The level {level} needs numbers, or negative, neutral and positive; use --level nominal."
        )
    if level == "nominal" and coded.ordered and len(coded.labels) > 3:
        note("The numbers are taken as mere names; --level interval counts a near miss as near.")
    tallies = coded.tallies()
    alpha = tallies.alpha(level)
    in_views = {of: _coded(ratings, of).tallies() for of in readings(ratings.labels) if of != OWN}
    result = {
        "view": view or OWN,
        "level": level,
        "items": int(tallies.numbers.sum()),
        "alpha": alpha,
        "alpha_interval": tallies.alpha_interval(level),
        "reading": _reading(alpha, tallies),
        "percent": tallies.percent(),
        "fleiss_kappa": tallies.fleiss_kappa(),
        "views": {
            of: {"percent": own.percent(), "alpha": own.alpha("nominal")} for of, own in in_views.items()
        },
        "labels": {
            label: Tallies(coded.items, (coded.values == value).astype(float)).alpha("nominal")
            for label, value in coded.labels.items()
            if len(coded.labels) <= _MOST_LABELS_LISTED
        },
        "annotators": {name: _against_rest(coded, i) for i, name in enumerate(ratings.names)},
        "pairs": _pairs(coded, ratings.names, level),
    }
    return result | _groups(coded, ratings.names, level, groups, speeds, control)


def _coded(ratings: Ratings, view: str | None) -> _Coded:
    possible = readings(ratings.labels)
    if view and len(set(ratings.labels)) == 1:
        check_choice("view", view, VIEWS)
    reading = reading_of(ratings.labels, view) if view and len(set(ratings.labels)) > 1 else possible[OWN]
    names = sorted(set(filter(None, reading.values())))
    numbers = [number(name) for name in names]
    polar = readings(names).get("three-way", {}) if not any(name[0] in "+-" for name in names) else {}
    if None in numbers and polar:
        numbers = [float(VIEWS["three-way"].index(str(polar[name]))) for name in names]
    ordered = None not in numbers
    labels = {name: float(numbers[i] or 0) if ordered else float(i) for i, name in enumerate(names)}
    kept = np.array([reading[label] is not None for label in ratings.labels])
    values = np.array([labels[name] for label in ratings.labels if (name := reading[label])])
    return _Coded(ratings.items[kept], ratings.annotators[kept], values, labels, ordered)


def _reading(alpha: float | None, tallies: Tallies) -> str:
    if alpha is None:
        return f"undefined: {'only one label was used' if len(tallies.numbers) else 'no item has two labels'}"
    return "reliable" if alpha >= RELIABLE else "acceptable" if alpha >= ACCEPTABLE else "unreliable"


def _against_rest(coded: _Coded, annotator: int) -> dict[str, Any]:
    own = coded.annotators == annotator
    if not coded.ordered:
        return {"labels": int(own.sum())}
    others, sums = (np.bincount(coded.items, ~own * of)[coded.items[own]] for of in (1.0, coded.values))
    mine, rest = coded.values[own][others > 0], sums[others > 0] / others[others > 0]
    return {
        "labels": int(own.sum()),
        "pearson": pearson(mine, rest),
        "alpha": pair_alpha(mine, rest, "interval"),
    }


def _pairs(coded: _Coded, names: list[str], level: str) -> list[dict[str, Any]]:
    if len(names) > _MOST_ANNOTATORS_PAIRED:
        return []
    table = np.full((len(names), coded.items.max() + 1), np.nan)
    table[coded.annotators, coded.items] = coded.values
    found = []
    for a, b in combinations(range(len(names)), 2):
        one, other = table[[a, b]][:, ~np.isnan(table[a] + table[b])]
        if len(one):
            pair = {
                "annotators": [names[a], names[b]],
                "items": len(one),
                "percent": float(np.mean(one == other)),
            }
            pair |= {"cohen_kappa": cohen_kappa(one, other), "alpha": pair_alpha(one, other, level)}
            more = {"weighted_kappa": weighted_kappa(one, other), "pearson": pearson(one, other)}
            found.append(pair | more if coded.ordered else pair)
    return found


def _groups(
    coded: _Coded,
    names: list[str],
    level: str,
    groups: Mapping[str, Sequence[str]],
    speeds: Mapping[str, float],
    control: str | None,
) -> dict[str, Any]:
    for name in (member for members in groups.values() for member in members):
        check_choice("annotator", name, names)
    if (speeds or control) and not (
        control in speeds and speeds.keys() <= groups.keys() and min(speeds.values()) > 0
    ):
        raise RenomeError("ACE needs --control GROUP, and a --speed above 0 for it and for another --group.")
    places = {group: [names.index(name) for name in members] for group, members in groups.items()}
    within = {}
    for group, members in places.items():
        own = coded.tallies(members)
        within[group] = {"percent": own.percent(), "alpha": own.alpha(level)}
    for group in speeds.keys() - {control}:
        base, alpha = within[str(control)]["alpha"], within[group]["alpha"]
        # From α to three decimals, as in the thesis.
        known = base is not None and alpha is not None
        within[group]["ace"] = (
            cost_effectiveness(round(base or 0, 3), round(alpha or 0, 3), speeds[str(control)], speeds[group])
            if known
            else None
        )
    between = [
        {"groups": [a, b], "alpha": coded.tallies(places[a] + places[b]).alpha(level)}
        for a, b in combinations(places, 2)
    ]
    return {"groups": within, "between_groups": between}
