"""A portfolio's results as tables."""

from contextlib import suppress
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd

from forecasting.core.errors import InputError
from forecasting.planning.ledger import Ledger
from forecasting.portfolio.portfolio import TOTAL, RollUp
from forecasting.presenting.columns import named
from forecasting.presenting.sentences import growth_on, growth_words
from forecasting.reporting.tables import planning


def _year_ahead(ledger: Ledger) -> tuple[float, float]:
    """The next year's amount, and its growth on the last."""
    series = ledger.history
    year = series.frequency.per_year
    amount = float(series.unit.combined(ledger.point[:year]))
    return amount, growth_on(series, amount, series.values[-year:], year)


def finding(roll_up: RollUp) -> str:
    total, measure = roll_up.totals[TOTAL], roll_up.portfolio.analysis.plan.measure
    amount, growth = _year_ahead(total)
    who = f"Together the {len(roll_up.counted):,} series" if len(roll_up.counted) > 1 else "The series"
    what = total.history.unit.format(amount) + ("" if measure == "series" else f" of {measure}")
    sentence = f"{who} should bring {what} in the next year{growth_words(growth)}."
    match [(name, member.flags) for name, member in roll_up.members.items() if member.flags]:
        case [(name, flags)]:
            sentence += f" {name} is flagged: {', '.join(flags)}."
        case [_, *others]:
            sentence += f" {1 + len(others):,} of them are flagged."
    if roll_up.failures:
        sentence += f" The sum leaves out {len(roll_up.failures):,} that failed."
    if skipped := roll_up.portfolio.totals_of_others:
        sentence += f" It leaves out totals of others ({', '.join(skipped[:3])}), which may hold more than is listed."
    return sentence


@lru_cache(maxsize=1)
def summary(roll_up: RollUp) -> pd.DataFrame:
    portfolio, rows = roll_up.portfolio, []
    groups = portfolio.group_of
    for name, member in roll_up.outcomes.items():
        if isinstance(member, InputError):
            rows.append(
                (name, groups.get(name, ""), *[np.nan] * 4, f"failed: {member}", portfolio.alone[name].series.unit)
            )
            continue
        flags = [*member.flags, *["a total of others, not added"] * (name in portfolio.totals_of_others)]
        ledger = roll_up.part(name)
        amount, growth = _year_ahead(ledger)
        if roll_up.is_gone(name):
            amount, growth, flags = 0.0, np.nan, ["ended, so counted as 0"]
        figures = amount, 100 * growth, member.error, member.benchmark_error
        rows.append((name, groups.get(name, ""), *figures, "; ".join(flags), ledger.history.unit))
    columns = [
        "series",
        "group",
        "next_year",
        "growth_percent",
        "backtest_error_percent",
        "seasonal_naive_percent",
        "flags",
        "unit",
    ]
    return pd.DataFrame(rows, columns=columns).drop(columns=[] if groups else "group")


def sums(roll_up: RollUp) -> pd.DataFrame:
    """The rows that go under the summary: what reconciling adds, each group, and then the total."""
    total, *groups = roll_up.totals.items()
    rows: list[tuple[object, ...]] = [
        (each.history.name, _year_ahead(each)[0], np.nan, each.history.unit) for each in roll_up.reconciliations
    ]
    rows += [(name, *np.multiply(_year_ahead(each), (1, 100)), each.history.unit) for name, each in (*groups, total)]
    return pd.DataFrame(rows, columns=["series", "next_year", "growth_percent", "unit"])


def forecasts(roll_up: RollUp) -> pd.DataFrame:
    """The sums, where the series can be added, each series and what reconciling adds, over the analysis' horizon."""
    horizon, parts = roll_up.portfolio.analysis.horizon, []
    with suppress(InputError):
        parts += [
            named(total.history, total.forecast.to_frame()[:horizon].reset_index()) for total in roll_up.totals.values()
        ]
    for name, member in roll_up.members.items():
        if not roll_up.is_gone(name):
            own = (
                member.forecast
                if roll_up.portfolio.analysis.plan.measure == "series"
                else roll_up.ledger(name).forecast.to_frame()
            )
            parts.append(named(roll_up.part(name).history, own[:horizon].reset_index()))
    with suppress(InputError):
        parts += [
            named(each.history, each.forecast.to_frame()[["forecast"]][:horizon].reset_index())
            for each in roll_up.reconciliations
        ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def outlook(roll_up: RollUp, members: bool = True) -> pd.DataFrame:
    start = roll_up.portfolio.analysis.plan.fiscal_start
    own = (roll_up.ledger(name) for name in roll_up.counted if members and not roll_up.is_gone(name))
    rows = [named(each.history, planning.outlook(each, start)) for each in chain(roll_up.totals.values(), own)]
    for each in roll_up.reconciliations if members or len(roll_up.groups) > 1 else ():
        rows.append(named(each.history, planning.outlook(each, start)[["fiscal_year", "total"]]))
    return pd.concat(rows, ignore_index=True)


def scenarios(roll_up: RollUp) -> pd.DataFrame:
    return planning.scenarios(roll_up.scenarios, roll_up.plan)


def shares(roll_up: RollUp, most: int = 8) -> pd.DataFrame:
    """Each of the largest series' percentage of the total over the past year, by period; the rest are one column."""
    histories = [roll_up.part(name).history for name in roll_up.counted]
    amounts = pd.concat([each.to_pandas() * each.unit.scale for each in histories], axis=1).sort_index()
    yearly = amounts.fillna(0).rolling(histories[0].frequency.per_year).sum().dropna()
    largest = yearly.sum().nlargest(most + (len(histories) == most + 1)).index
    table = yearly[largest].assign(
        **{"All others": yearly.drop(columns=largest).sum(axis=1)} if len(largest) < len(histories) else {}
    )
    return 100 * table.div(table.sum(axis=1), axis=0)
