"""What a projection's tax rests on."""

from collections.abc import Iterator, Sequence
from math import isclose

import pandas as pd

from forecasting.analysis.law import Schedule, in_force, matching, targets
from forecasting.core.words import and_more
from forecasting.market.market import Market
from forecasting.market.sources import Source
from forecasting.models.assumption import Assumption, Control
from forecasting.projection.stage import Stage
from forecasting.series import Series
from forecasting.series.periods import label

LAW = Control("estimate", "Tax law")
_WRITTEN_OUT = 1e5  # nobody means a larger figure as millions
_TINY_BRACKET = 1e-5  # of a year's win: such a bracket is passed within minutes
_MOST_RATES_LISTED = 5


def known_targets(market: Market, new_sources: Sequence[Source] = ()) -> dict[str, str]:
    """Give every name that a schedule can apply to, keyed by its `matching` form."""
    sources = (source for source in market.register.sources.values() if source.measure in ("win", "volume"))
    taxable = [*(source for source in sources if source.keys.role != "derived"), *new_sources]
    return {key: text for source in taxable for key, text in targets(source.name, source.keys).items()}


def _of_effective_rates(stage: Stage, in_force_now: Sequence[Schedule | None]) -> Iterator[Assumption]:
    law = stage.law
    used = [schedule for schedule in law.effective if schedule in in_force_now and schedule not in law.current]
    if not used:
        return
    by_terms: dict[str, list[str]] = {}
    for schedule in used:
        by_terms.setdefault(schedule.terms, []).append(schedule.applies_to)
    rates = [f"{terms} for {and_more(names)}" for terms, names in by_terms.items()]
    where = "Where no schedule applies, future" if law.proposed or law.current else "Future"
    listed = "; ".join(rates[:_MOST_RATES_LISTED]) + ("; and others" if len(rates) > _MOST_RATES_LISTED else "")
    yield Assumption(
        "effective rates", f"{where} tax is at the rates that the file's tax paid comes to: {listed}.", LAW
    )


def _taxes_beside(market: Market, used: Series) -> list[str]:
    """Name the unused taxes on the same property and game, unless the one that is used is their total."""
    others = [
        series
        for series in market.catalogue.by_property[used.keys.property]
        if series.unit.kind == "tax" and series.keys.game == used.keys.game
        if series.name not in market.tax_paid.wins_under
    ]
    is_their_total = isclose(market.catalogue[used.name].last_year, sum(tax.last_year for tax in others), rel_tol=0.01)
    return [] if is_their_total else [tax.name for tax in others]


def _of_payments(market: Market, names: Sequence[str]) -> Iterator[Assumption]:
    unused: list[str] = []
    for payment in market.tax_paid.payments:
        if not any(win.name in names for win in payment.wins):
            continue
        unused += _taxes_beside(market, payment.tax)
        if payment.changed_in:
            words = f"The rate of {payment.tax.name} changed in {label(payment.changed_in)}, and the new one is kept."
            yield Assumption("new rate", words, LAW)
        if len(payment.wins) > 1 and not payment.by_win:
            words = (
                f"{payment.tax.name} is one figure for {len(payment.wins):,} series, and is shared out by their win."
            )
            yield Assumption("tax paid", words, LAW)
    if unused:
        words = f"Each win has one tax, so this leaves out {and_more(unused)}. To count several, give their total."
        yield Assumption("left out", words, LAW)


def _of_schedules(stage: Stage, used: set[Schedule], largest_year: float) -> Iterator[Assumption]:
    market, typed = stage.market, [*stage.law.proposed, *stage.law.current]
    deducts = sorted({name for schedule in used for name in schedule.deducts})
    if present := list(filter(market.has, deducts)):
        words = f"What is deducted for {and_more(present)} keeps its last year's share of win."
        yield Assumption("deductions", words, LAW)
    if absent := [name for name in deducts if name not in present]:
        yield Assumption("deductions", f"The data has no {and_more(absent)}, so it is not deducted.", LAW)
    if unused := {schedule.applies_to for schedule in set(typed) - used}:
        known = known_targets(market, [new.source for new in stage.new_sources])
        if strange := sorted(text for text in unused if matching(text) not in known):
            yield Assumption("unused schedule", f"The schedule for {and_more(strange)} applies to no series.", LAW)
    if 0 < (top := max((bracket.rate for schedule in typed for bracket in schedule.brackets), default=0)) < 1:
        yield Assumption("low rates", f"Rates are percentages, so the highest is {top:g}%, not {100 * top:g}%.", LAW)
    top = max((schedule.brackets[-1].above for schedule in used), default=0)
    if 0 < top < min(_TINY_BRACKET * largest_year, _WRITTEN_OUT):
        words = f"Brackets are in whole currency, so the top one is from {top:,.12g}. Write millions like {top:,.12g}M."
        yield Assumption("low brackets", words, LAW)


def _of_other_games(stage: Stage, sources: Sequence[Source]) -> Iterator[Assumption]:
    games = dict.fromkeys(game for source in sources for game in stage.taxed_with(source))
    listed = set(sources)
    unlisted = {game.name: stage.law.of(game.name, game.keys) for game in games if game not in listed}
    if others := [name for name, schedules in unlisted.items() if not all(schedule.is_flat for schedule in schedules)]:
        yield Assumption("other games", f"The brackets also count the win of {and_more(others)}.", LAW)


def of_tax(stage: Stage, sources: Sequence[Source]) -> Iterator[Assumption]:
    market = stage.market
    trading = [source for source in sources if source.measure != "tax" and source.name not in market.ended]
    schedules = {source.name: stage.law.of(source.name, source.keys) for source in trading}
    if not any(schedules.values()):
        return
    month, in_data = pd.Period(market.last_day, "M") + 1, list(filter(market.has, schedules))
    yield from _of_effective_rates(stage, [in_force(of_source, label(month)) for of_source in schedules.values()])
    yield from _of_payments(market, in_data)
    yield from _of_other_games(stage, trading)
    if unpaid := [name for name in in_data if name not in market.tax_paid.by_win and schedules[name]]:
        words = f"The file has no tax paid for {and_more(unpaid)}, so past tax is calculated by the schedules."
        yield Assumption("past tax", words, LAW)
    if unknown := [name for name in unpaid if not in_force(schedules[name], label(month - 24))]:
        first = min(schedule.start for schedule in schedules[unknown[0]])
        words = f"No schedule applies to {and_more(unknown)} before {first}, so a year that begins earlier has no tax."
        yield Assumption("earlier tax", words, LAW)
    largest_year = max((market.catalogue[name].last_year for name in in_data), default=0)
    yield from _of_schedules(stage, set().union(*schedules.values()), largest_year)
