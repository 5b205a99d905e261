"""Imports the heavy libraries and compiles both kernels, which Numba then keeps on disk."""

from forecasting.analysis import Analysis
from forecasting.identification.suggest import suggest
from forecasting.outlook.view import Outlook
from forecasting.reading.samples import SAMPLES
from forecasting.study import results as study_results


def warm_up() -> None:
    """Do the work that the first sample's pages need, so that it is compiled and remembered."""
    analysis = Analysis(dataset=SAMPLES["atlantic-city"]())
    Outlook.of(analysis).assumptions()
    suggest(analysis.series)
    study_results.comparison(analysis).table_of(analysis.method)


if __name__ == "__main__":
    warm_up()
