"""Reads a sample file's series, and sums its default forecast."""

from pathlib import Path

from forecasting import Combination, read


def given(name):
    return list(read(Path(__file__).parent.parent / "data" / "forecasts" / f"{name}.csv").values())[-1]


def year(data, model=None):
    return (model or Combination()).fit(data).forecast(data.frequency.per_year)


def topics(forecast):
    return [assumption.topic for assumption in forecast.assumptions]
