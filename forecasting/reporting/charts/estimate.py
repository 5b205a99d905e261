"""The change between two estimates."""

import numpy as np
import pandas as pd

from forecasting.presenting.chart import Chart
from forecasting.reporting.charts.planning import waterfall
from forecasting.reporting.tables.estimate import Statement
from forecasting.series import Series


def revision(table: Statement, first: pd.Period) -> Chart:
    """Of the total."""
    *names, _, last = (heading for heading, _ in table.columns)
    levels = pd.Series(table.rows[-1].amounts[:-2].cumsum(), names)
    chart = waterfall(levels, Series(last, first, np.zeros(1), table.unit), table.title, last)
    chart.alt = "From the earlier estimate's total to the later one's, a cause at a time"
    return chart
