"""Checks the forecasts on record against the actuals that have come since."""

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.records import Issued
from forecasting.analysis.whatif import baseline
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Ledger
from forecasting.series import Series
from forecasting.series.periods import labels, parse_period


def earlier_forecasts(analysis: Analysis) -> list[Issued]:
    """The series' own that newer actuals can check, latest first."""
    series = analysis.series.completed
    past = set(labels(series.periods[:-1]))
    own = [each for batch in analysis.issued for each in batch.forecasts if each.series == series.name]
    return sorted((each for each in own if each.cutoff in past), key=lambda each: each.cutoff, reverse=True)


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
