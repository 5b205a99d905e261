"""The table in which tax schedules are typed or loaded: the current law's, or a scenario's. A row is a schedule."""

from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import blake2b
from typing import Any

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, Schedule
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.core.errors import InputError
from forecasting.estimate.rate_cells import CellReader
from forecasting.estimate.rate_file import read_rates
from forecasting.projection.levy import effective_rates
from forecasting.projection.projection import next_month
from forecasting.reading.typed import spelt
from forecasting.ui import state
from forecasting.ui.widgets.display import caption
from forecasting.ui.widgets.grid import Cells, Column, grid

_SPARE_ROWS = 12
_COLUMNS = {
    "applies_to": Column("Property, game or group", width=2.1),
    "from": Column("From month", width=1.6),
    "rate": Column("Rate, %", kind="figure", width=1.2),
    "higher": Column("Higher brackets", width=2.6),
    "games": Column("Games", options=("together", "apart"), width=1.4),
    "deduction": Column("Deduction", width=1.6),
}


def with_law(analysis: Analysis, scenario: str, schedules: Sequence[Schedule]) -> Analysis:
    """Set a scenario's law or, for the baseline, the current law. A proposal with no month starts with the next."""
    if scenario == BASELINE.name:
        return analysis.with_plan(law=schedules)
    month = next_month(analysis.market, analysis.plan.fiscal_start)
    proposed = [schedule.replace(start=schedule.start or month) for schedule in schedules]
    plan = analysis.plan
    return analysis.replace(plan=plan.with_scenario(scenario, plan.scenario_named(scenario).replace(law=proposed)))


def _held(analysis: Analysis, scenario: str) -> tuple[Schedule, ...]:
    return analysis.plan.law if scenario == BASELINE.name else analysis.plan.scenario_named(scenario).law


def _schedules(cells: Cells) -> Iterator[Schedule]:
    """Yield a schedule for each row that has a rate."""
    for row in dict.fromkeys(row for row, _ in cells):
        if (rate := cells.get((row, "rate"))) is not None:
            deducts, allowance = cells.get((row, "deduction")) or ((), 0)
            yield Schedule(
                applies_to=cells.get((row, "applies_to")) or "",
                start=cells.get((row, "from")) or "",
                brackets=[Bracket(rate=rate), *(cells.get((row, "higher")) or ())],
                apart=cells.get((row, "games")) == "apart",
                deducts=deducts,
                allowance=allowance,
            )


def _cells(schedule: Schedule) -> dict[str, Any]:
    first = schedule.brackets[0]
    return {
        "applies_to": schedule.applies_to or None,
        "from": schedule.start or None,
        "rate": 0.0 if first.above else first.rate,
        "higher": tuple(bracket for bracket in schedule.brackets if bracket.above) or None,
        "games": "apart" if schedule.apart else None,
        "deduction": (schedule.deducts, schedule.allowance) if schedule.deducts or schedule.allowance else None,
    }


def _written(column: str, value: Any) -> str:
    """Return what `CellReader` reads back as the same value."""
    if value is None:
        return ""
    if column == "higher":
        return "; ".join(f"{bracket.rate:g}% above {spelt(bracket.above)}" for bracket in value)
    if column == "deduction":
        deducts, allowance = value
        return " + ".join([*deducts, f"{allowance:g}%"] if allowance else deducts)
    return spelt(value) if column == "rate" else value


def _with_typed(analysis: Analysis, scenario: str, cells: Cells, typed: Cells) -> Analysis:
    """Change only the schedules that were typed in, so that another tab's stay."""
    before = _held(with_law(analysis, scenario, list(_schedules(cells))), scenario)
    after = _held(with_law(analysis, scenario, list(_schedules(cells | typed))), scenario)
    changed = {(schedule.applies_to, schedule.start) for schedule in set(before) ^ set(after)}
    kept = [old for old in _held(analysis, scenario) if (old.applies_to, old.start) not in changed]
    ours = [new for new in after if (new.applies_to, new.start) in changed]
    schedules = [*kept, *ours]
    return with_law(analysis, scenario, after if set(schedules) == set(after) else schedules)  # in the table's order


def table(scenario: Scenario) -> None:
    analysis = state.current()
    held = _held(analysis, scenario.name)
    # The plan keeps whole schedules in order. The table keeps rows where they were typed, half-typed ones too.
    cells: Cells = st.session_state.setdefault(f"law cells {state.workspace().id} {scenario.name}", {})
    if with_law(analysis, scenario.name, list(_schedules(cells))).plan != analysis.plan:
        cells.clear()
        for row, schedule in enumerate(held):
            cells |= {(str(row), column): value for column, value in _cells(schedule).items()}

    # A refused name or month must not leave its rate applying to all and always, so `write` does the refusing.
    reader, spoilt = CellReader(analysis), set[str]()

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
        new = _with_typed(old, scenario.name, cells, typed)
        cells.update(typed)
        return new

    count = max((int(row) + 1 for row, _ in cells), default=0)
    rows = {
        row: [_written(column, cells.get((row, column))) for column in _COLUMNS]
        for row in map(str, range(count + _SPARE_ROWS))
    }
    columns = {name: column._replace(read=partial(read, name)) for name, column in _COLUMNS.items()}
    typed = [place for place, value in cells.items() if value is not None]
    grid("Tax schedules", columns, rows, write, scenario.name, typed, height=min(max(count + 1, 3), 7))
    is_waiting = any(any(texts) and cells.get((row, "rate")) is None for row, texts in rows.items())
    caption(
        "A row counts once it has a rate." if is_waiting else "A row is a schedule, on the fiscal year's win so far.",
        "Write higher brackets like 12% above 200M; 15% above 300M.",
        f"Blanks mean every source, {'always' if scenario == BASELINE else 'from next month'}, with a property's games",
        "together. The most specific schedule wins. A deduction is a series, or a share of win such as 5%.",
    )
    for schedule in held[:_SPARE_ROWS]:
        caption(f"Read as: {schedule.applies_to or 'every source'} pays {schedule.terms}.")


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
            "A table with the columns applies_to, from, above and rate, and a row a bracket",
            key=key,
            on_change=state.change,
            args=(load,),
            help="It replaces the schedules in this table. It may also have the columns games and deduction.",
        )


def offer_of_effective_rates(scenario: Scenario) -> None:
    analysis = state.current()
    if scenario == BASELINE and not analysis.plan.law and (effective := effective_rates(analysis.market)):
        st.button(
            "Start from the file's rates",
            icon=":material/edit:",
            on_click=state.change,
            args=(lambda old: old.with_plan(law=effective),),
            help="The rates that the tax paid lately comes to. They apply wherever no schedule does.",
        )
