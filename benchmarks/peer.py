"""Times statsforecast on the series given on standard input. Runs in statsforecast's own environment."""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import ARIMA, AutoARIMA, AutoCES, AutoETS, AutoTheta

warnings.simplefilter("ignore")
request = json.load(sys.stdin)
TASKS = {
    "fit": lambda values: ARIMA(order=(2, 1, 0), seasonal_order=(0, 1, 2), season_length=12).fit(values),
    "search": lambda values: AutoARIMA(season_length=12).fit(values),
    "four models": lambda values: [
        model(season_length=12).forecast(values, request["horizon"], level=[80, 95])
        for model in (AutoARIMA, AutoETS, AutoTheta, AutoCES)
    ],
}
times = []
for values in [request["series"][0], *request["series"]]:
    start = time.perf_counter()
    TASKS[request["task"]](np.array(values))
    times.append(time.perf_counter() - start)
print(json.dumps(times[1:]))  # the first run warms it up
