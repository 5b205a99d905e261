"""The shipped samples as analyses."""

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.settings import Tuning
from forecasting.reading.samples import SAMPLES, TEXTBOOK
from forecasting.series.dataset import Dataset


def sample_of(dataset: Dataset) -> str | None:
    return next((name for name, load in SAMPLES.items() if load() == dataset), None)


def automatic_tuning(dataset: Dataset) -> Tuning:
    """The textbook's series is taken as the textbook takes it, so that its plots and its model can be checked."""
    return Tuning(adjust=sample_of(dataset) != TEXTBOOK)


def open_sample(name: str) -> Analysis:
    dataset = SAMPLES[name]()
    return Analysis(dataset=dataset, own_tuning=automatic_tuning(dataset))
