"""The kinds of annotation: their labels, their keys and their guidelines."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from renome.annotation.agreeing.ratings import number
from renome.errors import RenomeError
from renome.sentiment.views import SCHEME, SIX
from renome.text.polar_labels import polar_label

TASKS = ("sentiment", "similarity", "portrayal", "article", "spans", "labels")
PORTRAYING = ("portrayal", "article")
POLAR = ("negative", "neutral", "positive")
SPAN_KINDS = tuple(f"{kind} {sign}" for kind in ("target", "word", "EXTERN") for sign in POLAR[::2])
BOTH = "both"  # Hajič's label for annotators who see opposite orientations
KEYS = "123456789qwertyasdfghjklzxvbm"  # the other letters move around

_SENTIMENT_TITLES = (
    "positive",
    "negative",
    "mixed, positive",
    "mixed, negative",
    "no judgement, +",
    "no judgement, −",
)
_SIMILARITY_TITLES = (
    "unrelated",
    "same topic",
    "shared details",
    "roughly the same",
    "nearly the same",
    "the same",
)


class Choice(NamedTuple):
    key: str
    label: str
    title: str = ""


def choices(task: str, labels: list[str]) -> list[Choice]:
    if task == "sentiment":
        sarcastic = [Choice(key, f"{label}s", "sarcastic") for key, label in zip("qwer", SIX, strict=False)]
        return [*map(Choice, KEYS, SIX, _SENTIMENT_TITLES), *sarcastic]
    if task == "similarity":
        return list(map(Choice, "012345", "012345", _SIMILARITY_TITLES))
    return list(map(Choice, KEYS, labels if task == "labels" else SPAN_KINDS if task == "spans" else POLAR))


def guidelines(task: str) -> str:
    name = "portrayal" if task in PORTRAYING else task
    return (Path(__file__).parent / f"guidelines/{name}.txt").read_text(encoding="utf-8")


def checked_label(task: str, labels: list[str], label: str, text: str) -> str:
    """The label in the task's own spelling."""
    found: str | None = next((own for own in labels if own.lower() == label.lower()), None)
    if task == "sentiment":
        found = re.sub("^1", "+1", re.sub(r"(?<!N)S$", "s", label.upper()))
        found = found if SCHEME.fullmatch(found) else None
    elif task == "similarity":
        score = number(label)
        found = f"{score:g}" if score is not None and 0 <= score <= 5 else None
    elif task == "spans":
        found = _checked_spans(label, len(text))
    elif task in PORTRAYING:
        found = polar_label(label)
    if found is None:
        allowed = ", ".join(choice.label for choice in choices(task, labels))
        raise RenomeError(f"'{label[:40]}' is not a label of this project; use {allowed}.")
    return found


def comparable(task: str, label: str) -> str:
    """What annotators are compared on: the label, or for spans the sentence's orientation."""
    if task != "spans":
        return label
    signs = {kind.split()[1] for _, _, kind in json.loads(label)}
    return BOTH if len(signs) > 1 else next(iter(signs), "neutral")


def _checked_spans(label: str, length: int) -> str | None:
    """A JSON list of [start, end, kind], in code points. EXTERN has no place in the text."""
    try:
        spans = {
            (0, 0, k) if k.startswith("EXTERN") else (int(s), int(e), k) for s, e, k in json.loads(label)
        }
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    sound = all(
        kind in SPAN_KINDS and (0 <= s < e <= length or kind.startswith("EXTERN")) for s, e, kind in spans
    )
    return json.dumps(sorted(spans)) if sound else None
