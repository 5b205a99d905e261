"""The Data page's editors: values, statuses, units and reopening."""

from collections.abc import Callable
from typing import Any, get_args

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.edits import Edits
from forecasting.findings import closure_assumption
from forecasting.periods import label, labels
from forecasting.status import STATUS_NAMES, Status
from forecasting.ui import state
from forecasting.units import SCALES, Kind


def _edit(how: Callable[[Edits], Edits]) -> None:
    def edited(analysis: Analysis) -> Analysis:
        changed = analysis.with_edits(how(analysis.edits_of(analysis.name)))
        changed.series  # noqa: B018 - refuses an edit that would leave no series to undo it on
        return changed

    state.change(edited)


def values_and_statuses() -> None:
    analysis = state.current()
    series, edits = analysis.series, analysis.edits_of(analysis.name)
    upcoming = pd.DataFrame({"period": [label(series.end + 1)]})
    table = pd.concat([upcoming, series.to_frame()[::-1]], ignore_index=True)
    key = f"values {hash(series)} {st.session_state.get('edit_count', 0)}"  # a new key clears the editor's own memory

    def apply(edits: Edits) -> Edits:
        for row, cells in st.session_state[key]["edited_rows"].items():
            period = table.period[int(row)]
            if "value" in cells:
                edits = edits.with_value(period, cells["value"])
            if cells.get("status"):
                edits = edits.with_status(period, Status[cells["status"].upper()])
        st.session_state.edit_count = st.session_state.get("edit_count", 0) + 1
        return edits

    st.caption(
        f"Correct a value, change a status, or type the next {series.frequency.noun} in the top row. "
        "Models learn only from observed values."
    )
    st.data_editor(
        table,
        key=key,
        on_change=_edit,
        args=(apply,),
        hide_index=True,
        disabled=["period"],
        height=400,
        placeholder="",
        alt="Values and statuses, newest first",
        column_config={
            "period": "Period",
            "value": st.column_config.NumberColumn("Value", format="localized"),
            "status": st.column_config.SelectboxColumn("Status", options=STATUS_NAMES.tolist()),
        },
    )
    if edits.values or edits.statuses:
        count = len(edits.values) + len(edits.statuses)
        st.button(
            f"Undo my changes ({count})",
            icon=":material/undo:",
            on_click=_edit,
            args=(lambda old: old.replace(values=(), statuses=()),),
        )


def unit() -> None:
    held = state.current().series.unit

    def part(widget: state.Widget, title: str, name: str, **options: Any) -> None:
        state.bound(
            widget,
            title,
            getattr(held, name),
            lambda value: _edit(lambda old: old.replace(unit=held.replace(**{name: value}))),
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
            lambda value: _edit(lambda old: old.replace(reopens=value)),
            options=["never", *labels(analysis.series.future(60))],
            index=None,
            placeholder="As assumed",
            help="Forecasts are 0 until then.",
        )
