"""Runs the demo, track and serve from an installed renome, in the current folder."""

import subprocess
from pathlib import Path

import httpx

from renome.tracking.sample import NEWS, PEOPLE

subprocess.run(["renome", "demo"], check=True)
subprocess.run(["renome", "track", NEWS, "--person", PEOPLE[0], "--model=fast", "--out=report"], check=True)
for folder in ("renome-demo", "report"):
    assert PEOPLE[0] in Path(folder, "report.html").read_text(encoding="utf-8")

with subprocess.Popen(
    ["renome", "serve", "work.db", "--port=0"], stdout=subprocess.PIPE, text=True
) as server:
    try:
        link = server.stdout.readline().split()[-1]
        for page in ("", "news/", "static/app.css", "static/report.js"):
            httpx.get(link + page, trust_env=False).raise_for_status()
    finally:
        server.terminate()
