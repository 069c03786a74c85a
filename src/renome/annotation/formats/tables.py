"""Any table of texts, with or without answers, and STSAnno's file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from renome.annotation.projects import Project
from renome.annotation.records import ANSWER, ITEM, PLACE
from renome.annotation.reviewing import judged
from renome.annotation.tasks import PORTRAYING
from renome.errors import RenomeError
from renome.similarity.reading import PAIRS
from renome.storage.columns import ReadOptions, match_columns
from renome.storage.tables import Source, read_lines, read_sound_rows, source_name
from renome.storage.workspace import Record
from renome.text.reading import TEXTS, read_texts
from renome.text.words import places_of

_FIELDS = tuple(name for name in (*ITEM, *ANSWER) if not name.startswith("text"))
_NAMES = {"item": "id", "label": "score", "annotator": "anotator rater coder"}
_ONE_TEXT = replace(
    TEXTS, columns=("text", *_FIELDS, "title", "surface"), more_names={**TEXTS.more_names, **_NAMES}
)
_TWO_TEXTS = replace(
    PAIRS,
    columns=("text1", "text2", *_FIELDS),
    more_names={**PAIRS.more_names, **_NAMES, "text1": f"{PAIRS.more_names['text1']} text"},
)


def read_table(source: Source, task: str, options: ReadOptions) -> Iterator[Record]:
    """Labels with no annotator go under the file's name."""
    rows = (
        read_sound_rows(source, _TWO_TEXTS, options)
        if task == "similarity"
        else read_texts(source, options, _ONE_TEXT)
    )
    for row in rows:
        unread = _unread(tuple(row.cells), task == "similarity", tuple(options.columns.items()))
        record = {heading: row.cells[heading] for heading in unread} | {
            name: row.word(name) for name in _FIELDS
        }
        record |= {name: row.text(name) for name in ("text", "text2", "note", "corrected")}
        record["text"] = row.text("text1") or record["text"]
        if task == "article" and row.word("title") and not record["start"]:
            record["text"] = f"{row.text('title')}\n\n{record['text']}"
        elif row.word("title"):
            record["title"] = row.text("title")
        if "match" in row.cells and (places := places_of(row.text("surface"), record["text"])):
            record["start"], record["end"] = places[0]  # in mentions.csv, offsets count in the article
        if record["label"] and not record["annotator"]:
            # The model's own labels in mentions.csv are no one's answers.
            from_track = {"match", "p_neutral"} <= row.cells.keys() and "item" not in row.cells
            record["annotator"] = None if from_track else Path(source_name(source)).stem
        if task not in PORTRAYING:
            record |= {f"given_{name}": record[name] for name in ("person", "start", "end")}
        if not record["annotator"]:
            record |= {f"given_{name}": record[name] for name in ("note", "team", "corrected", "seconds")}
        yield record | {PLACE: f"Row {row.line} of {source_name(source)}"}


@lru_cache(maxsize=16)
def _unread(headings: tuple[str, ...], two_texts: bool, columns: tuple[tuple[str, str], ...]) -> list[str]:
    read = match_columns(
        headings, _TWO_TEXTS if two_texts else _ONE_TEXT, ReadOptions(dict(columns))
    ).values()
    return [heading for i, heading in enumerate(headings) if i not in read]


def is_stsanno(path: Path, encoding: str) -> bool:
    first = next(read_lines(path, encoding), "").rstrip("\r\n").split("\t")
    return (
        path.suffix.lower() == ".txt"
        and " " in first[-1]
        and (len(first) == 2 or (len(first) == 3 and len(first[0]) < 6))
    )


def read_stsanno(path: Path, encoding: str) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, encoding), start=1):
        *score, first, second = (
            ["", *cells] if len(cells := line.rstrip("\r\n").split("\t")) > 1 else ["", "", ""]
        )
        if line.strip() and (len(cells) > 3 or not second):
            raise RenomeError(f"Line {number} of {path.name} is not a score and two texts; mend it.")
        if line.strip():
            answer = {"postponed": True} if score[-1] == "?" else {"label": score[-1]}
            record = {"text": first, "text2": second, PLACE: f"Line {number} of {path.name}"}
            yield record | (answer | {"annotator": path.stem} if score[-1] else {})


def stsanno_text(project: Project) -> str:
    """It holds one score for a pair: the final one, `?` if that is postponed or disputed, else none."""
    if project.task != "similarity":
        raise RenomeError("STSAnno's file holds only similarity; choose another --format.")
    waiting = {row["item"] for row in project.workspace.rows("SELECT item FROM answers WHERE postponed")}
    lines = []
    for item, own, label in judged(project):
        score = label or ("?" if own or item["id"] in waiting else None)
        lines.append(
            "\t".join(re.sub("[\t\r\n]", " ", cell) for cell in (score, item["text"], item["text2"]) if cell)
        )
    return "\n".join([*lines, ""])
