"""The one editable table. Streamlit's own starts again whenever its data changes, and so loses what is being typed.

The browser numbers each entry (a cell, a pasted block or an undo), and goes on sending it until it hears that it was
taken. So entries are applied once and in order, however many runs are cut short, and after a restart too.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple, TypedDict
from uuid import uuid4

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.workspace import Workspace
from forecasting.ui import state

Place = tuple[str, str]  # a row's id and a column's
Cells = dict[Place, Any]
Write = Callable[[Analysis, Cells], Analysis]

_CSS, _JS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))


class Column(NamedTuple):
    title: str
    read: Callable[[str], Any] | None = None  # turns what is typed into a value, or refuses it; None is read-only
    kind: Literal["text", "figure", "button"] = "text"
    options: Sequence[str] = ()
    width: float = 1  # against the other columns


def choice(title: str, options: Sequence[str], meaning: Callable[[str], Any] = str) -> Column:
    """Make a column of choices, where an option's first letters are enough and a cleared cell is None."""

    def read(text: str) -> Any:
        if not text:
            return None
        begun = [option for option in options if option.casefold().startswith(text.casefold())]
        if not begun:
            raise InputError(f"“{text}” is not a choice here. Choose from {', '.join(options)}.")
        return meaning(min(begun, key=lambda option: option.casefold() != text.casefold()))

    return Column(title, read, options=options)


class _Entry(TypedDict):
    number: int
    session: str  # in which it was typed
    analysis: str  # as `_identities` gave it then
    sheet: str
    label: str
    cells: list[tuple[str, str, str | None]]  # a row, a column and a text; None withdraws a refused one
    seen: dict[str, list[str]]  # what those rows showed
    step: Literal["undo", "redo"] | None


@dataclass
class _GridState:
    """What a session knows of one grid."""

    columns: Mapping[str, Column]
    rows: Mapping[str, Sequence[str]]
    write: Write
    refused: dict[Place, tuple[str, str]] = field(default_factory=dict)  # what was typed, and why it is not used
    left: Analysis | None = None  # as the last entry left it

    def has_rows(self, seen: dict[str, list[str]]) -> bool:
        """Whether an earlier session's rows are here. An id that is not its row's name may now be another row's."""
        return all(
            row in self.rows and (row == texts[0] or list(self.rows[row]) == texts) for row, texts in seen.items()
        )

    def take(self, entry: _Entry, workspace: Workspace) -> None:
        if entry["step"] == "undo" and self.refused:
            self.refused = {}
        elif entry["step"] == "undo":
            workspace.undo()
        elif entry["step"] == "redo":
            workspace.redo()
        else:
            self._fill({(row, column): text for row, column, text in entry["cells"]}, workspace)
        self.left = workspace.analysis

    def _fill(self, typed: dict[Place, str | None], workspace: Workspace) -> None:
        """Write typed cells, and try the refused ones again, since these may be what they lacked."""
        texts = {place: text for place, (text, _) in self.refused.items()} | typed
        values, reasons = {}, {}
        for place, text in texts.items():
            if text is not None and place[1] in self.columns and (read := self.columns[place[1]].read):
                try:
                    values[place] = read(text.strip())
                except InputError as error:
                    reasons[place] = str(error)
        workspace.change(lambda old: _written(old, values, self.write, reasons))
        self.refused = {place: (texts[place] or "", reason) for place, reason in reasons.items()}


def _written(analysis: Analysis, cells: Cells, write: Write, reasons: dict[Place, str]) -> Analysis:
    """Write all the cells that can be. A refused block is halved until the cells at fault are found."""
    try:
        return write(analysis, cells) if cells else analysis
    except InputError as error:
        if len(cells) == 1:
            reasons |= dict.fromkeys(cells, str(error))
            return analysis
    items = list(cells.items())
    for half in (items[: len(items) // 2], items[len(items) // 2 :]):
        analysis = _written(analysis, dict(half), write, reasons)
    return analysis


def _identities(workspace: Workspace) -> tuple[str, str]:
    """Name the open analysis by its id and by its title, as an unchanged sample has a new id in each session."""
    return workspace.id, workspace.analysis.dataset.title


@dataclass
class Inbox:
    """A session's grids, and how far it has come through the browser's entries."""

    session: str = field(default_factory=lambda: uuid4().hex)
    sheets: dict[str, _GridState] = field(default_factory=dict)
    taken: int = 0  # the number of the last entry
    lock: Lock = field(default_factory=Lock)  # a run that was cut short may still be taking an entry

    def take(self, entries: list[_Entry]) -> None:
        with self.lock, state.acting() as workspace:
            astray = []
            for entry in entries:
                if entry["number"] <= self.taken:
                    continue
                if sheet := self._sheet_of(entry, workspace):
                    try:
                        sheet.take(entry, workspace)
                    except InputError as error:
                        workspace.notices.append(str(error))
                else:
                    astray += [f"“{text}” in {entry['label']}" for _, _, text in entry["cells"] if text is not None]
                self.taken = entry["number"]
            if astray:
                raise InputError(f"The page changed before these could be saved, so check them: {', '.join(astray)}.")

    def _sheet_of(self, entry: _Entry, workspace: Workspace) -> _GridState | None:
        sheet = self.sheets.get(entry["sheet"])
        if sheet is None or entry["analysis"] not in _identities(workspace):
            return None
        return sheet if entry["session"] == self.session or sheet.has_rows(entry["seen"]) else None


def inbox() -> Inbox:
    return st.session_state.setdefault("inbox", Inbox())


def grid(
    label: str,
    columns: Mapping[str, Column],
    rows: Mapping[str, Sequence[str]],
    write: Write,
    scope: object = None,
    typed: Collection[Place] = (),
    start: str | None = None,
    height: int = 10,
    locked: Collection[Place] = (),
    strong: Collection[str] = (),
) -> None:
    """Draw `rows`, each under an id that stays with it, and make each entry one change through `write`.

    `scope` is what the rows belong to, such as a series' name, and is told apart by its repr.
    `typed` cells are marked as the user's own.
    The cursor begins in the row `start`, and `height` rows show at once. `locked` cells are read-only even
    in a column that is not, and `strong` rows are bold.
    """
    key = f"grid-{sha256(repr((label, scope)).encode()).hexdigest()[:16]}"  # the same in the next session
    sheet = inbox().sheets.setdefault(key, _GridState(columns, rows, write))
    sheet.columns, sheet.rows, sheet.write = columns, rows, write
    id, title = _identities(state.workspace())
    if sheet.left != state.current():  # changed from elsewhere, as by an undo
        sheet.refused = {}
    data = {
        "label": label,
        "sheet": key,
        "analysis": id if state.workspace().is_listed else title,
        "columns": [
            {
                "id": name,
                "title": column.title,
                "kind": column.kind,
                "options": list(column.options),
                "open": bool(column.read),
                "width": column.width,
            }
            for name, column in columns.items()
        ],
        "rows": list(rows.items()),
        "typed": list(typed),
        "locked": list(locked),
        "strong": list(strong),
        "refused": [(*place, *refusal) for place, refusal in sheet.refused.items() if place[0] in rows],
        "taken": inbox().taken,
        "start": start,
        "height": height,
    }
    st.components.v2.component("grid", css=_CSS, js=_JS)(key=key, data=data)
