"""Checks the forecasts on record against the actuals that have come since."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.records import Issued
from forecasting.market.ledger import Ledger
from forecasting.presenting.columns import in_unit
from forecasting.presenting.parts import Table
from forecasting.presenting.report import Part
from forecasting.projection import project
from forecasting.projection.fiscal import totals
from forecasting.series import Series
from forecasting.series.periods import labels, parse_period
from forecasting.updates.sentences import provenance

CHECKED, MOVED = "The earlier forecast against the new actuals", "How each fiscal year's outlook has moved"


def on_record(analysis: Analysis) -> list[Issued]:
    """List the forecasts of what is in view, by any of its names, that newer actuals can check, latest first."""
    every = [issued for batch in analysis.issued for issued in batch.forecasts]
    names = analysis.market.aliases(analysis.subject, list(dict.fromkeys(issued.series for issued in every)))
    past = set(labels(analysis.series.completed.periods[:-1]))
    in_view = sorted(
        (issued for issued in every if issued.series in names), key=lambda issued: issued.series == analysis.subject
    )
    by_cutoff = {issued.cutoff: issued for issued in in_view if issued.cutoff in past}
    return [by_cutoff[cutoff] for cutoff in sorted(by_cutoff, reverse=True)]


def against_actuals(issued: Issued, series: Series) -> pd.DataFrame:
    periods = pd.period_range(parse_period(issued.cutoff, series.start) + 1, series.end)[: len(issued.forecast)]
    columns = {"forecast": issued.forecast, "lower_80": issued.lower_80, "upper_80": issued.upper_80}
    table = pd.DataFrame(columns)[: len(periods)]
    table.insert(0, "period", labels(periods))
    actual = pd.Series(series.observed, series.periods).reindex(periods).to_numpy()
    miss = 100 * (table.forecast / np.where(actual == 0, np.nan, actual) - 1)
    return in_unit(table.assign(actual=actual, miss_percent=miss), series.unit)


def outlook_move(issued: Issued, analysis: Analysis) -> pd.DataFrame:
    """Return each fiscal year's total then and now, a year that has since finished included."""
    now, start = project(analysis).ledger(analysis.subject), analysis.plan.fiscal_start
    cutoff, unit = parse_period(issued.cutoff, now.history.start), now.history.unit
    history = Series(analysis.name, cutoff - (len(issued.actuals) - 1), np.array(issued.actuals, float), unit)
    known = now.history.position(cutoff) + 1
    then = Ledger(history, np.array(issued.forecast), np.array([issued.forecast]))
    rewound = Ledger(now.history.head(known), now.values[known:], now.values[None, known:])
    before, after = ({total.fiscal_year: total.total for total in totals(ledger, start)} for ledger in (then, rewound))
    rows = [(year, total, after[year], after[year] - total) for year, total in before.items() if year in after]
    return in_unit(pd.DataFrame(rows, columns=["fiscal_year", "outlook_then", "outlook_now", "change"]), unit)


def finding(checked: pd.DataFrame, moved: pd.DataFrame, series: Series) -> str:
    """Sum up the tables of `against_actuals` and `outlook_move` in words."""
    scored, money = checked.dropna(subset="actual"), series.unit.format
    inside = scored.actual.between(scored.lower_80, scored.upper_80).sum()
    miss = scored.forecast.sum() - scored.actual.sum()
    sentence = (
        f"Over {series.frequency.count(len(scored))} of new actuals the earlier forecast was "
        f"{money(abs(miss))} too {'high' if miss > 0 else 'low'}, "
        f"and its 80% range held in {inside} of {len(scored)}."
    )
    for year in moved.dropna()[:1].itertuples():
        sentence += (
            f" The FY{year.fiscal_year} outlook has moved {'up' if year.change > 0 else 'down'} "
            f"{money(abs(year.change))}, to {money(year.outlook_now)}."
        )
    return sentence


def parts(analysis: Analysis) -> Iterator[Part]:
    """Yield the report's parts on the latest forecast on record."""
    for issued in on_record(analysis)[:1]:
        checked, moved = against_actuals(issued, analysis.series), outlook_move(issued, analysis)
        yield finding(checked, moved, analysis.series)
        yield Table(CHECKED, checked, [provenance(issued)])
        yield Table(MOVED, moved)
