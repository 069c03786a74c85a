"""Runs whole processes, and prints rows of Markdown."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    output: str


def python(*arguments: object) -> Run:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], check=False, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Run(time.perf_counter() - started, done.stdout)


def renome(*arguments: object) -> Run:
    return python("-m", "renome", *arguments)


def with_memory(*arguments: object) -> tuple[float, float]:
    """The seconds of a command, and the most gigabytes (PSS) that it and its workers held together."""
    started, most = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "renome", *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            most = max(
                most, sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
            )
        time.sleep(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - started, most / 1e9


def row(name: str, *cells: object) -> None:
    shown = (
        f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell) for cell in cells
    )
    print(f"| {name} | {' | '.join(shown)} |", flush=True)


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'| --- ' * len(names)}|")
