"""The budget sheet as rows, and its variance."""

import math
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from forecasting.budget.sheet import Sheet, SheetLine, difference, share
from forecasting.budget.standing import standing
from forecasting.core.arrays import Floats, present
from forecasting.market.ledger import Ledger
from forecasting.presenting.columns import in_unit
from forecasting.projection.fiscal import totals
from forecasting.series.periods import labels
from forecasting.series.units import magnitude

RowKind = Literal["volume", "hold", "win", "total", "last year", "budget", "variance"]
_MEASURES = ("volume", "hold", "win")
_SPLIT = ["budget", "actual", "variance_from_volume", "variance_from_hold", "variance_other"]


class SheetRow(NamedTuple):
    kind: RowKind
    title: str
    months: Floats
    year: float
    last_year: float | None = None  # None where the row has no such column
    line: SheetLine | None = None

    @property
    def growth(self) -> float | None:
        if self.last_year is None or self.kind == "hold":
            return None
        return self.year / self.last_year - 1 if self.last_year > 0 else np.nan


def _summed(
    kind: RowKind, title: str, months: Floats, before: Floats | None = None, line: SheetLine | None = None
) -> SheetRow:
    return SheetRow(kind, title, months, float(months.sum()), None if before is None else float(before.sum()), line)


def rows(sheet: Sheet) -> Iterator[SheetRow]:
    """Give the sheet's rows. A sheet of one line has no row for the total, which is that line's win."""
    for line in sheet.lines:
        now, before = line.now, line.last_year
        name = {kind: f"{line.title} {kind}" if len(sheet.lines) > 1 else kind.capitalize() for kind in _MEASURES}
        if line.has_volume:
            yield _summed("volume", name["volume"], now.volume, before.volume, line)
            year, last_year = (float(share(win.sum(), volume.sum())) for volume, win in (now, before))
            yield SheetRow("hold", name["hold"], line.hold, year, last_year, line)
        yield _summed("win", name["win"], now.win, before.win, line)
    if len(sheet.lines) > 1:
        yield _summed("total", "Total win", sheet.win, sheet.last_year)
    yield _summed("last year", "Last year", sheet.last_year)
    if sheet.has_budget:
        yield _summed("budget", "Budget", sheet.budget)
        yield _summed("variance", "Variance", difference(sheet.win, sheet.budget))


def strong_rows(sheet: Sheet) -> list[int]:
    """Return the positions of the bold rows: each total, and each win that volume and hold come to."""
    return [
        position
        for position, row in enumerate(rows(sheet))
        if row.kind == "total" or (row.kind == "win" and row.line and (row.line.has_volume or len(sheet.lines) == 1))
    ]


def _usual(values: Floats) -> float:
    sizes = np.abs(present(values))
    return float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0


def size_of(sheet: Sheet) -> float:
    """Return what the sheet's amounts are divided by to be read: a thousand, a million."""
    largest_row = max(_usual(line.now.win) for line in sheet.lines)
    return magnitude(largest_row or _usual(sheet.lines[0].now.volume))[0]


def sheet_caption(sheet: Sheet) -> str:
    return f"{sheet.unit.replace(scale=size_of(sheet)).denomination or 'units'}; hold in %"


def headings(sheet: Sheet) -> list[str]:
    return [*sheet.months.strftime("%b"), sheet.label, f"FY{sheet.fiscal_year - 1}", "Growth"]


def written(sheet: Sheet, row: SheetRow) -> list[str]:
    """Format a row under the `headings`. A usual month has four figures, and every win the total's decimals."""
    size = size_of(sheet)
    usual = _usual(row.months if row.kind == "volume" else sheet.win) / size
    places = min(max(3 - math.floor(math.log10(usual)), 0), 2 + (usual < 1)) if usual else 0
    size, places = (0.01, 2) if row.kind == "hold" else (size, places)

    def text(value: float | None, form: str) -> str:
        if value is None or (np.isnan(value) and row.kind in ("hold", "budget", "variance")):
            return ""
        return "n/a" if np.isnan(value) else format(value, form)

    amounts = [*(row.months / size), row.year / size, row.last_year and row.last_year / size]
    cells = []
    for amount in amounts:
        sign = "+" if row.kind == "variance" and amount and round(amount, places) else ""
        cells.append(text(amount, f"{sign}z,.{places}f"))
    return [*cells, text(row.growth, "+z.1%")]


def as_text(sheet: Sheet) -> pd.DataFrame:
    cells = [[row.title, *written(sheet, row)] for row in rows(sheet)]
    return pd.DataFrame(cells, columns=["", *headings(sheet)], dtype=object)


def _variances(sheet: Sheet) -> pd.DataFrame:
    records = [
        (month, title, *amounts)
        for title, split in sheet.variances()
        for month, *amounts in zip(labels(sheet.months), *split, strict=True)
    ]
    table = pd.DataFrame(records, columns=["month", "game", *_SPLIT]).dropna()
    table.insert(4, "variance", table[_SPLIT[2:]].sum(axis=1))
    return table


def variance(sheet: Sheet, by: list[str]) -> pd.DataFrame:
    """Sum the variance by "month", "game" or both, with a total last."""
    if (table := _variances(sheet)).empty:
        return table
    summed = table.groupby(by, sort=False).sum(numeric_only=True).reset_index()
    summed = summed.sort_values("month", kind="stable") if "month" in by else summed
    total = dict.fromkeys(by, "") | {by[0]: "Total"} | summed.drop(columns=by).sum().to_dict()
    whole = pd.concat([summed, pd.DataFrame([total])], ignore_index=True)
    return in_unit(whole if table.variance_other.any() else whole.drop(columns="variance_other"), sheet.unit)


def against_budget(ledger: Ledger, budgets: Mapping[int, float], fiscal_start: int) -> pd.DataFrame:
    rows = []
    for total in totals(ledger, fiscal_start):
        if total.fiscal_year in budgets:
            result = standing(total, budgets[total.fiscal_year], ledger.history.unit.adds_up)
            needed = result.needed or np.nan
            rows.append((total.fiscal_year, result.budget, total.total, result.variance, 100 * result.chance, needed))
    columns = ["fiscal_year", "budget", "outlook", "variance", "chance_percent", "average_needed"]
    table = pd.DataFrame(rows, columns=columns)
    if (is_met := table.average_needed.isna() & table.outlook.notna()).any():
        table["already_met"] = np.where(is_met, "met", "")
    return in_unit(table, ledger.history.unit)
