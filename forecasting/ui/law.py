"""The table in which tax schedules are typed or loaded: the current law's, or a scenario's."""

from collections.abc import Callable, Iterator
from functools import partial
from hashlib import blake2b

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.books import books_of
from forecasting.analysis.rates import COLUMNS, Reader, Row, read_rates, rows_of, schedules_in, written
from forecasting.analysis.taxing import with_law
from forecasting.core.errors import InputError
from forecasting.planning.law import Schedule
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.ui import state
from forecasting.ui.display import caption
from forecasting.ui.grid import Cells, Column, grid

_SPARE_ROWS = 12


def _columns(read: Callable[[str], Callable[[str], object]]) -> dict[str, Column]:
    return {
        "applies_to": Column("Property, game or group", read("applies_to"), width=2),
        "from": Column("From month", read("from")),
        "above": Column("Win above", read("above"), "figure"),
        "rate": Column("Rate, %", read("rate"), "figure", width=0.7),
        "games": Column("Games", read("games"), options=("together", "apart"), width=0.8),
        "deduction": Column("Deduction", read("deduction"), width=2),
    }


def _row(cells: Cells, row: str) -> Row:
    return {column: cells.get((row, column)) for column in COLUMNS}


def _rows(cells: Cells) -> Iterator[Row]:
    return (_row(cells, row) for row in dict.fromkeys(row for row, _ in cells))


def _held(analysis: Analysis, scenario: Scenario) -> tuple[Schedule, ...]:
    return analysis.plan.law if scenario == BASELINE else scenario.law


def table(scenario: Scenario) -> None:
    analysis = state.current()
    held = _held(analysis, scenario)
    # The plan keeps whole schedules in order. The table keeps rows where they were typed, half-typed ones too.
    cells: Cells = st.session_state.setdefault(f"law cells {state.workspace().id} {scenario.name}", {})
    if schedules_in(_rows(cells)) != held:
        cells.clear()
        cells |= {(str(at), column): value for at, row in enumerate(rows_of(held)) for column, value in row.items()}

    # A refused name or month must not leave its rate applying to all and always, so `write` does the refusing.
    reader, spoilt = Reader(analysis), set[str]()

    def read(column: str, text: str) -> object:
        spoilt.clear()  # each entry is read whole before any of it is written
        try:
            return reader.of(column)(text)
        except InputError as error:
            return error

    def write(old: Analysis, typed: Cells) -> Analysis:
        spoilt.update(row for (row, _), value in typed.items() if isinstance(value, InputError))
        for (row, column), value in typed.items():
            if isinstance(value, InputError):
                raise value
            if column == "rate" and value is not None and row in spoilt:
                raise InputError("It waits for the rest of its row to be mended.")
        new = with_law(old, scenario.name, schedules_in(_rows(cells | typed)))
        cells.update(typed)
        return new

    count = max((int(row) + 1 for row, _ in cells), default=0)
    rows = {row: written(_row(cells, row)) for row in map(str, range(count + _SPARE_ROWS))}
    typed = [place for place, value in cells.items() if value is not None]
    grid(
        "Tax schedules",
        _columns(lambda column: partial(read, column)),
        rows,
        write,
        scenario.name,
        typed,
        height=min(max(count + 1, 3), 7),
    )
    waiting = any(any(row) and not row[COLUMNS.index("rate")] for row in rows.values())
    caption(
        "A row counts once it has a rate." if waiting else "A row is a bracket of the fiscal year's win so far.",
        "Blanks mean every source, always, from 0, with a property's games together. The most specific schedule wins.",
        "A deduction is a series, such as promotional credits, or a share of win, such as 5%.",
    )


def from_file(scenario: Scenario) -> None:
    key = f"rates file {blake2b(scenario.name.encode(), digest_size=4).hexdigest()}"

    def load(old: Analysis) -> Analysis:
        if (given := st.session_state.get(key)) is None:
            return old
        try:
            return with_law(old, scenario.name, read_rates((given.name, given.getvalue()), old))
        except InputError as error:
            raise InputError(f"The schedules are as they were. {error}") from None

    with st.popover("From a file", icon=":material/upload:", help="Load the schedules instead of typing them."):
        st.file_uploader(
            "A table with the columns applies_to, from, above and rate",
            key=key,
            on_change=state.change,
            args=(load,),
            help="It replaces the schedules in this table. It may also have the columns games and deduction.",
        )


def offer_of_effective_rates(scenario: Scenario) -> None:
    analysis = state.current()
    if scenario == BASELINE and not analysis.plan.law and (effective := books_of(analysis).effective):
        st.button(
            "Start from the file's rates",
            icon=":material/edit:",
            on_click=state.change,
            args=(lambda old: old.with_plan(law=effective),),
            help="The rates that the last year's tax paid comes to. They apply wherever no schedule does.",
        )
