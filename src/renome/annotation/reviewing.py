"""A coordinator's side: final labels, disagreements, agreement, and the order of the items."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from renome.annotation.agreeing.coefficients import pair_alpha
from renome.annotation.agreeing.measuring import measure
from renome.annotation.agreeing.ratings import Ratings
from renome.annotation.projects import Project, look_again
from renome.annotation.tasks import BOTH, POLAR, PORTRAYING, checked_label, comparable
from renome.errors import RenomeError, check_choice
from renome.storage.workspace import Record

_FAR_APART = 2  # similarity scores; nearer ones are simply averaged
_LEAST_TIMED = 30  # seconds of work, for a speed


class Judged(NamedTuple):
    item: Record
    answers: list[Record]  # those with a label, without the repeats
    label: str | None  # None while it has no answer, or its disagreement is not settled


def answers(project: Project) -> list[Record]:
    return project.workspace.rows(
        "SELECT answers.*, name, team, guided FROM annotators JOIN answers ON annotators.id = annotator "
        "WHERE project = ? ORDER BY annotator, number",
        project.id,
    )


def judged(project: Project) -> list[Judged]:
    """Every item, in the order in which it was added."""
    by_item = defaultdict(list)
    for answer in answers(project):
        if answer["label"] is not None and not answer["repeat"]:
            by_item[answer["item"]].append(answer | {"class": comparable(project.task, answer["label"])})
    items = project.workspace.rows("SELECT * FROM items WHERE project = ? ORDER BY id", project.id)
    return [
        Judged(item, own, item["settled"] or _agreed(project, own))
        for item in items
        for own in [by_item[item["id"]]]
    ]


def rules(project: Project) -> tuple[str, ...]:
    more = {"similarity": ("mean",), "spans": ("hajic",)} | dict.fromkeys(PORTRAYING, ("hajic",))
    return ("majority", *more.get(project.task, ()))


def settle_all(project: Project, rule: str) -> tuple[int, int]:
    """How many disagreements the rule settled, and how many it left."""
    check_choice("rule for this task called", rule, rules(project))
    with project.workspace.transaction():
        disputed = [one for one in judged(project) if one.answers and one.label is None]
        found = [
            (label, one.item["id"])
            for one in disputed
            if (label := _by_rule(rule, [a["class"] for a in one.answers]))
        ]
        project.workspace.run_many("UPDATE items SET settled = ? WHERE id = ?", found)
    return len(found), len(disputed) - len(found)


def settle_one(project: Project, item: int, label: str) -> None:
    """An empty label opens the item again."""
    with project.workspace.transaction():
        query = "UPDATE items SET settled = ? WHERE id = ? AND project = ?"
        project.workspace.run(query, final_label(project, label) if label else None, item, project.id)


def final_label(project: Project, label: str) -> str:
    polar = project.task in (*PORTRAYING, "spans")
    return (
        label
        if polar and label == BOTH
        else checked_label("portrayal" if polar else project.task, project.labels, label, "")
    )


def team(project: Project) -> list[Record]:
    """Each annotator with their count, speed and agreement with themselves."""
    by_annotator = defaultdict(list)
    for answer in answers(project):
        if answer["label"] is not None:
            by_annotator[answer["annotator"]].append(answer)
    rows = project.workspace.rows(
        "SELECT id, name, team, guided, token IS NOT NULL AS invited FROM annotators WHERE project = ?",
        project.id,
    )
    for row in rows:
        own = by_annotator[row["id"]]
        first, again = (
            {a["item"]: comparable(project.task, a["label"]) for a in own if a["repeat"] == r} for r in (0, 1)
        )
        twice = np.array([(first[item], again[item]) for item in again if item in first]).reshape(-1, 2).T
        values = (
            twice.astype(float)
            if project.task == "similarity"
            else np.unique(twice, return_inverse=True)[1].reshape(2, -1)
        )
        row |= {"done": len(own), "speed": _speed(own), "repeats": twice.shape[1]}
        row |= {"same": float(np.mean(twice[0] == twice[1])) if twice.size else None}
        row |= {"self_alpha": pair_alpha(values[0].astype(float), values[1].astype(float), _level(project))}
    return rows


def agreement_of(
    project: Project, items: list[Judged], view: str | None = None, level: str | None = None
) -> dict[str, Any] | None:
    """With ACE where one group has no guidelines, from the recorded speeds. None until two have answered."""
    given = [answer for one in items for answer in one.answers]
    if len({answer["name"] for answer in given}) < 2:
        return None
    teams = defaultdict(list)
    for answer in given:
        teams[answer["team"] or "no group"].append(answer)
    groups = {
        name: sorted({answer["name"] for answer in own}) for name, own in teams.items() if len(teams) > 1
    }
    speeds = {name: speed for name in groups if (speed := _speed(teams[name]))}
    control = next((name for name in speeds if not any(answer["guided"] for answer in teams[name])), None)
    names, places = np.unique([answer["name"] for answer in given], return_inverse=True)
    ratings = Ratings(
        np.array([a["item"] for a in given]), places, [a["class"] for a in given], names.tolist()
    )
    return measure(ratings, view, level or _level(project), groups, speeds if control else {}, control)


def order_by_uncertainty(project: Project, model: str | None = None) -> None:
    """The calibration items stay first."""
    if project.population:
        raise RenomeError("A random sample must keep its order; make another project of the items.")
    items = project.workspace.rows("SELECT * FROM items WHERE project = ? ORDER BY position", project.id)
    ranked = np.lexsort((_certainty(project, items, model), [not item["calibration"] for item in items]))
    with project.workspace.transaction():
        places = [(place, items[i]["id"]) for place, i in enumerate(ranked, start=1)]
        project.workspace.run_many("UPDATE items SET position = ? WHERE id = ?", places)
        look_again(project)


def _certainty(project: Project, items: list[Record], model: str | None) -> Any:
    from renome import portrayal, sentiment, similarity

    if project.task == "similarity":
        return np.abs(similarity.load_model(model).predict([(i["text"], i["text2"]) for i in items]) - 2.5)
    if project.task in PORTRAYING:
        return (
            portrayal.load_model(model)
            .predict_proba((i["text"], i["start"], i["end"]) for i in items)
            .max(axis=1)
        )
    if project.task == "labels" and model is None:
        raise RenomeError("No shipped model knows these labels; train one, and give it with --model.")
    return sentiment.load_model(model).predict_proba([item["text"] for item in items]).max(axis=1)


def _agreed(project: Project, own: list[Record]) -> str | None:
    classes = [answer["class"] for answer in own]
    if project.task == "similarity" and classes and np.ptp(list(map(float, classes))) < _FAR_APART:
        return _by_rule("mean", classes)
    return classes[0] if len(set(classes)) == 1 else None


def _by_rule(rule: str, classes: list[str]) -> str | None:
    if rule == "mean":
        return f"{fmean(map(float, classes)):.4g}"
    if rule == "hajic":
        return POLAR[1] if POLAR[1] in classes else BOTH
    label, count = Counter(classes).most_common(1)[0]
    return label if 2 * count > len(classes) else None


def _speed(own: list[Record]) -> float | None:
    """Items an hour of active time."""
    times = [answer["seconds"] for answer in own if answer["seconds"]]
    return 3600 / fmean(times) if sum(times) >= _LEAST_TIMED else None


def _level(project: Project) -> str:
    return "interval" if project.task == "similarity" else "nominal"
