"""When newer data comes, the forecast issued before is kept, and checked against it."""

from contextlib import suppress

import numpy as np
import pandas as pd

from forecasting.analysis import methods
from forecasting.analysis.analysis import Analysis
from forecasting.analysis.records import Batch, Issued
from forecasting.analysis.whatif import baseline, planning_horizon
from forecasting.core.errors import InputError
from forecasting.models.base import fitted
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Ledger, completed
from forecasting.series import Series
from forecasting.series.periods import label, labels, parse_period


def _issue(analysis: Analysis, history: Series) -> Issued:
    forecast = fitted(methods.chosen(analysis), history).forecast(planning_horizon(analysis))
    return Issued(
        series=history.name,
        cutoff=label(history.end),
        actuals=[None if np.isnan(value) else value for value in history.amounts[-history.frequency.per_year - 2 :]],
        forecast=forecast.point.tolist(),
        **{side: forecast.bounds[side].tolist() for side in ("lower_80", "upper_80")},
    )


def remembering(new: Analysis, old: Analysis) -> Analysis:
    """`new`, with `old`'s forecast on record if the same series now runs further."""
    with suppress(InputError):
        before, after = completed(old.series), completed(new.series)
        if before.name == after.name and before.start.freq == after.start.freq and before.end < after.end:
            return new.replace(issued=[*new.issued, Batch(forecasts=[_issue(old, before)])])
    return new


def earlier_cutoffs(analysis: Analysis) -> list[str]:
    """When the forecasts that newer actuals can check were made, latest first."""
    series = analysis.series
    return sorted(
        {each.cutoff for batch in analysis.issued for each in batch.forecasts}.intersection(
            labels(series.periods[:-1])
        ),
        reverse=True,
    )


def earlier_forecast(analysis: Analysis, cutoff: str) -> Issued:
    """As kept or, for a series that was not selected at the time, made again from the data up to then."""
    series = analysis.series
    kept = (
        each
        for batch in analysis.issued
        for each in batch.forecasts
        if (each.series, each.cutoff) == (series.name, cutoff)
    )
    return next(kept, None) or _issue(analysis, series.head(series.position(parse_period(cutoff, series.start)) + 1))


def against_actuals(issued: Issued, series: Series) -> pd.DataFrame:
    periods = pd.period_range(parse_period(issued.cutoff, series.start) + 1, series.end)[: len(issued.forecast)]
    table = pd.DataFrame({name: getattr(issued, name)[: len(periods)] for name in ("forecast", "lower_80", "upper_80")})
    table.insert(0, "period", labels(periods))
    actual = pd.Series(series.observed, series.periods).reindex(periods).to_numpy()
    return table.assign(actual=actual, miss_percent=100 * (table.forecast / np.where(actual == 0, np.nan, actual) - 1))


def outlook_move(issued: Issued, analysis: Analysis) -> pd.DataFrame:
    """Each fiscal year's total then and now, a year that has since finished included."""
    now, start = baseline(analysis), analysis.plan.fiscal_start
    cutoff = parse_period(issued.cutoff, now.history.start)
    history = Series(
        issued.series, cutoff - (len(issued.actuals) - 1), np.array(issued.actuals, float), now.history.unit
    )
    known = now.history.position(cutoff) + 1
    rewound = Ledger(now.history.head(known), now.values[known:], now.values[None, known:])
    before, after = (
        {each.fiscal_year: each.total for each in totals(ledger, start)}
        for ledger in (Ledger(history, np.array(issued.forecast), np.array([issued.forecast])), rewound)
    )
    rows = [(year, total, after[year], after[year] - total) for year, total in before.items() if year in after]
    return pd.DataFrame(rows, columns=["fiscal_year", "outlook_then", "outlook_now", "change"])
