"""The stages that apply a scenario's changes. Each takes a stage and gives the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from forecasting.analysis.law import Schedule
from forecasting.analysis.scenario import Effect, Growth, HoldChange, Override
from forecasting.core.arrays import ratio
from forecasting.market.ledger import Ledger, carried
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.projection.sharing import shared_down, with_values_in
from forecasting.projection.stage import Stage
from forecasting.projection.timing import added_by
from forecasting.series import Series
from forecasting.series.context import index_by
from forecasting.series.periods import is_label, parse_period
from forecasting.series.units import Kind
from forecasting.structural.drivers import with_driver_values

DRIVERS, TYPED_VALUES, TAX_LAW = "Drivers", "Typed values", "Tax law"


def with_effect(before: Stage, effect: Effect) -> Stage:
    reached = before.reached_by(effect.series)

    def figures(source: Source, measure: Kind) -> Ledger:
        ledger = before.figures(source, measure)
        if source not in reached:
            return ledger
        values, paths = added_by(effect, ledger)
        return ledger.with_values(ledger.values + values, ledger.paths + paths)

    return before.then(effect.name, figures)


def sources_with_hold(stage: Stage, change: HoldChange) -> set[Source]:
    """Return the sources that a change of hold reaches. A win with no volume has no hold to change."""
    return {source for source in stage.reached_by(change.series) if source.has_volume}


def with_hold_change(before: Stage, change: HoldChange) -> Stage:
    reached = sources_with_hold(before, change)

    def figures(source: Source, measure: Kind) -> Ledger:
        ledger = before.figures(source, measure)
        if source not in reached or measure != "win":
            return ledger
        volume = before.figures(source, "volume")
        added = volume.with_values(*added_by(change, volume))
        values = ledger.values + np.nan_to_num(added.over(*ledger.span))
        return ledger.with_values(values, ledger.paths + added.paths_over(*ledger.ahead))

    return before.then(change.name, figures)


def _driven(before: Stage, names: Sequence[str], redrive: Callable[[Series], Series]) -> Stage:
    """Move each named series in the proportion that its drivers' new values move its own forecast."""
    sources = {before.market.register.source_of[name] for name in names}

    def moved(source: Source, measure: Kind) -> Ledger:
        ledger, fit = before.figures(source, measure), before.forecasts[source.series_of(measure)].fit
        past = fit.source.completed
        usual, point = (fit.forecast(ledger.horizon, series).point for series in (past, redrive(past)))
        change = (point - usual) * ratio(ledger.point, usual)
        return ledger.with_forecast(ledger.point + change, ledger.paths + change)

    def figures(source: Source, measure: Kind) -> Ledger:
        if source not in sources:
            return before.figures(source, measure)
        if source.series_of(measure) in names:
            return moved(source, measure)
        driven: Kind = source.measure if source.name in names else "volume"
        return carried(before.figures(source, measure), before.figures(source, driven), moved(source, driven))

    return before.then(DRIVERS, figures)


def with_growth_of_drivers(before: Stage, growth: Sequence[Growth]) -> Stage:
    market = before.market
    by_driver = index_by(growth, lambda entry: entry.driver)

    def redrive(series: Series) -> Series:
        drivers = [
            market.driver(driver.name, series.end, {entry.year: entry.percent for entry in by_driver[driver.name]})
            if driver.name in by_driver
            else driver
            for driver in series.drivers
        ]
        return replace(series, drivers=tuple(drivers))

    return _driven(before, market.driven_by(by_driver), redrive)


def with_typed_drivers(before: Stage, subject: Subject, typed: Sequence[Override]) -> Stage:
    given = [(override.driver, override.period, override.value) for override in typed]
    driven = before.market.driven_by({override.driver for override in typed})
    names = [name for name in before.market.names_in(subject) if name in driven]
    return _driven(before, names, lambda series: with_driver_values(series, given))


def with_typed_values(before: Stage, subject: Subject, typed: Sequence[Override]) -> Stage:
    """Apply the values typed over a forecast. A typed hold or tax is met by moving the win in proportion."""
    market, measure = before.market, before.market.measure_of(subject)
    lead, is_in_data = market.lead(subject), all(source.measure == measure for source in market.sources_of(subject))
    values = {
        parse_period(override.period, lead.start): override.value
        for override in typed
        if is_label(override.period, lead.start)
    }
    moved: Kind = "win" if measure in ("hold", "tax") and not is_in_data else measure

    def as_typed(ledger: Ledger) -> Ledger:
        shown = before.ledger(subject)
        periods = [period for period in values if shown.history.end < period <= ledger.forecast.periods[-1]]
        amounts = {}
        for period in periods:
            in_currency, as_shown = ledger.over(period, 1)[0], shown.over(period, 1)[0]
            amounts[period] = values[period] * (in_currency / as_shown if as_shown else market.unit_of(subject).scale)
        return with_values_in(amounts)(ledger)

    return shared_down(before, TYPED_VALUES, subject, moved, as_typed)


def with_law(before: Stage, proposed: Sequence[Schedule], next_month: str) -> Stage:
    """Apply a proposed law. A schedule with no date starts next month, so that it never rewrites the past."""
    dated = tuple(schedule if schedule.start else schedule.replace(start=next_month) for schedule in proposed)
    return before.then(TAX_LAW, law=before.law._replace(proposed=dated))
