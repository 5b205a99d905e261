"""What there is to measure in an analysis, and the answer to a question about it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Question
from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.core.words import in_a_list
from forecasting.effects.driver_effect import driver_effect
from forecasting.effects.event_effect import FEWEST_BEFORE, event_effect, period_of, why_no_control
from forecasting.effects.measured import Measured
from forecasting.market.market import Market
from forecasting.market.totals import Subject, Total
from forecasting.series import Series
from forecasting.series.context import index_by
from forecasting.series.events import Event
from forecasting.series.periods import label
from forecasting.series.status import Status
from forecasting.structural.disruptions import find_disruptions

_of_event, _of_driver = remembered(8)(event_effect), remembered(16)(driver_effect)


def _drivers(analysis: Analysis) -> Iterator[Question]:
    """Offer the drivers in use, and the file's other columns of ones and zeros."""
    series, in_view = analysis.series, analysis.market.names_in(analysis.subject)
    switches = (
        other.name
        for other in analysis.catalogue.dataset.series
        if other.unit.kind not in ("hold", "rate")
        and other.start.freq == series.start.freq
        and other.name not in in_view
        and set(np.unique(np.nan_to_num(other.values))) == {0, 1}
    )
    for name in dict.fromkeys([*(driver.name for driver in series.drivers), *switches]):
        yield Question(driver=name)


def _openings(analysis: Analysis) -> Iterator[Question]:
    owner = analysis.series.keys.property
    alike = analysis.catalogue.alike(analysis.market.lead(analysis.subject))
    by_start = index_by((series for series in alike if series.keys.role == "plain"), lambda series: series.start)
    for start, opened in sorted(by_start.items(), reverse=True):
        names = dict.fromkeys(new.name if new.keys.property in ("", owner) else new.keys.property for new in opened)
        what = "Start" if all(new.keys.game and new.name in names for new in opened) else "Opening"
        yield Question(name=f"{what} of {in_a_list(list(names))}", first=label(start))


def _prominence(event: Event) -> tuple[bool, bool, pd.Period]:
    return event.kind == "shift", event.kind != "spike", event.first


def _events(series: Series) -> Iterator[Question]:
    """Offer shifts first and one-offs last, the latest first, and then any closure that is not within one."""
    events = [event for event in find_disruptions(series).events if event.kind not in ("ramp", "ordinary")]
    for name, kind, first, last in sorted(events, key=_prominence, reverse=True):
        yield Question(name=name, first=label(first), last="" if kind == "shift" else label(last))
    for first, last, why in series.spans()[::-1]:
        if why == Status.CLOSED and not any(event.first <= first <= event.last for event in events):
            yield Question(name="Closure", first=label(first), last=label(last))


def offered(analysis: Analysis) -> list[Question]:
    """List what can be measured: drivers, the user's events, openings, and then what was detected."""
    series = analysis.series.completed
    user_events, events = {event.name for event in series.events}, list(_events(series))
    dated = [*(question for question in events if question.name in user_events), *_openings(analysis), *events]
    earliest = series.start + FEWEST_BEFORE
    inside = (question for question in dated if earliest <= period_of(question.first, series) <= series.end)
    return list(dict.fromkeys([*_drivers(analysis), *inside]))


def _overlap(market: Market, subject: Subject, control: str) -> str:
    """Say why a series cannot be a control for a subject, whatever the date. The text is empty if it can."""
    measured, others = set(market.names_in(subject)), set(market.names_in(control))
    if others <= measured:
        return "is among the series measured"
    return "includes the series measured" if others & measured else ""


def _is_kin(control: Series, series: Series) -> bool:
    """Whether it is another measure of the same property, such as coin-in, which the same event moves."""
    return control.keys.property == series.keys.property and control.unit.kind != series.unit.kind


def possible_controls(analysis: Analysis, question: Question) -> list[str]:
    """List the series that can be controls, with those of the same measure first."""
    series = analysis.series
    first = period_of(question.first, series)
    usable = [
        control
        for control in analysis.catalogue.dataset.series
        if control.keys.role != "derived"
        and not why_no_control(control, series, first)
        and not _is_kin(control, series)
        and not _overlap(analysis.market, analysis.subject, control.name)
    ]
    return [control.name for control in sorted(usable, key=lambda control: control.unit.kind != series.unit.kind)]


def asked(analysis: Analysis) -> Question | None:
    """Return the analysis' own question, as far as it can be asked of the series in view."""
    if (question := analysis.plan.question) is None:
        return None
    question = question.replace(subject=None)
    if question.driver:
        return question if question in _drivers(analysis) else None
    with suppress(InputError):
        usable = possible_controls(analysis, question) if question.controls else []
        period_of(question.first, analysis.series)
        return question.replace(controls=[name for name in question.controls if name in usable])
    return None


def _like_for_like(market: Market, subject: Subject, first: pd.Period) -> tuple[Series, list[str]]:
    """Return a total without the members that had yet to open, and their names. A file's total stays whole."""
    series = market.series(subject)
    names = market.names_in(subject) if isinstance(subject, Total) else ()
    late = [name for name in names if market.edited(name).start.start_time >= first.start_time]
    if len(late) in (0, len(names)):
        return series, []
    rest = market.series(Total(picked=[name for name in names if name not in late]))
    return replace(series, start=rest.start, values=rest.values), late


def answer(analysis: Analysis, question: Question) -> Measured:
    """Measure a question on the subject that it was asked of, or else on the one in view."""
    market, subject = analysis.market, question.subject or analysis.subject
    if question.driver:
        series = market.series(subject)
        in_use = (driver for driver in series.drivers if driver.name == question.driver)
        return _of_driver(series, next(in_use, None) or market.edited(question.driver))
    for name in question.controls:
        if reason := _overlap(market, subject, name):
            raise InputError(f"{name} {reason}, so it cannot be a control. Choose another.")
    controls = tuple(map(market.edited, question.controls))
    series, late = _like_for_like(market, subject, period_of(question.first, market.series(subject)))
    effect = _of_event(series, question.first, question.last, controls, question.name)
    notes = [f"It leaves out {in_a_list(late)}, which had not yet opened."] if late else []
    notes += effect.notes
    for control in controls:
        if _is_kin(control, effect.series):
            notes.append(f"{control.name} is of the same property, so whatever moved both is not counted.")
        if control.keys.role == "total":
            notes.append(f"{control.name} is a total. If it includes the series, the effect is understated.")
    rest = [name for name in market.names_in(subject) if name not in late]
    whose = f"the other {len(rest):,}" if len(rest) > 1 else rest[0]
    return replace(effect, whose=whose if late else "", notes=tuple(notes))


def driver_questions(analysis: Analysis) -> list[Question]:
    return [Question(driver=driver.name) for driver in analysis.series.drivers]


def on_record(analysis: Analysis) -> list[Question]:
    """Return what the exports answer: the question as it was asked, whatever is in view now, and each driver in use."""
    question = analysis.plan.question
    if question and (question.subject in (None, analysis.subject) or not analysis.market.has(question.subject)):
        question = asked(analysis)
    return list(dict.fromkeys(filter(None, [question, *driver_questions(analysis)])))
