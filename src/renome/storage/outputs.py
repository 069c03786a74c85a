"""Results appear whole or not at all, and replace only files that renome wrote and no one has changed."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from renome.errors import RenomeError
from renome.storage.writing import table_format, write_table

_RECEIPTS = ".renome"  # a folder beside the results, with the checksum of each


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse before the work starts if the result would have nowhere to go."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise RenomeError(f"{nearest} is a file, not a folder; choose another --out.")
    for path in (folder / name for name in names):
        empty = path.is_file() and path.stat().st_size == 0
        if path.exists() and not empty and not _is_ours(path):
            raise RenomeError(
                f"{path} is not as renome wrote it, so it stays; move it or choose another --out."
            )


@contextmanager
def staged(folder: Path, *, replacing: Iterable[str] = ()) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` together if the block succeeds.

    Earlier results among `replacing` that were not written again are removed, so that runs do not mix.
    """
    check_free(folder, ())
    home = folder if folder.exists() else folder.absolute().parent
    home.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".renome-", dir=home) as scratch:
        stage = Path(scratch) / "new"
        stage.mkdir()
        yield stage
        names = sorted(path.name for path in stage.iterdir())
        check_free(folder, names)
        (stage / _RECEIPTS).mkdir()
        for name in names:
            # The old checksum stays valid, in case the moves below are cut short.
            versions = [_checksum(path) for path in (stage / name, folder / name) if path.is_file()]
            (stage / _RECEIPTS / name).write_text("\n".join(versions))
        if not folder.exists():
            stage.rename(folder)
            return
        (folder / _RECEIPTS).mkdir(exist_ok=True)
        for name in [f"{_RECEIPTS}/{name}" for name in names] + names:
            (stage / name).replace(folder / name)
        for name in set(replacing) - set(names):
            if _is_ours(folder / name):
                (folder / name).unlink()


def check_table_free(path: Path) -> None:
    table_format(path)
    check_free(path.parent, [path.name])


def save_table(frame: pl.DataFrame, path: Path) -> None:
    with staged(path.parent) as stage:
        write_table(frame, stage / path.name)


def _is_ours(path: Path) -> bool:
    receipt = path.parent / _RECEIPTS / path.name
    return path.is_file() and receipt.is_file() and _checksum(path) in receipt.read_text().split()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cache_folder() -> Path:
    """Where renome keeps what it can make again."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "renome"
    return Path(os.environ.get("RENOME_CACHE") or default)
