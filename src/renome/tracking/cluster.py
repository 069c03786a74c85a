"""Reads on the workers of a Dask cluster. Each opens whole files, and sends back only what it found."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from renome.errors import RenomeError, missing_extra
from renome.progress import note, progress_bar
from renome.tracking.articles import parts_of
from renome.tracking.inputs import Table
from renome.tracking.reading import Job, Readings, read_in_worker
from renome.tracking.running import Checkpoints

try:
    import distributed
except ImportError as error:
    raise missing_extra("--cluster needs Dask", "cluster") from error


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RenomeError(f"No Dask scheduler answers at {address}; check that it runs.") from error
    with client:
        if not client.nthreads():
            note("The cluster has no workers yet; waiting for one.")
        try:
            yield client
        except distributed.KilledWorker as error:
            raise RenomeError("A file killed every worker that read it; give them more memory.") from error


def read_on_cluster(client: Any, tables: list[Table], job: Job, kept: Checkpoints) -> Readings:
    """The scheduler hands a lost worker's files to another."""
    if not all(isinstance(table.source, Path) for table in tables):
        raise RenomeError("--cluster reads files that the workers can open; save the articles as Parquet.")
    names = [kept.name(job, number, table, _versions(table)) for number, table in enumerate(tables)]
    done = {number: kept.load(name) for number, name in enumerate(names) if kept.has(name)}
    waiting = {
        client.submit(_read_table, table, number, job, pure=False): number
        for number, table in enumerate(tables)
        if number not in done
    }
    sizes = {number: sum(size for size, _ in _versions(tables[number])) for number in waiting.values()}
    with progress_bar("Reading", lambda: sum(sizes.values())) as advance:
        for future in distributed.as_completed(waiting, loop=client.loop):
            number = waiting.pop(future)
            done[number] = Readings(*map(pl.read_ipc, future.result()))
            future.release()
            kept.save(names[number], done[number])
            advance(sizes[number])
    return Readings.joined(done[number] for number in range(len(tables)))


def _versions(table: Table) -> list[tuple[int, int]]:
    return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, table.texts or [table.source])]


def _read_table(table: Table, number: int, job: Job) -> list[bytes]:
    readings = Readings.joined(read_in_worker(job, part) for part in parts_of(table, number, job.languages))
    return [frame.write_ipc(None).getvalue() for frame in readings]
