"""An annotator's side: which item comes next, and saving an answer. Nothing here reads another's labels."""

import math
from dataclasses import dataclass

from renome.annotation.projects import Project, find
from renome.annotation.showing import shown
from renome.annotation.tasks import checked_label
from renome.errors import RenomeError
from renome.storage.workspace import Record, Workspace
from renome.text.reading import MOST_CHARACTERS

OVERVIEW_PAGE = 200
_LONGEST_SITTING = 3600  # seconds on one item
_REPEAT_GAP = 10  # items, at least, before one comes again

# An item is open to an annotator who has not had it, while their group has too few on it.
_NEXT_ITEM = """
    SELECT id, position FROM items WHERE project = ?1 AND position > ?2 AND (calibration OR NOT ?3)
    AND NOT EXISTS (SELECT 1 FROM answers WHERE item = items.id AND annotator = ?4)
    AND (calibration OR ?5 > (
        SELECT count(*) FROM answers JOIN annotators ON annotators.id = annotator
        WHERE item = items.id AND team = ?6 AND NOT repeat AND (label IS NOT NULL OR token IS NOT NULL)
    ))
    ORDER BY position LIMIT 1
"""


@dataclass
class Answer:
    """With no label, the item is postponed or, if it is not, open again."""

    number: int
    label: str | None = None
    postponed: bool = False
    note: str = ""
    corrected: str = ""
    seconds: float = 0


class Desk:
    def __init__(self, workspace: Workspace, annotator: Record) -> None:
        self.workspace, self.annotator = workspace, annotator
        self.project: Project = find(workspace, annotator["project"])

    def item(self, number: int | None = None) -> Record:
        """That item of the annotator's own, or the next to do. There is no `answer` if none is left."""
        with self.workspace.transaction():
            number = number or self._unanswered() or self._deal()
            row, progress = self._own(number) if number else None, self._progress()
        if row is None:
            return progress
        answer = {name: row[name] for name in ("number", "label", "postponed", "note", "corrected")}
        return progress | {"answer": answer, "texts": shown(self.project, row)}

    def save(self, answer: Answer) -> None:
        if max(len(answer.note), len(answer.corrected)) > MOST_CHARACTERS or not answer.seconds >= 0:
            raise RenomeError("The note or the corrected text is too long, or the time is wrong; shorten it.")
        with self.workspace.transaction():
            text, project = self._own(answer.number)["text"], self.project
            label = answer.label and checked_label(project.task, project.labels, answer.label, text)
            self.workspace.run(
                "UPDATE answers SET label = ?, postponed = ?, note = ?, corrected = ?, seconds = seconds + ? "
                "WHERE annotator = ? AND number = ?",
                *(label or None, answer.postponed and not label, answer.note),
                "" if answer.corrected == text else answer.corrected,
                *(min(answer.seconds, _LONGEST_SITTING), self.annotator["id"], answer.number),
            )

    def overview(self, page: int, postponed: bool) -> list[Record]:
        """The annotator's own items, the latest first."""
        return self.workspace.rows(
            "SELECT number, label, postponed, note != '' AS noted FROM answers "
            "WHERE annotator = ? AND (postponed OR NOT ?) ORDER BY number DESC LIMIT ? OFFSET ?",
            *(self.annotator["id"], postponed, OVERVIEW_PAGE, page * OVERVIEW_PAGE),
        )

    def _own(self, number: int) -> Record:
        query = "SELECT * FROM answers JOIN items ON items.id = item WHERE annotator = ? AND number = ?"
        if not 0 < number < 2**31 or (row := self.workspace.row(query, self.annotator["id"], number)) is None:
            raise RenomeError(f"You have no item {number}; reload the page.")
        return row

    def _unanswered(self) -> int | None:
        query = "SELECT min(number) FROM answers WHERE annotator = ? AND label IS NULL AND postponed = 0"
        number: int | None = self.workspace.value(query, self.annotator["id"])
        return number

    def _dealt(self) -> int:
        return (
            self.workspace.value("SELECT max(number) FROM answers WHERE annotator = ?", self.annotator["id"])
            or 0
        )

    def _deal(self) -> int | None:
        workspace, project, me, number = self.workspace, self.project, self.annotator["id"], self._dealt() + 1
        reached = workspace.value("SELECT reached FROM annotators WHERE id = ?", me)
        found = workspace.row(
            _NEXT_ITEM, project.id, reached, project.calibrating, me, project.overlap, self.annotator["team"]
        )
        if found is None:
            return None
        due = math.floor(number * project.repeats) > math.floor((number - 1) * project.repeats)
        again = due and workspace.value(
            "SELECT item FROM answers AS first WHERE annotator = ?1 AND number <= ?2 AND label IS NOT NULL "
            "AND NOT EXISTS (SELECT 1 FROM answers WHERE item = first.item AND annotator = ?1 AND repeat) "
            "AND number > ?2 - 200 ORDER BY random() LIMIT 1",
            *(me, number - _REPEAT_GAP),
        )
        workspace.insert(
            "answers", annotator=me, number=number, item=again or found["id"], repeat=bool(again)
        )
        if not again:
            workspace.run("UPDATE annotators SET reached = ? WHERE id = ?", found["position"], me)
        return number

    def _progress(self) -> Record:
        workspace, project, me = self.workspace, self.project, self.annotator
        query = (
            "SELECT count(*) AS open, total(postponed) AS postponed FROM answers INDEXED BY unanswered "
            "WHERE annotator = ? AND label IS NULL"
        )
        waiting = workspace.rows(query, me["id"])[0]
        last = workspace.value("SELECT max(position) FROM items WHERE project = ?", project.id) or 0
        reached = workspace.value("SELECT reached FROM annotators WHERE id = ?", me["id"])
        query = "SELECT count(*) FROM annotators WHERE project = ? AND team = ? AND token IS NOT NULL"
        share = min(project.overlap / max(workspace.value(query, project.id, me["team"]), 1), 1)
        return {
            "done": self._dealt() - waiting["open"],
            "postponed": int(waiting["postponed"]),
            "left": waiting["open"]
            + round((last - reached) * share),  # an estimate: the others take items too
            "calibrating": bool(project.calibrating),
        }
