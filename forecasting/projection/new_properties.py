"""A scenario's new property: a source of its own, as assumed until its real figures take over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.analysis.law import Law, Schedule, matching, target
from forecasting.analysis.scenario import Effect, Opening, months_after
from forecasting.core.arrays import Floats, ratio, window
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger, rate_between
from forecasting.market.market import Market
from forecasting.market.sources import Source
from forecasting.market.totals import Subject, Total
from forecasting.projection.counterfactual import settled
from forecasting.projection.sharing import moving
from forecasting.projection.stage import NewSource, Stage
from forecasting.projection.timing import built_up, multipliers, sizes
from forecasting.series import Series
from forecasting.series.keys import Keys, folded
from forecasting.series.units import Kind

_YEARS_OF_SEASONS = 3  # so that their median passes over one odd year


@remembered(64)
def _seasons(series: Series, first: pd.Period, length: int) -> Floats:
    """Return each period's amount against the average, by the series' last whole years, or else its last weeks."""
    cycle = series.frequency.year_lag if len(series) >= series.frequency.year_lag else series.season
    count = min(len(series) // cycle, _YEARS_OF_SEASONS * series.frequency.year_lag // cycle)
    rows = pd.DataFrame(series.amounts[len(series) - count * cycle :].reshape(count, cycle)).clip(lower=0)
    shape = rows.div(rows.mean(axis=1), axis=0).median().fillna(1).to_numpy(float)
    shape = shape / shape.mean() if shape.any() else np.ones(cycle)
    return shape[(series.position(first) - len(series) + np.arange(length)) % cycle]


def assumed_amounts(opening: Opening, followed: Series, first: pd.Period, length: int) -> Floats:
    """Give a new property's amounts, which climb evenly from a share of its mature level to all of it."""
    is_open, built = (built_up(opening.start, first, length, ramp, None, 0, "months") for ramp in (0, opening.ramp + 1))
    climbed = (built * (opening.ramp + 1) - is_open) / opening.ramp if opening.ramp else is_open
    level = opening.opens_at / 100 * is_open + (1 - opening.opens_at / 100) * climbed
    before = followed.position(pd.Period(opening.start, followed.start.freq))
    template = followed.head(max(before, followed.frequency.per_year))  # as it was before it lost anything to this one
    return opening.size / followed.frequency.per_year * level * _seasons(template, first, length)


def newcomers(market: Market, opening: Opening) -> list[Series]:
    """List the series that could be a new property's: like the one it follows, and at most a year older."""
    if not market.has(opening.follows):
        return []
    return [
        series
        for series in market.catalogue.alike(market.catalogue[opening.follows])
        if series.name != opening.follows
        and not market.is_total(series.name)
        and series.start.start_time.date() >= months_after(opening.start, -12)
    ]


def game_of(market: Market, opening: Opening) -> str:
    return market.catalogue[opening.follows].keys.game if opening.game is None else opening.game


def real_figures(market: Market, opening: Opening) -> str:
    """Name the series that was chosen as its real figures, or else has its name. It is empty until one has."""
    for series in newcomers(market, opening):
        is_its_property = folded(series.keys.property) == folded(opening.name)
        is_its_game = is_its_property and series.keys.game == game_of(market, opening)
        has_its_name = is_its_game or folded(series.name) == folded(opening.name)
        if series.name == opening.figures or (has_its_name and not opening.figures):
            return series.name
    longer = [  # such as "Westside Casino" for "Westside"
        series.name
        for series in newcomers(market, opening)
        if f" {folded(opening.name)} " in f" {folded(series.keys.property)} "
        and series.keys.game == game_of(market, opening)
    ]
    return longer[0] if len(longer) == 1 and not opening.figures else ""


@dataclass(frozen=True, eq=False)
class NewProperty:
    assumed: Opening
    baseline: Stage
    effects: Sequence[Effect]  # the scenario's

    @property
    def market(self) -> Market:
        return self.baseline.market

    @cached_property
    def measure(self) -> Kind:
        """The measure that its size and its takings are in."""
        if not self.market.has(follows := self.assumed.follows):
            raise InputError(f"{self.assumed.name} follows {follows}, which is not in the data. Choose another.")
        return self.market.measure_of(follows)

    @cached_property
    def real(self) -> str:
        return real_figures(self.market, self.assumed)

    @cached_property
    def opening(self) -> Opening:
        """The opening, moved to the date that its real figures show if that is in another period."""
        first = self.market.edited(self.real).start if self.real else None
        if first is None or pd.Period(self.assumed.start, first.freq) == first:
            return self.assumed
        return self.assumed.replace(start=first.start_time.date())

    @cached_property
    def source(self) -> Source:
        market, opening, measure = self.market, self.assumed, self.measure
        if self.real:
            return market.register.source_of[self.real]
        if market.has(opening.name):
            raise InputError(f"{opening.name} is open already. Give the new property another name.")
        group = opening.group
        if group in market.register.columns:
            groups = {source.keys.group for source in market.sources_of(group)}
            group = groups.pop() if len(groups) == 1 else ""
        has_volume = all(source.has_volume for source in market.sources_of(opening.follows))
        keys = Keys(opening.name, game_of(market, opening), group)
        return Source(opening.name, keys, measure, volume=opening.name if has_volume else "")

    def is_in(self, subject: Subject) -> bool:
        """Whether a subject holds it: a total by its keys, a column by covering its group or its game's market."""
        market, group = self.market, self.assumed.group
        if not self.assumed.counted or not market.has(subject):
            return False
        if isinstance(subject, Total):
            return any(map(self.is_in, subject.picked)) if subject.picked else subject.matches(self.source.keys)
        game = market.whole.replace(game=market.catalogue[subject].keys.game or None)
        held = set(market.sources_of(subject))
        if not game.matches(self.source.keys) or (len(held) < len(market.register.counted) and len(held) == 1):
            return False
        peers = set(market.sources_of(game))
        in_group = set(market.sources_of(group if group in market.register.columns else game.replace(group=group)))
        return bool(peers) and (held >= peers or bool(group and in_group and held >= in_group))

    @cached_property
    def as_assumed(self) -> Ledger:
        """The new property's assumed amounts, over the periods of the series that it follows."""
        opening, like = self.opening, self.baseline.total(self.assumed.follows, self.measure)
        values = assumed_amounts(opening, self.market.edited(opening.follows).completed, *like.span)
        past, point = np.split(values, [len(like.history)])
        history = replace(like.history, name=opening.name, values=past, estimated=bool(past.any()))
        return Ledger(history, point, np.outer(sizes(opening, len(like.paths)) / opening.size, point))

    @cached_property
    def own_effects(self) -> Floats:
        """What the scenario's effects multiply it by, in each period."""
        reaching = (effect for effect in self.effects if self.source in self.baseline.reached_by(effect.series))
        return np.prod([multipliers(effect, *self.as_assumed.span) for effect in reaching], axis=0) * np.ones(1)

    @cached_property
    def _gross(self) -> Ledger:
        """The new property's actuals, then the assumed climb. In its second year its own forecast takes over."""
        assumed = self.as_assumed
        if not self.real:
            return assumed
        forecast, known = self.baseline.figures(self.source, self.measure), len(assumed.history)
        real = forecast.history
        # The scenario's effects are in its actuals already, and a later stage applies them again.
        felt = np.resize(self.own_effects, len(assumed.values))
        felt[assumed.history.position(real.end) :] = felt[assumed.history.position(real.end)]
        felt = np.where(felt > 0, felt, 1)
        actual = window(real.values, real.position(assumed.history.start), len(assumed.values)) / felt
        # Its first period is left out of its level, as it may have been open for any part of it.
        compared = np.flatnonzero((actual > 0) & (assumed.values > 0))[1:][-real.frequency.per_year :]
        level = actual[compared].sum() / assumed.values[compared].sum() if len(compared) else 1.0
        share = settled(len(real), real)
        values = (1 - share) * level * assumed.values + share * forecast.over(*assumed.span) / felt
        paths = (1 - share) * level * assumed.paths + share * forecast.paths_over(*assumed.ahead) / felt[-1]
        values = np.where(np.isnan(actual), values, actual)
        history = replace(assumed.history, values=values[:known], estimated=bool(np.isnan(actual[:known]).any()))
        return Ledger(history, values[known:], np.where(np.isnan(actual[known:]), paths, actual[known:]))

    def gross(self, measure: Kind) -> Ledger:
        """Give all that it brings, at the hold of the series that it follows until it has a hold of its own."""
        gross = self._gross
        if measure == self.measure:
            return gross
        like = self.real or self.assumed.follows
        other = self.baseline.total(like, measure)
        rates = rate_between(self.baseline.total(like, self.measure), other)
        rates = window(rates, other.history.position(gross.history.start), len(gross.values), rates[-1], rates[-1])
        return gross.with_values(gross.values * rates, gross.paths * rates[-gross.horizon :]).as_measure(measure)

    @cached_property
    def shares_taken(self) -> dict[Source, float]:
        """The share of its amount that each source loses. A total's loss is split by its sources' last year."""
        market, shares = self.market, dict[Source, float]()
        for neighbour, percent in self.assumed.takes:
            if (
                not market.has(neighbour)
                or market.lead(neighbour).start.freq != market.lead(self.assumed.follows).start.freq
            ):
                continue
            sources = [source for source in market.sources_of(neighbour) if source.name not in market.ended]
            weights = np.abs([market.catalogue[source.name].last_year for source in sources]) + 1e-9
            for source, share in zip(sources, ratio(weights, weights.sum()), strict=True):
                shares[source] = shares.get(source, 0) + share * percent / 100
        return shares

    def under_its_real_name(self, schedules: Sequence[Schedule]) -> tuple[Schedule, ...]:
        """Pass the schedules that were typed for its assumed name on to its real figures."""
        if not self.real:
            return tuple(schedules)
        assumed, (owner, game, *_) = self.assumed.name, self.source.keys
        real_names = {
            matching(target(assumed, game)): target(owner, game) if owner else self.real,
            matching(assumed): owner or self.real,
        }
        return tuple(
            schedule.replace(applies_to=real_names.get(matching(schedule.applies_to), schedule.applies_to))
            for schedule in schedules
        )

    def _law_with_its_rates(self, law: Law) -> Law:
        """Give the new property the tax of the series followed, or of its game, where no schedule applies to it."""
        if self.real:
            return law._replace(current=self.under_its_real_name(law.current))
        followed = self.market.sources_of(self.assumed.follows)
        candidates = [*followed, *self.market.register.counted.values()]
        like = next((source for source in candidates if source.keys.game == self.source.keys.game), followed[0])
        by_start = {schedule.start: schedule for schedule in law.of(like.name, like.keys)[::-1]}
        if any(not schedule.start for schedule in law.of(self.source.name, self.source.keys)):
            return law
        borrowed = (schedule.replace(applies_to=self.source.name, deducts=()) for schedule in by_start.values())
        return law._replace(effective=(*law.effective, *borrowed))

    def opened(self, before: Stage) -> Stage:
        def figures(source: Source, measure: Kind) -> Ledger:
            return self.gross(measure) if source == self.source else before.figures(source, measure)

        new = before.new_sources if self.real else (*before.new_sources, NewSource(self.source, self.is_in))
        return before.then(self.assumed.name, figures, new_sources=new, law=self._law_with_its_rates(before.law))

    def taking(self, before: Stage) -> Stage:
        """Take its share from each neighbour. None loses more than it has."""

        def after_loss(source: Source) -> Ledger:
            ledger, share = before.figures(source, self.measure), self.shares_taken[source]
            values = ledger.values - share * np.nan_to_num(self._gross.over(*ledger.span))
            paths = ledger.paths - share * self._gross.paths_over(*ledger.ahead)
            values, paths = np.maximum(values, ledger.values.clip(max=0)), np.maximum(paths, ledger.paths.clip(max=0))
            return ledger.with_values(values, paths)

        return before.then(f"Taken by {self.assumed.name}", moving(before, self.shares_taken, self.measure, after_loss))
