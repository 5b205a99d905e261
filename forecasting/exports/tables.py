"""An analysis' results as plain tables, shared by the command line, the downloads and the workbook."""

from calendar import month_name
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import pandas as pd

from forecasting.adjustment.cleaning import clean
from forecasting.analysis import Analysis
from forecasting.errors import InputError
from forecasting.evaluation.backtest import backtest
from forecasting.findings import unobserved_summary
from forecasting.models import METHODS
from forecasting.models.combination import BlendFit
from forecasting.models.sarima.table import candidate_table
from forecasting.periods import labels, span_label
from forecasting.planning.plan import EXAMPLE_BRACKETS
from forecasting.series import Series
from forecasting.units import SCALES

Subject = TypeVar("Subject")


def or_reason(table: Callable[[Subject], pd.DataFrame], subject: Subject) -> pd.DataFrame:
    """The table, or why it cannot be made."""
    try:
        return table(subject)
    except InputError as error:
        return pd.DataFrame({"not available": [str(error)]})


def named(series: Series, table: pd.DataFrame) -> pd.DataFrame:
    """With the series' name in front, and periods written as labels."""
    periods = {
        name: labels(pd.PeriodIndex(table[name])) for name in table if isinstance(table[name].dtype, pd.PeriodDtype)
    }
    return table.assign(series=series.name, **periods)[["series", *table.columns]]


def metrics(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.comparison().metrics)


def holdout_forecasts(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.comparison().table)


def forecast(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.forecast().to_frame().reset_index())


def sarima_models(analysis: Analysis) -> pd.DataFrame:
    return candidate_table([analysis.sarima, *analysis.pinned], analysis.training).reset_index()


def methods(analysis: Analysis) -> pd.DataFrame:
    comparison = analysis.comparison()
    rows = [
        (METHODS[name].title, comparison.descriptions.get(name, ""), comparison.failures.get(name, ""))
        for name in comparison.methods
    ]
    return pd.DataFrame(rows, columns=["method", "fitted on the training data", "why it could not run"])


def backtest_summary(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, backtest(analysis.series, analysis.compared).summary.reset_index())


def backtest_forecasts(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, backtest(analysis.series, analysis.compared).table)


def members(fit: BlendFit) -> pd.DataFrame:
    rows = [(member.title, f"{member.weight:.0%}", member.fit.description) for member in fit.members]
    return pd.DataFrame(rows, columns=["Member", "Weight", "As fitted"])


def data(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, analysis.series.to_frame())


def source(analysis: Analysis) -> str:
    return f"{analysis.dataset.title}. {analysis.dataset.credit}".strip()


def plan_settings(analysis: Analysis, names: Iterable[str]) -> dict[str, object]:
    plan = analysis.plan
    brackets = ", ".join(f"{bracket.rate:g}% above {bracket.above:,.0f}" for bracket in plan.brackets)
    sources = "".join(f"{volume}: from {hold}. " for volume in names if (hold := analysis.hold_source(volume)))
    money = {
        "Hold": (
            f"{sources}{'Otherwise ' * bool(sources)}{plan.hold:g}% ± {plan.hold_deviation:g}, as typed; "
            "applies only to volume"
        ),
        "Tax brackets": brackets + " (an example, not a real schedule)" * (plan.brackets == EXAMPLE_BRACKETS),
    }
    measure = "the series itself" if plan.measure == "series" else plan.measure
    return {
        "Fiscal year starts in": month_name[plan.fiscal_start],
        "Scenarios are measured in": measure,
        **(money if plan.measure != "series" else {}),
    }


def setting_rows(settings: Mapping[str, object]) -> pd.DataFrame:
    return pd.DataFrame(
        [(name, "automatic" if value is None else value) for name, value in settings.items()],
        columns=["setting", "value"],
    )


def settings(analysis: Analysis) -> pd.DataFrame:
    series, network, average = analysis.series, analysis.network, analysis.average
    typed = [period for name in {*analysis.names, analysis.name} for period, _ in analysis.edits_of(name).values]
    rows = {
        "Series": series.name,
        "Made up of": ", ".join(analysis.names),
        "Source": source(analysis),
        "Span": f"{span_label(series.start, series.end)}, {series.frequency.name}",
        "Unit": (
            f"{series.unit.kind}, in {SCALES.get(series.unit.scale, series.unit.scale)} {series.unit.currency}"
        ).strip(),
        "Not observed": unobserved_summary(series) or "none",
        "Values typed in": ", ".join(sorted(typed)) or "none",
        "Adjusted for events and the calendar": f"yes, with the holidays of {series.country}"
        if analysis.adjust
        else "no",
        "Events": "; ".join(
            f"{event.name} ({event.kind}), {span_label(event.first, event.last)}"
            for event in clean(series).disruptions.events
        )
        or "none",
        "Drivers": ", ".join(driver.name for driver in series.drivers) or "none",
        "Holdout": analysis.holdout or f"automatic ({analysis.holdout_length})",
        "Forecasts in the holdout": "one step ahead" if analysis.one_step else "fixed origin",
        "Box-Cox γ": analysis.gamma,
        "Shift": analysis.shift,
        "d": analysis.d,
        "D": analysis.seasonal_d,
        "SARIMA p, q, P, Q": analysis.orders and ", ".join(map(str, analysis.orders)),
        "Network input": "values as they are" if network.plain else "seasonally adjusted growth",
        "Network lags": network.lags,
        "Network hidden units": network.hidden,
        "Network training share, %": network.train_share,
        "Network seed": network.seed,
        "Moving average n": average.n,
        "Seasonal indices": "additive" if average.additive else "ratios",
        "Forecast method": METHODS[analysis.method].title,
        "Forecast horizon": analysis.horizon,
    }
    return setting_rows(rows | plan_settings(analysis, [analysis.name]))
