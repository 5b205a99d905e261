"""A total's own forecast, actual or typed value is shared down to its sources, in proportion to theirs."""

from collections.abc import Callable, Collection, Mapping
from functools import cache

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats, ratio, window
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger, carried
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.projection.stage import Figures, Stage
from forecasting.series.units import Kind


def moving(before: Stage, sources: Collection[Source], measure: Kind, move: Callable[[Source], Ledger]) -> Figures:
    """Move some sources in one measure, and take their other measure along at the same hold."""

    def figures(source: Source, wanted: Kind) -> Ledger:
        if source not in sources:
            return before.figures(source, wanted)
        if wanted == measure:
            return move(source)
        return carried(before.figures(source, wanted), before.figures(source, measure), move(source))

    return figures


def with_values_in(values: Mapping[pd.Period, float]) -> Callable[[Ledger], Ledger]:
    """Return a change that makes some of a forecast's periods certain."""

    def changed(ledger: Ledger) -> Ledger:
        given = np.array([values.get(period, np.nan) for period in ledger.forecast.periods])
        is_kept = np.isnan(given)
        return ledger.with_forecast(np.where(is_kept, ledger.point, given), np.where(is_kept, ledger.paths, given))

    return changed


def _weights(ledger: Ledger, first: pd.Period, length: int) -> Floats:
    """Return the size of each period's forecast, and below it 1 for having a forecast. Both are 0 for an actual."""
    rows, start = (np.abs(ledger.point), np.ones(ledger.horizon)), first.ordinal - ledger.ahead[0].ordinal
    return np.stack([window(row, start, length, after=0) for row in rows])


def shared_down(before: Stage, name: str, subject: Subject, measure: Kind, change: Callable[[Ledger], Ledger]) -> Stage:
    """Return the stage in which a subject's forecast is as `change` makes it, and its sources still add up to it.

    Sources share alike in a period for which all of them have a forecast of 0.
    """
    sources = {source for source in before.sources_of(subject) if source.name not in before.market.ended}
    sources = sources or set(before.sources_of(subject))

    @cache
    def gap() -> tuple[Ledger, Floats]:
        """Return what the sum lacks in each period and path, and the weight of all that can make it up."""
        summed = before.total(subject, measure)
        wanted, weights = change(summed), np.zeros((2, summed.horizon))
        for source in before.members_of(subject, measure):
            if source in sources:
                ledger = before.figures(source, measure)
                if ledger.history.start.freq != summed.history.start.freq:
                    raise InputError("This total adds different kinds of period, so type values on its sources.")
                weights += _weights(ledger, *summed.ahead)
        return Ledger(summed.history, wanted.point - summed.point, wanted.paths - summed.paths), weights

    def move(source: Source) -> Ledger:
        ledger, (lacking, weights) = before.figures(source, measure), gap()
        first_step = ledger.ahead[0].ordinal - lacking.ahead[0].ordinal
        sizes, counts = (window(row, first_step, ledger.horizon, after=0) for row in weights)
        share = np.where(sizes > 0, ratio(np.abs(ledger.point), sizes), ratio(np.ones(ledger.horizon), counts))
        point = ledger.point + share * window(lacking.point, first_step, ledger.horizon, after=0)
        steps = (first_step + np.arange(ledger.horizon)).clip(0, lacking.horizon - 1)
        return ledger.with_forecast(point, ledger.paths + share * lacking.paths[:, steps])

    return before.then(name, moving(before, sources, measure, move))
