"""The sheets and the report's parts for an estimate, its track record, and the change between two estimates."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import TOTAL, Estimate, Revenue
from forecasting.core.errors import InputError
from forecasting.estimate import charts, sentences, tables, track_record
from forecasting.estimate.economy import ECONOMY
from forecasting.estimate.estimating import LEFT_OUT
from forecasting.estimate.estimating import estimate as estimate_of
from forecasting.estimate.revision import Revision, shared_years
from forecasting.estimate.tables import Statement
from forecasting.estimate.workbook import write_statement
from forecasting.presenting.assumptions import in_brief, in_full
from forecasting.presenting.parts import Table, Wide
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.presenting.workbook import Sheets, Writer, to_workbook

TRACK_METHOD = (
    "Each year is estimated again from the data known at the time, by the method in force and with no scenario. "
    "The total's actual includes sources that began later. A positive error is an estimate that was too high. "
    "“Same as last year” is the twelve months before the estimate, unless they had a closure."
)
_PAGE_WIDTH, _NAME_WIDTH = 112, 26  # characters: of a printed table, and the most of them that its names need
_MOST_TRACKED = 100  # sources; the record of more is left to `floorcast track`
_LAYERS = ("The scenario", "Current law", "The file's effective rates")


def _sheet(table: Statement, *notes: str) -> Callable[[], Writer]:
    return lambda: partial(write_statement, table, notes)


def _wide(table: Statement, *notes: str) -> Wide:
    return Wide(table.caption, table.cells(), table.strong, notes)


def in_order(measures: Sequence[Revenue], analysis: Analysis) -> list[Revenue]:
    """Put the plan's own measure first."""
    return sorted(measures, key=lambda measure: measure != analysis.plan.measure)


def _law(estimate: Estimate) -> Table:
    rows = [
        (layer, schedule.applies_to or "all", schedule.terms)
        for layer, schedules in zip(_LAYERS, estimate.law, strict=False)
        for schedule in schedules
    ]
    notes = ["The most specific schedule that has begun applies. A scenario's come first, and the file's rates last."]
    return Table("Tax schedules", pd.DataFrame(rows, columns=["part_of", "applies_to", "terms"]), notes)


def _not_in_it(estimate: Estimate) -> list[str]:
    untaxed = [estimate.untaxed] if estimate.law and estimate.untaxed else []
    return [*(str(line) for line in estimate.assumptions if line.topic == LEFT_OUT), *untaxed]


def _chief_assumptions(estimate: Estimate) -> list[str]:
    """List the economy's assumptions in full, and then the largest of the rest."""
    of_economy = [line for line in estimate.assumptions if line.control == ECONOMY]
    rest = [line for line in estimate.assumptions if line.topic != LEFT_OUT and line not in of_economy]
    return [*map(str, of_economy), *in_brief(rest)]


def sheets(estimate: Estimate, analysis: Analysis) -> Sheets:
    contents: dict[str, Callable[[], Table | Writer]] = {}
    measures, layout = in_order(estimate.measures, analysis), analysis.plan.layout
    for measure in measures:
        table = tables.statement(estimate, measure, layout)
        notes = [sentences.estimate_finding(estimate, table), sentences.basis(estimate)]
        notes += _not_in_it(estimate) + _chief_assumptions(estimate)
        if not estimate.law:
            notes.append(estimate.untaxed)
        contents[f"Estimate of {measure}" if contents else "Estimate"] = _sheet(table, *notes)
    if estimate.prices:
        contents["Constant prices"] = _sheet(tables.statement(estimate, measures[0], layout, in_constant_prices=True))
    return contents | {"Tax schedules": lambda: _law(estimate)}


def _years_across(table: Statement) -> int:
    """Count how many years fit a printed page, with each range on one line."""
    cells = table.cells()
    names, last_year, *ahead = (max(map(len, [*column, "FY2000"])) + 1 for column in cells.to_numpy().T)
    one_year = np.reshape(ahead, (-1, 3)).sum(axis=1).max()
    return max((_PAGE_WIDTH - min(names, _NAME_WIDTH) - last_year) // one_year, 1)


def _across_pages(table: Statement, *notes: str) -> Iterator[Wide]:
    step = 4 * _years_across(table)
    for first in range(1, len(table.columns), step):
        kept = list(range(first if first > 1 else 0, min(first + step, len(table.columns))))
        rows = [row._replace(amounts=row.amounts[kept]) for row in table.rows]
        part = table._replace(rows=rows, columns=[table.columns[column] for column in kept])
        yield _wide(part, *notes) if first == 1 else _wide(part)


def parts(estimate: Estimate, analysis: Analysis) -> Iterator[Part]:
    (first, *others), layout = in_order(estimate.measures, analysis), analysis.plan.layout
    table = tables.statement(estimate, first, layout)
    first_years, *later_years = _across_pages(table, sentences.basis(estimate))
    yield sentences.estimate_finding(estimate, table)
    yield _not_in_it(estimate)  # above the table, so that it is on the first page however long that is
    yield first_years
    yield _chief_assumptions(estimate)
    yield from later_years
    for measure in others:
        yield sentences.estimate_finding(estimate, table := tables.statement(estimate, measure, layout))
        yield from _across_pages(table)
    if estimate.prices:
        yield from _across_pages(tables.statement(estimate, first, layout, in_constant_prices=True))
    yield _law(estimate)


def _changes(old: Estimate, new: Estimate, analysis: Analysis) -> Iterator[tuple[int, Statement]]:
    for measure in in_order(tables.shared_measures(old, new), analysis):
        for year in shared_years(old, new):
            yield year, tables.change(Revision.of(old, new, year), measure, analysis.plan.layout)


def change_sheets(old: Estimate, new: Estimate, analysis: Analysis, most: int | None = None) -> Sheets:
    return {
        f"Change in FY{year} {table.unit.measure}": _sheet(
            table, sentences.change_finding(table, year), sentences.CAUSES_EXPLAINED
        )
        for year, table in islice(_changes(old, new, analysis), most)
    }


def change_parts(old: Estimate, new: Estimate, analysis: Analysis, most: int | None = None) -> Iterator[Part]:
    for count, (year, table) in enumerate(islice(_changes(old, new, analysis), most)):
        yield sentences.change_finding(table, year)
        if not np.isnan(table.rows[-1].amounts).any():
            yield charts.revision(table, new.calendar.first)
        yield _wide(table) if count else _wide(table, sentences.CAUSES_EXPLAINED)


def _raised(analysis: Analysis) -> Iterator[tuple[Statement, str]]:
    """Give a table and a finding for each scenario that changes the law."""
    for scenario in (scenario for scenario in analysis.plan.scenarios if scenario.law):
        changed, usual = estimate_of(analysis, scenario), estimate_of(analysis, scenario.replace(law=()))
        if changed.law and usual.law:
            table = tables.raised(changed, usual, analysis.plan.layout)
            yield table, sentences.raised_finding(changed, table)


def adopted_record(now: Estimate, analysis: Analysis) -> Table:
    rows = tables.adopted_record(analysis.adopted, now, in_order(now.measures, analysis)[0])
    return Table(
        "How each adopted estimate has done", rows, ["A positive difference is an estimate that was too high."]
    )


def _track_record(now: Estimate, analysis: Analysis) -> Table:
    if len(now.sources) > _MOST_TRACKED:
        raise InputError(f"The record of over {_MOST_TRACKED} sources is printed by `floorcast track`.")
    rows = track_record.as_table(analysis, track_record.past_years(analysis))
    titled = rows.assign(series=rows.series.map(analysis.market.register.title_of))
    return Table("Past years, estimated again", titled, [sentences.track_finding(rows), TRACK_METHOD])


def _track_parts(now: Estimate, analysis: Analysis) -> Iterator[Part]:
    table = _track_record(now, analysis)
    yield table.notes[0]
    if not (rows := table.rows[table.rows.series == TOTAL]).empty:
        yield charts.track_record(rows)
        yield Table(table.title, rows.drop(columns=["series", "as_of", "closure"]), [TRACK_METHOD])
    yield adopted_record(now, analysis)


def first_sheets(analysis: Analysis) -> Sheets:
    """Give the estimate's sheets, with its change on the last adopted one if the two compare."""
    now = estimate_of(analysis)
    contents = dict(sheets(now, analysis))
    contents |= {f"Change of law {number}": _sheet(*raised) for number, raised in enumerate(_raised(analysis), 1)}
    with suppress(InputError):
        contents |= change_sheets(analysis.adopted[-1], now, analysis, most=1) if analysis.adopted else {}
    contents["Track record"] = partial(_track_record, now, analysis)
    contents["Adopted estimates"] = partial(adopted_record, now, analysis)
    return contents


def first_sections(analysis: Analysis) -> Sections:
    now = estimate_of(analysis)
    return {
        "The estimate": partial(parts, now, analysis),
        "How accurate it has been": partial(_track_parts, now, analysis),
        "Since the last adopted estimate": lambda: (
            part for old in analysis.adopted[-1:] for part in change_parts(old, now, analysis, most=1)
        ),
        "Changes of law": lambda: (part for table, words in _raised(analysis) for part in (words, _wide(table))),
    }


def comparison_workbook(title: str, old: Estimate, new: Estimate, analysis: Analysis) -> bytes:
    contents = dict(change_sheets(old, new, analysis))
    for side, estimate in (("Earlier", old), ("Later", new)):
        of_estimate: Sheets = {**sheets(estimate, analysis), "Assumptions": partial(in_full, estimate.assumptions)}
        contents |= {f"{side} {name.lower()}": sheet for name, sheet in of_estimate.items()}
    return to_workbook(title, contents)


def comparison_report(title: str, old: Estimate, new: Estimate, analysis: Analysis) -> bytes:
    both: Sections = {
        "What has changed": partial(change_parts, old, new, analysis),
        f"Earlier: {old.name}": partial(parts, old, analysis),
        f"Later: {new.name}": partial(parts, new, analysis),
        "Assumptions": lambda: [in_full(estimate.assumptions)._replace(title=estimate.name) for estimate in (old, new)],
    }
    return to_report(title, pd.Period(new.last_actual, new.frequency), both)
