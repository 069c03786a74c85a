"""The Python twins of `renome similarity search` and `pairs`. A cheap step picks what the model scores."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

from renome.errors import RenomeError
from renome.progress import note, with_progress
from renome.similarity.base import MOST_CHARACTERS, TOP, Scores
from renome.similarity.candidates import Links, neighbours, wording
from renome.similarity.commands import model_for
from renome.similarity.loading import ModelChoice
from renome.similarity.reading import short_text
from renome.similarity.words import rarities, word_vectors
from renome.storage.columns import ReadOptions
from renome.storage.outputs import check_table_free, save_table
from renome.storage.tables import Row, Source, frame_of, source_name
from renome.text.counting import count_tokens
from renome.text.detecting import guess_language
from renome.text.packs import pack_for, spelled
from renome.text.reading import TEXTS, read_texts
from renome.text.sentences import split_sentences
from renome.text.words import WORD

_SHORTLIST = 100  # by wording, and as many by word vectors
_CHUNK = 10_000
_NEAR_WORDING, _RELATED_WORDING = 0.4, 0.15
_SCORED_PER_WANTED = 5
_TEXTS = replace(
    TEXTS,
    columns=("text", "outlet", "title"),
    more_names={
        "text": TEXTS.more_names["text"] + " lead perex abstract title headline titulek naslov наслов"
    },
)


def search(
    source: Source,
    query: str | Iterable[str],
    *,
    top: int = 10,
    lang: str | None = None,
    model: ModelChoice = None,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pl.DataFrame:
    """For each query, the `top` rows nearest in meaning, with the `query` and their `similarity`.

    The model is `fast` unless another is given, since a query often shares few words with what it seeks.
    """
    queries = [query] if isinstance(query, str) else list(query)
    if not queries or not all(map(str.strip, queries)):
        raise RenomeError("The query is empty; give some words with --query.")
    if top < 1 or max(map(len, queries)) > MOST_CHARACTERS:
        raise RenomeError(f"A query has up to {MOST_CHARACTERS:,} characters, and --top is 1 or more.")
    rows, texts = _read(source, ReadOptions(columns or {}, encoding, sheet), out)
    scorer, found = model_for(model or "fast", texts, lang, source_name(source)), []
    words = wording(queries + texts)
    closeness = (words[len(queries) :] @ words[: len(queries)].T).toarray(), _vector_cosines(queries, texts)
    for k, asked in enumerate(queries):
        listed = np.unique(
            [np.argsort(-near[:, k], kind="stable")[: max(_SHORTLIST, top)] for near in closeness]
        )
        scores = scorer.predict([(asked, texts[i]) for i in listed])
        found += [(asked, listed[i], scores[i]) for i in np.argsort(-scores, kind="stable")[:top]]
    asked_for, places, similarity = zip(*found, strict=True)
    table = frame_of([rows[i] for i in places])
    return _delivered(
        table.with_columns(query=pl.Series(asked_for), similarity=pl.Series(similarity).round(4)), out
    )


def pairs(
    source: Source,
    *,
    least: float = 4.0,
    spread: int | None = None,
    lang: str | None = None,
    model: ModelChoice = None,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pl.DataFrame:
    """The near-duplicates that score `least` or more, or `spread` pairs of opening sentences to annotate.

    There can be very many to score, so the model is `fast` unless another is given.
    """
    rows, texts = _read(source, ReadOptions(columns or {}, encoding, sheet), out, openings=bool(spread))
    scorer = model_for(model or "fast", texts, lang, source_name(source))
    first: dict[str, int] = {}
    copies = [(first[text], i) for i, text in enumerate(texts) if first.setdefault(text, i) != i]
    places, outlets = np.array(list(first.values())), defaultdict[str, set[str]](set)
    for i, (row, text) in enumerate(zip(rows, texts, strict=True) if spread else ()):
        outlets[text].add(row.word("outlet") or f"row {i}")
    numbers: dict[object, int] = {}
    # A text that several outlets ran differs in outlet from any other.
    sole = np.array(
        [numbers.setdefault(min(of) if len(of) == 1 else i, i) for i, of in enumerate(outlets.values())]
    )
    links, near = neighbours(list(first), (lambda found: np.ptp(sole[found], axis=1) > 0) if spread else None)
    links = places[links]
    if spread:
        apart = np.flatnonzero(near >= _RELATED_WORDING)
        kept = apart[_evenly(np.floor(near[apart] * 10), np.random.default_rng(0).random(len(apart)))]
        kept = kept[: _SCORED_PER_WANTED * spread]
        links, near = links[kept], near[kept]
    else:
        links = np.vstack([links[near >= _NEAR_WORDING], np.array(copies, dtype=np.intp).reshape(-1, 2)])
    scores = scorer.predict([(texts[a], texts[b]) for a, b in links])
    if spread:
        chosen = _one_for_each_event(links, _evenly(scores.round(), near - scores / TOP), scores)[:spread]
        if len(chosen) < spread:
            note(f"The texts hold only {len(chosen):,} such pairs.")
    else:
        chosen = [i for i in np.argsort(-scores, kind="stable") if scores[i] >= least]
    found = [
        (rows[a].line, rows[b].line, texts[a], texts[b], round(scores[i], 4))
        for i in chosen
        for a, b in [links[i]]
    ]
    schema = {"row1": int, "row2": int, "text1": str, "text2": str, "similarity": float}
    return _delivered(pl.DataFrame(found, schema, orient="row"), out)


def _read(
    source: Source, options: ReadOptions, out: str | PathLike[str] | None, *, openings: bool = False
) -> tuple[list[Row], list[str]]:
    if out is not None:
        check_table_free(Path(out))
    every = read_texts(source, options, _TEXTS)
    every = [
        row if row.word("text") else row._replace(values=row.values | {"text": row.text("title")})
        for row in every
    ]
    rows = [row for row in every if row.word("text")]
    if not rows:
        raise RenomeError(f"Every text in {source_name(source)} is empty; check the text column.")
    if len(rows) < len(every):
        note(f"Rows left out for an empty text: {len(every) - len(rows):,}.")
    if not openings:
        return rows, [short_text(row, "text", source) for row in rows]
    pack, starts = (
        pack_for(guess_language(row.text("text") for row in rows)),
        (row.word("text")[:MOST_CHARACTERS] for row in rows),
    )
    return rows, [text[slice(*(split_sentences(text, pack) or [(0, len(text))])[0])] for text in starts]


def _vector_cosines(queries: list[str], texts: Sequence[str]) -> Scores:
    """Between the sums of the texts' word vectors, each weighed by its rarity."""

    def summed(some: Sequence[str]) -> Scores:
        places: dict[str, int] = {}
        counts = count_tokens(
            (WORD.findall(spelled(text, "sr").lower()) or [text] for text in some), places, learn=True
        )
        weights = rarities(list(places), ("cs", "sr", "en")) ** 2
        sums = counts @ (word_vectors(list(places)) * weights[:, None])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9))

    asked = summed(queries).T
    return np.vstack(
        [
            summed(texts[i : i + _CHUNK]) @ asked
            for i in with_progress(range(0, len(texts), _CHUNK), "Reading")
        ]
    )


def _evenly(bands: Scores, order: Scores) -> Links:
    """An order that takes from each band in turn, and within a band the lowest `order` first."""
    by_band = np.lexsort((order, bands))
    turn = np.arange(len(bands)) - np.searchsorted(bands[by_band], bands[by_band])
    return by_band[np.argsort(turn, kind="stable")]


def _one_for_each_event(links: Links, order: Links, scores: Scores) -> list[int]:
    """Taking a pair uses up its texts, and every text known to say much the same as one of them."""
    alike: dict[int, set[int]] = {}
    for a, b in links[scores >= TOP / 2].tolist():
        alike.setdefault(a, set()).add(b)
        alike.setdefault(b, set()).add(a)
    used, chosen = set[int](), []
    for i in order.tolist():
        if used.isdisjoint(links[i]):
            chosen.append(i)
            used.update(links[i], *(alike.get(text, ()) for text in links[i]))
    return chosen


def _delivered(table: pl.DataFrame, out: str | PathLike[str] | None) -> pl.DataFrame:
    if out is not None:
        save_table(table, Path(out))
    return table
