"""From what was found to the result, with its doubts about the names."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import polars as pl

from renome.text.names import PeopleFinder, Person
from renome.text.names.spotting import Suggestion
from renome.text.packs import pack_for
from renome.tracking.discovery import near_names
from renome.tracking.events import with_events
from renome.tracking.intake import Intake
from renome.tracking.reading import FIND_COLUMNS, Job
from renome.tracking.result import Tracking
from renome.tracking.search import Search
from renome.tracking.tallies import choose_period

Present = Callable[[], Sequence[Suggestion]]  # who is named in the articles; asked only where there is doubt
_OF_ARTICLE = ("article", "date", "outlet", "url", "title", "lang", "story")


def summed_up(
    found: Search, job: Job, card: dict[str, Any], intake: Intake, present: Present, *, quickly: bool = False
) -> Tracking:
    """`quickly` groups the events by their wording alone."""
    counted = pl.col("match").is_in(job.matches)
    # A model that needs no download must not bring one about.
    scored, by_model = with_events(found.finds.filter(counted), use_model="encoder" in card and not quickly)
    left_out = found.finds.select(*FIND_COLUMNS, *_OF_ARTICLE).filter(~counted)
    finders = [PeopleFinder(job.people, pack_for(lang)) for lang in intake.languages]
    return Tracking(
        people=list(job.people),
        period=choose_period(found.volume),
        intake=intake,
        model=card,
        warnings=_without_pack(intake.languages) + _warnings(job.people, found, scored, present),
        scored=scored,
        left_out=left_out.with_columns(pl.col("match").replace("surname-only", "surname alone")),
        volume=found.volume,
        forms={p.name: list(dict.fromkeys(form for f in finders for form in f.forms(p))) for p in job.people},
        events_by_model=by_model,
    )


def _without_pack(languages: Iterable[str]) -> list[str]:
    return [
        f"There is no pack for '{lang}', so only the given forms of the names are found."
        for lang in languages
        if pack_for(lang).folder is None
    ]


def _warnings(people: Sequence[Person], found: Search, mentions: pl.DataFrame, present: Present) -> list[str]:
    """A line for each person who was not found, never named in full, or outnumbered by namesakes."""
    persons = mentions["person"]
    matched, in_full = (set(of.unique()) for of in (persons, persons.filter(mentions["match"] == "full")))
    doubtful = [p.name for p in people if p.name not in (in_full if " " in p.name else matched)]
    named = present() if doubtful else []
    warnings = []
    for name in doubtful:
        near = near_names(name, named)
        hint = f"Did you mean {' or '.join(near)}?" if near else "renome people lists who is named."
        if name in matched:
            warnings.append(
                f"{name} is never named in full, so every match is by surname alone. {hint if near else ''}"
            )
        else:
            warnings.append(f"No mention of {name} was found. {hint}")
    for name in found.outnumbered:
        warnings.append(
            f"Others with the surname of {name} are named far more often, so the bare surname was "
            "left out where an article lacks the full name. "
            "To count it, list the surname as an alias in a people file."
        )
    return [warning.strip() for warning in warnings]
