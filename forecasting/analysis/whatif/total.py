"""The scenarios of a total, which are worked for each member and then added."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Self

import numpy as np

from forecasting.analysis import openings
from forecasting.analysis.summing import Sum
from forecasting.analysis.taxing import Sources
from forecasting.analysis.whatif.single import Progress, WhatIf
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.base import Fit
from forecasting.planning.ledger import Ledger, add_up, in_proportion
from forecasting.planning.scenario import BASELINE, Effect, Opening, Scenario


@dataclass(frozen=True, eq=False)
class TotalWhatIf(WhatIf):
    """Effects, hold and tax are worked for each member, and only then added."""

    summed: Sum
    others: tuple[WhatIf, ...] = ()  # parts that stand in for members, or are new

    @property
    def fit(self) -> Fit:
        return self.real.fit if self.real else self.summed.fit

    @cached_property
    def _members(self) -> dict[str, WhatIf]:
        if isinstance(self.real, TotalWhatIf):
            return self.real._members
        analysis, members = self.analysis, self.summed.members.items()
        return {name: WhatIf(analysis.alone(name), each.ledger, whole=analysis, is_part=True) for name, each in members}

    @cached_property
    def parts(self) -> Mapping[str, WhatIf]:
        return self._members | {
            each.base.history.name: each.assuming if self.as_assumed else each for each in self.others
        }

    def is_touched_by(self, change: Effect | Opening) -> bool:
        if isinstance(change, Effect) and self.analysis.name in change.series:
            return True
        return any(part.is_touched_by(change) for part in self.parts.values())

    def _for_parts(self, scenario: Scenario) -> Scenario:
        if not any(self.analysis.name in each.series for each in scenario.effects):
            return scenario
        effects = [each.replace(series=()) if self.analysis.name in each.series else each for each in scenario.effects]
        return scenario.replace(effects=effects)

    def _without(self, scenario: Scenario, progress: Progress) -> Self:
        if scenario == BASELINE:
            return self
        members, shared = self.summed.members, self._for_parts(scenario)
        trading = [part for name, part in self._members.items() if not members[name].is_gone]
        begun: tuple[WhatIf, ...] = ()
        for done, part in enumerate(trading, 1):
            if (other := part._without(shared, progress)) is not part:
                begun += (other,)
                progress(done, len(trading))
        new = tuple(self._new_part(each) for each in scenario.openings if self._gains(each, begun))
        if not begun:
            return self._with(others=new) if new else self
        is_old = any(each.counterfactual and each.counterfactual.is_old for each in begun)
        if filed := self.summed.filed:
            filed = WhatIf(self.analysis.alone(filed.history.name), filed, whole=self.analysis).without(shared).base
        summed = _sum_with(self.summed, tuple(each.base for each in begun), is_old, filed)
        return self._with(base=summed.ledger, summed=summed, real=self, others=begun + new)

    def _gains(self, opening: Opening, begun: Sequence[WhatIf]) -> bool:
        """Whether it is added here, and is not here already."""
        is_held = any(part.holds(opening) for part in (*begun, *self._members.values()))
        return opening.counted and opening.follows in self._members and not is_held

    def _new_part(self, opening: Opening) -> WhatIf:
        """It has the hold of the series that it follows, and its game and group."""
        like = self._members[opening.follows]
        if opening.name in self._members:
            raise InputError(f"{opening.name} is open already. Give the new property another name.")
        base = openings.blank(like.base, opening.name, like.keys._replace(property=opening.name, role="plain"))
        return like._with(base=base, opens=opening.name)

    def changed_part(self, name: str, scenario: Scenario) -> Ledger:
        return _changed(self.parts[name], self._for_parts(scenario))

    def _add_up(self, ledger: Callable[[str], Ledger], names: Sequence[str] = ()) -> Ledger:
        """The ledgers of some parts, or of all."""
        names, span = names or list(self.parts), self.summed.plain.history
        old = [name for name in names if name in self._members]
        if len(old) == len(names):
            return self.summed.add_up(ledger, names)
        ledgers = [self.summed.add_up(ledger, old)] if old else []
        ledgers += [ledger(name) for name in names if name not in self._members]
        return add_up(span.name, ledgers, span.start, span.end, self.base.horizon)

    def _plain(self, scenario: Scenario) -> Ledger:
        moves = scenario.effects or scenario.openings or scenario.overrides or (self.real and not self.as_assumed)
        return _summed(self, scenario) if moves else self.summed.plain

    def changed(self, scenario: Scenario) -> Ledger:
        """Reconciling moves the members' forecasts, but not what a new property brings and takes."""
        plain = self._plain(scenario)
        usual = self._plain(scenario.replace(openings=())) if scenario.openings else plain
        ledger = self.summed.adjusted(usual)
        if scenario.openings:
            ledger = Ledger(
                ledger.history, ledger.point + plain.point - usual.point, ledger.paths + plain.paths - usual.paths
            )
        told = self.real if isinstance(self.real, TotalWhatIf) and not self.as_assumed else self
        if (moved := np.nan_to_num(plain.history.values - told.summed.plain.history.values)).any() or told is not self:
            past = told.base.history
            values = past.values + moved[len(moved) - len(past) :]
            ledger = replace(ledger, history=replace(past, values=values, estimated=plain.history.estimated))
        return self._typed_over(self._driven(ledger, scenario), scenario)

    def _measured_part(self, scenario: Scenario) -> Callable[[str], Ledger]:
        return lambda name: self.parts[name]._measured(self.changed_part(name, scenario), scenario)

    def _measured(self, own: Ledger, scenario: Scenario) -> Ledger:
        if self.analysis.hold_source(self.analysis.name):  # the user chose one for the total
            return super()._measured(own, scenario)
        if self.analysis.plan.measure != "volume" and not self.uses_hold:
            return own
        return in_proportion(self._add_up(self._measured_part(scenario)), self._plain(scenario), own)

    def _sources(self, scenario: Scenario, win: Ledger) -> Sources:
        members, measured = self.summed.members, self._measured_part(scenario)
        plain = self._plain(scenario) if self.analysis.hold_source(self.analysis.name) else None

        def part(name: str) -> Ledger:
            if plain:  # with one hold for all, each has its share of the volume
                return in_proportion(self._add_up(partial(self.changed_part, scenario=scenario), [name]), plain, win)
            own = measured(name)
            return (
                Ledger(own.history, 0 * own.point, 0 * own.paths) if name in members and members[name].is_gone else own
            )

        return Sources({name: each.keys for name, each in self.parts.items()}, part)


@lru_cache(maxsize=8)
def _sum_with(summed: Sum, ledgers: tuple[Ledger, ...], is_old: bool, filed: Ledger | None) -> Sum:
    """Once a change is old, the actual total's own forecast has learnt it, and its reconciliation will do."""
    swapped = {each.history.name: replace(summed.members[each.history.name], ledger=each) for each in ledgers}
    return Sum(summed.analysis, {**summed.outcomes, **swapped}, summed if is_old else None, filed)


_changed = lru_cache(maxsize=64)(lambda part, scenario: part.changed(scenario))
_summed = lru_cache(maxsize=4)(lambda total, scenario: total._add_up(partial(total.changed_part, scenario=scenario)))
