"""Rebuilds the shipped `default` model: python -m training.default_model

Each stage leaves its adapter in build/, and is skipped if that is there.
"""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from sklearn.metrics import f1_score

from renome.encoders.finetuning import AdapterTrainer, Schedule
from renome.encoders.hub import XLM_R
from renome.encoders.pretrained import Pretrained
from renome.portrayal import LABELS, TransformerPortrayal
from renome.portrayal.hiding import hide_name
from renome.portrayal.transformer import WORDS
from renome.text.normalising import unaccented
from training import fast_model, labelled
from training.corpora import WORK
from training.frames import filled_frames
from training.labelled import FIRST_PAIRS, FIRST_ROUNDS, FOURTH_PAIRS, LATER_PAIRS, THIRD_PAIRS, Example
from training.shipping import ship, tune_set

_UNACCENTED_SHARE = 0.04  # of the rows, since some outlets write without accents
_CHECKPOINT_STEPS = 475
_NOISY = Schedule(epochs=1, learning_rate=3e-4, seed=1, token_dropout=0.08, label_smoothing=0.05)
_EXITS = (4, 6, 8, 10)


def first_stage() -> list[Example]:
    """Other languages teach the task."""
    barred = labelled.held_out()
    given = [e for lang in ("cs", "sr") for e in labelled.seed(lang, "train") if e.target.text not in barred]
    return labelled.newsmtsc("train") + labelled.rusentne() + given


def encode(trainer: AdapterTrainer, examples: list[Example], share: float = 0) -> list[list[int]]:
    chance = random.Random(0)
    texts = [hide_name(*example.target) for example in examples]
    return trainer.tokeniser.with_gaps(
        [tuple(map(unaccented, t)) if chance.random() < share else t for t in texts]
    )


def run_stage(
    trainer: AdapterTrainer, name: str, examples: Callable[[], list[Example]], schedule: Schedule
) -> None:
    done = WORK / f"{name}.safetensors"
    if done.exists():
        return trainer.restore(load_file(done))
    data, tune = examples(), tune_set()
    tune_rows, started = encode(trainer, tune), time.monotonic()
    print(f"{name}: {len(data):,} rows", flush=True)

    def checkpoint(step: int, steps: int) -> None:
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            save_file(trainer.arrays(), done if step == steps else WORK / f"{name}-{step}.safetensors")
            predicted = np.array(LABELS)[trainer.logits(tune_rows).argmax(axis=1)]
            f1 = f1_score([e.label for e in tune], predicted, average="macro")
            print(
                f"step {step}/{steps}, {time.monotonic() - started:.0f} s: macro-F1 {f1:.3f} on tune",
                flush=True,
            )

    targets = np.eye(len(LABELS), dtype=np.float32)[[LABELS.index(example.label) for example in data]]
    trainer.fit(encode(trainer, data, _UNACCENTED_SHARE), targets, schedule, checkpoint)


def words_model() -> NDArray[np.float16]:
    """As `fast`, but from the labels alone, so that it errs on other sentences than the encoder."""
    if not (kept := WORK / "words.npy").exists():
        np.save(kept, fast_model.fit(*fast_model.labelled_rows()).arrays_["head.weight"])
    return np.load(kept)


def as_model(trainer: AdapterTrainer) -> TransformerPortrayal:
    sample = labelled.training_mentions()[::60] + labelled.newsmtsc("train")[::100]
    model = TransformerPortrayal()
    model.arrays_ = trainer.shipping_arrays(encode(trainer, sample))
    for name in [name for name in model.arrays_ if name.startswith("head.") and name.endswith("weight")]:
        # Calibration fills these columns, which read the words' model.
        model.arrays_[name] = np.pad(model.arrays_[name], [(0, 0), (0, len(LABELS))])
    model.arrays_[WORDS] = words_model()
    model.card_ = {
        "name": "default",
        "encoder": XLM_R,
        "encoder_fingerprint": Pretrained(XLM_R).fingerprint,
    }
    return model


def fourth_stage() -> list[Example]:
    """The third round of labels twice, the older ones and the pairs once, and half of the English."""
    fictional = labelled.minimal_pairs() + labelled.marked_lines(filled_frames())
    return labelled.training_mentions((*FIRST_ROUNDS, "last")) + fictional + labelled.newsmtsc("train")[::2]


def fifth_stage() -> list[Example]:
    """The third batch of pairs, among the Serbian labels and a part of everything else."""
    real, barred = labelled.training_mentions(FIRST_ROUNDS), labelled.held_out()
    czech = set(labelled.own("cs", *FIRST_ROUNDS)[::2])
    older = labelled.minimal_pairs() + labelled.marked_lines(filled_frames())
    newest = [example for example in labelled.minimal_pairs(THIRD_PAIRS) if example.target.text not in barred]
    return [e for e in real if e not in czech] + newest + older[::4] + labelled.newsmtsc("train")[1::3]


def sixth_stage() -> list[Example]:
    """All the Czech labels, which the fifth stage halved, among a part of the rest."""
    real, czech = (
        labelled.training_mentions(FIRST_ROUNDS),
        set(labelled.seed("cs", "train") + labelled.own("cs", *FIRST_ROUNDS)),
    )
    pairs = labelled.minimal_pairs(("cs", "cs-headlines", "cs-commentary"))
    others = [example for example in real if example not in czech]
    return [e for e in real if e in czech] + others[::3] + pairs + labelled.newsmtsc("train")[2::4]


def seventh_stage() -> list[Example]:
    """The stand-ins and the fourth batch of pairs twice, among half of the other labels."""
    barred = labelled.held_out()
    new = [e for lang in ("cs", "sr") for e in labelled.own(lang, "stand-ins")] + labelled.minimal_pairs(
        FOURTH_PAIRS
    )
    real = labelled.training_mentions((*FIRST_ROUNDS, "fourth"))
    older = labelled.minimal_pairs(FIRST_PAIRS + LATER_PAIRS + THIRD_PAIRS)
    return (
        2 * [e for e in new if e.target.text not in barred]
        + real[1::2]
        + older[::5]
        + labelled.newsmtsc("train")[::3]
    )


def eighth_stage() -> list[Example]:
    """The half that the seventh left out, all that is from Serbia, and a part of everything else."""
    barred, real = labelled.held_out(), labelled.training_mentions((*FIRST_ROUNDS, "fourth"))
    serbian = [example for example in real[1::2] if example.article.startswith("sr-")]
    pairs = (
        labelled.minimal_pairs(FOURTH_PAIRS)[::2]
        + labelled.minimal_pairs(FIRST_PAIRS + LATER_PAIRS + THIRD_PAIRS)[1::3]
    )
    others = [e for lang in ("cs", "sr") for e in labelled.own(lang, "stand-ins")] + pairs
    return (
        real[::2]
        + serbian
        + [e for e in others if e.target.text not in barred]
        + labelled.newsmtsc("train")[1::2]
    )


def average(trainer: AdapterTrainer, paths: list[Path]) -> None:
    points = [load_file(path) for path in paths]
    names = {name for point in points for name in point}
    trainer.restore({name: np.mean([p[name] for p in points if name in p], axis=0) for name in names})


def first_four_stages() -> None:
    trainer = AdapterTrainer(Pretrained(XLM_R).folder, len(LABELS), gaps=True)
    run_stage(trainer, "stage1", first_stage, Schedule(epochs=1))
    run_stage(trainer, "stage2", lambda: labelled.everything(("train",), FIRST_PAIRS), Schedule(epochs=3))
    # By now the model knows its rows by heart; noise makes them worth another pass, with the new ones twice.
    run_stage(trainer, "stage3", lambda: labelled.everything(("train", "more", "more"), FIRST_PAIRS), _NOISY)
    # The mean of a stage's checkpoints is about as accurate as its end, and better calibrated.
    average(trainer, [WORK / "stage2.safetensors", *WORK.glob("stage3*.safetensors")])
    save_file(trainer.arrays(), WORK / "mean3.safetensors")
    run_stage(
        trainer, "stage4", fourth_stage, replace(_NOISY, learning_rate=3.5e-4, seed=2, token_dropout=0.06)
    )
    average(trainer, [WORK / f"{name}.safetensors" for name in ("mean3", "stage4-1425", "stage4")])
    save_file(trainer.arrays(), WORK / "mean4.safetensors")


def with_exits() -> AdapterTrainer:
    trainer = AdapterTrainer(Pretrained(XLM_R).folder, len(LABELS), gaps=True, exits=_EXITS)
    trainer.restore(trainer.arrays() | load_file(WORK / "mean4.safetensors"))
    run_stage(trainer, "stage5", fifth_stage, replace(_NOISY, seed=3, token_dropout=0.06))
    average(trainer, [WORK / f"{name}.safetensors" for name in ("mean4", "stage5-950", "stage5")])
    save_file(trainer.arrays(), WORK / "mean5.safetensors")
    run_stage(
        trainer, "stage6", sixth_stage, replace(_NOISY, learning_rate=2.5e-4, seed=4, token_dropout=0.06)
    )
    average(trainer, [WORK / "mean5.safetensors", WORK / "stage6.safetensors"])
    save_file(trainer.arrays(), WORK / "mean6.safetensors")
    run_stage(
        trainer, "stage7", seventh_stage, replace(_NOISY, learning_rate=3.5e-4, seed=5, token_dropout=0.07)
    )
    average(trainer, [WORK / "mean6.safetensors", *sorted(WORK.glob("stage7*.safetensors"))])
    save_file(trainer.arrays(), WORK / "mean7.safetensors")
    run_stage(
        trainer, "stage8", eighth_stage, replace(_NOISY, learning_rate=3.5e-4, seed=6, token_dropout=0.1)
    )
    average(trainer, [WORK / "mean7.safetensors", WORK / "stage8.safetensors"])
    return trainer


def main() -> None:
    WORK.mkdir(exist_ok=True)
    if not (WORK / "mean4.safetensors").exists():
        first_four_stages()
    ship(as_model(with_exits()))


if __name__ == "__main__":
    main()
