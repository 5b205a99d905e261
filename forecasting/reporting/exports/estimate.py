"""The sheets and the report's parts for an estimate, and for the change between two."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.planning.estimate import Estimate, Measure
from forecasting.planning.revision import Revision, shared_years
from forecasting.portfolio.estimating import estimate as estimate_of
from forecasting.portfolio.portfolio import RollUp
from forecasting.presenting.parts import Table, Wide
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.presenting.workbook import (
    HEADINGS,
    NAVY,
    RULE,
    TOTAL_FILL,
    Sheets,
    Writer,
    dress,
    to_workbook,
    write_notes,
)
from forecasting.reporting.charts import estimate as charts
from forecasting.reporting.exports.planning import assumptions, in_brief
from forecasting.reporting.sentences import estimate as sentences
from forecasting.reporting.sentences.law import terms
from forecasting.reporting.tables import estimate as tables
from forecasting.reporting.tables.estimate import Statement

_FIGURE_WIDTH, _WIDEST_NAME = 15, 50  # characters
_YEARS_ACROSS = 3  # that fit a printed page with their ranges
_LAYERS = ("The scenario", "Current law", "The file's effective rates")


def _write(table: Statement, notes: Sequence[str], book: Workbook, name: str, subject: str) -> None:
    sheet, style = book.add_worksheet(name), cache(lambda **look: book.add_format(look))
    amount = "#,##0" + ("." + "0" * table.decimals) * bool(table.decimals)
    least = f"{0.5 / 10**table.decimals:.4f}"  # a smaller change has no sign
    codes = {
        "growth": "+0.0%;-0.0%;0.0%",
        "change": f'[>={least}]+{amount};[<=-{least}]-{amount};"{0:.{table.decimals}f}"',
    }
    heading = {"bold": True, "font_color": "white", "bg_color": NAVY, "text_wrap": True, "valign": "vcenter"}
    for at, title in enumerate(["Source", *(title for title, _ in table.columns)]):
        sheet.write_string(HEADINGS, at, title, style(align="right" if at else "left", **heading))
    for line, row in enumerate(table.rows, HEADINGS + 1):
        look = {"bottom": 1, "bottom_color": RULE, "italic": row.kind == "reconciliation"}
        look |= {"bold": True, "bg_color": TOTAL_FILL} if row.kind in ("group", "total") else {}
        sheet.write_string(line, 0, row.name, style(**look))
        for at, (value, (_, kind)) in enumerate(zip(row.amounts, table.columns, strict=True), 1):
            cell = None if np.isnan(value) else value / (100 if kind == "growth" else 1)
            sheet.write(line, at, cell, style(num_format=codes.get(kind, amount), **look))
    longest = max(len(f"{np.fmax.reduce(np.abs(row.amounts)):,.{table.decimals}f}") for row in table.rows)
    widths = [min(max(len(row.name) for row in table.rows), _WIDEST_NAME) + 4]
    widths += [max(longest + 3, _FIGURE_WIDTH)] * len(table.columns)
    for at, width in enumerate(widths):
        sheet.set_column(at, at, width)
    dress(book, sheet, table.title, [subject, table.unit.label(scaled=True)], fits=len(table.rows) <= 60)
    write_notes(book, sheet, notes, widths)
    sheet.set_row(HEADINGS, 32)
    sheet.freeze_panes(HEADINGS + 1, 1)


def _sheet(table: Statement, *notes: str) -> Callable[[], Writer]:
    return lambda: partial(_write, table, notes)


def _wide(table: Statement, *notes: str) -> Wide:
    return Wide(table.caption, table.cells(), table.strong, notes)


def in_order(measures: Sequence[Measure], analysis: Analysis) -> list[Measure]:
    """The plan's own first."""
    return sorted(measures, key=lambda each: each != analysis.plan.measure)


def _law(estimate: Estimate) -> Table:
    rows = [
        (layer, each.applies_to or "all", terms(each))
        for layer, schedules in zip(_LAYERS, estimate.law, strict=False)
        for each in schedules
    ]
    notes = ["The most specific schedule that has begun applies. A scenario's come first, and the file's rates last."]
    return Table("Tax schedules", pd.DataFrame(rows, columns=["part_of", "applies_to", "terms"]), notes)


def sheets(estimate: Estimate, analysis: Analysis) -> Sheets:
    found: dict[str, Callable[[], Table | Writer]] = {}
    for measure in in_order(estimate.measures, analysis):
        table = tables.statement(estimate, measure, analysis.plan.layout)
        notes = sentences.estimate_finding(estimate, table), sentences.basis(estimate), estimate.untaxed
        brief = in_brief(sentences.assumed(estimate, measure))
        found[f"Estimate of {measure}" if found else "Estimate"] = _sheet(table, *notes, *brief)
    return found | {"Tax schedules": lambda: _law(estimate)}


def parts(estimate: Estimate, analysis: Analysis) -> Iterator[Part]:
    for at, measure in enumerate(in_order(estimate.measures, analysis)):
        table = tables.statement(estimate, measure, analysis.plan.layout)
        yield sentences.estimate_finding(estimate, table)
        for first in range(1, len(table.columns), 4 * _YEARS_ACROSS):
            kept = [*[0] * (first == 1), *range(first, min(first + 4 * _YEARS_ACROSS, len(table.columns)))]
            rows = [row._replace(amounts=row.amounts[kept]) for row in table.rows]
            piece = table._replace(rows=rows, columns=[table.columns[each] for each in kept])
            yield _wide(piece, *[sentences.basis(estimate)] * (at == 0))
    yield in_brief(estimate.assumptions)
    yield _law(estimate)


def _changes(old: Estimate, new: Estimate, analysis: Analysis) -> Iterator[tuple[int, Statement]]:
    for measure in in_order(tables.shared_measures(old, new), analysis):
        for year in shared_years(old, new):
            yield year, tables.change(Revision(old, new, year), measure, analysis.plan.layout)


def change_sheets(old: Estimate, new: Estimate, analysis: Analysis, most: int | None = None) -> Sheets:
    return {
        f"Change in FY{year} {table.unit.measure}": _sheet(
            table, sentences.change_finding(table, year), sentences.CAUSES_EXPLAINED
        )
        for year, table in islice(_changes(old, new, analysis), most)
    }


def change_parts(old: Estimate, new: Estimate, analysis: Analysis, most: int | None = None) -> Iterator[Part]:
    for at, (year, table) in enumerate(islice(_changes(old, new, analysis), most)):
        yield sentences.change_finding(table, year)
        if not np.isnan(table.rows[-1].amounts).any():
            yield charts.revision(table, new.calendar.first)
        yield _wide(table, *[sentences.CAUSES_EXPLAINED] * (at == 0))


def _raised(roll_up: RollUp) -> Iterator[tuple[Statement, str]]:
    """For each scenario that changes the law."""
    plan = roll_up.portfolio.analysis.plan
    for scenario in (each for each in plan.scenarios if each.law):
        changed, usual = estimate_of(roll_up, scenario), estimate_of(roll_up, scenario.replace(law=()))
        if changed.law and usual.law:
            table = tables.raised(changed, usual, plan.layout)
            yield table, sentences.raised_finding(changed, table)


def track_record(now: Estimate, analysis: Analysis) -> Table:
    rows = tables.track_record(analysis.adopted, now, in_order(now.measures, analysis)[0])
    return Table(
        "How each adopted estimate has done", rows, ["A positive difference is an estimate that was too high."]
    )


def first_sheets(roll_up: RollUp) -> Sheets:
    """Of a portfolio's workbook. The change is on the last adopted estimate, if the two compare."""
    analysis, now = roll_up.portfolio.analysis, estimate_of(roll_up)
    found = dict(sheets(now, analysis))
    found |= {f"Change of law {at}": _sheet(*each) for at, each in enumerate(_raised(roll_up), 1)}
    with suppress(InputError):
        found |= change_sheets(analysis.adopted[-1], now, analysis, most=1) if analysis.adopted else {}
    return found | {"Track record": lambda: track_record(now, analysis)}


def _since_adopted(now: Estimate, analysis: Analysis) -> Iterator[Part]:
    for old in analysis.adopted[-1:]:
        yield track_record(now, analysis)
        yield from change_parts(old, now, analysis, most=1)


def first_sections(roll_up: RollUp) -> Sections:
    analysis, now = roll_up.portfolio.analysis, estimate_of(roll_up)
    return {
        "The estimate": partial(parts, now, analysis),
        "Since the last adopted estimate": partial(_since_adopted, now, analysis),
        "Changes of law": lambda: (part for table, words in _raised(roll_up) for part in (words, _wide(table))),
    }


def comparison_workbook(subject: str, old: Estimate, new: Estimate, analysis: Analysis) -> bytes:
    found = dict(change_sheets(old, new, analysis))
    for side, estimate in (("Earlier", old), ("Later", new)):
        own: Sheets = {**sheets(estimate, analysis), "Assumptions": partial(assumptions, estimate.assumptions)}
        found |= {f"{side} {name.lower()}": sheet for name, sheet in own.items()}
    return to_workbook(subject, found)


def comparison_report(subject: str, old: Estimate, new: Estimate, analysis: Analysis) -> bytes:
    both: Sections = {
        "What has changed": partial(change_parts, old, new, analysis),
        f"Earlier: {old.name}": partial(parts, old, analysis),
        f"Later: {new.name}": partial(parts, new, analysis),
        "Assumptions": lambda: [assumptions(each.assumptions)._replace(title=each.name) for each in (old, new)],
    }
    last = pd.Period(new.last_actual, new.frequency)
    return to_report(subject, " and ".join(tables.shared_measures(old, new)), last, both)
