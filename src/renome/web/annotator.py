"""An annotator's page and its requests, all under their personal link."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from starlette.responses import Response

from renome.annotation.projects import annotator_of
from renome.annotation.tasks import choices
from renome.annotation.working import OVERVIEW_PAGE, Answer, Desk
from renome.web.pages import asset, page


def _desk(request: Request, token: str) -> Desk:
    workspace = request.app.state.workspace
    if (annotator := annotator_of(workspace, token)) is None:
        raise HTTPException(403, "This link is not valid any more; ask the coordinator for a new one.")
    return Desk(workspace, annotator)


router = APIRouter(prefix="/a/{token}")
Own = Annotated[Desk, Depends(_desk)]


@router.get("/")
def annotate(desk: Own) -> Response:
    project = desk.project
    correctable = project.task in ("sentiment", "labels") and not project.hide_names
    options = choices(project.task, project.labels)
    return page(
        "annotate.html",
        root="",
        project=project,
        annotator=desk.annotator,
        choices=options,
        correctable=correctable,
        page_size=OVERVIEW_PAGE,
    )


@router.get("/static/{name}")
def static(desk: Own, name: str) -> Response:
    return asset(name)


@router.get("/item")
def item(desk: Own, number: int | None = None) -> dict[str, Any]:
    return desk.item(number)


@router.post("/answer")
def answer(desk: Own, given: Answer, stay: bool = False) -> dict[str, Any]:
    desk.save(given)
    return desk.item(given.number if stay else None)


@router.get("/overview")
def overview(
    desk: Own, page: Annotated[int, Query(ge=0, le=10**6)] = 0, postponed: bool = False
) -> list[dict[str, Any]]:
    return desk.overview(page, postponed)
