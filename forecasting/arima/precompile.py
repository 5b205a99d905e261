import numpy as np

from forecasting.arima.likelihood import Differencing, Likelihood, Orders
from forecasting.arima.predictor import Predictor


def precompile() -> None:
    """Compile the kernel, by fitting a random walk to a few values and forecasting one step."""
    count, steps = 9, 1
    values, differencing = np.sqrt(np.arange(float(count))), Differencing(1, 0, 1)
    estimate = Likelihood(values, np.zeros((0, count)), differencing).maximise(Orders(0, 0, 0, 0))
    predictor = Predictor(values, np.zeros((0, count + steps)), differencing, steps)
    predictor.mean(estimate)
    predictor.error_factor(estimate)
