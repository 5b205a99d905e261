"""The one editable table. Streamlit's own starts again whenever its data changes, and so loses what is being typed.

The browser numbers each entry (a cell, or a pasted block), and goes on sending it until a drawing says that it was
taken. So an entry is applied once and in order, however many script runs are cut short.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple
from uuid import uuid4

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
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
    """An option's first letters are enough. A cleared cell is None."""

    def read(text: str) -> Any:
        if not text:
            return None
        begun = [option for option in options if option.casefold().startswith(text.casefold())]
        if not begun:
            raise InputError(f"“{text}” is not a choice here. Choose from {', '.join(options)}.")
        return meaning(min(begun, key=lambda option: option.casefold() != text.casefold()))

    return Column(title, read, options=options)


@dataclass
class _Sheet:
    """What a session knows of one grid."""

    scope: object
    columns: Mapping[str, Column]
    write: Write
    key: str = field(default_factory=lambda: f"grid-{uuid4().hex}")
    taken: int = 0  # the number of the last entry
    refused: dict[Place, tuple[str, str]] = field(default_factory=dict)  # what was typed, and why it is not used
    lock: Lock = field(default_factory=Lock)  # a run that was cut short may still be taking an entry
    left: Analysis | None = None  # as the last entry left it

    def take(self, number: int, cells: list[tuple[str, str, str | None]]) -> None:
        """Refused cells are tried again, since this entry may be what they lacked. A text of None withdraws one."""
        texts: dict[Place, str | None] = {place: text for place, (text, _) in self.refused.items()}
        texts |= {(row, column): text for row, column, text in cells}
        values, reasons = {}, {}
        for place, text in texts.items():
            if text is not None and place[1] in self.columns and (read := self.columns[place[1]].read):
                try:
                    values[place] = read(text.strip())
                except InputError as error:
                    reasons[place] = str(error)
        state.change(lambda old: _written(old, values, self.write, reasons))
        self.refused = {place: (texts[place] or "", reason) for place, reason in reasons.items()}
        self.taken = number
        self.left = state.current()


def _written(analysis: Analysis, cells: Cells, write: Write, reasons: dict[Place, str]) -> Analysis:
    """With all the cells that can be written. A refused block is halved until the cells at fault are found."""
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


def take_typing() -> None:
    """Also called before each page is drawn, since Streamlit never repeats a callback that a later run cut short."""
    for sheet in list(st.session_state.get("sheets", {}).values()):
        with sheet.lock:
            for number, cells in st.session_state.get(sheet.key, {}).get("entries") or ():
                if number > sheet.taken:
                    sheet.take(number, cells)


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
    """Draws `rows`, each under an id that stays with it, and makes each entry one change through `write`.

    `scope` is what the rows belong to, such as a series' name. `typed` cells are marked as the user's own.
    The cursor begins in the row `start`, and `height` rows show at once. `locked` cells are read-only even
    in a column that is not, and `strong` rows are bold.
    """
    sheets = st.session_state.setdefault("sheets", {})
    if label not in sheets or sheets[label].scope != scope:
        sheets[label] = _Sheet(scope, columns, write)
    sheet = sheets[label]
    sheet.columns, sheet.write = columns, write
    if sheet.left != state.current():  # changed from elsewhere, as by an undo
        sheet.refused = {}
    data = {
        "label": label,
        "columns": [
            {
                "id": name,
                "title": each.title,
                "kind": each.kind,
                "options": list(each.options),
                "open": bool(each.read),
                "width": each.width,
            }
            for name, each in columns.items()
        ],
        "rows": list(rows.items()),
        "typed": list(typed),
        "locked": list(locked),
        "strong": list(strong),
        "refused": [(*place, *refusal) for place, refusal in sheet.refused.items() if place[0] in rows],
        "taken": sheet.taken,
        "start": start,
        "height": height,
    }
    st.components.v2.component("grid", css=_CSS, js=_JS)(key=sheet.key, data=data, on_entries_change=take_typing)
