"""Charts of the change between two estimates, and of the track record."""

import numpy as np
import pandas as pd

from forecasting.estimate.tables import Statement
from forecasting.presenting.chart import Chart, amount_axis
from forecasting.presenting.colours import INK, VIOLET, tint
from forecasting.presenting.waterfall import waterfall
from forecasting.series import Series


def revision(table: Statement, first: pd.Period) -> Chart:
    """Draw how the total went from one estimate to the other, a cause at a time."""
    *names, _, last = (heading for heading, _ in table.columns)
    levels = pd.Series(table.rows[-1].amounts[:-2].cumsum(), names)
    chart = waterfall(levels, Series(last, first, np.zeros(1), table.unit), table.title, last)
    chart.alt = "From the earlier estimate's total to the later one's, a cause at a time"
    return chart


def track_record(table: pd.DataFrame) -> Chart:
    """Draw one series' rows of `track_record.as_table`."""
    unit = table.unit.iloc[0]
    chart = Chart("Each past year's actual, beside its estimate and that estimate's 80% range", 300, legend="above")
    axis = amount_axis(Series("", pd.Period("2000"), np.zeros(1), unit), "Yearly")
    panel = chart.panel(x={"type": "category"}, y=axis)
    years = [f"FY{row.fiscal_year}{'<br>closure' if row.closure == 'yes' else ''}" for row in table.itertuples()]
    estimate, actual, low, high = table[["estimate", "actual", "lower_80", "upper_80"]].to_numpy(float).T * unit.scale
    reach = {"array": high - estimate, "arrayminus": estimate - low, "color": VIOLET}
    panel.bars(years, actual, tint(INK, 0.55), "Actual")
    marker = {"color": VIOLET, "size": 10}
    name = "Estimate, with 80% range"
    panel.add("scatter", years, estimate, mode="markers", name=name, showlegend=True, marker=marker, error_y=reach)
    return chart
