"""The monitoring pages: the report's own charts under filters, the sentences, the sources and the people."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Query, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from renome.collecting import store
from renome.collecting.commands import articles_table, span_of
from renome.collecting.documents import checked_address
from renome.portrayal.base import LABELS
from renome.storage.writing import write_table
from renome.tracking.people_file import gather
from renome.tracking.report import render
from renome.tracking.watching.corrections import WRONG_MATCH
from renome.tracking.watching.monitor import Monitor
from renome.tracking.watching.selection import Selection, sentences
from renome.tracking.watching.watch import change_people, people_of
from renome.web.coordinator import Opened, Text
from renome.web.pages import TEMPLATES, download, page

_SENTENCES_SHOWN = 50


def _monitor(request: Request, workspace: Opened) -> Monitor:
    monitor: Monitor = request.app.state.monitor
    return monitor


def _selection(person: str = "", outlet: str = "", since: str = "", until: str = "") -> Selection:
    return Selection(person, outlet, *span_of(since, until))


router = APIRouter(prefix="/c/{token}/news")
Watched = Annotated[Monitor, Depends(_monitor)]
Selected = Annotated[Selection, Depends(_selection)]


@router.get("/")
def charts(monitor: Watched, selection: Selected) -> Response:
    shown, values = monitor.tracking(selection), _common(monitor, selection)
    if shown is None or shown.scored.is_empty():
        return page("news/empty.html", warnings=shown.warnings if shown else [], **values)
    return HTMLResponse(render(shown, template="news/charts.html", loader=TEMPLATES.loader, **values))


@router.get("/sentences")
def search(
    monitor: Watched,
    selection: Selected,
    words: str = "",
    label: str = "",
    article: str = "",
    start: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> Response:
    shown = monitor.tracking(selection)
    found = sentences(shown, words, label, article) if shown else None
    return page(
        "news/sentences.html",
        rows=[] if found is None else found.slice(start, _SENTENCES_SHOWN).to_dicts(),
        count=0 if found is None else found.height,
        asked={"words": words, "label": label, "article": article},
        start=start,
        step=_SENTENCES_SHOWN,
        verdicts={label: label for label in LABELS} | {WRONG_MATCH: "not this person"},
        **_common(monitor, selection),
    )


@router.post("/sentences")
def correct(request: Request, monitor: Watched, mention: Text, verdict: Text = "") -> Response:
    monitor.correct(mention, verdict)
    return RedirectResponse(f"sentences?{request.url.query}#{urlencode({'m': mention})}", 303)


@router.get("/settings")
def settings(monitor: Watched, workspace: Opened) -> Response:
    return page(
        "news/settings.html",
        sources=store.sources(workspace),
        model=workspace.setting("model", "default"),
        **_common(monitor, Selection()),
    )


@router.post("/add-source")
def add_source(monitor: Watched, workspace: Opened, address: Text, since: Text = "") -> Response:
    store.add_source(workspace, checked_address(address), span_of(since, None), None)
    return _after_change(monitor, fetch=True)


@router.post("/drop-source")
def drop_source(monitor: Watched, workspace: Opened, address: Text) -> Response:
    store.drop_source(workspace, address)
    return RedirectResponse("settings", 303)


@router.post("/person")
def save_person(
    monitor: Watched,
    workspace: Opened,
    name: Text,
    aliases: Text = "",
    gender: Text = "",
    exclude: Text = "",
    group: Text = "",
    editing: Annotated[bool, Form()] = False,
) -> Response:
    row = {"name": name, "aliases": aliases, "gender": gender, "exclude": exclude, "group": group}
    change_people(workspace, gather((), [row], "utf-8"), overwrite=editing)
    return _after_change(monitor)


@router.post("/drop-person")
def drop_person(monitor: Watched, workspace: Opened, name: Text) -> Response:
    change_people(workspace, drop=[name])
    return _after_change(monitor)


@router.post("/model")
def choose_model(
    monitor: Watched, workspace: Opened, model: Annotated[Literal["default", "fast"], Form()]
) -> Response:
    workspace.set("model", model)
    return _after_change(monitor)


@router.post("/update")
def update(monitor: Watched) -> Response:
    return _after_change(monitor, fetch=True)


@router.get("/export")
def export(monitor: Watched, selection: Selected, table: Literal["csv", "xlsx"] = "csv") -> Response:
    def write(path: Path) -> None:
        monitor.tracking(selection, required=True).write(path, table)  # type: ignore[union-attr]

    return download(f"report-{date.today()}.zip", write)


@router.get("/articles")
def export_articles(workspace: Opened) -> Response:
    return download(f"articles-{date.today()}.csv", lambda path: write_table(articles_table(workspace), path))


def _common(monitor: Monitor, selection: Selection) -> dict[str, Any]:
    return {
        "root": "../",
        "monitor": monitor,
        "watched": people_of(monitor.workspace),
        "selection": selection,
        "query": {name: value for name, value in selection._asdict().items() if value},
    }


def _after_change(monitor: Monitor, *, fetch: bool = False) -> Response:
    monitor.start_update(fetch=fetch)
    return RedirectResponse("settings", 303)
