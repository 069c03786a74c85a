"""A workspace as the dashboard sees it: its current result, and updates that run in the background."""

from threading import Lock, Thread

from renome.collecting.commands import Manners
from renome.errors import RenomeError
from renome.storage.workspace import Workspace
from renome.tracking.result import Tracking
from renome.tracking.watching import alerts
from renome.tracking.watching.collecting import update
from renome.tracking.watching.corrections import correct
from renome.tracking.watching.selection import Selection, sentences
from renome.tracking.watching.watch import Watch, people_of


class Monitor:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._reading, self._updating, self._counting = workspace, Lock(), Lock(), Lock()
        self._version: object = None
        self._whole: Tracking | None = None
        self.unread = self.updates = 0
        self.failure: str | None = None

    def tracking(self, selection: Selection, *, required: bool = False) -> Tracking | None:
        """None while there is nothing to show."""
        with self._reading:
            # The first changes when another process writes, and the second when this one does.
            version = (
                self.workspace.value("PRAGMA data_version"),
                self.workspace.value("SELECT total_changes()"),
            )
            if version != self._version:
                watch = Watch(self.workspace) if people_of(self.workspace) else None
                self._whole = watch.tracking() if watch and watch.has_articles else None
                self._version, self.unread = version, watch.unread if watch else 0
            shown = self._whole and selection.of(self._whole)
        if required and (shown is None or shown.scored.is_empty()):
            raise RenomeError("There are no mentions to export; widen the filter.")
        return shown

    @property
    def outlets(self) -> list[str]:
        rows = self.workspace.rows("SELECT DISTINCT outlet FROM articles ORDER BY outlet")
        return [row["outlet"] for row in rows if row["outlet"]]

    @property
    def flags(self) -> list[str]:
        failure = [f"The last update failed: {self.failure}"] * bool(self.failure)
        shifts = [] if self._whole is None else alerts.shift_lines(self.workspace)
        return [*failure, *shifts, *alerts.source_lines(self.workspace)]

    def correct(self, mention: str, verdict: str) -> None:
        """`mention` is the `key` of a row of `sentences`."""
        whole = self.tracking(Selection())
        found = sentences(whole, article=mention.partition("/")[0]).filter(key=mention) if whole else None
        if found is None or found.is_empty():
            raise RenomeError("That mention is no longer there; load the page again.")
        article, person, sentence, offset = found.select("article", "person", "sentence", "offset").row(0)
        correct(self.workspace, article, person, sentence, offset, verdict)

    def start_update(self, *, fetch: bool) -> None:
        with self._counting:
            self.updates += 1
        Thread(target=self._update, args=(fetch,), daemon=True).start()

    def _update(self, fetch: bool) -> None:
        try:
            with self._updating, self.workspace.alone():
                self.failure = None
                update(self.workspace, Manners() if fetch else None)
        except RenomeError as error:
            self.failure = str(error)
        finally:
            with self._counting:
                self.updates -= 1
