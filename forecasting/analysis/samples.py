"""The shipped samples as analyses."""

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.settings import Tuning
from forecasting.reading.samples import SAMPLES, TEXTBOOK
from forecasting.series.dataset import Dataset


def sample_of(dataset: Dataset) -> str | None:
    return next((name for name, load in SAMPLES.items() if load() == dataset), None)


def automatic_tuning(dataset: Dataset) -> Tuning:
    """Return the tuning that data opens with. The textbook's series is unadjusted, so that it can be checked."""
    return Tuning(adjust=sample_of(dataset) != TEXTBOOK)


def open_sample(name: str) -> Analysis:
    dataset = SAMPLES[name]()
    return Analysis(dataset=dataset, own_tuning=automatic_tuning(dataset))
