"""The methods that the analyst has tuned, set beside the default on the Forecast page."""

from contextlib import suppress

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.settings import Tuning
from forecasting.core.errors import InputError
from forecasting.models import DEFAULT_METHOD, MovingAverage, NeuralNetwork, Sarima
from forecasting.models.forecast import Forecast
from forecasting.outlook.view import Outlook
from forecasting.presenting.columns import in_unit
from forecasting.study import methods, results


def tuned_methods(tuning: Tuning) -> list[str]:
    automatic = Tuning()
    is_tuned = {
        Sarima.name: tuning.sarima != automatic.sarima,
        NeuralNetwork.name: tuning.network != automatic.network,
        MovingAverage.name: tuning.average != automatic.average,
    }
    return [method for method, tuned in is_tuned.items() if tuned]


def forecasts(analysis: Analysis) -> dict[str, Forecast]:
    """Return what the default and each tuned method would forecast if it were chosen. Empty if nothing is tuned."""
    found = {}
    if tuned := tuned_methods(analysis.tuning):
        for method in dict.fromkeys([DEFAULT_METHOD, *tuned, analysis.method]):
            with suppress(InputError):  # Models says why it cannot run
                found[method] = Outlook.of(methods.forecasting_with(analysis, method)).forecast
    return found if len(found) > 1 else {}


def side_by_side(analysis: Analysis, alternatives: dict[str, Forecast]) -> pd.DataFrame:
    """Tabulate each alternative's total over the horizon, or its mean, and its error in Compare's backtest."""
    unit = analysis.series.unit
    totals = [float(unit.combined(forecast.point)) for forecast in alternatives.values()]
    table = pd.DataFrame({"method": list(alternatives), "total" if unit.adds_up else "average": totals})
    try:
        backtest = results.backtest(analysis, alternatives)
    except InputError:
        return in_unit(table.assign(backtest_mape=np.nan), unit)
    table["backtest_mape" if backtest.split.in_percent else "backtest_mae"] = table.method.map(backtest.ranking.error)
    return in_unit(table, unit)
