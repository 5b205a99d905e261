"""The visitor's analysis, and controls bound to it. It is the only state, so it outlives any one page."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.workspace import Workspace
from forecasting.ui.display import literal

Widget = Callable[..., Any]
_UNSET = object()


def current() -> Analysis:
    return st.session_state.analysis


def workspace() -> Workspace:
    return st.session_state.workspace


@contextmanager
def acting() -> Iterator[Workspace]:
    """What is refused leaves the analysis as it was, and the next run says why."""
    try:
        yield workspace()
    except InputError as error:
        st.session_state.refusal = str(error)
    st.session_state.analysis = workspace().analysis


def show_refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        st.error(literal(refusal), icon=":material/error:")


def act(action: Callable[..., None], *arguments: Any) -> None:
    """For callbacks: calls a method of the workspace."""
    with acting() as target:
        action(target, *arguments)


def change(edit: Callable[[Analysis], Analysis], what: str | None = None) -> None:
    """For callbacks. Appends a version, named `what` or else after what differs."""
    with acting() as target:
        target.record(edit(target.analysis), what)


def switch_to(analysis: Analysis) -> None:
    """Starts another analysis, and harms none."""
    act(Workspace.start, analysis)


def update(**settings: Any) -> None:
    change(lambda analysis: analysis.replace(**settings))


def put(path: str, value: Any) -> None:
    change(lambda analysis: analysis.with_setting(path, value))


def _key_for(name: str, shown: Any) -> str:
    """A control whose value was changed from elsewhere, as by an undo, becomes another control.

    Every request carries all values as the browser last saw them. Under the same key, a second action made before
    the answer to the first would bring the old value back, and Streamlit would take that for the user's choice.
    """
    session = st.session_state
    if session.get("controls", (None,))[0] != session.page:
        session.controls = (session.page, {})
    # Under a key that the last page used too, Streamlit would report that page's value but draw the default.
    first, drawn = f"{session.page} {name}", session.controls[1]
    key, before = drawn.get(name, (first, shown))
    if before != shown and session.get(key, _UNSET) == before:
        key = f"{first} #{uuid4().hex}"
    drawn[name] = key, shown
    return key


def bound(
    widget: Widget,
    label: str,
    shown: Any,
    write: Callable[[Any], None],
    key: str = "",
    **options: Any,
) -> Any:
    """Draws a widget that shows `shown` and hands what the user enters to `write`.

    In a popover, draw it only while that is open: a closed one misses new values, and sends its old one back.
    """
    key = _key_for(key or label, shown)
    if st.session_state.get(key, _UNSET) != shown:  # sending it on every run would fight quick input
        st.session_state[key] = shown

    def changed() -> None:
        """Streamlit also calls this, with the same value, for a control that is gone but still in the browser."""
        nonlocal shown
        if (entered := st.session_state[key]) != shown:
            shown = entered
            write(entered)

    return widget(label, key=key, on_change=changed, **options)


def setting(widget: Widget, label: str, path: str, shown: Any = _UNSET, **options: Any) -> Any:
    """A widget for a field of the analysis, such as "tuning.network.seed". `shown` replaces the field's value."""
    return bound(widget, label, current().at(path) if shown is _UNSET else shown, partial(put, path), path, **options)


def view_key() -> str:
    return f"{st.session_state.page}_view"


def last_views() -> dict[str, str | None]:
    """By `view_key`. Leaving a page clears its control, and the address."""
    return st.session_state.setdefault("views", {})


def choice_of_view(options: Iterable[str]) -> str:
    """Like tabs, but only the chosen view is computed. It is remembered across pages and reloads."""
    options, key = list(options), view_key()
    last = last_views()
    if returning := key not in st.session_state and key not in st.query_params and last.get(key) in options[1:]:
        st.session_state[key] = last[key]
    elif st.session_state.get(key, options[0]) not in options:
        del st.session_state[key]
    last[key] = st.segmented_control(
        "View",
        options,
        default=None if returning else options[0],  # Streamlit warns of a default beside a set value
        required=True,
        key=key,
        bind="query-params",
        label_visibility="collapsed",
        wrap=True,
    )
    return last[key] or options[0]
