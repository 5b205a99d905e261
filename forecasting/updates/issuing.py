"""When newer data comes, the forecasts as they stood are put on record. Nothing changes a record afterwards."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.records import Batch, Issued
from forecasting.core.errors import InputError
from forecasting.market.edits import Edits
from forecasting.market.totals import Subject
from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.series.periods import label, parse_period
from forecasting.updates.updating import Update, whole_figures


def issue(outlook: Outlook) -> Issued:
    analysis, subject, history = outlook.analysis, outlook.subject, outlook.ledger.history
    forecast = outlook.ledger.forecast
    inputs = {subject, *analysis.market.names_in(subject), *analysis.edits_of(subject).drivers}
    return Issued(
        series=subject,
        cutoff=label(history.end),
        actuals=[None if np.isnan(value) else value for value in history.values[-history.frequency.per_year - 2 :]],
        forecast=forecast.point.tolist(),
        lower_80=forecast.bounds["lower_80"].tolist(),
        upper_80=forecast.bounds["upper_80"].tolist(),
        kept_on=date.today(),
        method=analysis.method,
        description=outlook.description,
        tuning=analysis.tuning.only_for(analysis.method),
        edits=[edits for edits in analysis.edits if edits.name in inputs],
    )


def _first_new_period(update: Update, subject: Subject) -> pd.Period | None:
    with suppress(InputError):
        old, new = (whole_figures(side.market.as_read(subject)).index for side in (update.before, update.after))
        if len(old) and len(brought := new[new > old[-1]]):
            return brought[0]
    return None


def _without_estimates(edits: Edits, update: Update) -> Edits:
    """Drop the values typed for the very periods to be checked, which are no part of their forecast."""
    if not (edits.values and update.before.market.has(edits.name)):
        return edits
    first = _first_new_period(update, edits.name)
    if first is None:
        return edits
    return edits.replace(values=[(text, value) for text, value in edits.values if parse_period(text, first) < first])


def due(update: Update) -> list[Outlook]:
    """Give an outlook to `issue` for each subject that the update takes further, the one in view first."""
    before, market = update.before, update.before.market
    totals = [market.whole] if len(market.names_in(market.whole)) > 1 else []
    subjects = dict.fromkeys([before.subject, *update.join.matches, *totals, *filter(market.has, before.plan.budgeted)])
    known = (subject for subject in subjects if update.after.market.has(subject))
    firsts = {subject: first for subject in known if (first := _first_new_period(update, subject))}
    then = before.replace(edits=[_without_estimates(edits, update) for edits in before.edits])
    # A forecast that was put on record when its period was typed is the one that stood, while the typed value does.
    kept = {(issued.series, issued.cutoff) for batch in before.issued for issued in batch.forecasts}
    return [
        Outlook(then, project(then), subject)
        for subject, first in firsts.items()
        if (subject, label(first - 1)) not in kept or market.series(subject).completed.end < first
    ]


def with_records(analysis: Analysis, forecasts: Iterable[Issued]) -> Analysis:
    """Put forecasts on record. Of several for one series and cutoff, the last is the one that stood."""
    new = tuple(forecasts)
    return analysis.replace(issued=(*analysis.issued, Batch(forecasts=new))) if new else analysis


def remembering(new: Analysis, old: Analysis) -> Analysis:
    """Give `new`, with `old`'s forecast on record if a typed value has taken the series further.

    Periods typed on one day are one update, so only the first of them waits for a fit.
    """
    records = (issued for batch in old.issued for issued in batch.forecasts if issued.series == old.subject)
    is_typed = label(old.series.end) in dict(old.edits_of(old.subject).values)
    if is_typed and any(issued.kept_on == date.today() for issued in records):
        return new
    with suppress(InputError):
        if old.series.completed.end < new.series.completed.end:
            return with_records(new, [issue(Outlook.of(old))])
    return new
