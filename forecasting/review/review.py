"""Each row's win over a span, against what was expected, the budget and last year. Amounts are in currency."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.earlier import known_at
from forecasting.budget.sheet import Takings, Variance, difference, share
from forecasting.budget.standing import monthly_budgets, source_budgets
from forecasting.core.arrays import Floats, Mask, window
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError
from forecasting.market.forecasts import Progress, actuals_of
from forecasting.market.ledger import Ledger, regrouped
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.projection import project
from forecasting.projection.stage import Stage
from forecasting.review.chance import Luck, Shift
from forecasting.review.rows import ReviewRow, last_period, rows_of
from forecasting.series import Series
from forecasting.series.fiscal import fiscal_quarters, year_start
from forecasting.series.periods import Frequency, frequency_of, labels
from forecasting.series.units import Kind, Unit

Verdict = Literal["ordinary", "volume", "unusual", "hold", "luck"]
BASES = EXPECTED, BUDGET, LAST_YEAR = "Expected", "Budget", "Last year"
_FALSE_ALARMS = 0.05  # the chance of one, for each kind of test, over all the sources together
_FORTNIGHT = {"daily": 14, "weekly": 2}  # a shorter span is also judged with the days before it
_IN_WEEKS, _IN_PERIODS = (8, 52), (6, 24)  # the blocks of a run, and the usual ones before it


class SummedVariance(NamedTuple):
    """A variance summed over the periods that have a base. NaN if none has."""

    base: float
    actual: float
    from_volume: float
    from_hold: float
    other: float

    @property
    def effects(self) -> tuple[float, float, float]:
        return self.from_volume, self.from_hold, self.other

    @property
    def has_volume(self) -> bool:
        return bool(np.nan_to_num([self.from_volume, self.from_hold]).any())


class ReviewLine(NamedTuple):
    row: ReviewRow
    win: float
    variances: Mapping[str, Variance]  # by base
    shifts: Mapping[int, Shift]  # by how many periods each looks back
    luck: Luck | None
    has_volume: bool

    def split(self, base: str) -> SummedVariance:
        parts = np.array(self.variances[base])
        return SummedVariance(*np.nansum(parts, axis=1) if np.isfinite(parts).any() else np.full(len(parts), np.nan))


class Finding(NamedTuple):
    line: ReviewLine
    verdict: Verdict
    amount: float
    length: int  # periods


def spans(analysis: Analysis, scope: Subject) -> dict[str, int]:
    """Count how many periods each span to choose from has. A week counts in the month of its date."""
    market = analysis.in_days().market
    last = last_period(market, scope)
    frequency, start = frequency_of(last), year_start(market.lead(scope), analysis.plan.fiscal_start)
    periods = pd.period_range(end=last, periods=frequency.per_year + 1)
    quarters = fiscal_quarters(periods[0], len(periods), start)
    lengths = {"Last week": 7} if frequency.name == "daily" else {f"Last {frequency.noun}": 1}
    longer = ("Month", 12, periods.asfreq("M", how="end").asi8), ("Quarter", 4, quarters), ("Year", 1, quarters // 4)
    for name, per_year, keys in longer:
        if frequency.per_year > per_year:
            lengths[f"{name} to date"] = int((keys == keys[-1]).sum())
    return lengths


@remembered(6)
def _expected_after(analysis: Analysis, last: pd.Period, years: int) -> Stage | None:
    """Project from what was known after `last`. Drivers such as promotion days are planned, so stay known."""
    drivers = {name for edits in analysis.edits for name in edits.drivers if analysis.market.has(name)}
    planned = {name for name in drivers if analysis.market.measure_of(name) == "other"}
    then = known_at(analysis, last.asfreq("D", how="end"), planned)
    return project(then, years=years).expected if then else None


@dataclass(frozen=True, eq=False)
class Review:
    analysis: Analysis  # in days, if it has them
    scope: Subject
    length: int  # periods

    @cached_property
    def periods(self) -> pd.PeriodIndex:
        return pd.period_range(end=last_period(self.analysis.market, self.scope), periods=self.length)

    @property
    def frequency(self) -> Frequency:
        return frequency_of(self.periods)

    @property
    def block(self) -> int:
        return 7 if self.frequency.name == "daily" else 1

    @cached_property
    def unit(self) -> Unit:
        unit = self.analysis.market.unit_of(self.scope)
        if not unit.adds_up:
            raise InputError(f"A review is of amounts that add up, and this is a {unit.kind}. If not, say so on Data.")
        return unit.replace(scale=1)

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        return self.analysis.market.sources_of(self.scope)

    @cached_property
    def look_backs(self) -> list[int]:
        return sorted({self.length, max(self.length, _FORTNIGHT.get(self.frequency.name, 0))})

    # What the projection has

    def _in_periods(self, ledger: Ledger) -> Ledger:
        return regrouped(ledger, self.periods.freqstr, self.analysis.plan.fiscal_start, self.unit.fiscal_quarters)

    def _has_volume(self, source: Source) -> bool:
        return self.unit.kind == "win" and source.has_volume

    def _before(self, length: int) -> Stage | None:
        return _expected_after(self.analysis, self.periods[-1] - length, ceil(length / self.frequency.per_year))

    def prepare(self, progress: Progress = lambda done, count: None, jobs: int | None = None) -> None:
        """Make the earlier forecasts, many at once. The longer look back needs only business."""
        for length in self.look_backs:
            if stage := self._before(length):
                names = [source.volume or source.name for source in self.sources]
                if length == self.length:
                    names += stage.series_behind(self.sources, "volume")
                stage.forecasts.prepare(filter(stage.market.has, names), progress, jobs)

    def forecast(self, source: Source, measure: Kind, length: int) -> Ledger | None:
        """Give a source's forecast as it stood `length` periods ago, or None if there was too little to go by."""
        stage = self._before(length)
        if stage and (then := stage.market.register.source_of.get(source.name)):
            with suppress(InputError):
                return self._in_periods(stage.of(then, measure))
        return None

    @cached_property
    def actuals(self) -> dict[tuple[Source, Kind], Series]:
        """Each source's actuals. What the file has is read without waiting for a forecast."""
        market, found = self.analysis.market, {}
        for source in self.sources:
            for measure in (self.unit.kind, "volume") if self._has_volume(source) else (self.unit.kind,):
                name = source.series_of(measure)
                if name and market.catalogue[name].start.freq == self.periods.freq:
                    found[source, measure] = actuals_of(market.edited(name))
                else:
                    with suppress(InputError):
                        ledger = project(self.analysis).expected.of(source, measure)
                        found[source, measure] = self._in_periods(ledger).history
        return found

    def takings(self, source: Source, length: int, lag: int = 0) -> Takings:
        """Give the last periods, or those `lag` earlier: 0 before opening or after ending, NaN if unreported."""
        first, after = self.periods[-1] - (length + lag - 1), 0 if source.name in self.analysis.market.ended else np.nan

        def over(series: Series | None) -> Floats:
            if not series:
                return np.full(length, np.nan)
            return window(series.values, series.position(first), length, after=after)

        win = over(self.actuals.get((source, self.unit.kind)))
        volume = over(self.actuals.get((source, "volume")) if self._has_volume(source) else None)
        return Takings(np.where((volume == 0) & (win != 0), np.nan, volume), win)

    @cached_property
    def _start(self) -> pd.Period:
        return min((series.start for series in self.actuals.values()), default=self.periods[-1])

    @cached_property
    def left_out(self) -> list[Source]:
        """The sources that had no forecast before the span."""
        return [source for source in self.sources if not self.forecast(source, self.unit.kind, self.length)]

    # Budgets

    @cached_property
    def _month_shares(self) -> pd.DataFrame:
        """Each period's share of each month's budget. A day's goes by its weekday's win in the last year."""
        if self.frequency.per_year <= 12:
            return pd.DataFrame(np.eye(self.length), columns=labels(self.periods))
        first, last = self.periods[0].asfreq("D", how="start"), self.periods[-1].asfreq("D", how="end")
        days = pd.period_range(first.asfreq("M").asfreq("D", how="start"), last.asfreq("M").asfreq("D", how="end"))
        weights = pd.Series(1.0, days)
        if self.block > 1:
            wins = np.nansum([self.takings(source, 364).win for source in self.sources], axis=0)
            by_weekday = wins.reshape(-1, 7).sum(axis=0).clip(0)
            weights[:] = by_weekday[(days.asi8 - last.ordinal - 1) % 7] if by_weekday.any() else 1.0
        months = np.array(labels(days.asfreq("M")))
        shares = weights / weights.groupby(months).transform("sum")
        return shares.groupby([days.asfreq(self.periods.freq), months]).sum().unstack(fill_value=0).loc[self.periods]

    def _budget(self, by_month: Mapping[str, float]) -> Floats:
        if not by_month:
            return np.full(self.length, np.nan)
        shares, amounts = self._month_shares.to_numpy(), self._month_shares.columns.map(by_month).to_numpy(float)
        budget = np.where(shares > 0, shares * amounts, 0).sum(axis=1)
        return budget if np.isfinite(amounts).any() else np.full(self.length, np.nan)

    # Lines

    def _expected(self, source: Source, measure: Kind) -> Floats:
        if ledger := self.forecast(source, measure, self.length):
            return ledger.over(self.periods[0], self.length)
        return np.full(self.length, np.nan)

    def _shift(self, source: Source, length: int, hold: float) -> Shift | None:
        """Set business against its forecast: as volume at this hold or, with no hold, as win."""
        takings, first = self.takings(source, length), self.periods[-1] - (length - 1)
        actual, rate = (takings.volume, hold) if hold > 0 else (takings.win, 1)
        if not (ledger := self.forecast(source, "volume" if hold > 0 else self.unit.kind, length)):
            return None
        rates = np.where(np.isnan(actual), 0, rate)
        paths = ledger.paths_over(first, length)[:, rates > 0].sum(axis=1, dtype=float) * rate
        return Shift(np.nan_to_num(actual) * rates, np.nan_to_num(ledger.over(first, length)) * rates, paths)

    def _luck(self, source: Source) -> Luck | None:
        run, usual = _IN_WEEKS if self.frequency.per_year > 12 else _IN_PERIODS
        run = max(run, ceil(self.length / self.block))
        volume, win = self.takings(source, (run + usual) * self.block)
        luck = Luck.of(win, volume, self.block, run)
        return luck if luck.can_be_told else None

    def _of_source(self, row: ReviewRow) -> ReviewLine:
        (source,), unknown = row.sources, np.full(self.length, np.nan)
        now, last_year = self.takings(source, self.length), self.takings(source, self.length, self.frequency.year_lag)
        is_reported = np.isfinite(now.win)

        def over_the_span(base: Takings) -> Variance:
            actual, expected = np.array([now, base])[..., is_reported].sum(axis=-1, keepdims=True)
            return Variance.of(Takings(*actual), Takings(*expected), np.array([True]))

        volume = self._expected(source, "volume") if self._has_volume(source) else unknown
        expected = Takings(volume, self._expected(source, self.unit.kind))
        if source in self.left_out and len(self.left_out) < len(self.sources):
            expected = Takings(unknown, np.zeros(self.length))
        if self.periods[0] - self.frequency.year_lag < self._start:
            last_year = Takings(unknown, unknown)
        measures: tuple[Kind, Kind] = ("volume", self.unit.kind)
        budget = Takings(*(self._budget(source_budgets(self.analysis, source, measure)) for measure in measures))
        variances = {
            EXPECTED: over_the_span(expected),
            BUDGET: _where(is_reported | np.isnan(budget.win), Variance.of(now, budget, is_reported), 0),
            LAST_YEAR: over_the_span(last_year),
        }
        hold = float(share(expected.win[is_reported].sum(), expected.volume[is_reported].sum()))
        hold = hold if np.isfinite(now.volume[is_reported]).all() else np.nan
        shifts = {length: shift for length in self.look_backs if (shift := self._shift(source, length, hold))}
        luck = self._luck(source) if hold > 0 else None
        return ReviewLine(row, float(np.nansum(now.win)), variances, shifts, luck, hold > 0)

    def _against_own_budget(self, row: ReviewRow, parts: Sequence[ReviewLine]) -> Variance:
        """Split a total's variance. As on the budget sheet, budget beyond its sources' is neither volume nor hold."""
        scale = self.analysis.market.unit_of(row.subject).scale
        of_parts = np.array([part.variances[BUDGET] for part in parts])
        wins = np.array([self.takings(source, self.length).win for source in row.sources])
        win, budget = wins.sum(axis=0), self._budget(monthly_budgets(self.analysis, row.subject)) * scale
        # A late source with no budget of its own is left out on both sides, by its share of what was expected.
        if (is_late := np.isnan(win) & np.isnan(of_parts.sum(axis=0)[0])).any():
            expected = np.nan_to_num([self._expected(source, self.unit.kind) for source in row.sources])
            reported = share(np.where(np.isnan(wins), 0, expected).sum(axis=0), expected.sum(axis=0))
            win, budget = np.where(is_late, (np.nansum(wins, axis=0), budget * reported), (win, budget))
        _, _, from_volume, from_hold, _ = np.nansum(of_parts, axis=0)
        whole = Variance(budget, win, from_volume, from_hold, difference(win, budget + from_volume + from_hold))
        return _where(np.isfinite(budget + win), whole, of_parts.sum(axis=0))

    def _of_total(self, row: ReviewRow, parts: Sequence[ReviewLine]) -> ReviewLine:
        variances = {base: Variance(*np.sum([part.variances[base] for part in parts], axis=0)) for base in BASES}
        variances[BUDGET] = self._against_own_budget(row, parts)
        shifts = {
            length: Shift.total(of_parts)
            for length in self.look_backs
            if (of_parts := [part.shifts[length] for part in parts if length in part.shifts])
        }
        lucks = [part.luck for part in parts if part.luck]
        has_volume = all(part.has_volume for part in parts if part.win and part.shifts) and bool(lucks)
        luck = Luck.total(lucks) if lucks else None
        return ReviewLine(row, sum(part.win for part in parts), variances, shifts, luck, has_volume)

    @cached_property
    def lines(self) -> list[ReviewLine]:
        self.analysis.market.check_addable(self.scope)
        self.prepare()
        by_source: dict[Source, ReviewLine] = {}
        lines = []
        for row in rows_of(self.analysis.market, self.scope):
            if len(row.sources) == 1:
                lines.append(by_source.setdefault(row.sources[0], self._of_source(row)))
            else:
                lines.append(self._of_total(row, [by_source[source] for source in row.sources]))
        return lines

    # Verdicts

    def findings_of(self, line: ReviewLine) -> list[Finding]:
        """Return what is beyond chance, business first. The more sources there are, the further out each must be."""
        level, found, luck = _FALSE_ALARMS / len(self.sources), [], line.luck
        if p_values := {length: shift.p_value(self.length) for length, shift in line.shifts.items()}:
            length = min(p_values, key=p_values.__getitem__)
            if p_values[length] < level:
                verdict: Verdict = "volume" if line.has_volume else "unusual"
                found.append(Finding(line, verdict, line.shifts[length].amount, length))
        if luck and luck.run_p_value < level:
            found.append(Finding(line, "hold", luck.run_amount, luck.run * luck.block))
        elif luck and luck.p_value(amount := line.split(EXPECTED).from_hold, self.length) < level:
            is_luck = luck.is_brief(amount, self.length, level)
            found.append(Finding(line, "luck" if is_luck else "hold", amount, self.length))
        return found

    def verdict(self, line: ReviewLine) -> Verdict:
        """Give a line's verdict. A source's business comes before its luck; a total goes by whichever is larger."""
        found = self.findings_of(line)
        if len(line.row.sources) > 1:
            found.sort(key=lambda finding: -abs(self.money_of(finding)))
        return found[0].verdict if found else "ordinary"

    def moved_before(self, line: ReviewLine) -> str:
        """Label the period in which a source's level had lately moved before the span, if it had."""
        stage, (source, *others) = self._before(self.length), line.row.sources
        if others or not stage or source in self.left_out:
            return ""
        outcome = stage.forecasts.outcome(source.name)
        assumed = () if isinstance(outcome, InputError) else outcome.assumptions
        return next((assumption.confirms for assumption in assumed if assumption.confirms), "")

    def money_of(self, finding: Finding) -> float:
        """Give a finding's amount over the span or, if it looks further back, in a week or one longer period."""
        return finding.amount if finding.length == self.length else finding.amount * self.block / finding.length

    @cached_property
    def findings(self) -> list[Finding]:
        """All findings, the largest in money first. A total's is left out where one of its parts tells the same."""
        found: list[Finding] = []
        for line in self.lines:
            told = {part.verdict for part in found if part.line.row.sources[0] in line.row.sources}
            if told & {"volume", "unusual"}:
                told |= {"volume", "unusual"}
            found += [finding for finding in self.findings_of(line) if finding.verdict not in told]
        return sorted(found, key=lambda finding: -abs(self.money_of(finding)))


def _where(is_wanted: Mask, variance: Variance, otherwise: Floats | float) -> Variance:
    return Variance(*np.where(is_wanted, variance, otherwise))


_review = remembered(5)(Review)


def review(analysis: Analysis, scope: Subject, length: int) -> Review:
    """Review the last `length` periods. The result is kept, whatever is put in view."""
    return _review(analysis.in_days().replace(selection=None), scope, length)
