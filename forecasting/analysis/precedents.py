"""What there is to measure in an analysis, and the answer to a question about it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.planning.driver_effect import driver_effect
from forecasting.planning.event_effect import FEWEST_BEFORE, event_effect, listed, period_of, why_no_control
from forecasting.planning.measured import Measured
from forecasting.planning.question import Question
from forecasting.series import Series
from forecasting.series.context import index_by
from forecasting.series.events import Event
from forecasting.series.periods import label
from forecasting.series.status import Status
from forecasting.structural.disruptions import find_disruptions

_MOST_NAMED = 3  # members of a total
_of_event, _of_driver = lru_cache(maxsize=8)(event_effect), lru_cache(maxsize=16)(driver_effect)


def _drivers(analysis: Analysis) -> Iterator[Question]:
    """Those in use, and the file's other columns that are 1 or else 0."""
    series = analysis.series
    switches = (
        each.name
        for each in analysis.catalogue.dataset.series
        if each.unit.kind not in ("hold", "rate")
        and each.start.freq == series.start.freq
        and each.name not in analysis.names
        and set(np.unique(np.nan_to_num(each.values))) == {0, 1}
    )
    yield from (Question(driver=name) for name in dict.fromkeys([*(each.name for each in series.drivers), *switches]))


def _openings(analysis: Analysis) -> Iterator[Question]:
    own = analysis.series.keys.property
    alike = (each for each in analysis.catalogue.alike(analysis.names[0]) if each.keys.role == "plain")
    for start, opened in sorted(index_by(alike, lambda each: each.start).items(), reverse=True):
        names = dict.fromkeys(each.name if each.keys.property in ("", own) else each.keys.property for each in opened)
        what = "Start" if all(each.keys.game and each.name in names for each in opened) else "Opening"
        yield Question(name=f"{what} of {listed(list(names))}", first=label(start))


def _prominence(event: Event) -> tuple[bool, bool, pd.Period]:
    return event.kind == "shift", event.kind != "spike", event.first


def _events(series: Series) -> Iterator[Question]:
    """Shifts first and one-offs last, each from the latest, and then any closure that is not within one."""
    events = [each for each in find_disruptions(series).events if each.kind not in ("ramp", "ordinary")]
    for name, kind, first, last in sorted(events, key=_prominence, reverse=True):
        yield Question(name=name, first=label(first), last="" if kind == "shift" else label(last))
    for first, last, why in series.spans()[::-1]:
        if why == Status.CLOSED and not any(each.first <= first <= each.last for each in events):
            yield Question(name="Closure", first=label(first), last=label(last))


def offered(analysis: Analysis) -> list[Question]:
    """Drivers, the user's events, other properties' openings, and then what was detected."""
    series = analysis.series.completed
    own, events = {each.name for each in series.events}, list(_events(series))
    dated = [*(each for each in events if each.name in own), *_openings(analysis), *events]
    earliest = series.start + FEWEST_BEFORE
    inside = (each for each in dated if earliest <= period_of(each.first, series) <= series.end)
    return list(dict.fromkeys([*_drivers(analysis), *inside]))


def _overlap(analysis: Analysis, control: str) -> str:
    """Why a series cannot be a control for those in view, whatever the date."""
    contained_in = analysis.catalogue.contained_in
    if control in analysis.names or any(control in contained_in(name) for name in analysis.names):
        return "is among the series measured"
    return "includes the series measured" * bool(contained_in(control).intersection(analysis.names))


def _is_kin(control: Series, series: Series) -> bool:
    """Such as a win's own coin-in, which whatever moved the win has moved too."""
    return control.keys.property == series.keys.property and control.unit.kind != series.unit.kind


def possible_controls(analysis: Analysis, question: Question) -> list[str]:
    """Those of the same measure first."""
    series = analysis.series
    first = period_of(question.first, series)
    usable = [
        each
        for each in analysis.catalogue.dataset.series
        if each.keys.role != "derived"
        and not (why_no_control(each, series, first) or _is_kin(each, series) or _overlap(analysis, each.name))
    ]
    return [each.name for each in sorted(usable, key=lambda each: each.unit.kind != series.unit.kind)]


def asked(analysis: Analysis) -> Question | None:
    """The analysis' own question, as far as it can be asked of the series in view."""
    if (question := analysis.plan.question) is None:
        return None
    if question.driver:
        return question if question in _drivers(analysis) else None
    with suppress(InputError):
        usable = possible_controls(analysis, question) if question.controls else []
        period_of(question.first, analysis.series)
        return question.replace(controls=[name for name in question.controls if name in usable])
    return None


def _like_for_like(analysis: Analysis, first: pd.Period) -> tuple[Analysis, list[str]]:
    """Without a total's members that had not yet opened, and their names."""
    late = [name for name in analysis.names if analysis.member(name).start >= first]
    if len(late) in (0, len(analysis.names)):
        return analysis, []
    rest = analysis.replace(selection=[name for name in analysis.names if name not in late])
    whole = analysis.edits_of(analysis.name)
    if len(rest.names) > 1 and rest.edits_of(rest.name).is_empty:
        rest = rest.with_edits(whole.replace(name=rest.name, values=()))
    return rest, late


def _subject(analysis: Analysis) -> Series:
    """A total goes under a short name."""
    series = analysis.series
    if len(analysis.names) <= _MOST_NAMED or series.name == analysis.dataset.title:
        return series
    return replace(series, name=f"{len(analysis.names):,} series of {analysis.dataset.title or 'the file'}")


def answer(analysis: Analysis, question: Question) -> Measured:
    if question.driver:
        given = (each for each in analysis.series.drivers if each.name == question.driver)
        return _of_driver(_subject(analysis), next(given, None) or analysis.member(question.driver))
    for name in question.controls:
        if reason := _overlap(analysis, name):
            raise InputError(f"{name} {reason}, so it cannot be a control. Choose another.")
    controls = tuple(map(analysis.member, question.controls))
    analysis, late = _like_for_like(analysis, period_of(question.first, analysis.series))
    found = _of_event(_subject(analysis), question.first, question.last, controls, question.name)
    kin = [each.name for each in controls if _is_kin(each, found.series)]
    totals = [each for each in controls if each.keys.role == "total"]
    notes = [
        *([f"It leaves out {listed(late)}, which had not yet opened."] if late else []),
        *found.notes,
        *(f"{name} is of the same property, so whatever moved both is not counted." for name in kin),
        *(f"{each.name} is a total. If it includes the series, the effect is understated." for each in totals),
    ]
    rest = f"the other {len(analysis.names):,}" if len(analysis.names) > 1 else analysis.name
    return replace(found, whose=rest * bool(late), notes=tuple(notes))


def driver_questions(analysis: Analysis) -> list[Question]:
    return [Question(driver=each.name) for each in analysis.series.drivers]


def on_record(analysis: Analysis) -> list[Question]:
    """What the exports answer: the question that was asked, and each driver in use."""
    return list(dict.fromkeys(filter(None, [asked(analysis), *driver_questions(analysis)])))
