"""Tries other recipes for the portrayal model at a small scale: python -m training.trials

Each trains on the same 6,000 labelled mentions and is scored on the tune set.
"""

import random
from collections.abc import Callable

import numpy as np
from scipy.special import softmax
from sklearn.metrics import f1_score

from renome.encoders.finetuning import AdapterTrainer, Schedule
from renome.encoders.hub import XLM_R, encoder_folder
from renome.portrayal import LABELS
from renome.portrayal.hiding import Hidden, Target, hide_name
from renome.sentiment.pretrained import shipped_network
from renome.text.names.spotting import spot_names
from renome.text.packs import pack_for
from training import labelled
from training.shipping import calibration, tune_set

_ROWS = 6000
_SCHEDULE = Schedule(epochs=1, batch_size=16)


def with_others_hidden(target: Target) -> Hidden:
    def without_names(piece: str) -> str:
        for lang in ("cs", "sr"):
            for name in reversed(list(spot_names(piece, pack_for(lang)))):
                piece = f"{piece[: name.start]}X{piece[name.end :]}"
        return piece

    return tuple(map(without_names, hide_name(*target)))


def main() -> None:
    drawn, tune = (
        random.Random(0).sample(labelled.training_mentions(labelled.FIRST_ROUNDS), 2 * _ROWS),
        tune_set(),
    )
    known, truth = (np.array([LABELS.index(e.label) for e in of]) for of in (drawn[:_ROWS], tune))
    targets = np.eye(len(LABELS), dtype=np.float32)[known]

    def trial(
        name: str, start: dict, wanted: np.ndarray, hide: Callable[[Target], Hidden] = lambda t: hide_name(*t)
    ) -> AdapterTrainer:
        trainer = AdapterTrainer(encoder_folder(XLM_R), len(LABELS), gaps=True)
        trainer.restore(trainer.arrays() | start)
        rows, held = (
            trainer.tokeniser.with_gaps([hide(e.target) for e in of]) for of in (drawn[: len(wanted)], tune)
        )
        trainer.fit(rows, wanted, _SCHEDULE)
        offsets, _, loss = calibration(logits := trainer.logits(held), truth)
        f1 = f1_score(truth, (logits + offsets).argmax(axis=1), average="macro")
        print(f"| {name} | {f1:.3f} | {loss:.3f} |", flush=True)
        return trainer

    print("| recipe | macro-F1 | log loss |\n| --- | --- | --- |")
    plain = trial("plain", {}, targets)
    trial("from the sentiment adapter, which learnt from ParlaSent", shipped_network().adapter_, targets)
    trial("with the other full names hidden too", {}, targets, with_others_hidden)
    guessed = plain.logits(plain.tokeniser.with_gaps([hide_name(*e.target) for e in drawn[_ROWS:]]))
    trial(
        "with as many more rows, labelled by the plain model",
        {},
        np.vstack([targets, softmax(guessed, axis=1)]),
    )


if __name__ == "__main__":
    main()
