"""An analysis' baseline and its scenarios, in the measure that the plan asks for."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forecasting.adjustment.drivers import with_driver_values
from forecasting.analysis import methods
from forecasting.analysis.analysis import Analysis
from forecasting.analysis.measures import hold_of, obstacle
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.base import MAX_HORIZON, Fit, fitted
from forecasting.planning.effects import multipliers
from forecasting.planning.hold import Hold, to_volume, to_win
from forecasting.planning.ledger import Ledger, completed
from forecasting.planning.plan import BASELINE, Effect, Override, Scenario
from forecasting.planning.tax import to_tax
from forecasting.series.periods import is_label, parse_period


def planning_fit(analysis: Analysis) -> Fit:
    return fitted(methods.chosen(analysis), completed(analysis.series))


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
        return hold_of(self.analysis)

    def ledger(self, scenario: Scenario = BASELINE) -> Ledger:
        return self._measured([self.base, *(ledger for _, ledger in self._changes(scenario))][-1], scenario.hold_change)

    def scenarios(self) -> dict[str, Ledger]:
        return {each.name: self.ledger(each) for each in (BASELINE, *self.analysis.plan.scenarios)}

    def steps(self, scenario: Scenario) -> list[tuple[str, Ledger]]:
        """From the baseline to the scenario, each step on top of the last."""
        steps = [
            (name, self._measured(ledger)) for name, ledger in [(BASELINE.name, self.base), *self._changes(scenario)]
        ]
        if scenario.hold_change and self.uses_hold:
            steps.append((f"Hold {scenario.hold_change:+g} points", self.ledger(scenario)))
        return steps

    @property
    def uses_hold(self) -> bool:
        return self.analysis.plan.measure in ("win", "tax") and self.base.history.unit.kind == "volume"

    def _changes(self, scenario: Scenario) -> list[tuple[str, Ledger]]:
        """Each on top of the last: drivers, effects, and then typed values."""
        ledger, history, changes = self.base, self.base.history, []
        own = [override for override in scenario.overrides if override.series == history.name]
        if given := [(each.driver, each.period, each.value) for each in own if each.driver]:
            fit = planning_fit(self.analysis)
            point = fit.forecast(ledger.horizon, with_driver_values(fit.source, given)).point
            ledger = Ledger(history, point, ledger.paths + (point - ledger.point))
            changes.append(("Drivers", ledger))
        for effect in scenario.effects:
            if effect.series in ("", history.name, *self.analysis.names):
                ledger = ledger.times(self._multipliers(effect))
                changes.append((effect.name, ledger))
        typed = self._typed([each for each in own if not each.driver])
        if not (kept := np.isnan(typed)).all():
            ledger = Ledger(history, np.where(kept, ledger.point, typed), np.where(kept, ledger.paths, typed))
            changes.append(("Typed values", ledger))
        return changes

    def _multipliers(self, effect: Effect) -> Floats:
        history = self.base.history
        whole = multipliers(effect, history.end + 1, self.base.horizon)
        return whole if effect.series in ("", history.name) else 1 + self._share(effect.series) * (whole - 1)

    def _typed(self, overrides: list[Override]) -> Floats:
        """By forecast period, NaN where nothing is typed."""
        history, typed = self.base.history, np.full(self.base.horizon, np.nan)
        for override in overrides:
            step = history.position(parse_period(override.period, history.start)) - len(history)
            if 0 <= step < len(typed) and is_label(override.period, history.start):
                typed[step] = override.value
        return typed

    def _share(self, member: str) -> Floats:
        """Of a total's baseline, by the member's own forecast."""
        history, alone = self.base.history, self.analysis.alone(member)
        own = fitted(methods.chosen(alone), alone.series.head(alone.series.position(history.end) + 1))
        point = own.forecast(self.base.horizon).point * own.source.unit.scale / history.unit.scale
        return point / np.where(self.base.point == 0, np.inf, self.base.point)

    def _measured(self, ledger: Ledger, hold_change: float = 0.0) -> Ledger:
        analysis, plan = self.analysis, self.analysis.plan
        if reason := obstacle(analysis):
            raise InputError(reason)
        if plan.measure == ledger.history.unit.kind:
            return ledger
        if plan.measure == "volume":
            return to_volume(ledger, self.hold)
        if self.uses_hold:
            ledger = to_win(ledger, self.hold, hold_change / 100)
        return to_tax(ledger, plan.brackets, plan.fiscal_start) if plan.measure == "tax" else ledger


def measurable(analysis: Analysis) -> tuple[Analysis, str]:
    """As it is or else measured in the series itself, with a note of why."""
    if reason := obstacle(analysis):
        return analysis.with_plan(measure="series"), f"These figures are not {analysis.plan.measure}. {reason}"
    return analysis, ""


def what_if(analysis: Analysis) -> WhatIf:
    return WhatIf(analysis, baseline(analysis))
