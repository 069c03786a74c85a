"""Renders pages, and hands out the files that they need."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, HTMLResponse, Response

from renome.tracking.report import SCRIPT

TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_STATIC = {path.name: path for path in (*(Path(__file__).parent / "static").iterdir(), SCRIPT)}


def page(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(name).render(**values), status)


def asset(name: str) -> FileResponse:
    if name not in _STATIC:
        raise HTTPException(404)
    return FileResponse(_STATIC[name], media_type="text/css" if name.endswith(".css") else "text/javascript")


def download(name: str, write: Callable[[Path], object]) -> Response:
    """`write` makes the file or, where the name ends in .zip, a folder of files."""
    with TemporaryDirectory() as scratch:
        path, folder = Path(scratch) / f"export{Path(name).suffix}", Path(scratch) / "files"
        write(folder if path.suffix == ".zip" else path)
        if path.suffix == ".zip":
            with ZipFile(path, "w", ZIP_DEFLATED) as archive:
                for file in filter(Path.is_file, folder.iterdir()):
                    archive.write(file, file.name)
        disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
        return Response(
            path.read_bytes(), 200, {"content-disposition": disposition}, "application/octet-stream"
        )
