"""The Data page's table of sources: what each series is, and whether the total counts it."""

from functools import partial
from typing import get_args

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.keying import with_keys
from forecasting.core.errors import InputError
from forecasting.market.market import Market
from forecasting.overview.sources import joined, sources_finding, status_of
from forecasting.series import Series
from forecasting.series.keys import Role
from forecasting.series.units import LONGEST_CURRENCY, SCALES, Kind
from forecasting.ui import state
from forecasting.ui.widgets.display import finding, literal
from forecasting.ui.widgets.grid import Cells, Column, choice, grid

_MOST_ROWS = 500  # sent to the browser on every entry
_MOST_OFFERS = 5
_EVERY = ""  # the first row's id, which is no series' name


def _currency(text: str) -> str:
    if len(text) > LONGEST_CURRENCY:
        raise InputError("Write a currency as its sign or code, such as $ or MOP.")
    return text


_COLUMNS = {
    "series": Column("Series", width=3),
    "file": Column("File", width=1.6),
    "property": Column("Property", str, width=2),
    "game": Column("Game", str, width=1.2),
    "kind": choice("Measure", get_args(Kind))._replace(width=1.4),
    "currency": Column("Currency", _currency, width=1.4),
    "scale": choice("In", list(SCALES.values()), {words: scale for scale, words in SCALES.items()}.get)._replace(
        width=1.2
    ),
    "group": Column("Group", str),
    "role": choice("Role", get_args(Role)),
    "counted": choice("Counted", ["yes", "no"], lambda answer: answer == "yes")._replace(width=1.4),
    "reason": Column("Why", width=3.6),
}


def _row(market: Market, series: Series) -> tuple[str, ...]:
    keys, unit, origin = series.keys, series.unit, market.dataset.origin(series.name)
    scale, (is_counted, reason) = SCALES.get(unit.scale, f"{unit.scale:g}"), status_of(market, series.name)
    why = " ".join(filter(None, [reason and f"{reason[0].upper()}{reason[1:]}.", origin.reason]))
    described = keys.property, keys.game, unit.kind, unit.currency, scale, keys.group, keys.role
    return series.name, origin.file, *described, "yes" if is_counted else "no", why


def _typed(analysis: Analysis, name: str) -> list[str]:
    """Return the columns in which the user has corrected a series."""
    edits, guessed = analysis.edits_of(name), analysis.market.register.as_guessed(name).unit
    columns = list(edits.keys.model_dump(exclude_none=True))
    columns += [field for field, value in edits.unit or () if value != guessed.at(field)]
    return columns if edits.counted is None else [*columns, "counted"]


def _with_cells(analysis: Analysis, cells: Cells) -> Analysis:
    new = with_keys(analysis, cells)
    for (name, column), wanted in cells.items():
        if column == "counted" and wanted and not (status := status_of(new.market, name))[0]:
            raise InputError(f"It cannot be counted, as {status[1]}. Correct its keys first.")
    return new


def _offers_to_join(analysis: Analysis) -> None:
    for renaming in analysis.market.renamings[:_MOST_OFFERS]:
        with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
            words = f"{renaming.new} starts as {renaming.old} stops, and at its level. Is it the same, renamed?"
            st.markdown(literal(words), width="stretch")
            st.button(
                "Join them",
                key=f"join {renaming.old}",
                on_click=state.change,
                args=(partial(joined, renaming=renaming), f"Joined {renaming.old} to {renaming.new}"),
                help="The old name's figures become the new one's history. Undo takes it back.",
            )


def table() -> None:
    analysis = state.current()
    market = analysis.market
    finding(sources_finding(market))
    _offers_to_join(analysis)
    rows, query = {series.name: _row(market, series) for series in market.catalogue.dataset.series}, ""
    if len(rows) > 1:
        query = st.text_input(
            "Search the sources", type="search", help="Keeps the rows that hold every word, in any column."
        )
    for word in (query or "").casefold().split():
        rows = {name: row for name, row in rows.items() if word in " ".join(row).casefold()}

    def write(old: Analysis, cells: Cells) -> Analysis:
        for_all = {(name, field): value for (row, field), value in cells.items() if row == _EVERY for name in rows}
        return _with_cells(old, for_all | {place: value for place, value in cells.items() if place[0] != _EVERY})

    shown = dict(list(rows.items())[:_MOST_ROWS])
    typed = [(name, column) for name in shown for column in _typed(analysis, name)]
    st.caption(
        "Guessed from the file; what you typed is blue. A volume, win and hold of one property and game are a source. "
        "The total counts each win once: never a total column beside its parts, nor a derived one such as an average."
    )
    every = {_EVERY: (f"Set all {len(rows):,}", *[""] * (len(_COLUMNS) - 1))} if len(rows) > 1 else {}
    grid("Sources", _COLUMNS, every | shown, write, query, typed, start=market.lead(analysis.subject).name, height=13)
    if len(shown) < len(rows):
        st.caption(f"The first {len(shown):,} of {len(rows):,} series. Search to reach the others.")
