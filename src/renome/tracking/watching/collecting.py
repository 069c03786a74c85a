"""`collect`: fetches what is new and, in a workspace with people, scores only that."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from os import PathLike
from pathlib import Path

import polars as pl

from renome.collecting import store
from renome.collecting.commands import Manners, Sources, as_list, collect_table, fetch, span_of
from renome.collecting.gathering import Outcome
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.tables import Source
from renome.storage.workspace import Workspace
from renome.text.names import Person
from renome.text.packs import language_code
from renome.tracking.people_file import gather
from renome.tracking.watching import alerts
from renome.tracking.watching.watch import Watch, change_people, people_of


@dataclass(frozen=True)
class Collected:
    """`articles` is the table, where no workspace was given. `flags` are lines for a person to read."""

    sources: list[Outcome]
    flags: list[str] = field(default_factory=list)
    scored: int = 0  # sentences
    articles: pl.DataFrame | None = None

    @property
    def new(self) -> int:
        return sum(source.new for source in self.sources)

    @property
    def failed(self) -> bool:
        return bool(self.sources) and all(source.error and not source.new for source in self.sources)


def collect(
    sources: Sources = (),
    *,
    out: str | PathLike[str] | None = None,
    workspace: str | PathLike[str] | None = None,
    person: str | Person | Iterable[str | Person] = (),
    people: Source | None = None,
    people_encoding: str = "utf-8",
    drop: Sequence[str] = (),
    model: str | PathLike[str] | None = None,
    lang: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    follow: bool | None = None,
    delay: float = 1.0,
    timeout: float = 30.0,
) -> Collected:
    """Turn feeds, sites, sitemaps, pages and saved files into articles.

    A `workspace` remembers the sources, people, `model` and `lang`, and forgets those in `drop`. With
    `follow`, the pages that feeds link to are fetched; by default, only for feeds on the web.
    """
    named, span, manners = as_list(sources), span_of(since, until), Manners(delay, timeout)
    watched = gather(person, people, people_encoding, required=False)
    if workspace is None:
        if watched or drop or model or lang:
            raise RenomeError("People, models and languages belong to a workspace; give --workspace FILE.")
        if not named:
            raise RenomeError(
                "There is nothing to collect; give a feed's address, a site's, or a saved file."
            )
        table, outcomes = collect_table(named, None if out is None else Path(out), span, follow, manners)
        return Collected(outcomes, _failures(outcomes), articles=table)
    if out is not None:
        raise RenomeError("Give --out or --workspace, not both; renome track WORKSPACE makes its report.")
    if not named and (any(span) or follow is not None):
        raise RenomeError("--since, --until and --follow apply to the sources named with them; name one.")
    with Workspace(workspace, create=bool(named or watched)) as opened, opened.alone():
        with opened.transaction():
            names = [name for name in drop if not store.drop_source(opened, name.strip())]
            change_people(opened, watched, names)
            for source in named:
                store.add_source(opened, source, span, follow)
            if lang:
                opened.set("lang", language_code(lang))
            if model:
                opened.set("model", Watch(opened, model=model).scorer.choice)
        return update(opened, manners)


def update(workspace: Workspace, manners: Manners | None) -> Collected:
    """With no `manners`, nothing is fetched."""
    outcomes = fetch(workspace, manners) if manners else []
    kept = {source["address"] for source in store.sources(workspace)}
    flags = _failures(o for o in outcomes if o.source not in kept) + alerts.source_lines(workspace)
    if not people_of(workspace):
        return Collected(outcomes, flags)
    watch = Watch(workspace)
    watch.read_new()
    if watch.has_articles:
        tracking = watch.tracking()
        for line in (*tracking.intake.problems(), *tracking.warnings):
            note(line)
        flags = [*map(alerts.shift_line, alerts.look(workspace, tracking, date.today())), *flags]
    return Collected(outcomes, flags, watch.newly_scored)


def keep_collecting(
    workspace: Path, minutes: float, manners: Manners, tell: Callable[[Collected], None]
) -> None:
    """Until interrupted. A round that fails does not end the watch."""
    while True:
        time.sleep(60 * minutes)
        try:
            tell(collect(workspace=workspace, delay=manners.delay, timeout=manners.timeout))
        except RenomeError as error:
            note(f"Error: {error}")


def _failures(outcomes: Iterable[Outcome]) -> list[str]:
    return [f"The source {one.source} is not working: {one.error}." for one in outcomes if one.error]
