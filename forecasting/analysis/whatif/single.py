"""The baseline and the scenarios of one series."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from datetime import date
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from forecasting.analysis import openings
from forecasting.analysis.analysis import Analysis
from forecasting.analysis.counterfactual import Counterfactual, Rewinder, Trace
from forecasting.analysis.measures import fit_of_win, hold_ahead, hold_of, obstacle
from forecasting.analysis.methods import model_of
from forecasting.analysis.own import final_fit, ledger_of, planning_horizon
from forecasting.analysis.scope import as_felt, holds_opening, share_taken, touches
from forecasting.analysis.summing import sum_of
from forecasting.analysis.taxing import Sources, lack_of_law, taxed
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.base import Fit
from forecasting.planning.effects import multipliers, strength, with_effect
from forecasting.planning.hold import Hold, hold_in, to_volume, to_win
from forecasting.planning.ledger import Begun, Ledger, ratio
from forecasting.planning.scenario import BASELINE, Effect, Opening, Override, Scenario
from forecasting.series.keys import Keys
from forecasting.series.periods import is_label, parse_period
from forecasting.structural.drivers import with_driver_values

SO_FAR = "Actuals against assumed"
Progress = Callable[[int, int], object]  # is told how many series are done, of how many


def baseline(analysis: Analysis, horizon: int | None = None) -> Ledger:
    """The one forecast of a series or a total, which every page, export and command shows."""
    if len(analysis.names) == 1:
        return ledger_of(final_fit(analysis), horizon or planning_horizon(analysis))
    return sum_of(analysis.replace(horizon=horizon or analysis.horizon)).ledger.head(horizon)


@dataclass(frozen=True, eq=False)
class WhatIf:
    """Scenarios only transform a baseline's paths, so a difference is never simulation noise."""

    analysis: Analysis
    base: Ledger
    _: KW_ONLY
    whole: Analysis | None = None  # with every series, where `analysis` has only one
    is_part: bool = False  # of a total, so that its paths correlate with the other parts'
    opens: str = ""  # the new property that it stands for, and whose baseline is nothing
    # The rest are set by `without`.
    real: "WhatIf | None" = None  # with the actuals, where `base` is what would have happened instead
    counterfactual: Counterfactual | None = None
    hold_start: date | None = None
    as_assumed: bool = False  # a scenario's past is then what it assumes, and not the actuals

    @property
    def everything(self) -> Analysis:
        return self.whole or self.analysis

    @property
    def fit(self) -> Fit:
        return final_fit(self.analysis)

    def _with(self, **changes: Any) -> Self:
        """Equal ones are one object, so that what they have worked out outlives a slider's move."""
        return _shared(type(self), **({each.name: getattr(self, each.name) for each in fields(self)} | changes))

    @cached_property
    def _bare(self) -> Self:
        return self._with(analysis=_bare(self.analysis), whole=self.whole and _bare(self.whole))

    def ledger(self, scenario: Scenario = BASELINE) -> Ledger:
        """The actuals, and then the scenario's forecast. With no scenario, the forecast that every page shows."""
        return self.without(scenario).applied(scenario)

    def scenarios(self) -> dict[str, Ledger]:
        """The baseline first. Scenarios that have begun have other baselines, each listed before its first."""
        worlds = [(each, self.without(each)) for each in self.analysis.plan.scenarios]
        is_shown = not worlds or not all(world.real for _, world in worlds)
        ledgers = {BASELINE.name: _applied(self._bare, BASELINE)} if is_shown else {}
        baselines = list(ledgers.values())
        for scenario, world in sorted(worlds, key=lambda pair: bool(pair[1].real)):
            own = _applied(world, scenario)
            if world.real:
                usual = _applied(world, BASELINE)
                if not any(_are_alike(usual, each) for each in baselines):
                    name = f"{BASELINE.name} without “{scenario.name}”" if baselines else BASELINE.name
                    ledgers[name], baselines = Begun.between(usual, usual, usual), [*baselines, usual]
                own = Begun.between(own, usual, _applied(world.assuming, scenario))
            ledgers[scenario.name] = own
        return ledgers

    def steps(self, scenario: Scenario) -> list[tuple[str, Ledger]]:
        """From the baseline to the scenario, each step on top of the last."""
        world, own = self.without(scenario), {self.analysis.name, *self.analysis.names, *self._inner}
        effects = [each for each in scenario.effects if world.is_touched_by(each)]
        opened = [each for each in scenario.openings if world.is_touched_by(each)]
        overrides = [each for each in scenario.overrides if each.series in own]
        stages: list[tuple[str, Mapping[str, object]]] = [
            ("Drivers", {"overrides": [each for each in overrides if each.driver]}),
            *((each.name, {"effects": effects[:count]}) for count, each in enumerate(effects, 1)),
            *world._opening_stages(opened),
            ("Typed values", {"overrides": overrides}),
            (f"Hold {scenario.hold_change:+g} points", {"hold_change": scenario.hold_change * self.uses_hold}),
            ("Tax law", {"law": scenario.law * (self.analysis.plan.measure == "tax")}),
        ]
        so_far, steps = BASELINE, [(BASELINE.name, world.applied(BASELINE))]
        for name, change in stages:
            if (further := so_far.replace(**change)) != so_far:
                so_far = further
                steps.append((name, world.assuming.applied(further)))
        return [*steps, (SO_FAR, world.applied(scenario))] if world.real else steps

    def _opening_stages(self, opened: Sequence[Opening]) -> Iterator[tuple[str, Mapping[str, object]]]:
        for at, each in enumerate(opened):
            if any(part.holds(each) for part in self.parts.values()):
                yield each.name, {"openings": [*opened[:at], each.replace(takes=())]}
            if any(part.share_taken(each) for part in self.parts.values()):
                yield f"Taken by {each.name}", {"openings": opened[: at + 1]}

    @property
    def parts(self) -> "Mapping[str, WhatIf]":
        """Each source by name. After `without`, a total's include the scenario's new properties."""
        return {self.base.history.name: self}

    def changed_part(self, name: str, scenario: Scenario) -> Ledger:
        return self.changed(scenario)

    @property
    def keys(self) -> Keys:
        name, catalogue = self.base.history.name, self.everything.catalogue
        return catalogue[name].keys if name in catalogue.dataset else self.base.history.keys

    def is_touched_by(self, change: Effect | Opening) -> bool:
        if isinstance(change, Effect):
            return bool(self._felt([change]))
        return self.holds(change) or bool(self.share_taken(change))

    def _felt(self, effects: Sequence[Effect]) -> list[Effect]:
        return [felt for each in effects if (felt := as_felt(self.everything, each, self.base.history.name))]

    def holds(self, opening: Opening) -> bool:
        if self.opens:
            return self.opens == opening.name
        return holds_opening(self.everything, opening, self.base.history.name)

    def share_taken(self, opening: Opening) -> float:
        return 0.0 if self.opens else share_taken(self.everything, opening, self.base.history.name)

    def gross(self, opening: Opening, scenario: Scenario) -> Ledger:
        """A new property's own amounts, over this one's periods."""
        name = openings.real_figures(self.everything, opening) or opening.name
        effects = [each for each in scenario.effects if touches(self.everything, each, name)]
        return openings.gross(self.everything, opening, effects, self.base)

    def without(self, scenario: Scenario, progress: Progress = lambda done, count: None) -> Self:
        """With the baseline that the scenario applies to: what would have happened, if it has begun."""
        if self.real:
            return self
        if scenario not in self._worlds:
            self._worlds[scenario] = self._bare._without(scenario, progress)
        return self._worlds[scenario]

    @cached_property
    def _worlds(self) -> dict[Scenario, Self]:
        return {}

    def _without(self, scenario: Scenario, progress: Progress) -> Self:
        history, changes = self.base.history, dict[str, Any]()
        if own := [each for each in scenario.openings if openings.real_figures(self.everything, each) == history.name]:
            changes = {"base": openings.blank(self.base, history.name, self.keys), "opens": own[0].name}
        elif traces := [each for each in self._traces(scenario) if each.touched.any()]:
            series, model = (
                self.analysis.series.completed.head(len(history)),
                model_of(self.analysis.tuning, self.analysis.method),
            )
            found = Rewinder(model, series, self.base.horizon, self.is_part).without(traces)
            changes = {"base": found.ledger, "counterfactual": found}
        if scenario.hold_change and self.uses_hold and scenario.hold_start and self._is_past(scenario.hold_start):
            changes["hold_start"] = scenario.hold_start
        return self._with(real=self, **changes) if changes else self

    def _is_past(self, day: date) -> bool:
        return day <= self._last_day

    @cached_property
    def _last_day(self) -> date:
        return self.base.history.end.end_time.date()

    def _traces(self, scenario: Scenario) -> Iterator[Trace]:
        span = self.base.history.start, len(self.base.history)
        for effect in self._felt(scenario.effects):
            if self._is_past(effect.start):
                yield Trace(strength(effect, *span) > 0, multipliers(effect, *span))
        for opening in filter(self.is_touched_by, scenario.openings):
            if self._is_past(start := openings.as_opened(self.everything, opening).start):
                amounts = np.nan_to_num(self.gross(opening, scenario).history.values)
                is_open = strength(Effect(name=opening.name, start=start, size=0), *span) > 0
                yield Trace(is_open, taken=(self.share_taken(opening) - self.holds(opening)) * amounts)

    @property
    def assuming(self) -> Self:
        return self._with(as_assumed=True) if self.real else self

    def applied(self, scenario: Scenario) -> Ledger:
        """On this baseline, in the plan's measure."""
        if scenario == BASELINE and self.real and not self.as_assumed:
            return self.assuming.applied(scenario)
        own = self.changed(scenario)
        if self.analysis.plan.measure in ("series", own.history.unit.kind):
            return own
        if reason := obstacle(self.analysis) or lack_of_law(self.analysis, self.analysis.names):
            raise InputError(reason)
        measured = self._measured(own, scenario)
        if self.analysis.plan.measure == "tax":
            measured = taxed(self.analysis, scenario, measured, self._sources(scenario, measured), self._as_paid)
        return replace(measured, source=own)

    @property
    def _as_paid(self) -> int | None:
        """The past periods in which the tax paid stands, if not all: it was not paid on what might have been."""
        if not (self.real and self.as_assumed):
            return None
        own, real = self.base.history.values, self.real.base.history.values
        differs = np.flatnonzero(np.abs(own[-len(real) :] - real[-len(own) :]) > 0) + max(len(own) - len(real), 0)
        holds = [self._periods_before(each.hold_start) for each in self.parts.values() if each.hold_start]
        return min([*differs[:1].tolist(), *holds], default=None)

    def sources(self, scenario: Scenario, win: Ledger) -> Sources:
        """What the scenario's `win` is made of, its new properties included, for the tax and the estimate."""
        return self.without(scenario)._sources(scenario, win)

    def _sources(self, scenario: Scenario, win: Ledger) -> Sources:
        return Sources({self.analysis.name: win.history.keys}, lambda _: win)

    @property
    def uses_hold(self) -> bool:
        return self.analysis.plan.measure in ("win", "tax") and self.base.history.unit.kind == "volume"

    def changed(self, scenario: Scenario) -> Ledger:
        """In the series' own measure: drivers, then effects, new properties, and typed values."""
        ledger = self._driven(self.base, scenario)
        for effect in () if self.opens else self._felt(scenario.effects):
            ledger = with_effect(ledger, effect)
        for opening in filter(self.is_touched_by, scenario.openings):
            gross, net = self.gross(opening, scenario), self.holds(opening) - self.share_taken(opening)
            ledger = gross if self.opens else _plus(ledger, net * gross.values, net * gross.paths)
        if self.real and not self.as_assumed:
            ledger = replace(ledger, history=self.real.base.history)
        return self._typed_over(self._with_typed_parts(ledger, scenario), scenario)

    @cached_property
    def _inner(self) -> set[str]:
        """The parts of a total in the file."""
        name = self.base.history.name
        return self.everything.catalogue.contained_in(name) if name in self.everything.dataset else set()

    def _with_typed_parts(self, ledger: Ledger, scenario: Scenario) -> Ledger:
        """A total in the file moves by as much as the values typed for its parts move those."""
        history, untyped = ledger.history, scenario.replace(overrides=())
        typed = {each.series for each in scenario.overrides} & self._inner if scenario.overrides else set()
        for name in sorted(typed.difference(*map(self.everything.catalogue.contained_in, typed))):
            alone = self.everything.alone(name)
            part = WhatIf(alone, baseline(alone), whole=self.everything).without(scenario)
            own, usual = part.changed(scenario), part.changed(untyped)
            moved = pd.Series(own.point - usual.point, own.forecast.periods) * own.history.unit.scale
            change = moved.reindex(ledger.forecast.periods, fill_value=0).to_numpy() / history.unit.scale
            ledger = Ledger(history, ledger.point + change, ledger.paths + change)
        return ledger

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

    @cached_property
    def hold(self) -> Hold:
        """As the win's own forecast implies it. Once a change in it has begun, as it was before."""
        hold, analysis = hold_of(self.analysis), self.analysis
        if win := fit_of_win(self.everything, analysis.name):
            hold = hold_ahead(hold, self.fit, win, self.base.horizon, self.is_part)
        if hold.actual is None or not (self.real or self.opens):
            return hold
        hold = hold._replace(paths=None)  # they belong to the real baseline's paths
        if self.hold_start and (known := self._periods_before(self.hold_start)):
            before = hold_in(analysis.series.head(known), analysis.member(analysis.hold_source(analysis.name)))
            hold = before._replace(actual=hold.actual)
        # A closed period has no hold, but would have had one.
        return hold._replace(actual=np.where(analysis.series.values == 0, hold.mean, hold.past(analysis.series)))

    def _periods_before(self, day: date) -> int:
        return max(self.base.history.position(pd.Period(day, self.base.history.start.freq)), 0)

    def _measured(self, own: Ledger, scenario: Scenario) -> Ledger:
        """As volume or as win, whichever the plan needs."""
        if self.analysis.plan.measure == "volume":
            return to_volume(own, self.hold)
        if not self.uses_hold:
            return own
        hold, change = self.hold, scenario.hold_change / 100
        if self.hold_start and (self.as_assumed or hold.typed):
            is_since = np.arange(len(own.history)) >= self._periods_before(self.hold_start)
            hold = hold._replace(actual=np.where(is_since, hold.mean + change, hold.past(own.history)))
        return to_win(own, hold, change)


def _plus(ledger: Ledger, values: Floats, paths: Floats) -> Ledger:
    """No more is taken than it has."""
    return ledger.with_values(
        np.maximum(ledger.values + values, ledger.values.clip(max=0)),
        np.maximum(ledger.paths + paths, ledger.paths.clip(max=0)),
    )


def _are_alike(one: Ledger, other: Ledger) -> bool:
    return np.allclose(one.values, other.values, rtol=1e-9, atol=0, equal_nan=True)


def _bare(analysis: Analysis) -> Analysis:
    return analysis.without_records().with_plan(scenarios=())


_shared: Callable[..., Any] = lru_cache(maxsize=128)(lambda kind, **given: kind(**given))
_applied = lru_cache(maxsize=12)(lambda planned, scenario: planned.applied(scenario))
