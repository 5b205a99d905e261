"""What an analysis' figures leave out or presume."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.measures import fit_of_win, without_hold
from forecasting.analysis.member import Member
from forecasting.analysis.own import final_fit, planning_horizon
from forecasting.analysis.summing import Sum, sum_of
from forecasting.analysis.taxing import presumed
from forecasting.models.assuming import DOUBTFUL, DRIVERS, EVENTS, VALUES, listed, worth
from forecasting.models.assumption import Assumption, Control
from forecasting.series.periods import label
from forecasting.series.status import Status

_NEGLIGIBLE = 1e-9  # of a total: rounding
_of_fit = lru_cache(maxsize=16)(lambda fit, horizon: fit.forecast(horizon).assumptions)


def assumptions(analysis: Analysis) -> list[Assumption]:
    """Of the forecast, and of the hold and tax that put it in the plan's measure. Doubts and the weightiest lead."""
    if len(analysis.names) > 1:
        return of_total(analysis, sum_of(analysis))
    own = _of_fit(final_fit(analysis), planning_horizon(analysis))
    return [
        *of_measure(analysis),
        *_by_size([*own, *typed(analysis, analysis.name), *_of_win(analysis, analysis.name)]),
    ]


def _of_win(analysis: Analysis, volume: str) -> Iterator[Assumption]:
    """A volume that is shown as win takes its hold from the win's own forecast."""
    if analysis.plan.measure in ("win", "tax") and (fit := fit_of_win(analysis, volume)):
        yield from (each._replace(series=fit.source.name) for each in _of_fit(fit, planning_horizon(analysis)))


def of_total(analysis: Analysis, summed: Sum) -> list[Assumption]:
    members = (each._replace(series=name) for name in summed.outcomes for each in _of_member(analysis, summed, name))
    wins = (each for name in summed.outcomes for each in _of_win(analysis, name))
    return [*of_measure(analysis), *of_members(analysis), *_by_size([*members, *wins, *_of_sum(summed)])]


def _by_size(assumed: Iterable[Assumption]) -> list[Assumption]:
    return sorted(assumed, key=lambda each: (each.topic != DOUBTFUL, -abs(each.size or 0)))


def typed(analysis: Analysis, name: str) -> Iterator[Assumption]:
    edits = analysis.edits_of(name)
    if edits.values:
        read = analysis.as_read(name)
        size = float(np.nansum((analysis.member(name) if name in analysis.dataset else analysis.series).values))
        size -= float(np.nansum(read.values))
        change = f", {read.unit.format(abs(size))} {'more' if size > 0 else 'less'} than the file has" * bool(size)
        words = f"The figures for {listed(sorted(period for period, _ in edits.values))} are typed{change}."
        yield Assumption("typed values", words, VALUES, size)
    for driver in edits.drivers:
        if periods := sorted(period for each, period, _ in edits.driver_values if each == driver):
            words = f"The driver {driver} is typed for {listed(periods)}, and assumed wherever else the file has none."
            yield Assumption("future drivers", words, DRIVERS)


def _of_member(analysis: Analysis, summed: Sum, name: str) -> Iterator[Assumption]:
    member, series = summed.outcomes[name], analysis.member(name)
    if not isinstance(member, Member):
        size = float(series.unit.combined(np.nan_to_num(series.values[-series.frequency.per_year :])))
        words = f"It could not be forecast, so the total leaves it out ({series.unit.format(size)} in its last year)."
        yield Assumption("failed member", f"{words} {member}", Control("forecast"), size)
    elif member.is_gone:
        yield Assumption("ended", f"It ends in {label(series.end)}, and counts as 0 from then on.", VALUES)
    else:
        yield from (*member.assumptions, *typed(analysis, name))
        if (end := member.ledger.history.end) > (last := summed.plain.history.end):
            words = f"Its actuals to {label(end)} count, while others are forecast after {label(last)}."
            yield Assumption("uneven ends", words, VALUES)


def _of_sum(summed: Sum) -> Iterator[Assumption]:
    if len(summed.outcomes) == 1:
        return
    plain, series = summed.plain, summed.series
    year = slice(series.frequency.per_year)
    size, amount = worth(series, (summed.reconciled - plain.point)[year])
    if abs(size) > _NEGLIGIBLE * abs(plain.point[year]).sum():
        words = f"Reconciling the sum with the total's own forecast {'adds' if size > 0 else 'takes off'} {amount}."
        yield Assumption("reconciliation", words, Control("portfolio"), size)
    edits = summed.analysis.edits_of(series.name)
    if summed.is_edited and (edits.changes_figures or edits.drivers or edits.reopens or edits.country):
        size, amount = worth(series, (summed.ledger.point - summed.reconciled)[year])
        words = f"Entries on the total {'add' if size >= 0 else 'take off'} {amount}, and change no member's figures."
        yield Assumption("entries on the total", words, EVENTS if edits.events else VALUES, size)
        yield from typed(summed.analysis, series.name)
        yield from (each for each in summed.fit.forecast(plain.horizon).assumptions if each.control == DRIVERS)


def of_members(analysis: Analysis) -> Iterator[Assumption]:
    """Names each member of a total that lacks a period of this fiscal year or the last, which leaves totals unknown."""
    for name in analysis.names if len(analysis.names) > 1 else ():
        member = analysis.member(name)
        recent = slice(-2 * member.frequency.per_year, None)
        if len(missing := member.periods[recent][member.status[recent] == Status.MISSING]):
            which = label(missing[-1]) + (f" and {len(missing) - 1:,} more" if len(missing) > 1 else "")
            words = f"There is no figure for {which}, so totals that span it are not known."
            yield Assumption("missing", words, Control("data", "Edit values"), series=name)


def of_measure(analysis: Analysis) -> Iterator[Assumption]:
    plan = analysis.plan
    if plan.measure in ("win", "tax") and plan.hold and (typed := without_hold(analysis)):
        spread = f" ± {plan.hold_deviation:g} points" if plan.hold_deviation else ", and the ranges take it as certain"
        whose = typed[0] + (f" and {len(typed) - 1:,} more" if len(typed) > 1 else "")
        words = f"The hold of {whose} is typed, as {plan.hold:g}%{spread}. Past win is estimated with it."
        yield Assumption("typed hold", words, Control("whatif"))
    if plan.measure == "tax" and analysis.catalogue[analysis.names[0]].unit.kind in ("win", "volume"):
        yield from presumed(analysis, analysis.names)
