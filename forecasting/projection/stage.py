"""A stage is every source's figures after one step of a projection. Nothing is worked out until it is asked for."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.law import Law, in_force
from forecasting.core.arrays import ratio
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.core.words import and_more
from forecasting.market.forecasts import Forecasts, to_currency
from forecasting.market.ledger import Ledger, add_up
from forecasting.market.market import Market
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.projection.levy import levied
from forecasting.series import Series
from forecasting.series.context import index_by
from forecasting.series.fiscal import Calendar
from forecasting.series.units import PERCENT, Kind, Unit

Figures = Callable[[Source, Kind], Ledger]  # a source's volume or win, or else its only measure; in currency
ASK_FOR_RATES = "Type the rates on Estimate, under “Tax law”, or give a table of them."
_RECENT = 64  # ledgers that a stage keeps, as thousands would not fit in memory
_RECENT_STEPS = 16  # of one step, since a slider makes new steps with every move


class NewSource(NamedTuple):
    """A scenario's new property, which the data does not have yet."""

    source: Source
    is_in: Callable[[Subject], bool]


def hold_between(volume: Ledger, win: Ledger) -> Ledger:
    """Divide win by volume, giving hold as a share. A past period with no volume has no hold."""
    first, next_period = max(volume.history.start, win.history.start), min(volume.ahead[0], win.ahead[0])
    known, horizon = next_period.ordinal - first.ordinal, min(volume.horizon, win.horizon)
    wins, volumes = win.over(first, known + horizon), volume.over(first, known + horizon)
    past = np.where(volumes == 0, np.nan, ratio(wins, volumes))[:known]
    paths = ratio(win.paths_over(next_period, horizon), volume.paths_over(next_period, horizon))
    return Ledger(Series(win.history.name, first, past, Unit(kind="hold")), ratio(wins, volumes)[known:], paths)


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    market: Market
    forecasts: Forecasts
    figures: Figures
    law: Law
    fiscal_start: int
    years: int  # that it reaches beyond the market's last actual
    new_sources: tuple[NewSource, ...] = ()
    _totals: dict[tuple[Subject, Kind], Ledger] = field(default_factory=dict, init=False)

    def then(self, name: str, figures: Figures | None = None, **changes: Any) -> "Stage":
        """Return the next stage, whose `figures` draw on this one's."""
        return replace(
            self, name=name, figures=lru_cache(_RECENT_STEPS)(figures) if figures else self.figures, **changes
        )

    # Who is in a subject

    def sources_of(self, subject: Subject) -> list[Source]:
        """List a subject's sources in the data, and then the new properties that it will hold."""
        new = [source for source, is_in in self.new_sources if is_in(subject)]
        return [*self.market.sources_of(subject), *new]

    def reached_by(self, subjects: Sequence[Subject]) -> set[Source]:
        """Return the sources that a change applies to. With no subjects, those are all that have revenue."""
        new = [source for source, _ in self.new_sources]
        if not subjects:
            sources = [*self.market.register.sources.values(), *new]
            return {source for source in sources if source.measure in ("volume", "win", "tax")}
        named = [source for source in new if source.name in subjects]
        return {source for subject in subjects for source in self.sources_of(subject)}.union(named)

    def series_behind(self, sources: Iterable[Source], measure: Kind) -> list[str]:
        """Return the series that must be forecast to give those sources in a measure."""
        names = []
        for source in sources:
            names.append(source.name)
            if measure in ("volume", "hold") or source.measure == "volume":
                names.append(source.volume or source.hold)
        return list(filter(self.market.has, names))  # a new property has none yet

    def failure_of(self, source: Source) -> str:
        """Say why a source cannot be forecast, so that totals leave it out. The text is empty if it can."""
        outcome = self.forecasts.outcome(source.name) if self.market.has(source.name) else None
        return str(outcome) if isinstance(outcome, InputError) else ""

    def members_of(self, subject: Subject, measure: Kind) -> list[Source]:
        """Return the sources that a subject's figures add up: all that can be forecast."""
        self.market.check_addable(subject)
        sources = self.sources_of(subject)
        self.forecasts.prepare(self.series_behind(sources, measure))
        members = [source for source in sources if not self.failure_of(source)]
        if not members:
            raise InputError(self.failure_of(sources[0]))
        return members

    # One source

    def of(self, source: Source, measure: Kind) -> Ledger:
        """Give a source's ledger as every total counts it, with nothing after the source has ended."""
        if measure == "tax" and source.measure != "tax":
            return self._taxes(self.taxed_with(source))[source]
        if measure == "hold" and source.measure != "hold":
            return hold_between(self.of(source, "volume"), self.of(source, "win"))
        ledger = self.figures(source, measure)
        if source.name not in self.market.ended:
            return ledger
        history = ledger.history
        next_period = pd.Period(self.market.last_day, history.start.freq) + 1
        values = np.pad(history.values, (0, max(next_period.ordinal - ledger.ahead[0].ordinal, 0)))
        nothing = np.zeros(max(ledger.horizon, self.years * (history.frequency.per_year + 1)))
        return Ledger(replace(history, values=values), nothing, np.broadcast_to(0.0, (len(ledger.paths), len(nothing))))

    @cached_property
    def _games(self) -> dict[str, list[Source]]:
        return index_by(self.market.register.counted.values(), lambda source: source.owner)

    def taxed_with(self, source: Source) -> tuple[Source, ...]:
        """Return a source and the property's other games that are under one of its schedules."""
        games, catalogue = self._games.get(source.owner, []), self.market.catalogue
        shared = {schedule for schedule in self.law.of(source.name, source.keys) if not schedule.apart}
        if source not in games or not shared:
            return (source,)
        return tuple(
            game
            for game in games
            if game == source
            or (
                catalogue[game.name].start.freq == catalogue[source.name].start.freq
                and not shared.isdisjoint(self.law.of(game.name, game.keys))
                and not self.failure_of(game)
            )
        )

    @cached_property
    def _taxes(self) -> Callable[[tuple[Source, ...]], dict[Source, Ledger]]:
        stage = weakref.proxy(self)  # a cycle would keep every path of every move of a slider in memory

        def taxes(games: tuple[Source, ...]) -> dict[Source, Ledger]:
            return levied({game: stage.of(game, "win") for game in games}, stage.market, stage.law, stage.fiscal_start)

        return lru_cache(_RECENT)(taxes)

    def untaxed(self, sources: Iterable[Source]) -> list[Source]:
        """List the sources that still trade and have no schedule for the first period that is forecast."""
        untaxed = []
        for source in sources:
            if source.measure != "tax" and (win := self.of(source, "win")).point.any():
                opens = win.ahead[0] + int(np.flatnonzero(win.point)[0])
                month = Calendar(opens, 1, self.fiscal_start, win.history.unit.fiscal_quarters).months[0]
                if not in_force(self.law.of(source.name, source.keys), month):
                    untaxed.append(source)
        return untaxed

    def lack_of_law(self, sources: Iterable[Source]) -> str:
        """Ask for the schedules that the sources lack. The text is empty if they lack none."""
        if not (names := [self.market.register.title_of(source.name) for source in self.untaxed(sources)]):
            return ""
        if not any(self.law):
            return f"The file has no tax paid to take a rate from, and no schedule has been given. {ASK_FOR_RATES}"
        return f"No tax schedule applies to {and_more(names)}. {ASK_FOR_RATES}"

    # Any subject

    def total(self, subject: Subject, measure: Kind) -> Ledger:
        """Return the sum of a subject's sources, path by path and in currency. One series is a total of one."""
        if (subject, measure) not in self._totals:
            members = self.members_of(subject, measure)
            if len(members) == 1 and not self.market.is_total(subject):
                return self._alone(members[0], measure)
            if measure == "hold":
                whole = hold_between(self.total(subject, "volume"), self.total(subject, "win"))
            else:
                whole = add_up((self.of(source, measure) for source in members), self.fiscal_start)
            self._totals[subject, measure] = whole
        return self._totals[subject, measure]

    def _alone(self, source: Source, measure: Kind) -> Ledger:
        """Return a source's ledger outside any total. One that has ended is forecast from where it stopped."""
        if source.name in self.market.ended and source.series_of(measure) and measure != "hold":
            return self.figures(source, measure)
        return self.of(source, measure)

    def ledger(self, subject: Subject, measure: Kind | None = None) -> Ledger:
        """Return a subject as pages show it: under its title, in its file's scale, and by default its measure."""
        market = self.market
        measure = measure or market.measure_of(subject)
        if measure == "tax" and (lack := self.lack_of_law(self.members_of(subject, measure))):
            raise InputError(lack)
        ledger = self.total(subject, measure)
        if subject in market.register.columns and measure == market.measure_of(subject):
            ledger = _with_own_actuals(ledger, market.edited(str(subject)).completed)
        return self.as_shown(ledger, market.title_of(subject), subject, measure)

    def as_shown(self, ledger: Ledger, title: str, like: Subject, measure: Kind) -> Ledger:
        """Convert a ledger from currency to the unit that a subject has in that measure."""
        market, unit = self.market, self.market.unit_of(like)
        if measure == "hold":
            if unit.kind == "hold":
                return ledger.converted(title, unit, 1 / to_currency(market.lead(like)))
            return ledger.converted(title, Unit(kind="hold", currency=PERCENT), 100)
        if unit.kind == "hold":
            unit = market.unit_of(market.sources_of(like)[0].name)
        return ledger.converted(title, unit.replace(kind=measure), 1 / unit.scale)


def _with_own_actuals(summed: Ledger, column: Series) -> Ledger:
    """Fill in a file's total column from its own actuals, wherever one of its parts has none."""
    summed = summed.known_to(column.end)
    actuals = column.in_currency(*summed.span)
    if not (np.isnan(summed.values) & ~np.isnan(actuals)).any():
        return summed
    return summed.with_values(np.where(np.isnan(summed.values), actuals, summed.values), summed.paths)
