"""The forecasting methods. Adding one is a file here and a line in METHODS."""

from forecasting.models.base import Fit, Model
from forecasting.models.moving_average import MovingAverage
from forecasting.models.naive import Naive, SeasonalNaive
from forecasting.models.network.model import NeuralNetwork
from forecasting.models.sarima.model import AutoSarima, Sarima

__all__ = ["METHODS", "AutoSarima", "MovingAverage", "Naive", "NeuralNetwork", "Sarima", "SeasonalNaive"]

# Each method with its default settings, by name, in the order of tables and legends.
METHODS: dict[str, Model[Fit]] = {
    model.name: model
    for model in (
        AutoSarima(),
        NeuralNetwork(),
        MovingAverage(),
        Naive(),
        SeasonalNaive(),
    )
}
DEFAULT_METHOD = AutoSarima.name
