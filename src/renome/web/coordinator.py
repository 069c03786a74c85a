"""The coordinator's pages."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, HTTPException, Request, UploadFile
from fastapi import Path as InPath
from starlette.responses import RedirectResponse, Response

from renome.annotation import exchange, projects, reviewing
from renome.annotation.agreeing.summary import headline, tables
from renome.annotation.projects import Project
from renome.annotation.showing import shown
from renome.annotation.tasks import BOTH, POLAR, TASKS, choices
from renome.storage.columns import ReadOptions
from renome.storage.workspace import Workspace
from renome.web.pages import asset, download, page

_QUEUE_SHOWN = 25


def _workspace(request: Request, token: str) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    if not projects.is_coordinator(workspace, token):
        raise HTTPException(
            403, "This is not the coordinator's link; renome serve prints a new one at each start."
        )
    return workspace


Opened = Annotated[Workspace, Depends(_workspace)]


def _project(workspace: Opened, number: Annotated[int, InPath(ge=0, lt=2**31)]) -> Project:
    return projects.find(workspace, number)


router = APIRouter(prefix="/c/{token}")
Chosen = Annotated[Project, Depends(_project)]
Text = Annotated[str, Form()]
Whole = Annotated[int, Form()]
Share = Annotated[float, Form()]
Tick = Annotated[bool, Form()]


@router.get("/")
def home(workspace: Opened) -> Response:
    rows = workspace.rows(
        "SELECT id, name, task, (SELECT count(*) FROM items WHERE project = p.id) AS size FROM projects p"
    )
    return page("home.html", root="", projects=rows, tasks=TASKS, workspace=workspace.path.name)


@router.get("/static/{name}")
def static(workspace: Opened, name: str) -> Response:
    return asset(name)


@router.post("/new")
def new(
    workspace: Opened,
    name: Text,
    task: Text,
    files: list[UploadFile],
    overlap: Whole,
    calibration: Whole,
    repeats: Share,
    lang: Text = "",
    labels: Text = "",
    encoding: Text = "utf-8",
    hide_names: Tick = False,
) -> Response:
    with _saved(files) as paths:
        records = exchange.read_records(paths, task, ReadOptions(encoding=encoding))
    project = exchange.start_project(
        workspace, name, records, task=task, lang=lang or None, labels=labels.split(","), overlap=overlap,
        calibration=calibration, repeats=repeats / 100, hide_names=hide_names,
    )  # fmt: skip
    return RedirectResponse(f"{project.id}/", 303)


@router.get("/{number}/")
def overview(
    project: Chosen,
    view: str = "",
    said: str = "",
    search: str = "",
    level: Literal["nominal", "ordinal", "interval"] | None = None,
) -> Response:
    items = reviewing.judged(project)
    disputed = [one for one in items if one.answers and one.label is None]
    finals = [choice.label for choice in choices(project.task, project.labels)]
    agreement = reviewing.agreement_of(project, items, view or None, level)
    return page(
        "project.html",
        root="../",
        project=project,
        said=said,
        size=len(items),
        finished=sum(one.label is not None for one in items),
        calibration=sum(one.item["calibration"] for one in items),
        team=reviewing.team(project),
        distribution=sorted(Counter(answer["class"] for one in items for answer in one.answers).items()),
        agreement=agreement
        and {"headline": headline(agreement), "tables": tables(agreement), "views": agreement["views"]},
        view=view,
        disputed=len(disputed),
        queue=[(one, shown(project, one.item)) for one in disputed[:_QUEUE_SHOWN]],
        settled=[one for one in items if one.item["settled"] and search.lower() in one.item["text"].lower()][
            -_QUEUE_SHOWN:
        ],
        search=search,
        marks=json.loads,
        finals=[*POLAR, BOTH] if "hajic" in reviewing.rules(project) else finals,
        rules=reviewing.rules(project),
    )


@router.post("/{number}/settings")
def settings(
    project: Chosen, overlap: Whole, repeats: Share, guidelines: Text = "", hide_names: Tick = False
) -> Response:
    projects.configure(
        project._replace(overlap=overlap, repeats=repeats / 100, guidelines=guidelines, hide_names=hide_names)
    )
    return _back("The settings are saved.")


@router.post("/{number}/open")
def open_main_round(project: Chosen) -> Response:
    projects.configure(project._replace(calibrating=False))
    return _back("The main round is open.")


@router.post("/{number}/invite")
def invite(
    request: Request, project: Chosen, name: Text, group: Text = "", guided: Tick = False, again: Tick = False
) -> Response:
    token = (
        projects.admit(project, name)
        if again
        else projects.admit(project, name, group.strip() or None, guided)
    )
    return page("invited.html", root="../", project=project, name=name, link=f"{request.base_url}a/{token}/")


@router.post("/{number}/revoke")
def revoke(project: Chosen, name: Text) -> Response:
    projects.shut_out(project, name)
    return _back("The link no longer works.")


@router.post("/{number}/settle")
def settle(project: Chosen, item: Annotated[int, Form(ge=0, lt=2**63)], label: Text = "") -> Response:
    reviewing.settle_one(project, item, label)
    return RedirectResponse("./#queue", 303)


@router.post("/{number}/rule")
def settle_by_rule(project: Chosen, rule: Text) -> Response:
    return _back("The rule settled {:,} items and left {:,}.".format(*reviewing.settle_all(project, rule)))


@router.post("/{number}/order")
def order(project: Chosen) -> Response:
    reviewing.order_by_uncertainty(project)
    return _back("The items that the model is least sure of now come first.")


@router.post("/{number}/import")
def import_(project: Chosen, files: list[UploadFile], encoding: Text = "utf-8") -> Response:
    with _saved(files) as paths:
        return _back(
            exchange.add_records(
                project, exchange.read_records(paths, project.task, ReadOptions(encoding=encoding))
            )
        )


@router.get("/{number}/export")
def export(project: Chosen, format: str, table: Literal["csv", "xlsx", "jsonl"] = "csv") -> Response:
    ending = {"stsanno": "txt", "doccano": "zip", "label-studio": "zip"}.get(format, table)
    return download(
        f"{project.name}-{format}.{ending}", lambda path: exchange.write_project(project, path, format)
    )


def _back(said: str) -> Response:
    return RedirectResponse(f"./?said={quote(said)}", 303)


@contextmanager
def _saved(files: list[UploadFile]) -> Iterator[list[Path]]:
    """The uploads on disk under their own names, which tell their format and their annotator."""
    with TemporaryDirectory() as scratch:
        paths = []
        for number, file in enumerate(files):
            name = re.sub(r"[^\w. -]", "_", file.filename or "")[-100:].lstrip(". ") or "upload"
            paths.append(Path(scratch) / str(number) / name)
            paths[-1].parent.mkdir()
            with paths[-1].open("wb") as saved:
                shutil.copyfileobj(file.file, saved)
        yield paths
