"""Calibrates a model on the tune set, measures it as users will run it, and puts it in the package."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize_scalar
from scipy.special import log_softmax

from renome.encoders.adapters import exits_of, head_name
from renome.evaluation.metrics import score
from renome.portrayal import LABELS, PortrayalModel
from renome.portrayal.features import features
from renome.portrayal.hiding import Target, hide_names
from renome.portrayal.loading import SHIPPED
from renome.portrayal.transformer import WORDS
from training import labelled
from training.labelled import Example

_NEUTRAL = LABELS.index("neutral")
_BLENDS = (0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1)
_MOST_DIFFERING = 0.005  # of the rows that stop at an early head


def tune_set() -> list[Example]:
    return labelled.own("cs", "tune") + labelled.own("sr", "tune")


def dev_set(lang: str) -> list[Example]:
    if lang == "en":
        return labelled.newsmtsc("dev-rw")
    return labelled.seed(lang, "dev") + labelled.own(lang, "dev")


def measure(model: PortrayalModel, examples: list[Example]) -> dict[str, Any]:
    targets, labels, articles = zip(*examples, strict=True)
    return score(labels, model.predict_proba(targets), LABELS, articles)


def calibration(
    logits: NDArray[np.float64], truth: NDArray[np.intp]
) -> tuple[NDArray[np.float64], float, float]:
    """Offsets under which each label is predicted as often as it occurs, the best temperature, and its loss.

    Reports count labels, so a model that is shy of the polar ones would pull every net score toward zero.
    """
    offsets = np.zeros(len(LABELS))

    def surplus(offset: float, label: int) -> float:
        offsets[label] = offset
        return np.sum((logits + offsets).argmax(axis=1) == label) - np.sum(truth == label) + 0.5

    for label in [i for i in range(len(LABELS)) if i != _NEUTRAL] * 3:
        offsets[label] = brentq(surplus, -10, 10, args=(label,))

    def loss(temperature: float) -> float:
        return -log_softmax((logits + offsets) / temperature, axis=1)[np.arange(len(truth)), truth].mean()

    best = minimize_scalar(loss, bounds=(0.2, 5))
    return offsets, best.x, best.fun


def calibrate(model: PortrayalModel) -> None:
    tune = tune_set()
    truth, targets = np.array([LABELS.index(e.label) for e in tune]), [e.target for e in tune]
    last, leads = _calibrate_head(model, "head", targets, truth), {}
    for head in map(head_name, exits_of(model.arrays_)):
        model.arrays_[f"{head}.lead"] = np.zeros(1, dtype=np.float32)  # so that every row stops here
        logits = _calibrate_head(model, head, targets, truth)
        model.arrays_[f"{head}.lead"] += np.inf
        leads[head] = least_lead(logits, last.argmax(axis=1))
    model.arrays_ |= {f"{head}.lead": np.float32([lead]) for head, lead in leads.items()}


def least_lead(logits: NDArray[np.float64], last: NDArray[np.intp]) -> float:
    """Over the runner-up, from which an early head seldom differs from the last."""
    leads = np.diff(np.sort(logits, axis=1)[:, -2:]).ravel()
    order = np.argsort(-leads)
    differing = np.cumsum(logits.argmax(axis=1)[order] != last[order]) / np.arange(1, len(order) + 1)
    allowed = np.flatnonzero(differing <= _MOST_DIFFERING)
    print(f"{(allowed[-1] + 1) / len(order):.0%} of the rows may stop here")
    return float(leads[order[allowed[-1]]])


def _calibrate_head(
    model: PortrayalModel, head: str, targets: list[Target], truth: NDArray[np.intp]
) -> NDArray[np.float64]:
    logits = model.decision_function(targets)
    if WORDS in model.arrays_:
        said = features(hide_names(targets)).times(model.arrays_[WORDS])
        blend = min(_BLENDS, key=lambda share: calibration(logits + share * said, truth)[2])
        model.arrays_[f"{head}.weight"][:, -len(LABELS) :] = blend * np.eye(len(LABELS))
        logits += blend * said
        print(f"{head}: the words weigh {blend}")
    offsets, temperature, _ = calibration(logits, truth)
    weight, bias = model.arrays_[f"{head}.weight"], model.arrays_[f"{head}.bias"]
    model.arrays_[f"{head}.weight"] = (weight / temperature).astype(weight.dtype)
    model.arrays_[f"{head}.bias"] = ((bias + offsets) / temperature).astype(bias.dtype)
    print(f"{head}: offsets {offsets.round(2)}, temperature {temperature:.2f}")
    return (logits + offsets) / temperature


def ship(model: PortrayalModel) -> None:
    calibrate(model)
    scores = {lang: measure(model, dev_set(lang)) for lang in ("cs", "sr", "en")}
    for lang, figures in scores.items():
        source = (
            "NewsMTSC, labelled by crowd workers" if lang == "en" else "model-labelled, not checked by people"
        )
        figures["measured_on"] = f"news sentences that it was not trained on ({source})"
        print(lang, {name: figures[name] for name in ("macro_f1", "accuracy", "calibration_error")})
    model.card_ |= {"languages": list(scores), "scores": scores}
    put_in_package(model, SHIPPED / model.card_["name"])


def put_in_package(model: Any, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    model.save(folder)
    shutil.rmtree(folder / ".renome")
