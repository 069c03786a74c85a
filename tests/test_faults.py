"""A kill, Ctrl-C, a full disk, a broken download, two runs at once, and damaged or newer files."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import polars as pl
import pytest

import renome
from renome import RenomeError, annotate, sentiment
from renome.encoders import hub
from renome.storage.outputs import save_table
from renome.storage.workspace import MIGRATIONS
from renome.storage.writing import FORMATS
from renome.tracking.sample import NEWS, PEOPLE

posix = pytest.mark.skipif(os.name != "posix", reason="the fault is made with POSIX signals and limits")
LABELLED = [{"text": f"{word} film {n}", "label": word} for word in ("good", "bad") for n in range(200)]
TRACK = ["track", NEWS, "--model=fast", "--out=out", "--person"]
TRAIN = ["sentiment", "train", "labels.csv", "--lang=en", "--out=out", "--method"]
# Runs the command line, and sends itself a signal at the given number of moves of its results.
INTERRUPTED = """
import os, sys
from renome.cli import main
number, left = int(sys.argv.pop(1)), int(sys.argv.pop(1))
def hook(event, arguments):
    global left
    if event == "os.rename" and ".renome-" in str(arguments[0]) and not (left := left - 1):
        os.kill(os.getpid(), number)
sys.addaudithook(hook)
main()
"""
# No file can grow past 3 kB, which to a writer is as a full disk.
CRAMPED = """
import resource
from renome.cli import main
from renome.text.detecting import guess_language
guess_language(["unpacks its model into a temporary file"])
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
main()
"""


def python(folder, *arguments):
    line = [sys.executable, "-B", "-c", *map(str, arguments)]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def labels(tmp_path):
    pl.DataFrame(LABELLED).write_csv(tmp_path / "labels.csv")
    return tmp_path / "labels.csv"


@posix
def test_ctrl_c_among_the_moves_leaves_one_whole_report(tmp_path):
    renome.track(NEWS, PEOPLE[0], model="fast", out=tmp_path / "out")
    renome.track(NEWS, PEOPLE[1], model="fast", out=tmp_path / "wanted")
    done = python(tmp_path, INTERRUPTED, int(signal.SIGINT), 9, *TRACK, PEOPLE[1])
    assert done.returncode and "Traceback" not in done.stderr
    assert contents(tmp_path / "out") == contents(tmp_path / "wanted")


@posix
def test_a_kill_before_the_moves_keeps_the_old_report_and_the_next_run_works(tmp_path):
    renome.track(NEWS, PEOPLE[0], model="fast", out=tmp_path / "out")
    before = contents(tmp_path / "out")
    assert python(tmp_path, INTERRUPTED, int(signal.SIGKILL), 3, *TRACK, PEOPLE[1]).returncode < 0
    assert contents(tmp_path / "out") == before
    renome.track(NEWS, PEOPLE[1], model="fast", out=tmp_path / "out")
    assert PEOPLE[1] in (tmp_path / "out/summary.csv").read_text("utf-8")


@posix
def test_a_kill_between_a_models_two_files_is_noticed(tmp_path, labels):
    sentiment.train(labels, lang="en", method="mnb", out=tmp_path / "out")
    assert python(tmp_path, INTERRUPTED, int(signal.SIGKILL), 4, *TRAIN, "cnb").returncode < 0
    with pytest.raises(RenomeError, match="train it again"):
        sentiment.load_model(tmp_path / "out")
    sentiment.train(labels, lang="en", method="cnb", out=tmp_path / "out")
    assert sentiment.load_model(tmp_path / "out").predict(["good"]).tolist() == ["good"]


@posix
@pytest.mark.parametrize(
    "command",
    [
        *([*TRACK, PEOPLE[1], f"--format={kind}"] for kind in FORMATS[:1] + FORMATS[2:]),
        [*TRAIN, "mnb"],
        ["annotate", "import", "work.db", "first", "labels.csv"],
    ],
    ids=lambda command: command[-1],
)
def test_a_full_disk_loses_nothing(tmp_path, labels, command):
    renome.track(NEWS, PEOPLE[0], model="fast", out=tmp_path / "out")
    annotate.new(
        tmp_path / "work.db",
        "first",
        [{"text": "An old item"}],
        task="labels",
        labels=["good", "bad"],
        lang="en",
    )
    before = contents(tmp_path / "out")
    done = python(tmp_path, CRAMPED, *command)
    assert done.returncode == 1 and "Traceback" not in done.stderr and "disk" in done.stderr.splitlines()[-1]
    assert contents(tmp_path / "out") == before and not list(tmp_path.rglob(".renome-*"))
    with closing(sqlite3.connect(tmp_path / "work.db")) as workspace:
        assert workspace.execute("SELECT text FROM items").fetchall() == [("An old item",)]


def test_a_download_that_is_cut_short_is_not_taken_for_the_encoder(run, tmp_path):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for name, value in (("etag", '"abc"'), ("x-repo-commit", "0" * 40), ("content-length", "1000")):
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{")

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        plain = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "RENOME_"))}
        env = plain | {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        done = run("download", env=env)
        server.shutdown()
    assert done.returncode == 1 and "run it again" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr and not list(tmp_path.rglob("config.json"))


def test_download_copies_the_encoders_for_another_computer(tmp_path, monkeypatch):
    for variable in ("RENOME_ENCODER", "RENOME_SIMILARITY_ENCODER"):
        (tmp_path / variable).mkdir()
        for name in ("config.json", "tokenizer.json", "model.safetensors"):
            (tmp_path / variable / name).write_text(variable + name)
        monkeypatch.setenv(variable, str(tmp_path / variable))
    for variable, folder in renome.download(out=tmp_path / "copy").items():
        assert contents(folder) == contents(tmp_path / variable)
        monkeypatch.setenv(variable, str(folder))
    assert hub.encoder_folder(hub.XLM_R) == tmp_path / "copy/xlm-roberta-base"


def test_two_runs_prepare_one_cache(run, tmp_path):
    (tmp_path / "rows.csv").write_text("text,start,end\nThe court jailed Marlow for fraud.,17,23\n")
    env = os.environ | {"RENOME_CACHE": str(tmp_path / "cache")}
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: run("portrayal", "predict", "rows.csv", env=env), range(2))
    assert first.stdout == second.stdout and ",negative," in first.stdout
    assert (first.stderr + second.stderr).count("Preparing") == 1


def test_many_writers_of_one_table_leave_one_whole(tmp_path):
    path = tmp_path / "new" / "table.csv"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: save_table(pl.DataFrame({"n": [n] * 1000}), path), range(24)))
    assert pl.read_csv(path)["n"].value_counts()["count"].to_list() == [1000]


def test_two_runs_add_to_one_workspace(run, labels):
    def new(name):
        return run(
            "annotate", "new", "work.db", name, labels, "--task=labels", "--labels=good,bad", "--lang=en"
        )

    with ThreadPoolExecutor(2) as pool:
        assert [done.returncode for done in pool.map(new, ["one", "two"])] == [0, 0]
    with closing(sqlite3.connect(labels.parent / "work.db")) as workspace:
        assert workspace.execute("SELECT count(*) FROM items").fetchone() == (2 * len(LABELLED),)


def test_a_model_with_one_changed_byte_or_a_newer_format_is_refused(tmp_path, labels):
    sentiment.train(labels, lang="en", method="mnb", out=tmp_path / "damaged")
    shutil.copytree(tmp_path / "damaged", tmp_path / "newer")
    weights = (tmp_path / "damaged/weights.safetensors").read_bytes()
    (tmp_path / "damaged/weights.safetensors").write_bytes(weights[:-1] + bytes([weights[-1] ^ 1]))
    (tmp_path / "newer/model.json").write_text(json.dumps({"format": 99}))
    for name, mend in (("damaged", "train it again"), ("newer", "upgrade renome")):
        with pytest.raises(RenomeError, match=mend):
            sentiment.load_model(tmp_path / name)


def test_a_workspace_of_the_first_format_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(f"""{MIGRATIONS[0]}; PRAGMA user_version = 1; PRAGMA application_id = 0x52454E4F;
            INSERT INTO projects VALUES (1, 'p', 'sentiment', 'en', '[]', '', 1, 0, 0, 0, NULL);
            INSERT INTO items VALUES (1, 1, '7', 'Fine film', NULL, NULL, NULL, NULL, '{{}}', 1, 0, 0, NULL);
            INSERT INTO annotators VALUES (1, 1, 'Eva', 'all', 1, NULL, 1);
            INSERT INTO answers VALUES (1, 1, 1, 0, '+1', 0, '', '', 2);""")
    renome.collect(workspace=tmp_path / "old.db", person="Eva Kosová", model="fast")
    annotate.export(tmp_path / "old.db", "p", out=tmp_path / "corpus.jsonl")
    assert pl.read_ndjson(tmp_path / "corpus.jsonl").select("text", "label").rows() == [("Fine film", "+1")]


@pytest.mark.parametrize(
    ("module", "command", "extra"),
    [
        ("torch", [*TRAIN, "finetune"], "train"),
        ("distributed", [*TRACK, "A B", "--cluster=127.0.0.1:1"], "cluster"),
    ],
)
def test_a_missing_extra_names_its_command(tmp_path, labels, module, command, extra):
    without = f"""
import sys
class Absent:
    def find_spec(self, name, *_):
        if name in ("peft", "{module}"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
from renome.cli import main
main()"""
    assert python(tmp_path, without, *command).stderr.endswith(f'pip install "renome[{extra}]".\n')


@pytest.mark.parametrize("fault", ["damaged", "unwritable"])
def test_a_bad_cache_changes_no_answer(run, tmp_path, fault):
    (tmp_path / "rows.csv").write_text("text,start,end\nYesterday Zorbo Marlow was jailed for fraud.,16,22\n")
    command, cache = ("portrayal", "predict", "rows.csv", "--model", "fast"), tmp_path / "cache"
    env = os.environ | {"RENOME_CACHE": str(cache)}
    expected = run(*command, env=env if fault == "damaged" else None).stdout
    if fault == "damaged":
        files = [path for path in cache.rglob("*") if path.is_file()]
        assert files
        for path in files:
            path.write_bytes(path.read_bytes()[:100])
    else:
        cache.touch()  # no folder can be made here
    assert run(*command, env=env).stdout == expected != ""
