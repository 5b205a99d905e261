"""The forecasting methods. Adding one is a file here and an entry below."""

from forecasting.models.advisor.model import NINE, Advisor
from forecasting.models.base import Fit, Model
from forecasting.models.combination import Combination
from forecasting.models.moving_average import MovingAverage
from forecasting.models.naive import Naive, SeasonalNaive
from forecasting.models.network.model import NeuralNetwork
from forecasting.models.sarima.average import SarimaAverage
from forecasting.models.sarima.model import AutoSarima, Sarima
from forecasting.models.smoothing import Ets, Theta
from forecasting.models.structural import SteadyLevel, Structural

__all__ = [
    "COMPARED",
    "METHODS",
    "Advisor",
    "AutoSarima",
    "Combination",
    "Ets",
    "MovingAverage",
    "Naive",
    "NeuralNetwork",
    "Sarima",
    "SarimaAverage",
    "SeasonalNaive",
    "Structural",
    "Theta",
]

# What a comparison holds unless more is asked for, the study's four first.
COMPARED: tuple[Model[Fit], ...] = (
    AutoSarima(),
    NeuralNetwork(),
    MovingAverage(),
    Naive(),
    SeasonalNaive(),
    Ets(),
    Theta(),
    Structural(),
    Advisor(),
    Combination(),
)
# Every method with its default settings, by name, in the order of tables and legends.
METHODS: dict[str, Model[Fit]] = {model.name: model for model in (*COMPARED, SarimaAverage(), SteadyLevel(), *NINE)}
DEFAULT_METHOD = Combination.name
STUDY_METHODS = (Sarima.name, NeuralNetwork.name, MovingAverage.name, Naive.name)
