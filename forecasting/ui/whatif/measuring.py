"""What-if's view of what a past event or a driver did."""

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Question
from forecasting.analysis.scenario import Effect
from forecasting.effects import charts, questions
from forecasting.effects import tables as table
from forecasting.effects.event_effect import FEWEST_BEFORE, period_of
from forecasting.effects.reusing import as_effect
from forecasting.effects.sentences import measured_finding, reused_terms
from forecasting.overview import charts as history
from forecasting.scenarios.templates import placed
from forecasting.series.periods import label, labels
from forecasting.ui import state
from forecasting.ui.whatif import scenarios
from forecasting.ui.widgets import tables
from forecasting.ui.widgets.display import beside, caption, explained, finding, literal, show

VIEW = "Measure an effect"
_OWN_DATE = "Something else, on a date"


def _ask(question: Question) -> None:
    state.change(
        lambda old: old.with_plan(question=question.replace(subject=old.subject)), "Changed the effect to measure"
    )


def _title(question: Question) -> str:
    return question.driver or f"{question.name}, {question.first}"


def _occasion(analysis: Analysis, question: Question | None, offered: list[Question]) -> None:
    titles = {_title(option): option for option in offered}
    chosen = _title(question) if question and _title(question) in titles else _OWN_DATE
    held = question or Question()

    def choose(title: str) -> None:
        blank = Question(first=held.first or label(analysis.series.completed.end))
        _ask(titles.get(title, blank).replace(controls=() if titles.get(title, blank).driver else held.controls))

    if titles:
        help = "A driver, an event from Data, another property's opening, or any date."
        state.bound(st.selectbox, "What happened", chosen, choose, options=[*titles, _OWN_DATE], help=help)


def _dates(analysis: Analysis, question: Question) -> None:
    series = analysis.series.completed
    periods = labels(series.periods[FEWEST_BEFORE:])[::-1]
    first, last = (
        label(period_of(text, series, is_end)) if text else None
        for text, is_end in ((question.first, False), (question.last, True))
    )

    def move(start: str | None) -> None:
        if start:
            _ask(question.replace(name="", first=start, last=question.last if last and last >= start else ""))

    state.bound(
        st.selectbox,
        "From",
        first,
        move,
        options=list(dict.fromkeys(filter(None, [*periods, first]))),
        index=None,
        placeholder=f"Choose a {series.frequency.noun}",
        help="The first period that it touched. Type to search.",
    )
    if first:
        state.bound(
            st.selectbox,
            "Until",
            last,
            lambda end: _ask(question.replace(last=end or "")),
            options=list(dict.fromkeys(filter(None, [*(period for period in periods[::-1] if period >= first), last]))),
            index=None,
            placeholder="It goes on",
            help="Its last period, if it ended. One that goes on is measured over its first year.",
        )


def _controls(analysis: Analysis, question: Question) -> None:
    if possible := questions.possible_controls(analysis, question):
        state.bound(
            st.multiselect,
            "Controls",
            list(question.controls),
            lambda names: _ask(question.replace(controls=names)),
            options=possible,
            max_selections=12,
            select_all=False,
            placeholder="None",
            help="Series that usually move with this one, and that it did not touch. What moved them is not counted.",
        )


def _question(analysis: Analysis) -> Question | None:
    offered = questions.offered(analysis)
    question = questions.asked(analysis) or next(iter(offered), None)
    _occasion(analysis, question, offered)
    if not (question and question.driver):
        _dates(analysis, question or Question())
    if question and not question.driver:
        _controls(analysis, question)
        state.bound(
            st.text_input,
            "Call it",
            question.name,
            lambda name: _ask(question.replace(name=name.strip())),
            placeholder="Such as “Rivers opens”",
            help="As in the report, and in a scenario.",
        )
    return question


def _use(effect: Effect, target: str | None, question: Question | None = None) -> None:
    """Add a measured effect to the scenario, and show it on its series. A click that arrives twice adds it once."""
    if st.session_state.get(state.view_key()) != VIEW:
        return
    if question:  # so that the report has what was measured, wherever the effect is used
        _ask(question)
    if target:
        state.update(selection=target)
    scenarios.include(placed(effect, state.current()))
    st.session_state[state.view_key()] = "Over time"


def _reuse(analysis: Analysis, effect: Effect, question: Question) -> None:
    alike = analysis.catalogue.alike(analysis.market.lead(analysis.subject))
    target = None
    if names := [series.name for series in alike if series.name != analysis.subject]:
        help = "You can add others in the scenario, under “Applies to”."
        target = st.selectbox("Use it on", names, index=None, placeholder="The series in view", help=help)
    st.button(
        "Use in a scenario",
        type="primary",
        icon=":material/add:",
        width="stretch",
        on_click=_use,
        args=(effect, target, question),
        help="It starts with the next period. It joins the scenario in view, or starts the first.",
    )
    caption(f"As {reused_terms(effect)}.")


def _from_other_data(analysis: Analysis, effect: Effect | None) -> None:
    """Offer the effects measured in other files. The last of each is kept while the tab is open."""
    kept: dict[int, Effect] = st.session_state.setdefault("measured effects", {})
    if effect:
        kept[hash(analysis.dataset)] = effect
    if others := {key: other for key, other in kept.items() if key != hash(analysis.dataset)}:
        with st.expander("Measured in other data"):
            for key, other in others.items():
                caption(f"{other.measured}: {reused_terms(other)}.")
                st.button(
                    literal(f"Use “{other.name}”"),
                    key=f"reuse {key}",
                    on_click=_use,
                    args=(other, None),
                    help="Adds it to a scenario, on the series in view.",
                )


def view() -> None:
    analysis, (side, results), effect = state.current(), beside(), None
    with results, explained():
        with side:
            question = _question(analysis)
        if question is None:
            finding("Choose when something happened, to see what it cost or brought.")
            show(history.history(analysis.series, 0), "history")
        else:
            found = questions.answer(analysis, question)
            finding(measured_finding(found))
            show(charts.measured(found), "measured")
            tables.show_readable(table.measured([found]).drop(columns="cause"), table.TITLE)
            caption(*found.notes, "A range is meant to hold the true effect four times in five.")
            with side:
                _reuse(analysis, effect := as_effect(found), question)
    with side:
        _from_other_data(analysis, effect)


def drivers() -> None:
    """Show what each driver in use brings."""
    analysis = state.current()
    for question in questions.driver_questions(analysis):
        with explained():
            caption(measured_finding(questions.answer(analysis, question)))
