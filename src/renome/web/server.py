"""Builds the app around a workspace, guards every request, and runs it."""

import socket
from collections.abc import Sequence
from os import PathLike
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from renome.annotation.projects import admit_coordinator
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.workspace import Workspace
from renome.tracking.watching.monitor import Monitor
from renome.web import annotator, coordinator, dashboard
from renome.web.pages import page

MOST_UPLOADED = 200 * 1024**2
_MOST_IN_AN_ANSWER = 2 * 1024**2
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "referrer-policy": "same-origin",  # the token is in the address
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
}


def serve(
    workspace: str | PathLike[str],
    *,
    host: str = "127.0.0.1",
    port: int = 8765,
    allow_hosts: Sequence[str] = (),
) -> None:
    """Print the coordinator's link, which is new at each start, and serve until interrupted."""
    try:
        listening = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise RenomeError(
            f"Cannot listen on {host}, port {port} ({error.strerror}); choose another --port."
        ) from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listening, Workspace(workspace, create=True) as opened:
        if host not in _LOOPBACK:
            note(
                "Other computers can reach this, and the links travel unencrypted; put HTTPS in front of it."
            )
        name = next(
            iter(allow_hosts), "127.0.0.1" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        )
        print(
            f"Coordinator: http://{name}:{listening.getsockname()[1]}/c/{admit_coordinator(opened)}/",
            flush=True,
        )
        app = _Guard(_app(opened), {*_LOOPBACK, host, *map(str.lower, allow_hosts)})
        config = uvicorn.Config(
            app, access_log=False, log_level="warning", headers=list(_HEADERS.items()), lifespan="off"
        )
        uvicorn.Server(config).run([listening])


def _app(workspace: Workspace) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.workspace, app.state.monitor = workspace, Monitor(workspace)
    app.include_router(annotator.router)
    app.include_router(dashboard.router)
    app.include_router(coordinator.router)

    def refusal(request: Request, error: Any) -> Response:
        status = getattr(error, "status_code", 400)
        message = (
            "The form is incomplete; check it."
            if isinstance(error, RequestValidationError)
            else getattr(error, "detail", str(error))
        )
        if status == 404:
            message = "There is no such page; open the personal link that you were given."
        if "text/html" not in request.headers.get("accept", ""):
            return PlainTextResponse(message, status)
        return page("message.html", status, message=message)

    for kind in (RenomeError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refusal)
    return app


class _Guard:
    """Refuses foreign Host headers, requests made by other sites, and bodies over the limit."""

    def __init__(self, app: ASGIApp, hosts: set[str]) -> None:
        self.app, self.hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope, Headers(scope=scope))
        await (PlainTextResponse(*refusal) if refusal else self.app)(scope, receive, send)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[str, int] | None:
        host = headers.get("host", "").lower()
        if (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]) not in self.hosts:
            return "That host name is not served; start renome serve with --allow-host.", 400
        # Following a link from another site, such as one's mail, is how annotators arrive.
        arriving = scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not arriving
        if foreign or headers.get("origin", f"//{host}").lower().partition("//")[2] != host:
            return "Requests from other sites are refused.", 403
        limit = MOST_UPLOADED if scope["path"].startswith("/c/") else _MOST_IN_AN_ANSWER
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit:
            return f"A request states its length, and has {limit // 1024**2} MB at most.", 413
        return None
