"""What a projection's figures leave out or presume. Pages, exports and commands all print this one list."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE
from forecasting.core.words import and_more
from forecasting.market.forecasts import SeriesForecast, estimated_gaps
from forecasting.market.market import Market
from forecasting.market.sources import Source
from forecasting.market.totals import Subject
from forecasting.models.assuming import DOUBTFUL, DRIVERS, EVENTS_LEFT_OUT, PERIODS_LEFT_OUT, VALUES, listed, worth
from forecasting.models.assumption import Assumption, Control
from forecasting.models.lineup import title_of
from forecasting.projection.new_properties import newcomers
from forecasting.projection.projection import Projection
from forecasting.projection.stage import Stage
from forecasting.projection.tax_assumptions import of_tax
from forecasting.series.context import index_by
from forecasting.series.periods import frequency_of, label, labels
from forecasting.series.status import Status
from forecasting.series.units import Kind

_MOST_ENDS = 4  # that are spelt out
SOURCES = Control("data", "Sources")


def _typed(market: Market, subject: Subject) -> Iterator[Assumption]:
    edits = market.edits_of(subject)
    if edits.values:
        read = market.as_read(subject)
        size = float(np.nansum(market.series(subject).values) - np.nansum(read.values))
        words = f"The figures for {listed(sorted(period for period, _ in edits.values))} are typed"
        if size:
            words += f", {read.unit.format(abs(size))} {'more' if size > 0 else 'less'} than the file has"
        if market.is_total(subject):
            words += f", and shared among the sources of {market.title_of(subject)}"
        yield Assumption("typed values", f"{words}.", VALUES, size)
    for driver in edits.drivers:
        if periods := sorted(period for name, period, _ in edits.driver_values if name == driver):
            words = f"The driver {driver} is typed for {listed(periods)}, and assumed wherever else the file has none."
            yield Assumption("future drivers", words, DRIVERS)


def _gaps(market: Market, name: str) -> Iterator[Assumption]:
    """Name the gaps of this fiscal year and the last, since older ones are in no total that is shown."""
    series = market.edited(name).completed
    recent = slice(-2 * series.frequency.per_year, None)
    is_missing, is_estimated = (series.status == Status.MISSING)[recent], estimated_gaps(series)[recent]
    if is_estimated.any():
        which = listed(labels(series.periods[recent][is_estimated]))
        words = f"There is no figure for {which}, so totals count an estimate from the season and the periods nearby."
        yield Assumption("estimated periods", words, VALUES)
    if len(unknown := series.periods[recent][is_missing & ~is_estimated]):
        words = f"There is no figure for {listed(labels(unknown))}, so totals that span them are not known."
        yield Assumption("missing", words, VALUES)


def _of_series(stage: Stage, name: str, in_total: bool) -> Iterator[Assumption]:
    market, outcome = stage.market, stage.forecasts.outcome(name)
    series = market.catalogue[name]
    if not isinstance(outcome, SeriesForecast):
        size = float(series.unit.combined(np.nan_to_num(series.values[-series.frequency.per_year :])))
        words = f"It could not be forecast, so the total leaves it out ({series.unit.format(size)} in its last year)."
        yield Assumption("failed source", f"{words} {outcome}", Control("forecast"), size)
        return
    if market.register.source_of[name].name in market.ended:
        words = (
            f"It ends in {label(outcome.ledger.history.end)} while others go on, so totals count it as 0 from then on."
        )
        yield Assumption("ended", words if in_total else f"{words} This forecast is as if it had gone on.", SOURCES)
        if in_total:
            return
    yield from (*outcome.assumptions, *_typed(market, name), *_gaps(market, name))


def _uneven_ends(stage: Stage, sources: Sequence[Source]) -> Iterator[Assumption]:
    market = stage.market
    trading = (source.name for source in sources if market.has(source.name) and source.name not in market.ended)
    by_end = index_by(trading, lambda name: market.edited(name).completed.end)
    if len(by_end) > 1:
        ends = sorted(by_end, key=lambda period: period.end_time)
        words = "; ".join(f"{and_more(by_end[end])} to {label(end)}" for end in ends[:_MOST_ENDS])
        if len(ends) > _MOST_ENDS:
            words += f"; and the rest to {label(ends[_MOST_ENDS])} or later"
        yield Assumption("uneven ends", f"Each source is forecast from its own last actual: {words}.", SOURCES)
    if len({end.freqstr for end in by_end}) > 1:
        words = "Each source is forecast in its own periods, and a period counts in the fiscal year of its last day."
        if any(frequency_of(end).per_year == 1 for end in by_end):
            words += " Yearly figures are taken for fiscal years."
        yield Assumption("kinds of period", words, SOURCES)


def _shared_down(analysis: Analysis, projection: Projection, subject: Subject) -> Iterator[Assumption]:
    market, total = analysis.market, analysis.forecast_whole
    if total is None or set(market.sources_of(total)).isdisjoint(market.sources_of(subject)):
        return
    unshared, shared = projection.unshared.ledger(subject), projection.baseline.ledger(subject)
    size, amount = worth(unshared.history, (shared.point - unshared.point)[: unshared.history.frequency.per_year])
    words = (
        f"{title_of(analysis.method)} forecasts {market.title_of(total)} as one series, which is shared among its "
        f"sources in proportion to their default forecasts. That {'adds' if size >= 0 else 'takes off'} {amount}."
    )
    yield Assumption("shared down", words, Control("forecast"), size)


def _of_hold(analysis: Analysis, projection: Projection, sources: Sequence[Source]) -> Iterator[Assumption]:
    plan = analysis.plan
    typed = [source.name for source in sources if source.measure == "volume" and not source.hold]
    if plan.hold and typed:
        spread = f" ± {plan.hold_deviation:g} points" if plan.hold_deviation else ", and the ranges take it as certain"
        words = f"The hold of {and_more(typed)} is typed, as {plan.hold:g}%{spread}. Past win is estimated with it."
        yield Assumption("typed hold", words, Control("whatif"))
    for change in projection.scenario.holds:
        reached = projection.assumed.reached_by(change.series)
        if lacking := [source.name for source in sources if source in reached and not source.has_volume]:
            words = f"“{change.name}” leaves out {and_more(lacking)}, for which the data has no volume or hold."
            yield Assumption("change in hold", words, Control("whatif"))


def _counted_twice(projection: Projection, sources: Sequence[Source]) -> Iterator[Assumption]:
    """Name the series that may be a new property's real figures, under a name that does not show it."""
    taken = {new.real for new in projection.new_properties}
    for new in projection.new_properties:
        arrived = [series.name for series in newcomers(projection.market, new.assumed) if series.name not in taken]
        if arrived and not new.real and new.source in sources:
            words = f"If {arrived[0]} is “{new.assumed.name}”, choose it as its real figures, or it counts twice."
            yield Assumption("counted twice", words, Control("whatif"))


def _what_is_shared(assumption: Assumption) -> tuple[str, str]:
    """Key an assumption for merging. Closures and slumps differ in dates, but are one matter in a total."""
    return assumption.topic, "" if assumption.topic in (EVENTS_LEFT_OUT, PERIODS_LEFT_OUT) else assumption.words


def _merged(assumed: Iterable[Assumption]) -> list[Assumption]:
    """Merge what several sources share, such as a closure, into one line. Doubts and large amounts come first."""
    merged = []
    for alike in index_by(assumed, _what_is_shared).values():
        first, names = alike[0], list(dict.fromkeys(assumption.series for assumption in alike))
        if len(names) == 1 or first.confirms:
            merged += list(dict.fromkeys(alike))
        elif all(assumption.words == first.words for assumption in alike):
            merged.append(first._replace(series="", words=f"{and_more(names)}: {first.words}"))
        else:
            words = f"{first} Some are left out for {and_more(names[1:])} too."
            merged.append(first._replace(series="", words=words))
    return sorted(merged, key=lambda assumption: (assumption.topic != DOUBTFUL, -abs(assumption.size or 0)))


def assumptions(
    analysis: Analysis, projection: Projection, subject: Subject, measure: Kind | None = None
) -> list[Assumption]:
    market, stage = analysis.market, projection.expected
    measure, sources = measure or market.measure_of(subject), stage.sources_of(subject)
    found = [*_shared_down(analysis, projection, subject), *_uneven_ends(stage, sources)]
    for source in sources:
        has_series = measure != "hold" and market.has(source.series_of(measure))
        for name in [source.series_of(measure)] if has_series else stage.series_behind([source], measure):
            of_series = _of_series(stage, name, in_total=len(sources) > 1)
            found += of_series if name == subject else (assumption._replace(series=name) for assumption in of_series)
    for edits in analysis.edits:
        if market.is_total(edits.name) and not set(market.names_in(edits.name)).isdisjoint(market.names_in(subject)):
            found += _typed(market, edits.name)

    leading = []
    if projection.scenario != BASELINE and projection.scenario.official:
        words = f"These figures are the official forecast, under the scenario “{projection.scenario.name}”."
        leading.append(Assumption("official scenario", words, Control("whatif")))
    leading += _counted_twice(projection, sources)
    if measure in ("win", "tax"):
        leading += _of_hold(analysis, projection, sources)
    if measure == "tax":
        leading += of_tax(stage, [source for source in sources if not stage.failure_of(source)])
    return leading + _merged(found)
