"""`track`: from articles and names to labelled mentions and all that follows from them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from renome.errors import RenomeError, check_choice
from renome.machine import lazy_collection
from renome.progress import note
from renome.storage.columns import ReadOptions
from renome.storage.dates import DateOrder
from renome.storage.outputs import check_free
from renome.storage.sources import is_workspace
from renome.storage.tables import Source, as_sources
from renome.storage.writing import FORMATS
from renome.text.names import Person
from renome.text.packs import LANGUAGE_NAMES, language_code
from renome.tracking.discovery import people_at_start
from renome.tracking.inputs import tables_of
from renome.tracking.intake import Intake
from renome.tracking.people_file import gather
from renome.tracking.reading import Job
from renome.tracking.result import Tracking, file_names
from renome.tracking.running import Checkpoints, read_locally, resumable
from renome.tracking.scoring import Scorer, ScorerChoice, open_scorer
from renome.tracking.search import search
from renome.tracking.summing_up import summed_up
from renome.tracking.tallies import STEPS, Period


def track(
    inputs: Source | Sequence[Source],
    person: str | Person | Iterable[str | Person] = (),
    *,
    people: Source | Iterable[str | Person] | None = None,
    lang: str | None = None,
    model: ScorerChoice = None,
    out: str | PathLike[str] | None = None,
    labels: str | PathLike[str] | None = None,
    period: Period | None = None,
    surname_only: bool = True,
    table_format: str = "csv",
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    people_encoding: str = "utf-8",
    sheet: str | None = None,
    date_order: DateOrder | None = None,
    cluster: str | None = None,
) -> Tracking:
    """Find the people in the articles and measure how they are portrayed.

    `inputs` are tables, folders, data frames, a workspace, or whatever `collect` reads. `cluster` is the
    address of a Dask scheduler. `person` is one name or several, and `people` is a people file or more
    names. With `surname_only=False`, a surname counts only in an article that has the full name.
    `labels` is a workspace with an annotated sample of these articles, which corrects for the model's error.
    """
    check_choice("period", period, (None, *STEPS))
    check_choice("date order", date_order, (None, "dmy", "mdy"))
    check_choice("format", table_format, FORMATS)
    sources, lang = as_sources(inputs), lang and language_code(lang)
    watched = len(sources) == 1 and is_workspace(sources[0])
    tracked = gather(person, people, people_encoding, required=not watched)
    if out is not None:
        check_free(Path(out), file_names(table_format))
    if labels is not None and not Path(labels).is_file():
        raise RenomeError(f"There is no workspace {labels}; check the path.")
    with lazy_collection(), resumable(None if out is None else Path(out)) as kept:
        if watched:
            from renome.tracking.watching.watch import track_workspace

            result = track_workspace(sources[0], tracked, model, lang, surname_only=surname_only)
        else:
            scorer, options = open_scorer(model), ReadOptions(columns or {}, encoding, sheet)
            job = Job.of(tracked, scorer, lang, surname_only=surname_only)
            result = _track_tables(sources, options, job, scorer, date_order, cluster, kept)
        _tell(result)
        result = replace(result, period=period or result.period)
        if labels is not None:
            from renome.tracking.sampling import truths_of

            if result.model["name"] not in ("default", "fast"):
                note("If this model learnt from the sample's labels, they cannot correct it; draw a new one.")
            result = replace(result, truths=truths_of(result.verdicts, labels))
        if out is not None:
            result.write(out, table_format)
    return result


def _track_tables(
    sources: list[Source],
    options: ReadOptions,
    job: Job,
    scorer: Scorer,
    date_order: DateOrder | None,
    cluster: str | None,
    kept: Checkpoints,
) -> Tracking:
    tables = tables_of(sources, options, intake := Intake())
    present = partial(people_at_start, tables, job.languages)
    if cluster is None:
        found = search(read_locally(tables, job, scorer, kept), job.people, intake, date_order)
        return summed_up(found, job, scorer.card, intake, present)
    from renome.tracking.cluster import connected, read_on_cluster

    with connected(cluster) as client:
        found = search(read_on_cluster(client, tables, job, kept), job.people, intake, date_order)
        return summed_up(found, job, scorer.card, intake, lambda: client.submit(present, pure=False).result())


def _tell(result: Tracking) -> None:
    intake = result.intake
    languages = ", ".join(LANGUAGE_NAMES.get(code, code) for code in intake.languages)
    for line in (f"Articles read: {intake.articles:,} ({languages}).", *intake.problems()):
        note(line)
    if result.scored.is_empty():
        raise RenomeError(" ".join(result.warnings))
    for warning in result.warnings:
        note(warning)
