"""Which series a portfolio lists, and their slices of the projection: each source, each group and the total."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.estimate.estimating import by_group, projection_for, scope_of
from forecasting.market.forecasts import Job, SeriesForecast
from forecasting.market.ledger import Ledger, add_up
from forecasting.market.parallel import run_all
from forecasting.market.totals import Subject, Total
from forecasting.outlook.view import Outlook
from forecasting.portfolio.record import Record, forecast_and_record
from forecasting.projection import Projection
from forecasting.series.units import Kind

PORTFOLIO_TOTAL = "Portfolio total"


def _subject_of(analysis: Analysis) -> Subject:
    """Take the chosen series; or, with a volume or a count in view, its like in every property; or the market."""
    market, scope = analysis.market, scope_of(analysis)
    measure, sources = market.measure_of(analysis.subject), market.sources_of(analysis.subject)
    is_revenue = measure != "volume" and sources[0].measure in ("win", "volume", "tax")
    if scope != market.whole or (is_revenue and market.has(scope)):
        return scope
    alike = Total(measure=measure, game=market.lead(analysis.subject).keys.game)
    owners = [source.keys.property for source in market.sources_of(alike)]
    return alike if owners and len(set(owners)) == len(owners) else analysis.subject


@dataclass(frozen=True, eq=False)
class Portfolio:
    analysis: Analysis
    projection: Projection
    subject: Subject
    records: Mapping[str, Record] = field(default_factory=dict)  # of the series that have been backtested

    @classmethod
    def of(cls, analysis: Analysis, projection: Projection | None = None) -> Self:
        return cls(analysis, projection or projection_for(analysis), _subject_of(analysis))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The series that are forecast."""
        market = self.analysis.market
        sources, measure = market.sources_of(self.subject), market.measure_of(self.subject)
        if isinstance(self.subject, Total) and self.subject.picked and measure != "tax":
            return market.names_in(self.subject)
        return tuple(source.series_of(measure) or source.name for source in sources)

    def title_of(self, name: str) -> str:
        return self.analysis.market.register.title_of(name)

    def jobs(self) -> Iterator[Job]:
        """Give each series' job. One whose edits do not fit has none, and is noted as having failed."""
        for name in self.names:
            try:
                yield self.projection.unshared.forecasts.job_of(name)
            except InputError:
                self.projection.unshared.forecasts.outcome(name)

    def run(self, jobs: int | None = None, scheduler: str | None = None, scored: bool = True) -> Self:
        """Forecast every series. Backtests cost several fits each, so a run that shows none need not be `scored`."""
        if not scored:
            self.projection.unshared.forecasts.prepare(self.names, jobs=jobs, scheduler=scheduler)
            return self
        waiting = list(self.jobs())
        return self.with_results(
            dict(zip(waiting, run_all(forecast_and_record, waiting, jobs, scheduler), strict=True))
        )

    def with_results(self, results: Mapping[Job, tuple[SeriesForecast, Record] | InputError]) -> Self:
        records = {}
        for job, result in results.items():
            if isinstance(result, InputError):
                self.projection.unshared.forecasts.keep(job, result)
            else:
                self.projection.unshared.forecasts.keep(job, result[0])
                records[job.name] = result[1]
        return replace(self, records=records)

    @cached_property
    def failures(self) -> dict[str, str]:
        forecasts = self.projection.unshared.forecasts
        outcomes = {name: forecasts.outcome(name) for name in self.names if forecasts.is_ready(name)}
        return {name: str(outcome) for name, outcome in outcomes.items() if isinstance(outcome, InputError)}

    @property
    def is_finished(self) -> bool:
        return len(self.records) + len(self.failures) >= len(self.names)

    @cached_property
    def outlook(self) -> Outlook:
        """The total's outlook, which is the same as when it is in view on any other page."""
        return Outlook(self.analysis, self.projection, self.subject)

    @cached_property
    def measure(self) -> Kind | None:
        """The plan's measure, if the total can be put in it. None leaves each series in its own."""
        market = self.analysis.market
        is_question = isinstance(self.subject, Total) and not self.subject.picked
        if self.analysis.plan.measure == "series":
            needs_hold = any(
                source.measure == "volume" and not source.hold for source in market.sources_of(self.subject)
            )
            return (
                market.measure_of(self.subject) if is_question and (self.analysis.plan.hold or not needs_hold) else None
            )
        return self.outlook.planned_measure()[0]

    @cached_property
    def _is_whole(self) -> bool:
        """Whether every series is forecast. Until then, nothing can be shared down to any."""
        return all(map(self.projection.unshared.forecasts.is_ready, self.names))

    @cached_property
    def _currency(self) -> str:
        return self.analysis.market.lead(self.subject).unit.currency

    def ledger(self, name: str) -> Ledger:
        """Give one series' ledger, as the total counts it."""
        stage = self.projection.expected if self._is_whole else self.projection.unshared
        measure = (self._is_whole and self.measure) or stage.market.measure_of(name)
        ledger = stage.as_shown(stage.of(stage.market.register.source_of[name], measure), name, name, measure)
        unit = ledger.history.unit
        is_unmarked = self.measure and not unit.currency  # it is added to the others, so it is in their currency
        return ledger.converted(name, unit.replace(currency=self._currency), 1) if is_unmarked else ledger

    def rows(self) -> Iterator[Ledger]:
        """Return each series that has been forecast, and then the official scenario's new properties."""
        stage = self.projection.expected
        yield from (
            self.ledger(name) for name in self.names if stage.forecasts.is_ready(name) and name not in self.failures
        )
        for source, is_in in stage.new_sources if self._is_whole else ():
            if is_in(self.subject):
                measure = self.measure or stage.market.measure_of(self.subject)
                yield stage.as_shown(stage.of(source, measure), source.name, self.subject, measure)

    @cached_property
    def columns(self) -> list[Ledger]:
        """The file's total columns whose sources are all listed. They are not added in."""
        market, listed = self.analysis.market, set(self.names)
        within = (name for name, parts in market.register.columns.items() if listed.issuperset(parts))
        return [self.projection.ledger(name, self.measure) for name in within]

    @cached_property
    def group_of(self) -> dict[str, str]:
        groups = by_group(self.projection.expected.sources_of(self.subject))
        return {
            name: group
            for group, sources in groups.items()
            for source in sources
            for name in (source.name, source.volume)
        }

    @cached_property
    def sums(self) -> list[Ledger]:
        """The total, and then each group."""
        stage = self.projection.expected
        measure = self.measure or stage.market.lead(self.subject).unit.kind
        whole = stage.ledger(self.subject, measure)
        ledgers = [whole.converted(PORTFOLIO_TOTAL, whole.history.unit, 1)]
        for group, sources in by_group(stage.members_of(self.subject, measure)).items():
            summed = add_up((stage.of(source, measure) for source in sources), stage.fiscal_start)
            ledgers.append(stage.as_shown(summed, group, self.subject, measure))
        return ledgers

    @cached_property
    def next_period(self) -> pd.Period | None:
        """The period in which the total's forecast begins, or None while there is no total."""
        with suppress(InputError):
            return self.sums[0].ahead[0] if self._is_whole else None
        return None
