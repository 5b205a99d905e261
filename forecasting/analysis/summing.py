"""A total's forecast: its members' added up path by path, and reconciled with its own. See docs/portfolio.md."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.days import Paced
from forecasting.analysis.member import Member, Outcome, jobs_for, outcomes_of
from forecasting.analysis.methods import model_of
from forecasting.analysis.own import final_fit, ledger_of, planning_horizon
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.models.base import Fit, fitted
from forecasting.planning.ledger import Ledger, add_up, ratio
from forecasting.planning.plan import Plan
from forecasting.series import Series
from forecasting.series.totals import total
from forecasting.structural.disruptions import events_matter

_ROUNDING = 1e-3  # by which a published total may differ from its parts


def reconciled(summed: Floats, summed_variance: Floats, own: Floats, own_variance: Floats) -> Floats:
    """Weighted least squares, which with one level of members is a mean of the two that leans to the surer."""
    return summed + ratio(summed_variance, summed_variance + own_variance) * (own - summed)


@dataclass(frozen=True, eq=False)
class Sum:
    analysis: Analysis  # whose selection is added up
    outcomes: Mapping[str, Outcome]
    like: "Sum | None" = None  # if given, reconciling moves this one in the proportion that it moves that
    follows: Ledger | None = None  # in place of `filed`, where both are of what would have happened

    @cached_property
    def members(self) -> dict[str, Member]:
        if found := {name: each for name, each in self.outcomes.items() if isinstance(each, Member)}:
            return found
        raise InputError(str(next(iter(self.outcomes.values()))))

    @cached_property
    def _span(self) -> Series:
        """From the first member's opening to the last period that all have reported."""
        histories = [each.ledger.history for each in self.members.values()]
        current = [each.ledger.history.end for each in self.members.values() if not each.is_gone]
        first, last = min(each.start for each in histories), min(current or [max(each.end for each in histories)])
        return Series(self.analysis.name, first, np.zeros(last.ordinal - first.ordinal + 1))

    def add_up(self, ledger: Callable[[str], Ledger], names: Sequence[str] = ()) -> Ledger:
        """The ledgers of some members, or of all."""
        span, horizon = self._span, planning_horizon(self.analysis)

        def padded(name: str) -> Ledger:
            own = ledger(name)
            if not self.members[name].is_gone:
                return own
            values = np.append(own.history.values, np.zeros(max(0, span.end.ordinal - own.history.end.ordinal)))
            return Ledger(replace(own.history, values=values), np.zeros(horizon), np.zeros((len(own.paths), horizon)))

        return add_up(span.name, map(padded, names or self.members), span.start, span.end, horizon)

    @cached_property
    def plain(self) -> Ledger:
        """The members' forecasts, and nothing else."""
        return self.add_up(lambda name: self.members[name].ledger)

    @cached_property
    def _unedited(self) -> Series:
        history = self.plain.history
        summed = total([each.fit.source for each in self.members.values()], history.name)
        return replace(summed, start=history.start, values=history.values)

    @cached_property
    def series(self) -> Series:
        """What the forecast follows, with what the user entered on the total."""
        analysis, edits = self.analysis, self.analysis.edits_of(self.analysis.name)
        return edits.drive(edits.apply(self._unedited), tuple(map(analysis.member, analysis.present(edits.drivers))))

    def _fit(self, series: Series) -> Fit:
        return fitted(model_of(self.analysis.tuning, self.analysis.method), series)

    @property
    def fit(self) -> Fit:
        """Of the total as one series."""
        return self._fit(self.series)

    @property
    def is_edited(self) -> bool:
        return self.series != self._unedited

    def _knows_more(self, member: Member) -> bool:
        """Than the total's own history shows, so that reconciling would water it down."""
        series = member.fit.source
        if member.is_gone or not member.ledger.values[-series.frequency.per_year - member.ledger.horizon :].any():
            return False
        told = events_matter(series) or series.drivers or series.overrides
        return bool(told or series.ends_closed or member.ledger.history.end != self._span.end)

    @cached_property
    def _is_reconciled(self) -> bool:
        members = [each for each in self.members.values() if not each.is_gone]
        return len(members) > 1 and self._unedited.is_positive and not any(map(self._knows_more, members))

    @cached_property
    def filed(self) -> Ledger | None:
        """The forecast of one property's own total, which the sum follows if the members are its games."""
        analysis, catalogue, past = self.analysis, self.analysis.catalogue, self.plain.history
        for each in catalogue.by_property[catalogue[analysis.names[0]].keys.property] if self._is_reconciled else ():
            if set(catalogue.parts(each.name)) == set(self.members) and catalogue.is_one_property([each.name]):
                with suppress(InputError):
                    fit, year = final_fit(analysis.alone(each.name)), slice(-past.frequency.per_year, None)
                    own = fit.source.amounts[year] * fit.source.unit.scale / past.unit.scale
                    is_aligned = fit.source.end == past.end and len(own) == len(past.values[year])
                    if is_aligned and np.allclose(own, past.values[year], rtol=_ROUNDING, equal_nan=True):
                        return ledger_of(fit, self.plain.horizon)
        return None

    @cached_property
    def reconciled(self) -> Floats:
        """A month in progress is as the members' days have it."""
        point = self._reconciled()
        is_paced = any(isinstance(each.fit, Paced) for each in self.members.values())
        return np.append(self.plain.point[0], point[1:]) if is_paced else point

    def _reconciled(self) -> Floats:
        summed, horizon, scale = self.plain.point, self.plain.horizon, self.plain.history.unit.scale
        if filed := self.follows or (None if self.like else self.filed):
            return filed.point * filed.history.unit.scale / scale
        if self.like:
            return summed * np.where(self.like.plain.point == 0, 1, ratio(self.like.reconciled, self.like.plain.point))
        if not self._is_reconciled:
            return summed
        try:
            own = self._fit(self._unedited).forecast(horizon, calibrated=False)
        except InputError:  # gaps in different members can leave the total too few values
            return summed
        if own.periods[0] != self._span.end + 1:
            return summed
        members = (each for each in self.members.values() if not each.is_gone)
        variances = [each.variance[:horizon] * (each.ledger.history.unit.scale / scale) ** 2 for each in members]
        return reconciled(summed, np.sum(variances, axis=0), own.point, own.paths.var(axis=0))

    @cached_property
    def _point(self) -> Floats:
        """Entries on the total move it by as much as they move its own forecast."""
        if not self.is_edited:
            return self.reconciled
        edited, unedited = (
            self._fit(each).forecast(self.plain.horizon).point for each in (self.series, self._unedited)
        )
        return edited * np.where(self.reconciled * unedited > 0, ratio(self.reconciled, unedited), 1)

    def adjusted(self, summed: Ledger) -> Ledger:
        """A sum of the members' ledgers, moved in the proportion that reconciling and entries move the plain one."""
        plain = self.plain.point
        factors = np.where(plain * self._point > 0, ratio(self._point, plain), self._point != 0)
        rest = self._point - plain * factors  # where they differ in sign
        return Ledger.of(self.series, summed.point * factors + rest, summed.paths * factors + rest)

    @cached_property
    def ledger(self) -> Ledger:
        return self.adjusted(self.plain)


@lru_cache(maxsize=4)
def _jobs(analysis: Analysis) -> dict[str, Analysis]:
    analysis.series  # noqa: B018 - refuses what cannot be added, before any work
    return jobs_for([analysis.alone(name) for name in analysis.names])


@lru_cache(maxsize=4)
def _sum(analysis: Analysis, outcomes: tuple[Outcome, ...]) -> Sum:
    return Sum(analysis, dict(zip(analysis.names, outcomes, strict=True)))


def sum_of(analysis: Analysis, progress: Callable[[int, int], object] = lambda done, count: None) -> Sum:
    bare = analysis.without_records().replace(
        plan=Plan(hold_sources=analysis.plan.hold_sources), horizon=planning_horizon(analysis)
    )
    return _sum(bare, tuple(outcomes_of(_jobs(bare), progress).values()))
