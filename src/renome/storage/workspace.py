"""The workspace: one SQLite file, brought up to the current format when it is opened."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from renome.errors import RenomeError

_APPLICATION = 0x52454E4F
# A workspace's format version is the number of these that it has had. Add to them; never change one.
MIGRATIONS = [
    """
    CREATE TABLE coordinators (token TEXT PRIMARY KEY);
    CREATE TABLE projects (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, task TEXT NOT NULL, lang TEXT NOT NULL,
        labels TEXT NOT NULL, guidelines TEXT NOT NULL, overlap INTEGER NOT NULL, repeats REAL NOT NULL,
        hide_names INTEGER NOT NULL, calibrating INTEGER NOT NULL, population TEXT
    );
    CREATE TABLE items (
        id INTEGER PRIMARY KEY, project INTEGER NOT NULL REFERENCES projects, key TEXT NOT NULL,
        text TEXT NOT NULL, text2 TEXT, start INTEGER, end INTEGER, person TEXT, extra TEXT NOT NULL,
        position INTEGER NOT NULL, calibration INTEGER NOT NULL, sampled INTEGER NOT NULL, settled TEXT,
        UNIQUE (project, key)
    );
    CREATE INDEX items_in_order ON items (project, position);
    CREATE TABLE annotators (
        id INTEGER PRIMARY KEY, project INTEGER NOT NULL REFERENCES projects, name TEXT NOT NULL,
        team TEXT NOT NULL, guided INTEGER NOT NULL, token TEXT UNIQUE, reached INTEGER NOT NULL DEFAULT 0,
        UNIQUE (project, name)
    );
    CREATE TABLE answers (
        annotator INTEGER NOT NULL REFERENCES annotators, number INTEGER NOT NULL,
        item INTEGER NOT NULL REFERENCES items, repeat INTEGER NOT NULL, label TEXT,
        postponed INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '',
        corrected TEXT NOT NULL DEFAULT '', seconds REAL NOT NULL DEFAULT 0,
        PRIMARY KEY (annotator, number), UNIQUE (item, annotator, repeat)
    );
    CREATE INDEX unanswered ON answers (annotator, postponed, number) WHERE label IS NULL
    """,
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE sources (
        address TEXT PRIMARY KEY, since TEXT, until TEXT, follow INTEGER,
        checked TEXT, worked TEXT, grew TEXT NOT NULL, error TEXT
    );
    CREATE TABLE versions (source TEXT, url TEXT, etag TEXT, modified TEXT, PRIMARY KEY (source, url));
    CREATE TABLE links (
        url TEXT PRIMARY KEY, source TEXT NOT NULL, day TEXT, entry TEXT, fate TEXT,
        tries INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX links_by_source ON links (source, fate);
    CREATE TABLE articles (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, canonical TEXT NOT NULL, date TEXT,
        outlet TEXT NOT NULL, url TEXT NOT NULL, lead_only INTEGER NOT NULL, title TEXT NOT NULL,
        lead TEXT NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX articles_by_address ON articles (canonical);
    CREATE INDEX articles_by_outlet ON articles (outlet, date);
    CREATE TABLE readings (
        article INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE, job TEXT NOT NULL,
        reading TEXT NOT NULL
    );
    CREATE TABLE scores (model TEXT, target TEXT, scores TEXT NOT NULL, PRIMARY KEY (model, target));
    CREATE TABLE corrections (
        article TEXT, person TEXT, sentence TEXT, "offset" INTEGER, verdict TEXT NOT NULL,
        PRIMARY KEY (article, person, sentence, "offset")
    )
    """,
]

Record = dict[str, Any]


class Workspace:
    """Safe to share between threads. A finished transaction is on the disk."""

    def __init__(self, path: str | PathLike[str], *, create: bool = False) -> None:
        self.path, self._lock = Path(path), threading.RLock()
        if not create and not self.path.is_file():
            raise RenomeError(
                f"There is no workspace {path}; check the path, or make one with collect or annotate new."
            )
        try:
            self._db = sqlite3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False)
            self._db.row_factory = lambda cursor, row: dict(
                zip((c[0] for c in cursor.description), row, strict=True)
            )
            ours = self.value("PRAGMA application_id") == _APPLICATION
            if not ours and self.value("SELECT count(*) FROM sqlite_schema"):
                raise sqlite3.DatabaseError
            if self.value("PRAGMA user_version") > len(MIGRATIONS):
                raise RenomeError(f"{path} was saved by a newer renome; upgrade renome.")
        except sqlite3.DatabaseError as error:
            raise RenomeError(f"{path} is not a whole renome workspace; check the path.") from error
        for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            self.run(f"PRAGMA {setting}")
        with self.transaction():
            for version in range(self.value("PRAGMA user_version"), len(MIGRATIONS)):
                for statement in MIGRATIONS[version].split(";"):
                    self.run(statement)
                self.run(f"PRAGMA user_version = {version + 1}")
                self.run(f"PRAGMA application_id = {_APPLICATION}")

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *exception: object) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another joins it."""
        with self._using():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
                if kind in ("CORRUPT", "NOTADB"):
                    raise RenomeError(
                        f"{self.path} is not a whole renome workspace; check the path, or restore a copy."
                    ) from error
                if kind not in ("FULL", "IOERR", "BUSY", "READONLY", "CANTOPEN"):
                    raise
                raise RenomeError(
                    f"Nothing was saved ({error}); free some disk space, or try again."
                ) from error

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For a run that fetches or scores. The system frees the lock if the run is killed."""
        try:
            with FileLock(f"{self.path}.lock", timeout=0):
                yield
        except Timeout:
            raise RenomeError("Another run is collecting into the same place; wait for it to end.") from None

    def setting(self, name: str, default: Any) -> Any:
        stored = self.value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: Any) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def rows(self, query: str, *values: Any) -> list[Record]:
        with self._using():
            return self._db.execute(query, values).fetchall()

    def row(self, query: str, *values: Any) -> Record | None:
        return next(iter(self.rows(query, *values)), None)

    def value(self, query: str, *values: Any) -> Any:
        row = self.row(query, *values)
        return row and next(iter(row.values()))

    def run(self, statement: str, *values: Any) -> None:
        self.rows(statement, *values)

    def run_many(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._using():
            self._db.executemany(statement, rows)

    def insert(self, table: str, **values: Any) -> int:
        """The names come from renome's code, never from a user."""
        marks = ", ".join("?" * len(values))
        statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks}) RETURNING rowid"
        return int(self.value(statement, *values.values()))
