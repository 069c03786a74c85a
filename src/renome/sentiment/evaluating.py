"""The Python twins of `renome sentiment evaluate` and `compare`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from renome.errors import RenomeError, check_choice
from renome.evaluation import splits
from renome.evaluation.methods import method_name
from renome.evaluation.metrics import paired_test
from renome.progress import note
from renome.sentiment import step_search
from renome.sentiment.bag_of_words import BagOfWords
from renome.sentiment.commands import check_language, warn_of_classes
from renome.sentiment.experiment import Experiment
from renome.sentiment.linear import CLASSIFIERS
from renome.sentiment.loading import ModelChoice, load_model
from renome.sentiment.methods import Method, build
from renome.sentiment.model import SentimentModel
from renome.sentiment.reading import Labelled, in_spelling_of, read_labelled
from renome.sentiment.report import FILES, Entry, write_report
from renome.sentiment.views import OWN, own_view, reading_of
from renome.storage.columns import ReadOptions
from renome.storage.outputs import check_free
from renome.storage.tables import Source, as_sources
from renome.text.detecting import given_or_guessed

SPLITS = ("stratified", "grouped", "halves")
_USUAL_METHODS = ("auto", "svm tfidf=true", "nbsvm", "lexicon")


def evaluate(
    sources: Source,
    *,
    lang: str | None = None,
    method: Method | None = None,
    model: ModelChoice = None,
    view: str | None = None,
    split: str = "stratified",
    folds: int = 10,
    test: Source | None = None,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> dict[str, Any]:
    """Cross-validate a `method` (by default `auto`), train it and measure it on `test`, or measure a `model`.

    The result has the scores in `view`. Without one it has those of the labels, and under `views` all others.
    """
    if model is not None and (method is not None or test is not None):
        raise RenomeError("--model measures a trained model on the files; leave out --method and --test.")
    if out is not None:
        check_free(Path(out), FILES)
    options = ReadOptions(columns or {}, encoding, sheet)
    if model is None:
        experiment, design = _experiment(sources, test, options, view, split, folds, seed)
        name, subject = (
            method_name(method or "auto"),
            build(method or "auto", given_or_guessed(lang, experiment.data.texts), view, seed),
        )
        views = [view] if view else [own_view(experiment.data.labels), *experiment.readings.keys() - {OWN}]
    else:
        name, subject = "model" if isinstance(model, SentimentModel) else Path(model).name, load_model(model)
        experiment, views = _as_trained(subject, read_labelled(as_sources(sources), options), view)
        check_language(subject, experiment.data.texts, lang, "The text")
        design = {"split": "none"}
    views = sorted(set(views), key=lambda of: (of != views[0], list(experiment.readings).index(of)))
    outcome = experiment.run(subject, views)
    by_view = {of: answers.scores() for of, answers in outcome.answers.items()}
    result = {"method": name, **design, "view": views[0], **by_view[views[0]], "views": by_view}
    if out is not None:
        main = outcome.answers[views[0]]
        curve = [] if model is not None else experiment.curve(_for_view(subject, views[0]), main, seed)
        write_report(Path(out), result, experiment.data.texts, [Entry(name, result, main, curve)])
    return result


def compare(
    sources: Source,
    *,
    lang: str | None = None,
    methods: Sequence[Method] = (),
    search: bool = False,
    view: str | None = None,
    split: str = "stratified",
    folds: int = 10,
    test: Source | None = None,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> dict[str, Any]:
    """Measure methods on the same folds, best first; `p` tests each against the best.

    With `search`, try the text steps group by group instead, on bag-of-words `methods` (by default all five).
    """
    if out is not None:
        check_free(Path(out), FILES)
    experiment, design = _experiment(
        sources, test, ReadOptions(columns or {}, encoding, sheet), view, split, folds, seed
    )
    lang, view = given_or_guessed(lang, experiment.data.texts), view or own_view(experiment.data.labels)
    chosen = [methods] if isinstance(methods, str) else methods or (CLASSIFIERS if search else _USUAL_METHODS)
    models = {method_name(method): build(method, lang, view, seed) for method in chosen}
    result: dict[str, Any] = {**design, "view": view}
    if search:
        result["search"], models = _search(experiment, models, view)
    entries = []
    for name, model in models.items():
        outcome = experiment.run(model, [view])
        answers = outcome.answers[view]
        note(f"{name}: {answers.f1():.3f}, in {outcome.seconds:.0f} s")
        curve = experiment.curve(model, answers, seed) if out is not None else []
        entries.append(Entry(name, {"method": name, **answers.scores()}, answers, curve))
    entries.sort(key=lambda entry: -entry.answers.f1())
    best = entries[0].answers
    for entry in entries[1:]:
        # The best is picked after the fact, so every pair of methods counts as a test (Bonferroni).
        chance = paired_test(best.by_group(), entry.answers.by_group(), best.metric)
        entry.scores["p"] = round(min(chance * len(entries) * (len(entries) - 1) / 2, 1), 4)
    result["methods"] = [entry.scores for entry in entries]
    if out is not None:
        write_report(Path(out), result, experiment.data.texts, entries)
    return result


def _experiment(
    sources: Source,
    test: Source | None,
    options: ReadOptions,
    view: str | None,
    split: str,
    folds: int,
    seed: int,
) -> tuple[Experiment, dict[str, Any]]:
    check_choice("split", split, SPLITS)
    if folds < 2:
        raise RenomeError("Cross-validation needs two folds or more; raise --folds.")
    data = read_labelled(as_sources(sources), options)
    if test is not None and split != "stratified":
        raise RenomeError("--test replaces the folds; leave out --split.")
    if test is not None:
        return _with_test(
            len(data.texts), read_labelled(as_sources(sources) + as_sources(test), options), view
        )
    if split == "grouped" and not data.groups:
        raise RenomeError("--split grouped needs a column of groups; name it with --column group=HEADING.")
    warn_of_classes(data.labels, view, 2 if split == "halves" else folds)
    together = splits.units(data.texts, data.groups if split == "grouped" else None)
    made = (splits.halves if split == "halves" else splits.folds)(data.labels, together, folds, seed)
    return Experiment(data, together, made), {"split": split, "folds": folds, "seed": seed}


def _with_test(count: int, data: Labelled, view: str | None) -> tuple[Experiment, dict[str, Any]]:
    together = splits.units(data.texts)
    train, test = splits.against_test(together, count)
    reading_of([data.labels[i] for i in train], None)
    warn_of_classes(data.labels, view, 0)
    return Experiment(data, together, [(train, test)]), {"split": "test file"}


def _as_trained(model: SentimentModel, data: Labelled, view: str | None) -> tuple[Experiment, list[str]]:
    """The views that both the model and the labels support, the model's default first."""
    if "0" in data.labels and "-1" not in data.labels and "0" not in model.labels_:
        raise RenomeError("The label 0 could be negative or neutral; write the labels as words.")
    data = data._replace(labels=in_spelling_of(model.labels_, data.labels))
    rows = np.arange(len(data.texts))
    experiment = Experiment(data, splits.units(data.texts), [(rows[:0], rows)], tuple(model.labels_))
    default, own = model.settled(view), experiment.readings[OWN]
    shared = [
        of for of in dict.fromkeys([default, *([] if view else model.views_)]) if of in experiment.readings
    ]
    unknown = {own[label] for label in data.labels} - {own[label] for label in model.labels_}
    shared = [of for of in shared if not (of == OWN and unknown)]
    # A view in which the file has one class, or none, measures nothing.
    varied = [
        of for of in shared if len({experiment.readings[of][label] for label in data.labels} - {None}) > 1
    ]
    if shared and not varied:
        raise RenomeError(f"In the view {shared[0]} the rows have a single class; add rows of another.")
    shared = varied
    if shared and (neutral := sum(not experiment.readings[shared[0]][label] for label in data.labels)):
        note(f"The neutral rows ({neutral:,}) have no {shared[0]}, so they do not count in this view.")
    if not shared:
        stray = min(map(str, unknown or data.labels))
        raise RenomeError(
            f"The model does not know the label '{stray[:30]}'; use {', '.join(model.classes(view))}."
        )
    return experiment, shared


def _search(
    experiment: Experiment, models: dict[str, SentimentModel], view: str
) -> tuple[list[dict[str, Any]], dict[str, SentimentModel]]:
    """The trials, and the models with the steps that were adopted."""
    for name, model in models.items():
        if not isinstance(model.estimator, BagOfWords) or model.estimator.steps is None:
            raise RenomeError(f"The search cannot change the steps of {name}; use {', '.join(CLASSIFIERS)}.")

    def under(settings: step_search.Settings) -> dict[str, SentimentModel]:
        return {n: SentimentModel(clone(m.estimator).set_params(**settings), view) for n, m in models.items()}

    def measure(settings: step_search.Settings) -> list[float]:
        return [experiment.run(model, [view]).answers[view].f1() for model in under(settings).values()]

    rows, adopted = [], dict[str, Any]()
    for trial in step_search.search(measure):
        scores = {name: round(f1, 4) for name, f1 in zip(models, trial.scores, strict=True)}
        rows.append({"group": trial.group, "option": trial.option, "adopted": trial.adopted, "f1": scores})
        adopted = trial.settings if trial.adopted else adopted
        note(f"Tried {trial.group}: {trial.option}")
    return rows, under(adopted)


def _for_view(model: SentimentModel, view: str) -> SentimentModel:
    return SentimentModel(model.estimator, view, model.by_view)
