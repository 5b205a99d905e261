"""The study's results as plain tables, shared by the pages, the command line, the workbook and the report."""

from contextlib import suppress

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.holdout import Comparison, winners
from forecasting.evaluation.metrics import METRICS
from forecasting.models import Combination
from forecasting.models.base import fitted
from forecasting.models.lineup import title_of
from forecasting.presenting.columns import holds, in_unit, named
from forecasting.presenting.html import BEST
from forecasting.presenting.parts import Wide
from forecasting.presenting.readable import written
from forecasting.series.units import PERCENT, magnitude
from forecasting.study import candidates, identifying, methods, results


def correlations(analysis: Analysis) -> pd.DataFrame:
    view = identifying.view(analysis)
    found = view.correlogram
    columns = {"acf": found.acf, "acf_limit": found.acf_band, "pacf": found.pacf, "pacf_limit": found.pacf_band}
    return pd.DataFrame({"series": analysis.name, **view.choice._asdict(), "lag": found.lags, **columns})


def of_holdout(comparison: Comparison, table: pd.DataFrame) -> pd.DataFrame:
    """Name the series, and mark one-step errors, which are far smaller and must never pass for the usual ones."""
    table = named(comparison.series, table)
    return table.assign(forecast_from="one step ahead") if comparison.one_step else table


def metrics(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    return of_holdout(comparison, comparison.metrics)


def holdout_forecasts(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    return of_holdout(comparison, comparison.table)


def written_errors(comparison: Comparison, metric: str) -> pd.DataFrame:
    """Return each method's error by horizon as text. MSE has one scale throughout: 159 M² is 159 millions squared."""
    errors, unit = comparison.by_horizon(metric), comparison.series.unit
    if metric != "mse":
        return errors.map(written, name=metric, unit=unit)
    size, letter = magnitude(errors.min(axis=None) ** 0.5 * unit.scale)
    scaled, suffix = errors * (unit.scale / size) ** 2, f" {letter}²" if letter else ""
    least = scaled.min(axis=None)
    pattern = ",.0f" if least >= 100 else ",.1f" if least >= 10 else ",.2f" if least >= 1 else ".3g"
    return scaled.map(lambda error: "n/a" if pd.isna(error) else format(error, pattern) + suffix)


def errors_by_horizon(comparison: Comparison, metric: str) -> Wide:
    series, cells = comparison.series, written_errors(comparison, metric)
    cells = cells.mask(winners(comparison.by_horizon(metric)), BEST + cells)
    cells = cells.rename(index=title_of, columns=series.frequency.count).rename_axis("Method").reset_index()
    unit = {"amount": f" · {series.unit.label()}", "squared": f" · {series.unit.label()} squared"}
    return Wide(f"{METRICS[metric]} by horizon{unit.get(holds(metric), '')}", cells)


def sarima_models(analysis: Analysis) -> pd.DataFrame:
    """Return the current model and the pinned ones. One that is both has one column."""
    pinned, heading = methods.pinned(analysis), "Current"
    with suppress(InputError):
        current = methods.sarima_as_fitted(analysis)
        heading = f"Current, pinned: {current.label}" if current in pinned.values() else f"Current: {current.label}"
        pinned = {label: model for label, model in pinned.items() if model != current}
    models = {heading: methods.sarima(analysis), **pinned}
    return candidates.candidate_table(models, methods.training(analysis)).reset_index()


def printed_models(analysis: Analysis) -> Wide:
    title = f"SARIMA models · {analysis.series.unit.label(scaled=True)}"
    return Wide(title, candidates.as_printed(sarima_models(analysis)), notes=[candidates.GUIDE])


def as_fitted(analysis: Analysis) -> pd.DataFrame:
    comparison = results.comparison(analysis)
    descriptions = {key: fit.description for key, fit in comparison.fits.items()}
    rows = [(title_of(key), descriptions.get(key, ""), comparison.failures.get(key, "")) for key in comparison.methods]
    return pd.DataFrame(rows, columns=["Method", "Fitted on the training data", "Why it could not run"])


def summary_of(backtest: Backtest) -> pd.DataFrame:
    """Summarise a backtest. The table's unit is that of the error and the bias; other columns name their own."""
    series, summary = backtest.series, backtest.summary.reset_index()
    shares = {name: f"{name}_percent" for name in ("coverage_80", "coverage_95")}
    summary = summary.assign(**{name: 100 * summary[name] for name in shares}).rename(columns=shares)
    unit = series.unit.replace(currency=PERCENT, scale=1) if backtest.split.in_percent else series.unit
    return in_unit(named(series, summary), unit)


def backtest_summary(analysis: Analysis) -> pd.DataFrame:
    return summary_of(results.backtest(analysis))


def backtest_forecasts(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.backtest(analysis).table)


def members(analysis: Analysis) -> pd.DataFrame:
    fit = fitted(Combination(adjust=analysis.tuning.adjust), methods.training(analysis))
    rows = [(member.title, f"{member.weight:.0%}", member.fit.description) for member in fit.members]
    return pd.DataFrame(rows, columns=["Member", "Weight", "As fitted"])


def probabilities(analysis: Analysis) -> pd.DataFrame:
    return named(analysis.series, results.advice(analysis).probabilities).drop(columns="unit")
