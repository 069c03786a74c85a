"""The model card's tables: python -m benchmarks.portrayal [MODEL]"""

import re
import sys

import numpy as np

from renome.evaluation.metrics import score
from renome.portrayal import LABELS, PortrayalModel, load_model
from renome.text.packs import pack_for
from renome.text.words import Words
from training import labelled
from training.labelled import Example


def gender(example: Example, lang: str) -> str | None:
    """From the given name where the sentence has a listed one; in Czech also from the surname."""
    (text, start, end), pack = example.target, pack_for(lang)
    words = Words(text[:end], latin=pack.latin)
    if lang == "cs" and re.search("(ová|ové|á)$", words[-1].spelled):
        return "female"
    before = words.before(len(words) - 1)
    given = before if " " not in text[start:end] else Words(text[start:end], latin=pack.latin)[0]
    genders = {r.gender for r in pack.given_names.get(given.key, ())} if given and given.capital else set()
    return genders.pop() if len(genders) == 1 else None


def row(name: str, examples: list[Example], probabilities: np.ndarray) -> str:
    figures = score([e.label for e in examples], probabilities, LABELS, [e.article for e in examples])
    classes = figures["classes"]
    cells = [
        name,
        f"{figures['rows']:,}",
        "{:.3f} ({:.2f}–{:.2f})".format(figures["macro_f1"], *figures["macro_f1_interval"]),
        *("{:.2f} ({:.2f}–{:.2f})".format(of["f1"], *of["f1_interval"]) for of in classes.values()),
        f"{figures['calibration_error']:.3f}",
        *(
            f"{classes[label]['predicted_share']:.1%} / {classes[label]['share']:.1%}"
            for label in LABELS[::2]
        ),
    ]
    return f"| {' | '.join(cells)} |"


def main(model: PortrayalModel) -> None:
    print("| set | rows | macro-F1 | negative | neutral | positive | ECE | negative share | positive share |")
    print("| --- " * 9 + "|")
    genders: dict[str | None, list[tuple[Example, np.ndarray]]] = {}
    for lang, language in (("cs", "Czech"), ("sr", "Serbian")):
        given = labelled.seed(lang, "dev")
        examples = given + labelled.own(lang, "dev")
        probabilities = model.predict_proba(e.target for e in examples)
        cyrillic = np.array([bool(re.search("[а-я]", e.target.text)) for e in examples])
        parts = {language: np.arange(len(examples)), f"{language}, seed part": np.arange(len(given))}
        if lang == "sr":
            abroad = np.array([e.article.startswith(("bs-", "hr-")) for e in examples])
            parts |= {
                "Serbian, Cyrillic": np.flatnonzero(cyrillic),
                "Serbian, Latin": np.flatnonzero(~cyrillic),
                "of that, Bosnian and Croatian": np.flatnonzero(~cyrillic & abroad),
                "of that, the rest": np.flatnonzero(~cyrillic & ~abroad),
            }
        for name, rows in parts.items():
            print(row(name, [examples[i] for i in rows], probabilities[rows]))
        for example, predicted in zip(examples, probabilities, strict=True):
            genders.setdefault(gender(example, lang), []).append((example, predicted))
    for key, name in (("female", "women"), ("male", "men")):
        print(
            row(
                f"Czech and Serbian, {name}",
                [e for e, _ in genders[key]],
                np.array([p for _, p in genders[key]]),
            )
        )
    for split in ("rw", "mt"):
        examples = labelled.newsmtsc(f"dev-{split}")
        print(row(f"English, NewsMTSC {split}", examples, model.predict_proba(e.target for e in examples)))


if __name__ == "__main__":
    main(load_model(*sys.argv[1:]))
