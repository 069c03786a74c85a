"""What labels mean: the six-label scheme, and the views in which a label set can be read."""

import re
from collections.abc import Collection, Iterable

from renome.errors import RenomeError, check_choice
from renome.text.polar_labels import polar_label

SIX = ("+1", "-1", "+M", "-M", "+NS", "-NS")
VIEWS = {
    "polarity": ("negative", "positive"),
    "subjectivity": ("objective", "subjective"),
    "three-way": ("negative", "neutral", "positive"),
    "four-way": ("+1", "-1", "M", "NS"),
    "six-way": SIX,
    "sarcasm": ("plain", "sarcastic"),
}
OWN = "labels"  # the view of a label set as it is
SCHEME = re.compile(r"[+-](?:[1M]s?|NS)")

# ParlaSent's names for the same six.
_PARLIAMENTARY = dict(
    zip(("positive", "negative", "m_positive", "m_negative", "p_neutral", "n_neutral"), SIX, strict=True)
)

Reading = dict[str, str | None]  # label -> its class in a view; None where it has no place there


def readings(labels: Iterable[str]) -> dict[str, Reading]:
    """Each view that tells these labels apart, and last the labels' own."""
    present = sorted(set(labels))
    meanings = {label: _meanings(label, present) for label in present}
    found = {
        view: {label: meanings[label][view] for label in present}
        for view in VIEWS
        if all(view in meaning for meaning in meanings.values())
    }
    in_scheme = all(SCHEME.fullmatch(label) for label in present)
    found[OWN] = {label: label.removesuffix("s") if in_scheme else label for label in present}
    return {view: reading for view, reading in found.items() if view == OWN or len(classes_of(reading)) > 1}


def reading_of(labels: Iterable[str], view: str | None) -> Reading:
    """Raises, naming the label, where the labels do not support the view."""
    present = sorted(set(labels))
    if view not in (None, OWN):
        check_choice("view", view, VIEWS)
    reading = readings(present).get(view or OWN)
    if reading is not None and len(classes_of(reading)) > 1:
        return reading
    if reading is not None:
        raise RenomeError(f"Every row is labelled {present[0]}; add rows with another label.")
    meanings = {label: _meanings(label, present) for label in present}
    if unknown := [label for label in present if view not in meanings[label]]:
        raise RenomeError(
            f"The label '{unknown[0][:30]}' has no meaning in the view {view}; mend it, or leave out --view."
        )
    only = next(filter(None, (meaning[str(view)] for meaning in meanings.values())), "left out")
    raise RenomeError(f"In the view {view} every row is {only}; add other rows, or choose another --view.")


def classes_of(reading: Reading) -> list[str]:
    return sorted(set(filter(None, reading.values())))


def own_view(labels: Iterable[str]) -> str:
    """The named view that is the labels themselves, if there is one."""
    found = readings(labels)
    return next((view for view in ("six-way", *VIEWS) if found.get(view) == found[OWN]), OWN)


def _meanings(label: str, labels: Collection[str]) -> Reading:
    word = label.lower()
    if word in _PARLIAMENTARY and any(other.lower() in _PARLIAMENTARY and "_" in other for other in labels):
        label = _PARLIAMENTARY[word]
    if SCHEME.fullmatch(label):
        sign, kind = "positive" if label[0] == "+" else "negative", label[1:].removesuffix("s")
        return {
            "polarity": sign,
            "subjectivity": "objective" if kind == "NS" else "subjective",
            "three-way": "neutral" if kind == "NS" else sign,
            "four-way": label[:2] if kind == "1" else kind,
            "six-way": label[0] + kind,
            "sarcasm": "sarcastic" if label.endswith("s") else "plain",
        }
    # 0 and 1 are neutral and positive only beside -1.
    polar = polar_label(label) if not label.isdecimal() or "-1" in labels else None
    if polar == "neutral":
        return {"polarity": None, "subjectivity": "objective", "three-way": polar}
    if polar:
        return {"polarity": polar, "subjectivity": "subjective", "three-way": polar}
    if label in ("M", "NS"):
        return {"four-way": label, "subjectivity": "objective" if label == "NS" else "subjective"}
    return {view: word for view, classes in VIEWS.items() if word in classes}
