"""This computer's cores, and work spread over them."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import parent_process
from typing import TypeVar

from renome.errors import RenomeError
from renome.progress import show_no_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

LAZY_COLLECTION = 200_000  # a run builds millions of lasting objects and few cycles
_MOST_WORKERS = 8  # one process draws the items, and feeds no more than these


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def lazy_collection() -> Iterator[None]:
    """For a long run inside a caller's program, whose own setting comes back afterwards."""
    before = gc.get_threshold()
    gc.set_threshold(LAZY_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In threads, for work that frees the interpreter."""
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def one_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order. A thread works on the next while the caller uses one."""
    with ThreadPoolExecutor(1) as pool:
        yield from _in_order(pool, work, items, 1)


def _in_order(
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    pending = deque[Future[Result]]()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def can_start_workers() -> bool:
    return cores() > 1 and parent_process() is None


def in_processes(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order, from a process per core. Only a few items are drawn ahead.

    joblib's processes do not run the caller's script again, as those of multiprocessing would.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    count = min(cores(), _MOST_WORKERS)
    single = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(os.getpid(),), env=single)
    try:
        yield from _in_order(pool, partial(_settled, work), items, 2 * count)
    except BrokenExecutor as error:
        raise RenomeError("A worker process died, perhaps for lack of memory; run it again.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _settled(work: Callable[[Item], Result], item: Item) -> Result:
    """joblib collects garbage after each item, and should not walk the same caches each time."""
    result = work(item)
    gc.freeze()
    return result


def _start_worker(parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    from joblib.externals.loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = 2**62  # it would take the growing caches for a leak, and restart
    gc.set_threshold(LAZY_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent takes Ctrl-C, and ends its workers
    show_no_progress()
    if os.getppid() == parent:  # on Windows, a launcher may stand between
        threading.Thread(target=follow_parent, daemon=True).start()
