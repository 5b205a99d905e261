"""The budget sheet of what is in view, the hold that is typed on it, and adopting it as the budget."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Plan, by_month, with_months
from forecasting.budget.sheet import Sheet, SheetLine, Takings
from forecasting.budget.standing import account_of, monthly_budgets, source_account, source_budgets
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger, regrouped
from forecasting.market.sources import Source
from forecasting.market.totals import WHOLE_MARKET, Subject, Total
from forecasting.models.assuming import listed
from forecasting.models.assumption import Assumption, Control
from forecasting.projection import Projection, project
from forecasting.projection.assumptions import assumptions
from forecasting.series.fiscal import fiscal_year_of, months_of
from forecasting.series.periods import labels
from forecasting.series.units import Kind, Unit

MOST_LINES = 30
_HERE = Control("budget", "Sheet")
_MEASURES: tuple[Kind, ...] = ("volume", "win")
_UNKNOWN = np.full(12, np.nan)


def _over(given: Mapping[str, float], months: pd.PeriodIndex) -> Floats:
    return np.array([given.get(month, np.nan) for month in labels(months)])


def _by_period(plan: Plan, account: Subject) -> dict[str, float]:
    years = {f"FY{year}": amount for year, amount in plan.budgets_of(account).items()}
    return plan.monthly_budgets_of(account) | years


@dataclass(frozen=True, eq=False)
class Draft:
    analysis: Analysis

    @cached_property
    def subject(self) -> Subject:
        """The win of the total in view, or else of the whole property whose series is in view."""
        analysis, market = self.analysis, self.analysis.market
        sources = market.sources_of(analysis.subject)
        if any(source.measure not in ("volume", "win") for source in sources):
            raise InputError(
                f"A budget sheet needs win or volume, and {analysis.name} is neither. If it is, say so on Data."
            )
        if market.is_total(analysis.subject) and market.measure_of(analysis.subject) == "win":
            return analysis.subject
        if len(sources) > 1:
            return Total(picked=[source.name for source in sources])
        whole = WHOLE_MARKET.replace(property=sources[0].keys.property)
        games = market.sources_of(whole)
        return whole if {sources[0]} < set(games) and not market.has_several_properties(games) else sources[0].name

    @property
    def title(self) -> str:
        """Whose sheet it is. Periods that are longer than months have none."""
        market = self.analysis.market
        if (frequency := market.lead(self.subject).frequency).per_year < 12:
            raise InputError(f"A budget sheet is by month, and these figures are {frequency.name}. Load months.")
        return market.title_of(self.subject)

    @cached_property
    def projection(self) -> Projection:
        return project(self.analysis)

    @cached_property
    def sources(self) -> list[Source]:
        market = self.analysis.market
        if len(market.sources_of(self.subject)) > MOST_LINES:
            raise InputError(f"A budget sheet holds {MOST_LINES} games or properties at most. Choose one property.")
        return self.projection.expected.members_of(self.subject, "volume")

    @cached_property
    def _ledgers(self) -> dict[tuple[Source, Kind], Ledger]:
        """Each volume and win by month. A win is worth showing without its volume, and a volume without its hold."""
        ledgers: dict[tuple[Source, Kind], Ledger] = {}
        for source in self.sources:
            for measure in _MEASURES:
                with nullcontext() if measure == source.measure else suppress(InputError):
                    ledger = self.projection.expected.of(source, measure)
                    ledgers[source, measure] = regrouped(ledger, "M", self.analysis.plan.fiscal_start)
        return ledgers

    @cached_property
    def _next_month(self) -> pd.Period:
        """The first month that is not all actuals."""
        return min(self._ledgers[source, source.measure].ahead[0] for source in self.sources)

    @cached_property
    def _first_month(self) -> pd.Period:
        """The first whole month of data. A game that opens later won nothing until then."""
        market = self.analysis.market
        starts = (market.edited(source.name).start for source in market.sources_of(self.subject))
        return min((start - 1).asfreq("M", how="end") for start in starts) + 1

    @cached_property
    def _has_total_account(self) -> bool:
        return self.analysis.market.is_total(self.subject) and all(source.measure == "win" for source in self.sources)

    @cached_property
    def _total_budgets(self) -> dict[str, float]:
        if not self._has_total_account:
            return {}
        scale = self.analysis.market.unit_of(self.subject).scale
        return {month: amount * scale for month, amount in monthly_budgets(self.analysis, self.subject).items()}

    @cached_property
    def _budgeted_years(self) -> set[int]:
        plan = self.analysis.plan
        months = set(self._total_budgets).union(
            *(source_budgets(self.analysis, source, "win") for source in self.sources)
        )
        return {fiscal_year_of(pd.Period(month, "M"), plan.fiscal_start) for month in months}

    @property
    def _this_year(self) -> int:
        return fiscal_year_of(self._next_month, self.analysis.plan.fiscal_start)

    @property
    def years(self) -> list[int]:
        """The years on offer: past ones that have a budget, this one and the next."""
        past = sorted(year for year in self._budgeted_years if year < self._this_year)
        return [*past, self._this_year, self._this_year + 1]

    @property
    def year(self) -> int:
        """The year that was chosen, or else this one if it has a budget, or else the first with no actuals."""
        if (chosen := self.analysis.plan.budget_year) in self.years:
            return chosen
        has_begun = self._next_month.month != self.analysis.plan.fiscal_start
        return self._this_year + 1 if has_begun and self._this_year not in self._budgeted_years else self._this_year

    def _takings(self, source: Source, months: pd.PeriodIndex) -> Takings:
        volume, win = self._ledgers.get((source, "volume")), self._ledgers.get((source, "win"))
        before_the_data = np.where(months < self._first_month, np.nan, 0)
        volumes = volume.over(months[0], 12) + before_the_data if volume else _UNKNOWN
        if win is None:
            return Takings(volumes, np.where(volumes == 0, 0, np.nan))
        wins = win.over(months[0], 12) + before_the_data
        if volume:  # a forecast volume explains nothing of an actual win, and no volume nothing of any
            is_late = (months <= win.history.end) & (months > volume.history.end)
            volumes = np.where(is_late | ((volumes == 0) & (wins != 0)), np.nan, volumes)
        return Takings(volumes, wins)

    def _line(self, source: Source, months: pd.PeriodIndex) -> SheetLine:
        keys, win = source.keys, self._ledgers.get((source, "win"))
        owner = keys.property if self.analysis.market.has_several_properties(self.sources) else ""
        title = " ".join(filter(None, [owner, keys.game])) or keys.property or source.name
        budget = Takings(*(_over(source_budgets(self.analysis, source, measure), months) for measure in _MEASURES))
        is_actual = months <= win.history.end if win and not win.history.estimated else np.zeros(12, bool)
        if not self.analysis.market.has(source.name):  # a new property
            is_actual = months < self._next_month
        now, last_year = self._takings(source, months), self._takings(source, months - 12)
        has_volume = (source, "volume") in self._ledgers
        title = title[0].upper() + title[1:]
        return SheetLine(title, source.name, has_volume, now, last_year, budget, is_actual, _UNKNOWN)

    @cached_property
    def sheet(self) -> Sheet:
        title, plan, market = self.title, self.analysis.plan, self.analysis.market
        months = months_of(self.year, plan.fiscal_start)
        lines = [self._line(source, months) for source in self.sources]
        total_budget = _over(self._total_budgets, months)
        return Sheet(
            title=title,
            fiscal_year=self.year,
            months=months,
            unit=Unit(currency=market.unit_of(self.subject).currency),
            lines=tuple(line.with_hold(_over(by_month(plan.typed_holds, line.source), months) / 100) for line in lines),
            budget=np.where(np.isnan(total_budget), np.sum([line.budget.win for line in lines], axis=0), total_budget),
            official=float(np.sum([line.now.win for line in lines])),
            last_year_left=int((months - 12 >= self._next_month).sum()),
            scenario=plan.official.name,
        )

    @property
    def assumptions(self) -> list[Assumption]:
        """The sheet's own assumptions, and then those of each forecast on it."""
        sheet, found = self.sheet, []
        for source, line in zip(self.sources, sheet.lines, strict=True):
            if (typed := np.isfinite(line.typed)).any():
                words = f"The hold of {line.title} is typed for {listed(labels(sheet.months[typed]))}."
                found.append(Assumption("typed hold", words, _HERE))
            if line.has_volume and not source.series_of("volume"):
                words = f"The file has no volume for {line.title}, so it is worked out from the win and the hold."
                found.append(Assumption("derived volume", words, Control("data")))
            if source.has_volume and not line.has_volume:
                words = f"{line.title} is shown without its volume, which cannot be forecast."
                found.append(Assumption("no volume", words, _HERE))
        if self.analysis.market.lead(self.subject).frequency.name == "weekly":
            words = "A week that spans two fiscal years counts whole in the later one, as in the fiscal outlook."
            found.append(Assumption("whole weeks", words, _HERE))
        return found + assumptions(self.analysis, self.projection, self.subject, "win")

    @property
    def is_adopted(self) -> bool:
        """Whether adopting it would change nothing."""
        return not self.sheet.without_hold and self.adopted().plan == self.analysis.plan

    @property
    def overwritten(self) -> pd.DataFrame:
        """List the budgets, typed or adopted before, that adopting the sheet would change."""
        if self.sheet.without_hold:
            return pd.DataFrame()
        old, new, market = self.analysis.plan, self.adopted().plan, self.analysis.market
        rows = []
        for account in old.budgeted:
            scale = market.unit_of(account).scale if market.has(account) else 1
            after = _by_period(new, account)
            for period, amount in _by_period(old, account).items():
                if not np.isclose(amount, after[period]):
                    amounts = (f"{scale * figure:,.0f}" for figure in (amount, after[period]))
                    rows.append((market.title_of(account), period, *amounts))
        return pd.DataFrame(rows, columns=["Row", "Period", "Budget", "Becomes"])

    def adopted(self) -> Analysis:
        """Make the sheet the monthly budget of every row. A month that is over keeps the budget that it had."""
        sheet, plan = self.sheet, self.analysis.plan
        if sheet.without_hold:
            raise InputError(f"{sheet.without_hold[0].title} has no hold, and so no win to adopt. Type its hold.")
        rows: list[tuple[Subject, float, Floats, np.ndarray]] = []
        if self._has_total_account:
            account = account_of(self.analysis, self.subject)
            rows.append((account, self.analysis.market.unit_of(account).scale, sheet.win, sheet.is_actual))
        for source, line in zip(self.sources, sheet.lines, strict=True):
            rows.append((*source_account(self.analysis, source, "volume"), line.now.volume, line.is_actual))
            rows.append((*source_account(self.analysis, source, "win"), line.now.win, line.is_actual))
        is_budgeted = np.isfinite([sheet.budget, *(line.budget.win for line in sheet.lines)]).any(axis=0)
        for account, scale, amounts, is_actual in rows:
            wanted = np.isfinite(amounts) & ~(is_actual & is_budgeted)
            given = dict(zip(labels(sheet.months[wanted]), (amounts[wanted] / scale).tolist(), strict=True))
            plan = plan.with_monthly_budgets(account, given)
        return self.analysis.replace(plan=plan)


def with_typed_hold(analysis: Analysis, source: str, month: str, percent: float | None) -> Analysis:
    return analysis.with_plan(typed_holds=with_months(analysis.plan.typed_holds, source, {month: percent}))
