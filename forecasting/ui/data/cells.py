"""A file's cells, coloured by what the reader made of them. The analyst selects a block and says what it is."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from forecasting.core.errors import InputError
from forecasting.reading import Reading
from forecasting.reading.accounting import SheetAsRead
from forecasting.reading.options import ReadOptions
from forecasting.reading.pointing import pointed
from forecasting.series.corrections import Action, Correction
from forecasting.ui.widgets.display import literal

Reread = Callable[[Callable[[ReadOptions], ReadOptions]], None]  # given how the options change

_CELLS_SHOWN, _COLUMNS_SHOWN = 3000, 30  # at once, so that a sheet of any size is as quick as a small one
_LETTERS_SHOWN = 20  # of a cell
# Each use's badge, and its cells' style. They are translucent, to suit either theme.
_LOOKS = {
    "date": ("blue", "background-color: rgba(28, 131, 225, 0.25)"),
    "heading": ("violet", "background-color: rgba(154, 93, 255, 0.18)"),
    "figure": ("green", "background-color: rgba(33, 195, 84, 0.16)"),
    "total": ("yellow", "background-color: rgba(255, 210, 0, 0.28)"),
    "unused": ("red", "background-color: rgba(255, 43, 43, 0.34); font-weight: bold"),
    "skipped": ("gray", "background-color: rgba(128, 128, 128, 0.3)"),
}
_POINTED: tuple[tuple[Action, str, str], ...] = (
    ("skip", "Skip", "Leave these cells out."),
    ("dates", "These are its dates", "Select the table's row or column of periods, or the one cell with its period."),
    ("headings", "These are its headings", "Select the row or column that names the series."),
)
_TYPED: tuple[tuple[Action, str, str], ...] = (
    ("date", "Its date is this", "For this edition only. To date the next one too, select the cell with its date."),
    ("name", "Call it this", "Name the selected row, column or table."),
)


def show(reading: Reading, options: ReadOptions, reread: Reread, key: str) -> None:
    if reading.sheets:
        sheet, rows, columns = _part(reading.sheets, key)
        name = f"{key} cells {hash((sheet.grid.source, rows, columns, options))}"  # a correction clears the selection
        _actions(sheet, rows, columns, name, reread)
        texts, uses = sheet.cells(rows, columns)
        styles = uses.map(lambda use: _LOOKS[use][1] if use else "")
        # The grid would size a column by its first rows, which in a report are titles and blanks.
        letters = texts.map(len).max().clip(upper=_LETTERS_SHOWN)
        st.dataframe(
            texts.style.apply(lambda _: styles, axis=None),
            column_config={column: {"width": 24 + 7 * int(count)} for column, count in letters.items()},
            key=name,
            on_select="rerun",
            selection_mode="multi-cell",
            row_height=28,
            height=min(40 + 28 * len(texts), 430),
            alt="The file's cells",
        )
    else:
        st.caption("It has no cells to show.")
    for number, correction in enumerate(options.corrections):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Undo", f"{key} undo {number}", "Read the file without it.", partial(_undo, correction, reread))
            st.caption(literal(str(correction)))


def _part(sheets: list[SheetAsRead], key: str) -> tuple[SheetAsRead, range, range]:
    """Return the sheet, rows and columns to show."""
    with st.container(horizontal=True):
        sheet = sheets[_choice("Sheet or page", [sheet.title for sheet in sheets], key)]
        height, width = sheet.grid.codes.shape
        step = _CELLS_SHOWN // min(width, _COLUMNS_SHOWN)
        parts = []
        for label, count, size in (("Rows", height, step), ("Columns", width, _COLUMNS_SHOWN)):
            spans = [range(start, min(start + size, count)) for start in range(0, count, size)]
            parts.append(spans[_choice(label, [f"{span.start + 1:,} to {span.stop:,}" for span in spans], key)])
    return sheet, parts[0], parts[1]


def _choice(label: str, titles: list[str], key: str) -> int:
    if len(titles) == 1:
        return 0
    name = f"{key} {label} {len(titles)}"
    return st.selectbox(label, range(len(titles)), format_func=titles.__getitem__, key=name, help="The part to show.")


def _selected(sheet: SheetAsRead, rows: range, columns: range, name: str) -> tuple[range, range] | None:
    """Return the selected rows and columns. A selection from edge to edge goes on through the whole sheet."""
    if name not in st.session_state or not (cells := st.session_state[name]["selection"]["cells"]):
        return None
    letters = sheet.letters(columns)
    down, across = [rows[row] for row, _ in cells], [columns[letters.index(letter)] for _, letter in cells]
    spans = [
        range(min(chosen), count if max(chosen) == shown[-1] and len(set(chosen)) > len(shown) / 2 else max(chosen) + 1)
        for chosen, shown, count in zip((down, across), (rows, columns), sheet.grid.codes.shape, strict=True)
    ]
    return spans[0], spans[1]


def _actions(sheet: SheetAsRead, rows: range, columns: range, name: str, reread: Reread) -> None:
    def correct(action: Action) -> None:
        if block := _selected(sheet, rows, columns, name):
            try:
                made = pointed(
                    sheet.grid, *block, action, st.session_state[f"{name} text"] if action in ("date", "name") else ""
                )
            except InputError as error:
                st.toast(literal(str(error)), icon=":material/error:")  # a banner would move the grid
                return
            reread(lambda options: options.replace(corrections=[*dict.fromkeys((*options.corrections, *made))]))

    block = _selected(sheet, rows, columns, name)
    with st.container(horizontal=True, vertical_alignment="center"):
        for action, label, help in _POINTED:
            st.button(label, help=help, on_click=correct, args=(action,), disabled=not block, key=f"{name} {action}")
        st.text_input(
            "A date or a name",
            key=f"{name} text",
            placeholder="A date or a name",
            label_visibility="collapsed",
            width=150,
            help="For the two buttons beside it.",
        )
        for action, label, help in _TYPED:
            st.button(label, help=help, on_click=correct, args=(action,), disabled=not block, key=f"{name} {action}")
    legend = " ".join(f":{colour}-badge[{use}]" for use, (colour, _) in _LOOKS.items())
    st.markdown(f"{legend} &nbsp; {literal(sheet.about(*block)) if block else 'Click a cell, or drag over a block.'}")


def _undo(correction: Correction, reread: Reread) -> None:
    reread(lambda options: options.replace(corrections=[kept for kept in options.corrections if kept != correction]))
