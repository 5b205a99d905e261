"""The revenue estimate: a projection's win and tax by source and fiscal year, as one value that can be kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import WHOLE, Estimate, Figures, Line, Revenue, Taxpayer, amounts
from forecasting.analysis.scenario import Scenario
from forecasting.core.arrays import Floats
from forecasting.core.caching import cached_property, remembered
from forecasting.core.errors import InputError
from forecasting.core.words import and_more
from forecasting.estimate import economy
from forecasting.market.ledger import Ledger, add_up, regrouped
from forecasting.market.sources import Register, Source
from forecasting.market.totals import Subject, subject_of
from forecasting.models.assumption import Assumption, Control
from forecasting.models.base import MAX_HORIZON
from forecasting.projection import Projection, project
from forecasting.projection.assumptions import SOURCES, assumptions
from forecasting.projection.fiscal import totals
from forecasting.projection.levy import deductions_of
from forecasting.projection.projection import years_needed
from forecasting.series.fiscal import Calendar
from forecasting.series.keys import folded
from forecasting.series.periods import label

UNGROUPED = "Other"
LEFT_OUT = "left out"
_MOST_NAMED = 5


def scope_of(analysis: Analysis) -> Subject:
    """Return the series that were chosen for the estimate, or else the whole market."""
    market = analysis.market
    return subject_of(list(filter(market.has, analysis.portfolio.series))) or market.whole


def has_estimate(analysis: Analysis) -> bool:
    """Whether an estimate can be made. Counts have none, and nor has a volume until it has a hold."""
    sources = analysis.market.sources_of(scope_of(analysis))
    has_hold = analysis.plan.hold or all(source.hold for source in sources if source.measure == "volume")
    return bool(sources and has_hold) and all(source.measure in ("win", "volume", "tax") for source in sources)


def projection_for(analysis: Analysis, scenario: Scenario | None = None) -> Projection:
    return project(analysis, scenario, max(analysis.plan.layout.years, years_needed(analysis)))


def by_group(sources: Sequence[Source]) -> dict[str, list[Source]]:
    """Group sources, however a group is spelt, with the ungrouped last. It is empty if none has a group."""
    spellings, groups = {"": UNGROUPED, folded(UNGROUPED): UNGROUPED}, dict[str, list[Source]]()
    for source in sources:
        name = spellings.setdefault(folded(source.keys.group), source.keys.group.strip())
        groups.setdefault(name, []).append(source)
    return dict(sorted(groups.items(), key=lambda group: group[0] == UNGROUPED)) if set(groups) - {UNGROUPED} else {}


def adopting(analysis: Analysis, estimate: Estimate, name: str) -> Analysis:
    kept = estimate.replace(name=" ".join(name.split()), adopted_on=date.today())
    return analysis.replace(adopted=(*analysis.adopted, kept))


def _as_kept(assumption: Assumption, register: Register) -> Assumption:
    """Put an assumption under its source's title, unless it has a value to confirm, which is found by name."""
    series = assumption.series if assumption.confirms else register.title_of(assumption.series)
    return assumption._replace(size=None, series=series)


@dataclass(frozen=True, eq=False)
class _Estimator:
    analysis: Analysis
    projection: Projection
    subject: Subject

    @cached_property
    def measure(self) -> Revenue:
        sources = self.analysis.market.sources_of(self.subject)
        if not sources or any(source.measure not in ("win", "volume", "tax") for source in sources):
            name = sources[0].name if sources else self.analysis.name
            raise InputError(f"An estimate is of win or tax, and {name} is neither. If it is, say so on Data.")
        return "tax" if sources[0].measure == "tax" else "win"

    @cached_property
    def sources(self) -> list[Source]:
        return self.projection.expected.members_of(self.subject, self.measure)

    @cached_property
    def whole(self) -> Ledger:
        return self._sum(self.sources, self.measure)

    def _sum(self, sources: Sequence[Source], measure: Revenue) -> Ledger:
        stage = self.projection.expected
        return add_up((stage.of(source, measure) for source in sources), stage.fiscal_start)

    def _around(self, periods_before: int) -> Calendar:
        next_period, horizon = self.whole.ahead
        fiscal_start, is_fiscal = self.analysis.plan.fiscal_start, self.whole.history.unit.fiscal_quarters
        return Calendar(next_period - periods_before, periods_before + horizon + 1, fiscal_start, is_fiscal)

    @cached_property
    def year(self) -> int:
        return int(self._around(0).years[0])

    @cached_property
    def calendar(self) -> Calendar:
        """The periods of whole fiscal years, from last year or from the year of the first adopted estimate."""
        first = min([self.year - 1, *(adopted.year for adopted in self.analysis.adopted)])
        wide = self._around((self.year - first + 1) * (self.whole.history.frequency.per_year + 1))
        after_last = min(self.year + self.analysis.plan.layout.years, int(wide.years[-1]))
        start, stop = wide.span(first).start, wide.span(after_last).start
        return wide.since(start)._replace(length=stop - start)

    def _in_its_periods(self, ledger: Ledger) -> Ledger:
        calendar = self.calendar
        return regrouped(ledger, calendar.first.freqstr, calendar.fiscal_start, calendar.is_fiscal)

    def _values(self, ledger: Ledger) -> Floats:
        """Give a ledger's values over the calendar, with NaN for the time before the data."""
        values = self._in_its_periods(ledger).over(*self.calendar[:2])
        values[: max(-self.whole.history.position(self.calendar.first), 0)] = np.nan
        return values

    def _figures(self, ledger: Ledger) -> Figures:
        """Give a ledger's values and the fiscal outlook's ranges. A finished year's range is just its total."""
        calendar, values = self.calendar, self._values(ledger)
        if len(past := ledger.history) <= (lead := past.frequency.per_year + 1):  # it won nothing before it opened
            ledger = replace(
                ledger, history=replace(past, start=past.start - lead, values=np.pad(past.values, (lead, 0)))
            )
        ranges = {total.fiscal_year: total.range_80 for total in totals(ledger, calendar.fiscal_start)}
        sums = dict(enumerate(calendar.by_year(values), calendar.years[0]))
        bounds = np.array(
            [
                (total, total) if np.isnan(total) or year not in ranges else ranges[year]
                for year, total in sums.items()
                if year >= self.year
            ]
        )
        return Figures(values=amounts(values), lower_80=amounts(bounds[:, 0]), upper_80=amounts(bounds[:, 1]))

    @cached_property
    def has_tax(self) -> bool:
        """Whether any source that is trading has a schedule."""
        if self.measure == "tax":
            return False
        stage = self.projection.expected
        untaxed = stage.untaxed(self.sources)
        return any(source not in untaxed and stage.law.of(source.name, source.keys) for source in self.sources)

    def _line(self, name: str, sources: Sequence[Source], **details: object) -> Line:
        stage, without = self.projection.expected, self.projection.without
        ledger = self.whole if name == WHOLE else self._sum(sources, self.measure)
        usual = (without.of(source, self.measure) for source in sources if stage.market.has(source.name))
        baseline = sum(map(self._values, usual), np.zeros(self.calendar.length))
        return Line(
            name=name,
            known=max(self._in_its_periods(ledger).ahead[0].ordinal - self.calendar.first.ordinal, 0),
            baseline=amounts(baseline),
            win=self._figures(ledger),
            tax=self._figures(self._sum(sources, "tax")) if self.has_tax else None,
            **details,
        )

    def _payer(self, source: Source) -> Taxpayer:
        stage, calendar = self.projection.expected, self.calendar
        win = stage.of(source, "win")
        if win.history.start.freq == calendar.first.freq:
            paid = stage.market.tax_paid.paid(source.name, *calendar[:2])
            deductions = deductions_of(stage.market, source, stage.law, calendar)
        else:  # its weeks or days are taken by month, with the deductions that they have ahead
            tax = self._in_its_periods(stage.of(source, "tax")).history
            has_paid = source.name in stage.market.tax_paid.by_win
            paid = tax.in_currency(*calendar[:2]) if has_paid else np.full(calendar.length, np.nan)
            ahead = deductions_of(stage.market, source, stage.law, Calendar(win.ahead[0], 1, calendar.fiscal_start))
            deductions = {name: shares.repeat(calendar.length) for name, shares in ahead.items()}
        is_listed = source in self.sources
        return Taxpayer(
            name=source.name,
            keys=source.keys,
            source=source.name if is_listed else "",
            part=() if is_listed else amounts(self._values(win)),
            deductions=[(name, amounts(shares)) for name, shares in deductions.items()],
            paid=() if np.isnan(paid).all() else amounts(paid),
        )

    def _left_out(self) -> Iterator[Assumption]:
        """Return every win of the data that is not in the estimate, with its last year."""
        market, listed = self.analysis.market, set(self.sources)
        wins = [source for source in market.register.sources.values() if source.measure == self.measure]
        continued = {edits.formerly for edits in self.analysis.edits}  # under a new name, which has their figures
        absent = (source for source in wins if source not in listed and source.name not in continued)
        sizes = {source: market.catalogue[source.name].last_year for source in absent}
        named = []
        in_order = sorted(sizes, key=lambda source: (source.keys.role == "derived", -abs(sizes[source])))
        for source in in_order[:_MOST_NAMED]:
            reason = market.register.reason_left_out(source) or "it is not among the series chosen"
            if source in market.sources_of(self.subject):
                reason = "it could not be forecast"
            size = market.unit_of(source.name).replace(scale=1).format(sizes[source])
            named.append(f"{market.register.title_of(source.name)} ({size} a year), as {reason}")
        if named:
            more = f"; and {len(sizes) - len(named):,} more, which Sources lists" if len(sizes) > len(named) else ""
            yield Assumption(LEFT_OUT, f"Left out: {'; '.join(named)}{more}.", SOURCES)
        if (years := self.calendar.years[-1] - self.year + 1) < self.analysis.plan.layout.years:
            words = f"A forecast reaches at most {MAX_HORIZON:,} periods ahead, which covers {years} fiscal years."
            yield Assumption("years", words, Control("estimate"))

    def _renamings(self) -> Iterator[Assumption]:
        if pairs := [f"{old} as {new}" for old, new in self.analysis.market.renamings]:
            words = f"A source seems to go on under a new name: {and_more(pairs)}. Join them, to use its history."
            yield Assumption("renamed", words, SOURCES)

    def estimate(self) -> Estimate:
        analysis, stage, plan = self.analysis, self.projection.expected, self.analysis.plan
        register, groups = analysis.market.register, by_group(self.sources)
        group_of = {source: name for name, members in groups.items() for source in members}
        assumed_as = {new.source: new.assumed.name for new in self.projection.new_properties}
        lines = [
            self._line(
                source.name,
                [source],
                title=register.titles.get(source.name, ""),
                owner=source.keys.property,
                group=group_of.get(source, ""),
                assumed_as=assumed_as.get(source, ""),
                hold=plan.hold if source.measure == "volume" and not source.hold else None,
            )
            for source in self.sources
        ]
        taxed = dict.fromkeys(game for source in self.sources if self.has_tax for game in stage.taxed_with(source))
        projected = assumptions(analysis, self.projection, self.subject, "tax" if self.has_tax else self.measure)
        assumed = [*self._left_out(), *self._renamings(), *economy.assumptions(analysis, self.projection)]
        return Estimate(
            scenario=self.projection.scenario,
            unit=analysis.market.unit_of(self.subject).replace(kind=self.measure),
            frequency=self.calendar.first.freqstr,
            first=label(self.calendar.first),
            fiscal_start=plan.fiscal_start,
            year=self.year,
            sources=lines,
            sums=[self._line(name, members) for name, members in {WHOLE: self.sources, **groups}.items()],
            law=stage.law if self.has_tax else (),
            payers=list(map(self._payer, taxed)),
            untaxed=stage.lack_of_law(self.sources),
            assumptions=[_as_kept(assumption, register) for assumption in assumed + projected],
            **economy.prices(analysis, self.projection.scenario, self.calendar, self.year),
        )


@remembered(4)
def _estimate(analysis: Analysis, projection: Projection) -> Estimate:
    return _Estimator(analysis, projection, scope_of(analysis)).estimate()


def estimate(analysis: Analysis, scenario: Scenario | None = None) -> Estimate:
    """Estimate revenue under a scenario, by default the official one."""
    return _estimate(analysis, projection_for(analysis, scenario))
