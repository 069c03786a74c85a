"""`track`: from articles and names to labelled mentions and all that follows from them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

import polars as pl

from renome.errors import RenomeError, check_choice
from renome.progress import note
from renome.storage.columns import ReadOptions
from renome.storage.dates import DateOrder
from renome.storage.outputs import check_free
from renome.storage.tables import Source, as_sources
from renome.storage.writing import FORMATS
from renome.text.names import Person
from renome.text.packs import LANGUAGE_NAMES, language_code
from renome.tracking.articles import ArticleReader
from renome.tracking.discovery import named_people, near_names
from renome.tracking.events import with_events
from renome.tracking.people_file import gather
from renome.tracking.result import Tracking, file_names
from renome.tracking.scoring import ScorerChoice, open_scorer
from renome.tracking.search import MATCHES, Search, model_rows, search
from renome.tracking.tallies import STEPS, Period, choose_period

_ARTICLES_FOR_SUGGESTIONS = 20_000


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
) -> Tracking:
    """Find the people in the articles and measure how they are portrayed.

    `inputs` are tables, folders or data frames. `person` is one name or several, and `people` is a people
    file or more names. With `surname_only=False`, a surname counts only in an article that has the full name.
    `labels` is a workspace with an annotated sample of these articles, which corrects for the model's error.
    """
    check_choice("period", period, (None, *STEPS))
    check_choice("date order", date_order, (None, "dmy", "mdy"))
    check_choice("format", table_format, FORMATS)
    tracked = gather(person, people, people_encoding)
    if out is not None:
        check_free(Path(out), file_names(table_format))
    if labels is not None and not Path(labels).is_file():
        raise RenomeError(f"There is no workspace {labels}; check the path.")
    scorer = open_scorer(model)

    def open_reader() -> ArticleReader:
        options = ReadOptions(columns or {}, encoding, sheet)
        known = scorer.card["languages"]
        return ArticleReader(as_sources(inputs), options, lang and language_code(lang), known, date_order)

    reader = open_reader()
    found = search(reader, tracked)
    languages = ", ".join(LANGUAGE_NAMES.get(code, code) for code in reader.intake.languages)
    for line in (f"Articles read: {reader.intake.articles:,} ({languages}).", *reader.intake.problems()):
        note(line)
    counted = pl.col("match").is_in(MATCHES if surname_only else MATCHES[:2])
    mentions = found.finds.filter(counted)
    warnings = _warnings(tracked, found, mentions, open_reader)
    if mentions.is_empty():
        raise RenomeError(" ".join(warnings))
    for warning in warnings:
        note(warning)
    targets = model_rows(mentions, tracked)
    # A model that needs no download must not bring one about.
    mentions, events_by_model = with_events(mentions, use_model="encoder" in scorer.card)
    result = Tracking(
        people=tracked,
        period=period or choose_period(found.volume),
        intake=reader.intake,
        model=scorer.card,
        warnings=warnings,
        scored=mentions.with_columns(scorer.columns(targets)),
        left_out=found.finds.filter(~counted).with_columns(
            pl.col("match").replace("surname-only", "surname alone")
        ),
        volume=found.volume,
        forms=found.forms,
        events_by_model=events_by_model,
    )
    if labels is not None:
        from renome.tracking.sampling import truths_of

        if scorer.card["name"] not in ("default", "fast"):
            note("If this model was trained on the sample's labels, they cannot correct it; draw a new one.")
        result = replace(result, truths=truths_of(result.verdicts, labels))
    if out is not None:
        result.write(out, table_format)
    return result


def _warnings(
    people: list[Person], found: Search, mentions: pl.DataFrame, open_reader: Callable[[], ArticleReader]
) -> list[str]:
    """A line for each person who was not found, never named in full, or outnumbered by namesakes."""
    matched, in_full = set(mentions["person"]), set(mentions.filter(match="full")["person"])
    doubtful = [p.name for p in people if p.name not in (in_full if " " in p.name else matched)]
    present = named_people(islice(open_reader(), _ARTICLES_FOR_SUGGESTIONS)) if doubtful else []
    warnings = []
    for name in doubtful:
        near = near_names(name, present)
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
