"""Reads tables of short texts."""

import re
from pathlib import Path

from renome.errors import RenomeError
from renome.storage.columns import ReadOptions, Schema
from renome.storage.tables import Row, Source, as_sources, is_path, read_lines, read_sound_rows, source_name
from renome.text.polar_labels import polar_label

MOST_CHARACTERS = 100_000
_SIGNED = re.compile("[+-][A-Z1]{1,2}s?")


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    """The theses' files have no header: the text is the longest column, and one other holds labels."""
    columns = list(zip(*rows, strict=True))
    text = max(range(len(columns)), key=lambda i: sum(map(len, columns[i])))

    def holds_labels(cells: tuple[str, ...]) -> bool:
        known = [bool(_SIGNED.fullmatch(cell) or polar_label(cell)) for cell in cells]
        recurring = cells[0] in cells[1:] and len(set(cells)) <= len(cells) / 2 and all(cells)
        return (recurring and len(columns) == 2) or (known[0] and sum(known) > len(cells) / 2)

    labels = [i for i, cells in enumerate(columns) if i != text and holds_labels(cells)]
    if len(labels) != 1:
        return None
    return ["text" if i == text else "label" if i in labels else "" for i in range(len(columns))]


TEXTS = Schema(
    ("text",),
    (("text",),),
    mend="name it with --column {}=HEADING, or by its number if there is no header",
    more_names={
        "text": "comment review tweet message post komentar recenze recenzija komentár коментар рецензија",
        "label": "rating stars category kategorie ocena ocjena оцена",
        "group": "thread article document documentid",
        "annotator": "anotator rater coder",
    },
    name_columns=_name_columns,
)


def read_texts(source: Source, options: ReadOptions, schema: Schema = TEXTS) -> list[Row]:
    """A table's rows, or the lines of a .txt file that is not parted by tabs."""
    lines = []
    if (
        is_path(source)
        and Path(source).suffix.lower() == ".txt"
        and Path(source).is_file()
        and not options.columns
    ):
        lines = [
            (n, line.rstrip("\r\n"))
            for n, line in enumerate(read_lines(Path(source), options.encoding), 1)
            if line.strip()
        ]
    if sum("\t" in line for _, line in lines) < len(lines) / 2:
        headed = lines[0][1].strip().lower() == "text"
        rows = [Row(number, {"text": line}, {"text": line}) for number, line in lines[headed:]]
    else:
        rows = list(read_sound_rows(source, schema, options))
    if not rows:
        raise RenomeError(f"{source_name(source)} has no rows; check the file.")
    for row in rows:
        check_length(row, source)
    return rows


def read_plain_texts(sources: Source, options: ReadOptions | None = None) -> list[str]:
    return [
        row.text("text")
        for source in as_sources(sources)
        for row in read_texts(source, options or ReadOptions())
    ]


def check_length(row: Row, source: Source) -> None:
    if len(row.text("text")) > MOST_CHARACTERS:
        raise RenomeError(
            f"Row {row.line} of {source_name(source)} has over {MOST_CHARACTERS:,} characters; split it."
        )
