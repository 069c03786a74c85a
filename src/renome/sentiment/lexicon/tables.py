"""A lexicon to a table, and back."""

import re
from collections.abc import Mapping
from copy import copy
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

from renome.errors import RenomeError
from renome.progress import note
from renome.sentiment.lexicon.polarity import PolarityLexicon
from renome.sentiment.lexicon.strengths import STRENGTHS, baselines, strength
from renome.sentiment.lexicon.units import ANY_POS
from renome.sentiment.loading import ModelChoice, load_model
from renome.sentiment.model import SentimentModel
from renome.sentiment.views import OWN, own_view, readings
from renome.storage.columns import ReadOptions, Schema
from renome.storage.outputs import save_table
from renome.storage.tables import Row, Source, read_sound_rows, source_name
from renome.text.morphology.triples import UNIVERSAL_TAGS, UNTAGGED, analyser
from renome.text.normalising import fold, normalise_text
from renome.text.packs import language_code, pack_for
from renome.text.polar_labels import polar_label

_PRAGUE_TAGS = {"A": "ADJ", "D": "ADV", "N": "NOUN", "V": "VERB"}
_PRAGUE_NOTES = re.compile(r"(?<=\w)(-\d|_[\^:;,]|`).*")  # as in "stát-1_^(země)"
_SIGNS = {"negative": -1.0, "neutral": 0.0, "positive": 1.0}


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    if len(rows[0]) == 5 and all(row[3] in ("NEG", "POS") for row in rows):  # SubLex
        return ["negated", "pos", "lemma", "polarity", ""]
    return ["lemma", "polarity"] if len(rows[0]) == 2 and _number(rows[0][1]) is not None else None


_ENTRIES = Schema(
    ("lemma", "pos", "negated", "score", "polarity"),
    (("lemma",), ("polarity", "score")),
    more_names={"lemma": "word term lema slovo reč", "pos": "upos", "polarity": "label sentiment polarita"},
    name_columns=_name_columns,
)


def export(
    model: ModelChoice, *, view: str | None = None, out: str | PathLike[str] | None = None
) -> pl.DataFrame:
    """A row per unit. `score` is its vote for positive over negative, where those are among the classes."""
    lexicon = load_model(model).part(view)
    if not isinstance(lexicon, PolarityLexicon):
        raise RenomeError("That model is no lexicon; train one with --method lexicon.")
    table = pl.DataFrame(
        [name.split("\t") for name in lexicon.units_], ["lemma", "pos", "negated"], orient="row"
    )
    if (scores := lexicon.orientations()) is not None:
        polarity = np.array(list(_SIGNS))[np.sign(scores).astype(int) + 1]
        table = table.with_columns(polarity=pl.Series(polarity), score=pl.Series(scores.round(6)))
    if hasattr(lexicon, "frequencies_"):
        counts = lexicon.frequencies_
        figures = {"freq": counts, "prec": counts / counts.sum(axis=1, keepdims=True)}
        figures |= {name: strength(name, counts, baselines(counts), lexicon.smoothing) for name in STRENGTHS}
        table = table.with_columns(
            pl.Series("freq", counts.sum(axis=1)),
            *(
                pl.Series(f"{name}_{label}", values[:, i].round(6))
                for name, values in figures.items()
                for i, label in enumerate(lexicon.classes_)
            ),
        ).sort("freq", descending=True, maintain_order=True)
    if out is not None:
        save_table(table, Path(out))
    return table


def import_(
    source: Source,
    *,
    lang: str,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> SentimentModel:
    """A model from a table of `lemma` and `polarity` or `score`, with `pos` and `negated` if it has them.

    Where the table has an export's `freq_<label>` columns, the strengths are worked out from those.
    """
    lang = language_code(lang)
    rows = read_entries(source, ReadOptions(columns or {}, encoding, sheet))
    labels = sorted(heading.removeprefix("freq_") for heading in rows[0].cells if heading.startswith("freq_"))
    if not labels or not all(f"aprec_{label}" in rows[0].cells for label in labels):
        return as_model(listed(entry_scores(rows, lang, source), lang), out)
    counts = [[_checked(row, str(row.cells[f"freq_{label}"]), source) for label in labels] for row in rows]
    lexicon = PolarityLexicon(lang, ngrams=max(len(row.word("pos").split()) for row in rows) or 1)
    lexicon.classes_ = np.array(labels)
    kept = [i for i, row in enumerate(counts) if sum(row) > 0]
    units = ["\t".join(rows[i].word(name) for name in ("lemma", "pos", "negated")) for i in kept]
    return as_model(lexicon.from_frequencies(units, np.array(counts)[kept]), out)


def read_entries(source: Source, options: ReadOptions) -> list[Row]:
    rows = [row for row in read_sound_rows(source, _ENTRIES, options) if row.word("lemma")]
    if not rows:
        raise RenomeError(f"{source_name(source)} has no words; check the file.")
    return rows


def entry_scores(rows: list[Row], lang: str, source: Source) -> dict[tuple[str, str, bool], float]:
    """By lemma, part of speech and negation. A word with no part of speech goes through the tagger."""
    scores, analyse, phrases = {}, analyser(lang), 0
    marked = "N" if any(row.word("negated") == "A" for row in rows) else None  # Prague's A(ffirmative) and N
    for row in rows:
        word = normalise_text(_PRAGUE_NOTES.sub("", row.word("lemma")), latin=pack_for(lang).latin).lower()
        triples, tag = analyse(word), row.word("pos").upper()
        if len(triples) != 1:
            phrases += 1
            continue
        tag = (
            _PRAGUE_TAGS.get(tag, tag if tag in UNIVERSAL_TAGS else "") if triples[0].pos != UNTAGGED else ""
        )
        negated = (
            fold(row.word("negated")) in ("1", "true", "yes", "ano", "da") or row.word("negated") == marked
        )
        score = _checked(row, row.word("score") or row.word("polarity"), source)
        if row.word("score") and row.word("polarity"):
            score = abs(score) * float(np.sign(_checked(row, row.word("polarity"), source)))
        # A list may spell "nemoc" whole, where the tagger sees a negated "moc"; both are kept.
        if triples[0].negated or not tag:
            scores[triples[0].lemma, tag or ANY_POS, negated or triples[0].negated] = score
        scores[word, tag or ANY_POS, negated and not triples[0].negated] = score
    if not min(scores.values(), default=0) < 0:
        raise RenomeError(f"{source_name(source)} has no negative word; write negative, or a score below 0.")
    if phrases:
        note(f"{phrases:,} entries of several words were left out.")
    return scores


def listed(scores: dict[tuple[str, str, bool], float], lang: str) -> PolarityLexicon:
    """A negated word that the list lacks gets the opposite of its score."""
    turned = {(lemma, tag, True): -score for (lemma, tag, negated), score in scores.items() if not negated}
    every = scores | {key: score for key, score in turned.items() if key not in scores}
    units = [f"{lemma}\t{tag}\t{negated:d}" for lemma, tag, negated in every]
    flip = None if analyser(lang)("a")[0].pos == UNTAGGED else ["ADJ"]
    return PolarityLexicon(lang, flip=flip).from_scores(units, np.array(list(every.values())))


def as_model(lexicon: PolarityLexicon, out: str | PathLike[str] | None) -> SentimentModel:
    model = SentimentModel(PolarityLexicon(lexicon.lang))
    model.labels_, model.languages_ = lexicon.classes_.tolist(), [str(lexicon.lang)]
    model.parts_ = {own_view(model.labels_): lexicon}
    worded = [polar_label(label) for label in model.labels_]
    if "three-way" in readings(model.labels_) and None not in worded and len(set(worded)) == len(worded):
        model.parts_["three-way"] = twin = copy(lexicon)
        twin.classes_ = np.array(worded)
    model.views_ = list(
        dict.fromkeys([*model.parts_, *(view for view in readings(model.labels_) if view != OWN)])
    )
    if out is not None:
        model.save(out)
    return model


def _number(cell: str) -> float | None:
    if label := polar_label(cell):
        return _SIGNS[label]
    plain = cell.replace(",", ".").replace("−", "-")
    return float(plain) if re.fullmatch(r"[+-]?\d*\.?\d+([eE][+-]?\d{1,2})?", plain) else None


def _checked(row: Row, cell: str, source: Source) -> float:
    if (number := _number(cell)) is None:
        raise RenomeError(
            f"Row {row.line} of {source_name(source)} has '{cell[:30]}'; use negative, positive or a number."
        )
    return number
