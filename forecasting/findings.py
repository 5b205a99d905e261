"""The sentences that pages lead with, in words that a finance reader follows."""

import numpy as np

from forecasting.models.forecast import Forecast
from forecasting.models.sarima.fit import SarimaFit
from forecasting.periods import label, span_label
from forecasting.series import Series


def _combined(series: Series, values: np.ndarray) -> np.ndarray:
    return values.sum(axis=-1) if series.unit.adds_up else values.mean(axis=-1)


def _growth(series: Series, amount: float, earlier: np.ndarray, length: int) -> str:
    """Against the same periods a year before, if all of them were observed."""
    if len(earlier) < length or not (base := _combined(series, earlier)) > 0:
        return ""
    growth = amount / base - 1
    return f", {'up' if growth >= 0 else 'down'} {abs(growth):.1%} on a year earlier"


def _year_before(series: Series, first: int, length: int) -> np.ndarray:
    start = first - series.frequency.per_year
    return series.observed[start : start + length] if start >= 0 else np.zeros(0)


def history_finding(series: Series) -> str:
    length = min(series.frequency.per_year, len(series))
    latest = series.values[-length:]
    if np.isnan(latest).any() or length == 1:
        length, latest = 1, series.values[-1:]
    amount = float(_combined(series, latest))
    growth = _growth(series, amount, _year_before(series, len(series) - length, length), length)
    when = f"the {series.frequency.count(length)} to {label(series.end)}" if length > 1 else label(series.end)
    average = "" if series.unit.adds_up or length == 1 else " on average"
    return f"{series.unit.format(amount)}{average} in {when}{'' if series.status[-length:].any() else growth}."


def unobserved_summary(series: Series) -> str:
    spans = [f"{span_label(first, last)} {why.name.lower()}" for first, last, why in series.spans()]
    return "; ".join(spans[:8]) + (f"; and {len(spans) - 8} more" if len(spans) > 8 else "")


def forecast_finding(series: Series, forecast: Forecast) -> str:
    horizon, money = len(forecast.point), series.unit.format
    amount = float(_combined(series, forecast.point))
    low, high = np.quantile(_combined(series, forecast.paths), [0.1, 0.9])
    growth = _growth(series, amount, _year_before(series, len(series), horizon), horizon)
    return (
        f"Expect {money(amount)}{'' if series.unit.adds_up else ' on average'} over the next "
        f"{series.frequency.count(horizon)}{growth}. "
        f"There is an 80% chance of {money(low)} to {money(high)}."
    )


def closure_assumption(series: Series) -> str:
    """For a series that ends closed."""
    closed = series.closed_ahead(10**6)
    then = "to stay closed" if closed == 10**6 else f"to reopen in {label(series.end + closed + 1)}"
    return f"The series ends closed, and is assumed {then}."


def residual_finding(fit: SarimaFit) -> str:
    test = fit.ljung_box
    if np.isnan(test.p_value):
        return f"{fit.description}. There are too few residuals to test."
    left = (
        "leaves no pattern in its errors"
        if test.p_value >= 0.05
        else "leaves a pattern in its errors, so other orders may do better"
    )
    return (
        f"{fit.description} {left} (Ljung-Box p = {test.p_value:.2f} at lag {test.lag}, "
        f"{test.degrees_of_freedom} degrees of freedom)."
    )
