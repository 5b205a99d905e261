"""The estimate's view of what it assumes of the economy."""

from math import isfinite

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.core.errors import InputError
from forecasting.estimate import economy
from forecasting.estimate.estimating import scope_of
from forecasting.reading.typed import spelt, typed_amount
from forecasting.ui import state
from forecasting.ui.widgets.display import caption
from forecasting.ui.widgets.grid import Cells, Column, grid

_ELASTICITY = "elasticity"


def _number(text: str) -> float | None:
    return typed_amount(text.rstrip("% ").removeprefix("+"))


def _growth(text: str) -> float | None:
    if (percent := _number(text)) is not None and not -100 < percent <= 1000:
        raise InputError("Growth is in percent on the year before, such as 2.5.")
    return percent


def choices(analysis: Analysis) -> None:
    names, scope = economy.indicators(analysis), scope_of(analysis)
    state.bound(
        st.multiselect,
        "Drivers of every source",
        [name for name in analysis.edits_of(scope).drivers if name in names],
        lambda chosen: state.change(lambda old: old.with_edits(old.edits_of(scope).replace(drivers=chosen))),
        options=names,
        max_selections=8,
        select_all=False,
        placeholder="None",
        width=320,
        help="Such as income. One of any frequency is brought to each source's own.",
    )
    state.bound(
        st.selectbox,
        "Price index",
        analysis.plan.layout.price_index if analysis.plan.layout.price_index in names else None,
        lambda name: state.put("plan.layout.price_index", name or ""),
        options=names,
        index=None,
        placeholder="None",
        width=220,
        help="Shows the estimate in constant prices too. It moves no forecast unless it is also a driver.",
    )


def table(analysis: Analysis, scenario: Scenario) -> None:
    scope, years = scope_of(analysis), economy.years_ahead(analysis)
    of_scope = analysis.edits_of(scope)
    elasticities, rows, typed = dict(of_scope.elasticities), {}, []
    for name in economy.drivers_in_use(analysis):
        growth = economy.growth_by_year(analysis, scenario, name)
        rates = [f"{growth[year]:z.2f}" if isfinite(growth[year]) else "" for year in years]
        rows[name] = [name, *rates, spelt(elasticities.get(name))]
        typed += [(name, str(year)) for year in economy.typed_growth(analysis, scenario, name)]
    typed += [(name, _ELASTICITY) for name in elasticities]

    def write(old: Analysis, cells: Cells) -> Analysis:
        for (name, column), value in cells.items():
            if column == _ELASTICITY:
                old = economy.with_elasticity(old, scope, name, value)
            else:
                old = economy.with_growth(old, scenario.name, name, int(column), value)
        return old

    columns = {"name": Column("Series", width=2)}
    columns |= {str(year): Column(f"Growth in {year}, %", _growth, "figure") for year in years}
    columns[_ELASTICITY] = Column("Elasticity", _number, "figure")
    locked = [(name, _ELASTICITY) for name in rows if scenario != BASELINE or name not in of_scope.drivers]
    if rows:
        grid(
            "Growth by year", columns, rows, write, (scenario.name, list(rows)), typed, height=len(rows), locked=locked
        )
        caption(
            "Growth is by calendar year, and follows the series' own trend until you type over it. An elasticity of 1",
            "means that 1% more of the driver brings 1% more win. Type one if history cannot tell it from the trend.",
        )
