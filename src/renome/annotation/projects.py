"""A project's settings, and who may work on it."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from renome.annotation.tasks import KEYS, TASKS, guidelines
from renome.errors import RenomeError, check_choice
from renome.storage.workspace import Record, Workspace


class Project(NamedTuple):
    workspace: Workspace
    id: int
    name: str
    task: str
    lang: str
    labels: list[str]
    guidelines: str
    overlap: int  # annotators of each item, in each group
    repeats: float  # the share of an annotator's items that come again
    hide_names: bool
    calibrating: bool
    population: str | None  # what a random sample was drawn from


def create(workspace: Workspace, name: str, task: str, lang: str, labels: Sequence[str] = ()) -> Project:
    check_choice("task", task, TASKS)
    labels = list({label.strip().lower(): label.strip() for label in labels if label.strip()}.values())
    if bool(labels) != (task == "labels") or len(labels) == 1 or len(labels) > len(KEYS):
        raise RenomeError(
            f"The task labels, and no other, takes a list of 2 to {len(KEYS)} labels; check them."
        )
    if not name.strip() or workspace.value("SELECT 1 FROM projects WHERE name = ?", name.strip()):
        raise RenomeError(
            f"The name '{name}' is empty or taken; choose another, or import into that project."
        )
    settings = {"overlap": 1, "repeats": 0, "hide_names": False, "calibrating": False}
    own = {"name": name.strip(), "task": task, "lang": lang, "labels": json.dumps(labels)}
    return find(workspace, workspace.insert("projects", guidelines=guidelines(task), **own, **settings))


def find(workspace: Workspace, which: str | int) -> Project:
    """By its name or, given a number, its id."""
    row = workspace.row(
        f"SELECT * FROM projects WHERE {'name' if isinstance(which, str) else 'id'} = ?", which
    )
    if row is None:
        names = ", ".join(row["name"] for row in workspace.rows("SELECT name FROM projects")) or "none yet"
        raise RenomeError(f"There is no project '{which}'; the workspace has: {names}.")
    return Project(workspace, **row | {"labels": json.loads(row["labels"])})


def configure(project: Project) -> Project:
    """Store the settings that may change: guidelines, overlap, repeats, hidden names and the round."""
    if not (1 <= project.overlap <= 100 and 0 <= project.repeats <= 0.5):
        raise RenomeError("The overlap is from 1 to 100, and the share of repeats from 0 to 0.5; check them.")
    changing = project.guidelines, project.overlap, project.repeats, project.hide_names, project.calibrating
    with project.workspace.transaction():
        project.workspace.run(
            "UPDATE projects SET guidelines = ?, overlap = ?, repeats = ?, hide_names = ?, calibrating = ? "
            "WHERE id = ?",
            *changing,
            project.id,
        )
        look_again(project)
    return project


def look_again(project: Project) -> None:
    """Items that annotators have passed may be open now."""
    project.workspace.run("UPDATE annotators SET reached = 0 WHERE project = ?", project.id)


def enrol(project: Project, name: str, group: str | None = None, guided: bool | None = None) -> int:
    """The annotator's id. One who is already there keeps what is not given."""
    if not name.strip():
        raise RenomeError("An annotator needs a name; give one.")
    enrolled: int = project.workspace.value(
        "INSERT INTO annotators (project, name, team, guided) "
        "VALUES (?1, ?2, coalesce(?3, ''), coalesce(?4, 1)) "
        "ON CONFLICT (project, name) DO UPDATE SET team = coalesce(?3, team), guided = coalesce(?4, guided) "
        "RETURNING id",
        *(project.id, name.strip(), group, guided),
    )
    return enrolled


def admit(project: Project, name: str, group: str | None = None, guided: bool | None = None) -> str:
    """A new token for the annotator, in place of any earlier one."""
    token = secrets.token_urlsafe(24)
    with project.workspace.transaction():
        annotator = enrol(project, name, group, guided)
        project.workspace.run("UPDATE annotators SET token = ? WHERE id = ?", _hashed(token), annotator)
        look_again(project)
    return token


def shut_out(project: Project, name: str) -> None:
    """Their answers stay, and the items that they had not answered go to the others."""
    with project.workspace.transaction():
        rows = project.workspace.rows("SELECT name FROM annotators WHERE project = ?", project.id)
        check_choice("annotator", name, [row["name"] for row in rows])
        project.workspace.run(
            "UPDATE annotators SET token = NULL WHERE project = ? AND name = ?", project.id, name
        )
        look_again(project)


def admit_coordinator(workspace: Workspace) -> str:
    """A new token, in place of any earlier one."""
    token = secrets.token_urlsafe(24)
    with workspace.transaction():
        workspace.run("DELETE FROM coordinators")
        workspace.insert("coordinators", token=_hashed(token))
    return token


def is_coordinator(workspace: Workspace, token: str) -> bool:
    return bool(workspace.value("SELECT 1 FROM coordinators WHERE token = ?", _hashed(token)))


def annotator_of(workspace: Workspace, token: str) -> Record | None:
    return workspace.row("SELECT * FROM annotators WHERE token = ?", _hashed(token))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
