"""Which series a portfolio holds, and how their forecasts roll up into groups and a total."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.assumptions import of_measure, of_members
from forecasting.analysis.edits import KeyEdits
from forecasting.analysis.whatif import WhatIf, planning_horizon
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assumption import Assumption
from forecasting.planning.ledger import Ledger, add_up, completed
from forecasting.planning.plan import BASELINE, Scenario
from forecasting.portfolio.member import Member, forecast_member
from forecasting.portfolio.parallel import run_all
from forecasting.series.keys import folded
from forecasting.series.totals import check_addable

TOTAL, UNGROUPED = "Portfolio total", "Other"
Results = Mapping[Analysis, Member | InputError]


def _job(alone: Analysis, horizon: int) -> Analysis:
    """Without the settings that cannot change the forecast, so that changing those refits nothing."""
    return Analysis(
        dataset=alone.dataset,
        selection=alone.selection,
        edits=[rest for each in alone.edits if not (rest := each.replace(keys=KeyEdits())).is_empty],
        own_tuning=alone.tuning.only_for(alone.method),
        method=alone.method,
        horizon=horizon,
    )


@dataclass(frozen=True, eq=False)
class Portfolio:
    analysis: Analysis

    @cached_property
    def names(self) -> tuple[str, ...]:
        """As chosen, or else every series that measures the same thing as the current one."""
        analysis = self.analysis
        return analysis.present(analysis.portfolio.series) or analysis.catalogue.peers(analysis.names[0])

    @cached_property
    def totals_of_others(self) -> tuple[str, ...]:
        """These are forecast, but left out of every sum."""
        return self.analysis.catalogue.totals_among(self.names)

    @cached_property
    def group_of(self) -> dict[str, str]:
        """Of each series that is added up, however its group is spelt. Empty if none has a group."""
        catalogue, spellings = self.analysis.catalogue, {folded(TOTAL): UNGROUPED, "": UNGROUPED, "other": UNGROUPED}
        given = {name: catalogue[name].keys.group for name in self.names if name not in self.totals_of_others}
        named = {name: spellings.setdefault(folded(group), group.strip()) for name, group in given.items()}
        return named if set(named.values()) - {UNGROUPED} else {}

    @cached_property
    def alone(self) -> dict[str, Analysis]:
        return {name: self.analysis.alone(name) for name in self.names}

    @cached_property
    def jobs(self) -> dict[str, Analysis]:
        """Each series' analysis, which is also the key to its result."""
        latest: dict[str, pd.Period] = {}
        for alone in self.alone.values():
            latest[alone.series.start.freqstr] = max(
                alone.series.end, latest.get(alone.series.start.freqstr, alone.series.end)
            )
        jobs = {}
        for name, alone in self.alone.items():
            lag = latest[alone.series.start.freqstr].ordinal - completed(alone.series).end.ordinal
            if lag >= alone.series.frequency.per_year and not alone.edits_of(name).reopens:  # long gone from the file
                alone, lag = alone.with_edits(alone.edits_of(name).replace(reopens="never")), 0
            jobs[name] = _job(alone, planning_horizon(alone) + lag)
        return jobs

    def run(self, jobs: int | None = None, scheduler: str | None = None) -> "RollUp":
        work = list(self.jobs.values())
        return RollUp(self, dict(zip(work, run_all(forecast_member, work, jobs, scheduler), strict=True)))


@dataclass(frozen=True, eq=False)
class RollUp:
    """A portfolio with the results that are in so far."""

    portfolio: Portfolio
    results: Results

    @cached_property
    def outcomes(self) -> dict[str, Member | InputError]:
        return {name: self.results[job] for name, job in self.portfolio.jobs.items() if job in self.results}

    @property
    def finished(self) -> bool:
        return len(self.outcomes) == len(self.portfolio.jobs)

    @cached_property
    def members(self) -> dict[str, Member]:
        return {name: member for name, member in self.outcomes.items() if isinstance(member, Member)}

    @cached_property
    def failures(self) -> dict[str, str]:
        return {name: str(error) for name, error in self.outcomes.items() if isinstance(error, InputError)}

    @cached_property
    def counted(self) -> list[str]:
        names = [name for name in self.members if name not in self.portfolio.totals_of_others]
        check_addable([self.members[name].ledger.history for name in names])
        return names

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """Each sum's members, the grand total first."""
        groups, group_of = {TOTAL: self.counted}, self.portfolio.group_of
        for name in sorted(self.counted, key=lambda name: group_of[name] == UNGROUPED) if group_of else ():
            groups.setdefault(group_of[name], []).append(name)
        return groups

    def is_gone(self, name: str) -> bool:
        series = self.portfolio.jobs[name].series
        return series.reopens == "never" and not series.ends_closed

    def ledger(self, name: str, scenario: Scenario = BASELINE) -> Ledger:
        return WhatIf(self.portfolio.alone[name], self.members[name].ledger).ledger(scenario)

    def total(self, group: str = TOTAL, scenario: Scenario = BASELINE) -> Ledger:
        """Hold and tax are worked for each property, and only then added."""
        histories = {name: self.members[name].ledger.history for name in self.counted}
        last_actual = min(
            [each.end for name, each in histories.items() if not self.is_gone(name)]
            or [max(each.end for each in histories.values())]
        )
        horizon = planning_horizon(self.portfolio.alone[self.counted[0]])

        def padded(name: str) -> Ledger:
            ledger = self.ledger(name, scenario)
            if not self.is_gone(name):
                return ledger
            values = np.append(
                ledger.history.values, np.zeros(max(0, last_actual.ordinal - ledger.history.end.ordinal))
            )
            return Ledger(
                replace(ledger.history, values=values), np.zeros(horizon), np.zeros((len(ledger.paths), horizon))
            )

        first = min(histories[name].start for name in self.groups[group])
        return add_up(group, map(padded, self.groups[group]), min(first, last_actual), last_actual, horizon)

    @cached_property
    def totals(self) -> dict[str, Ledger]:
        return {group: self.total(group) for group in self.groups}

    @cached_property
    def scenarios(self) -> dict[str, Ledger]:
        return {BASELINE.name: self.totals[TOTAL]} | {
            each.name: self.total(TOTAL, each) for each in self.portfolio.analysis.plan.scenarios
        }

    @cached_property
    def assumptions(self) -> list[Assumption]:
        names = [name for name in self.members if name not in self.portfolio.totals_of_others]  # added up or not
        summed = self.portfolio.analysis.replace(selection=names)
        return [*of_members(summed), *of_measure(summed)]
