"""Gathers what the report's templates show."""

from collections import defaultdict
from datetime import timedelta
from importlib.metadata import version
from typing import Any

import polars as pl
from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from renome.portrayal.base import LABELS
from renome.text.packs import LANGUAGE_NAMES
from renome.tracking.report import periods
from renome.tracking.report.events import contrasts
from renome.tracking.report.evidence import MOST_SENTENCES, Evidence
from renome.tracking.result import Tracking
from renome.tracking.shifts import FALSE_ALARM_RATE, Shift
from renome.tracking.tallies import FEWEST_LABELS, FEWEST_STORIES, Period, clearest_gap, period_start
from renome.tracking.typical_words import typical_words

_OUTLETS_SHOWN = 12
_FORMS_SHOWN = 15
_SHIFTS_SHOWN, _CHANCE_SHIFTS_SHOWN = 12, 3
_HEADLINES_SHOWN = 3


def render(
    tracking: Tracking,
    table_format: str = "csv",
    *,
    template: str = "report.html",
    loader: BaseLoader | None = None,
    **values: Any,
) -> str:
    """The dashboard's `template` extends the report, and comes with its own `loader` and `values`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(__package__), *filter(None, [loader])]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "signed": _signed,
        "percent": _percent,
        "counted": _count,
        "day": periods.day_name,
    }
    evidence, period = Evidence(tracking), tracking.period
    dated = tracking.volume.drop_nulls("date")
    environment.globals |= {
        "evidence": evidence,
        "tracking": tracking,
        "LABELS": LABELS,
        "period": period,
        "axis": periods.TimeAxis(sorted(set(dated.select(period_start(period))["period"])), period),
        "span_name": lambda first, last: periods.span_name(first, last, period),
        "days": lambda first, last: (first, periods.last_day(last, period)),
        "previous": lambda start: (
            pl.DataFrame({"date": [start - timedelta(days=1)]}).select(period_start(period)).item()
        ),
    }
    real = [shift for shift in tracking.shifts if shift.real]
    within_chance = [shift for shift in tracking.shifts if not shift.real and shift.change]
    shifts = real[:_SHIFTS_SHOWN] + within_chance[: max(_CHANCE_SHIFTS_SHOWN - len(real), 0)]
    return environment.get_template(template).render(
        **values,
        article_count=tracking.volume["total"].sum(),
        people=_people(tracking, evidence),
        groups=_groups(tracking, evidence),
        events=contrasts(evidence.finds),
        real_shifts=real,
        gap=clearest_gap(tracking.summary.filter(pl.col("outlet").is_null(), ~pl.col("thin")).to_dicts()),
        shifts=[(shift, _headlines(shift, evidence, period)) for shift in shifts],
        first_day=dated["date"].min(),
        last_day=dated["date"].max(),
        outlet_count=tracking.volume["outlet"].drop_nulls().n_unique(),
        languages={code: LANGUAGE_NAMES.get(code, code) for code in tracking.intake.languages},
        table_format=table_format,
        version=version("renome"),
        limits={
            "stories": FEWEST_STORIES,
            "labels": FEWEST_LABELS,
            "sentences": MOST_SENTENCES,
            "false_alarms": FALSE_ALARM_RATE,
        },
    )


def _people(tracking: Tracking, evidence: Evidence) -> list[dict[str, Any]]:
    """Everything about each person, in the user's order."""
    overall = {row["person"]: row for row in tracking.summary.filter(pl.col("outlet").is_null()).to_dicts()}
    outlets = tracking.summary.drop_nulls("outlet").sort("articles", descending=True, maintain_order=True)
    forms = evidence.finds.group_by("person", "match", "surface", counted=pl.col("label").is_not_null()).agg(
        "id"
    )
    forms = forms.sort(pl.col("id").list.len(), "surface", "match", descending=[True, False, False])
    parts = {
        "timeline": _by_person(tracking.timeline.filter(pl.col("outlet").is_null())),
        "outlets": _by_person(outlets),
        "words": _by_person(typical_words(tracking.scored)),
        "forms": _by_person(forms),
    }
    people = []
    for person in tracking.people:
        own = {name: rows[person.name] for name, rows in parts.items()}
        matches: dict[tuple[bool, str], dict[str, Any]] = defaultdict(lambda: {"ids": [], "forms": []})
        for form in own.pop("forms"):
            kind = matches[not form["counted"], form["match"]]
            kind["ids"] += form["id"]
            kind["forms"] += [form] if len(kind["forms"]) < _FORMS_SHOWN else []
        people.append(
            own
            | {
                "name": person.name,
                "overall": overall.get(person.name),
                "outlets": own["outlets"][:_OUTLETS_SHOWN],
                "more_outlets": max(len(own["outlets"]) - _OUTLETS_SHOWN, 0),
                "matches": sorted(matches.items()),
                "generated": tracking.forms[person.name],
            }
        )
    return people


def _groups(tracking: Tracking, evidence: Evidence) -> list[dict[str, Any]]:
    groups = []
    for row in tracking.groups.to_dicts():
        members = [person.name for person in tracking.people if person.group == row["group"]]
        verdicts = tracking.group_verdicts.filter(group=row["group"]).select("row", together="label")
        finds = (
            evidence.finds.drop_nulls("label")
            .filter(pl.col("person").is_in(members))
            .join(verdicts, on="row")
        )
        ids = {label: finds.filter(together=label)["id"].sort().to_list() for label in LABELS}
        groups.append({"figures": row, "members": members, "ids": ids | {None: finds["id"].sort().to_list()}})
    return groups


def _headlines(shift: Shift, evidence: Evidence, period: Period) -> list[dict[str, Any]]:
    """The clearest stories behind a shift: the new ones after it, or the old ones that stopped."""
    label, opposite = ("positive", "negative") if shift.change > 0 else ("negative", "positive")
    span = shift.turn, periods.last_day(shift.last, period)
    if shift.after[label] - shift.before[label] < shift.before[opposite] - shift.after[opposite]:
        label, span = opposite, (shift.first, shift.turn - timedelta(days=1))
    finds = evidence.finds.filter(
        pl.col("date").is_between(*span), person=shift.person, verdict=label, label=label
    )
    clearest = finds.sort(f"p_{label}", "id", descending=True).unique(
        "story", keep="first", maintain_order=True
    )
    return clearest.head(_HEADLINES_SHOWN).to_dicts()


def _by_person(table: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in table.iter_rows(named=True):
        rows[row["person"]].append(row)
    return rows


def _signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _count(number: float, noun: str = "") -> str:
    plural = noun if round(number) == 1 else noun.replace("story", "storie") + "s"
    return f"{round(number):,} {plural}" if noun else f"{round(number):,}"
