"""Made-up wins with a tax law, and drivers of the economy."""

from dataclasses import replace

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Scenario
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from tests.support.made_up import LAW, seasonal_values, series


def taxing(*members, law=LAW, **settings):
    return Analysis(dataset=Dataset(members), method="naive", **settings).with_plan(measure="tax", law=law)


WINS = [
    replace(series(seasonal_values(72, seed=seed), name=name), keys=Keys(name), unit=Unit(kind="win"))
    for seed, name in enumerate("AB")
]  # 2010 to 2015
INCOME = series(100 * 1.04 ** (np.arange(24) / 4), "Q", name="Income", unit=Unit(kind="other"))
PRICES = series(100 * 1.02 ** (np.arange(72) / 12), name="Prices", unit=Unit(kind="other"))
PLAIN = Analysis(dataset=Dataset((*WINS, INCOME, PRICES))).with_plan(fiscal_start=1, scenarios=[Scenario(name="Boom")])
