"""A portfolio's revenue estimate. Its win is remembered apart from the law, so that changing a rate is quick."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.measures import without_hold
from forecasting.analysis.member import Member, Outcome, lengthened
from forecasting.analysis.taxing import (
    Sources,
    check_known,
    lack_of_law,
    levy_of,
    paths_on,
    presumed,
    rates_on_paths,
    values_on,
)
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assumption import Assumption, Control
from forecasting.models.base import MAX_HORIZON
from forecasting.models.forecast import bounds_of
from forecasting.planning.estimate import WHOLE, Estimate, Figures, Line
from forecasting.planning.ledger import Ledger, ratio
from forecasting.planning.plan import Layout
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.planning.tax import Calendar, Levy, amounts
from forecasting.portfolio.portfolio import TOTAL, Portfolio, RollUp
from forecasting.series.periods import label

_PATHS_KEPT = 128  # sources; the paths of more are made again when needed


def adopting(analysis: Analysis, estimate: Estimate, name: str) -> Analysis:
    kept = estimate.replace(name=" ".join(name.split()), adopted_on=date.today())
    return analysis.replace(adopted=(*analysis.adopted, kept))


def is_revenue(portfolio: Portfolio) -> bool:
    return portfolio.analysis.catalogue[portfolio.names[0]].unit.kind in ("win", "volume", "tax")


def has_estimate(portfolio: Portfolio) -> bool:
    """Volume has none until it has a hold."""
    analysis = portfolio.analysis.replace(selection=portfolio.names)
    return is_revenue(portfolio) and bool(analysis.plan.hold or not without_hold(analysis))


@dataclass(frozen=True, eq=False)
class _Win:
    """All of an estimate that the law cannot change."""

    roll_up: RollUp
    scenario: Scenario
    years: int
    first_year: int | None  # if earlier than last year's

    @cached_property
    def sums(self) -> dict[str, Ledger]:
        groups = self.roll_up.groups
        return {WHOLE if name == TOTAL else name: self.roll_up.total(name, self.scenario) for name in groups}

    def _sources(self, group: str) -> Sources:
        return self.roll_up.what_ifs[group or TOTAL].sources(self.scenario, self.sums[group])

    def _usual(self, group: str) -> tuple[Ledger, Sources]:
        """The scenario's baseline, and what that is made of."""
        world = self.roll_up.what_ifs[group or TOTAL].without(self.scenario).assuming
        whole = world.applied(BASELINE)
        return whole, world.sources(BASELINE, whole)

    @cached_property
    def sources(self) -> Sources:
        return self._sources(WHOLE)

    @cached_property
    def members(self) -> dict[str, list[str]]:
        return {name: list(self._sources(name).keys) for name in self.sums}

    @cached_property
    def _span(self) -> tuple[Calendar, int]:
        """Whole years only, and the one in progress."""
        whole, plan = self.sums[WHOLE], self.roll_up.portfolio.analysis.plan
        history, year = whole.history, whole.history.frequency.per_year + 1

        def around(before: int) -> Calendar:
            length = before + whole.horizon + 1
            return Calendar(history.end + 1 - before, length, plan.fiscal_start, history.unit.fiscal_quarters)

        now = int(around(0).years[0])
        first = min(now - 1, self.first_year or now)
        wide = around((now - first + 1) * year)
        start, stop = wide.span(first).start, wide.span(min(now + self.years, int(wide.years[-1]))).start
        return wide.since(start)._replace(length=stop - start), now

    @property
    def calendar(self) -> Calendar:
        return self._span[0]

    @property
    def year(self) -> int:
        return self._span[1]

    @cached_property
    def since(self) -> int:
        return self.calendar.span(self.year).start

    def _values(self, ledger: Ledger) -> Floats:
        """Nothing is known of the time before the data."""
        values = values_on(ledger, self.calendar)
        values[: max(-self.sums[WHOLE].history.position(self.calendar.first), 0)] = np.nan
        return values

    def _paths(self, ledger: Ledger) -> Floats:
        return paths_on(ledger, self.calendar.since(self.since))

    @cached_property
    def joint_paths(self) -> Callable[[str], Floats]:
        """Those of a source that move with the others', for adding up."""
        return lru_cache(_PATHS_KEPT)(lambda name: self._paths(self.sources.win(name)))

    @cached_property
    def own_paths(self) -> Callable[[str], Floats]:
        """As for the source alone, so that its range is the same as on any other page."""

        def of(name: str) -> Floats:
            if name not in self.roll_up.members or self.roll_up.is_gone(name):
                return self.joint_paths(name)
            alone = self.roll_up.ledger(name, self.scenario)
            point, wanted = values_on(alone, self.calendar)[self.since :], self.values[name][self.since :]
            return self._paths(alone) * np.where(point == wanted, 1, ratio(wanted, point))

        return lru_cache(_PATHS_KEPT)(of)

    @cached_property
    def sum_paths(self) -> dict[str, Floats]:
        return {name: self._paths(each) for name, each in self.sums.items()}

    @cached_property
    def values(self) -> dict[str, Floats]:
        return {name: self._values(self.sources.win(name)) for name in self.sources.keys}

    @cached_property
    def sum_values(self) -> dict[str, Floats]:
        return {name: self._values(each) for name, each in self.sums.items()}

    def by_year(self, paths: Floats) -> Floats:
        return self.calendar.since(self.since).by_year(paths)

    def figures(self, values: Floats, yearly_paths: Floats) -> Figures:
        bounds = bounds_of(yearly_paths.T, self.by_year(values[self.since :])[:, 0])
        return Figures(values=amounts(values), **{side: amounts(bounds[side]) for side in ("lower_80", "upper_80")})

    def _known(self, ledger: Ledger) -> int:
        return max(len(ledger.history) - ledger.history.position(self.calendar.first), 0)

    @cached_property
    def source_lines(self) -> list[Line]:
        usual, analysis = self._usual(WHOLE)[1], self.roll_up.portfolio.analysis
        groups = {member: name for name, own in self.members.items() if name for member in own}
        typed = set(without_hold(analysis.replace(selection=self.roll_up.counted)))
        return [
            Line(
                name=name,
                owner=keys.property,
                group=groups.get(name, ""),
                known=self._known(self.sources.win(name)),
                hold=analysis.plan.hold if name in typed else None,
                baseline=amounts(self._values(usual.win(name)) if name in usual.keys else 0 * self.values[name]),
                win=self.figures(self.values[name], self.by_year(self.own_paths(name))),
            )
            for name, keys in self.sources.keys.items()
        ]

    @cached_property
    def sum_lines(self) -> list[Line]:
        return [
            Line(
                name=name,
                known=self._known(ledger),
                baseline=amounts(self._values(self._usual(name)[0])),
                win=self.figures(self.sum_values[name], self.by_year(self.sum_paths[name])),
            )
            for name, ledger in self.sums.items()
        ]

    @cached_property
    def assumptions(self) -> list[Assumption]:
        return [each._replace(size=None) for each in (*self._left_out(), *self.roll_up.assumptions)]

    def _left_out(self) -> Iterator[Assumption]:
        portfolio = self.roll_up.portfolio
        if everything := portfolio.every_source:
            words = f"It is of {len(self.roll_up.counted):,} series, and the data has {len(everything):,} of win."
            yield Assumption("other sources", words, Control("portfolio"))
        if self.scenario.hold_change and not self.roll_up.what_ifs[TOTAL].uses_hold:
            words = "The scenario's change in hold is left out, as these series are win and not volume."
            yield Assumption("change in hold", words, Control("whatif"))
        if (years := self.calendar.years[-1] - self.year + 1) < self.years:
            words = (
                f"A forecast reaches at most {MAX_HORIZON:,} periods ahead, which covers {years} of the fiscal years."
            )
            yield Assumption("years", words, Control("portfolio"))


def _taxed(win: _Win, levy: Levy) -> tuple[list[Line], list[Line]]:
    check_known(levy, win.values)
    taxes, yearly = levy.on(win.values), dict[str, Floats]()
    for name, tax in levy.by_property(win.own_paths, win.since):
        yearly[name] = yearly.get(name, 0) + win.by_year(tax)
    sources = {
        each.name: each.replace(tax=win.figures(taxes[each.name], yearly[each.name])) for each in win.source_lines
    }
    several = {name: own for name, own in win.members.items() if len(own) > 1}
    rates = rates_on_paths(levy, win.joint_paths, win.since, several) if several else {}

    def of_sum(name: str) -> Figures | None:
        if name not in several:
            return sources[win.members[name][0]].tax
        values = levy.on_sum(win.values, several[name], win.sum_values[name])
        return win.figures(values, win.by_year(win.sum_paths[name] * rates[name]))

    return list(sources.values()), [each.replace(tax=of_sum(each.name)) for each in win.sum_lines]


_lengthened = lru_cache(maxsize=2)(
    lambda outcomes, horizons: [
        lengthened(each, horizon) if isinstance(each, Member) else each
        for each, horizon in zip(outcomes, horizons, strict=True)
    ]
)


@lru_cache(maxsize=3)
def _win(analysis: Analysis, outcomes: tuple[Outcome, ...], years: int, first_year: int | None) -> _Win:
    """The members' fits are only carried further, and never made again."""
    per_year = analysis.member(analysis.portfolio.series[0]).frequency.per_year
    horizon = min(years * (per_year + (per_year > 12)), MAX_HORIZON)
    portfolio = Portfolio(analysis.replace(horizon=max(horizon, analysis.horizon)))
    if reason := portfolio.obstacle:
        raise InputError(reason)
    jobs = list(portfolio.jobs.values())
    results = dict(zip(jobs, _lengthened(outcomes, tuple(job.horizon for job in jobs)), strict=True))
    roll_up = RollUp(portfolio, results)
    if not roll_up.members:
        raise InputError(next(iter(roll_up.failures.values())))
    return _Win(roll_up, next(iter(analysis.plan.scenarios), BASELINE), years, first_year)


def _without_law(portfolio: Portfolio, scenario: Scenario) -> Analysis:
    analysis, plain = portfolio.analysis, scenario.replace(name="Official", law=(), official=False)
    kind = analysis.catalogue[portfolio.names[0]].unit.kind
    plan = analysis.plan.replace(
        law=(),
        layout=Layout(),
        measure="win" if kind == "volume" else "series",
        scenarios=[plain] if plain != Scenario(name=plain.name) else [],
    )
    return analysis.without_records().replace(plan=plan).with_setting("portfolio.series", portfolio.names)


def estimate(roll_up: RollUp, scenario: Scenario | None = None) -> Estimate:
    """Of the official scenario, unless given another. It reaches back as far as any adopted one."""
    return _estimate(roll_up, scenario or roll_up.portfolio.analysis.plan.official)


@lru_cache(maxsize=2)
def _estimate(roll_up: RollUp, scenario: Scenario) -> Estimate:
    portfolio, analysis = roll_up.portfolio, roll_up.portfolio.analysis
    if not is_revenue(portfolio):
        raise InputError(
            f"An estimate is of win or tax, and {portfolio.names[0]} is neither. If it is, say so on Data."
        )
    first_year = min((each.year for each in analysis.adopted), default=None)
    outcomes = tuple(roll_up.outcomes.values())
    win = _win(_without_law(portfolio, scenario), outcomes, analysis.plan.layout.years, first_year)
    names, unit = win.roll_up.counted, win.sums[WHOLE].history.unit
    untaxed = Estimate(
        scenario=scenario,
        unit=unit,
        frequency=win.calendar.first.freqstr,
        first=label(win.calendar.first),
        fiscal_start=analysis.plan.fiscal_start,
        year=win.year,
        sources=win.source_lines,
        sums=win.sum_lines,
        assumptions=win.assumptions,
    )
    if unit.kind == "tax":
        return untaxed
    try:
        if reason := lack_of_law(analysis.with_plan(measure="tax"), names):
            raise InputError(reason)
        levy = levy_of(analysis, scenario, win.sources.keys, win.calendar)
        sources, sums = _taxed(win, levy)
    except InputError as error:
        return untaxed.replace(untaxed=str(error))
    assumed = [*presumed(analysis, names, scenario), *win.assumptions]
    return untaxed.replace(sources=sources, sums=sums, law=levy.law.layers, payers=levy.payers, assumptions=assumed)
