"""The What-if page's scenario editor."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.templates import TEMPLATES, from_template, with_example
from forecasting.analysis.whatif import WhatIf
from forecasting.core.errors import InputError
from forecasting.planning.ledger import completed
from forecasting.planning.plan import LONGEST_EFFECT, Effect, Scenario
from forecasting.reading.typed import spelt, typed_figure
from forecasting.series.periods import labels
from forecasting.ui import state
from forecasting.ui.editing import figure_column, table_editor


def _position(key: str, items: tuple[Any, ...]) -> int:
    return min(st.session_state.get(key, 0), len(items) - 1)


def _edit_list(how: Callable[[list[Scenario], int], list[Scenario]]) -> None:
    def edited(analysis: Analysis) -> Analysis:
        scenarios = with_example(analysis).plan.scenarios
        return analysis.with_plan(scenarios=how(list(scenarios), _position("scenario_at", scenarios)))

    state.change(edited)


def edit(how: Callable[[Scenario], Scenario]) -> None:
    _edit_list(lambda every, at: [*every[:at], how(every[at]), *every[at + 1 :]])


def _add_scenario() -> None:
    own = state.current().plan.scenarios
    name = next(name for number in count(1) if (name := f"Scenario {number}") not in [each.name for each in own])
    state.change(lambda old: old.with_plan(scenarios=[*own, Scenario(name=name)]))
    st.session_state.scenario_at = len(own)


def _add_effect(template: str | None) -> None:
    if template is None:
        return
    effect = from_template(template, state.current().series)
    if state.current().plan.scenarios:
        edit(lambda old: old.with_effect(effect))
    else:  # in place of the example
        _edit_list(lambda *_: [Scenario(name=template, effects=[effect])])
    st.session_state.effect_at = 10**6  # the last


def _pick(label: str, key: str, items: tuple[Scenario | Effect, ...], help: str) -> int:
    names = [item.name for item in items]
    names = names if len(set(names)) == len(names) else [f"{number}. {name}" for number, name in enumerate(names, 1)]
    at = _position(key, items)
    state.bound(
        st.selectbox,
        label,
        names[at],
        lambda name: st.session_state.update({key: names.index(name)}),
        options=names,
        help=help,
    )
    return at


def _menu(scenario: Scenario) -> None:
    state.bound(
        st.text_input,
        "Name",
        scenario.name,
        lambda name: edit(lambda old: old.replace(name=name)),
        help="As in charts and the report.",
    )
    st.button("New scenario", icon=":material/add:", on_click=_add_scenario, help="Start one with no effects.")
    st.button(
        "Delete scenario",
        icon=":material/delete:",
        on_click=_edit_list,
        args=(lambda every, at: every[:at] + every[at + 1 :],),
        help="Remove this one.",
    )


def editor(analysis: Analysis) -> Scenario:
    """Gives the chosen scenario."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        scenario = analysis.plan.scenarios[
            _pick("Scenario", "scenario_at", analysis.plan.scenarios, "All are drawn; this one is edited.")
        ]
        menu = st.popover("Edit", key="scenario menu", on_change="rerun", help="Rename, add or delete a scenario.")
    if menu.open:
        with menu:
            _menu(scenario)
    state.bound(
        st.selectbox,
        "Add an effect",
        None,
        _add_effect,
        options=list(TEMPLATES),
        index=None,
        placeholder="Choose a template",
        help="Effects stack. A template's sizes are only a starting point.",
    )
    if scenario.effects:
        _effect(analysis, scenario.effects, _pick("Effect", "effect_at", scenario.effects, "The one to change."))
    return scenario


def _effect(analysis: Analysis, effects: tuple[Effect, ...], at: int) -> None:
    effect = effects[at]

    def swap(*new: Effect) -> None:
        edit(lambda old: old.replace(effects=[*effects[:at], *new, *effects[at + 1 :]]))

    def part(widget: state.Widget, label: str, name: str, **options: Any) -> None:
        state.bound(
            widget,
            label,
            getattr(effect, name),
            lambda value: swap(effect.replace(**{name: value})),
            f"effect {name}",
            **options,
        )

    part(
        st.slider,
        "Size",
        "size",
        min_value=-100.0,
        max_value=max(100.0, effect.size),
        step=0.5,
        format="%+.1f%%",
        help="The change at full strength.",
    )
    part(
        st.date_input,
        "Starts",
        "start",
        min_value=pd.Timestamp("1900").date(),
        max_value=pd.Timestamp("2200").date(),
        help="Its first day.",
    )
    if effect.start <= completed(analysis.series).end.end_time.date():
        st.caption("It began within the actuals, so only what is still to come is applied.")
    with st.expander("Timing and scope"):
        part(
            st.number_input,
            f"Builds over, {effect.unit}",
            "ramp",
            min_value=0,
            max_value=LONGEST_EFFECT,
            help="0 is at once.",
        )
        part(
            st.number_input,
            f"Lasts, {effect.unit}",
            "duration",
            value=None,
            min_value=1,
            max_value=LONGEST_EFFECT,
            placeholder="For good",
            help="Counted from its start.",
        )
        part(
            st.number_input,
            f"Fades over, {effect.unit}",
            "recovery",
            min_value=0,
            max_value=LONGEST_EFFECT,
            help="After it has lasted.",
        )
        scopes = list(dict.fromkeys(["", effect.series, *analysis.dataset]))
        part(
            st.selectbox,
            "Applies to",
            "series",
            options=scopes,
            format_func=lambda name: name or "Every series",
            help="One property, or all of them.",
        )
        st.button("Remove effect", icon=":material/delete:", on_click=swap, help="Take it out of this scenario.")


def overrides(planned: WhatIf, scenario: Scenario) -> None:
    series, point = completed(planned.analysis.series), planned.base.point
    periods, kind = labels(series.future(len(point))), series.unit.kind
    typed = {(each.period, each.driver): each.value for each in scenario.overrides if each.series == series.name}
    # Columns are numbered, so that no driver's name can clash with another heading.
    targets = {str(at): (each.name if at else "", each) for at, each in enumerate((series, *series.drivers))}

    def changed(row: int, column: str, text: str | None, old: Scenario) -> Scenario:
        driver, target = targets[column]
        value = typed_figure(text, target.unit.scale)
        if value and value < 0 and not driver and series.is_positive:
            raise InputError(f"{series.name} is never negative. Type the period's whole {kind}, not its change.")
        return old.with_override(series.name, periods[row], value, driver)

    def keep(row: int, cells: dict[str, str | None]) -> None:
        for column, text in cells.items():
            edit(partial(changed, row, column, text))

    table = pd.DataFrame({"Period": periods, "base": list(map(spelt, point.round(2 if point.max() < 1e4 else 0)))})
    titles = {"base": figure_column(f"Baseline {kind}")}
    for column, (driver, _) in targets.items():
        table[column] = [spelt(typed.get((period, driver))) for period in periods]
        titles[column] = figure_column(driver or f"Your {kind}")
    st.caption(
        f"Type a period's {kind}, or a driver's value, to use it in this scenario. "
        "It applies to this series only, not to the Portfolio's members."
    )
    table_editor(table, keep, "Typed values", disabled=["Period", "base"], column_config=titles, height=300)
