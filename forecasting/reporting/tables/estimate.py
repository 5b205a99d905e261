"""An estimate, a change between two, and their track record, as tables."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.core.errors import InputError
from forecasting.planning.estimate import WHOLE, Estimate, Measure, Row, laid_out
from forecasting.planning.plan import Layout
from forecasting.planning.revision import CAUSES, Revision, marks, shared_years
from forecasting.planning.tax import column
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
        return [at for at, row in enumerate(self.rows) if row.kind in ("group", "total")]

    def _text(self, value: float, kind: str) -> str:
        places = 1 if kind == "growth" else self.decimals
        sign = "+" if kind in ("growth", "change") and round(value, places) else ""
        return f"{value:{sign}z,.{places}f}" + "%" * (kind == "growth")

    def cells(self) -> pd.DataFrame:
        """As text, with a range in one cell."""
        kinds, lines = [kind for _, kind in self.columns], []
        for row in self.rows:
            line = [row.name]
            for value, kind in zip(row.amounts.tolist(), kinds, strict=True):
                text = self._text(value, kind) if value == value else "n/a" * (kind in ("amount", "change"))
                if kind == "upper":
                    text = text and f"{line[-1]} to {text}"
                    line.pop()
                line.append(text)
            lines.append(line)
        short = {"growth": "Growth", "lower": "80% range"}
        headings = [short.get(kind, heading) for heading, kind in self.columns if kind != "upper"]
        return pd.DataFrame(lines, columns=["Source", *headings], dtype=object)


def shown_unit(estimate: Estimate, measure: Measure, layout: Layout) -> Unit:
    """Millions, unless another is chosen or the total is under one."""
    largest = np.fmax.reduce(np.abs(estimate.totals(estimate.sums[0], measure)))
    scale = layout.scale or next((each for each in (1e6, 1e3) if largest >= each), 1.0)
    return Unit(currency=estimate.unit.currency, scale=scale, kind=measure)


def _rows(estimate: Estimate, measure: Measure) -> list[Row]:
    """From last year on: every year's total, then the lower bounds of those ahead, and then the upper."""
    since = estimate.years.index(estimate.year - 1)
    totals, bounds = (
        [{each.name: of(each) for each in lines} for lines in (estimate.sources, estimate.sums)]
        for of in (
            lambda line: estimate.totals(line, measure)[since:],
            lambda line: column((*line.of(measure).lower_80, *line.of(measure).upper_80))[:, 0],
        )
    )
    of_sources, of_sums = bounds

    def ranges(row: Row) -> Floats:
        if row.kind == "reconciliation":
            return np.nan * of_sums[WHOLE]
        return of_sources[row.name] if row.kind == "source" else of_sums[row.name if row.kind == "group" else WHOLE]

    return [row._replace(amounts=np.r_[row.amounts, ranges(row)]) for row in laid_out(estimate.group_of, *totals)]


def _parts(row: Row) -> tuple[Floats, Floats, Floats]:
    count = len(row.amounts) // 3
    return row.amounts[: count + 1], row.amounts[count + 1 : -count], row.amounts[-count:]


def statement(estimate: Estimate, measure: Measure, layout: Layout) -> Statement:
    unit, rows, year = shown_unit(estimate, measure, layout), [], estimate.year
    for row in _rows(estimate, measure):
        totals, lower, upper = (each / unit.scale for each in _parts(row))
        before = np.where((totals[:-1] > 0) & (row.kind != "reconciliation"), totals[:-1], np.nan)
        ahead = np.column_stack([totals[1:], 100 * (totals[1:] / before - 1), lower, upper])
        rows.append(row._replace(amounts=np.r_[totals[0], ahead.ravel()]))
    is_actual = measure == "tax" or not any(each.hold for each in estimate.sources)
    columns = [(f"FY{year - 1} {'actual' if is_actual else 'estimated'}", "amount")]
    for each in range(year, estimate.years[-1] + 1):
        words = {"amount": "", "growth": " growth", "lower": " lower 80%", "upper": " upper 80%"}
        columns += [(f"FY{each}{more}", kind) for kind, more in words.items()]
    title = f"“{estimate.name}”, as adopted" if estimate.adopted_on else "Revenue estimate"
    return Statement(title, unit, layout.decimals, rows, columns)


def by_year(estimate: Estimate) -> pd.DataFrame:
    """A row a source and year, in the file's scale. The bounds are of tax if there is any."""
    rows = {measure: _rows(estimate, measure) for measure in estimate.measures}
    parts = {measure: {row[:2]: _parts(row) for row in own} for measure, own in rows.items()}
    found = []
    for name, kind in (row[:2] for row in max(rows.values(), key=len)):
        for at, year in enumerate(range(estimate.year, estimate.years[-1] + 1)):
            own = {measure: each.get((name, kind)) for measure, each in parts.items()}
            totals = {measure: each[0][at + 1] if each else 0.0 for measure, each in own.items()}
            bounded = own[estimate.measures[-1]]
            bounds = (bounded[1][at], bounded[2][at]) if bounded else (np.nan, np.nan)
            amounts = np.array([totals.get("win", np.nan), totals.get("tax", np.nan), *bounds]) / estimate.unit.scale
            found.append((name, year, *amounts, kind))
    table = pd.DataFrame(found, columns=["series", "fiscal_year", "win", "tax", "lower_80", "upper_80", "row"])
    return in_unit(table, estimate.unit.replace(kind=estimate.measures[-1]))


def change(revision: Revision, measure: Measure, layout: Layout) -> Statement:
    old, new, unit = revision.old, revision.new, shown_unit(revision.new, measure, layout)
    causes = list(CAUSE_TITLES.values())[: None if measure == "tax" else -1]
    rows = [
        row._replace(
            amounts=np.r_[row.amounts[: len(causes) + 1], np.diff(row.amounts[[0, -1]]), row.amounts[-1]] / unit.scale
        )
        for row in revision.rows(measure)
    ]
    columns = [(old.name, "amount"), *((each, "change") for each in (*causes, "Change")), (new.name, "amount")]
    return Statement(f"FY{revision.year}, from “{old.name}” to “{new.name}”", unit, layout.decimals, rows, columns)


def shared_measures(old: Estimate, new: Estimate) -> list[Measure]:
    return [each for each in new.measures if each in old.measures]


def changes_by_year(old: Estimate, new: Estimate) -> pd.DataFrame:
    """A row a source, year and measure, in the file's scale."""
    found = [
        (row.name, year, *row.amounts / new.unit.scale, row.kind, new.unit.replace(kind=measure))
        for measure in shared_measures(old, new)
        for year in shared_years(old, new)
        for row in Revision(old, new, year).rows(measure)
    ]
    return pd.DataFrame(found, columns=["series", "fiscal_year", "before", *CAUSES, "after", "row", "unit"])


def raised(changed: Estimate, usual: Estimate, layout: Layout) -> Statement:
    """What a scenario's law adds to the tax on the same win: by property or, within one property, by game."""
    by_property = len({each.owner for each in changed.sources}) > 1
    since, unit = changed.years.index(changed.year), shown_unit(changed, "tax", layout)

    def amounts(pairs: Iterable[tuple[str, Floats]]) -> Mapping[str, Floats]:
        found: dict[str, Floats] = {}
        for name, each in pairs:
            found[name] = found.get(name, 0) + each[since:].ravel() / unit.scale
        return found

    def compared(lines: str) -> Iterable[tuple[str, Floats]]:
        for new, old in zip(getattr(changed, lines), getattr(usual, lines), strict=True):
            after, before = changed.totals(new, "tax"), usual.totals(old, "tax")
            yield (by_property and new.owner) or new.name, np.column_stack([after, after - before])

    sources = amounts(compared("sources"))
    rows = laid_out(dict.fromkeys(sources, WHOLE), sources, {WHOLE: amounts(compared("sums"))[WHOLE]})
    years = changed.years[since:]
    columns = [each for year in years for each in ((f"FY{year} tax", "amount"), (f"FY{year} raised", "change"))]
    return Statement(f"What the law of “{changed.scenario.name}” raises", unit, layout.decimals, list(rows), columns)


def track_record(adopted: Sequence[Estimate], now: Estimate, measure: Measure) -> pd.DataFrame:
    """Each adopted estimate's totals against the actuals that have come since."""
    rows, count = [], frequency_of(now.calendar.first).count
    for each in (each for each in adopted if measure in shared_measures(each, now)):
        with suppress(InputError):  # one of other periods or years has no record here
            for mark in marks(each, now, measure):
                miss = mark.estimated - mark.actual
                rows.append(
                    (
                        each.name,
                        f"FY{mark.year}" + " to date" * (not mark.is_over),
                        count(mark.periods),
                        mark.estimated,
                        mark.actual,
                        miss,
                        100 * miss / mark.actual if mark.actual else np.nan,
                        ("yes" if mark.is_inside else "no") * (mark.is_over and not np.isnan(miss)),
                    )
                )
    columns = ["estimate", "year", "of_which_forecast", "estimated", "actual", "difference", "difference_percent"]
    unit = Unit(currency=now.unit.currency, kind=measure)
    table = pd.DataFrame(rows, columns=[*columns, "inside_its_range"])
    return in_unit(table if any(table.inside_its_range) else table[columns], unit)
