"""The visitor's analysis, and controls bound to it. It is the only state, so it outlives any one page."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.errors import StreamlitAPIException
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.workspace import Workspace
from forecasting.ui.widgets.display import literal

Widget = Callable[..., Any]
_UNSET = object()


def current() -> Analysis:
    return st.session_state.analysis


def workspace() -> Workspace:
    return st.session_state.workspace


@contextmanager
def acting() -> Iterator[Workspace]:
    """Give the workspace to act on. What it refuses leaves the analysis as it was, and the next run says why."""
    try:
        yield workspace()
    except InputError as error:
        st.session_state.refusal = str(error)
    st.session_state.analysis = workspace().analysis


def show_refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        st.error(literal(refusal), icon=":material/error:")


def act(action: Callable[..., None], *arguments: Any) -> None:
    """Call a method of the workspace from a callback."""
    with acting() as target:
        action(target, *arguments)


def change(edit: Callable[[Analysis], Analysis], what: str | None = None) -> None:
    """Apply an edit from a callback, as a version named `what` or else after what differs.

    The edit is given the latest version, which another tab may have made. So it must build on its argument, never
    on a part of the analysis that the page drew.
    """
    with acting() as target:
        target.change(edit, what)


def switch_to(analysis: Analysis, name: str = "") -> None:
    """Start another analysis, and harm none."""
    act(Workspace.start, analysis, name)


def update(**settings: Any) -> None:
    change(lambda analysis: analysis.replace(**settings))


def put(path: str, value: Any) -> None:
    change(lambda analysis: analysis.with_setting(path, value))


def _key_for(name: str, shown: Any) -> str:
    """Choose a control's key, which is new once its value was changed from elsewhere, as by an undo.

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


def _is_on_screen(key: str) -> bool:
    """Whether the browser has drawn a control, and so sent its value with this request."""
    context = get_script_run_ctx()
    return bool(context and any(sent.id.endswith(f"-{key}") for sent in context.session_state.get_widget_states()))


def bound(
    widget: Widget,
    label: str,
    shown: Any,
    write: Callable[[Any], None],
    key: str = "",
    **options: Any,
) -> Any:
    """Draw a widget that shows `shown` and hands what the user enters to `write`."""
    key = _key_for(key or label, shown)
    # A control that the browser draws late starts from its default unless that run sends the value, and the default
    # would come back as the user's choice. Once it is drawn, sending the value again would fight quick input.
    if st.session_state.get(key, _UNSET) != shown or not _is_on_screen(key):
        st.session_state[key] = shown

    def changed() -> None:
        """Write a new entry. Streamlit also calls this, with the same value, for a control that is gone."""
        nonlocal shown
        if (entered := st.session_state[key]) != shown:
            shown = entered
            write(entered)

    return widget(label, key=key, on_change=changed, **options)


def setting(widget: Widget, label: str, path: str, shown: Any = _UNSET, **options: Any) -> Any:
    """Draw a widget for a field of the analysis, such as "tuning.network.seed". `shown` replaces the field's value."""
    return bound(widget, label, current().at(path) if shown is _UNSET else shown, partial(put, path), path, **options)


def view_key() -> str:
    return f"{st.session_state.page}_view"


def last_views() -> dict[str, str | None]:
    """Return each page's last view by `view_key`, as leaving a page clears its control and the address."""
    return st.session_state.setdefault("views", {})


def choice_of_view(options: Iterable[str]) -> str:
    """Offer views like tabs, of which only the chosen one is computed. It is remembered across pages and reloads."""
    options, key = list(options), view_key()
    last = last_views()
    if returning := key not in st.session_state and key not in st.query_params and last.get(key) in options[1:]:
        st.session_state[key] = last[key]
    elif st.session_state.get(key, options[0]) not in options:
        del st.session_state[key]
    if st.session_state.get(key, options[0]) != options[0] and key not in st.query_params:
        with suppress(StreamlitAPIException):  # once it is drawn, the control keeps the address itself
            st.query_params[key] = st.session_state[key]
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
