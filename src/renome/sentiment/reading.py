"""Reads tables of texts, with labels or without."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from renome.errors import RenomeError
from renome.progress import note
from renome.sentiment.views import SCHEME
from renome.storage.columns import ReadOptions
from renome.storage.tables import Source, read_sound_rows, source_name
from renome.text.reading import TEXTS, check_length

_STRAY_SHARE = 0.05  # fewer labels outside the six than this are slips, not a scheme of the user's own
_EXCEL_ERROR = re.compile(r"#(N/A|\w+[?!])")
_SCHEME_AS_TYPED = re.compile(r"([+-]?)(1|m|ns)(s?)")


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[str]
    groups: list[str]  # empty where the table has no such column
    annotators: list[str]


_LABELLED = replace(TEXTS, columns=("text", "label", "group", "annotator"), required=(("text",), ("label",)))


def read_labelled(sources: Sequence[Source], options: ReadOptions) -> Labelled:
    rows = [(row, source) for source in sources for row in read_sound_rows(source, _LABELLED, options)]
    if not rows:
        raise RenomeError("There are no labelled rows; check the file.")
    for row, source in rows:
        check_length(row, source)
        for column in ("text", "label"):
            if not row.word(column):
                raise RenomeError(
                    f"Row {row.line} of {source_name(source)} has an empty {column}; fill or remove it."
                )
        if _EXCEL_ERROR.fullmatch(label := row.word("label")):
            raise RenomeError(
                f"Row {row.line} of {source_name(source)} has Excel's error {label} for a label; "
                "format the column as text, and type it again."
            )
    if gaps := {row.word("label") for row, _ in rows} & {"?", "NA", "N/A"}:
        note(f"The label {min(gaps)} is learnt like any other; remove its rows if it marks a gap.")
    from_excel = any(source_name(source).lower().endswith(".xlsx") for source in sources)
    labels = one_spelling([row.word("label") for row, _ in rows], from_excel)
    strays = [i for i, label in enumerate(labels) if not SCHEME.fullmatch(label)]
    if 0 < len(strays) < max(_STRAY_SHARE * len(labels), 2) and any(
        re.match("[+-][MN]", label) for label in labels
    ):
        row, source = rows[strays[0]]
        raise RenomeError(
            f"Row {row.line} of {source_name(source)} has the unknown label '{labels[strays[0]][:30]}'; use "
            "+1, -1, +M, -M, +NS or -NS, with s after the first four for sarcasm."
        )
    groups, annotators = (
        [row.word(column) or f"row {n}" for n, (row, _) in enumerate(rows)]
        if any(column in row.values for row, _ in rows)
        else []
        for column in ("group", "annotator")
    )
    return Labelled([row.text("text") for row, _ in rows], labels, groups, annotators)


def one_spelling(labels: list[str], from_excel: bool) -> list[str]:
    """Labels that differ only in case are one. Among the six labels, a 1 is a +1 that lost its sign."""
    keys = {
        label: re.sub(r"^(-?\d+)[.,]0$", r"\1", re.sub("[−–]", "-", label.lower())) for label in set(labels)
    }
    usual = {keys[label]: label for label, _ in reversed(Counter(labels).most_common())}
    usual |= {key: key for key in usual if re.fullmatch(r"-?\d+", key)}
    typed = {key: match for key in usual if (match := _SCHEME_AS_TYPED.fullmatch(key.replace(" ", "")))}
    six = "-1" in usual and ("+1" in usual or (from_excel and len(usual) == 2) or {"m", "ns"} & set(usual))
    if six or any(match[1] and match[2] != "1" for match in typed.values()):
        usual |= {key: (m[1] or "+" * (m[2] == "1")) + m[2].upper() + m[3] for key, m in typed.items()}
    return [usual[keys[label]] for label in labels]


def in_spelling_of(known: list[str], labels: list[str]) -> list[str]:
    """A file's labels as a trained model spells them."""
    spellings = {label.lower().removeprefix("+"): label for label in known if label.startswith("+1")}
    spellings |= {label.lower(): label for label in known}
    return [label if label in known else spellings.get(label.lower(), label) for label in labels]
