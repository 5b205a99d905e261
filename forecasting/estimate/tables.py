"""An estimate, a change between two, and the adopted ones' record, as tables."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.analysis.estimate import WHOLE, Estimate, Line, Revenue, floats
from forecasting.analysis.plan import Layout
from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.estimate.revision import CAUSES, Revision, marks, shared_years
from forecasting.estimate.rows import Row, laid_out
from forecasting.presenting.columns import in_unit
from forecasting.series.periods import frequency_of
from forecasting.series.units import Unit

CAUSE_TITLES = dict(zip(CAUSES, ("New actuals", "Re-forecast", "Assumptions", "Law"), strict=True))


class Statement(NamedTuple):
    """Sources down, with their sums, in one unit and to the same decimals."""

    title: str
    unit: Unit
    decimals: int
    rows: Sequence[Row]  # amounts in that unit, and growth in percent
    columns: Sequence[tuple[str, str]]  # a heading, and one of amount, change, growth, lower and upper

    @property
    def caption(self) -> str:
        return f"{self.title} · {self.unit.label(scaled=True)}"

    @property
    def strong(self) -> list[int]:
        return [position for position, row in enumerate(self.rows) if row.kind in ("group", "total")]

    def _text(self, value: float, kind: str) -> str:
        if np.isnan(value):
            return "n/a" if kind in ("amount", "change") else ""
        places = 1 if kind == "growth" else self.decimals
        sign = "+" if kind in ("growth", "change") and round(value, places) else ""
        return f"{value:{sign}z,.{places}f}{'%' if kind == 'growth' else ''}"

    def cells(self) -> pd.DataFrame:
        """Write the table as text, with each range in one cell."""
        kinds, lines = [kind for _, kind in self.columns], []
        for row in self.rows:
            line = [row.heading]
            for value, kind in zip(row.amounts.tolist(), kinds, strict=True):
                text = self._text(value, kind)
                if kind == "upper":
                    line[-1] = text and f"{line[-1]} to {text}"
                else:
                    line.append(text)
            lines.append(line)
        short = {"growth": "Growth", "lower": "80% range"}
        headings = [short.get(kind, heading) for heading, kind in self.columns if kind != "upper"]
        return pd.DataFrame(lines, columns=["Source", *headings], dtype=object)


def shown_unit(estimate: Estimate, measure: Revenue, layout: Layout) -> Unit:
    """Choose the table's unit: millions, unless another is chosen or the total is under one."""
    largest = max(
        np.nanmax([0, *np.abs(estimate.totals(line, measure))]) for line in (*estimate.sums, *estimate.sources)
    )
    scale = layout.scale or next((scale for scale in (1e6, 1e3) if largest >= scale), 1.0)
    return Unit(currency=estimate.unit.currency, scale=scale, kind=measure)


def _by_year(estimate: Estimate, line: Line, measure: Revenue) -> Floats:
    """Return a row each for the totals and the two ends of their ranges, from last year on."""
    figures, since = line.of(measure), estimate.years.index(estimate.year - 1)
    lower, upper = (np.append(np.nan, floats(bounds)) for bounds in (figures.lower_80, figures.upper_80))
    return np.array([estimate.totals(line, measure)[since:], lower, upper])


def _rows(estimate: Estimate, measure: Revenue) -> list[Row]:
    sources = [(line, _by_year(estimate, line, measure).ravel()) for line in estimate.sources]
    sums = {line.name: _by_year(estimate, line, measure).ravel() for line in estimate.sums}
    rows = laid_out(sources, [name for name in sums if name != WHOLE], sums)
    return [row._replace(amounts=row.amounts.reshape(3, -1)) for row in rows]


def _last_year_is(estimate: Estimate, measure: Revenue) -> str:
    """Name last year's figures. Tax is "actual" only where the data says that it was paid."""
    if measure == "win" or estimate.unit.kind == "tax":
        return "estimated" if any(line.hold for line in estimate.sources) else "actual"
    span = estimate.calendar.span(estimate.year - 1)
    paid = {payer.source: floats(payer.paid[span]) for payer in estimate.payers}
    for line in estimate.sources:
        is_trading, tax = np.nan_to_num(floats(line.win.values[span])) != 0, paid.get(line.name, np.empty(0))
        has_gap = len(tax) < len(is_trading) or np.isnan(tax[is_trading]).any()
        if has_gap and is_trading.any() and not line.is_reconciliation:
            return "calculated"
    return "actual"


def statement(estimate: Estimate, measure: Revenue, layout: Layout, in_constant_prices: bool = False) -> Statement:
    unit, rows, year = shown_unit(estimate, measure, layout), [], estimate.year
    prices = floats(estimate.prices)[estimate.years.index(year - 1) :] if in_constant_prices else 1.0
    for row in _rows(estimate, measure):
        totals, lower, upper = row.amounts / prices / unit.scale
        before = np.where((totals[:-1] > 0) & (row.kind != "reconciliation"), totals[:-1], np.nan)
        ahead = np.column_stack([totals[1:], 100 * (totals[1:] / before - 1), lower[1:], upper[1:]])
        rows.append(row._replace(amounts=np.r_[totals[0], ahead.ravel()]))
    columns = [(f"FY{year - 1} {_last_year_is(estimate, measure)}", "amount")]
    words = {"amount": "", "growth": " growth", "lower": " lower 80%", "upper": " upper 80%"}
    for later in range(year, estimate.years[-1] + 1):
        columns += [(f"FY{later}{more}", kind) for kind, more in words.items()]
    title = f"“{estimate.name}”, as adopted" if estimate.adopted_on else "Revenue estimate"
    if in_constant_prices:
        title += f" in FY{year - 1} prices, by {estimate.price_index}"
    return Statement(title, unit, layout.decimals, rows, columns)


def by_year(estimate: Estimate) -> pd.DataFrame:
    """Tabulate each source and year, in the file's scale. Bounds are of tax where there is any, else of win."""
    base, rows = estimate.measures[0], []
    taxes = {row[:2]: row.amounts for row in _rows(estimate, "tax")} if "tax" in estimate.measures else {}
    for name, kind, amounts, _, owner in _rows(estimate, base):
        tax = taxes.get((name, kind), amounts * (0 if taxes else np.nan))
        for position, year in enumerate(range(estimate.year, estimate.years[-1] + 1), 1):
            measure = base if np.isnan(tax[0, position]) else "tax"
            win = amounts[0, position] if base == "win" else np.nan
            figures = np.array([win, tax[0, position], *(tax if measure == "tax" else amounts)[1:, position]])
            rows.append((name, year, *figures / estimate.unit.scale, kind, estimate.unit.replace(kind=measure), owner))
    columns = ["series", "fiscal_year", "win", "tax", "lower_80", "upper_80", "row", "unit", "property"]
    return pd.DataFrame(rows, columns=columns)


def change(revision: Revision, measure: Revenue, layout: Layout) -> Statement:
    old, new, unit = revision.old, revision.new, shown_unit(revision.new, measure, layout)
    causes = [title for cause, title in CAUSE_TITLES.items() if cause != "law" or measure == "tax"]
    rows = []
    for row in revision.rows(measure):
        before, after = row.amounts[[0, -1]]
        rows.append(row._replace(amounts=np.r_[row.amounts[: len(causes) + 1], after - before, after] / unit.scale))
    columns = [(old.name, "amount"), *((title, "change") for title in (*causes, "Change")), (new.name, "amount")]
    return Statement(f"FY{revision.year}, from “{old.name}” to “{new.name}”", unit, layout.decimals, rows, columns)


def shared_measures(old: Estimate, new: Estimate) -> list[Revenue]:
    return [measure for measure in new.measures if measure in old.measures]


def changes_by_year(old: Estimate, new: Estimate) -> pd.DataFrame:
    """Tabulate the change of each source, year and measure, in the file's scale."""
    rows = [
        (row.name, year, *row.amounts / new.unit.scale, row.kind, new.unit.replace(kind=measure))
        for measure in shared_measures(old, new)
        for year in shared_years(old, new)
        for row in Revision.of(old, new, year).rows(measure)
    ]
    return pd.DataFrame(rows, columns=["series", "fiscal_year", "before", *CAUSES, "after", "row", "unit"])


def raised(changed: Estimate, usual: Estimate, layout: Layout) -> Statement:
    """Return what a scenario's law adds to the tax on the same win: by property or, within one property, by game."""
    by_property = len({line.owner for line in changed.sources}) > 1
    since, unit = changed.years.index(changed.year), shown_unit(changed, "tax", layout)
    by_name: dict[str, tuple[Line, Floats]] = {}
    for new, old in zip(changed.sources, usual.sources, strict=True):
        after, before = changed.totals(new, "tax")[since:], usual.totals(old, "tax")[since:]
        name = new.owner if by_property and new.owner else new.name
        so_far = by_name[name][1] if name in by_name else 0
        by_name[name] = (
            new.replace(name=name, title=""),
            so_far + np.column_stack([after, after - before]).ravel() / unit.scale,
        )
    columns = []
    for year in changed.years[since:]:
        columns += [(f"FY{year} tax", "amount"), (f"FY{year} raised", "change")]
    rows = list(laid_out(list(by_name.values()), []))
    return Statement(f"What the law of “{changed.scenario.name}” raises", unit, layout.decimals, rows, columns)


def adopted_record(adopted: Sequence[Estimate], now: Estimate, measure: Revenue) -> pd.DataFrame:
    """Return each adopted estimate's totals against the actuals that have come since."""
    rows, count = [], frequency_of(now.calendar.first).count
    for old in (old for old in adopted if measure in shared_measures(old, now)):
        with suppress(InputError):  # one of other periods or years has no record here
            for mark in marks(old, now, measure):
                miss, year = mark.estimated - mark.actual, f"FY{mark.year}{'' if mark.is_over else ' to date'}"
                is_inside = ("yes" if mark.is_inside else "no") if mark.is_over and not np.isnan(miss) else ""
                percent = 100 * miss / mark.actual if mark.actual else np.nan
                rows.append(
                    (old.name, year, count(mark.periods), mark.estimated, mark.actual, miss, percent, is_inside)
                )
    columns = ["estimate", "year", "of_which_forecast", "estimated", "actual", "difference", "difference_percent"]
    table = pd.DataFrame(rows, columns=[*columns, "inside_its_range"])
    unit = Unit(currency=now.unit.currency, kind=measure)
    return in_unit(table if any(table.inside_its_range) else table[columns], unit)
