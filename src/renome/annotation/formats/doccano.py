"""doccano's JSON Lines, a file for each annotator. It counts in UTF-16, and keeps other keys as metadata."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from renome.annotation.records import PLACE
from renome.annotation.tasks import PORTRAYING
from renome.errors import RenomeError
from renome.storage.columns import ReadOptions, Schema
from renome.storage.tables import read_sound_rows
from renome.storage.workspace import Record

_NO_ONE = "unknown"
_LINES = Schema(("text",), (("text",),))


def to_utf16(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le")) // 2


def from_utf16(text: str, offset: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * offset].decode("utf-16-le", "ignore"))


def doccano_files(records: list[Record], task: str) -> dict[str, str]:
    names: dict[str | None, str] = {None: _NO_ONE}
    files = defaultdict(list)
    for record in records:
        name, label, text = record["annotator"], record["label"], record["text"]
        if name not in names:
            safe = re.sub(r"[^\w-]", "_", name)[:80]
            names[name] = f"{safe}-{len(names)}" if safe.lower() in map(str.lower, names.values()) else safe
        line = {key: cell for key, cell in record.items() if cell is not None} | {
            "label": [label] if label else []
        }
        if task == "spans" and label:
            spans = json.loads(label)
            line["label"] = [[to_utf16(text, s), to_utf16(text, e), kind] for s, e, kind in spans if e]
            line |= {"extern": [kind for _, e, kind in spans if not e]}
        if task == "similarity":
            line |= {"text": f"{text}\n\n{record['text2']}", "text1": text}
        if task in PORTRAYING:
            line["marked"] = text[record["start"] : record["end"]]
        files[f"{names[name]}.jsonl"].append(json.dumps(line, ensure_ascii=False) + "\n")
    return {name: "".join(lines) for name, lines in files.items()}


def is_doccano(path: Path) -> bool:
    first = next(read_sound_rows(path, Schema((), ())), None) if path.suffix.lower() == ".jsonl" else None
    return first is not None and isinstance(first.cells.get("label"), list)


def read_doccano(path: Path, task: str) -> Iterator[Record]:
    for row in read_sound_rows(path, _LINES, ReadOptions()):
        record, place = dict(row.cells), f"Line {row.line} of {path.name}"
        text, labels, extern = (
            record.pop("text1", row.text("text")),
            record.pop("label", []),
            record.pop("extern", None),
        )
        record.pop("marked", None)
        try:
            if task == "spans":
                spans = [[from_utf16(text, s), from_utf16(text, e), kind] for s, e, kind in labels]
                answered = spans or extern is not None or ("annotator" not in record and path.stem != _NO_ONE)
                label = json.dumps(spans + [[0, 0, kind] for kind in extern or ()]) if answered else None
            else:
                [label] = labels or [None]
        except (ValueError, TypeError):
            raise RenomeError(
                f"{place} has labels that do not fit the task {task}; check the file."
            ) from None
        comments = [
            str(c.get("comment", c) if isinstance(c, dict) else c) for c in record.pop("Comments", None) or ()
        ]
        own = {
            "item": record.pop("id", None),
            "annotator": path.stem if label else None,
            "note": "\n".join(comments),
        }
        yield own | record | {"text": text, "label": label, PLACE: place}
