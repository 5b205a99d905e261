"""What one tab works with: the open analysis, its history, and the browser's other analyses.

An analysis is in memory until it is changed, and whenever the disk fails. Undo and the list work either way.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from threading import RLock

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.core.errors import InputError
from forecasting.reading.samples import FIRST
from forecasting.saving.changes import carried_over, described
from forecasting.saving.history import History, Summary, Version
from forecasting.saving.shelf import NoRoom, Shelf, check_room, delete_format_1_work, format_1_work, new_token

_STORAGE_ERRORS = (OSError, sqlite3.Error)
_DAMAGED = "That saved analysis is damaged and cannot be opened. Load a downloaded copy, or delete it in “Your work”."
_LONGEST_NAME = 100


@contextmanager
def _refusing(message: str) -> Iterator[None]:
    try:
        yield
    except _STORAGE_ERRORS:
        raise InputError(message) from None


def _begin(analysis: Analysis, what: str | None = None) -> History:
    name = (analysis.dataset.title or analysis.name)[:_LONGEST_NAME]
    return History.begin(analysis, name, what or f"Opened {name}")


class Workspace:
    id: str
    analysis: Analysis
    version: Version
    undone: Version | None  # what redo brings back
    _history: History

    def __init__(self, shelf: Shelf | None) -> None:
        """Without a shelf, nothing goes to disk."""
        self.shelf = shelf
        self.notices: list[str] = []  # of what happened outside this tab, for it to show once
        self._unsaved: dict[str, History] = {}
        self._added: set[str] = set()
        self._failure = ""
        self._lock = RLock()  # a run that is being cut short overlaps the next
        self.look_at(open_sample(FIRST))

    @property
    def is_listed(self) -> bool:
        """A sample is not, until it is changed."""
        return bool(self._history.path) or self.id in self._unsaved

    @property
    def failure(self) -> str:
        """Why some work is in memory only, if any is."""
        return self._failure if self._unsaved else ""

    # The list

    def _ids(self) -> list[str]:
        return [*self._unsaved, *(self.shelf.ids() if self.shelf else ())]

    def _history_of(self, id: str) -> History:
        if id in self._unsaved:
            return self._unsaved[id]
        if self.shelf and id in self.shelf.ids():
            return self.shelf.history(id)
        raise InputError("That analysis was deleted, or belongs to another browser. To pass work on, download it.")

    def listing(self) -> dict[str, Summary | None]:
        """By id, the last changed first. None is a damaged one."""
        found: dict[str, Summary | None] = dict.fromkeys(self._ids())
        for id in found:
            with suppress(sqlite3.Error):
                if history := self._unsaved.get(id) or (self.shelf and self.shelf.history(id)):
                    found[id] = history.summary()
        return dict(sorted(found.items(), key=lambda item: -item[1].changed if item[1] else 0))

    def _add(self, id: str, history: History) -> History:
        """Lists a history that is in memory, under a name of its own, and moves it to disk if it can."""
        if id not in self._unsaved:
            name, taken = history.summary().name, {each.name for each in self.listing().values() if each}
            names = (name if number == 1 else f"{name} ({number})" for number in count(1))
            history.rename(next(each for each in names if each not in taken))
            self._unsaved[id] = history
            self._added.add(id)
        try:
            if self.shelf:
                history = self.shelf.add(id, history)
                del self._unsaved[id]
        except _STORAGE_ERRORS as error:
            self._failure = str(error) if isinstance(error, NoRoom) else "the data folder cannot be written"
        return history

    def move_to_shelf(self, shelf: Shelf | None) -> None:
        """For when the browser turns out to have another key, or none. What this tab added goes along."""
        with self._lock, _refusing(_DAMAGED):
            old, ids = self.shelf, [id for id in self._ids() if id in self._added or id == self.id]
            self._unsaved, self.shelf = {id: self._history_of(id).copy() for id in ids}, shelf
            for id in ids:
                moved = self._add(id, self._unsaved[id])
                if id == self.id:
                    self._show(id, moved)
                if old and id in self._added:
                    old.remove(id)

    def look_at(self, analysis: Analysis) -> None:
        """A sample or a link: another analysis, which is listed and saved only once it is changed."""
        with self._lock:
            self._show(new_token(), _begin(analysis))

    def start(self, analysis: Analysis) -> None:
        """Another analysis. The open one stays in the list as it is."""
        with self._lock:
            id = new_token()
            self._show(id, self._add(id, _begin(analysis)))

    def open(self, id: str) -> None:
        with self._lock, _refusing(_DAMAGED):
            history = self._history_of(id)
            try:
                self._show(id, history)
            except InputError:
                self._recover(id, history)

    def _recover(self, id: str, history: History) -> None:
        for version in history.versions():
            with suppress(InputError):
                history.analysis(version.number)
                history.move_to(version.number)
                self._show(id, history)
                self.notices.append("The last version is damaged, so the newest whole one is open.")
                return
        raise InputError(_DAMAGED)

    def open_latest(self) -> None:
        """Or else the first sample."""
        for id in self.listing():
            try:
                return self.open(id)
            except InputError:
                self.notices.append("A saved analysis is damaged. “Your work” lists it.")
        return self.look_at(open_sample(FIRST))

    def adopt(self, id: str) -> None:
        """Lists the work behind an `?id=` address, once. Its file stays as it is until the analysis is deleted."""
        if id not in self._ids():
            self._add(id, _begin(format_1_work(id)))

    def latest_of(self, id: str) -> Analysis:
        with _refusing(_DAMAGED):
            history = self._history_of(id)
            return history.analysis(history.head().number)

    def rename(self, id: str, name: str) -> None:
        if not (name := " ".join(name.split())[:_LONGEST_NAME]):
            raise InputError("An analysis needs a name.")
        if any(each and each.name == name and other != id for other, each in self.listing().items()):
            raise InputError("Another analysis has that name. Choose a different one.")
        with _refusing("The name cannot be changed, as the analysis' file cannot be written."):
            self._history_of(id).rename(name)

    def duplicate(self, id: str) -> None:
        """With all its versions."""
        with self._lock, _refusing(_DAMAGED):
            self._add(new_token(), self._history_of(id).copy())

    def delete(self, *ids: str) -> None:
        """Every version and upload, for good."""
        with self._lock, _refusing("It cannot be deleted, as the data folder cannot be written."):
            for id in set(ids).intersection(self._ids()):
                delete_format_1_work(id)
                self._unsaved.pop(id, None)
                if self.shelf:
                    self.shelf.remove(id)
            if self.id in ids:
                self.open_latest()

    # The open analysis

    def _show(self, id: str, history: History) -> None:
        head = history.head()
        analysis, undone = history.analysis(head.number), history.newest_child(head.number)
        self.id, self._history, self.version, self.analysis, self.undone = id, history, head, analysis, undone

    def catch_up(self) -> bool:
        """With what other tabs have done. Whether they did anything."""
        with self._lock:
            if not self._history.path:
                return False
            try:
                if self._history.head().number == self.version.number:
                    return False
                self._show(self.id, self._history)
                self.notices.append("Another tab changed this analysis, and this tab has caught up.")
            except (InputError, sqlite3.Error):
                if self.shelf and self.id not in self.shelf.ids():
                    self.notices.append("That analysis was deleted in another tab.")
                    self.open_latest()
                    return True
                self._go_on_in_a_copy()
                self._history = self._add(self.id, self._history)
                return False
            return True

    def _go_on_in_a_copy(self) -> None:
        """In memory, with as much of the history as can still be read. The file stays as it is."""
        try:
            copy = self._history.copy()
            copy.move_to(self.version.number)
            copy.rename(f"{copy.summary().name} (continued)")
            self._show(new_token(), copy)
        except (InputError, sqlite3.Error):
            self._show(new_token(), _begin(self.analysis, "Recovered from a damaged file"))
        self.notices.append("This analysis' file cannot be written, so your work goes on in a copy.")

    def _write(self, write: Callable[[History], None]) -> None:
        try:
            write(self._history)
        except _STORAGE_ERRORS:
            self._go_on_in_a_copy()
            write(self._history)
        self._show(self.id, self._history if self._history.path else self._add(self.id, self._history))

    def record(self, new: Analysis, what: str | None = None) -> None:
        """Appends a version. If another tab has changed the analysis meanwhile, this change goes on top of that."""
        with self._lock:
            id, old = self.id, self.analysis
            if new == old:
                return
            what = what or described(old, new)
            if self.catch_up():
                if self.id != id:  # deleted, and a change must not bring it back
                    return
                new = carried_over(old, new, self.analysis)
            self._write(lambda history: history.append(new, what, check_room))

    def _move_to(self, number: int | None) -> None:
        """Not if another tab has moved on, since the button then promised something else."""
        with self._lock, _refusing(_DAMAGED):
            if number and not self.catch_up():
                self._history.analysis(number)  # a damaged version must not become the head
                self._write(lambda history: history.move_to(number))

    def undo(self) -> None:
        self._move_to(self.version.parent)

    def redo(self) -> None:
        self._move_to(self.undone.number if self.undone else None)

    def versions(self) -> list[Version]:
        with _refusing(_DAMAGED):
            return self._history.versions()

    def restore(self, number: int) -> None:
        """As a new version, so that this too can be undone."""
        with self._lock, _refusing(_DAMAGED):
            id = self.id
            self.catch_up()
            if self.id == id:
                self.record(self._history.analysis(number), f"Restored version {number}")
