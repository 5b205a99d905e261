"""How accurate the estimate would have been: each past fiscal year, estimated again from what was known before it."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.earlier import known_at
from forecasting.analysis.estimate import TOTAL
from forecasting.analysis.plan import Layout, Plan
from forecasting.analysis.scenario import BASELINE
from forecasting.core.arrays import runs
from forecasting.core.caching import remembered
from forecasting.estimate.estimating import has_estimate, scope_of
from forecasting.market.forecasts import Progress, estimated_gaps
from forecasting.market.ledger import Ledger, add_up
from forecasting.market.sources import Source
from forecasting.presenting.columns import in_unit
from forecasting.projection import project
from forecasting.projection.fiscal import totals
from forecasting.series import Series
from forecasting.series.fiscal import Calendar, months_of, months_to_january
from forecasting.series.periods import label
from forecasting.series.status import Status

_MOST_YEARS = 20
_MOSTLY_OPEN = 0.75  # a total's year is one of closure unless this share of its estimate was open throughout


class PastYear(NamedTuple):
    """A past year's estimate beside its actual, in currency."""

    series: str
    fiscal_year: int
    as_of: str
    estimate: float
    actual: float
    lower_80: float
    upper_80: float
    last_year: float  # the twelve months before `as_of`, for "same as last year"; NaN if they had a closure
    was_closed: bool


def _calendar(series: Series, fiscal_start: int, extra: int = 0) -> Calendar:
    return Calendar(series.start - extra, len(series) + 2 * extra, fiscal_start, series.unit.fiscal_quarters)


def _actuals(history: Series, fiscal_start: int) -> dict[int, float]:
    """Total each fiscal year that is over. A source's first year counts from its opening."""
    around = _calendar(history, fiscal_start, extra=1)
    sums = _calendar(history, fiscal_start).by_year(history.values)
    return {int(year): amount for year, amount in enumerate(sums, around.years[1]) if year < around.years[-1]}


def _closed(series: Series) -> np.ndarray:
    """Mark the periods in a closure of a month or more that does not come every year, even one left blank."""
    is_closed, month = np.zeros(len(series), bool), max(series.frequency.per_year // 12, 1)
    is_blank = (series.status == Status.MISSING) & ~estimated_gaps(series)
    for start, stop in runs(((series.status == Status.CLOSED) & ~series.recurring.shut) | is_blank):
        is_closed[start:stop] = stop - start >= month
    return is_closed


def _estimated(name: str, year: int, as_of: str, ledger: Ledger, fiscal_start: int) -> PastYear | None:
    total = next((total for total in totals(ledger, fiscal_start) if total.fiscal_year == year), None)
    if total is None or np.isnan(total.total):
        return None
    last_year = float(ledger.history.values[-ledger.history.frequency.per_year :].sum())
    return PastYear(name, year, as_of, total.total, np.nan, *total.range_80, last_year, False)


def _of_year(analysis: Analysis, year: int, actuals: dict[str, dict[int, float]]) -> Iterator[PastYear]:
    market, start, lead = analysis.market, analysis.plan.fiscal_start, analysis.plan.layout.lead
    like = market.lead(scope_of(analysis))
    as_of = months_of(year, start)[0] - lead - 1
    has_own_years = like.unit.fiscal_quarters or like.frequency.per_year == 1
    then = known_at(analysis, as_of + months_to_january(start) if has_own_years else as_of)
    if then is None or not has_estimate(then):
        return
    stage, measure = project(then, BASELINE, ceil(lead / 12) + 1).baseline, market.register.revenue_measure
    scope = [source for source in then.market.sources_of(scope_of(then)) if source.name in actuals]
    if not any(len(series := then.market.edited(source.name)) >= series.frequency.per_year for source in scope):
        return
    stage.forecasts.prepare(stage.series_behind(scope, measure))
    ledgers = {source.name: stage.of(source, measure) for source in scope if not stage.failure_of(source)}
    closed = closed_before = 0.0  # the estimates of the sources that were, in that year and before its estimate
    for name, ledger in ledgers.items():
        if past := _estimated(name, year, label(as_of), ledger, start):
            series = market.edited(name)
            is_closed = _closed(series)
            if is_closed[: len(ledger.history)][-series.frequency.per_year :].any():
                closed_before += past.estimate
                past = past._replace(last_year=np.nan)
            if is_closed[_calendar(series, start).years == year].any():
                closed += past.estimate
                past = past._replace(was_closed=True)
            yield past._replace(actual=actuals[name].get(year, np.nan))
    if len(ledgers) == len(scope) and (
        past := _estimated(TOTAL, year, label(as_of), add_up(ledgers.values(), start), start)
    ):
        most = (1 - _MOSTLY_OPEN) * past.estimate
        last_year = np.nan if closed_before > most else past.last_year
        yield past._replace(actual=actuals[TOTAL].get(year, np.nan), last_year=last_year, was_closed=closed > most)


@remembered(4)
def _made(analysis: Analysis) -> dict[int, list[PastYear]]:
    """Give the store of an analysis' past years. It is filled year by year, so interrupted work is kept."""
    return {}


def past_years(analysis: Analysis, progress: Progress = lambda done, count: None) -> list[PastYear]:
    """Estimate each source's past years, then the total's, whose actual includes the sources that opened later."""
    market, plan = analysis.market, analysis.plan
    stage, measure = project(analysis, BASELINE).baseline, market.register.revenue_measure
    sources: Sequence[Source] = stage.members_of(scope_of(analysis), measure)
    ledgers = {source.name: stage.of(source, measure) for source in sources}
    ledgers[TOTAL] = add_up(ledgers.values(), plan.fiscal_start)
    actuals = {name: _actuals(ledger.history, plan.fiscal_start) for name, ledger in ledgers.items()}
    years = sorted({year for by_year in actuals.values() for year in by_year})[-_MOST_YEARS:]

    settings = Plan(fiscal_start=plan.fiscal_start, hold=plan.hold, layout=Layout(lead=plan.layout.lead))
    bare = Analysis(**analysis.inputs.fields, portfolio=analysis.portfolio, plan=settings)
    made = _made(bare)
    for done, year in enumerate(years):
        if year not in made:
            progress(done, len(years))
            over = (past for past in _of_year(bare, year, actuals) if year in actuals[past.series])
            made[year] = [past for past in over if past.was_closed or not np.isnan(past.actual)]
    order = {name: position for position, name in enumerate(ledgers)}
    found = (past for year in years for past in made[year] if past.estimate or past.actual)
    return sorted(found, key=lambda past: order[past.series])


def as_table(analysis: Analysis, years: Sequence[PastYear]) -> pd.DataFrame:
    """Tabulate past years in the file's scale. A positive error is an estimate that was too high."""
    market = analysis.market
    unit = market.unit_of(scope_of(analysis)).replace(kind=market.register.revenue_measure)
    table = pd.DataFrame(years, columns=PastYear._fields).astype({"actual": float})
    actual = table.actual.where(table.actual != 0)
    table.insert(5, "error_percent", 100 * (table.estimate / actual - 1))
    table["inside_its_range"] = np.where(table.actual.between(table.lower_80, table.upper_80), "yes", "no")
    table.loc[table.actual.isna(), "inside_its_range"] = ""
    table["last_year_error_percent"] = 100 * (table.pop("last_year") / actual - 1)
    table["closure"] = np.where(table.pop("was_closed"), "yes", "no")
    table[["estimate", "actual", "lower_80", "upper_80"]] /= unit.scale
    return in_unit(table, unit)
