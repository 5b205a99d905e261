"""An analysis' baseline and its scenarios, in the measure that the plan asks for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from forecasting.adjustment.drivers import with_driver_values
from forecasting.analysis.analysis import Analysis
from forecasting.analysis.measures import hold_of, obstacle
from forecasting.analysis.own import final_fit, ledger_of, planning_horizon
from forecasting.analysis.summing import Sum, sum_of
from forecasting.analysis.taxing import Sources, lack_of_law, taxed
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.base import Fit
from forecasting.planning.effects import multipliers
from forecasting.planning.hold import Hold, to_volume, to_win
from forecasting.planning.ledger import Ledger, in_proportion, ratio
from forecasting.planning.scenario import BASELINE, Override, Scenario
from forecasting.series.periods import is_label, parse_period


def baseline(analysis: Analysis, horizon: int | None = None) -> Ledger:
    """The one forecast of a series or a total, which every page, export and command shows."""
    if len(analysis.names) == 1:
        return ledger_of(final_fit(analysis), horizon or planning_horizon(analysis))
    return sum_of(analysis.replace(horizon=horizon or analysis.horizon)).ledger.head(horizon)


@dataclass(frozen=True, eq=False)
class WhatIf:
    """Scenarios only transform the baseline's paths: nothing is refitted or redrawn, so a difference is the effect."""

    analysis: Analysis
    base: Ledger

    @cached_property
    def hold(self) -> Hold:
        return hold_of(self.analysis)

    @property
    def fit(self) -> Fit:
        return final_fit(self.analysis)

    def ledger(self, scenario: Scenario = BASELINE) -> Ledger:
        own = self.changed(scenario)
        if self.analysis.plan.measure in ("series", own.history.unit.kind):
            return own
        if reason := obstacle(self.analysis) or lack_of_law(self.analysis, self.analysis.names):
            raise InputError(reason)
        measured = self._measured(own, scenario)
        if self.analysis.plan.measure == "tax":
            measured = taxed(self.analysis, scenario, measured, self.sources(scenario, measured))
        return replace(measured, source=own)

    def sources(self, scenario: Scenario, win: Ledger) -> Sources:
        """What the scenario's `win` is made of, for the tax and the estimate."""
        return Sources({self.analysis.name: win.history.keys}, lambda _: win)

    def scenarios(self) -> dict[str, Ledger]:
        return {each.name: self.ledger(each) for each in (BASELINE, *self.analysis.plan.scenarios)}

    def steps(self, scenario: Scenario) -> list[tuple[str, Ledger]]:
        """From the baseline to the scenario, each step on top of the last."""
        own = {self.analysis.name, *self.analysis.names}
        effects = [each for each in scenario.effects if not each.series or each.series in own]
        overrides = [each for each in scenario.overrides if each.series in own]
        stages: list[tuple[str, Mapping[str, object]]] = [
            ("Drivers", {"overrides": [each for each in overrides if each.driver]}),
            *((each.name, {"effects": effects[:count]}) for count, each in enumerate(effects, 1)),
            ("Typed values", {"overrides": overrides}),
            (f"Hold {scenario.hold_change:+g} points", {"hold_change": scenario.hold_change * self.uses_hold}),
            ("Tax law", {"law": scenario.law * (self.analysis.plan.measure == "tax")}),
        ]
        so_far, steps = BASELINE, [(BASELINE.name, self.ledger())]
        for name, change in stages:
            if (further := so_far.replace(**change)) != so_far:
                so_far = further
                steps.append((name, self.ledger(further)))
        return steps

    @property
    def uses_hold(self) -> bool:
        return self.analysis.plan.measure in ("win", "tax") and self.base.history.unit.kind == "volume"

    def changed(self, scenario: Scenario) -> Ledger:
        """In the series' own measure: drivers, then effects, and then typed values."""
        ledger, history = self._driven(self.base, scenario), self.base.history
        for effect in scenario.effects:
            if effect.series in ("", history.name):
                ledger = ledger.times(multipliers(effect, history.end + 1, ledger.horizon))
        return self._typed_over(ledger, scenario)

    def _overrides(self, scenario: Scenario) -> list[Override]:
        return [each for each in scenario.overrides if each.series == self.base.history.name]

    def _driven(self, ledger: Ledger, scenario: Scenario) -> Ledger:
        if not (given := [(each.driver, each.period, each.value) for each in self._overrides(scenario) if each.driver]):
            return ledger
        source = self.fit.source.completed
        usual, point = (
            self.fit.forecast(ledger.horizon, each).point for each in (source, with_driver_values(source, given))
        )
        change = (point - usual) * ratio(ledger.point, usual)
        return Ledger(ledger.history, ledger.point + change, ledger.paths + change)

    def _typed_over(self, ledger: Ledger, scenario: Scenario) -> Ledger:
        history = ledger.history
        typed: Floats = np.full(ledger.horizon, np.nan)
        for override in self._overrides(scenario):
            step = history.position(parse_period(override.period, history.start)) - len(history)
            if not override.driver and 0 <= step < len(typed) and is_label(override.period, history.start):
                typed[step] = override.value
        if (kept := np.isnan(typed)).all():
            return ledger
        return Ledger(history, np.where(kept, ledger.point, typed), np.where(kept, ledger.paths, typed))

    def _measured(self, own: Ledger, scenario: Scenario) -> Ledger:
        """As volume or as win, whichever the plan needs."""
        if self.analysis.plan.measure == "volume":
            return to_volume(own, self.hold)
        return to_win(own, self.hold, scenario.hold_change / 100) if self.uses_hold else own


@dataclass(frozen=True, eq=False)
class TotalWhatIf(WhatIf):
    """Effects, hold and tax are worked for each member, and only then added."""

    summed: Sum

    @property
    def fit(self) -> Fit:
        return self.summed.fit

    @cached_property
    def _parts(self) -> dict[str, WhatIf]:
        return {name: WhatIf(self.analysis.alone(name), each.ledger) for name, each in self.summed.members.items()}

    def _changed_part(self, scenario: Scenario) -> Callable[[str], Ledger]:
        whole = self.analysis.name
        effects = [each.replace(series="") if each.series == whole else each for each in scenario.effects]
        shared = scenario.replace(effects=effects)
        return lambda name: self._parts[name].changed(shared)

    def _plain(self, scenario: Scenario) -> Ledger:
        moves = scenario.effects or scenario.overrides
        return self.summed.add_up(self._changed_part(scenario)) if moves else self.summed.plain

    def changed(self, scenario: Scenario) -> Ledger:
        return self._typed_over(self._driven(self.summed.adjusted(self._plain(scenario)), scenario), scenario)

    def _measured_part(self, scenario: Scenario) -> Callable[[str], Ledger]:
        changed = self._changed_part(scenario)
        return lambda name: self._parts[name]._measured(changed(name), scenario)

    def _measured(self, own: Ledger, scenario: Scenario) -> Ledger:
        if self.analysis.hold_source(self.analysis.name):  # the user chose one for the total
            return super()._measured(own, scenario)
        return in_proportion(self.summed.add_up(self._measured_part(scenario)), self._plain(scenario), own)

    def sources(self, scenario: Scenario, win: Ledger) -> Sources:
        members, measured = self.summed.members, self._measured_part(scenario)
        plain = self._plain(scenario) if self.analysis.hold_source(self.analysis.name) else None

        def part(name: str) -> Ledger:
            if plain:  # with one hold for all, each has its share of the volume
                return in_proportion(self.summed.add_up(self._changed_part(scenario), [name]), plain, win)
            return measured(name).times(np.zeros(1)) if members[name].is_gone else measured(name)

        return Sources({name: self.analysis.catalogue[name].keys for name in members}, part)


def measurable(analysis: Analysis) -> tuple[Analysis, str]:
    """As it is or else measured in the series itself, with a note of why."""
    if reason := obstacle(analysis) or lack_of_law(analysis, analysis.names):
        return analysis.with_plan(measure="series"), f"These figures are not {analysis.plan.measure}. {reason}"
    return analysis, ""


def what_if(analysis: Analysis) -> WhatIf:
    if len(analysis.names) == 1:
        return WhatIf(analysis, baseline(analysis))
    summed = sum_of(analysis)
    return TotalWhatIf(analysis, summed.ledger, summed)
