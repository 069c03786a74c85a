"""Progress and warnings, on standard error."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")


def note(message: str) -> None:
    Console(stderr=True, soft_wrap=True).print(message, markup=False, highlight=False, emoji=False)


def with_progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Pass the items on, showing a bar where a person is watching."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from items
        return
    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True
    ) as bar:
        yield from bar.track(items, total=total, description=description)
