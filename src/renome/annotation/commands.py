"""The Python twins of `renome annotate`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from renome.annotation import exchange, projects, reviewing
from renome.annotation.tasks import TASKS
from renome.errors import check_choice
from renome.progress import note
from renome.storage.columns import ReadOptions
from renome.storage.tables import Source, as_sources
from renome.storage.workspace import Workspace

FilePath = str | PathLike[str]
ADDRESS = "http://127.0.0.1:8765"


def new(
    workspace: FilePath,
    project: str,
    sources: Source,
    *,
    task: str = "sentiment",
    lang: str | None = None,
    labels: Sequence[str] = (),
    overlap: int = 1,
    calibration: int = 0,
    repeats: float = 0,
    hide_names: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> None:
    """Make a project of the texts, and the workspace if there is none."""
    check_choice("task", task, TASKS)
    records = exchange.read_records(as_sources(sources), task, ReadOptions(columns or {}, encoding, sheet))
    with Workspace(workspace, create=True) as opened:
        exchange.start_project(
            opened, project, records, task=task, lang=lang, labels=labels, overlap=overlap,
            calibration=calibration, repeats=repeats, hide_names=hide_names,
        )  # fmt: skip


def invite(
    workspace: FilePath,
    project: str,
    name: str,
    *,
    group: str | None = None,
    guided: bool | None = None,
    address: str = ADDRESS,
) -> str:
    """The annotator's personal link, which replaces any earlier one."""
    with Workspace(workspace) as opened:
        return (
            f"{address.rstrip('/')}/a/{projects.admit(projects.find(opened, project), name, group, guided)}/"
        )


def revoke(workspace: FilePath, project: str, name: str) -> None:
    """End an annotator's link. Their answers stay."""
    with Workspace(workspace) as opened:
        projects.shut_out(projects.find(opened, project), name)


def import_(
    workspace: FilePath,
    project: str,
    sources: Source,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> None:
    """Add items and answers from tables, STSAnno, doccano or Label Studio."""
    with Workspace(workspace) as opened:
        found = projects.find(opened, project)
        records = exchange.read_records(
            as_sources(sources), found.task, ReadOptions(columns or {}, encoding, sheet)
        )
        note(exchange.add_records(found, records))


def export(workspace: FilePath, project: str, *, out: FilePath, format: str = "corpus") -> None:
    """`corpus` has the final labels, ready to train on; `answers` has everything."""
    with Workspace(workspace) as opened:
        exchange.write_project(projects.find(opened, project), Path(out), format)


def settle(workspace: FilePath, project: str, *, rule: str = "majority") -> tuple[int, int]:
    """How many disagreements the rule settled, and how many it left."""
    with Workspace(workspace) as opened:
        return reviewing.settle_all(projects.find(opened, project), rule)


def order(workspace: FilePath, project: str, *, model: str | None = None) -> None:
    """Put first the items that a model, by default the shipped one, is least sure of."""
    with Workspace(workspace) as opened:
        reviewing.order_by_uncertainty(projects.find(opened, project), model)
