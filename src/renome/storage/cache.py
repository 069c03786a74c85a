"""What is slow to make and can be made again, kept between runs."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

Made = TypeVar("Made")


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "renome"
    return Path(os.environ.get("RENOME_CACHE") or default)


def cached(
    name: str, make: Callable[[], Made], save: Callable[[Made, Path], None], load: Callable[[Path], Made]
) -> Made:
    """From the folder of this name. A damaged one is made anew, and an unwritable cache only costs time."""
    folder = cache_folder() / name
    with suppress(OSError, ValueError, EOFError, RuntimeError):
        return load(folder)
    made = make()
    with suppress(OSError, RuntimeError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (whole := Path(scratch) / "whole").mkdir()
            save(made, whole)
            shutil.rmtree(folder, ignore_errors=True)
            whole.rename(folder)
    return made
