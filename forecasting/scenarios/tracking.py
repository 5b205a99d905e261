"""A scenario in its parts: what has been seen of it so far, and what its new properties bring and take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.scenario import Scenario
from forecasting.core.arrays import Floats, ratio
from forecasting.market.ledger import Ledger, regrouped
from forecasting.market.sources import Source
from forecasting.models.forecast import range_80
from forecasting.outlook.view import Outlook
from forecasting.projection.new_properties import NewProperty
from forecasting.series.periods import frequency_of
from forecasting.series.units import Kind, Unit


@dataclass(frozen=True, eq=False)
class Seen:
    """A source in the periods that a scenario has touched."""

    name: str
    unit: Unit
    amounts: pd.DataFrame  # by period: `expected` without the scenario, as `assumed` with it, and `actual`
    expected_paths: Floats  # of the sum
    is_new: bool = False  # a new property, of which nothing was expected but what was assumed

    def _percent(self, amount: float, base: Floats) -> Floats:
        return 100 * ratio(amount - base, base)

    @property
    def assumed_percent(self) -> float:
        return float(self._percent(self.amounts.assumed.sum(), self.amounts.expected.sum()))

    @property
    def percent(self) -> float:
        return float(self._percent(self.amounts.actual.sum(), self.amounts.expected.sum()))

    @property
    def range_80(self) -> tuple[float, float]:
        return range_80(self._percent(self.amounts.actual.sum(), self.expected_paths), self.percent)


def _of_source(outlook: Outlook, source: Source) -> Iterator[Seen]:
    projection, market = outlook.projection, outlook.analysis.market
    measure = market.measure_of(outlook.subject)
    measure = measure if source.series_of(measure) and measure != "hold" else source.measure
    name = source.series_of(measure)
    if not (before := projection.begun.counterfactual(source, name)):
        return
    real, watched = market.series(name).completed, before.watched
    without, assumed = (stage.figures(source, measure).history for stage in (projection.without, projection.assumed))
    factors = ratio(assumed.values, without.values)[watched]
    columns = {"expected": before.expected, "assumed": before.expected * factors, "actual": real.amounts[watched]}
    unit = real.unit.replace(scale=market.unit_of(outlook.subject).scale)
    scale = real.unit.scale / unit.scale
    amounts = pd.DataFrame(columns, real.periods[watched]) * scale
    if (known := amounts.actual.notna().to_numpy()).any():
        yield Seen(name, unit, amounts[known], before.expected_paths[:, known].sum(axis=1) * scale)


def _of_hold(outlook: Outlook, source: Source) -> Iterator[Seen]:
    """Compare win with its real volume at the earlier hold. The range is the luck of the two years before."""
    projection = outlook.projection
    starts = [change.start for change, touched in projection.begun.holds.items() if source in touched]
    win, volume = projection.baseline.figures(source, "win"), projection.baseline.figures(source, "volume")
    if not starts or win.history.estimated:  # a win that is worked out from a typed hold can show no other
        return
    unit = win.history.unit.replace(scale=outlook.analysis.market.unit_of(outlook.subject).scale)
    stages = {"expected": projection.without, "assumed": projection.assumed, "actual": projection.baseline}
    amounts = pd.DataFrame({name: stage.figures(source, "win").history.to_pandas() for name, stage in stages.items()})
    first, years = pd.Period(min(starts), win.history.start.freq), 2 * win.history.frequency.per_year
    usual = (amounts.actual / volume.history.to_pandas().replace(0, np.nan)).dropna()[: first - 1].tail(years)
    amounts = amounts[first:].dropna().head(years) / unit.scale
    if len(amounts) and len(usual) > 1:
        luck = usual.std() / usual.mean() * np.sqrt(1 / len(amounts) + 1 / min(len(usual), years // 2))
        draws = np.random.default_rng(win.history.seed).standard_normal(len(win.paths))
        yield Seen(source.name, unit, amounts, amounts.expected.sum() * (1 + luck * draws))


def _of_new_property(outlook: Outlook, new: NewProperty) -> Iterator[Seen]:
    """Compare its actuals with its assumption, from its second period, since the first may be partial."""
    real, ledger = outlook.analysis.market.edited(new.real).completed, new.as_assumed
    unit = real.unit.replace(scale=outlook.analysis.market.unit_of(outlook.subject).scale)
    assumed = ledger.with_values(ledger.values * new.own_effects, ledger.paths).over(real.start, len(real))
    columns = {"expected": assumed, "assumed": assumed, "actual": real.in_currency(real.start, len(real))}
    amounts = (pd.DataFrame(columns, real.periods) / unit.scale).dropna()[1 : 2 * real.frequency.per_year]
    if len(amounts):
        sizes = ledger.paths[:, -1] / (ledger.point[-1] or 1)
        yield Seen(new.assumed.name, unit, amounts, sizes * amounts.assumed.sum(), is_new=True)


def seen(outlook: Outlook) -> list[Seen]:
    """Compare assumed with seen, for each source in view whose change began in the last two years or so."""
    projection, sources = outlook.projection, outlook.analysis.market.sources_of(outlook.subject)
    begun, found, of_holds = projection.begun, list[Seen](), list[Seen]()
    for source in sources:
        if source in begun.sources - begun.opened and not projection.unshared.failure_of(source):
            found += (own := list(_of_source(outlook, source)))
            if source.has_volume and not own:
                of_holds += _of_hold(outlook, source)
    if all(other.unit.kind == "win" for other in found):  # a hold shows only in win, which volumes cannot be added to
        found += of_holds
    for new in projection.new_properties:
        if new.real and new.source in sources:
            found += _of_new_property(outlook, new)
    return found


def together(sources: Sequence[Seen]) -> Seen:
    """Add up the sources that were there before, or else the new properties, in the longest of their periods."""
    sources = [source for source in sources if not source.is_new] or sources
    longest = min((source.amounts.index[0] for source in sources), key=lambda period: frequency_of(period).per_year)
    alike = [source.amounts.set_axis(source.amounts.index.asfreq(longest.freq)) for source in sources]
    amounts = pd.concat(alike).groupby(level=0).sum()
    count = max(len(source.expected_paths) for source in sources)  # days and weeks have fewer paths
    paths = np.sum([np.resize(source.expected_paths, count) for source in sources], axis=0)
    return Seen(
        sources[0].name if len(sources) == 1 else "Together", sources[0].unit, amounts, paths, sources[0].is_new
    )


def as_seen(outlook: Outlook) -> Scenario | None:
    """Give the scenario the size and range that the actuals show, if they tell of one effect alone."""
    scenario, begun = outlook.projection.scenario, outlook.projection.begun
    sources = set(outlook.analysis.market.sources_of(outlook.subject))
    effects = [effect for effect, touched in begun.effects.items() if touched & sources]
    others = begun.opened.union(*begun.takings.values(), *begun.holds.values())
    if len(effects) != 1 or others & sources or not (tracked := seen(outlook)) or not together(tracked).assumed_percent:
        return None
    combined, position = together(tracked), begun.scenario.effects.index(effects[0])
    sizes = np.array([*combined.range_80, combined.percent]) * effects[0].size / combined.assumed_percent
    revised = scenario.effects[position].with_range(*sizes.clip(-100, 1000).round(1).tolist()).replace(measured="")
    return scenario.with_swapped(position, revised)


class Opened(NamedTuple):
    """A new property before the scenario's effects, in the measure and scale of what is in view."""

    name: str
    gross: Ledger
    taken: Ledger  # from the sources in view
    net: Ledger | None  # only where it is itself among those


def opened(outlook: Outlook) -> Iterator[Opened]:
    """Give each new property that the sources in view include, or lose to."""
    projection, subject = outlook.projection, outlook.subject
    unit = outlook.analysis.market.unit_of(subject)
    for new in projection.new_properties:
        with_it = new.opened(projection.without)
        sources = set(with_it.sources_of(subject))
        if not sources & {new.source, *new.shares_taken}:
            continue
        measure: Kind = unit.kind if unit.kind in ("volume", "win") else "win"
        before, after = with_it.total(subject, measure), new.taking(with_it).total(subject, measure)
        brought = regrouped(new.gross(measure), before.history.start.freqstr, with_it.fiscal_start)
        gross = before.with_values(brought.over(*before.span), brought.paths_over(*before.ahead))
        taken = before.with_values(np.nan_to_num(before.values - after.values), before.paths - after.paths)
        net = before.with_values(gross.values - taken.values, np.resize(gross.paths, taken.paths.shape) - taken.paths)
        gross, taken, net = (
            ledger.converted(new.assumed.name, unit.replace(kind=measure), 1 / unit.scale)
            for ledger in (gross, taken, net)
        )
        yield Opened(new.assumed.name, gross, taken, net if new.source in sources else None)
