"""The forecasting methods. Adding one is a file here and a line in METHODS."""

from forecasting.models.base import Fit, Model
from forecasting.models.combination import Combination
from forecasting.models.moving_average import MovingAverage
from forecasting.models.naive import Naive, SeasonalNaive
from forecasting.models.network.model import NeuralNetwork
from forecasting.models.sarima.average import SarimaAverage
from forecasting.models.sarima.model import AutoSarima, Sarima
from forecasting.models.smoothing import Ets, Theta

__all__ = [
    "METHODS",
    "AutoSarima",
    "Combination",
    "Ets",
    "MovingAverage",
    "Naive",
    "NeuralNetwork",
    "Sarima",
    "SarimaAverage",
    "SeasonalNaive",
    "Theta",
]

# Each method with its default settings, by name, in the order of tables and legends.
METHODS: dict[str, Model[Fit]] = {
    model.name: model
    for model in (
        AutoSarima(),
        NeuralNetwork(),
        MovingAverage(),
        Naive(),
        SeasonalNaive(),
        Ets(),
        Theta(),
        SarimaAverage(),
        Combination(),
    )
}
DEFAULT_METHOD = Combination.name
