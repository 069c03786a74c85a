"""Times saving an answer, with 100,000 items and 20 annotators at work: python -m benchmarks.annotation"""

import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from renome import annotate

ITEMS, ANNOTATORS, ANSWERS = 100_000, 20, 100
PAUSE = 0.3  # seconds, on average: about ten times a quick person's pace


def ask(connection: HTTPConnection, path: str, body: object = None) -> Any:
    connection.request(
        "POST" if body else "GET", path, body and json.dumps(body), {"content-type": "application/json"}
    )
    return connection.getresponse().read()


def work(link: str) -> list[float]:
    address, chance, times = urlsplit(link), random.Random(link), []
    connection = HTTPConnection(address.netloc)
    item = json.loads(ask(connection, f"{address.path}item"))
    for _ in range(ANSWERS):
        time.sleep(chance.uniform(0, 2 * PAUSE))
        started, answer = (
            time.perf_counter(),
            {"number": item["answer"]["number"], "label": "+1", "seconds": 2},
        )
        item = json.loads(ask(connection, f"{address.path}answer", answer))
        times.append(1000 * (time.perf_counter() - started))
    return times


def main(path: Path) -> None:
    # Half of the items already have an answer.
    given = [
        {"annotator": f"a{i % ANNOTATORS}", "label": "-1"}
        if i < ITEMS // 2
        else {"annotator": None, "label": None}
        for i in range(ITEMS)
    ]
    started = time.perf_counter()
    annotate.new(
        path,
        "p",
        [{"text": f"Comment number {i} " * 6} | own for i, own in enumerate(given)],
        lang="en",
        repeats=0.05,
    )
    print(f"making the project: {time.perf_counter() - started:.1f} s")
    with subprocess.Popen(
        [sys.executable, "-m", "renome", "serve", path, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            coordinator = urlsplit(server.stdout.readline().split()[-1])
            links = [
                annotate.invite(path, "p", f"a{i}", address=f"http://{coordinator.netloc}")
                for i in range(ANNOTATORS)
            ]
            with ThreadPoolExecutor(ANNOTATORS) as pool:
                times = np.concatenate(list(pool.map(work, links)))
            print(
                "saving and getting the next item: median {:.1f} ms, 95th percentile {:.1f} ms".format(
                    *np.percentile(times, [50, 95])
                )
            )
            started = time.perf_counter()
            ask(HTTPConnection(coordinator.netloc), f"{coordinator.path}1/")
            print(f"the coordinator's page: {time.perf_counter() - started:.1f} s")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "work.db")
