"""Imports the heavy libraries and compiles the SARIMA kernel, which Numba then keeps on disk."""

from forecasting.adjustment.decomposition import decompose
from forecasting.analysis import Analysis
from forecasting.lazy import arima
from forecasting.samples import SAMPLES


def warm_up() -> None:
    """By doing the work that the first sample's pages need, which is then remembered too."""
    analysis = Analysis(dataset=SAMPLES["atlantic-city"]())
    analysis.forecast()
    decompose(analysis.series)
    arima.ndiffs  # noqa: B018
    analysis.comparison()


if __name__ == "__main__":
    warm_up()
