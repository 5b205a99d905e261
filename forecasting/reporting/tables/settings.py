"""The assumptions behind an export: a row a setting."""

from calendar import month_name
from collections.abc import Iterable, Mapping

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.settings import Tuning
from forecasting.models import METHODS
from forecasting.portfolio.portfolio import RollUp
from forecasting.presenting.sentences import unobserved_summary
from forecasting.reporting.sentences.law import in_words
from forecasting.series.periods import span_label
from forecasting.structural.disruptions import find_disruptions
from forecasting.study import methods


def _source(analysis: Analysis) -> str:
    return f"{analysis.dataset.title}. {analysis.dataset.credit}".strip()


def _of_plan(analysis: Analysis, names: Iterable[str]) -> dict[str, object]:
    plan = analysis.plan
    sources = "".join(f"{volume}: from {hold}. " for volume in names if (hold := analysis.hold_source(volume)))
    typed = f"Where the file has none, {plan.hold:g}% ± {plan.hold_deviation:g}, as typed." if plan.hold else ""
    money = {
        "Hold": f"{sources}{typed}".strip() or "not used",
        "Tax law": " ".join(f"{in_words(each)}." for each in plan.law) or "no schedule is given",
    }
    is_fiscal = analysis.catalogue[analysis.names[0]].unit.fiscal_quarters
    measure = "the series itself" if plan.measure == "series" else plan.measure
    return {
        "Fiscal year starts in": "as in the file" if is_fiscal else month_name[plan.fiscal_start],
        "Scenarios are measured in": measure,
        **(money if plan.measure != "series" else {}),
    }


def _rows(settings: Mapping[str, object]) -> pd.DataFrame:
    return pd.DataFrame(
        [(name, "automatic" if value is None else value) for name, value in settings.items()],
        columns=["setting", "value"],
    )


def of_analysis(analysis: Analysis, in_full: bool = True) -> pd.DataFrame:
    """In full, with every model's settings; otherwise only with the names of those that were set by hand."""
    series, tuning = analysis.series, analysis.tuning
    sarima, network, average = tuning.sarima, tuning.network, tuning.average
    typed = [period for name in {*analysis.names, analysis.name} for period, _ in analysis.edits_of(name).values]
    rows = {
        "Series": ", ".join(analysis.names),
        "Source": _source(analysis),
        "Span": f"{span_label(series.start, series.end)}, {series.frequency.name}",
        "Unit": series.unit.label(scaled=True),
        "Not observed": unobserved_summary(series) or "none",
        "Values typed in": ", ".join(sorted(typed)) or "none",
        "Adjusted for events and the calendar": f"yes, with the holidays of {series.country}"
        if tuning.adjust
        else "no",
        "Events": "; ".join(
            f"{event.name} ({event.kind}), {span_label(event.first, event.last)}".strip()
            for event in find_disruptions(series).events
        )
        or "none",
        "Drivers": ", ".join(driver.name for driver in series.drivers) or "none",
        "Forecast method": METHODS[analysis.method].title,
        "Forecast horizon": series.frequency.count(analysis.horizon),
    }
    models = {
        "Study settings": "on" if analysis.study else "off",
        "Holdout": tuning.holdout or f"automatic ({methods.holdout(analysis)})",
        "Forecasts in the holdout": "one step ahead" if tuning.one_step else "fixed origin",
        "Box-Cox γ": sarima.gamma,
        "Shift": sarima.shift,
        "d": sarima.d,
        "D": sarima.seasonal_d,
        "SARIMA p, q, P, Q": sarima.orders
        and ", ".join(map(str, sarima.orders)) + ", with drift" * (sarima.drift and methods.can_drift(analysis)),
        "Network input": "values as they are" if network.plain else "seasonally adjusted growth",
        "Network lags": network.lags,
        "Network hidden units": network.hidden,
        "Network training share, %": network.train_share,
        "Network seed": network.seed,
        "Moving average n": average.n,
        "Seasonal indices": "additive" if average.additive else "ratios",
    }
    by_hand = {"Set by hand": ", ".join(tuned)} if (tuned := tuning.differences_from(Tuning())) else {}
    return _rows(
        rows | (models if in_full else by_hand) | _of_plan(analysis, dict.fromkeys((analysis.name, *analysis.names)))
    )


def of_portfolio(roll_up: RollUp) -> pd.DataFrame:
    analysis = roll_up.portfolio.analysis
    rows = {"Source": _source(analysis), "Forecast method": METHODS[analysis.method].title}
    return _rows(rows | _of_plan(analysis, roll_up.portfolio.names))
