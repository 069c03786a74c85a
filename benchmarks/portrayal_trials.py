"""Ways to train the default model that were tried and not adopted: python -m benchmarks.portrayal_trials

Each is a short run beside a control of the same length, measured on the tune set after calibration.
"""

import random

import numpy as np
from scipy.special import log_softmax
from sklearn.metrics import f1_score

from benchmarks.running import header, row
from renome.encoders.finetuning import AdapterTrainer, Schedule
from renome.encoders.hub import XLM_R, encoder_folder
from renome.portrayal import LABELS, load_model
from renome.portrayal.hiding import Hidden, hide_name
from renome.sentiment.pretrained import shipped_network
from renome.storage.models import Arrays
from renome.text.names.spotting import spot_names
from renome.text.packs import pack_for
from training import labelled
from training.fast_model import taught
from training.shipping import calibration, tune_set

ROWS = 2500


def without_others(pieces: Hidden) -> Hidden:
    """Every other name that can be spotted becomes X."""

    def blanked(text: str) -> str:
        for pack in map(pack_for, ("cs", "sr")):
            words = pack.words(text)
            spans = {(name.start, name.end) for name in spot_names(text, pack)}
            bare = [
                span
                for span, word in zip(words.spans, words.items, strict=True)
                if word.capital and pack.is_surname(word)
            ]
            spans |= {span for span in bare if not any(start <= span[0] < end for start, end in spans)}
            for start, end in sorted(spans, reverse=True):
                text = f"{text[:start]}X{text[end:]}"
        return text

    return tuple(map(blanked, pieces))


def main() -> None:
    tune, examples = tune_set(), random.Random(0).sample(labelled.training_mentions(), ROWS)
    truth, tune_texts = np.array([LABELS.index(e.label) for e in tune]), [hide_name(*e.target) for e in tune]
    texts, targets = (
        [hide_name(*e.target) for e in examples],
        np.float32([np.equal(LABELS, e.label) for e in examples]),
    )
    default = load_model()

    def report(name: str, logits: np.ndarray) -> None:
        offsets, temperature = calibration(logits, truth)
        loss = -log_softmax((logits + offsets) / temperature, axis=1)[np.arange(len(truth)), truth].mean()
        row(name, float(f1_score(truth, (logits + offsets).argmax(axis=1), average="macro")), float(loss))

    def trial(
        name: str, start: Arrays, rows: list[Hidden], wanted: np.ndarray, asked: list[Hidden], rate: float
    ) -> None:
        trainer = AdapterTrainer(encoder_folder(XLM_R), len(LABELS), gaps=True)
        trainer.restore(trainer.arrays() | start)
        trainer.fit(trainer.tokeniser.with_gaps(rows), wanted, Schedule(1, rate, 16, token_dropout=0.06))
        report(name, trainer.logits(trainer.tokeniser.with_gaps(asked)).astype(float))

    header("tune set", "macro-F1", "log loss")
    own, fast = (model.decision_function(e.target for e in tune) for model in (default, load_model("fast")))
    report("default", own)
    report("default and fast, weighed 4 to 1", 0.8 * own + 0.2 * fast)
    sure = log_softmax(fast, axis=1).max(axis=1) > np.log(0.9)
    report(f"fast where it is sure ({sure.mean():.0%}), else default", np.where(sure[:, None], fast, own))
    trial("default, trained on", default.arrays_, texts, targets, tune_texts, 1e-4)
    hidden = [list(map(without_others, some)) for some in (texts, tune_texts)]
    trial("the same, other names hidden", default.arrays_, hidden[0], targets, hidden[1], 1e-4)
    pool, guessed = taught()
    drawn = random.Random(0).sample(range(len(pool)), ROWS // 2)
    mixed = texts[::2] + [pool[i] for i in drawn], np.vstack([targets[::2], guessed[drawn]])
    trial("the same, half of it self-training", default.arrays_, *mixed, tune_texts, 1e-4)
    trial("from plain XLM-R", {}, texts, targets, tune_texts, 4e-4)
    trial("from the ParlaSent adapter", shipped_network().adapter_, texts, targets, tune_texts, 4e-4)


if __name__ == "__main__":
    main()
