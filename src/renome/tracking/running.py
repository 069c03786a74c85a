"""Reads all parts on this computer's cores, keeping each finished one until the whole run is."""

import io
import pickle
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import polars as pl

from renome.machine import can_start_workers, in_processes
from renome.progress import progress_bar
from renome.tracking.articles import Part, parts_of
from renome.tracking.inputs import Table
from renome.tracking.reading import Job, Reader, Readings, read_in_worker
from renome.tracking.scoring import Scorer

_PARTS_WORTH_WORKERS = 4


class Checkpoints:
    """Readings on disk, under a name that their job and their input decide. With no folder, none are kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def name(self, job: Job, *content: Any) -> str:
        if self._folder is None:
            return ""
        writer = pickle.Pickler(written := io.BytesIO(), 5)  # only to be hashed
        writer.fast = True  # so that equal content gives equal bytes
        writer.dump((job.key, content))
        return blake2b(written.getbuffer(), digest_size=16).hexdigest()

    def has(self, name: str) -> bool:
        return self._folder is not None and all(path.is_file() for path in self._paths(name))

    def load(self, name: str) -> Readings:
        return Readings(*(pl.read_ipc(path.read_bytes()) for path in self._paths(name)))

    def save(self, name: str, readings: Readings) -> None:
        if self._folder is not None:
            self._folder.mkdir(parents=True, exist_ok=True)
            for path, frame in zip(self._paths(name), readings, strict=True):
                (scratch := path.with_name(uuid4().hex)).write_bytes(frame.write_ipc(None).getvalue())
                scratch.replace(path)

    def _paths(self, name: str) -> list[Path]:
        return [Path(self._folder or "") / f"{name}.{table}.arrow" for table in Readings._fields]


@contextmanager
def resumable(out: Path | None) -> Iterator[Checkpoints]:
    """The checkpoints stay if the block fails or is killed."""
    folder = out and (out / ".renome" if out.is_dir() else out.absolute().parent) / f".{out.name}-unfinished"
    yield Checkpoints(folder)
    if folder:
        shutil.rmtree(folder, ignore_errors=True)


def read_locally(tables: list[Table], job: Job, scorer: Scorer, kept: Checkpoints) -> Readings:
    parts = chain.from_iterable(parts_of(table, i, job.languages) for i, table in enumerate(tables))
    first = list(islice(parts, _PARTS_WORTH_WORKERS))
    kept = kept if len(first) > 1 else Checkpoints(None)
    # The encoder uses every core itself.
    alone = len(first) < _PARTS_WORTH_WORKERS or not can_start_workers() or "encoder" in scorer.card
    read = Reader(job, scorer.columns).read if alone else partial(read_in_worker, job)
    work = partial(_resumed, read, job, kept)
    parts = chain(first, parts)
    if len(first) == 1:
        return read(first[0])  # the model shows its own progress
    with progress_bar("Reading", lambda: sum(table.lines() for table in tables)) as advance:
        done, lines = list[str | Readings](), dict[int, int]()
        for source, line, readings in map(work, parts) if alone else in_processes(work, parts):
            advance(line - lines.get(source, 0))
            lines[source] = line
            done.append(readings)
    return Readings.joined(kept.load(part) if isinstance(part, str) else part for part in done)


def _resumed(
    read: Callable[[Part], Readings], job: Job, kept: Checkpoints, part: Part
) -> tuple[int, int, str | Readings]:
    """The part's source and last line, and its readings. Those on disk stay there, and come as their name."""
    if not kept.has(name := kept.name(job, part)):
        kept.save(name, readings := read(part))
    return part.source, part.rows[-1][0], name or readings
