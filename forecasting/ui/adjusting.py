"""The Data page's views of events, the calendar and drivers."""

from typing import get_args

import pandas as pd
import streamlit as st

from forecasting.adjustment.cleaning import clean
from forecasting.adjustment.days import countries
from forecasting.adjustment.drivers import driver_values
from forecasting.analysis import methods
from forecasting.analysis.edits import Edits
from forecasting.reading.typed import spelt, typed_figure
from forecasting.reporting.charts import history
from forecasting.series.events import EventKind
from forecasting.series.periods import label, labels
from forecasting.ui import state
from forecasting.ui.display import caption, show
from forecasting.ui.editing import cell_editor, edit, figure_column

_KINDS = (
    "A disruption, spike or ramp is left out. A shift rescales all that came before it. "
    "Ordinary overrules what was detected."
)


def events() -> None:
    analysis = state.current()
    series = analysis.series
    found = clean(series).disruptions.events
    rows = [(event.name, event.kind, label(event.first), label(event.last)) for event in found]
    show(history.history(series, methods.holdout(analysis), height=300), "events")
    table = pd.DataFrame(rows, columns=["name", "kind", "first", "last"], dtype=str)
    table["source"] = pd.Series(["yours" if event in series.events else "detected" for event in found], dtype=str)

    def keep(at: int, cells: dict[str, str], edits: Edits) -> Edits:
        name, kind, first, last = (cells.get(column) or table[column][at] for column in table.columns[:4])
        return edits.without_event(rows[at]).with_event(name, kind, first, last)

    if rows:
        columns = {name: st.column_config.TextColumn(name.capitalize(), required=True) for name in table}
        columns["kind"] = st.column_config.SelectboxColumn(
            "Kind", options=get_args(EventKind), required=True, help=_KINDS
        )
        cell_editor(table, keep, "Events", disabled=["source"], column_config=columns)
    caption(f"{_KINDS} Detection is repeated at every cutoff; an event that you edit or accept is fixed.")
    with st.container(horizontal=True):
        with st.popover("Add an event", icon=":material/add:"), st.form("event", border=False):
            periods = labels(series.periods)[::-1]
            st.text_input("Name", "Event", key="event_name", help="Shown on the chart.")
            st.selectbox("Kind", get_args(EventKind), key="event_kind", help=_KINDS)
            st.selectbox("First period", periods, key="event_first", help="When it began.")
            st.selectbox("Last period", periods, None, key="event_last", placeholder="The same", help="When it ended.")
            parts = ("name", "kind", "first", "last")
            st.form_submit_button(
                "Add",
                help="Apply it to every fit.",
                on_click=lambda: edit(
                    lambda old: old.with_event(*(st.session_state[f"event_{part}"] for part in parts))
                ),
            )
        if len(found) > len(series.events):
            st.button(
                "Accept all",
                on_click=edit,
                args=(lambda old: old.replace(events=tuple(rows)),),
                help="Fix the detected events as they stand.",
            )
        if series.events:
            st.button(
                "Back to detected",
                on_click=edit,
                args=(lambda old: old.replace(events=()),),
                help="Remove your events.",
            )


def calendar() -> None:
    series = state.current().series
    cleaning = clean(series)
    state.bound(
        st.selectbox,
        "Holidays of",
        series.country,
        lambda country: edit(lambda old: old.replace(country=country)),
        options=countries(),
        width=160,
        help="A country's two-letter code. Easter and Lunar New Year are tried everywhere.",
    )
    show(history.calendar(cleaning), "calendar")
    caption(
        "Each effect is shrunk by how uncertain it is, and dropped where the data shows none."
        if cleaning.calendar.slopes
        else "The data shows no effect of holidays or of the number of days, so none is applied."
    )


def driver_choice() -> None:
    analysis = state.current()
    alike = [
        name
        for name, other in analysis.dataset.items()
        if other.start.freq == analysis.series.start.freq and name not in analysis.names
    ]
    if alike:
        state.bound(
            st.multiselect,
            "Drivers",
            list(analysis.edits_of(analysis.name).drivers),
            lambda names: edit(lambda old: old.replace(drivers=names)),
            options=alike,
            max_selections=8,
            select_all=False,
            placeholder="None",
            help="Other columns that explain this one, such as machines or promotions. SARIMA uses them as regressors.",
        )


def future_drivers() -> None:
    analysis = state.current()
    series = analysis.series
    if not series.drivers:
        return
    # Columns are numbered, so that no driver's name can clash with another heading.
    ahead = (driver_values(driver, series.end + 1, analysis.horizon) for driver in series.drivers)
    values = {str(at): list(map(spelt, own)) for at, own in enumerate(ahead)}
    table = pd.DataFrame({"Period": labels(series.future(analysis.horizon)), **values})

    def keep(at: int, cells: dict[str, str | None], edits: Edits) -> Edits:
        for column, text in cells.items():
            driver = series.drivers[int(column)]
            edits = edits.with_driver_value(driver.name, table.Period[at], typed_figure(text, driver.unit.scale))
        return edits

    with st.expander("Future values of the drivers", expanded=True):
        columns = {str(at): figure_column(driver.name) for at, driver in enumerate(series.drivers)}
        cell_editor(table, keep, "Future values of the drivers", disabled=["Period"], column_config=columns)
        caption(
            "Where the file has none, a driver holds its last value or repeats its last season. Type over any of them."
        )
