"""An analysis' baseline and its scenarios, in the measure that the plan asks for."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from forecasting.analysis import Analysis
from forecasting.arrays import Floats
from forecasting.caching import cached_property
from forecasting.drivers import with_driver_values
from forecasting.errors import InputError
from forecasting.hierarchy import is_several_properties
from forecasting.models.base import MAX_HORIZON, Fit, fitted
from forecasting.periods import parse_period
from forecasting.planning.effects import multipliers
from forecasting.planning.ledger import Ledger, completed
from forecasting.planning.money import Hold, hold_in, to_tax, to_win
from forecasting.planning.plan import BASELINE, Scenario


def planning_fit(analysis: Analysis) -> Fit:
    return fitted(analysis.models[analysis.method], completed(analysis.series))


def planning_horizon(analysis: Analysis) -> int:
    """Enough to finish this fiscal year and the next."""
    per_year = analysis.series.frequency.per_year
    return min(max(analysis.horizon, 2 * per_year + 2 * (per_year > 12)), MAX_HORIZON)


@lru_cache(maxsize=8)
def _ledger(fit: Fit, horizon: int) -> Ledger:
    forecast = fit.forecast(horizon)
    return Ledger.of(fit.source, forecast.point, forecast.paths)


def baseline(analysis: Analysis, horizon: int | None = None) -> Ledger:
    return _ledger(planning_fit(analysis), horizon or planning_horizon(analysis))


@dataclass(frozen=True, eq=False)
class WhatIf:
    """Scenarios only transform the baseline's paths: nothing is refitted or redrawn, so a difference is the effect."""

    analysis: Analysis
    base: Ledger

    @cached_property
    def hold(self) -> Hold:
        analysis, plan = self.analysis, self.analysis.plan
        source = analysis.hold_source(analysis.name)
        if source not in analysis.dataset:
            return Hold(plan.hold / 100, plan.hold_deviation / 100)
        return hold_in(analysis.series, analysis.member(source))

    def ledger(self, scenario: Scenario = BASELINE) -> Ledger:
        return self._measured([self.base, *(ledger for _, ledger in self._changes(scenario))][-1], scenario.hold_change)

    def scenarios(self) -> dict[str, Ledger]:
        return {each.name: self.ledger(each) for each in (BASELINE, *self.analysis.plan.scenarios)}

    def steps(self, scenario: Scenario) -> list[tuple[str, Ledger]]:
        """From the baseline to the scenario, each step on top of the last."""
        steps = [
            (name, self._measured(ledger)) for name, ledger in [(BASELINE.name, self.base), *self._changes(scenario)]
        ]
        if scenario.hold_change and self._uses_hold:
            steps.append((f"Hold {scenario.hold_change:+g} points", self.ledger(scenario)))
        return steps

    @property
    def _uses_hold(self) -> bool:
        return self.analysis.plan.measure != "series" and self.base.history.unit.kind == "volume"

    def _changes(self, scenario: Scenario) -> list[tuple[str, Ledger]]:
        ledger, history, changes = self.base, self.base.history, []
        own = [override for override in scenario.overrides if override.series == history.name]
        if any(override.driver for override in own):
            fit = planning_fit(self.analysis)
            driven = fit.source
            for driver in driven.drivers:
                given = {
                    parse_period(each.period, history.start): each.value for each in own if each.driver == driver.name
                }
                driven = with_driver_values(
                    driven, driver.name, {at: value for at, value in given.items() if at > history.end}
                )
            change = fit.forecast(ledger.horizon, driven).point - ledger.point
            ledger = replace(ledger, point=ledger.point + change, paths=ledger.paths + change)
            changes.append(("Drivers", ledger))
        for effect in scenario.effects:
            if effect.series in ("", history.name):
                ledger = ledger.times(multipliers(effect, history.end + 1, ledger.horizon))
                changes.append((effect.name, ledger))
            elif effect.series in self.analysis.names:
                ledger = ledger.times(
                    1 + self._share(effect.series) * (multipliers(effect, history.end + 1, ledger.horizon) - 1)
                )
                changes.append((effect.name, ledger))
        typed = np.full(ledger.horizon, np.nan)
        for override in own:
            if not override.driver and 0 <= (
                at := history.position(parse_period(override.period, history.start)) - len(history)
            ) < len(typed):
                typed[at] = override.value
        if not (kept := np.isnan(typed)).all():
            changes.append(
                (
                    "Typed values",
                    Ledger(history, np.where(kept, ledger.point, typed), np.where(kept, ledger.paths, typed)),
                )
            )
        return changes

    def _share(self, member: str) -> Floats:
        """Of a total's baseline, by the member's own forecast."""
        history, alone = self.base.history, self.analysis.alone(member)
        own = fitted(alone.models[alone.method], alone.series.head(alone.series.position(history.end) + 1))
        point = own.forecast(self.base.horizon).point * own.source.unit.scale / history.unit.scale
        return point / np.where(self.base.point == 0, np.inf, self.base.point)

    def _measured(self, ledger: Ledger, hold_change: float = 0.0) -> Ledger:
        analysis, plan = self.analysis, self.analysis.plan
        if plan.measure != "series" and not ledger.history.unit.adds_up:
            raise InputError(
                f"{analysis.name} is a {ledger.history.unit.kind}, so it has no win or tax. "
                "Choose a series of volume or win."
            )
        if self._uses_hold:
            ledger = to_win(ledger, self.hold, hold_change / 100)
        if plan.measure != "tax":
            return ledger
        if len(analysis.names) > 1 or is_several_properties(analysis.dataset, analysis.name):
            raise InputError(
                "Tax brackets apply to each property, not to a total of several. "
                "Choose one property, or see the Portfolio page, which taxes each and adds them up."
            )
        return to_tax(ledger, plan.brackets, plan.fiscal_start)


def what_if(analysis: Analysis) -> WhatIf:
    return WhatIf(analysis, baseline(analysis))
