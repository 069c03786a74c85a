"""Reads tables of marked mentions: `text`, `start`, `end`, and `label` where one is needed."""

from collections.abc import Sequence
from typing import NamedTuple

from renome.errors import RenomeError
from renome.portrayal.hiding import Target
from renome.storage.columns import ReadOptions, Schema
from renome.storage.tables import Row, Source, read_sound_rows, source_name
from renome.text.polar_labels import polar_label
from renome.text.words import places_of

_MARKED = Schema(("text", "start", "end", "surface"), (("text",), ("start",), ("end",)))
_LABELLED = Schema((*_MARKED.columns, "label"), (*_MARKED.required, ("label",)))


class Labelled(NamedTuple):
    targets: list[Target]
    labels: list[str]
    groups: list[str]  # the article where the table names it, else the sentence


def read_marked(source: Source, options: ReadOptions) -> tuple[list[Row], list[Target]]:
    rows = list(read_sound_rows(source, _MARKED, options))
    return rows, [_target(row, source) for row in rows]


def read_labelled(sources: Sequence[Source], options: ReadOptions) -> Labelled:
    found = Labelled([], [], [])
    for source in sources:
        for row in read_sound_rows(source, _LABELLED, options):
            label = polar_label(row.word("label"))
            if label is None:
                raise RenomeError(
                    f"Row {row.line} of {source_name(source)} has the label '{row.word('label')[:30]}'; "
                    "use negative, neutral or positive."
                )
            found.targets.append(_target(row, source))
            found.labels.append(label)
            found.groups.append(str(row.cells.get("article") or row.text("text")))
    if not found.targets:
        raise RenomeError("There are no labelled rows; check the file.")
    return found


def _target(row: Row, source: Source) -> Target:
    text, start, end = row.text("text"), _offset(row, "start"), _offset(row, "end")
    surface = row.text("surface")
    if surface and text[start:end] != surface and places_of(surface, text):
        # In track's own mentions.csv, the offsets count in the whole article and the text is one sentence.
        start, end = places_of(surface, text)[0]
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise RenomeError(
            f"Row {row.line} of {source_name(source)} marks '{row.word('start')[:12]}' to "
            f"'{row.word('end')[:12]}' in {len(text)} characters; "
            "start and end must count characters from 0 and enclose the name."
        )
    return Target(text, start, end)


def _offset(row: Row, name: str) -> int:
    if type(given := row.values.get(name)) is int:
        return given
    number = row.word(name).replace(",", ".").removesuffix(".0")
    return int(number) if number.isdecimal() and len(number) < 10 else -1
