"""The Data page's table of what each series is."""

from typing import get_args

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.keying import with_keys
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.keys import Role
from forecasting.series.units import LONGEST_CURRENCY, SCALES, Kind
from forecasting.ui import state
from forecasting.ui.grid import Cells, Column, choice, grid

_MOST_ROWS = 500  # sent to the browser on every entry
_EVERY = ""  # the first row's id, which is no series' name


def _currency(text: str) -> str:
    if len(text) > LONGEST_CURRENCY:
        raise InputError("Write a currency as its sign or code, such as $ or MOP.")
    return text


_COLUMNS = {
    "series": Column("Series", width=4.5),
    "property": Column("Property", str, width=2.5),
    "game": Column("Game", str, width=1.2),
    "kind": choice("Measure", get_args(Kind)),
    "currency": Column("Currency", _currency),
    "scale": choice("In", list(SCALES.values()), {words: scale for scale, words in SCALES.items()}.get)._replace(
        width=1.2
    ),
    "group": Column("Group", str),
    "role": choice("Role", get_args(Role)),
}


def _row(series: Series) -> tuple[str, ...]:
    keys, unit = series.keys, series.unit
    scale = SCALES.get(unit.scale, f"{unit.scale:g}")
    return series.name, keys.property, keys.game, unit.kind, unit.currency, scale, keys.group, keys.role


def table() -> None:
    analysis = state.current()
    rows, query = {each.name: _row(each) for each in analysis.catalogue.dataset.series}, ""
    if len(rows) > 1:
        query = st.text_input(
            "Search the keys", type="search", help="Keeps the rows that hold every word, in any column."
        )
    for word in (query or "").casefold().split():
        rows = {name: row for name, row in rows.items() if word in " ".join(row).casefold()}

    def write(old: Analysis, cells: Cells) -> Analysis:
        for_all = {(name, field): value for (row, field), value in cells.items() if row == _EVERY for name in rows}
        return with_keys(old, for_all | {place: value for place, value in cells.items() if place[0] != _EVERY})

    shown = dict(list(rows.items())[:_MOST_ROWS])
    typed = [
        (name, field)
        for name, row in shown.items()
        for field, now, guessed in zip(_COLUMNS, row, _row(analysis.dataset.bare(name)), strict=True)
        if now != guessed
    ]
    st.caption(
        "Guessed from the file; what you typed is blue. A volume, win and hold of one property and game are paired. "
        "Only like measures add, and never “other”. A total or a derived column, such as an average or last year's, "
        "stays out of the portfolio's sum."
    )
    every = {_EVERY: (f"Set all {len(rows):,}", *[""] * (len(_COLUMNS) - 1))} if len(rows) > 1 else {}
    grid("Keys", _COLUMNS, every | shown, write, query, typed, start=analysis.names[0], height=13)
    if len(shown) < len(rows):
        st.caption(f"The first {len(shown):,} of {len(rows):,} series. Search to reach the others.")
