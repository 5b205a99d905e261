import numpy as np
import pandas as pd

from forecasting.evaluation.backtest import Backtest
from forecasting.models import DEFAULT_METHOD
from forecasting.models.lineup import title_of
from forecasting.presenting.chart import Chart, amount_axis, dates, time_axis
from forecasting.presenting.colours import colour_of

_POINTS = 13  # along a year of days


def _in_whole_weeks(errors: pd.DataFrame) -> pd.DataFrame:
    """Average errors by week ahead. Every cutoff is on one weekday, so days would show only the weekly pattern."""
    horizon = len(errors.columns)
    days = 7 * max(horizon // _POINTS // 7, 1)
    ends = np.minimum(-(-errors.columns // days) * days, horizon - horizon % days or horizon)
    return errors.T.groupby(ends).mean().T


def backtest_errors(backtest: Backtest) -> Chart:
    series = backtest.series
    chart = Chart("Each method's backtest error by horizon and by cutoff", 330, columns=2, legend="below")
    y = {"title": "MAPE", "ticksuffix": "%"} if backtest.split.in_percent else amount_axis(series, "MAE of")
    for view, title, x in (
        ("step", "By horizon", {"title": f"{series.frequency.noun.capitalize()}s ahead"}),
        ("cutoff", "By cutoff", time_axis(series)),
    ):
        errors = backtest.errors_by[view] * (1 if backtest.split.in_percent else series.unit.scale)
        if view == "step" and series.frequency.name == "daily":
            errors = _in_whole_weeks(errors)
        panel = chart.panel(title, x, y)
        along = list(errors.columns) if view == "step" else dates(pd.PeriodIndex(errors.columns))
        for method in backtest.records:
            width = 3.2 if method == DEFAULT_METHOD else 1.4
            panel.line(
                along,
                errors.loc[method].to_numpy(),
                colour_of(method, backtest.records),
                title_of(method),
                width,
                legendgroup=method,
                showlegend=view == "step",
            )
    return chart
