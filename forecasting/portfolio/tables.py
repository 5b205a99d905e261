"""A portfolio's results as tables."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger, regrouped
from forecasting.outlook.sentences import under_its_scenario
from forecasting.outlook.tables import fiscal
from forecasting.portfolio.portfolio import Portfolio
from forecasting.portfolio.record import Record
from forecasting.presenting.columns import named
from forecasting.presenting.sentences import growth_on, growth_words
from forecasting.series.periods import labels

_NO_RECORD = Record(np.nan, np.nan, ())


def _year_ahead(portfolio: Portfolio, ledger: Ledger) -> tuple[float, float]:
    """Return the amount in the total's next year, so that the rows add up, and its growth in percent."""
    first, start = portfolio.next_period or ledger.ahead[0], portfolio.analysis.plan.fiscal_start
    ledger = regrouped(
        ledger, first.freqstr, start, portfolio.analysis.market.unit_of(portfolio.subject).fiscal_quarters
    )
    series = ledger.history
    year, known = series.frequency.per_year, max(series.position(first), 0)
    amount = float(series.unit.combined(ledger.over(first, year)))
    return amount, 100 * growth_on(series, amount, ledger.values[:known][-year:], year)


def finding(portfolio: Portfolio) -> str:
    unit, count = portfolio.sums[0].history.unit, len(portfolio.names) - len(portfolio.failures)
    amount, growth = _year_ahead(portfolio, portfolio.sums[0])
    who = f"Together the {count:,} series" if count > 1 else "The series"
    what = unit.format(amount) + ("" if portfolio.analysis.plan.measure == "series" else f" of {unit.measure}")
    sentence = f"{who} should bring {what} in the next year{growth_words(growth / 100)}."
    match [(name, record.flags) for name, record in portfolio.records.items() if record.flags]:
        case [(name, flags)]:
            sentence += f" {name} is flagged: {', '.join(flags)}."
        case [_, *others]:
            sentence += f" {1 + len(others):,} of them are flagged."
    if portfolio.failures:
        sentence += f" The sum leaves out {len(portfolio.failures):,} that failed."
    return under_its_scenario(portfolio.outlook, sentence)


@remembered(1)
def summary(portfolio: Portfolio) -> pd.DataFrame:
    market, groups, rows = portfolio.analysis.market, portfolio.group_of, list[tuple[object, ...]]()
    for ledger in portfolio.rows():
        name = ledger.history.name
        record, (amount, growth) = portfolio.records.get(name, _NO_RECORD), _year_ahead(portfolio, ledger)
        flags = "; ".join(record.flags)
        if not market.has(name):
            growth, flags = np.nan, "a new property"
        elif market.register.source_of[name].name in market.ended:
            growth, flags = np.nan, "ended, so counted as 0"
        rows.append((name, groups.get(name, ""), amount, growth, *record[:2], flags, ledger.history.unit))
    for name, reason in portfolio.failures.items():
        rows.append((name, groups.get(name, ""), *[np.nan] * 4, f"failed: {reason}", market.unit_of(name)))
    columns = ["next_year", "growth_percent", "backtest_error_percent", "seasonal_naive_percent", "flags", "unit"]
    table = pd.DataFrame(rows, columns=["series", "group", *columns])
    return table if groups else table.drop(columns="group")


def sums(portfolio: Portfolio) -> pd.DataFrame:
    """Return the rows that go under the summary: the file's own totals, each group, and then the total."""
    total, *groups = portfolio.sums
    rows = [
        (ledger.history.name, *_year_ahead(portfolio, ledger), ledger.history.unit)
        for ledger in (*portfolio.columns, *groups, total)
    ]
    return pd.DataFrame(rows, columns=["series", "next_year", "growth_percent", "unit"])


def _sums_first(portfolio: Portfolio) -> Iterable[Ledger]:
    """Return the sums, where the series can be added, the file's own totals, and then each series that goes on."""
    with suppress(InputError):
        yield from (*portfolio.sums, *portfolio.columns)
    yield from (ledger for ledger in portfolio.rows() if ledger.history.name not in portfolio.analysis.market.ended)


def forecasts(portfolio: Portfolio) -> pd.DataFrame:
    """Tabulate the forecast of every sum and series, to the end of the total's horizon."""
    horizon = portfolio.analysis.horizon_of(portfolio.subject)
    columns: dict[str, list[Any]] = defaultdict(list)  # one table, as one for each series takes a sixth of the run
    for ledger in _sums_first(portfolio):
        last = ((portfolio.next_period or ledger.ahead[0]) + horizon - 1).asfreq(ledger.ahead[0].freq, how="end")
        forecast = ledger.head(max(last.ordinal - ledger.history.end.ordinal, 1)).forecast
        count = len(forecast.point)
        columns["series"] += [ledger.history.name] * count
        columns["period"] += labels(forecast.periods)
        for name, values in {"forecast": forecast.point, **forecast.bounds}.items():
            columns[name] += values.tolist()
        columns["unit"] += [ledger.history.unit] * count
    return pd.DataFrame(columns)


def outlook(portfolio: Portfolio, with_series: bool = True) -> pd.DataFrame:
    start, ledgers = portfolio.analysis.plan.fiscal_start, _sums_first(portfolio) if with_series else portfolio.sums
    frames = [named(ledger.history, fiscal(ledger, start)) for ledger in ledgers]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def shares(portfolio: Portfolio, most: int = 8) -> pd.DataFrame:
    """Tabulate the largest series' percentages of the total over the past year, with the rest as one column."""
    whole, start = portfolio.sums[0].history, portfolio.analysis.plan.fiscal_start
    by_name = {
        ledger.history.name: regrouped(ledger, whole.start.freqstr, start).history.in_currency(whole.start, len(whole))
        for ledger in portfolio.rows()
    }
    yearly = pd.DataFrame(by_name, whole.periods).fillna(0).rolling(whole.frequency.per_year).sum().dropna()
    largest = yearly.sum().nlargest(most + 1 if len(by_name) == most + 1 else most).index
    table = yearly[largest]
    if len(largest) < len(by_name):
        table = table.assign(**{"All others": yearly.drop(columns=largest).sum(axis=1)})
    return 100 * table.div(table.sum(axis=1), axis=0)
