"""`floorcast effect`."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Question
from forecasting.cli.jobs import Result
from forecasting.cli.outputs import Output
from forecasting.cli.running import CommandRun
from forecasting.core.errors import InputError
from forecasting.effects import questions
from forecasting.effects.sentences import measured_finding
from forecasting.effects.tables import measured
from forecasting.market.totals import Subject
from forecasting.presenting.columns import named

_NO_QUESTION = "Say what to measure, with --from PERIOD or --driver NAME."


def question_of(analysis: Analysis, first: str | None, last: str | None, controls: Sequence[str]) -> Question | None:
    """Make a question of the options. None leaves it to the drivers, or to a saved analysis."""
    if first is None and (last or controls):
        raise InputError("--to and --control go with --from. Give the period in which it began.")
    if first is None:
        return None
    names = dict.fromkeys(control.name for control in analysis.dataset.select(controls))
    return Question(first=first, last=last or "", controls=tuple(names))


def _measure(whole: Analysis, question: Question | None, subject: Subject) -> Result:
    analysis = whole.replace(selection=subject)
    effects = [
        questions.answer(analysis, asked) for asked in ([question] if question else questions.on_record(analysis))
    ]
    if not effects:
        raise InputError(_NO_QUESTION)
    rows = [named(effect.series, effect.to_frame()).assign(cause=effect.cause) for effect in effects]
    return Result(
        pd.concat(rows, ignore_index=True),
        [note for effect in effects for note in (measured_finding(effect), *effect.notes)],
        pd.concat([named(effect.series, measured([effect])) for effect in effects], ignore_index=True),
    )


def _together(analysis: Analysis, names: list[str]) -> Analysis:
    """Put the series' total in view, with the holidays and the drivers that its members were given."""
    total, given = analysis.replace(selection=names), analysis.edits_of(names[0])
    return total.with_edits(total.edits_of(total.subject).replace(drivers=given.drivers, country=given.country))


def run(analysis: Analysis, names: list[str], question: Question | None, together: bool, to: Sequence[Output]) -> int:
    if not (question or analysis.plan.question or any(edits.drivers for edits in analysis.edits)):
        raise InputError(_NO_QUESTION)
    if names and (saved := analysis.plan.question):  # it is then asked of each series that is named
        analysis = analysis.with_plan(question=saved.replace(subject=None))
    if together and names:
        analysis, names = _together(analysis, names), []
    return CommandRun("Measured effects", analysis, names or [analysis.subject], to).here(
        partial(_measure, analysis, question)
    )
