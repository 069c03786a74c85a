"""Tells what an input is: a web address, a saved page or feed, or a workspace."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path


def is_address(source: object) -> bool:
    return isinstance(source, str) and re.match(r"\s*\w{2,}://", source) is not None


def is_saved_web_file(path: Path) -> bool:
    return re.search(r"\.(x?html?|xml|rss|atom|warc)(\.gz)?$", path.name.lower()) is not None


def is_workspace(source: object) -> bool:
    if not isinstance(source, str | PathLike) or is_address(source) or not Path(source).is_file():
        return False
    with Path(source).open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def visible_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden:
            yield path
