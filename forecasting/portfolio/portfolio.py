"""Which series a portfolio holds, and how their forecasts roll up into groups and a total."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.assumptions import of_total
from forecasting.analysis.books import books_of, imprint
from forecasting.analysis.measures import obstacle
from forecasting.analysis.member import Member, Outcome, forecast_member, jobs_for
from forecasting.analysis.own import ledger_of
from forecasting.analysis.parallel import run_all
from forecasting.analysis.summing import Sum
from forecasting.analysis.taxing import lack_of_law
from forecasting.analysis.whatif import TotalWhatIf, WhatIf
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assumption import Assumption
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Plan
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.series.keys import folded
from forecasting.series.totals import check_addable

TOTAL, UNGROUPED = "Portfolio total", "Other"
RECONCILIATION = "Reconciliation"
_ROUNDING = 1e-9
Results = Mapping[Analysis, Outcome]


def _named(ledger: Ledger, name: str) -> Ledger:
    return replace(ledger, history=replace(ledger.history, name=name))


@lru_cache(maxsize=4)
def _jobs(analysis: Analysis, names: tuple[str, ...]) -> dict[str, Analysis]:
    return jobs_for([analysis.alone(name) for name in names])


def _every_source(analysis: Analysis, names: tuple[str, ...]) -> tuple[str, ...]:
    """Every win of the data, once, if those series lack some of them. Otherwise nothing."""
    catalogue, first = analysis.catalogue, analysis.catalogue[names[0]]
    if first.unit.kind == "win" and set(names).issuperset(each.name for each in catalogue.alike(first.name)):
        return ()
    books, totals = books_of(analysis), catalogue.totals_among(names)
    wins = [
        each for each in books.wins if each.start.freq == first.start.freq and each.unit.currency == first.unit.currency
    ]
    taken = [each for name in names if name not in totals for each in books.taxed_as(name)]
    held, whole = {each.name for each in taken}, {each.keys.property for each in taken if not each.keys.game}
    is_lacking = any(each.name not in held and not (each.keys.game and each.keys.property in whole) for each in wins)
    if not is_lacking or first.unit.kind == "tax" or ((own := imprint(taken)) and own == imprint(wins)):
        return ()
    return tuple(each.name for each in wins)


@dataclass(frozen=True, eq=False)
class Portfolio:
    analysis: Analysis

    @cached_property
    def names(self) -> tuple[str, ...]:
        """As chosen, or else the current series' peers. A win's take in every source, as an estimate must."""
        analysis, catalogue = self.analysis, self.analysis.catalogue
        if chosen := analysis.present(analysis.portfolio.series):
            return chosen
        peers = catalogue.peers(analysis.names[0])
        is_win = catalogue[peers[0]].unit.kind == "win" and catalogue[peers[0]].keys.role != "derived"
        return (is_win and _every_source(analysis, peers)) or peers

    @cached_property
    def every_source(self) -> tuple[str, ...]:
        return _every_source(self.analysis, self.names)

    @cached_property
    def totals_of_others(self) -> tuple[str, ...]:
        """These are forecast, but left out of every sum."""
        return self.analysis.catalogue.totals_among(self.names)

    @cached_property
    def obstacle(self) -> str:
        """Why some series cannot be put in the plan's measure, such as a hold that is still to be typed."""
        return next(filter(None, map(obstacle, self.alone.values())), "") or lack_of_law(self.analysis, self.names)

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

    def of(self, name: str) -> Analysis:
        """Of one series. Its tax needs the rest of the data too: what was paid, and its property's other games."""
        return self.analysis.replace(selection=(name,)) if self.analysis.plan.measure == "tax" else self.alone[name]

    @cached_property
    def jobs(self) -> dict[str, Analysis]:
        """Each series' analysis, which is also the key to its result."""
        analysis = self.analysis
        return _jobs(analysis.without_records().replace(plan=Plan(hold_sources=analysis.plan.hold_sources)), self.names)

    def run(self, jobs: int | None = None, scheduler: str | None = None, scored: bool = True) -> "RollUp":
        """Backtest errors cost several fits a series, so a run that shows none need not be `scored`."""
        work = list(self.jobs.values())
        outcomes = run_all(partial(forecast_member, scored=scored), work, jobs, scheduler)
        return RollUp(self, dict(zip(work, outcomes, strict=True)))


@dataclass(frozen=True, eq=False)
class RollUp:
    """A portfolio with the results that are in so far."""

    portfolio: Portfolio
    results: Results

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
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
        return self.members[name].is_gone

    def ledger(self, name: str, scenario: Scenario = BASELINE) -> Ledger:
        """As for the series alone."""
        member, portfolio = self.members[name], self.portfolio
        planned = WhatIf(portfolio.of(name), ledger_of(member.fit, member.ledger.horizon), whole=portfolio.analysis)
        return planned.applied(scenario) if scenario == BASELINE else planned.ledger(scenario)

    def part(self, name: str) -> Ledger:
        """With the same actuals and forecast, and quicker. Its paths are only for adding up."""
        portfolio, ledger = self.portfolio, self.members[name].ledger
        return WhatIf(portfolio.of(name), ledger, whole=portfolio.analysis, is_part=True).applied(BASELINE)

    def _names_in(self, group: str) -> list[str]:
        """With those that failed, as a total is known by all its members."""
        portfolio = self.portfolio
        added = (name for name in self.outcomes if name not in portfolio.totals_of_others)
        return [name for name in added if group in (TOTAL, portfolio.group_of.get(name))]

    @cached_property
    def _sums(self) -> dict[str, Sum]:
        analysis, names = self.portfolio.analysis, {group: self._names_in(group) for group in self.groups}
        return {
            group: Sum(analysis.replace(selection=own), {name: self.outcomes[name] for name in own})
            for group, own in names.items()
        }

    @cached_property
    def what_ifs(self) -> dict[str, WhatIf]:
        """Each sum's: the same as when its members are selected on any other page."""
        found: dict[str, WhatIf] = {}
        for group, summed in self._sums.items():
            if len(summed.outcomes) > 1:
                found[group] = TotalWhatIf(summed.analysis, summed.ledger, summed)
            else:
                (member,) = summed.members.values()
                found[group] = WhatIf(summed.analysis, ledger_of(member.fit, member.ledger.horizon))
        return found

    def total(self, group: str = TOTAL, scenario: Scenario = BASELINE) -> Ledger:
        return _named(self.what_ifs[group].ledger(scenario), group)

    @cached_property
    def totals(self) -> dict[str, Ledger]:
        return {group: self.total(group) for group in self.groups}

    @cached_property
    def reconciliations(self) -> list[Ledger]:
        """What each sum has beyond its parts, if anything. The total's parts are the groups, where there are any."""
        found = []
        for group, whole in self.totals.items():
            subtotals = [each for name, each in self.totals.items() if group == TOTAL and name != TOTAL]
            periods, rest = whole.forecast.periods, whole.point.copy()
            for part in subtotals or (self.part(name) for name in self.groups[group] if not self.is_gone(name)):
                at = (periods.asi8 - part.history.start.ordinal).clip(-1, len(part.values) - 1)
                rest -= np.where(at < 0, 0, part.values[at]) * part.history.unit.scale / whole.history.unit.scale
            if not np.allclose(whole.point - rest, whole.point, rtol=_ROUNDING, atol=0):
                name = RECONCILIATION if group == TOTAL else f"{RECONCILIATION} of {group}"
                found.append(
                    Ledger(replace(whole.history, name=name, values=0 * whole.history.values), rest, rest[None])
                )
        return found

    @cached_property
    def scenarios(self) -> dict[str, Ledger]:
        return {name: _named(each, TOTAL) for name, each in self.what_ifs[TOTAL].scenarios().items()}

    @cached_property
    def plan(self) -> Plan:
        """With the total's budgets under the name that it has here."""
        analysis, plan = self.portfolio.analysis, self.portfolio.analysis.plan
        return plan.with_budgets(TOTAL, {**plan.budgets_of(analysis.replace(selection=self._names_in(TOTAL)).name)})

    @cached_property
    def assumptions(self) -> list[Assumption]:
        try:
            return of_total(self._sums[TOTAL].analysis, self._sums[TOTAL])
        except InputError:  # there is no total
            return [each._replace(series=name) for name, member in self.members.items() for each in member.assumptions]
