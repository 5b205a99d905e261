"""The What-if page's scenario editor."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE, AnyChange, Scenario
from forecasting.core.errors import InputError
from forecasting.outlook.view import Outlook
from forecasting.reading.typed import spelt
from forecasting.scenarios.templates import offered, started
from forecasting.series.periods import labels
from forecasting.ui import state
from forecasting.ui.data.editing import figures
from forecasting.ui.whatif import effects
from forecasting.ui.widgets.grid import Cells, Column, grid


def _position(key: str, items: Sequence[Any]) -> int:
    return min(st.session_state.get(key, 0), len(items) - 1)


def in_view(analysis: Analysis) -> Scenario:
    """Return the scenario that is being edited, or the baseline while there is none."""
    every = analysis.plan.scenarios
    return every[_position("scenario_at", every)] if every else BASELINE


def _edited(analysis: Analysis, name: str, how: Callable[[Scenario], Scenario]) -> Analysis:
    plan = analysis.plan
    return analysis.replace(plan=plan.with_scenario(name, how(plan.scenario_named(name))))


def edit(how: Callable[[Scenario], Scenario]) -> None:
    """Change the scenario in view."""
    name = in_view(state.current()).name
    state.change(lambda old: _edited(old, name, how))


# A button names the scenario that it adds or deletes, so a click that arrives twice acts once.
def _add(scenario: Scenario) -> None:
    if scenario.name not in [other.name for other in state.current().plan.scenarios]:
        state.change(lambda old: old.replace(plan=old.plan.with_new_scenario(scenario)))
        st.session_state.scenario_at = len(state.current().plan.scenarios) - 1


def _delete(name: str) -> None:
    state.change(lambda old: old.with_plan(scenarios=[other for other in old.plan.scenarios if other.name != name]))
    st.session_state.scenario_at = max(0, _position("scenario_at", state.current().plan.scenarios))


def include(change: AnyChange) -> None:
    """Add a change to the scenario in view or, while there is none, start one with it. It is a callback."""
    if state.current().plan.scenarios:
        edit(lambda old: old.with_effect(change))
        changes = in_view(state.current()).changes
        st.session_state.effect_at = max(
            (position for position, other in enumerate(changes) if other == change), default=0
        )
    else:
        _start(change)


def _start(change: AnyChange) -> None:
    _add(Scenario(name=change.name).with_effect(change))


def _new_button(analysis: Analysis, **options: Any) -> None:
    names = [scenario.name for scenario in analysis.plan.scenarios]
    new = Scenario(name=next(name for number in count(1) if (name := f"Scenario {number}") not in names))
    st.button(
        "New scenario", icon=":material/add:", on_click=_add, args=(new,), help="Start one with no effects.", **options
    )


def _templates(analysis: Analysis) -> None:
    st.caption("Start a scenario from a template:")
    with st.container(gap="xsmall"):
        for name in offered(analysis):
            st.button(
                name,
                width="stretch",
                on_click=_start,
                args=(started(name, analysis),),
                help="Its size and timing are only a starting point.",
            )
        _new_button(analysis, width="stretch", type="tertiary")


def _pick(label: str, key: str, items: Sequence[Scenario | AnyChange], help: str) -> int:
    names = [item.name for item in items]
    names = names if len(set(names)) == len(names) else [f"{number}. {name}" for number, name in enumerate(names, 1)]
    position = _position(key, items)
    state.bound(
        st.selectbox,
        label,
        names[position],
        lambda name: st.session_state.update({key: names.index(name)}),
        options=names,
        help=help,
    )
    return position


def _menu(analysis: Analysis, scenario: Scenario) -> None:
    state.bound(
        st.text_input,
        "Name",
        scenario.name,
        lambda name: edit(lambda old: old.replace(name=name)),
        help="As in charts and the report.",
    )
    _new_button(analysis)
    st.button(
        "Delete scenario", icon=":material/delete:", on_click=_delete, args=(scenario.name,), help="Remove this one."
    )


def _swapped(position: int, drawn: AnyChange, new: Sequence[AnyChange], latest: Scenario) -> Scenario:
    """Remove an effect, or set the fields that were changed on it, wherever another tab has left it."""
    places = [
        place for place, change in enumerate(latest.changes) if (type(change), change.name) == (type(drawn), drawn.name)
    ]
    if not places:
        raise InputError(f"“{drawn.name}” has been renamed or removed meanwhile, so nothing was changed.")
    position = position if position in places else places[0]
    if new and new[0] != drawn and type(new[0]) is type(drawn):
        new = [latest.changes[position].replace(**{name: value for name, value in new[0] if value != drawn.at(name)})]
    return latest.with_swapped(position, *new)


def editor(analysis: Analysis) -> Scenario:
    """Draw the scenario's controls, and return the chosen scenario, or the baseline while there is none."""
    if not analysis.plan.scenarios:
        _templates(analysis)
        return BASELINE
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        scenario = analysis.plan.scenarios[
            _pick("Scenario", "scenario_at", analysis.plan.scenarios, "All are drawn; this one is edited.")
        ]
        menu = st.popover("Edit", key="scenario menu", on_change="rerun", help="Rename, add or delete a scenario.")
    if menu.open:
        with menu:
            _menu(analysis, scenario)
    state.bound(
        st.selectbox,
        "Add an effect",
        None,
        lambda name: include(started(name, state.current(), scenario)) if name else None,
        options=offered(analysis),
        index=None,
        placeholder="Choose a template",
        help="Effects stack. A template's sizes are only a starting point.",
    )
    if changes := scenario.changes:
        position = _pick("Effect", "effect_at", changes, "The one to change.")
        effects.editor(
            analysis, changes[position], lambda *new: edit(partial(_swapped, position, changes[position], new))
        )
    return scenario


def overrides(outlook: Outlook) -> None:
    scenario, subject, series = outlook.projection.scenario, outlook.subject, outlook.history
    kind, point = series.unit.kind, outlook.projection.without.ledger(subject).point
    # A column's id is its driver's name, as an override has it: empty for the series itself.
    targets = {"": figures(f"Your {kind}", series)} | {
        driver.name: figures(driver.name, driver) for driver in series.drivers
    }
    typed = {
        (override.period, override.driver): override.value
        for override in scenario.overrides
        if override.series == subject
    }

    def overridden(cells: Cells, old: Scenario) -> Scenario:
        for (period, driver), value in cells.items():
            if value and value < 0 and not driver and series.is_positive:
                raise InputError(f"{series.name} is never negative. Type the period's whole {kind}, not its change.")
            old = old.with_override(subject, period, value, driver)
        return old

    baseline = zip(labels(series.future(len(point))), point.round(2 if point.max() < 1e4 else 0), strict=True)
    st.caption(
        f"Type a period's {kind}, or a driver's value, to use it in this scenario. "
        + (
            "One that is typed on a total is shared among its sources, in proportion."
            if outlook.analysis.is_total
            else "It also moves every total that holds this series."
        )
    )
    grid(
        "Typed values",
        {" period": Column("Period"), " baseline": Column(f"Baseline {kind}", kind="figure")} | targets,
        {
            period: (period, spelt(usual), *(spelt(typed.get((period, driver))) for driver in targets))
            for period, usual in baseline
        },
        lambda old, cells: _edited(old, scenario.name, partial(overridden, cells)),
        (series.name, scenario.name, list(targets)),
        typed,
        height=8,
    )
