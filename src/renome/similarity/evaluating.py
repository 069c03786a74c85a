"""The Python twins of `renome similarity evaluate` and `compare`."""

from collections.abc import Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from renome.errors import RenomeError
from renome.evaluation import splits
from renome.evaluation.correlation import correlations, paired_test
from renome.evaluation.methods import method_name
from renome.evaluation.metrics import with_interval
from renome.evaluation.splits import Rows, Split
from renome.progress import with_progress
from renome.similarity.base import Pair, Scores
from renome.similarity.commands import model_for
from renome.similarity.loading import Method, ModelChoice, build
from renome.similarity.reading import read_scored
from renome.storage.columns import ReadOptions
from renome.storage.outputs import check_table_free, save_table
from renome.storage.tables import Source, as_sources
from renome.text.detecting import given_or_guessed

_USUAL_METHODS = ("auto", "islam-inkpen", "overlap")


class _Experiment(NamedTuple):
    pairs: list[Pair]
    scores: Scores
    splits: list[Split]
    design: dict[str, Any]

    @property
    def tested(self) -> Rows:
        return np.sort(np.concatenate([test for _, test in self.splits]))

    def held_out(self, method: Method, lang: str, seed: int) -> Scores:
        predicted = np.zeros(len(self.scores))
        for train, test in with_progress(self.splits, "Folds"):
            model = build(method, lang, seed).fit([self.pairs[i] for i in train], self.scores[train])
            predicted[test] = model.predict([self.pairs[i] for i in test])
        return predicted[self.tested]


def evaluate(
    sources: Source,
    *,
    lang: str | None = None,
    method: Method | None = None,
    model: ModelChoice = None,
    folds: int = 10,
    test: Source | None = None,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> dict[str, Any]:
    """Cross-validate a `method` (by default `auto`), train it and measure it on `test`, or measure a `model`.

    `out` is a table for the pairs with their predictions.
    """
    if model is None:
        reading: dict[str, Any] = {"columns": columns, "encoding": encoding, "sheet": sheet}
        result = compare(
            sources,
            lang=lang,
            methods=[method or "auto"],
            folds=folds,
            test=test,
            seed=seed,
            out=out,
            **reading,
        )
        scores: dict[str, Any] = result.pop("methods")[0]
        return result | scores
    if method is not None or test is not None:
        raise RenomeError("--model measures a trained model on the files; leave out --method and --test.")
    if out is not None:
        check_table_free(Path(out))
    pairs, wanted = read_scored(as_sources(sources), ReadOptions(columns or {}, encoding, sheet))
    predicted = model_for(model, chain(*pairs), lang, "The text").predict(pairs)
    _save(out, pairs, wanted, {"prediction": predicted})
    name = Path(model).name if isinstance(model, str | PathLike) else "model"
    return {"split": "none", "method": name, **correlations(predicted, wanted)}


def compare(
    sources: Source,
    *,
    lang: str | None = None,
    methods: Sequence[Method] = (),
    folds: int = 10,
    test: Source | None = None,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> dict[str, Any]:
    """Measure methods on the same folds, best first; `p` tests each one's Pearson's r against the best."""
    if out is not None:
        check_table_free(Path(out))
    experiment = _experiment(sources, test, ReadOptions(columns or {}, encoding, sheet), folds, seed)
    lang, wanted = given_or_guessed(lang, chain(*experiment.pairs)), experiment.scores[experiment.tested]
    named = {
        method_name(m): m for m in ([methods] if isinstance(methods, str) else methods or _USUAL_METHODS)
    }
    for method in named.values():
        build(method, lang)  # a misspelt one should not wait for the others
    predicted = {name: experiment.held_out(method, lang, seed) for name, method in named.items()}
    rows = [{"method": name, **correlations(own, wanted)} for name, own in predicted.items()]
    rows.sort(key=lambda row: -row["pearson"])
    for row in rows[1:]:
        chance = paired_test(predicted[rows[0]["method"]], predicted[row["method"]], wanted)
        row["p"] = round(min(chance * len(rows) * (len(rows) - 1) / 2, 1), 4)
    pairs = [experiment.pairs[i] for i in experiment.tested]
    _save(out, pairs, wanted, predicted if len(rows) > 1 else {"prediction": predicted[rows[0]["method"]]})
    return experiment.design | {"methods": rows}


def summary(result: dict[str, Any]) -> str:
    rows = result.get("methods", [result])
    width = max(len(name) for name in ["method", *(row["method"] for row in rows)]) + 2
    design = (
        f", {result['folds']} folds stratified by sorting, seed {result['seed']}" if "folds" in result else ""
    )
    heading = f"{'method':<{width}}{'Pearson':<26}{'Spearman':<26}mean error"
    heading += "  p against the best" * (len(rows) > 1)
    lines = [f"{rows[0]['rows']:,} pairs{design}", "", heading]
    for row in rows:
        figures = "".join(f"{with_interval(row, name):<26}" for name in ("pearson", "spearman"))
        lines.append(
            f"{row['method']:<{width}}{figures}{row['mean_error']:<12.2f}{row.get('p', '')}".rstrip()
        )
    return "\n".join(lines)


def _experiment(
    sources: Source, test: Source | None, options: ReadOptions, folds: int, seed: int
) -> _Experiment:
    if folds < 2:
        raise RenomeError("Cross-validation needs two folds or more; raise --folds.")
    pairs, scores = read_scored(as_sources(sources), options)
    count = len(pairs)
    if test is not None:
        more, more_scores = read_scored(as_sources(test), options)
        pairs, scores = pairs + more, np.r_[scores, more_scores]
    together = splits.units([" and ".join(sorted(map(splits.duplicate_key, pair))) for pair in pairs])
    if test is not None:
        return _Experiment(pairs, scores, [splits.against_test(together, count)], {"split": "test file"})
    design = {"split": "sorted", "folds": folds, "seed": seed}
    return _Experiment(pairs, scores, splits.sorted_folds(scores, together, folds, seed), design)


def _save(
    out: str | PathLike[str] | None, pairs: list[Pair], wanted: Scores, predicted: dict[str, Scores]
) -> None:
    if out is not None:
        table = pl.DataFrame(pairs, ["text1", "text2"], orient="row").with_columns(score=pl.Series(wanted))
        save_table(
            table.with_columns(pl.Series(name, own.round(4)) for name, own in predicted.items()), Path(out)
        )
