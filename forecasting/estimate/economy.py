"""What an estimate assumes of the economy: its drivers' growth and elasticities, and the prices that it is in."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import amounts
from forecasting.analysis.scenario import BASELINE, Growth, Scenario
from forecasting.core.words import and_more
from forecasting.market.totals import Subject
from forecasting.models.assumption import Assumption, Control
from forecasting.projection import Projection
from forecasting.series import Series
from forecasting.series.fiscal import Calendar
from forecasting.structural.drivers import driver_values

ECONOMY = Control("estimate", "Economy")


def indicators(analysis: Analysis) -> list[str]:
    """List the series that could be a driver of revenue or a price index, with the regulators' own last."""
    dataset, counted = analysis.catalogue.dataset, analysis.market.register.counted
    of_revenue = {dataset.origin(name).file for name in counted}
    names = (series.name for series in dataset.series if series.unit.kind in ("other", "rate", "count"))
    return sorted(names, key=lambda name: dataset.origin(name).file in of_revenue)


def drivers_in_use(analysis: Analysis) -> list[str]:
    """List the drivers of any source or total, and then the price index."""
    names = [*(driver for edits in analysis.edits for driver in edits.drivers), analysis.plan.layout.price_index]
    known = indicators(analysis) if any(names) else []
    return [name for name in dict.fromkeys(names) if name in known]


def years_ahead(analysis: Analysis) -> list[int]:
    """Return the calendar years that the estimate's fiscal years reach into."""
    first = (pd.Period(analysis.market.last_day, "D") + 1).year
    return list(range(first, first + analysis.plan.layout.years + 1))


def with_future(analysis: Analysis, scenario: Scenario, name: str) -> Series:
    growth = {entry.year: entry.percent for entry in scenario.growth if entry.driver == name}
    return analysis.market.driver(name, pd.Period(analysis.market.last_day, "M"), growth)


def growth_by_year(analysis: Analysis, scenario: Scenario, name: str) -> dict[int, float]:
    """Give a driver's growth on the year before, in percent: as typed, or else as its trend has it."""
    driver, years = with_future(analysis, scenario, name), years_ahead(analysis)
    first, last = (pd.Period(str(year)).asfreq(driver.start.freq, "end") for year in (years[0] - 2, years[-1]))
    periods = pd.period_range(first + 1, last)
    means = pd.Series(driver_values(driver, periods[0], len(periods))).groupby(periods.year).mean()
    trend = (100 * means.pct_change()).round(2)
    return {year: float(trend[year]) for year in years} | typed_growth(analysis, scenario, name)


def typed_growth(analysis: Analysis, scenario: Scenario, name: str) -> dict[int, float]:
    in_scenario = {entry.year: entry.percent for entry in scenario.growth if entry.driver == name}
    return dict(analysis.edits_of(name).growth) | in_scenario


def with_growth(analysis: Analysis, scenario_name: str, driver: str, year: int, percent: float | None) -> Analysis:
    """Set a driver's growth in the baseline or a scenario. None goes back to what applied before."""
    if scenario_name == BASELINE.name:
        edits = analysis.edits_of(driver)
        growth = sorted((dict(edits.growth) | {year: percent}).items())
        return analysis.with_edits(edits.replace(growth=[pair for pair in growth if pair[1] is not None]))
    scenario = analysis.plan.scenario_named(scenario_name)
    entries = [entry for entry in scenario.growth if (entry.driver, entry.year) != (driver, year)]
    if percent is not None:
        entries.append(Growth(driver=driver, year=year, percent=percent))
    return analysis.replace(plan=analysis.plan.with_scenario(scenario_name, scenario.replace(growth=entries)))


def with_elasticity(analysis: Analysis, subject: Subject, driver: str, elasticity: float | None) -> Analysis:
    edits = analysis.edits_of(subject)
    typed = dict(edits.elasticities) | {driver: elasticity}
    return analysis.with_edits(edits.replace(elasticities=[pair for pair in typed.items() if pair[1] is not None]))


def assumptions(analysis: Analysis, projection: Projection) -> Iterator[Assumption]:
    market = analysis.market
    for name in drivers_in_use(analysis):
        growth, years = growth_by_year(analysis, projection.scenario, name), years_ahead(analysis)
        if not np.isfinite(list(growth.values())).all():  # it comes and goes, as a promotion does
            continue
        typed = typed_growth(analysis, projection.scenario, name)
        rates = [f"{growth[year]:+.1f}% in {year}{'' if year in typed else ' (its trend)'}" for year in years]
        words = f"{name} is assumed to change by {', '.join(rates)}."
        if driven := market.driven_by([name]):
            given = sorted({dict(market.series(source).elasticities).get(name) for source in driven}, key=str)
            how = " or ".join("as history shows" if value is None else f"of {value:g}, as typed" for value in given)
            words += f" It drives {and_more(driven)}, with an elasticity {how}."
        if name == analysis.plan.layout.price_index:
            words += " It is the price index."
        yield Assumption("economy", words, ECONOMY)


def prices(analysis: Analysis, scenario: Scenario, calendar: Calendar, year: int) -> dict[str, Any]:
    """Return the estimate's price index: each fiscal year's mean, against that of the year before `year`."""
    name = analysis.plan.layout.price_index
    if not analysis.market.has(name):
        return {}
    index = with_future(analysis, scenario, name).at_frequency_of(calendar.first)
    means = calendar.by_year(driver_values(index, *calendar[:2])) / calendar.by_year(np.ones(calendar.length))
    base = means[year - 1 - calendar.years[0]]
    return {"price_index": name, "prices": amounts(means / base)} if (means > 0).all() else {}
