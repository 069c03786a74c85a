"""Progress and warnings, on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

Item = TypeVar("Item")

_showing = Lock()  # a job within another gets no bar of its own


def note(message: str) -> None:
    print("".join(c if c.isprintable() or c.isspace() else "?" for c in message), file=sys.stderr, flush=True)


def show_no_progress() -> None:
    _showing.acquire(blocking=False)


@contextmanager
def progress_bar(description: str, total: Callable[[], int | None]) -> Iterator[Callable[[int], None]]:
    """Gives the function that advances it. The bar, with the time left, shows where a person is watching."""
    if not sys.stderr.isatty() or not _showing.acquire(blocking=False):
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import Progress

    try:
        with Progress(console=Console(stderr=True), transient=True, speed_estimate_period=600) as bar:
            task = bar.add_task(description, total=total() or None)
            yield lambda steps: bar.advance(task, steps)
    finally:
        _showing.release()


def with_progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    total = len(items) if isinstance(items, Sized) else total
    if total == 1:
        yield from items
        return
    with progress_bar(description, lambda: total) as advance:
        for item in items:
            yield item
            advance(1)
