"""An analysis' budget sheet, the hold that is typed on it, and adopting it as the budget."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.game_forecasts import HERE, NEGLIGIBLE, UNKNOWN, GameForecasts, Months
from forecasting.analysis.games import Floor, Game
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assuming import listed
from forecasting.models.assumption import Assumption
from forecasting.planning.budget import by_month, with_months
from forecasting.planning.fiscal import fiscal_year_of, months_of
from forecasting.planning.sheet import Figures, Line, Sheet
from forecasting.series.periods import labels
from forecasting.series.units import Unit


class _Account(NamedTuple):
    """Where a row's budget is kept: under its series, so that every page compares with it."""

    name: str
    scale: float


@dataclass(frozen=True, eq=False)
class Budgeting:
    analysis: Analysis
    progress: Callable[[int, int], object] = lambda done, count: None

    @cached_property
    def forecasts(self) -> GameForecasts:
        return GameForecasts(self.analysis, self.progress)

    @property
    def floor(self) -> Floor:
        return self.forecasts.floor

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
        return fiscal_year_of(self.forecasts.next_month, self.analysis.plan.fiscal_start)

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
        begun = self.forecasts.next_month.month != self.analysis.plan.fiscal_start
        return self._this_year + (begun and self._this_year not in self._budgeted_years)

    def _line(self, game: Game, months: pd.PeriodIndex) -> Line:
        volume, win, _ = self.forecasts.by_game[game]
        is_actual = months <= win.last_actual if win else np.zeros(12, bool)
        now, last_year = self.forecasts.figures(game, months), self.forecasts.figures(game, months - 12)
        if volume:  # a forecast volume explains nothing of an actual win
            now = now._replace(volume=np.where(is_actual & (months > volume.last_actual), np.nan, now.volume))
        budget = Figures(*(self._budget(account, months) for account in self._accounts(game)))
        return Line(game.title, game.key, bool(volume), now, last_year, budget, is_actual, UNKNOWN)

    @cached_property
    def _sheet_months(self) -> pd.PeriodIndex:
        return months_of(self.year, self.analysis.plan.fiscal_start)

    def _rest(self, lines: list[Line], budget: Floats) -> list[Line]:
        """What takes the games' own figures to the total's, so that both are those of the other pages."""
        if self.forecasts.gap is None or self.forecasts.whole is None:
            return []
        months, gap, last = self._sheet_months, self.forecasts.gap, self.forecasts.whole.last_actual
        if self.forecasts.can_reconcile and not self.analysis.plan.reconcile_sheet:
            gap = gap.where(gap.index <= last, 0)
        planned = budget - np.sum([line.budget.win for line in lines], axis=0)
        planned[np.abs(planned) <= NEGLIGIBLE * np.abs(budget)] = 0
        now, before = (Months(gap, last).over(each) for each in (months, months - 12))
        if not np.nan_to_num([now, before, planned]).any():
            return []
        is_actual = np.all([months <= last, *(line.is_actual for line in lines)], axis=0)
        own, earlier, budgeted = (Figures(UNKNOWN, each) for each in (now, before, planned))
        title = "Reconciliation" if self.forecasts.can_reconcile else "Other"
        title = "New and other" if self.forecasts.gains_a_property else title
        return [Line(title, "", False, own, earlier, budgeted, is_actual, UNKNOWN)]

    @cached_property
    def sheet(self) -> Sheet:
        plan, year = self.analysis.plan, self.year
        months = self._sheet_months
        lines = [self._line(game, months) for game in self.floor.games]
        budget = np.sum([line.budget.win for line in lines], axis=0)
        if self._total_accounts:
            own = self._budget(self._total_accounts[0], months)
            budget = np.where(np.isnan(own), budget, own)
        rest = self._rest(lines, budget if self._total_accounts else UNKNOWN)
        typed = [line.with_hold(_over(by_month(plan.typed_holds, line.key), months) / 100) for line in lines]
        currency = self.analysis.catalogue[self.floor.games[0].key].unit.currency
        left = int((months - 12 >= self.forecasts.next_month).sum())
        return Sheet(year, months, Unit(currency=currency), (*typed, *rest), budget, left, plan.official.name)

    @property
    def assumptions(self) -> list[Assumption]:
        """The sheet's own, and then those of each forecast on it."""
        sheet, found = self.sheet, []
        for line in sheet.lines:
            if (typed := np.isfinite(line.typed)).any():
                words = f"The hold of {line.title} is typed for {listed(labels(sheet.months[typed]))}."
                found.append(Assumption("typed hold", words, HERE))
        return found + self.forecasts.assumptions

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
