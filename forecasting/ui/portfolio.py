"""The Portfolio page's sections."""

from contextlib import suppress
from typing import Any

import streamlit as st

from forecasting.core.errors import InputError
from forecasting.planning.ledger import Begun
from forecasting.portfolio.background import Background
from forecasting.portfolio.portfolio import TOTAL, RollUp
from forecasting.presenting import forecast_chart
from forecasting.presenting.columns import column_title, units_of
from forecasting.reporting.charts import planning as planning_charts
from forecasting.reporting.charts import portfolio as charts
from forecasting.reporting.sentences.planning import outlook_finding
from forecasting.reporting.tables import planning
from forecasting.reporting.tables import portfolio as results
from forecasting.reporting.tables.overview import sparkline
from forecasting.series.units import magnitude
from forecasting.ui import shell, state, tables, whatif
from forecasting.ui.display import caption, explained, show


def background() -> Background:
    return st.session_state.setdefault("background", Background())


def choice(roll_up: RollUp) -> None:
    analysis, names = state.current(), roll_up.portfolio.names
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
            list(analysis.present(analysis.portfolio.series)),
            options=list(analysis.dataset),
            width=420,
            placeholder=f"All {len(names):,} like the current one",
            help="They are added up, so choose series of one measure.",
        )
        st.page_link(
            shell.page("data"),
            label="Put series in groups, under “Keys” on Data",
            icon=":material/arrow_forward:",
            query_params={"data_view": "Keys"},
        )


def _progress(roll_up: RollUp) -> None:
    done, count, paused = len(roll_up.outcomes), len(roll_up.portfolio.names), background().paused
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / count, f"{done:,} of {count:,} forecast")
        st.button(
            "Resume" if paused else "Stop",
            icon=":material/play_arrow:" if paused else ":material/stop:",
            on_click=setattr,
            args=(background(), "paused", not paused),
            help="What is finished is kept.",
        )
    table(roll_up)


def unfinished() -> None:
    """The series done so far, redrawn twice a second until the work ends or is stopped."""
    paused = background().paused

    @st.fragment(run_every=None if paused else 0.5)
    def watch() -> None:
        roll_up = background().roll_up(state.current())
        if roll_up.finished or background().paused != paused:
            st.rerun()
        with explained():
            _progress(roll_up)

    watch()


def table(roll_up: RollUp) -> None:
    summary = results.summary(roll_up).copy()
    members = [roll_up.portfolio.alone[name].series for name in summary.series]
    units = units_of(summary)
    amounts = summary.next_year * [unit.scale for unit in summary.pop("unit")]
    size, suffix = magnitude(amounts.abs().median() / 10)
    summary["next_year"] = amounts / size
    summary["shape"] = [sparkline(series) for series in members]  # last, so that a small screen still shows the flags
    unit = " or ".join(dict.fromkeys(each.prefix + suffix + each.suffix for each in units))
    what = column_title("next_year", *units)
    columns: dict[str, Any] = {name: column_title(name) for name in summary} | {
        "shape": st.column_config.LineChartColumn("History", color="blue", width=80),
        "next_year": st.column_config.NumberColumn(f"{what}, {unit}".rstrip(", "), format="%,.1f"),
        "flags": st.column_config.TextColumn("Flags", width=185) if summary["flags"].any() else None,
        "growth_percent": st.column_config.NumberColumn("Growth", format="%+.1f%%", width=70),
        "backtest_error_percent": st.column_config.NumberColumn(
            "Error", format="%.1f%%", width=60, help="The average miss in percent, from up to four recent cutoffs."
        ),
        "seasonal_naive_percent": st.column_config.NumberColumn(
            "Naive", format="%.1f%%", width=60, help="Seasonal naive's MAPE, from the same cutoffs."
        ),
    }
    picked = st.dataframe(
        summary,
        hide_index=True,
        column_config=columns,
        on_select="rerun",
        selection_mode="single-row",
        key=f"members {roll_up.finished}",  # a grid keeps the column widths that it first had
        placeholder="",
        height="content" if len(summary) < 15 else 530,
        alt="Each series' forecast, record and flags",
    )
    caption(
        "Error is the average miss from up to four recent cutoffs, where Compare's rolling backtest has twelve. "
        "Naive is seasonal naive's. Click a heading to sort, or tick a row to open that series."
    )
    with suppress(InputError):
        if roll_up.finished:
            tables.show_readable(results.sums(roll_up), "The next year's totals")
    for row in picked.selection.rows:
        state.update(selection=(summary.series[row],))
        st.switch_page(shell.page("forecast"))


def each_series(roll_up: RollUp) -> None:
    table(roll_up)
    if roll_up.members:
        show(charts.small_multiples(roll_up), "multiples")
    if len(roll_up.members) > charts.MOST_PANELS:
        caption(f"The {charts.MOST_PANELS} largest series.")


def totals(roll_up: RollUp) -> None:
    analysis, total = roll_up.portfolio.analysis, roll_up.totals[TOTAL]
    if analysis.plan.scenarios:
        show(planning_charts.scenarios(roll_up.scenarios), "total")
    else:
        show(forecast_chart.outlook(total.history, analysis.method, total.forecast, height=330), "total")
    if has_begun := isinstance(next(iter(roll_up.scenarios.values())), Begun):
        caption("A scenario has begun, so the baseline is what would have happened without it.")
    else:
        caption(f"{outlook_finding(total, roll_up.plan)} Its range allows for how the properties move together.")
    if total.history.unit.kind not in ("win", "tax"):  # the estimate has those
        tables.show_readable(results.outlook(roll_up, members=False), "Fiscal totals of the portfolio and its groups")
    if not has_begun:
        tables.show_readable(planning.budgets(total, roll_up.plan), "The total against its budget")
    if analysis.plan.scenarios:
        tables.show_readable(results.scenarios(roll_up), "Each scenario's totals for the portfolio")
    for scenario in analysis.plan.scenarios:
        whatif.new_properties_table(roll_up.what_ifs[TOTAL], scenario)
    if len(roll_up.counted) > 1:
        show(charts.shares(roll_up), "shares")
