"""How one estimate of a fiscal year became another, a cause at a time, and how an estimate has done since."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.planning.estimate import WHOLE, Estimate, Line, Measure, Row, laid_out
from forecasting.planning.law import Law
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.planning.tax import Amounts, Calendar, Levy, Payer, column

CAUSES = ("new_actuals", "reforecast", "assumptions", "law")
_ROUNDING = 1e-11  # of an amount


def shared_years(old: Estimate, new: Estimate) -> list[int]:
    """Those that both cover, and that are not all actuals in both."""
    if old.frequency != new.frequency:
        raise InputError(f"“{old.name}” and “{new.name}” are of different kinds of period, so they do not compare.")
    if old.fiscal_start != new.fiscal_start:
        raise InputError(f"“{old.name}” and “{new.name}” have fiscal years that start in different months.")
    if len({old.unit.currency, new.unit.currency} - {""}) > 1 or old.unit.kind != new.unit.kind:
        raise InputError(f"“{old.name}” and “{new.name}” are in different currencies or measures.")
    if years := [year for year in old.years if year in new.years and year >= min(old.year, new.year)]:
        return years
    raise InputError(f"“{old.name}” and “{new.name}” have no fiscal year in common.")


class _Side(NamedTuple):
    """A line's fiscal year, in one of the estimates."""

    win: Floats
    baseline: Floats
    tax: Floats
    known: int
    hold: float | None = None


def _besides_law(scenario: Scenario) -> Scenario:
    return scenario.replace(name=BASELINE.name, law=(), official=False)


@dataclass(frozen=True, eq=False)
class Revision:
    """Each line passes through stages from the old estimate to the new, so that the steps add up to its change."""

    old: Estimate
    new: Estimate
    year: int

    @cached_property
    def _calendar(self) -> Calendar:
        span = self.new.calendar.span(self.year)
        return self.new.calendar.since(span.start)._replace(length=span.stop - span.start)

    @cached_property
    def _group_of(self) -> dict[str, str]:
        return self.new.group_of | self.old.group_of | self.new.group_of

    def _side(self, estimate: Estimate, line: Line | None) -> _Side:
        span = estimate.calendar.span(self.year)
        if line is None:
            nothing = np.zeros((self._calendar.length, 1))
            return _Side(nothing, nothing, nothing, estimate.sums[0].known - span.start)
        win, baseline, tax = (column(each[span]) for each in (line.win.values, line.baseline, line.of("tax").values))
        return _Side(win, baseline, tax, line.known - span.start, line.hold)

    def _sources(self, estimate: Estimate) -> dict[str, _Side]:
        lines = {each.name: each for each in estimate.sources}
        return {name: self._side(estimate, lines.get(name)) for name in self._group_of}

    def _rest(self, estimate: Estimate, group: str) -> _Side:
        """What a sum has beyond its sources."""
        line = next((each for each in estimate.sums if each.name == group), None)
        whole = self._side(estimate, line)
        parts = [self._side(estimate, each) for each in estimate.sources if line and group in (WHOLE, each.group)]
        win, baseline, tax = np.array(whole[:3]) - np.sum([each[:3] for each in parts], axis=0)
        return _Side(win, baseline, tax, whole.known)

    @cached_property
    def rescoped(self) -> set[str]:
        """The sources that one estimate leaves out although they were open by then, which is an assumption."""
        found = set()
        for own, other in ((self.old, self.new), (self.new, self.old)):
            cutoff = own.calendar.first.ordinal - other.calendar.first.ordinal
            for each in own.sources:
                if each.name not in other.group_of and any(each.baseline[: max(other.sums[0].known - cutoff, 0)]):
                    found.add(each.name)
        return found

    def _wins(self, old: _Side, new: _Side) -> list[Floats]:
        """As it was, with the new actuals, with the new forecast too, and as it is."""
        is_actual = np.arange(len(old.win))[:, None] < max(old.known, new.known)
        at_old_hold = old.hold / new.hold if old.hold and new.hold else 1.0
        is_as_assumed = _besides_law(self.old.scenario) == _besides_law(self.new.scenario)
        again = new.win * at_old_hold if is_as_assumed else new.baseline * at_old_hold + old.win - old.baseline
        return [old.win, *(np.where(is_actual, new.win * at_old_hold, each) for each in (old.win, again)), new.win]

    def _payers_of(self, estimate: Estimate) -> dict[str, Payer]:
        span = estimate.calendar.span(self.year)
        return {
            each.name: each.replace(
                part=each.part[span],
                paid=each.paid[span],
                deductions=[(name, shares[span]) for name, shares in each.deductions],
            )
            for each in estimate.payers
        }

    @cached_property
    def _payers(self) -> list[Payer]:
        """With the new figures, under the old keys."""
        payers = self._payers_of(self.old)
        for name, new in self._payers_of(self.new).items():
            old = payers.get(name, new)
            deductions: dict[str, Amounts] = dict(old.deductions) | dict(new.deductions)
            payers[name] = new.replace(keys=old.keys, deductions=list(deductions.items()))
        return list(payers.values())

    def _levies(self) -> Iterator[Levy]:
        """The old law at each inner stage. The new one stands in where it has nothing to say.

        Effective rates come from the data, so a move in them is a re-forecast.
        """
        for effective in (self.old.law[-1], self.new.law[-1], self.new.law[-1]):
            yield Levy(self._payers, Law((*self.old.law[:-1], effective, *self.new.law)), self._calendar)

    def rows(self, measure: Measure) -> list[Row]:
        """Each has the old amount, a change for each of the `CAUSES`, and the new amount."""
        old, new = self._sources(self.old), self._sources(self.new)
        rests = {
            each.name: (self._rest(self.old, each.name), self._rest(self.new, each.name)) for each in self.new.sums
        }
        members = {each: [name for name, own in self._group_of.items() if each in (WHOLE, own)] for each in rests}
        sources = {name: self._wins(old[name], new[name]) for name in old}
        for name in self.rescoped:
            sources[name][1:3] = old[name].win, old[name].win
        beyond = {name: self._wins(*sides) for name, sides in rests.items()}

        if measure == "tax" and self.new.unit.kind != "tax":
            for at, levy in enumerate(self._levies(), 1):
                wins = {name: stages[at] for name, stages in sources.items()}
                taxes = dict.fromkeys(wins, np.zeros((self._calendar.length, 1))) | levy.on(wins)
                for group, own in members.items():
                    whole = sum(wins[name] for name in own) + beyond[group][at]
                    beyond[group][at] = levy.on_sum(wins, own, whole) - sum(taxes[name] for name in own)
                for name, stages in sources.items():
                    is_left = name in self.rescoped and (at < 3 or name not in self.new.group_of)
                    stages[at] = (old if at < 3 else new)[name].tax if is_left else taxes[name]
            sources = {name: [old[name].tax, *each[1:], new[name].tax] for name, each in sources.items()}
            beyond = {name: [rests[name][0].tax, *each[1:], rests[name][1].tax] for name, each in beyond.items()}
        else:
            sources, beyond = ({name: [*each, each[-1]] for name, each in own.items()} for own in (sources, beyond))

        levels = {name: np.sum(each, axis=(1, 2)) for name, each in sources.items()}
        sums = {
            group: np.sum(beyond[group], axis=(1, 2)) + sum(levels[name] for name in own)
            for group, own in members.items()
        }
        return [
            each._replace(amounts=_steps(each.amounts, sums[WHOLE])) for each in laid_out(self._group_of, levels, sums)
        ]


def _steps(levels: Floats, whole: Floats) -> Floats:
    steps = np.diff(levels)
    return np.r_[levels[0], np.where(np.abs(steps) < _ROUNDING * np.fmax.reduce(np.abs(whole)), 0, steps), levels[-1]]


class Mark(NamedTuple):
    """How an estimate of one fiscal year's total has done."""

    year: int
    periods: int  # that it forecast, and that are now actuals
    is_over: bool
    estimated: float  # of the whole year once it is over, and until then of the year to date
    actual: float
    is_inside: bool  # of its range, once the year is over


def marks(adopted: Estimate, now: Estimate, measure: Measure) -> Iterator[Mark]:
    """Against the actuals of its own sources, and of those that have opened since."""
    whole, figures = adopted.sums[0], adopted.sums[0].of(measure)
    for year in (each for each in shared_years(adopted, now) if each >= adopted.year):
        then, span = adopted.calendar.span(year), now.calendar.span(year)
        known = min(now.sums[0].known, span.stop) - span.start
        if (periods := known - max(whole.known - then.start, 0)) <= 0:
            continue
        rescoped = Revision(adopted, now, year).rescoped
        lines = [each for each in now.sources if each.name not in rescoped] if rescoped else now.sums[:1]
        actual = float(sum(column(each.of(measure).values[span][:known]).sum() for each in lines))
        actual = actual if rescoped.isdisjoint(adopted.group_of) else np.nan
        low, high = column((figures.lower_80[year - adopted.year], figures.upper_80[year - adopted.year]))[:, 0]
        estimated = float(column(figures.values[then][:known]).sum())
        yield Mark(year, periods, known == span.stop - span.start, estimated, actual, bool(low <= actual <= high))
