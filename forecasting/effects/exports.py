"""The measured effects in the workbook and the report."""

from collections.abc import Iterator

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.effects import charts, questions, tables
from forecasting.effects.measured import Measured
from forecasting.effects.sentences import measured_finding
from forecasting.presenting.parts import Table, statement
from forecasting.presenting.report import Part, Sections
from forecasting.presenting.workbook import Sheets

_TITLE = "Measured effects"


def _answers(analysis: Analysis) -> tuple[list[Measured], list[str]]:
    """Answer the questions on record, and say why any has no answer. It fails only if all do."""
    effects, reasons = [], []
    for question in questions.on_record(analysis):
        try:
            effects.append(questions.answer(analysis, question))
        except InputError as error:
            reasons.append(statement(error))
    if not effects:
        raise InputError(" ".join(reasons))
    return effects, reasons


def sheets(analysis: Analysis) -> Sheets:
    def table() -> Table:
        effects, reasons = _answers(analysis)
        notes = (
            note for effect in effects for note in (f"{effect.series.name}. {measured_finding(effect)}", *effect.notes)
        )
        return Table(tables.TITLE, tables.measured(effects), [*notes, *reasons])

    return {_TITLE: table} if questions.on_record(analysis) else {}


def sections(analysis: Analysis) -> Sections:
    def parts() -> Iterator[Part]:
        effects, reasons = _answers(analysis)
        for effect in effects:
            yield from (
                f"{effect.series.name}. {measured_finding(effect)}",
                charts.measured(effect),
                list(effect.notes),
            )
        yield Table(tables.TITLE, tables.measured(effects), reasons)

    return {_TITLE: parts} if questions.on_record(analysis) else {}
