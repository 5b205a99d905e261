"""The Data page's editors: values, statuses and reopening."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.market.edits import Edits
from forecasting.market.forecasts import to_currency
from forecasting.market.totals import Subject
from forecasting.reading.typed import spelt, typed_figure
from forecasting.series import Series
from forecasting.series.periods import label, labels, parse_period
from forecasting.series.status import STATUS_NAMES, Status
from forecasting.ui import state
from forecasting.ui.widgets.grid import Cells, Column, choice, grid
from forecasting.updates.issuing import remembering

_PERIODS_AHEAD = 24  # empty rows to type into; a year's worth where that is more


def edited(analysis: Analysis, edits: Edits) -> Analysis:
    changed = analysis.with_edits(edits)
    changed.market.series(edits.name)  # refuses an edit that would leave no series to undo it on
    return changed


def edit(how: Callable[[Edits], Edits]) -> None:
    state.change(lambda old: edited(old, how(old.edits_of(old.subject))))


def figures(title: str, of: Series) -> Column:
    """Make a column for typed figures. A percent sign changes nothing where the series is in percent already."""

    def read(text: str) -> float | None:
        is_in_percent = of.unit.suffix or (of.unit.kind == "hold" and to_currency(of) < 1)
        return typed_figure(text.rstrip("% ") if is_in_percent else text, of.unit.scale)

    return Column(title, read, "figure")


def _with_cells(subject: Subject, analysis: Analysis, cells: Cells) -> Analysis:
    old = analysis.edits_of(subject)
    values, statuses = (
        {period: new for (period, column), new in cells.items() if column == wanted} for wanted in ("value", "status")
    )
    # Clearing a value hides the file's. Where the file has none, there is nothing to remember.
    read = set(labels(analysis.market.as_read(subject).periods))
    changed = edited(
        analysis,
        old.replace(
            values=[pair for pair in (dict(old.values) | values).items() if pair[1] is not None or pair[0] in read],
            statuses=[pair for pair in (dict(old.statuses) | statuses).items() if pair[1] is not None],
        ),
    )
    if {period for period, status in statuses.items() if status is not None} - set(labels(changed.series.periods)):
        raise InputError("Type this period's value first.")
    return remembering(changed, analysis)


def values_and_statuses() -> None:
    analysis = state.current()
    series, edits = analysis.series, analysis.edits_of(analysis.subject)
    known = {period: (spelt(value), status) for period, value, status in series.to_frame().itertuples(index=False)}
    # A period keeps its row when its value is cleared, although the series then starts later or ends sooner.
    cleared = [parse_period(period, series.start) for period, _ in edits.values if period not in known]
    ahead = max(_PERIODS_AHEAD, series.frequency.per_year)
    periods = labels(pd.period_range(min([series.start, *cleared]), max([series.end, *cleared]) + ahead))
    status = choice("Status", STATUS_NAMES.tolist(), lambda name: Status[name.upper()])
    st.caption(
        f"Correct a value, change a status, or type the next {series.frequency.noun}s under the last. "
        "You can paste from a spreadsheet. What you typed is blue. Models learn only from observed values."
    )
    grid(
        "Values and statuses",
        {"period": Column("Period"), "value": figures(series.unit.label(scaled=True), series), "status": status},
        {period: (period, *known.get(period, ("", ""))) for period in periods},
        partial(_with_cells, analysis.subject),
        series.name,
        [
            *((period, "value") for period in analysis.typed_periods),
            *((period, "status") for period, _ in edits.statuses),
        ],
        start=label(series.end + 1),
        height=13,
    )
    if edits.values or edits.statuses:
        count = len(edits.values) + len(edits.statuses)
        st.button(
            f"Remove my changes ({count})",
            icon=":material/undo:",
            on_click=edit,
            args=(lambda old: old.replace(values=(), statuses=()),),
            help="Go back to the values and statuses as read.",
        )


def reopening() -> None:
    analysis = state.current()
    if analysis.series.status[-1] == Status.CLOSED:
        state.bound(
            st.selectbox,
            "When does it reopen?",
            analysis.edits_of(analysis.subject).reopens,
            lambda value: edit(lambda old: old.replace(reopens=value)),
            options=["never", *labels(analysis.series.future(60))],
            index=None,
            placeholder="As assumed",
            help="It ends closed. Unless told, it reopens at once or in season, but never after a year shut.",
        )
