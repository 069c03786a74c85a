"""Label Studio's JSON tasks, with the labelling config that shows them."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from renome.annotation.formats.doccano import from_utf16
from renome.annotation.projects import Project
from renome.annotation.records import ANSWER, PLACE
from renome.annotation.tasks import PORTRAYING, SPAN_KINDS, choices
from renome.errors import RenomeError
from renome.storage.tables import parse_json
from renome.storage.workspace import Record

_TEXT_AREAS = ("note", "corrected")
_KEPT_IN_META = ("annotator", "team", "guided", "repeat")  # Label Studio knows its own users only


def label_studio_files(records: list[Record], project: Project) -> dict[str, str]:
    tasks = []
    for _, rows in groupby(records, lambda record: record["item"]):
        given = list(rows)
        data = {key: cell for key, cell in given[0].items() if key not in ANSWER and cell is not None}
        if project.task in PORTRAYING:
            data["marked"] = data["text"][data["start"] : data["end"]]
        given = [record for record in given if record["annotator"]]
        meta = {"renome": [{key: record[key] for key in _KEPT_IN_META} for record in given]}
        tasks.append(
            {"data": data, "meta": meta, "annotations": [_annotation(r, project.task) for r in given]}
        )
    return {"tasks.json": json.dumps(tasks, ensure_ascii=False, indent=1), "config.xml": _config(project)}


def read_label_studio(path: Path, task: str) -> Iterator[Record]:
    try:
        for number, entry in enumerate(parse_json(path.read_text(encoding="utf-8-sig")), start=1):
            item = {"item": entry.get("id")} | entry["data"] | {PLACE: f"Task {number} of {path.name}"}
            item["text"] = str(item.pop("text1", item.get("text", "")))
            item.pop("marked", None)
            annotations, known = entry.get("annotations") or [], (entry.get("meta") or {}).get("renome", [])
            for i, annotation in enumerate(annotations):
                yield item | _answer(annotation, item["text"], task) | (known[i] if i < len(known) else {})
            if not annotations:
                yield item
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise RenomeError(
            f"{path.name} is not Label Studio's JSON for the task {task}; export it as JSON."
        ) from error


def _annotation(record: Record, task: str) -> Record:
    def result(name: str, kind: str, **value: Any) -> Record:
        return {"from_name": name, "to_name": "text", "type": kind, "value": value}

    label, text = record["label"], record["text"]
    results = [result(name, "textarea", text=[record[name]]) for name in _TEXT_AREAS if record[name]]
    if label and task == "spans":
        spans = json.loads(label)
        results += [
            result("spans", "labels", start=s, end=e, text=text[s:e], labels=[k]) for s, e, k in spans if e
        ]
        if extern := [kind for _, end, kind in spans if not end]:
            results.append(result("label", "choices", choices=extern))
    elif label:
        results.append(result("label", "choices", choices=[label]))
    return {"result": results, "lead_time": record["seconds"], "was_cancelled": label is None}


def _answer(annotation: Record, text: str, task: str) -> Record:
    user, spans, chosen = annotation.get("completed_by"), [], []
    name = user.get("email") or user.get("id") if isinstance(user, dict) else user
    answer = {"annotator": str(name or "Label Studio"), "seconds": annotation.get("lead_time")}
    for result in annotation["result"]:
        value = result["value"]
        chosen += value.get("choices", []) + [value[key] for key in ("rating", "number") if key in value]
        if result["type"] == "textarea":
            answer["corrected" if result["from_name"] == "corrected" else "note"] = "\n".join(value["text"])
        if result["type"] == "labels":
            ends = value["start"], value["end"]
            if "text" in value and text[slice(*ends)] != value["text"]:  # some versions count in UTF-16
                ends = from_utf16(text, ends[0]), from_utf16(text, ends[1])
            spans += [[*ends, kind] for kind in value["labels"]]
    if annotation.get("was_cancelled"):
        return answer | {"label": None, "postponed": True}
    [label] = [json.dumps(spans + [[0, 0, kind] for kind in chosen])] if task == "spans" else chosen or [None]
    return answer | {"label": label}


def _config(project: Project) -> str:
    view, spans = Element("View"), project.task == "spans"
    if project.task in PORTRAYING:
        SubElement(view, "Header", value="$marked")
    for name in ("text", "text2") if project.task == "similarity" else ("text",):
        SubElement(view, "Text", name=name, value=f"${name}")
    if spans:
        marks = SubElement(view, "Labels", name="spans", toName="text")
        for kind in SPAN_KINDS[:4]:
            SubElement(marks, "Label", value=kind)
    options = SubElement(
        view, "Choices", name="label", toName="text", choice="multiple" if spans else "single"
    )
    for choice in choices(project.task, project.labels)[4 * spans :]:
        SubElement(options, "Choice", value=choice.label, hotkey=choice.key)
    for name in _TEXT_AREAS:
        SubElement(view, "TextArea", name=name, toName="text", placeholder=name)
    indent(view)
    return tostring(view, "unicode") + "\n"
