"""The measured effects in the workbook and the report."""

from collections.abc import Iterator

from forecasting.analysis import Analysis, precedents
from forecasting.core.errors import InputError
from forecasting.planning.measured import Measured
from forecasting.presenting.parts import Table, statement
from forecasting.presenting.report import Part, Sections
from forecasting.presenting.workbook import Sheets
from forecasting.reporting.charts import measured as charts
from forecasting.reporting.sentences.measured import measured_finding
from forecasting.reporting.tables import measured as tables

_TITLE = "Measured effects"


def _answers(analysis: Analysis) -> tuple[list[Measured], list[str]]:
    """And why any question has none. It fails only if all do."""
    found, reasons = [], []
    for question in precedents.on_record(analysis):
        try:
            found.append(precedents.answer(analysis, question))
        except InputError as error:
            reasons.append(statement(error))
    if not found:
        raise InputError(" ".join(reasons))
    return found, reasons


def sheets(analysis: Analysis) -> Sheets:
    def table() -> Table:
        found, reasons = _answers(analysis)
        notes = (note for each in found for note in (measured_finding(each), *each.notes))
        return Table(tables.TITLE, tables.measured(found), [*notes, *reasons])

    return {_TITLE: table} if precedents.on_record(analysis) else {}


def sections(analysis: Analysis) -> Sections:
    def parts() -> Iterator[Part]:
        found, reasons = _answers(analysis)
        for each in found:
            yield from (measured_finding(each), charts.measured(each), list(each.notes))
        yield Table(tables.TITLE, tables.measured(found), reasons)

    return {_TITLE: parts} if precedents.on_record(analysis) else {}
