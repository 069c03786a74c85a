"""Results appear whole or not at all, and replace only files that renome wrote and no one has changed."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from filelock import FileLock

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
        checksums = {name: _checksum(stage / name) for name in names}
        if not folder.exists():
            _write_receipts(stage, checksums)
            with suppress(OSError):  # another run has made the folder meanwhile
                stage.rename(folder)
                return
        check_free(folder, names)
        (folder / _RECEIPTS).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _RECEIPTS / ".lock"):
            old = [name for name in dict.fromkeys([*replacing, *names]) if _is_ours(folder / name)]
            # The old checksum stays valid, in case the moves below are cut short.
            _write_receipts(
                stage,
                {n: f"{own} {_checksum(folder / n) if n in old else ''}" for n, own in checksums.items()},
            )
            # In a thread, which Ctrl-C does not reach.
            with ThreadPoolExecutor(1) as mover:
                mover.submit(_move_in, stage, folder, names, set(old) - set(names)).result()


def _move_in(stage: Path, folder: Path, names: list[str], outdated: set[str]) -> None:
    for name in [f"{_RECEIPTS}/{name}" for name in names] + names:
        (stage / name).replace(folder / name)
    for name in outdated:
        (folder / name).unlink()


def _write_receipts(stage: Path, checksums: dict[str, str]) -> None:
    (stage / _RECEIPTS).mkdir(exist_ok=True)
    for name, text in checksums.items():
        (stage / _RECEIPTS / name).write_text(text, encoding="ascii")


def check_table_free(path: Path) -> None:
    table_format(path)
    check_free(path.parent, [path.name])


def save_table(frame: pl.DataFrame, path: Path) -> None:
    with staged(path.parent) as stage:
        write_table(frame, stage / path.name)


def journal_of(result: Path) -> Path:
    """A file in which the work toward a result is kept. Deleting the result discards it."""
    folder = result.parent / _RECEIPTS
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / result.name).exists() and not result.exists():
        for ending in (".journal", ".journal-wal", ".journal-shm", ""):
            (folder / f"{result.name}{ending}").unlink(missing_ok=True)
    return folder / f"{result.name}.journal"


def _is_ours(path: Path) -> bool:
    receipt = path.parent / _RECEIPTS / path.name
    return path.is_file() and receipt.is_file() and _checksum(path) in receipt.read_text().split()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
