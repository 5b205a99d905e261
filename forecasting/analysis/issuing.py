"""When newer data comes, the forecasts as they stood are put on record. Nothing changes a record afterwards."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

import numpy as np

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.records import Batch, Issued
from forecasting.analysis.results import description
from forecasting.analysis.updating import Update, whole_figures
from forecasting.analysis.whatif import baseline
from forecasting.core.errors import InputError
from forecasting.series.periods import label, parse_period


def issue(analysis: Analysis) -> Issued:
    ledger = baseline(analysis)
    history, forecast = ledger.history, ledger.forecast
    inputs = {analysis.name, *analysis.names, *analysis.edits_of(analysis.name).drivers}
    return Issued(
        series=history.name,
        cutoff=label(history.end),
        actuals=[None if np.isnan(value) else value for value in history.values[-history.frequency.per_year - 2 :]],
        forecast=forecast.point.tolist(),
        **{side: forecast.bounds[side].tolist() for side in ("lower_80", "upper_80")},
        kept_on=date.today(),
        method=analysis.method,
        description=description(analysis),
        tuning=analysis.tuning.only_for(analysis.method),
        edits=[edits for edits in analysis.edits if edits.name in inputs],
    )


def due(update: Update) -> Iterator[Analysis]:
    """One to `issue` for each series that the update takes further: the selected one or total first."""
    before = update.before
    for name in dict.fromkeys((before.name, *update.join.matches)):
        with suppress(InputError):
            old, new = (whole_figures(each.as_read(name)).index for each in (before, update.after))
            if len(old) and len(brought := new[new > old[-1]]):
                own = before.alone(name) if name in before.dataset else before.without_records()
                # An estimate of the very periods to be checked is no part of their forecast.
                earlier = [
                    each.replace(values=[row for row in each.values if parse_period(row[0], old[-1]) < brought[0]])
                    if each.name in (name, *own.names)
                    else each
                    for each in own.edits
                ]
                yield own.replace(edits=earlier)


def with_records(analysis: Analysis, forecasts: Iterable[Issued]) -> Analysis:
    """The first that was kept for a series and cutoff stands."""
    kept = {(each.series, each.cutoff) for batch in analysis.issued for each in batch.forecasts}
    new = [each for each in forecasts if (each.series, each.cutoff) not in kept]
    return analysis.replace(issued=(*analysis.issued, Batch(forecasts=new))) if new else analysis


def remembering(new: Analysis, old: Analysis) -> Analysis:
    """`new`, with `old`'s forecast on record if a typed value has taken the series further.

    Periods typed on one day are one update, so only the first of them waits for a fit.
    """
    records = (each for batch in old.issued for each in batch.forecasts if each.series == old.name)
    if label(old.series.end) in dict(old.edits_of(old.name).values) and any(
        each.kept_on == date.today() for each in records
    ):
        return new
    with suppress(InputError):
        if old.series.completed.end < new.series.completed.end:
            return with_records(new, [issue(old)])
    return new
