"""The actuals and forecast of each game on a budget sheet, and of their total, by month."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.assumptions import typed as typed_values
from forecasting.analysis.games import Floor, Game, floor_of
from forecasting.analysis.measures import hold_of
from forecasting.analysis.member import Member, Outcome, jobs_for, outcomes_of
from forecasting.analysis.openings import real_figures
from forecasting.analysis.whatif import WhatIf, what_if
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.assuming import listed
from forecasting.models.assumption import Assumption, Control
from forecasting.planning.hold import Hold, to_volume, to_win
from forecasting.planning.ledger import Ledger, ratio
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.planning.sheet import Figures

HERE = Control("forecast")
NEGLIGIBLE = 1e-6  # of the total: rounding in the file
UNKNOWN = np.full(12, np.nan)


class Months(NamedTuple):
    """Actuals and forecast, in currency."""

    values: pd.Series
    last_actual: pd.Period

    @classmethod
    def of(cls, ledger: Ledger, fiscal_start: int) -> "Months":
        """A week is shared among its days' months, but stays whole in the fiscal year of its date."""
        history = ledger.history
        periods = pd.period_range(history.start, periods=len(ledger.values))
        own, length = periods.asfreq("M", how="end"), 7 if history.frequency.name == "weekly" else 1
        months = own.repeat(length)
        if length > 1:
            days = pd.period_range(end=periods[-1].asfreq("D", how="end"), periods=len(months))
            months = months.where(months.month == fiscal_start, days.asfreq("M"))
        amounts = ledger.values.repeat(length) * history.unit.scale / length
        return cls(pd.Series(amounts, months).groupby(level=0).sum(skipna=False), months[length * len(history)] - 1)

    def over(self, months: pd.PeriodIndex) -> Floats:
        """0 before it opens, and after it is gone."""
        return self.values.reindex(months, fill_value=0.0).to_numpy()


class _Forecasts(NamedTuple):
    volume: Months | None
    win: Months | None
    trouble: str = ""


@dataclass(frozen=True, eq=False)
class GameForecasts:
    analysis: Analysis
    progress: Callable[[int, int], object]

    @cached_property
    def floor(self) -> Floor:
        return floor_of(self.analysis)

    @cached_property
    def _outcomes(self) -> dict[str, Outcome]:
        return outcomes_of(jobs_for([self.analysis.alone(name) for name in self.floor.names]), self.progress)

    @cached_property
    def next_month(self) -> pd.Period:
        """The first that is not all actuals."""
        last = max(self.analysis.member(game.key).completed.end for game in self.floor.games)
        dated, begun = ((last + 1).asfreq("D", how=side).asfreq("M") for side in ("end", "start"))
        return dated if dated.month == self.analysis.plan.fiscal_start else begun

    @cached_property
    def _first_month(self) -> pd.Period:
        """The first whole one. A game that opens later won nothing until then, but before this nothing is known."""
        first = min(self.analysis.member(game.key).start for game in self.floor.games)
        return (first - 1).asfreq("M", how="end") + 1

    @cached_property
    def scenario(self) -> Scenario:
        return self.analysis.plan.official

    @cached_property
    def _in_series(self) -> Analysis:
        return self.analysis.with_plan(measure="series")

    def _ledger(self, name: str, scenario: Scenario) -> Ledger:
        if not isinstance(member := self._outcomes[name], Member):
            raise InputError(f"{name} cannot be forecast. {member}")
        ledger, whole = member.ledger, self._in_series
        if scenario != BASELINE and not member.is_gone:
            ledger = WhatIf(whole.alone(name), ledger, whole=whole, is_part=True).ledger(scenario)
        point = ledger.point * (not member.is_gone)
        return Ledger(ledger.history, point, point[None])

    def _months(self, name: str, scenario: Scenario, convert: Callable[[Ledger, Hold], Ledger] | None = None) -> Months:
        """The forecast that every page shows, or that turned by its hold into win or volume."""
        ledger, member = self._ledger(name, scenario), self._outcomes[name]
        ledger = convert(ledger, hold_of(self.analysis.alone(name))) if convert else ledger
        months = Months.of(ledger, self.analysis.plan.fiscal_start)
        is_gone = isinstance(member, Member) and member.is_gone
        return months._replace(last_actual=self.next_month - 1) if is_gone else months

    def _volume_behind(self, game: Game, win: Months) -> Months:
        """A scenario moves it as much as it moves the win, which leaves the hold as it was."""
        volume = self._months(game.volume, BASELINE)
        if self.scenario == BASELINE:
            return volume
        months = volume.values.index
        usual = self._months(game.win, BASELINE).over(months)
        is_moved = (months > volume.last_actual) & (usual > 0)
        return volume._replace(values=volume.values * np.where(is_moved, ratio(win.over(months), usual), 1))

    def _forecasts_of(self, game: Game) -> _Forecasts:
        """A win is worth showing even if its volume cannot be forecast."""
        scenario = self.scenario
        if not game.win:
            won = partial(to_win, change=scenario.hold_change / 100)
            volume = self._months(game.volume, scenario)
            return _Forecasts(volume, self._months(game.volume, scenario, won) if game.hold else None)
        win = self._months(game.win, scenario)
        try:
            if game.volume:
                return _Forecasts(self._volume_behind(game, win), win)
            return _Forecasts(self._months(game.win, scenario, to_volume) if game.hold else None, win)
        except InputError as error:
            return _Forecasts(None, win, f"{game.title} is shown without its volume. {error}")

    @cached_property
    def by_game(self) -> dict[Game, _Forecasts]:
        return {game: self._forecasts_of(game) for game in self.floor.games}

    @cached_property
    def whole(self) -> Months | None:
        for names in self.floor.wholes[:1]:
            if len(names) == 1:
                return self._months(names[0], self.scenario)
            whole = what_if(self._in_series.replace(selection=names)).ledger(self.scenario)
            return Months.of(whole, self.analysis.plan.fiscal_start)
        return None

    def figures(self, game: Game, months: pd.PeriodIndex) -> Figures:
        volume, win, _ = self.by_game[game]
        unknown = np.where(months < self._first_month, np.nan, 0)
        volumes = volume.over(months) + unknown if volume else UNKNOWN
        if win is None:
            hold = (self.analysis.plan.hold or np.nan) + self.scenario.hold_change * (months >= self.next_month)
            return Figures(volumes, np.where(volumes == 0, 0, volumes * hold / 100))
        wins = win.over(months) + unknown
        return Figures(np.where((volumes == 0) & (wins != 0), np.nan, volumes), wins)

    @cached_property
    def gap(self) -> pd.Series | None:
        """The total less its games, by month. None if there is no total."""
        if not self.whole:
            return None
        months = self.whole.values.index
        games = np.sum([each.win.over(months) for game, each in self.by_game.items() if game.win and each.win], axis=0)
        gap = self.whole.values - games
        return gap.mask(gap.abs() <= NEGLIGIBLE * self.whole.values.abs(), 0)

    @cached_property
    def gains_a_property(self) -> bool:
        """Whether the total includes a new property of the scenario, which has no row of its own."""
        if not (self.scenario.openings and self.floor.wholes):
            return False
        world = what_if(self._in_series.replace(selection=self.floor.wholes[0])).without(self.scenario)
        held = (each for each in self.scenario.openings if any(part.holds(each) for part in world.parts.values()))
        return any(real_figures(self.analysis, each) not in self.floor.names for each in held)

    @cached_property
    def can_reconcile(self) -> bool:
        """Whether the games made up the total in its last year, so that any gap ahead is between forecasts."""
        if self.gap is None or self.whole is None or self.gains_a_property:
            return False
        return not self.gap[: self.whole.last_actual].iloc[-12:].any()

    @property
    def assumptions(self) -> list[Assumption]:
        found = []
        hold = self.analysis.plan.hold
        if self.scenario.hold_change and any(game.win for game in self.floor.games):
            words = "The scenario's change in hold is left out where the file has the win. Type that hold on the sheet."
            found.append(Assumption("change in hold", words, HERE))
        for game, (volume, win, trouble) in self.by_game.items():
            if hold and not win:
                words = f"The file has no win for {game.title}, so it is estimated at the typed hold of {hold:g}%."
                found.append(Assumption("typed hold", words, Control("whatif")))
            if volume and not game.volume:
                words = (
                    f"The file has no volume for {game.title}. It is worked out from win, ahead at last year's hold."
                )
                found.append(Assumption("derived volume", words, Control("data")))
            found += [Assumption("no volume", trouble, HERE)] * bool(trouble)
        if self.analysis.catalogue[self.floor.games[0].key].frequency.name == "weekly":
            words = "A week that spans two fiscal years counts whole in the later one, as in the fiscal outlook."
            found.append(Assumption("whole weeks", words, HERE))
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
