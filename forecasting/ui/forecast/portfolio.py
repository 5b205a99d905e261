"""The view of every series at once, and the wait while they are forecast."""

from contextlib import suppress
from typing import Any

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.estimate.estimating import scope_of
from forecasting.overview.tables import sparkline
from forecasting.portfolio import charts
from forecasting.portfolio import tables as results
from forecasting.portfolio.background import Background
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.presenting.columns import column_title, units_of
from forecasting.projection.assumptions import SOURCES
from forecasting.series.units import magnitude
from forecasting.ui import places, state
from forecasting.ui.widgets import assumed, controls, downloads, tables
from forecasting.ui.widgets.display import caption, explained, finding, literal, show

VIEW = "Each series"


def background() -> Background:
    return st.session_state.setdefault("background", Background())


def choice(portfolio: Portfolio) -> None:
    analysis, names = state.current(), portfolio.names
    menu = st.popover(
        "Series and groups",
        icon=":material/checklist:",
        key="portfolio menu",
        on_change="rerun",
        help="Choose what is forecast and added up.",
    )
    if not menu.open:
        return
    with menu:
        state.setting(
            st.multiselect,
            "Series to forecast",
            "portfolio.series",
            list(filter(analysis.market.has, analysis.portfolio.series)),
            options=list(analysis.catalogue.dataset),
            width=420,
            placeholder=f"All {len(names):,}",
            help="They are added up, so choose series of one measure.",
        )
        places.button("Put series in groups", SOURCES, help="Under “Sources”, on Data.")


def _progress(portfolio: Portfolio) -> None:
    done, count, paused = len(portfolio.records) + len(portfolio.failures), len(portfolio.names), background().paused
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / count, f"{done:,} of {count:,} forecast")
        st.button(
            "Resume" if paused else "Stop",
            icon=":material/play_arrow:" if paused else ":material/stop:",
            on_click=setattr,
            args=(background(), "paused", not paused),
            help="What is finished is kept.",
        )
    table(portfolio)


def of_the_estimate() -> Portfolio:
    """Return the estimate's own sources, whatever is in view on other pages."""
    analysis = state.current()
    return background().portfolio(analysis.replace(selection=scope_of(analysis)))


def unfinished(analysis: Analysis) -> None:
    """Show the series done so far, redrawn twice a second until the work ends or is stopped."""
    paused, count = background().paused, len(background().portfolio(analysis).names)
    finding("Stopped. Resume to get the totals." if paused else f"Forecasting {count:,} series.")

    @st.fragment(run_every=None if paused else 0.5)
    def watch() -> None:
        portfolio = background().portfolio(analysis)
        if portfolio.is_finished or background().paused != paused:
            st.rerun()
        with explained():
            _progress(portfolio)

    watch()


def table(portfolio: Portfolio) -> None:
    summary = results.summary(portfolio).copy()
    market = portfolio.analysis.market
    units = units_of(summary)
    amounts = summary.next_year * [unit.scale for unit in summary.pop("unit")]
    size, suffix = magnitude(amounts.abs().median() / 10)
    summary["next_year"] = amounts / size
    summary["growth_percent"] = summary.growth_percent.round(1) + 0  # adding 0 turns -0.0 into 0.0
    # The shapes come last, so that a small screen still shows the flags.
    summary["shape"] = [sparkline(market.catalogue[name]) if market.has(name) else [] for name in summary.series]
    unit = " or ".join(dict.fromkeys(row_unit.prefix + suffix + row_unit.suffix for row_unit in units))
    what = column_title("next_year", *units)
    columns: dict[str, Any] = {name: column_title(name) for name in summary} | {
        "shape": st.column_config.LineChartColumn("History", color="blue", width=80),
        "next_year": st.column_config.NumberColumn(f"{what}, {unit}".rstrip(", "), format="%,.1f"),
        "flags": st.column_config.TextColumn("Flags", width=185) if summary["flags"].any() else None,
        "growth_percent": st.column_config.NumberColumn("Growth", format="%+.1f%%", width=70),
        "backtest_error_percent": st.column_config.NumberColumn(
            "Error", format="%.1f%%", width=60, help="The average miss from up to four cutoffs. Compare uses twelve."
        ),
        "seasonal_naive_percent": st.column_config.NumberColumn(
            "Naive", format="%.1f%%", width=60, help="The miss of repeating the last season, from the same cutoffs."
        ),
    }
    picked = st.dataframe(
        summary.assign(series=summary.series.map(portfolio.title_of)),
        hide_index=True,
        column_config=columns,
        on_select="rerun",
        selection_mode="single-row",
        key=f"members {portfolio.is_finished}",  # a grid keeps the column widths that it first had
        placeholder="",
        height="content" if len(summary) < 15 else 530,
        alt="Each series' forecast, record and flags",
    )
    caption(
        "Tick a row to open that series.",
        "A flag is of one series alone: Review says whether it is more than chance." if summary["flags"].any() else "",
    )
    with suppress(InputError):
        if portfolio.is_finished:
            sums = results.sums(portfolio).replace({"series": {PORTFOLIO_TOTAL: "Total"}})
            tables.show_readable(sums.assign(series=sums.series.map(portfolio.title_of)), "The next year's totals")
    for row in picked.selection.rows:
        state.update(selection=summary.series[row])
        state.last_views()["forecast_view"] = None
        st.switch_page(places.page("forecast"))


def each_series() -> None:
    portfolio = background().portfolio(state.current())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.method(width=170, on_each_source=True)
        controls.measure(portfolio.outlook)
        choice(portfolio)
        if portfolio.is_finished:
            downloads.portfolio(portfolio)
    if not portfolio.is_finished:
        unfinished(portfolio.analysis)
        return
    if note := portfolio.outlook.planned_measure()[1]:
        st.info(literal(note), icon=":material/info:")
    with explained():
        finding(results.finding(portfolio))
    assumed.show(portfolio.outlook.assumptions(portfolio.measure))
    table(portfolio)
    if portfolio.records:
        show(charts.small_multiples(portfolio), "multiples")
    if len(portfolio.records) > charts.MOST_PANELS:
        caption(f"The {charts.MOST_PANELS} largest series.")
