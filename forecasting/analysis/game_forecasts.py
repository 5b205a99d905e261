"""The actuals and forecast of each game on a budget sheet, and of their total, by month."""

from collections.abc import Callable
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
from forecasting.planning.hold import Hold, to_volume, to_win
from forecasting.planning.ledger import Ledger
from forecasting.planning.sheet import Figures

HERE = Control("forecast")
NEGLIGIBLE = 1e-6  # of the total: rounding in the file
UNKNOWN = np.full(12, np.nan)


class Months(NamedTuple):
    """Actuals and forecast, in currency. A week belongs to the month of its date, as in a fiscal total."""

    values: pd.Series
    last_actual: pd.Period

    @classmethod
    def of(cls, ledger: Ledger) -> "Months":
        history = ledger.history
        months = pd.period_range(history.start, periods=len(ledger.values)).asfreq("M", how="end")
        values = pd.Series(ledger.values * history.unit.scale, months).groupby(level=0).sum(skipna=False)
        return cls(values, months[len(history)] - 1)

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
        last = max(self.analysis.member(game.key).completed.end for game in self.floor.games)
        return (last + 1).asfreq("M", how="end")

    @cached_property
    def _first_month(self) -> pd.Period:
        """The first whole one. A game that opens later won nothing until then, but before this nothing is known."""
        first = min(self.analysis.member(game.key).start for game in self.floor.games)
        return (first - 1).asfreq("M", how="end") + 1

    def _months(self, name: str, convert: Callable[[Ledger, Hold], Ledger] | None = None) -> Months:
        """The forecast that every page shows, or that turned by its hold into win or volume."""
        if not isinstance(member := self._outcomes[name], Member):
            raise InputError(f"{name} cannot be forecast. {member}")
        point = member.ledger.point * (not member.is_gone)
        ledger = Ledger(member.ledger.history, point, point[None])
        months = Months.of(convert(ledger, hold_of(self.analysis.alone(name))) if convert else ledger)
        return months._replace(last_actual=self.next_month - 1) if member.is_gone else months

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
    def by_game(self) -> dict[Game, _Forecasts]:
        return {game: self._forecasts_of(game) for game in self.floor.games}

    @cached_property
    def whole(self) -> Months | None:
        for names in self.floor.wholes[:1]:
            whole = self.analysis.replace(selection=names)
            return self._months(names[0]) if len(names) == 1 else Months.of(baseline(whole))
        return None

    def figures(self, game: Game, months: pd.PeriodIndex) -> Figures:
        volume, win, _ = self.by_game[game]
        unknown = np.where(months < self._first_month, np.nan, 0)
        volumes = volume.over(months) + unknown if volume else UNKNOWN
        if win is None:
            return Figures(volumes, np.where(volumes == 0, 0, volumes * (self.analysis.plan.hold or np.nan) / 100))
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
    def can_reconcile(self) -> bool:
        """Whether the games made up the total in its last year, so that any gap ahead is between forecasts."""
        if self.gap is None or self.whole is None:
            return False
        return not self.gap[: self.whole.last_actual].iloc[-12:].any()

    @property
    def assumptions(self) -> list[Assumption]:
        found = []
        hold = self.analysis.plan.hold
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
            words = "A week counts in the month of its date, so that the year is that of the fiscal outlook."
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
