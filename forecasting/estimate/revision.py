"""How one estimate of a fiscal year became another, a cause at a time, and how an estimate has done since."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from forecasting.analysis.estimate import Estimate, Line, Revenue, Taxpayer, floats
from forecasting.analysis.law import Law
from forecasting.analysis.scenario import BASELINE, Scenario
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.estimate.rows import Row, laid_out
from forecasting.market.sources import owner_of
from forecasting.projection.tax import TaxedGame, taxes_of
from forecasting.series.context import index_by
from forecasting.series.fiscal import Calendar

CAUSES = ("new_actuals", "reforecast", "assumptions", "law")
_ROUNDING = 1e-11  # of an amount


def shared_years(old: Estimate, new: Estimate) -> list[int]:
    """List the fiscal years that both estimates cover, and that are not all actuals in both."""
    if old.frequency != new.frequency:
        raise InputError(f"“{old.name}” and “{new.name}” are of different kinds of period, so they do not compare.")
    if old.fiscal_start != new.fiscal_start:
        raise InputError(f"“{old.name}” and “{new.name}” have fiscal years that start in different months.")
    if len({old.unit.currency, new.unit.currency} - {""}) > 1 or old.unit.kind != new.unit.kind:
        raise InputError(f"“{old.name}” and “{new.name}” are in different currencies or measures.")
    if years := [year for year in old.years if year in new.years and year >= min(old.year, new.year)]:
        return years
    raise InputError(f"“{old.name}” and “{new.name}” have no fiscal year in common.")


class _Year(NamedTuple):
    """A source's fiscal year, in one of the estimates."""

    win: Floats
    baseline: Floats
    tax: Floats
    known: int
    hold: float | None = None


def _besides_law(scenario: Scenario) -> Scenario:
    openings = [opening.replace(figures="") for opening in scenario.openings]
    return scenario.replace(name=BASELINE.name, law=(), official=False, openings=openings)


def _under_real_names(old: Estimate, new: Estimate) -> Estimate:
    """Name an earlier estimate's new properties as their real figures are named now."""
    real = {line.assumed_as: line.name for line in new.sources if line.assumed_as}
    real = {assumed: name for assumed, name in real.items() if all(line.name != name for line in old.sources)}
    return old.replace(
        sources=[line.replace(name=real.get(line.name, line.name)) for line in old.sources],
        payers=[
            payer.replace(name=real[payer.name], source=real[payer.name]) if payer.name in real else payer
            for payer in old.payers
        ],
    )


@dataclass(frozen=True, eq=False)
class Revision:
    """Each source passes through stages from the old estimate to the new, so that the steps add up to its change."""

    old: Estimate
    new: Estimate
    year: int

    @classmethod
    def of(cls, old: Estimate, new: Estimate, year: int) -> Self:
        return cls(_under_real_names(old, new), new, year)

    @cached_property
    def _calendar(self) -> Calendar:
        span = self.new.calendar.span(self.year)
        return self.new.calendar.since(span.start)._replace(length=span.stop - span.start)

    @cached_property
    def _lines(self) -> dict[str, Line]:
        """The lines of both estimates, in the new one's order and groups."""
        new = {line.name: line for line in self.new.sources}
        return new | {line.name: line for line in self.old.sources if line.name not in new}

    def _years(self, estimate: Estimate) -> dict[str, _Year]:
        span, nothing = estimate.calendar.span(self.year), np.zeros(self._calendar.length)
        years = dict.fromkeys(self._lines, _Year(nothing, nothing, nothing, estimate.sums[0].known - span.start))
        for line in estimate.sources:
            win, baseline, tax = map(floats, (line.win.values[span], line.baseline[span], line.of("tax").values[span]))
            years[line.name] = _Year(win, baseline, tax, line.known - span.start, line.hold)
        return years

    @cached_property
    def rescoped(self) -> set[str]:
        """The sources that one estimate leaves out though they were open or planned by then, which is an assumption."""
        names = set()
        for this, other in ((self.old, self.new), (self.new, self.old)):
            known = max(other.sums[0].known - (this.calendar.first.ordinal - other.calendar.first.ordinal), 0)
            listed = {line.name for line in other.sources}
            planned = {opening.name for opening in other.scenario.openings}
            for line in this.sources:
                was_known = any(line.baseline[:known]) or line.name in planned
                if line.name not in listed and not line.is_reconciliation and was_known:
                    names.add(line.name)
        return names

    def _wins(self, name: str, old: _Year, new: _Year) -> list[Floats]:
        """Give a source's win as it was, with the new actuals, with the new forecast too, and as it is."""
        if name in self.rescoped:
            return [old.win, old.win, old.win, new.win]
        is_actual = np.arange(len(old.win)) < max(old.known, new.known)
        at_old_hold = old.hold / new.hold if old.hold and new.hold else 1.0
        again = new.win * at_old_hold
        if _besides_law(self.old.scenario) != _besides_law(self.new.scenario):
            again = new.baseline * at_old_hold + old.win - old.baseline
        return [old.win, *(np.where(is_actual, new.win * at_old_hold, rest) for rest in (old.win, again)), new.win]

    def _payers_of(self, estimate: Estimate) -> dict[str, Taxpayer]:
        span = estimate.calendar.span(self.year)
        return {
            payer.name: payer.replace(
                part=payer.part[span],
                paid=payer.paid[span],
                deductions=[(name, shares[span]) for name, shares in payer.deductions],
            )
            for payer in estimate.payers
        }

    @cached_property
    def _payers(self) -> list[Taxpayer]:
        """The taxpayers with their new figures, under their old keys."""
        payers = self._payers_of(self.old)
        for name, new in self._payers_of(self.new).items():
            old = payers.get(name, new)
            deductions = dict(old.deductions) | dict(new.deductions)
            payers[name] = new.replace(keys=old.keys, deductions=list(deductions.items()))
        return list(payers.values())

    def _taxes(self, wins: Mapping[str, Floats], effective: Estimate) -> dict[str, Floats]:
        """Tax each source under the old law and one estimate's effective rates. The new law fills any gap."""
        laws = Law(*self.old.law)._replace(effective=effective.law[-1]), Law(*self.new.law)
        by_source: dict[str, Floats] = {}
        for payers in index_by(self._payers, lambda payer: owner_of(payer.name, payer.keys)).values():
            games = []
            for payer in payers:
                win = (wins[payer.source] if payer.source else 1) * (floats(payer.part) if payer.part else 1)
                paid = np.append(floats(payer.paid), np.full(self._calendar.length - len(payer.paid), np.nan))
                schedules = [schedule for law in laws for schedule in law.of(payer.name, payer.keys)]
                deductions = {name: floats(shares) for name, shares in payer.deductions}
                games.append(TaxedGame(schedules, np.reshape(win, (-1, 1)), deductions, paid))
            for payer, tax in zip(payers, taxes_of(games, self._calendar), strict=True):
                by_source[payer.source] = by_source.get(payer.source, 0) + tax[:, 0]
        return by_source

    def _stages(self, measure: Revenue) -> dict[str, list[Floats]]:
        """Return each source's year as it was, and then after each of the `CAUSES`."""
        old, new = self._years(self.old), self._years(self.new)
        wins = {name: self._wins(name, old[name], new[name]) for name in self._lines}
        if measure == "win" or self.new.unit.kind == "tax":
            return {name: [*stages, stages[-1]] for name, stages in wins.items()}
        # Effective rates come from the data, so a move in them is a re-forecast.
        taxed = [
            self._taxes({name: stages[stage] for name, stages in wins.items()}, effective)
            for stage, effective in enumerate((self.old, self.new, self.new), 1)
        ]
        by_source, listed = {}, {line.name for line in self.new.sources}
        for name, line in self._lines.items():
            before, after = old[name].tax, new[name].tax
            between = [taxes.get(name, after) for taxes in taxed]
            if name in self.rescoped:
                between = [before, before, between[-1] if name in listed else after]
            elif line.is_reconciliation:
                between[0] = np.where(np.arange(len(before)) < max(old[name].known, new[name].known), after, before)
            by_source[name] = [before, *between, after]
        return by_source

    def rows(self, measure: Revenue) -> list[Row]:
        """Give each row's old amount, its change for each of the `CAUSES`, and its new amount."""
        levels = {name: np.sum(stages, axis=1) for name, stages in self._stages(measure).items()}
        least = _ROUNDING * np.fmax.reduce(np.abs(sum(levels.values())))
        groups = [line.name for line in self.new.sums[1:]]
        rows = []
        for row in laid_out([(line, levels[name]) for name, line in self._lines.items()], groups):
            steps = np.diff(row.amounts)
            amounts = np.r_[row.amounts[0], np.where(np.abs(steps) < least, 0, steps), row.amounts[-1]]
            rows.append(row._replace(amounts=amounts))
        return rows


class Mark(NamedTuple):
    """How an estimate of one fiscal year's total has done."""

    year: int
    periods: int  # that it forecast, and that are now actuals
    is_over: bool
    estimated: float  # of the whole year once it is over, and until then of the year to date
    actual: float
    is_inside: bool  # of its range, once the year is over


def marks(adopted: Estimate, now: Estimate, measure: Revenue) -> Iterator[Mark]:
    """Mark an adopted estimate against the actuals of its own sources, and of those that have opened since."""
    whole, figures = adopted.sums[0], adopted.sums[0].of(measure)
    for year in (year for year in shared_years(adopted, now) if year >= adopted.year):
        then, span = adopted.calendar.span(year), now.calendar.span(year)
        known = min(now.sums[0].known, span.stop) - span.start
        if (periods := known - max(whole.known - then.start, 0)) <= 0:
            continue
        rescoped = Revision.of(adopted, now, year).rescoped
        lines = [line for line in now.sources if line.name not in rescoped]
        actual = float(sum(floats(line.of(measure).values[span][:known]).sum() for line in lines))
        if any(line.name in rescoped for line in adopted.sources):
            actual = np.nan
        low, high = floats((figures.lower_80[year - adopted.year], figures.upper_80[year - adopted.year]))
        estimated = float(floats(figures.values[then][:known]).sum())
        yield Mark(year, periods, known == span.stop - span.start, estimated, actual, bool(low <= actual <= high))
