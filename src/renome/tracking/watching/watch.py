"""A workspace's people, model, readings and corrections."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from hashlib import blake2b
from os import PathLike

import polars as pl

from renome.errors import RenomeError
from renome.portrayal.hiding import Target
from renome.progress import with_progress
from renome.storage.tables import Row
from renome.storage.workspace import Workspace
from renome.text.detecting import SAMPLE_TEXTS
from renome.text.names import Person
from renome.text.names.spotting import Suggestion
from renome.tracking.articles import Part, article_of
from renome.tracking.discovery import named_people
from renome.tracking.intake import Intake
from renome.tracking.people_file import name_key
from renome.tracking.reading import ARTICLE_COLUMNS, FIND_COLUMNS, Job, Reader, Readings
from renome.tracking.result import Tracking
from renome.tracking.scoring import ScorerChoice, open_scorer
from renome.tracking.search import search
from renome.tracking.summing_up import summed_up
from renome.tracking.watching.corrections import corrected

_BATCH = 200
_ARTICLES_FOR_SUGGESTIONS = 2000
_FIELDS = "number, id, date, outlet, url, title, text"
_AMONG = "IN (SELECT value FROM json_each(?))"
_UNREAD = "FROM articles LEFT JOIN readings ON article = number WHERE job IS NOT ?"


def people_of(workspace: Workspace) -> list[Person]:
    return [
        Person(**one | {"aliases": tuple(one["aliases"]), "exclude": tuple(one["exclude"])})
        for one in workspace.setting("people", [])
    ]


def change_people(
    workspace: Workspace, add: Sequence[Person] = (), drop: Sequence[str] = (), *, overwrite: bool = False
) -> None:
    """A known name takes the new details. If it comes with none it keeps the old, unless `overwrite`."""
    with workspace.transaction():
        people = {name_key(person.name): person for person in people_of(workspace)}
        for name in drop:
            if people.pop(name_key(name), None) is None:
                raise RenomeError(f"The workspace has no source or person '{name}'; check the spelling.")
        for person in add:
            known = people.get(name_key(person.name))
            bare = person == Person(person.name) and not overwrite
            people[name_key(person.name)] = known if known and bare else person
        workspace.set("people", [asdict(person) for person in people.values()])


class Watch:
    """By default with the workspace's own people, model and language.

    Only readings made by this very job are ever used, so no result mixes two models.
    """

    def __init__(
        self,
        workspace: Workspace,
        people: Sequence[Person] = (),
        model: ScorerChoice = None,
        lang: str | None = None,
    ) -> None:
        self.workspace, self.scorer = workspace, open_scorer(model or workspace.setting("model", None))
        self.job = Job.of(
            people or people_of(workspace), self.scorer, lang or workspace.setting("lang", None)
        )
        self._reader, self._languages = Reader(self.job, self._scores), dict[str, str]()
        self.newly_scored = 0  # sentences

    @property
    def unread(self) -> int:
        return int(self.workspace.value(f"SELECT count(*) {_UNREAD}", self.job.key))

    @property
    def has_articles(self) -> bool:
        """Whether it has read any that were not skipped."""
        usable = "job = ? AND json_extract(reading, '$[0][2]') IS NULL"
        return bool(self.workspace.value(f"SELECT 1 FROM readings WHERE {usable} LIMIT 1", self.job.key))

    def read_new(self) -> None:
        """Find and score the names in the articles that this job has not read, saving as it goes."""
        numbers = [row["number"] for row in self.workspace.rows(f"SELECT number {_UNREAD}", self.job.key)]
        for start in with_progress(range(0, len(numbers), _BATCH), f"Reading {len(numbers):,} articles"):
            rows = self.workspace.rows(
                f"SELECT {_FIELDS} FROM articles WHERE number {_AMONG}",
                json.dumps(numbers[start : start + _BATCH]),
            )
            parts: dict[str, Part] = {}
            for row in rows:
                usual = self._usual(row["outlet"])
                parts.setdefault(usual, Part(0, usual, [])).rows.append((row["number"], row, None))
            for part in parts.values():
                self._save(self._reader.read(part))

    def tracking(self, *, surname_only: bool = True) -> Tracking:
        intake = Intake([self.workspace.path.name])
        found = search(self._readings(), self.job.people, intake, None)
        finds, corrections = corrected(found.finds, self.workspace)
        job = self.job if surname_only else replace(self.job, matches=self.job.matches[:2])
        result = summed_up(
            replace(found, finds=finds), job, self.scorer.card, intake, lambda: self._present, quickly=True
        )
        short = self.workspace.value("SELECT count(*) FROM articles WHERE lead_only")
        return replace(result, corrections=corrections, lead_only=short)

    @cached_property
    def _present(self) -> list[Suggestion]:
        rows = self.workspace.rows(
            f"SELECT {_FIELDS} FROM articles ORDER BY number DESC LIMIT {_ARTICLES_FOR_SUGGESTIONS}"
        )
        articles = (
            article_of(Row(0, row, {}), self._usual(row["outlet"]), self.job.languages) for row in rows
        )
        return named_people(article for article in articles if not article.skipped)

    def _usual(self, outlet: str) -> str:
        """Each outlet has its language, since one workspace may follow several countries."""
        if outlet not in self._languages:
            rows = self.workspace.rows(
                f"SELECT title || ' ' || lead AS text FROM articles WHERE outlet = ? LIMIT {SAMPLE_TEXTS}",
                outlet,
            )
            self._languages[outlet] = self.job.languages.nearest([row["text"] for row in rows])
        return self._languages[outlet]

    def _scores(self, targets: Iterable[Target]) -> list[pl.Series]:
        """Each sentence is scored once by a model, whoever else is added later."""
        keyed = [
            (blake2b(json.dumps(target).encode(), digest_size=12).hexdigest(), target) for target in targets
        ]
        query = f"SELECT target, scores FROM scores WHERE model = ? AND target {_AMONG}"
        stored = self.workspace.rows(query, self.scorer.key, json.dumps([key for key, _ in keyed]))
        known = {row["target"]: json.loads(row["scores"]) for row in stored}
        new = {key: target for key, target in keyed if key not in known}
        scored = pl.DataFrame(self.scorer.columns(new.values()))
        known |= zip(new, scored.to_dicts(), strict=True)
        with self.workspace.transaction():
            rows = [(self.scorer.key, key, json.dumps(known[key])) for key in new]
            self.workspace.run_many("INSERT OR REPLACE INTO scores VALUES (?, ?, ?)", rows)
        self.newly_scored += len(new)
        return pl.DataFrame([known[key] for key, _ in keyed], scored.schema).get_columns()

    def _save(self, readings: Readings) -> None:
        articles = [
            [row, []] for row in readings.articles.with_columns(pl.col("sketch").bin.encode("base64")).rows()
        ]
        for find in readings.finds.rows():
            articles[find[0]][1].append(find[1:])
        rows = [
            (row[1], self.job.key, json.dumps([row, finds], ensure_ascii=False)) for row, finds in articles
        ]
        with self.workspace.transaction():
            self.workspace.run_many("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)

    def _readings(self) -> Readings:
        rows = self.workspace.rows(
            "SELECT reading FROM readings WHERE job = ? ORDER BY article", self.job.key
        )
        stored = [json.loads(row["reading"]) for row in rows]
        articles = pl.DataFrame(
            [row for row, _ in stored], ARTICLE_COLUMNS | {"sketch": pl.String}, orient="row"
        )
        finds = [(number, *find) for number, (_, own) in enumerate(stored) for find in own]
        columns = FIND_COLUMNS | pl.DataFrame(self.scorer.columns([])).schema
        return Readings(
            articles.with_columns(pl.col("sketch").str.decode("base64")),
            pl.DataFrame(finds, columns, orient="row"),
        )


def track_workspace(
    path: str | PathLike[str],
    people: list[Person],
    model: ScorerChoice,
    lang: str | None,
    *,
    surname_only: bool,
) -> Tracking:
    """The workspace's own readings stay as they were, since this may be for other people or another model."""
    with Workspace(path) as workspace:
        watch = Watch(workspace, people, model, lang)
        if not watch.job.people:
            raise RenomeError('The workspace watches no one; give --person "Petr Pavel".')
        if watch.unread:
            # A temporary table hides the lasting one of the same name.
            workspace.run("CREATE TEMP TABLE readings (article INTEGER PRIMARY KEY, job TEXT, reading TEXT)")
            workspace.run("INSERT INTO readings SELECT * FROM main.readings WHERE job = ?", watch.job.key)
        watch.read_new()
        return watch.tracking(surname_only=surname_only)
