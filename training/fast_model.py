"""Rebuilds the shipped `fast` model from the labels and from `default`: python -m training.fast_model"""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import log_loss

from renome.portrayal import LABELS, LinearPortrayal, load_model
from renome.portrayal.features import FEATURES
from renome.portrayal.hiding import Hidden, hide_name
from training import labelled
from training.candidates import Pointer, candidates
from training.corpora import WORK
from training.sheets import outside
from training.shipping import ship, tune_set

_PULLS = (0.3, 1.0, 2.0)


def unlabelled_pool() -> list[Pointer]:
    barred, done = labelled.held_out(), {pointer for pointer, _ in labelled.pointers(*labelled.TRAINING)}
    return [
        pointer
        for lang in ("cs", "sr")
        for pointer in outside(barred, lang, candidates())
        if pointer not in done
    ]


def taught() -> tuple[list[Hidden], NDArray[np.float32]]:
    """The unlabelled mentions with the default model's probabilities, which are kept in build/."""
    targets, kept = [pointer.target for pointer in unlabelled_pool()], WORK / "taught.npy"
    if not kept.exists():
        np.save(kept, load_model("default").predict_proba(targets))
    return [hide_name(*target) for target in targets], np.load(kept).astype(np.float32)


def fit(texts: list[Hidden], targets: NDArray[np.float32]) -> LinearPortrayal:
    """The model, among those of each strength of regularisation, that does best on the tune set."""
    tune, models = tune_set(), []
    for pull in _PULLS:
        model = LinearPortrayal(pull=pull)
        model.card_ = {"name": "fast"}
        model.arrays_ = {"head.weight": np.zeros((len(LABELS), FEATURES)), "head.bias": np.zeros(len(LABELS))}
        model.learn(texts, targets)
        models.append((log_loss([e.label for e in tune], model.predict_proba(e.target for e in tune)), model))
        print(f"pull {pull}: log loss {models[-1][0]:.4f} on tune", flush=True)
    return min(models, key=lambda pair: pair[0])[1]


def labelled_rows() -> tuple[list[Hidden], NDArray[np.float32]]:
    examples = labelled.everything()
    return [hide_name(*e.target) for e in examples], np.float32([np.equal(LABELS, e.label) for e in examples])


if __name__ == "__main__":
    (known_texts, known), (taught_texts, guessed) = labelled_rows(), taught()
    ship(fit(known_texts + taught_texts, np.vstack([known, guessed])))
