"""Files into a project, and a project into files."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from renome.annotation import projects
from renome.annotation.formats import doccano, label_studio, tables
from renome.annotation.projects import Project
from renome.annotation.records import corpus_of, records_of, store
from renome.errors import RenomeError, check_choice
from renome.progress import note
from renome.storage.columns import ReadOptions
from renome.storage.outputs import save_table, staged
from renome.storage.tables import Row, Source, frame_of, is_path
from renome.storage.workspace import Record, Workspace
from renome.text.detecting import given_or_guessed

FORMATS = ("corpus", "answers", "stsanno", "doccano", "label-studio")


def start_project(
    workspace: Workspace,
    name: str,
    records: list[Record],
    *,
    task: str,
    lang: str | None = None,
    labels: Sequence[str] = (),
    overlap: int = 1,
    calibration: int = 0,
    repeats: float = 0,
    hide_names: bool = False,
) -> Project:
    """`calibration` items, drawn at random, come first and go to everyone."""
    lang = given_or_guessed(lang, (str(record.get("text") or "") for record in records))
    with workspace.transaction():
        project = projects.create(workspace, name, task, lang, labels)
        added = add_records(project, records)
        rows = workspace.rows("SELECT id, calibration FROM items WHERE project = ? ORDER BY id", project.id)
        if not 0 <= calibration <= len(rows):
            raise RenomeError(f"There are {len(rows):,} items; choose a calibration round of no more.")
        drawn = {row["id"] for row in rows if row["calibration"]}
        drawn |= {row["id"] for row in random.Random(0).sample(rows, calibration)}
        order = enumerate(sorted((row["id"] for row in rows), key=lambda item: item not in drawn), start=1)
        places = [(place, item in drawn, item) for place, item in order]
        workspace.run_many("UPDATE items SET position = ?, calibration = ? WHERE id = ?", places)
        settings = project._replace(
            overlap=overlap, repeats=repeats, hide_names=hide_names, calibrating=calibration > 0
        )
        project = projects.configure(settings)
    note(added)
    return project


def add_records(project: Project, records: list[Record]) -> str:
    """Returns what was added, in words."""
    counts = store(project, records)
    said = f"Added {counts['items']:,} items and {counts['answers']:,} answers."
    return said + f" {counts['conflicts']:,} answers differ from those already given, which stay." * bool(
        counts["conflicts"]
    )


def read_records(sources: Sequence[Source], task: str, options: ReadOptions) -> list[Record]:
    records = [record for source in sources for record in _read(source, task, options)]
    if not records:
        raise RenomeError("There is nothing to annotate; check the files.")
    return records


def _read(source: Source, task: str, options: ReadOptions) -> Iterator[Record]:
    path = Path(source) if is_path(source) else None
    if path and path.is_dir():
        return (
            r
            for file in sorted([*path.glob("*.jsonl"), *path.glob("*.json")])
            for r in _read(file, task, options)
        )
    if path and path.is_file() and not options.columns:
        if path.suffix.lower() == ".json":
            return label_studio.read_label_studio(path, task)
        if doccano.is_doccano(path):
            return doccano.read_doccano(path, task)
        if (
            task == "similarity"
            and path.suffix.lower() == ".txt"
            and tables.is_stsanno(path, options.encoding)
        ):
            return tables.read_stsanno(path, options.encoding)
    return tables.read_table(source, task, options)


def write_project(project: Project, out: Path, kind: str) -> None:
    """`out` is a folder for doccano and Label Studio, and a file for the others."""
    check_choice("format", kind, FORMATS)
    if kind in ("corpus", "answers"):
        records = corpus_of(project) if kind == "corpus" else records_of(project)
        return save_table(frame_of([Row(0, {}, record) for record in records]), out)
    if kind == "stsanno":
        out, files = out.parent, {out.name: tables.stsanno_text(project)}
    elif kind == "doccano":
        files = doccano.doccano_files(records_of(project), project.task)
    else:
        files = label_studio.label_studio_files(records_of(project), project)
    with staged(out) as stage:
        for name, text in files.items():
            (stage / name).write_text(text, encoding="utf-8")
