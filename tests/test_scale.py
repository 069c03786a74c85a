import multiprocessing
import os
import random
import subprocess
import sys
import threading
import time

import polars as pl
import pytest
from distributed import LocalCluster

import renome
from renome.storage.tables import read_rows
from renome.tracking.articles import PART_ROWS
from renome.tracking.inputs import ARTICLES
from renome.tracking.sample import NEWS, PEOPLE

TABLES = ("mentions", "articles", "timeline", "summary", "names")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Six files of one part each, of which the last repeats rows of the first."""
    folder, chance = tmp_path_factory.mktemp("archive"), random.Random(0)
    news = [row.values for row in read_rows(NEWS, ARTICLES)]
    quiet = {"title": "The weather", "text": "It will rain in the hills, and the wind will turn to the west."}
    rows = [chance.choice(news) | (quiet if n % 9 else {}) | {"id": n} for n in range(5 * PART_ROWS)]
    for number, part in enumerate([*pl.DataFrame(rows).iter_slices(PART_ROWS), pl.DataFrame(rows[:20])]):
        part.write_parquet(folder / f"{number}.parquet") if number % 2 else part.write_ndjson(
            folder / f"{number}.jsonl"
        )
    return folder


@pytest.fixture(scope="module")
def local(archive, tmp_path_factory):
    return renome.track(archive, PEOPLE, model="fast", out=(out := tmp_path_factory.mktemp("local"))), out


def assert_same(one, other):
    for name in TABLES:
        assert (one / f"{name}.csv").read_bytes() == (other / f"{name}.csv").read_bytes(), name


def test_repeats_are_found_across_parts(local):
    assert local[0].intake.articles == 5 * PART_ROWS
    assert (
        local[0]
        .intake.problems()[0]
        .startswith("20 rows left out: the same as an earlier row (5.parquet, row 1;")
    )


def test_a_killed_run_resumes_to_the_same_result(archive, local, tmp_path):
    people = [f"--person={name}" for name in PEOPLE]
    with subprocess.Popen(
        [sys.executable, "-m", "renome", "track", archive, *people, "--model=fast", "--out=out"], cwd=tmp_path
    ) as running:
        while not (kept := list(tmp_path.glob(".out-unfinished/*.finds.arrow"))):
            assert running.poll() is None
            time.sleep(0.01)
        running.kill()
    assert not (tmp_path / "out").exists()
    written, seen, finished = kept[0].stat().st_mtime_ns, set(), threading.Event()

    def watch_the_checkpoint():
        while not finished.wait(0.01):
            seen.update(
                entry.stat().st_mtime_ns for entry in tmp_path.glob(f".out-unfinished/{kept[0].name}")
            )

    threading.Thread(target=watch_the_checkpoint, daemon=True).start()
    renome.track(archive, PEOPLE, model="fast", out=tmp_path / "out")
    finished.set()
    assert seen == {written} and os.listdir(tmp_path) == ["out"]  # noqa: PTH208
    assert_same(tmp_path / "out", local[1])


def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(archive, local, tmp_path):
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": None,
    }
    with LocalCluster(**options) as cluster:
        killed = []

        def kill_a_busy_worker():
            while not (list(tmp_path.glob(".out-unfinished/*.arrow"))):
                time.sleep(0.01)
            busy = next(state for state in cluster.scheduler.workers.values() if state.processing)
            pid = cluster.workers[busy.name].pid
            next(child for child in multiprocessing.active_children() if child.pid == pid).kill()
            killed.append(pid)

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        renome.track(archive, PEOPLE, model="fast", out=tmp_path / "out", cluster=cluster.scheduler_address)
        assert killed
    assert_same(tmp_path / "out", local[1])
