"""`floorcast effect`."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from forecasting.analysis import Analysis, precedents
from forecasting.cli import running
from forecasting.cli.jobs import Result
from forecasting.cli.outputs import Output
from forecasting.core.errors import InputError
from forecasting.planning.question import Question
from forecasting.presenting import columns
from forecasting.reporting.sentences.measured import measured_finding
from forecasting.reporting.tables.measured import measured

_NO_QUESTION = "Say what to measure, with --from PERIOD or --driver NAME."


def question_of(analysis: Analysis, first: str | None, last: str | None, controls: Sequence[str]) -> Question | None:
    """None leaves it to the drivers, or to a saved analysis."""
    if first is None and (last or controls):
        raise InputError("--to and --control go with --from. Give the period in which it began.")
    if first is None:
        return None
    names = dict.fromkeys(each.name for each in analysis.dataset.select(controls))
    return Question(first=first, last=last or "", controls=tuple(names))


def _measure(whole: Analysis, question: Question | None, one: Analysis) -> Result:
    """`one` only says which series it is of, as it lacks the controls."""
    analysis = whole.replace(selection=one.names)
    found = [precedents.answer(analysis, each) for each in ([question] if question else precedents.on_record(analysis))]
    if not found:
        raise InputError(_NO_QUESTION)
    rows = pd.concat([each.to_frame() for each in found], ignore_index=True)
    return Result(
        columns.named(found[0].series, rows).assign(cause=[each.cause for each in found]),
        [note for each in found for note in (measured_finding(each), *each.notes)],
        columns.named(found[0].series, measured(found)),
    )


def _together(analysis: Analysis, names: list[str]) -> Analysis:
    """The total takes the holidays and the drivers that its members were given."""
    total, given = analysis.replace(selection=names), analysis.edits_of(names[0])
    return total.with_edits(total.edits_of(total.name).replace(drivers=given.drivers, country=given.country))


def run(analysis: Analysis, names: list[str], question: Question | None, together: bool, to: Sequence[Output]) -> int:
    if not (question or analysis.plan.question or any(each.drivers for each in analysis.edits)):
        raise InputError(_NO_QUESTION)
    if together and names:
        analysis, names = _together(analysis, names), []
    return running.run(partial(_measure, analysis, question), analysis, names, 1, None, to, "Measured effects")
