"""The visitor's analysis, and controls bound to it. It is the only state, so it outlives any one page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.dataset import Dataset
from forecasting.errors import InputError
from forecasting.samples import SAMPLES

Widget = Callable[..., Any]
_UNSET = object()


def current() -> Analysis:
    if "analysis" not in st.session_state:
        st.session_state.analysis = Analysis(dataset=SAMPLES["atlantic-city"]())
    return st.session_state.analysis


def change(edit: Callable[[Analysis], Analysis]) -> None:
    """For callbacks. An edit that is refused leaves the analysis as it was, and the next run says why."""
    try:
        st.session_state.analysis = edit(current())
    except InputError as error:
        st.session_state.refusal = str(error)


def update(**settings: Any) -> None:
    change(lambda analysis: analysis.replace(**settings))


def open_dataset(dataset: Dataset) -> None:
    """Settings suit one series, so they are kept only if the new data still has the chosen one."""
    change(
        lambda old: (
            old.replace(dataset=dataset, selection=old.names) if _continues(old, dataset) else Analysis(dataset=dataset)
        )
    )


def _continues(analysis: Analysis, dataset: Dataset) -> bool:
    def carries_on(name: str) -> bool:
        old, new = analysis.dataset[name], dataset.get(name)
        return new is not None and new.start == old.start and bool(new.values[0] == old.values[0])

    return all(map(carries_on, analysis.names))


def bound(widget: Widget, label: str, shown: Any, write: Callable[[Any], None], key: str = "", **options: Any) -> Any:
    """Draws a widget that shows `shown` and hands what the user enters to `write`."""
    key = key or label
    if st.session_state.get(key, _UNSET) != shown:
        st.session_state[key] = shown
    return widget(label, key=key, on_change=lambda: write(st.session_state[key]), **options)


def setting(widget: Widget, label: str, path: str, shown: Any = _UNSET, **options: Any) -> Any:
    """A widget for a field of the analysis, such as "d" or "network.seed". `shown` replaces the field's value."""
    name, _, inner = path.partition(".")
    held = getattr(current(), name)

    def write(value: Any) -> None:
        change(lambda old: old.replace(**{name: getattr(old, name).replace(**{inner: value}) if inner else value}))

    value = shown if shown is not _UNSET else getattr(held, inner) if inner else held
    return bound(widget, label, value, write, path, **options)


def choice_of_view(label: str, options: list[str], key: str) -> str:
    """Like tabs, but only the chosen view is computed, and it is remembered across pages."""
    chosen = st.segmented_control(
        label,
        options,
        default=options[0],
        required=True,
        key=key,
        persist_state="session",
        label_visibility="collapsed",
    )
    return chosen or options[0]
