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
from forecasting.saving.access import new_token
from forecasting.saving.changes import described
from forecasting.saving.history import GLANCE, PATIENCE, Busy, History, Overtaken, Summary, Version
from forecasting.saving.shelf import NoRoom, Shelf, check_room, delete_format_1_work, format_1_work

_STORAGE_ERRORS = (OSError, sqlite3.Error)
_DAMAGED = "That saved analysis is damaged and cannot be opened. Load a downloaded copy, or delete it in “Your work”."
_BUSY = "Another program, such as a backup, has locked that analysis. Try again when it has finished."
_LONGEST_NAME = 100


@contextmanager
def _refusing(message: str) -> Iterator[None]:
    try:
        yield
    except Busy:
        raise InputError(_BUSY) from None
    except _STORAGE_ERRORS:
        raise InputError(message) from None


def _tidy(name: str) -> str:
    return "".join(filter(str.isprintable, " ".join(name.split())))[:_LONGEST_NAME]


def _begin(analysis: Analysis, name: str = "") -> History:
    name = _tidy(name) or _tidy(analysis.dataset.title or analysis.name)
    return History.begin(analysis, name, f"Opened {name}")


class Workspace:
    id: str
    analysis: Analysis
    version: Version
    undone: Version | None  # what redo brings back
    _history: History

    def __init__(self, shelf: Shelf | None) -> None:
        """Open the first sample. Without a shelf, nothing goes to disk."""
        self.shelf = shelf
        self.notices: list[str] = []  # of what happened outside this tab, for it to show once
        self._unsaved: dict[str, History] = {}
        self._failure = ""
        self._lock = RLock()  # a run that is being cut short overlaps the next
        self.look_at(open_sample(FIRST))

    @property
    def is_listed(self) -> bool:
        """Whether the open analysis is in the list, as a sample is not until it is changed."""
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

    def _summary(self, id: str) -> Summary | None:
        with suppress(*_STORAGE_ERRORS):
            if id in self._unsaved or not self.shelf:
                return self._unsaved[id].summary()
            try:
                return self.shelf.history(id).summary()
            except Busy:
                return Summary("(locked by another program)", self.shelf.written(id), "", "")
        return None

    def listing(self) -> dict[str, Summary | None]:
        """List the analyses by id, the last changed first. None stands for a damaged one."""
        summaries = {id: self._summary(id) for id in self._ids()}
        return dict(sorted(summaries.items(), key=lambda item: -item[1].changed if item[1] else 0))

    def _names(self, but: str) -> set[str]:
        return {summary.name for id, summary in self.listing().items() if summary and id != but}

    def _name_apart(self, id: str, history: History) -> None:
        name, taken = history.summary().name, self._names(but=id)
        if name in taken:
            history.rename(next(free for number in count(2) if (free := f"{name} ({number})") not in taken))

    def _add(self, id: str, history: History) -> History:
        """List a history that is in memory, under a name of its own, and move it to disk if that can be done."""
        if id not in self._unsaved:
            self._name_apart(id, history)
            self._unsaved[id] = history
        try:
            if self.shelf:
                history = self.shelf.add(id, history)
                del self._unsaved[id]
        except _STORAGE_ERRORS as error:
            self._failure = str(error) if isinstance(error, NoRoom) else "the data folder cannot be written"
        return history

    def take_over(self, other: Shelf) -> None:
        """Bring in the work that this browser saved under another key. What cannot move yet does on a later visit."""
        for id in other.ids():
            with suppress(*_STORAGE_ERRORS):
                if self.shelf:
                    id = self.shelf.take(id, other)
                    self._name_apart(id, self.shelf.history(id))

    def look_at(self, analysis: Analysis) -> None:
        """Open a sample or a link, which is listed and saved only once it is changed."""
        with self._lock:
            self._show(new_token(), _begin(analysis))

    def start(self, analysis: Analysis, name: str = "") -> None:
        """Start another analysis. The open one stays in the list as it is."""
        with self._lock:
            id = new_token()
            self._show(id, self._add(id, _begin(analysis, name)))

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
        """Open the analysis that was changed last, or else the first sample."""
        for id in self.listing():
            try:
                return self.open(id)
            except InputError as error:
                self.notices.append(str(error))
        return self.look_at(open_sample(FIRST))

    def adopt(self, id: str) -> None:
        """List the work behind an `?id=` address, once. Its file stays as it is until the analysis is deleted."""
        if id not in self._ids():
            self._add(id, _begin(format_1_work(id)))

    def latest_of(self, id: str) -> Analysis:
        with _refusing(_DAMAGED):
            history = self._history_of(id)
            return history.analysis(history.head().number)

    def rename(self, id: str, name: str) -> None:
        if not (name := _tidy(name)):
            raise InputError("An analysis needs a name.")
        if name in self._names(but=id):
            raise InputError("Another analysis has that name. Choose a different one.")
        with _refusing("The name cannot be changed, as the analysis' file cannot be written."):
            self._history_of(id).rename(name)

    def duplicate(self, id: str) -> None:
        """Copy an analysis with all its versions."""
        with self._lock, _refusing(_DAMAGED):
            self._add(new_token(), self._history_of(id).copy())

    def delete(self, *ids: str) -> None:
        """Erase analyses for good, with every version and upload."""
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

    def catch_up(self, wait: float = GLANCE) -> bool:
        """Take in what other tabs have done, and say whether they did anything. This tab stays on its own series."""
        with self._lock:
            if not self._history.path:
                return False
            try:
                if self._history.head(wait).number == self.version.number:
                    return False
                selection = self.analysis.selection
                self._show(self.id, self._history)
                self.analysis = self.analysis.replace(selection=selection)
                self.notices.append("Another tab changed this analysis, and this tab has caught up.")
            except Busy:
                return False
            except (InputError, sqlite3.Error):
                if self.shelf and self.id in self.shelf.ids():
                    self._go_on_in_a_copy(lambda _: None, self.analysis)
                    return False
                self.notices.append("That analysis was deleted in another tab.")
                self.open_latest()
            return True

    def _go_on_in_a_copy(self, write: Callable[[History], None], outcome: Analysis) -> None:
        """Write to a copy of the history or, if that is unreadable, to a new one. The file stays as it is."""
        id = new_token()
        try:
            copy = self._history.copy()
            copy.move_to(self.version.number)
            copy.rename(f"{copy.summary().name} (continued)")
            write(copy)
            copy.summary()
            self._show(id, copy)
        except (InputError, Overtaken, *_STORAGE_ERRORS):
            copy = _begin(self.analysis, f"{self.analysis.dataset.title} (continued)")
            if outcome != self.analysis:
                copy.append(outcome, described(self.analysis, outcome))
        self._show(id, self._add(id, copy))
        self.notices.append("This analysis' file cannot be written, so your work goes on in a copy.")

    def _write(self, write: Callable[[History], None], outcome: Analysis) -> None:
        try:
            write(self._history)
            self._show(self.id, self._history if self._history.path else self._add(self.id, self._history))
        except (InputError, *_STORAGE_ERRORS):
            self._go_on_in_a_copy(write, outcome)

    def _append(self, new: Analysis, what: str | None) -> None:
        if new != self.analysis:
            words = what or described(self.analysis, new)
            self._write(lambda history: history.append(new, words, self.version, check_room), new)

    def change(self, edit: Callable[[Analysis], Analysis], what: str | None = None) -> None:
        """Apply an edit to the latest version, whichever tab made that, and append the result.

        The edit runs again if another tab saves while it is at work. The version is named `what`, or else after
        what differs.
        """
        with self._lock:
            id = self.id
            while True:
                if self.catch_up() and self.id != id:  # deleted, and a change must not bring it back
                    return None
                with suppress(Overtaken):
                    return self._append(edit(self.analysis), what)

    def record(self, whole: Analysis, what: str | None = None) -> None:
        """Append a version that replaces everything, other tabs' changes too."""
        self.change(lambda _: whole, what)

    def _move_to(self, number: int | None) -> None:
        """Make another version the head, unless another tab has moved on: the button then promised something else."""
        with self._lock, _refusing(_DAMAGED):
            if number and not self.catch_up(PATIENCE):
                self._write(lambda history: history.move_to(number), self._history.analysis(number))

    def undo(self) -> None:
        self._move_to(self.version.parent)

    def redo(self) -> None:
        self._move_to(self.undone.number if self.undone else None)

    def versions(self) -> list[Version]:
        with _refusing(_DAMAGED):
            return self._history.versions()

    def restore(self, number: int) -> None:
        """Bring an earlier version back as a new one, so that this too can be undone."""
        with self._lock, _refusing(_DAMAGED):
            self.change(lambda _: self._history.analysis(number), f"Restored version {number}")
