"""The Compare page's views."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting.core.errors import InputError
from forecasting.evaluation.backtest import Backtest, usual_horizons
from forecasting.evaluation.holdout import Comparison
from forecasting.evaluation.metrics import METRICS
from forecasting.models import COMPARED, DEFAULT_METHOD, METHODS, STUDY_METHODS
from forecasting.models.lineup import title_of
from forecasting.presenting.columns import named
from forecasting.study import methods, results
from forecasting.study import tables as study_tables
from forecasting.study.charts import forecasts
from forecasting.study.charts.backtest import backtest_errors
from forecasting.study.recommendation import RULE, evidence, recommend
from forecasting.study.report import report
from forecasting.study.sentences.accuracy import backtest_finding, backtest_guide, caveats, verdict
from forecasting.ui import state
from forecasting.ui.study import candidates
from forecasting.ui.study.choosing import forecast_with
from forecasting.ui.widgets import downloads, tables
from forecasting.ui.widgets.display import beside, caption, finding, literal, show

_HINDSIGHT = (
    "In the backtest, automatic settings are chosen again from earlier data. Pinned models and settings by hand stay "
    "as they are, which flatters them."
)
_QUIET_SECONDS = 0.1  # a result that is remembered is drawn once, whole


def _rivals() -> None:
    candidates.picker()
    if state.current().study:
        return
    state.setting(
        st.multiselect,
        "More methods",
        "rivals.added",
        list(state.current().rivals.added),
        placeholder="None",
        options=[name for name, model in METHODS.items() if model not in COMPARED],
        format_func=lambda name: METHODS[name].title,
        help="Simple methods to score beside the usual ten.",
    )


def _holdout_controls() -> str:
    """Draw the controls, and give the error measure."""
    state.setting(
        st.radio,
        "Forecast from",
        "tuning.one_step",
        options=(False, True),
        format_func=lambda one_step: "One step ahead" if one_step else "Fixed origin",
        help=(
            "Fixed origin forecasts the whole holdout at once. One step ahead shows each method every actual "
            "before the one that it forecasts, without refitting."
        ),
    )
    return state.setting(
        st.selectbox,
        "Error measure",
        "tuning.metric",
        options=list(METRICS),
        format_func=METRICS.get,
        help=(
            "MAPE is the average miss in percent. MSE punishes large misses. "
            "MASE below 1 beats seasonal naive's error in training."
        ),
    )


def _ranges_of(comparison: Comparison) -> str | None:
    chosen = st.session_state.get("ranges_of")
    return state.bound(
        st.selectbox,
        "Ranges of",
        chosen if chosen in comparison.records else None,
        lambda method: st.session_state.update(ranges_of=method),
        options=list(comparison.records),
        format_func=title_of,
        index=None,
        placeholder="None",
        help="Draws this method with its 80% and 95% ranges.",
    )


def errors_table(comparison: Comparison, metric: str) -> None:
    tables.show_wide(study_tables.errors_by_horizon(comparison, metric))
    rows = study_tables.of_holdout(comparison, comparison.metrics)
    downloads.csv_button("Metrics", lambda _: rows, state.current(), **tables.QUIET)


def holdout() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        metric = _holdout_controls()
        ranges_place = st.container()
        _rivals()
    comparison = results.comparison(analysis)
    finding(verdict(comparison, metric))
    with ranges_place:
        ranges = _ranges_of(comparison)
    best = comparison.best(metric) or DEFAULT_METHOD
    drawn = {*STUDY_METHODS, *methods.pinned(analysis), *analysis.rivals.added, DEFAULT_METHOD, best}
    with main:
        show(forecasts.holdout_forecasts(comparison, ranges, drawn), "forecasts")
    errors_table(comparison, metric)
    guide = (
        f"{METRICS[metric]} over the periods up to each horizon{', one step ahead' if comparison.one_step else ''}; "
        "★ marks the best. One holdout can flatter a method: “Recommendation” weighs it with the backtest."
    )
    caption(guide, *caveats(comparison))
    with (more := st.expander("Errors as a chart, and what was fitted", key="more results", on_change="rerun")):
        if more.open:
            show(forecasts.errors_by_horizon(comparison, metric), "errors")
            tables.show_text(study_tables.as_fitted(analysis), "Each method as fitted")
            downloads.csv_button("Methods", study_tables.as_fitted, analysis, **tables.QUIET)


def _backtest_horizon() -> None:
    analysis = state.current()
    usual = usual_horizons(analysis.series)
    shown = analysis.backtest_horizon or usual[0]
    if len(options := sorted({*usual, shown})) > 1:
        state.bound(
            st.radio,
            "Each forecast covers",
            shown,
            lambda horizon: state.update(backtest_horizon=None if horizon == usual[0] else horizon),
            options=options,
            format_func=analysis.series.frequency.count,
            help="Test as far ahead as you plan: weeks for rosters and promotions, a year for a budget.",
        )


def _show_rows_as_they_finish(title: str, rows_of: Callable[[Backtest], pd.DataFrame], place: DeltaGenerator) -> None:
    began = monotonic()
    for so_far in results.growing_backtest(state.current()):
        rows = rows_of(so_far)
        if monotonic() - began > _QUIET_SECONDS:
            with place:
                tables.show_readable(rows, f"{title} so far")


def recommendation() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        _backtest_horizon()
        _rivals()
        st.download_button(
            "Study report",
            lambda: report(analysis),
            "floorcast-study.html",
            "text/html",
            help="The whole study, from the series to the errors, with the Python that reproduces them. Prints to PDF.",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )
    comparison, place, title = results.comparison_of(analysis), main.empty(), "Each method's average miss"
    notes = caveats(comparison)
    with suppress(InputError):  # the recommendation says why there is no backtest
        _show_rows_as_they_finish(title, lambda so_far: evidence(comparison, so_far), place)
        notes += caveats(results.backtest(analysis))
    advised, sentence, table = recommend(analysis)
    finding(sentence)
    with place:
        tables.show_readable(table, title)
    with main:
        st.markdown("**Forecast with**")
        with st.container(horizontal=True, gap="xsmall"):
            for key in table.method:
                forecast_with(key, literal(title_of(key)), type="primary" if key == advised else "secondary")
        caption(RULE, _HINDSIGHT, *dict.fromkeys(notes))
        downloads.csv_button("Recommendation", lambda _: named(analysis.series, table), analysis, **tables.QUIET)


def rolling() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        _backtest_horizon()
        _rivals()
        downloads.csv_button("Backtest", study_tables.backtest_summary, analysis)
        downloads.csv_button("Every forecast", study_tables.backtest_forecasts, analysis, type="tertiary")

    def rows_of(backtest: Backtest) -> pd.DataFrame:
        return study_tables.summary_of(backtest).drop(columns="series")

    place, title = st.empty(), "Backtest, best first"
    _show_rows_as_they_finish(title, rows_of, place)
    backtest = results.backtest(analysis)
    finding(backtest_finding(backtest))
    with main:
        show(backtest_errors(backtest), "backtest")
    with place:
        tables.show_readable(rows_of(backtest), title)
    caption(backtest_guide(backtest), *caveats(backtest))
