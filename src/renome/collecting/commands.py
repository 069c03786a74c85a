"""Collecting into a workspace or a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from renome.collecting import store
from renome.collecting.articles import COLUMNS
from renome.collecting.documents import checked_sources
from renome.collecting.gathering import Outcome, gather
from renome.collecting.sitemaps import Span
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.outputs import check_table_free, journal_of, save_table
from renome.storage.workspace import Workspace

Sources = str | PathLike[str] | Sequence[str | PathLike[str]]


@dataclass(frozen=True)
class Manners:
    """Seconds between two requests to a host, and for one whole request."""

    delay: float = 1.0
    timeout: float = 30.0


_ALWAYS, _USUAL = Span(), Manners()


def as_list(sources: Sources) -> list[str]:
    return checked_sources([sources] if isinstance(sources, str | PathLike) else list(sources))


def span_of(since: date | str | None, until: date | str | None) -> Span:
    from renome.collecting.metadata import day_of

    span = Span(day_of(since, "en"), day_of(until, "en"))
    for given, day in zip((since, until), span, strict=True):
        if given and not day:
            raise RenomeError(f"'{given}' is not a day; write it like 2024-05-03.")
    if not span.holds(span.since):
        raise RenomeError("--since is later than --until; swap them.")
    return span


def fetch(workspace: Workspace, manners: Manners, only: Sequence[str] | None = None) -> list[Outcome]:
    """Read the workspace's sources, or `only` some, and tell what each gave."""
    chosen = [source for source in store.sources(workspace) if only is None or source["address"] in only]
    outcomes = gather(workspace, chosen, manners.delay, manners.timeout)
    for outcome in outcomes:
        note(str(outcome))
    return outcomes


def articles_table(workspace: Workspace) -> pl.DataFrame:
    rows = workspace.rows(f"SELECT {', '.join(COLUMNS)} FROM articles ORDER BY date, outlet, url, id")
    stored = pl.DataFrame(rows, COLUMNS | {"date": pl.String, "lead_only": pl.Int8})
    return stored.with_columns(pl.col("date").str.to_date("%Y-%m-%d"), pl.col("lead_only") == 1)


def collect_table(
    sources: list[str],
    out: Path | None = None,
    span: Span = _ALWAYS,
    follow: bool | None = None,
    manners: Manners = _USUAL,
) -> tuple[pl.DataFrame, list[Outcome]]:
    """A table that was collected before is added to."""
    if out is not None:
        check_table_free(out)
    with _journal(out) as journal, journal.alone():
        for source in sources:
            store.add_source(journal, source, span, follow)
        outcomes = fetch(journal, manners, sources)
        table = articles_table(journal)
    if table.is_empty():
        causes = [f"{o.source}: {o.error or ', '.join(o.left_out) or 'nothing in it'}" for o in outcomes]
        raise RenomeError(f"No article was found ({'; '.join(causes[:3])}); check the sources.")
    if out is not None:
        save_table(table, out)
    return table, outcomes


@contextmanager
def _journal(out: Path | None) -> Iterator[Workspace]:
    with TemporaryDirectory() as scratch:
        path = journal_of(out) if out else Path(scratch) / "journal"
        with Workspace(path, create=True) as opened:
            yield opened
