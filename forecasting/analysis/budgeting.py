"""An analysis' budget sheet, the hold that is typed on it, and adopting it as the budget."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.assumptions import typed as typed_values
from forecasting.analysis.games import Floor, Game, floor_of
from forecasting.analysis.measures import hold_of
from forecasting.analysis.member import Member, Outcome, jobs_for, outcomes_of
from forecasting.analysis.whatif import baseline
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assuming import listed
from forecasting.models.assumption import Assumption, Control
from forecasting.planning.budget import by_month, with_months
from forecasting.planning.fiscal import fiscal_year_of, months_of
from forecasting.planning.hold import Hold, to_volume, to_win
from forecasting.planning.ledger import Ledger
from forecasting.planning.sheet import Figures, Line, Sheet
from forecasting.series.periods import labels
from forecasting.series.units import Unit

_HERE = Control("forecast")
_NEGLIGIBLE = 1e-6  # of the total: rounding in the file
_UNKNOWN = np.full(12, np.nan)


class _Account(NamedTuple):
    """Where a row's budget is kept: under its series, so that every page compares with it."""

    name: str
    scale: float


class _Months(NamedTuple):
    """Actuals and forecast, in currency. A week belongs to the month of its date, as in a fiscal total."""

    values: pd.Series
    last_actual: pd.Period

    @classmethod
    def of(cls, ledger: Ledger) -> "_Months":
        history = ledger.history
        months = pd.period_range(history.start, periods=len(ledger.values)).asfreq("M", how="end")
        values = pd.Series(ledger.values * history.unit.scale, months).groupby(level=0).sum(skipna=False)
        return cls(values, months[len(history)] - 1)

    def over(self, months: pd.PeriodIndex) -> Floats:
        """0 before it opens, and after it is gone."""
        return self.values.reindex(months, fill_value=0.0).to_numpy()


class _Forecasts(NamedTuple):
    volume: _Months | None
    win: _Months | None
    trouble: str = ""


@dataclass(frozen=True, eq=False)
class Budgeting:
    analysis: Analysis
    progress: Callable[[int, int], object] = lambda done, count: None

    @cached_property
    def floor(self) -> Floor:
        return floor_of(self.analysis)

    @cached_property
    def _outcomes(self) -> dict[str, Outcome]:
        return outcomes_of(jobs_for([self.analysis.alone(name) for name in self.floor.names]), self.progress)

    @cached_property
    def _next_month(self) -> pd.Period:
        last = max(self.analysis.member(game.key).completed.end for game in self.floor.games)
        return (last + 1).asfreq("M", how="end")

    @cached_property
    def _first_month(self) -> pd.Period:
        """The first whole one. A game that opens later won nothing until then, but before this nothing is known."""
        first = min(self.analysis.member(game.key).start for game in self.floor.games)
        return (first - 1).asfreq("M", how="end") + 1

    def _months(self, name: str, convert: Callable[[Ledger, Hold], Ledger] | None = None) -> _Months:
        """The forecast that every page shows, or that turned by its hold into win or volume."""
        if not isinstance(member := self._outcomes[name], Member):
            raise InputError(f"{name} cannot be forecast. {member}")
        point = member.ledger.point * (not member.is_gone)
        ledger = Ledger(member.ledger.history, point, point[None])
        months = _Months.of(convert(ledger, hold_of(self.analysis.alone(name))) if convert else ledger)
        return months._replace(last_actual=self._next_month - 1) if member.is_gone else months

    def _forecasts_of(self, game: Game) -> _Forecasts:
        """A win is worth showing even if its volume cannot be forecast."""
        if not game.win:
            return _Forecasts(self._months(game.volume), self._months(game.volume, to_win) if game.hold else None)
        win = self._months(game.win)
        try:
            if game.volume or game.hold:
                return _Forecasts(self._months(game.volume) if game.volume else self._months(game.win, to_volume), win)
        except InputError as error:
            return _Forecasts(None, win, f"{game.title} is shown without its volume. {error}")
        return _Forecasts(None, win)

    @cached_property
    def _forecasts(self) -> dict[Game, _Forecasts]:
        return {game: self._forecasts_of(game) for game in self.floor.games}

    @cached_property
    def _whole(self) -> _Months | None:
        for names in self.floor.wholes[:1]:
            whole = self.analysis.replace(selection=names)
            return self._months(names[0]) if len(names) == 1 else _Months.of(baseline(whole))
        return None

    def _account(self, *names: str) -> _Account:
        return _Account(self.analysis.replace(selection=names).name, self.analysis.catalogue[names[0]].unit.scale)

    def _accounts(self, game: Game) -> tuple[_Account, _Account]:
        """Of its volume and its win. One that the file lacks is kept beside the other."""
        volume, win = (
            self._account(name) if name else self._account(game.key)._replace(name=f"{game.key}: {kind}")
            for name, kind in ((game.volume, "volume"), (game.win, "win"))
        )
        return volume, win

    def _budget(self, account: _Account, months: pd.PeriodIndex) -> Floats:
        return _over(self.analysis.plan.monthly_budgets_of(account.name), months) * account.scale

    @cached_property
    def _budgeted_years(self) -> set[int]:
        plan = self.analysis.plan
        accounts = [*(self._accounts(game)[1] for game in self.floor.games), *self._total_accounts]
        months = {month for each in accounts for month in plan.monthly_budgets_of(each.name)}
        return {fiscal_year_of(pd.Period(month, "M"), plan.fiscal_start) for month in months}

    @cached_property
    def _total_accounts(self) -> list[_Account]:
        """A total of wins is not the sheet's if some game has only its volume."""
        return [self._account(*names) for names in self.floor.wholes if all(game.win for game in self.floor.games)]

    @property
    def _this_year(self) -> int:
        return fiscal_year_of(self._next_month, self.analysis.plan.fiscal_start)

    @property
    def years(self) -> list[int]:
        """This one and the next, and the past ones that have a budget."""
        return [
            *sorted(year for year in self._budgeted_years if year < self._this_year),
            self._this_year,
            self._this_year + 1,
        ]

    @property
    def year(self) -> int:
        """As chosen, or else this year if it has a budget, or else the first with no actuals."""
        if (chosen := self.analysis.plan.budget_year) in self.years:
            return chosen
        begun = self._next_month.month != self.analysis.plan.fiscal_start
        return self._this_year + (begun and self._this_year not in self._budgeted_years)

    def _figures(self, game: Game, months: pd.PeriodIndex) -> Figures:
        volume, win, _ = self._forecasts[game]
        unknown = np.where(months < self._first_month, np.nan, 0)
        volumes = volume.over(months) + unknown if volume else _UNKNOWN
        if win is None:
            return Figures(volumes, np.where(volumes == 0, 0, volumes * (self.analysis.plan.hold or np.nan) / 100))
        wins = win.over(months) + unknown
        return Figures(np.where((volumes == 0) & (wins != 0), np.nan, volumes), wins)

    def _line(self, game: Game, months: pd.PeriodIndex) -> Line:
        volume, win, _ = self._forecasts[game]
        is_actual = months <= win.last_actual if win else np.zeros(12, bool)
        now, last_year = self._figures(game, months), self._figures(game, months - 12)
        if volume:  # a forecast volume explains nothing of an actual win
            now = now._replace(volume=np.where(is_actual & (months > volume.last_actual), np.nan, now.volume))
        budget = Figures(*(self._budget(account, months) for account in self._accounts(game)))
        return Line(game.title, game.key, bool(volume), now, last_year, budget, is_actual, _UNKNOWN)

    @cached_property
    def _sheet_months(self) -> pd.PeriodIndex:
        return months_of(self.year, self.analysis.plan.fiscal_start)

    @cached_property
    def _gap(self) -> pd.Series | None:
        """The total less its games, by month. None if there is no total."""
        if not self._whole:
            return None
        months = self._whole.values.index
        games = np.sum(
            [each.win.over(months) for game, each in self._forecasts.items() if game.win and each.win], axis=0
        )
        gap = self._whole.values - games
        return gap.mask(gap.abs() <= _NEGLIGIBLE * self._whole.values.abs(), 0)

    @cached_property
    def can_reconcile(self) -> bool:
        """Whether the games made up the total in its last year, so that any gap ahead is between forecasts."""
        if self._gap is None or self._whole is None:
            return False
        return not self._gap[: self._whole.last_actual].iloc[-12:].any()

    def _rest(self, lines: list[Line], budget: Floats) -> list[Line]:
        """What takes the games' own figures to the total's, so that both are those of the other pages."""
        if self._gap is None or self._whole is None:
            return []
        months, gap, last = self._sheet_months, self._gap, self._whole.last_actual
        if self.can_reconcile and not self.analysis.plan.reconcile_sheet:
            gap = gap.where(gap.index <= last, 0)
        planned = budget - np.sum([line.budget.win for line in lines], axis=0)
        planned[np.abs(planned) <= _NEGLIGIBLE * np.abs(budget)] = 0
        now, before = (_Months(gap, last).over(each) for each in (months, months - 12))
        if not np.nan_to_num([now, before, planned]).any():
            return []
        is_actual = np.all([months <= last, *(line.is_actual for line in lines)], axis=0)
        own, earlier, budgeted = (Figures(_UNKNOWN, each) for each in (now, before, planned))
        return [
            Line(
                "Reconciliation" if self.can_reconcile else "Other",
                "",
                False,
                own,
                earlier,
                budgeted,
                is_actual,
                _UNKNOWN,
            )
        ]

    @cached_property
    def sheet(self) -> Sheet:
        plan, year = self.analysis.plan, self.year
        months = self._sheet_months
        lines = [self._line(game, months) for game in self.floor.games]
        budget = np.sum([line.budget.win for line in lines], axis=0)
        if self._total_accounts:
            own = self._budget(self._total_accounts[0], months)
            budget = np.where(np.isnan(own), budget, own)
        rest = self._rest(lines, budget if self._total_accounts else _UNKNOWN)
        typed = [line.with_hold(_over(by_month(plan.typed_holds, line.key), months) / 100) for line in lines]
        currency = self.analysis.catalogue[self.floor.games[0].key].unit.currency
        left = int((months - 12 >= self._next_month).sum())
        return Sheet(year, months, Unit(currency=currency), (*typed, *rest), budget, left)

    @property
    def assumptions(self) -> list[Assumption]:
        """The sheet's own, and then those of each forecast on it."""
        sheet, found = self.sheet, []
        for line in sheet.lines:
            if (typed := np.isfinite(line.typed)).any():
                words = f"The hold of {line.title} is typed for {listed(labels(sheet.months[typed]))}."
                found.append(Assumption("typed hold", words, _HERE))
        hold = self.analysis.plan.hold
        for game, (volume, win, trouble) in self._forecasts.items():
            if hold and not win:
                words = f"The file has no win for {game.title}, so it is estimated at the typed hold of {hold:g}%."
                found.append(Assumption("typed hold", words, Control("whatif")))
            if volume and not game.volume:
                words = (
                    f"The file has no volume for {game.title}. It is worked out from win, ahead at last year's hold."
                )
                found.append(Assumption("derived volume", words, Control("data")))
            found += [Assumption("no volume", trouble, _HERE)] * bool(trouble)
        if self.analysis.catalogue[self.floor.games[0].key].frequency.name == "weekly":
            words = "A week counts in the month of its date, so that the year is that of the fiscal outlook."
            found.append(Assumption("whole weeks", words, _HERE))
        if self.floor.left_out:
            words = f"Left off the sheet, as they would be counted twice: {listed(list(self.floor.left_out))}."
            found.append(Assumption("left off", words, Control("data")))
        members = [
            each._replace(series=name)
            for name, member in self._outcomes.items()
            if isinstance(member, Member)
            for each in (*member.assumptions, *typed_values(self.analysis, name))
        ]
        return found + sorted(members, key=lambda each: -abs(each.size or 0))

    @property
    def is_adopted(self) -> bool:
        """Whether adopting it would change nothing."""
        return not self.sheet.without_hold and self.adopted().plan == self.analysis.plan

    def adopted(self) -> Analysis:
        """With the sheet as the monthly budget of every row. A month that is over keeps the budget that it had."""
        sheet, plan = self.sheet, self.analysis.plan
        if sheet.without_hold:
            raise InputError(f"{sheet.without_hold[0].title} has no hold, and so no win to adopt. Type its hold.")
        rows = [(account, sheet.win, sheet.is_actual) for account in self._total_accounts]
        for game, line in zip(self.floor.games, sheet.lines, strict=False):
            rows += [(*row, line.is_actual) for row in zip(self._accounts(game), line.now, strict=True)]
        kept = np.isfinite(sheet.budget) | np.any([np.isfinite(line.budget.win) for line in sheet.lines], axis=0)
        for account, amounts, is_actual in rows:
            wanted = np.isfinite(amounts) & ~(is_actual & kept)
            given = dict(zip(labels(sheet.months[wanted]), (amounts[wanted] / account.scale).tolist(), strict=True))
            plan = plan.with_monthly_budgets(account.name, given)
        return self.analysis.replace(plan=plan)


def _over(given: Mapping[str, float], months: pd.PeriodIndex) -> Floats:
    return np.array([given.get(month, np.nan) for month in labels(months)])


def with_typed_hold(analysis: Analysis, key: str, month: str, percent: float | None) -> Analysis:
    return analysis.with_plan(typed_holds=with_months(analysis.plan.typed_holds, key, {month: percent}))
