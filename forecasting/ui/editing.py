"""The Data page's editors: values, statuses, units and reopening."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.edits import Edits
from forecasting.reading.typed import spelt, typed_figure
from forecasting.reporting.sentences.series import closure_assumption
from forecasting.series.periods import label, labels
from forecasting.series.status import STATUS_NAMES, Status
from forecasting.series.units import SCALES, Kind
from forecasting.ui import state


def edit(how: Callable[[Edits], Edits]) -> None:
    def edited(analysis: Analysis) -> Analysis:
        changed = analysis.with_edits(how(analysis.edits_of(analysis.name)))
        changed.series  # noqa: B018 - refuses an edit that would leave no series to undo it on
        return changed

    state.change(edited)


def figure_column(title: str) -> Any:
    """Of text, since a column of numbers silently drops what is typed as 245,000,000 or 245M."""
    return st.column_config.TextColumn(title, alignment="right")


def table_editor(table: pd.DataFrame, keep: Callable[[int, Any], None], alt: str, **options: Any) -> None:
    """A table that hands each row's changed cells to `keep`."""
    edits = st.session_state.get("table_edits", 0)
    key = f"{alt} {edits} {hash(state.current().series)}"  # a new key forgets the changes handed on

    def apply() -> None:
        st.session_state.table_edits = edits + 1
        for row, cells in st.session_state[key]["edited_rows"].items():
            keep(int(row), cells)

    st.data_editor(table, key=key, on_change=apply, hide_index=True, placeholder="", alt=alt, **options)


def cell_editor(table: pd.DataFrame, keep: Callable[[int, Any, Edits], Edits], alt: str, **options: Any) -> None:
    """A table whose changes go into the series' edits."""
    table_editor(table, lambda row, cells: edit(partial(keep, row, cells)), alt, **options)


def values_and_statuses() -> None:
    analysis = state.current()
    series, edits = analysis.series, analysis.edits_of(analysis.name)
    upcoming = pd.DataFrame({"period": [label(series.end + 1)]})
    table = pd.concat([upcoming, series.to_frame()[::-1]], ignore_index=True)
    table["value"] = table["value"].map(spelt)

    def keep(at: int, cells: dict[str, Any], edits: Edits) -> Edits:
        if "value" in cells:
            edits = edits.with_value(table.period[at], typed_figure(cells["value"], series.unit.scale))
        return edits.with_status(table.period[at], Status[cells["status"].upper()]) if cells.get("status") else edits

    st.caption(
        f"Correct a value, change a status, or type the next {series.frequency.noun} in the top row. "
        "Models learn only from observed values."
    )
    columns = {
        "period": "Period",
        "value": figure_column("Value"),
        "status": st.column_config.SelectboxColumn("Status", options=STATUS_NAMES.tolist()),
    }
    cell_editor(
        table, keep, "Values and statuses, newest first", disabled=["period"], height=400, column_config=columns
    )
    if edits.values or edits.statuses:
        count = len(edits.values) + len(edits.statuses)
        st.button(
            f"Undo my changes ({count})",
            icon=":material/undo:",
            on_click=edit,
            args=(lambda old: old.replace(values=(), statuses=()),),
            help="Go back to the values and statuses as read.",
        )


def unit() -> None:
    held = state.current().series.unit

    def part(widget: state.Widget, title: str, name: str, **options: Any) -> None:
        state.bound(
            widget,
            title,
            getattr(held, name),
            lambda value: edit(lambda old: old.replace(unit=held.replace(**{name: value}))),
            **options,
        )

    part(st.text_input, "Currency", "currency", max_chars=8, help="Shown before amounts, such as $ or MOP.")
    part(
        st.selectbox,
        "Figures are in",
        "scale",
        options=list(SCALES),
        format_func=SCALES.get,
        help="What 1 in the file stands for.",
    )
    part(
        st.selectbox,
        "Kind",
        "kind",
        options=get_args(Kind),
        help="Volume is coin-in or drop. Rates are never added; counts are averaged over time.",
    )


def reopening() -> None:
    analysis = state.current()
    if analysis.series.ends_closed:
        st.info(closure_assumption(analysis.series), icon=":material/door_front:")
        state.bound(
            st.selectbox,
            "When does it reopen?",
            analysis.edits_of(analysis.name).reopens,
            lambda value: edit(lambda old: old.replace(reopens=value)),
            options=["never", *labels(analysis.series.future(60))],
            index=None,
            placeholder="As assumed",
            help="Forecasts are 0 until then.",
        )
