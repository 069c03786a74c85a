"""A project as flat records, one for each answer or unanswered item. Every format passes through these."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from renome.annotation.projects import Project, enrol, look_again
from renome.annotation.reviewing import answers, final_label, judged
from renome.annotation.showing import mentions
from renome.annotation.tasks import BOTH, PORTRAYING, checked_label
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.workspace import Record
from renome.text.reading import MOST_CHARACTERS

CONTENT = ("text", "text2", "start", "end", "person")
ITEM = ("item", *CONTENT, "calibration", "settled")
ANSWER = ("annotator", "team", "guided", "label", "postponed", "repeat", "note", "corrected", "seconds")
PLACE = "#place"  # where a record was read, for messages


def records_of(project: Project) -> list[Record]:
    by_item = defaultdict(list)
    for answer in answers(project):
        if answer["label"] is not None or answer["postponed"] or answer["note"] or answer["corrected"]:
            by_item[answer["item"]].append(
                {name: answer["name" if name == "annotator" else name] for name in ANSWER}
            )
    items = project.workspace.rows("SELECT * FROM items WHERE project = ? ORDER BY id", project.id)
    return [
        _described(item) | {"calibration": item["calibration"], "settled": item["settled"]} | answer
        for item in items
        for answer in sorted(by_item[item["id"]], key=lambda a: (a["annotator"], a["repeat"]))
        or [dict.fromkeys(ANSWER)]
    ]


def corpus_of(project: Project) -> list[Record]:
    """The items that have a final label, with the columns that `train` reads."""
    items, rows = judged(project), []
    for item, own, label in items:
        if label is not None:
            row = _described(item)
            if corrected := next((answer["corrected"] for answer in own if answer["corrected"]), None):
                row |= {"text": corrected, "original": item["text"]}
            if project.task == "similarity":
                rows.append(
                    {"text1" if key == "text" else key: cell for key, cell in row.items()}
                    | {"score": float(label)}
                )
            else:
                marks = {a["name"]: json.loads(a["label"]) for a in own if project.task == "spans"}
                row |= {"spans": json.dumps(marks, ensure_ascii=False)} if marks else {}
                rows.append(
                    row | {"label": "neutral" if label == BOTH and project.task != "labels" else label}
                )
    if disputed := sum(bool(one.answers) and one.label is None for one in items):
        note(f"Left out until their disagreement is settled: {disputed:,} items.")
    if not rows:
        raise RenomeError("No item has a final label yet; annotate some, or export --format answers.")
    return rows


def store(project: Project, records: Iterable[Record], *, sampled: bool = False) -> Counter[str]:
    """Add what is new. An item is known by its key or its content, and an answer is never replaced."""
    workspace, counts = project.workspace, Counter[str]()
    with workspace.transaction():
        items = workspace.rows("SELECT * FROM items WHERE project = ?", project.id)
        by_key = {item["key"]: item for item in items}
        by_content, keys = defaultdict(list), dict[tuple[str, int], str]()
        for known in items:
            by_content[tuple(known[name] for name in CONTENT)].append(known)
        for record in records:
            try:
                content = _content(project, record)
                key, file = str(record.get("item") or ""), str(record.get(PLACE, "")).rpartition(" of ")[2]
                file = (
                    file if record.get("calibration") in (None, "") else ""
                )  # an export's files share their ids
                item = by_key.get(key)
                if not item or tuple(item[name] for name in CONTENT) != content:
                    # Files number their items differently, but two ids in one file are two items.
                    item = next(
                        (i for i in by_content[content] if not key or keys.get((file, i["id"]), key) == key),
                        None,
                    )
                if item is None:
                    item = _new_item(
                        project, record, content, _free_key(key, by_key), len(by_key) + 1, sampled
                    )
                    by_key[item["key"]] = item
                    by_content[content].append(item)
                    counts["items"] += 1
                keys.setdefault((file, item["id"]), key)
                if record.get("settled") and not item["settled"]:
                    item["settled"] = final_label(project, str(record["settled"]))
                    workspace.run("UPDATE items SET settled = ? WHERE id = ?", item["settled"], item["id"])
                if record.get("annotator"):
                    counts[_store_answer(project, item, record)] += 1
            except RenomeError as error:
                raise RenomeError(f"{record.get(PLACE, 'An item')}: {error}") from None
        look_again(project)
    return counts


def _described(item: Record) -> Record:
    extra: Record = json.loads(item["extra"])
    return {"item": item["key"]} | {name: item[name] for name in CONTENT if item[name] is not None} | extra


def _content(project: Project, record: Record) -> tuple[Any, ...]:
    text, other, person = (record.get(name) or "" for name in ("text", "text2", "person"))
    if not text.strip() or (project.task == "similarity" and not other.strip()):
        raise RenomeError("a text is empty; fill or remove it.")
    if max(len(text), len(other)) > MOST_CHARACTERS:
        raise RenomeError(f"a text has over {MOST_CHARACTERS:,} characters; split it.")
    if project.task not in PORTRAYING:
        return text, other if project.task == "similarity" else None, None, None, None
    start, end = (
        int(cell) if (cell := str(record.get(name))).isdecimal() else -1 for name in ("start", "end")
    )
    if person and (start < 0 or (project.task == "article" and not record.get("forms"))):
        found = mentions(text, person, project.lang)  # which also refuses a person that is no name
        start, end = found[0] if start < 0 and found else (start, end)
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise RenomeError("no person is marked; give start and end, or a person who is named in the text.")
    return text, None, start, end, person or None


def _free_key(key: object, taken: dict[str, Record]) -> str:
    own = str(key or len(taken) + 1)
    while own in taken:
        own += "+"
    return own


def _new_item(
    project: Project, record: Record, content: tuple[Any, ...], key: str, position: int, sampled: bool
) -> Record:
    extra = {
        name: cell
        for name, cell in record.items()
        if name not in (*ITEM, *ANSWER, PLACE) and cell not in (None, "")
    }
    item = dict(zip(CONTENT, content, strict=True)) | {
        "key": key,
        "project": project.id,
        "position": position,
    }
    item |= {
        "extra": json.dumps(extra, default=str),
        "calibration": _yes(record.get("calibration")),
        "sampled": sampled,
    }
    item["settled"] = None
    return item | {"id": project.workspace.insert("items", **item)}


def _store_answer(project: Project, item: Record, record: Record) -> str:
    workspace, given = (
        project.workspace,
        str(record["label"]) if record.get("label") not in (None, "") else None,
    )
    label = given and checked_label(project.task, project.labels, given, item["text"])
    guided = None if record.get("guided") in (None, "") else _yes(record["guided"])
    annotator = enrol(project, str(record["annotator"]), record.get("team") or None, guided)
    own = {"item": item["id"], "annotator": annotator, "repeat": _yes(record.get("repeat"))}
    known = workspace.row(
        "SELECT * FROM answers WHERE item = ? AND annotator = ? AND repeat = ?", *own.values()
    )
    if known and (known["label"] is not None or label is None):
        return "known" if label in (None, known["label"]) else "conflicts"
    last = workspace.value("SELECT max(number) FROM answers WHERE annotator = ?", annotator) or 0
    number = known["number"] if known else last + 1
    workspace.run(
        "DELETE FROM answers WHERE annotator = ? AND number = ?", annotator, number
    )  # it had no label
    texts = {name: str(record.get(name) or (known[name] if known else "")) for name in ("note", "corrected")}
    try:
        seconds = float(str(record.get("seconds") or 0).replace(",", "."))
    except ValueError:
        raise RenomeError("seconds is not a number; mend it.") from None
    workspace.insert(
        "answers",
        **own,
        **texts,
        number=number,
        label=label,
        postponed=not label and _yes(record.get("postponed")),
        seconds=seconds,
    )
    return "answers"


def _yes(cell: object) -> bool:
    return str(cell).lower() in ("1", "1.0", "true", "yes")
