"""Runs whole processes, and prints rows of Markdown."""

import subprocess
import sys
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    output: str


def python(*arguments: object) -> Run:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True)
    return Run(time.perf_counter() - started, done.stdout)


def renome(*arguments: object) -> Run:
    return python("-m", "renome", *arguments)


def row(name: str, *cells: object) -> None:
    shown = (
        f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell) for cell in cells
    )
    print(f"| {name} | {' | '.join(shown)} |", flush=True)


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'| --- ' * len(names)}|")
