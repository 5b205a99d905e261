"""Compiles the kernel into Numba's cache. `floorcast` runs this beside the server, which then only loads it."""

import os

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(19)  # the first page comes first

    import numpy as np

    from forecasting.arima.likelihood import Differencing, Likelihood, Orders
    from forecasting.arima.projection import Projection

    values, differencing = np.sqrt(np.arange(9.0)), Differencing(1, 0, 1)
    estimate = Likelihood(values, np.zeros((0, 9)), differencing).maximise(Orders(0, 0, 0, 0))
    Projection(values, np.zeros((0, 10)), differencing, 1).of(estimate)
