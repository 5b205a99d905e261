"""The assumptions behind an export: a row a setting."""

from calendar import month_name
from collections.abc import Mapping

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.settings import Tuning
from forecasting.market.totals import Subject
from forecasting.models import METHODS
from forecasting.portfolio.portfolio import Portfolio
from forecasting.presenting.parts import Table
from forecasting.presenting.sentences import unobserved_summary
from forecasting.series.periods import span_label
from forecasting.structural.disruptions import find_disruptions
from forecasting.study import methods


def _source(analysis: Analysis) -> str:
    return f"{analysis.dataset.title}. {analysis.dataset.credit}".strip()


def _of_plan(analysis: Analysis, subject: Subject) -> dict[str, object]:
    plan, market = analysis.plan, analysis.market
    is_fiscal = market.unit_of(subject).fiscal_quarters
    rows: dict[str, object] = {
        "Fiscal year starts in": "as in the file" if is_fiscal else month_name[plan.fiscal_start],
        "Official forecast": plan.official.name,
        "Scenarios are measured in": "the series itself" if plan.measure == "series" else plan.measure,
    }
    if plan.measure != "series":
        volumes = filter(None, (source.series_of("volume") for source in market.sources_of(subject)))
        holds = [f"{name}: from {paired}." for name in volumes if market.has(paired := market.register.paired(name))]
        if plan.hold:
            holds.append(f"Where the file has none, {plan.hold:g}% ± {plan.hold_deviation:g}, as typed.")
        law = [f"{schedule.applies_to or 'All'}: {schedule.terms}." for schedule in plan.law]
        rows |= {"Hold": " ".join(holds) or "not used", "Tax law": " ".join(law) or "no schedule is given"}
    return rows


def _table(settings: Mapping[str, object]) -> Table:
    rows = [(name, "automatic" if value is None else value) for name, value in settings.items()]
    return Table("Source and settings", pd.DataFrame(rows, columns=["setting", "value"]))


def of_series(analysis: Analysis, in_full: bool = True) -> Table:
    """Tabulate the settings: every model's if `in_full`, and otherwise only the names of those set by hand."""
    series, tuning = analysis.series, analysis.tuning
    sarima, network, average = tuning.sarima, tuning.network, tuning.average
    rows = {
        "Series": ", ".join(analysis.market.names_in(analysis.subject)),
        "Source": _source(analysis),
        "Span": f"{span_label(series.start, series.end)}, {series.frequency.name}",
        "Unit": series.unit.label(scaled=True),
        "Not observed": unobserved_summary(series) or "none",
        "Values typed in": ", ".join(sorted(analysis.typed_periods)) or "none",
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
    orders = sarima.orders and ", ".join(map(str, sarima.orders))
    models = {
        "Study settings": "on" if analysis.study else "off",
        "Holdout": tuning.holdout or f"automatic ({methods.holdout(analysis)})",
        "Forecasts in the holdout": "one step ahead" if tuning.one_step else "fixed origin",
        "Box-Cox γ": sarima.gamma,
        "Shift": sarima.shift,
        "d": sarima.d,
        "D": sarima.seasonal_d,
        "SARIMA p, q, P, Q": f"{orders}, with drift"
        if orders and sarima.drift and methods.can_drift(analysis)
        else orders,
        "Network input": "values as they are" if network.plain else "seasonally adjusted growth",
        "Network lags": network.lags,
        "Network hidden units": network.hidden,
        "Network training share, %": network.train_share,
        "Network seed": network.seed,
        "Moving average n": average.n,
        "Seasonal indices": "additive" if average.additive else "ratios",
    }
    by_hand = {"Set by hand": ", ".join(tuned)} if (tuned := tuning.differences_from(Tuning())) else {}
    return _table(rows | (models if in_full else by_hand) | _of_plan(analysis, analysis.subject))


def of_portfolio(portfolio: Portfolio) -> Table:
    analysis = portfolio.analysis
    files = dict.fromkeys(analysis.dataset.origin(name).file for name in portfolio.names)
    source = _source(analysis) if analysis.dataset.credit or not any(files) else ", ".join(filter(None, files))
    rows = {"Source": source, "Forecast method": METHODS[analysis.method].title}
    return _table(rows | _of_plan(analysis, portfolio.subject))
