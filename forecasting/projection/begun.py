"""Once a change has begun, its baseline is what would have been without it, and its past is the actuals."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from forecasting.analysis.scenario import BASELINE, Effect, HoldChange, Scenario
from forecasting.core.arrays import ratio
from forecasting.core.caching import cached_property
from forecasting.market.forecasts import to_currency
from forecasting.market.ledger import Ledger, carried, rate_between
from forecasting.market.sources import Source
from forecasting.projection.changes import sources_with_hold
from forecasting.projection.counterfactual import Counterfactual, Rewinder, Trace
from forecasting.projection.new_properties import NewProperty
from forecasting.projection.stage import Stage
from forecasting.projection.timing import multipliers, strength
from forecasting.series import Series
from forecasting.series.units import Kind

SO_FAR = "Actuals against assumed"


@dataclass(frozen=True, eq=False)
class Begun:
    """The part of a scenario that lies within the actuals."""

    unshared: Stage  # each source's own forecast
    baseline: Stage
    scenario: Scenario
    new_properties: Sequence[NewProperty]

    def _within_actuals(self, start: date, sources: set[Source]) -> set[Source]:
        market = self.baseline.market
        if start > market.last_day and sources <= set(market.register.counted.values()):
            return set()
        in_data = (source for source in sources if market.has(source.name))
        return {source for source in in_data if start <= market.edited(source.name).completed.end.end_time.date()}

    @cached_property
    def effects(self) -> dict[Effect, set[Source]]:
        """Each effect that has begun, with the sources whose actuals it has touched."""
        reach = {effect: self.baseline.reached_by(effect.series) for effect in self.scenario.effects}
        touched = {effect: self._within_actuals(effect.start, sources) for effect, sources in reach.items()}
        return {effect: sources for effect, sources in touched.items() if sources}

    @cached_property
    def holds(self) -> dict[HoldChange, set[Source]]:
        reach = {change: sources_with_hold(self.baseline, change) for change in self.scenario.holds}
        touched = {change: self._within_actuals(change.start, sources) for change, sources in reach.items()}
        return {change: sources for change, sources in touched.items() if sources}

    @cached_property
    def takings(self) -> dict[NewProperty, set[Source]]:
        touched = {new: self._within_actuals(new.opening.start, set(new.shares_taken)) for new in self.new_properties}
        return {new: sources for new, sources in touched.items() if sources}

    @cached_property
    def opened(self) -> set[Source]:
        """The new properties whose real figures have arrived."""
        return {new.source for new in self.new_properties if new.real}

    @cached_property
    def sources(self) -> set[Source]:
        return self.opened.union(*self.effects.values(), *self.holds.values(), *self.takings.values())

    def _traces(self, source: Source, series: Series) -> Iterator[Trace]:
        span = series.start, len(series)
        for effect, touched in self.effects.items():
            if source in touched:
                yield Trace(strength(effect, *span) > 0, multipliers(effect, *span))
        for new, touched in self.takings.items():
            if source in touched:
                taken = new.shares_taken[source] * np.nan_to_num(new.gross(new.measure).over(*span))
                if series.unit.kind != new.measure:
                    ledger = self.unshared.figures(source, series.unit.kind)
                    taken *= rate_between(self.unshared.figures(source, new.measure), ledger)[: len(series)]
                yield Trace(strength(new.opening.replace(ramp=0), *span) > 0, taken=taken / series.unit.scale)

    @cached_property
    def counterfactual(self) -> Callable[[Source, str], Counterfactual | None]:
        """A function that gives one of a source's series without the changes, in its file's scale."""
        return lru_cache(maxsize=64)(partial(Begun._rewound, weakref.proxy(self)))  # no cycle, so it is freed at once

    def _rewound(self, source: Source, name: str) -> Counterfactual | None:
        job = self.unshared.forecasts.job_of(name)
        series = job.series.completed
        if not (traces := [trace for trace in self._traces(source, series) if trace.touched.any()]):
            return None
        return Rewinder(job.model, series, self.unshared.forecasts[name].ledger.horizon, job.correlated).without(traces)

    def _without_changes_of_volume(self, source: Source, measure: Kind) -> Ledger:
        baseline = self.baseline.figures(source, measure)
        if source in self.opened:
            return baseline.with_values(np.zeros(len(baseline.values)), np.zeros_like(baseline.paths))
        if not (name := source.series_of(measure)):
            lead = self.baseline.figures(source, source.measure)
            return carried(baseline, lead, self._without_changes_of_volume(source, source.measure))
        if not (counterfactual := self.counterfactual(source, name)):
            return baseline
        series, unshared = self.unshared.market.series(name), self.unshared.figures(source, measure)
        rewound = counterfactual.ledger.converted(name, unshared.history.unit, to_currency(series))
        past = np.where(np.isnan(rewound.history.values), unshared.history.values, rewound.history.values)
        shared = np.where(
            unshared.point == 0, 1, ratio(baseline.point, unshared.point)
        )  # by a model that was chosen on a total
        paths = rewound.paths * shared.astype(rewound.paths.dtype)  # single precision halves every later stage's work
        return Ledger(replace(unshared.history, values=past), rewound.point * shared, paths)

    def _at_earlier_hold(self, source: Source, win: Ledger, start: date) -> Ledger:
        """Work out win from a change's start on, at the hold of the year before it."""
        volume = self._without_changes_of_volume(source, "volume")
        volumes, since = volume.over(*win.span), max(win.history.position(pd.Period(start, win.history.start.freq)), 0)
        before = np.flatnonzero(np.nan_to_num(volumes * win.values)[:since])[-win.history.frequency.per_year :]
        if not len(before):
            return win
        at_that_hold = volumes * win.values[before].sum() / volumes[before].sum()
        values = np.where((np.arange(len(volumes)) >= since) & ~np.isnan(volumes), at_that_hold, win.values)
        return win.with_values(values, win.paths + values[-win.horizon :] - win.point)

    def would_have_been(self) -> Stage:
        def figures(source: Source, measure: Kind) -> Ledger:
            if source not in self.sources:
                return self.baseline.figures(source, measure)
            ledger = self._without_changes_of_volume(source, measure)
            starts = [change.start for change, touched in self.holds.items() if source in touched]
            return self._at_earlier_hold(source, ledger, min(starts)) if starts and measure == "win" else ledger

        return self.baseline.then(BASELINE.name, figures) if self.sources else self.baseline

    def _with_actuals(self, assumed: Stage, source: Source, measure: Kind) -> Ledger:
        ledger = assumed.figures(source, measure)
        if source not in self.sources:
            return ledger
        real = self.baseline.figures(source, measure)
        if real.history.estimated and measure != "volume":  # the real volume is taken at the hold that is assumed
            return carried(ledger, assumed.figures(source, "volume"), self._with_actuals(assumed, source, "volume"))
        return Ledger(real.history, ledger.over(*real.ahead), ledger.paths_over(*real.ahead), None, ledger.so_far)

    def with_actuals(self, assumed: Stage) -> Stage:
        """Join the real past to the future as assumed."""
        return assumed.then(SO_FAR, partial(self._with_actuals, assumed)) if self.sources else assumed
