"""What a scenario comes to. Every page, export and command reads slices of this one value."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Scenario, months_after
from forecasting.core.caching import cached_property, remembered
from forecasting.market.forecasts import Progress
from forecasting.market.ledger import Ledger
from forecasting.market.market import Market
from forecasting.market.totals import Subject
from forecasting.projection import changes
from forecasting.projection.baseline import baselines
from forecasting.projection.begun import Begun
from forecasting.projection.new_properties import NewProperty
from forecasting.projection.stage import Stage
from forecasting.series.context import index_by
from forecasting.series.fiscal import months_to_january
from forecasting.series.periods import DAYS_IN_YEAR, label
from forecasting.series.units import Kind

_FEWEST_YEARS = 2  # enough to finish this fiscal year and the next
_FURTHEST_CHANGE = 10  # years ahead, for which a projection still reaches out


def months_ahead_of_dates(market: Market, fiscal_start: int) -> int:
    """Count the months by which periods run ahead of real dates, as where quarters go by fiscal year."""
    return months_to_january(fiscal_start) if market.dataset.series[0].unit.fiscal_quarters else 0


def next_month(market: Market, fiscal_start: int) -> str:
    """Return the first real month in which no source has an actual."""
    return label(pd.Period(market.last_day, "M") + 1 - months_ahead_of_dates(market, fiscal_start))


def next_day(analysis: Analysis, subject: Subject | None = None) -> date:
    """Return the real date after the last actual of any of a subject's sources, or else of the market's."""
    market = analysis.market
    names = market.names_in(subject) if subject else ()
    last = max((market.edited(name).completed.end.end_time.date() for name in names), default=market.last_day)
    return months_after(last + timedelta(days=1), -months_ahead_of_dates(market, analysis.plan.fiscal_start))


@dataclass(frozen=True, eq=False)
class Projection:
    """A scenario only transforms the baseline's paths, so a difference is never simulation noise."""

    unshared: Stage  # each source's own forecast
    baseline: Stage  # with what is known of totals shared down
    scenario: Scenario

    @property
    def market(self) -> Market:
        return self.baseline.market

    @cached_property
    def _months_ahead(self) -> int:
        return months_ahead_of_dates(self.market, self.baseline.fiscal_start)

    @cached_property
    def _dated(self) -> Scenario:
        """The scenario on the data's own calendar."""
        return self.scenario.later_by(self._months_ahead) if self._months_ahead else self.scenario

    @cached_property
    def new_properties(self) -> list[NewProperty]:
        sized = (opening for opening in self._dated.openings if opening.size)
        return [NewProperty(opening, self.baseline, self._dated.effects) for opening in sized]

    @cached_property
    def begun(self) -> Begun:
        return Begun(self.unshared, self.baseline, self._dated, self.new_properties)

    def _steps(self) -> Iterator[Stage]:
        scenario, market = self._dated, self.market
        typed = [override for override in scenario.overrides if market.has(override.series)]
        drivers = index_by((override for override in typed if override.driver), lambda override: override.series)
        values = index_by((override for override in typed if not override.driver), lambda override: override.series)

        yield (stage := self.begun.would_have_been())
        if scenario.growth:
            yield (stage := changes.with_growth_of_drivers(stage, scenario.growth))
        for subject, overrides in drivers.items():
            yield (stage := changes.with_typed_drivers(stage, subject, overrides))
        for new in self.new_properties:
            yield (stage := new.opened(stage))
            yield (stage := new.taking(stage))
        for effect in scenario.effects:
            yield (stage := changes.with_effect(stage, effect))
        # A typed volume comes before hold, which then moves its win. A typed win is final, a total's last of all.
        in_order = sorted(values, key=lambda subject: len(market.names_in(subject)))
        for subject in (subject for subject in in_order if market.measure_of(subject) == "volume"):
            yield (stage := changes.with_typed_values(stage, subject, values[subject]))
        for change in scenario.holds:
            yield (stage := changes.with_hold_change(stage, change))
        for subject in (subject for subject in in_order if market.measure_of(subject) != "volume"):
            yield (stage := changes.with_typed_values(stage, subject, values[subject]))
        if proposed := scenario.law:
            for new in self.new_properties:
                proposed = new.under_its_real_name(proposed)
            yield changes.with_law(stage, proposed, next_month(market, self.baseline.fiscal_start))

    @cached_property
    def steps(self) -> list[Stage]:
        """The stages from what would happen without the scenario to what it assumes, each on top of the last."""
        return list(self._steps())

    @property
    def without(self) -> Stage:
        """The baseline or, once the scenario has begun, what would have been."""
        return self.steps[0]

    @property
    def assumed(self) -> Stage:
        """The stage with all of the scenario's changes applied to `without`, in the past too."""
        return self.steps[-1]

    @cached_property
    def expected(self) -> Stage:
        """The actuals, and then the scenario's forecast."""
        return self.begun.with_actuals(self.assumed)

    def has_begun(self, subject: Subject) -> bool:
        return not self.begun.sources.isdisjoint(self.market.sources_of(subject))

    def ledger(self, subject: Subject, measure: Kind | None = None) -> Ledger:
        """Return a subject's actuals and forecast, in its own measure unless another is asked for."""
        return self.expected.ledger(subject, measure)

    def prepare(
        self, subject: Subject, measure: Kind | None = None, progress: Progress = lambda done, count: None
    ) -> None:
        """Forecast all that a subject needs, and tell `progress` how it goes."""
        self.market.check_addable(subject)
        names = self.unshared.series_behind(self.market.sources_of(subject), measure or self.market.measure_of(subject))
        self.unshared.forecasts.prepare(names, progress)


def years_needed(analysis: Analysis) -> int:
    """Count the years that cover the horizon, and a whole fiscal year after any scenario's last change begins."""
    market, scenarios = analysis.market, analysis.plan.scenarios
    starts = [change.start for scenario in scenarios for change in scenario.changes]
    starts += [date.fromisoformat(f"{law.start}-01") for scenario in scenarios for law in scenario.law if law.start]
    furthest = ceil((max(starts, default=market.last_day) - market.last_day).days / DAYS_IN_YEAR) + 1
    horizon = ceil(analysis.horizon / market.lead(analysis.subject).frequency.per_year)
    return max(_FEWEST_YEARS, horizon, min(furthest, _FURTHEST_CHANGE))


def project(analysis: Analysis, scenario: Scenario | None = None, years: int | None = None) -> Projection:
    """Project every source's volume, hold, win and tax under a scenario, by default the official one.

    `years` is how far it reaches beyond the last actual. A longer reach changes no figure of a shorter one.
    """
    plan = analysis.plan
    years = years or years_needed(analysis)
    stages = baselines(analysis.inputs, years, plan.fiscal_start, plan.hold, plan.hold_deviation, plan.law)
    return _projection(*stages, scenario or plan.official)


_projection = remembered(12)(Projection)
