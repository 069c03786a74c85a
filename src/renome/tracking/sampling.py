"""A random sample of a result's articles to annotate, and its labels on their way back."""

import hashlib
import json
import random
from os import PathLike
from pathlib import Path

import polars as pl

from renome.annotation import projects
from renome.annotation.records import store
from renome.annotation.reviewing import judged
from renome.annotation.tasks import BOTH
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.columns import Schema
from renome.storage.tables import Row, read_sound_rows
from renome.storage.workspace import Record, Workspace
from renome.storage.writing import FORMATS
from renome.text.detecting import guess_language
from renome.text.words import places_of

_IDENTITY = ("article", "date", "outlet", "url")  # ids alone need not be unique
_ARTICLES = Schema((*_IDENTITY, "person", "title", "mentions"), (("person",), ("article",)))
_MENTIONS = Schema((*_IDENTITY, "person", "field", "sentence", "surface"), (("person",), ("sentence",)))


def sample(
    result: str | PathLike[str],
    workspace: str | PathLike[str],
    project: str,
    *,
    size: int = 100,
    overlap: int = 1,
    hide_names: bool = True,
    seed: int = 0,
) -> None:
    """Make a project of `size` random articles for each person in the folder that `track` wrote."""
    articles, mentions = (
        _table(Path(result), *of) for of in (("articles", _ARTICLES), ("mentions", _MENTIONS))
    )
    by_person: dict[str, dict[str, Row]] = {}
    for row in articles:
        by_person.setdefault(row.text("person"), {})[_key(row)] = row
    chance, drawn = random.Random(seed), list[tuple[int, float, str]]()
    for own in by_person.values():
        keys = chance.sample(sorted(own), min(size, len(own)))
        drawn += [(turn, chance.random(), key) for turn, key in enumerate(keys)]
    sentences: dict[str, list[Row]] = {key: [] for *_, key in drawn}
    for row in mentions:
        sentences.get(_key(row), []).append(row)
    every = {key: row for own in by_person.values() for key, row in own.items()}
    records = [_record(key, every[key], sentences[key]) for *_, key in sorted(drawn)]
    population = json.dumps({person: _fingerprint(list(own)) for person, own in by_person.items()})
    with Workspace(workspace, create=True) as opened, opened.transaction():
        made = projects.create(
            opened, project, "article", guess_language(record["text"] for record in records)
        )
        store(made, records, sampled=True)
        opened.run("UPDATE projects SET population = ? WHERE id = ?", population, made.id)
        projects.configure(made._replace(overlap=overlap, hide_names=hide_names))
    note(f"The project has {len(records):,} items.")


def truths_of(verdicts: pl.DataFrame, workspace: str | PathLike[str]) -> pl.Series:
    """Each row's label, or None, from the samples that were drawn from these very articles.

    Of each person's sample, only the unbroken run of final labels from its start counts. The rest is not
    random, since the items that were skipped or disputed tend to be the hard ones.
    """
    keys = [_key(Row(0, row, {})) for row in verdicts.select("person", *_IDENTITY).iter_rows(named=True)]
    by_person = verdicts.select("person", key=pl.Series(keys)).group_by("person").agg("key")
    current, truths = {person: _fingerprint(own) for person, own in by_person.rows()}, dict[str, str]()
    with Workspace(workspace) as opened:
        for row in opened.rows("SELECT id FROM projects WHERE population IS NOT NULL"):
            project = projects.find(opened, row["id"])
            running = {
                name
                for name, mark in json.loads(str(project.population)).items()
                if current.get(name) == mark
            }
            matched, unused = set(running), 0
            for item, _, label in judged(project):
                if item["sampled"] and item["person"] in matched:
                    if label is None:
                        running.discard(item["person"])
                    elif item["person"] in running:
                        truths[item["key"]] = "neutral" if label == BOTH else label
                    else:
                        unused += 1
            if unused:
                note(f"{unused:,} labels of {project.name} wait for earlier items to be labelled.")
    if not truths:
        raise RenomeError(
            f"{workspace} has no labels of a sample from these articles and people; "
            "draw one with renome annotate sample."
        )
    return pl.Series([truths.get(key) for key in keys], dtype=pl.String)


def _table(folder: Path, name: str, schema: Schema) -> list[Row]:
    for path in (folder / f"{name}.{ending}" for ending in FORMATS):
        if path.is_file():
            return list(read_sound_rows(path, schema))
    raise RenomeError(f"{folder} has no {name} table; give the folder that renome track wrote.")


def _key(row: Row) -> str:
    parts = [row.word(name)[:10] if name == "date" else row.word(name) for name in ("person", *_IDENTITY)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def _fingerprint(keys: list[str]) -> str:
    return hashlib.sha256("".join(sorted(set(keys))).encode()).hexdigest()


def _record(key: str, article: Row, mentions: list[Row]) -> Record:
    """The title, and the sentences that name the person."""
    if not mentions:
        raise RenomeError("The articles and the mentions are from different runs; run renome track again.")
    said = dict.fromkeys(row.text("sentence") for row in mentions if row.word("field") == "text")
    text = "\n\n".join(filter(None, [article.text("title"), *said]))
    forms = list(dict.fromkeys(row.text("surface") for row in mentions))
    start, end = min(place for form in forms for place in places_of(form, text) or [(len(text), len(text))])
    described = {name: article.text(name) for name in ("person", *_IDENTITY)}
    return described | {"item": key, "text": text, "start": start, "end": end, "forms": "; ".join(forms)}
