"""A scenario in its parts: what has been seen of it so far, and what its new properties bring and take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis import openings
from forecasting.analysis.analysis import Analysis
from forecasting.analysis.whatif import WhatIf
from forecasting.core.arrays import Floats
from forecasting.models.forecast import range_80
from forecasting.planning.ledger import Ledger, ratio
from forecasting.planning.scenario import Effect, Opening, Scenario


def begun(analysis: Analysis, scenario: Scenario) -> list[Effect | Opening]:
    """Those whose first day is within the actuals, whichever series they touch."""
    last = analysis.series.completed.end.end_time.date()
    changes = scenario.replace(openings=[openings.as_opened(analysis, each) for each in scenario.openings]).changes
    return [each for each in changes if each.start <= last]


@dataclass(frozen=True, eq=False)
class Seen:
    """In the periods that a scenario has touched, and the series' own measure."""

    name: str
    amounts: pd.DataFrame  # by period: `expected` without the scenario, as `assumed` with it, and `actual`
    expected_paths: Floats  # of the sum

    def _percent(self, amount: float, base: Floats) -> Floats:
        return 100 * ratio(amount - base, base)

    @property
    def assumed_percent(self) -> float:
        return float(self._percent(self.amounts.assumed.sum(), self.amounts.expected.sum()))

    @property
    def percent(self) -> float:
        return float(self._percent(self.amounts.actual.sum(), self.amounts.expected.sum()))

    @property
    def range_80(self) -> tuple[float, float]:
        return range_80(self._percent(self.amounts.actual.sum(), self.expected_paths), self.percent)


def seen(planned: WhatIf, scenario: Scenario) -> list[Seen]:
    """For each series with a change that began in the last two years or so, in the scale of the whole."""
    world, found = planned.without(scenario).assuming, []
    for name, part in world.parts.items():
        if part.real and (before := part.counterfactual):
            real, watched = part.real.base.history, before.watched
            scale = real.unit.scale / world.base.history.unit.scale
            factors = ratio(world.changed_part(name, scenario).history.values, part.base.history.values)
            columns = {
                "expected": before.expected,
                "assumed": before.expected * factors[watched],
                "actual": real.values[watched],
            }
            amounts = pd.DataFrame(columns, real.periods[watched]) * scale
            if (known := amounts.actual.notna().to_numpy()).any():
                found.append(Seen(name, amounts[known], before.expected_paths[:, known].sum(axis=1) * scale))
    return found


def together(every: Sequence[Seen]) -> Seen:
    amounts = pd.concat([each.amounts for each in every]).groupby(level=0).sum()
    return Seen(
        every[0].name if len(every) == 1 else "Together",
        amounts,
        np.sum([each.expected_paths for each in every], axis=0),
    )


def as_seen(planned: WhatIf, scenario: Scenario) -> Scenario | None:
    """With the size and range that the actuals show. None unless they tell of one effect alone."""
    changes = [each for each in begun(planned.analysis, scenario) if planned.without(scenario).is_touched_by(each)]
    if len(changes) != 1 or not isinstance(effect := changes[0], Effect) or not (every := seen(planned, scenario)):
        return None
    found = together(every)
    if not found.assumed_percent:
        return None
    sizes = np.array([*found.range_80, found.percent]) * effect.size / found.assumed_percent
    revised = effect.with_range(*sizes.clip(-100, 1000).round(1).tolist()).replace(measured="")
    return scenario.replace(effects=[revised if each == effect else each for each in scenario.effects])


class Opened(NamedTuple):
    """A new property, in the measure of the series that it follows."""

    opening: Opening
    gross: Ledger
    taken: Ledger  # from the series in view
    net: Ledger | None  # only where it is itself among those


def opened(planned: WhatIf, scenario: Scenario) -> Iterator[Opened]:
    """Each new property that the series in view include, or lose to."""
    world = planned.without(scenario).assuming
    scenario = scenario.replace(overrides=())
    for opening in filter(world.is_touched_by, scenario.openings):
        untaking = [each.replace(takes=()) if each == opening else each for each in scenario.openings]
        before, after = world.changed(scenario.replace(openings=untaking)), world.changed(scenario)
        gross = world.gross(opening, scenario)
        taken = gross.with_values(np.nan_to_num(before.values - after.values), before.paths - after.paths)
        is_held = any(part.holds(opening) for part in world.parts.values())
        net = gross.with_values(gross.values - taken.values, gross.paths - taken.paths) if is_held else None
        yield Opened(opening, gross, taken, net)
