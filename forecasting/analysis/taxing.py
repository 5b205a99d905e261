"""The law that an analysis is under, what that presumes, and its win ledgers as tax."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.books import books_of
from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.models.assumption import Assumption, Control
from forecasting.planning.law import Law, Schedule, in_force, matching, targets
from forecasting.planning.ledger import Ledger, ratio
from forecasting.planning.scenario import BASELINE, Scenario
from forecasting.planning.tax import Calendar, Levy, months_of
from forecasting.series import Series
from forecasting.series.keys import Keys

LAW = Control("portfolio", "Tax law")
_WRITTEN_OUT = 1e5  # nobody means a larger figure as millions
_TINY_BRACKET = 1e-5  # of a year's win: such a bracket is passed within minutes
_ASK = "Type its rates on Portfolio, under “Tax law”, or give a table of them."


class Sources(NamedTuple):
    """What a win is made of. Ledgers are made on demand, as thousands would not fit in memory together."""

    keys: Mapping[str, Keys]
    win: Callable[[str], Ledger]


def law_of(analysis: Analysis, scenario: Scenario = BASELINE) -> Law:
    return Law((scenario.law, analysis.plan.law, books_of(analysis).effective))


def with_law(analysis: Analysis, scenario: str, schedules: Sequence[Schedule]) -> Analysis:
    """The baseline's is the current law."""
    if scenario == BASELINE.name:
        return analysis.with_plan(law=schedules)
    scenarios = [each.replace(law=schedules) if each.name == scenario else each for each in analysis.plan.scenarios]
    return analysis.with_plan(scenarios=scenarios)


def levy_of(analysis: Analysis, scenario: Scenario, sources: Mapping[str, Keys], calendar: Calendar) -> Levy:
    law = law_of(analysis, scenario)
    deducts = (name for each in law.schedules for name in each.deducts)
    return Levy(books_of(analysis).payers(sources, deducts, calendar), law, calendar)


def _next_month(series: Series, fiscal_start: int) -> str:
    return months_of(Calendar(series.end + 1, 1, fiscal_start, series.unit.fiscal_quarters))[0]


def _and_more(names: Sequence[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def _taxed_as(analysis: Analysis, names: Iterable[str]) -> list[Series]:
    books = books_of(analysis)
    return [each for name in analysis.present(names) for each in books.taxed_as(name)]


def _trading(analysis: Analysis, names: Iterable[str]) -> list[Series]:
    """Those that have won anything in the data's last year, and so need a schedule."""
    taxed = [each for each in _taxed_as(analysis, names) if each.unit.kind != "tax"]
    end = max((each.end.ordinal for each in taxed), default=0)
    since = (max(end - each.frequency.per_year + 1 - each.start.ordinal, 0) for each in taxed)
    return [each for each, at in zip(taxed, since, strict=True) if np.nan_to_num(each.values[at:]).any()]


def lack_of_law(analysis: Analysis, names: Iterable[str]) -> str:
    """Asks for a schedule, if the plan's measure is tax and some of those series have none for what is forecast."""
    if analysis.plan.measure != "tax":
        return ""
    law, taxed = law_of(analysis), _trading(analysis, names)
    if not taxed:
        return ""
    if not law.schedules:
        return f"The file has no tax paid to take a rate from, and no schedule has been given. {_ASK}"
    latest = max(taxed, key=lambda each: each.end.ordinal)
    month = _next_month(latest, analysis.plan.fiscal_start)
    lacking = [each.name for each in taxed if not in_force(law.of(each.name, each.keys), month)]
    return f"No tax schedule applies to {_and_more(lacking)} in {month}. {_ASK}" if lacking else ""


def check_known(levy: Levy, wins: Mapping[str, Floats]) -> None:
    """That every source comes under a schedule, those of a scenario included."""
    month = months_of(levy.calendar)[-1]
    open_then = (each for each in levy.payers if each.source and wins[each.source][-1, 0] and each.part[-1:] != (0,))
    if lacking := [each.name for each in open_then if not in_force(levy.law.of(each.name, each.keys), month)]:
        raise InputError(f"No tax schedule applies to {_and_more(lacking)}. {_ASK}")


def _positions(ledger: Ledger, calendar: Calendar) -> np.ndarray:
    """-1 before it opens. A period beyond its end goes by its last."""
    return (ledger.history.position(calendar.first) + np.arange(calendar.length)).clip(-1, len(ledger.values) - 1)


def values_on(ledger: Ledger, calendar: Calendar) -> Floats:
    """In currency, as one column."""
    return np.append(ledger.values, 0)[_positions(ledger, calendar), None] * ledger.history.unit.scale


def paths_on(ledger: Ledger, calendar: Calendar) -> Floats:
    """In currency, a column a path. Actuals are the same in all."""
    steps = _positions(ledger, calendar) - len(ledger.history)
    paths = values_on(ledger, calendar).repeat(len(ledger.paths), axis=1)
    paths[steps >= 0] = ledger.paths.T[steps[steps >= 0]].astype(float) * ledger.history.unit.scale
    return paths


def rates_on_paths(
    levy: Levy, paths_of: Callable[[str], Floats], since: int, sums: Mapping[str, Sequence[str]]
) -> dict[str, Floats]:
    """Each sum's tax as a share of its win, in every period of every path."""
    within: dict[str, list[str]] = {}
    for name, members in sums.items():
        for member in members:
            within.setdefault(member, []).append(name)
    taxes: dict[str, Floats] = {}
    wins: dict[str, Floats] = {}

    def add(to: dict[str, Floats], source: str, amounts: Floats) -> Floats:
        for name in within.get(source, ()):
            to[name] = np.add(to[name], amounts, out=to[name]) if name in to else amounts.copy()
        return amounts

    counted = set[str]()

    def counting(source: str) -> Floats:
        is_new = source not in counted
        counted.add(source)
        return add(wins, source, paths_of(source)) if is_new else paths_of(source)

    for source, tax in levy.by_property(counting, since):
        add(taxes, source, tax)
    return {name: ratio(taxes[name], wins[name]) for name in sums}


def taxed(analysis: Analysis, scenario: Scenario, whole: Ledger, sources: Sources, paid: int | None = None) -> Ledger:
    """The tax on a ledger of win, worked out for each of its sources. Tax paid stands in the first `paid` periods."""
    history, known, names = whole.history, len(whole.history), list(sources.keys)
    calendar = Calendar(history.start, len(whole.values), analysis.plan.fiscal_start, history.unit.fiscal_quarters)
    levy, since = levy_of(analysis, scenario, sources.keys, calendar), calendar.span(calendar.years[known]).start
    if paid is not None:
        levy = replace(levy, payers=[each.replace(paid=each.paid[:paid]) for each in levy.payers])
    wins = {name: values_on(sources.win(name), calendar) for name in names}
    check_known(levy, wins)
    values = levy.on_sum(wins, names, values_on(whole, calendar))[:, 0] / history.unit.scale
    rates = rates_on_paths(levy, lambda name: paths_on(sources.win(name), calendar.since(since)), since, {"": names})
    past = replace(history, values=values[:known], unit=history.unit.replace(kind="tax"))
    return Ledger(past, values[known:], whole.paths * rates[""][known - since :].T)


def known_targets(analysis: Analysis) -> dict[str, str]:
    """All that a schedule can apply to, by `matching` form."""
    series = (each for each in analysis.catalogue.dataset.series if each.unit.kind in ("win", "volume"))
    taxed = _taxed_as(analysis, (each.name for each in series if each.keys.role != "derived"))
    return {key: text for each in taxed for key, text in targets(each.name, each.keys).items()}


def presumed(analysis: Analysis, names: Sequence[str], scenario: Scenario = BASELINE) -> Iterator[Assumption]:
    """What the tax of those series rests on."""
    books, law, taxed = books_of(analysis), law_of(analysis, scenario), _trading(analysis, names)
    if not taxed:
        return
    latest, start = max(taxed, key=lambda each: each.end.ordinal), analysis.plan.fiscal_start
    month, schedules = _next_month(latest, start), {each.name: law.of(each.name, each.keys) for each in taxed}
    now = {name: in_force(own, month) for name, own in schedules.items()}
    used = list(dict.fromkeys(each for own in schedules.values() for each in own))
    typed = [*scenario.law, *analysis.plan.law]

    if effective := [each for each in books.effective if each in now.values() and each not in typed]:
        rates = [
            f"{each.brackets[0].rate:.4g}%" + f" for {each.applies_to}" * bool(each.applies_to) for each in effective
        ]
        listed = "; ".join(rates) if len(rates) < 6 else _and_more(rates)
        where = "Where no schedule applies, future" if typed else "Future"
        words = f"{where} tax is at the rates that the file's last year of tax paid comes to: {listed}."
        yield Assumption("effective rates", words, LAW)
    for paid in books.paid:
        if len(paid.wins) > 1 and not paid.by_win and any(each.name in now for each in paid.wins):
            words = f"{paid.tax.name} is one figure for {len(paid.wins):,} series, and is shared out by their win."
            yield Assumption("tax paid", words, LAW)
    if unpaid := [name for name in now if name not in books.paid_on]:
        words = f"The file has no tax paid for {_and_more(unpaid)}, so past tax is worked out by the schedules."
        yield Assumption("past tax", words, LAW)
    earlier = _next_month(replace(latest, start=latest.start - 2 * latest.frequency.per_year), start)
    unknown = [name for name, own in schedules.items() if name not in books.paid_on and not in_force(own, earlier)]
    if unknown := [name for name in unknown if schedules[name]]:
        first = min(each.start for each in schedules[unknown[0]])
        words = f"No schedule applies to {_and_more(unknown)} before {first}, so a year that begins earlier has no tax."
        yield Assumption("earlier tax", words, LAW)
    yield from _of_schedules(analysis, used, typed)
    largest = max(np.nansum(each.values[-each.frequency.per_year :]) * each.unit.scale for each in taxed)
    if (
        0
        < (top := max((each.brackets[-1].above for each in used), default=0))
        < min(_TINY_BRACKET * largest, _WRITTEN_OUT)
    ):
        words = f"Brackets are in whole currency, so the top one is from {top:,.12g}. Write millions like {top:,.12g}M."
        yield Assumption("low brackets", words, LAW)
    is_uniform = all(each.is_flat and not (each.applies_to or each.deducts) for each in used)
    if not is_uniform and (totals := [name for name in analysis.present(names) if len(books.taxed_as(name)) > 1]):
        words = f"{_and_more(totals)} is taxed part by part, with the parts' shares of a year before."
        yield Assumption("tax of a total", words, LAW)
    others = books.others(taxed, latest.start.freqstr)
    climbing = {each for each in used if not each.is_flat and not each.apart}
    if filling := [each.name for each in others if climbing.intersection(law.of(each.name, each.keys))]:
        words = f"The brackets also count {_and_more(filling)}, at the win of a year before."
        yield Assumption("other games", words, LAW)


def _of_schedules(analysis: Analysis, used: list[Schedule], typed: list[Schedule]) -> Iterator[Assumption]:
    deducts = list(dict.fromkeys(name for each in used for name in each.deducts))
    if present := analysis.present(deducts):
        words = f"What is deducted for {_and_more(present)} keeps its last year's share of win."
        yield Assumption("deductions", words, LAW)
    if absent := [name for name in deducts if name not in present]:
        yield Assumption("deductions", f"The data has no {_and_more(absent)}, so it is not deducted.", LAW)
    if unused := [each.applies_to for each in set(typed).difference(used)]:
        known = known_targets(analysis)
        if strange := sorted({each for each in unused if matching(each) not in known}):
            yield Assumption("unused schedule", f"The schedule for {_and_more(strange)} applies to no series.", LAW)
    if 0 < (top := max((each.rate for schedule in typed for each in schedule.brackets), default=0)) < 1:
        yield Assumption("low rates", f"Rates are percentages, so the highest is {top:g}%, not {100 * top:g}%.", LAW)
