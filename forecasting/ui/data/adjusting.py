"""The controls for the calendar and drivers."""

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.overview import charts as history
from forecasting.reading.typed import spelt
from forecasting.series.holidays import countries, subdivisions
from forecasting.series.periods import labels
from forecasting.structural.drivers import driver_values
from forecasting.structural.model.fit import structure_of
from forecasting.ui import state
from forecasting.ui.data.editing import edit, edited, figures
from forecasting.ui.widgets.display import caption, show
from forecasting.ui.widgets.grid import Cells, Column, grid


def holidays_choice() -> None:
    place = state.current().series.country
    country = place.partition("-")[0]

    def choose(code: str) -> None:
        edit(lambda old: old.replace(country=code))

    with st.container(horizontal=True):
        state.bound(
            st.selectbox,
            "Holidays of",
            country,
            choose,
            options=countries(),
            width=160,
            help="A country's two-letter code. Easter and Lunar New Year are tried everywhere.",
        )
        if parts := subdivisions(country):
            state.bound(
                st.selectbox,
                "State or province",
                place,
                choose,
                options=[country, *parts],
                format_func=lambda code: code.partition("-")[2] or "None",
                width=160,
                help="Its own holidays, where they differ from the country's.",
            )


def calendar() -> None:
    holidays_choice()
    show(history.calendar(structure_of(state.current().series.completed)), "calendar")
    caption(
        "Each effect is shrunk by how uncertain it is. A holiday is listed where the data shows its effect, "
        "on top of the weekday's and of what all holidays share."
    )


def driver_choice() -> None:
    analysis = state.current()
    in_view = analysis.market.names_in(analysis.subject)
    alike = [name for name in analysis.dataset if name not in in_view and name != analysis.subject]
    if alike:
        state.bound(
            st.multiselect,
            "Drivers",
            list(analysis.edits_of(analysis.subject).drivers),
            lambda names: edit(lambda old: old.replace(drivers=names)),
            options=alike,
            max_selections=8,
            select_all=False,
            placeholder="None",
            help="Columns that explain this one, such as machines or promotions. All but the naive methods use them.",
        )


def future_drivers() -> None:
    analysis = state.current()
    series = analysis.series
    if not series.drivers:
        return
    periods = labels(series.future(analysis.horizon))
    ahead = [map(spelt, driver_values(driver, series.end + 1, analysis.horizon)) for driver in series.drivers]

    def write(old: Analysis, cells: Cells) -> Analysis:
        edits = old.edits_of(analysis.subject)
        for (period, driver), value in cells.items():
            edits = edits.with_driver_value(driver, period, value)
        return edited(old, edits)

    with st.expander("Future values of the drivers", expanded=True):
        grid(
            "Future values of the drivers",
            {"": Column("Period")} | {driver.name: figures(driver.name, driver) for driver in series.drivers},
            {row[0]: row for row in zip(periods, *ahead, strict=True)},
            write,
            (series.name, [driver.name for driver in series.drivers]),
            [(period, driver) for driver, period, _ in analysis.edits_of(analysis.subject).driver_values],
        )
        caption(
            "Where the file has none, a driver holds its last value or repeats its last season. Type over any of them."
        )
