"""What surrounds every page: navigation, the shared controls, and warming up."""

from functools import cache
from threading import Thread, local

import streamlit as st

from forecasting.home import APP_FOLDER
from forecasting.models.base import MAX_HORIZON
from forecasting.ui import keeping, state
from forecasting.ui.display import explained, literal
from forecasting.warm_up import warm_up

PAGES = {
    "data": ("1. Data", "table_chart"),
    "identify": ("2. Identify", "tune"),
    "compare": ("3. Compare", "leaderboard"),
    "forecast": ("4. Forecast and export", "trending_up"),
    "whatif": ("What-if", "fork_right"),
    "portfolio": ("Portfolio", "grid_view"),
    "models": ("Models", "neurology"),
    "advisor": ("Advisor", "lightbulb"),
}
_MAIN_PATH = 4  # the first pages, from loading to export
_MARK = (
    '<rect width="32" height="32" rx="7" fill="#2F80D0"/><path d="M6 22l6-7 5 4 9-10" fill="none" stroke="#fff" '
    'stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/>'
)
_WORD = '<text x="40" y="23" font-family="sans-serif" font-size="20" font-weight="700" fill="#2F80D0">Floorcast</text>'
# The theme has no setting for the side margins, which take a fifth of a small screen.
_NARROW_MARGINS = "<style>.stMainBlockContainer { padding-inline: clamp(1rem, 6vw - 2.5rem, 5rem) }</style>"
_run = local()  # each script run has its own thread


def _svg(width: int, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="32" viewBox="0 0 {width} 32">{content}</svg>'
    )


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "data")


def _navigation() -> st.Page:
    # The icon is our own, since Streamlit fetches its built-in ones from another host.
    st.set_page_config("Floorcast", _svg(32, _MARK), layout="wide", initial_sidebar_state=230)
    st.logo(_svg(150, _MARK + _WORD), size="large")
    pages = [page(name) for name in PAGES]
    return st.navigation({"": pages[:_MAIN_PATH], "Go further": pages[_MAIN_PATH:]}, expanded=True)


def run() -> None:
    chosen = _navigation()
    _run.inside_app = True
    st.html(_NARROW_MARGINS)
    keeping.restore()
    with st.sidebar:
        _shared_controls()
        keeping.menu(chosen.url_path)
    keeping.save()
    message = st.empty()
    if refusal := st.session_state.pop("refusal", None):
        message.error(literal(refusal), icon=":material/error:")
    # The page always has the same place in the layout, so that a message above it does not redraw it.
    with explained():
        chosen.run()
    _warm_up()


def enter() -> None:
    """Every page calls this first. On a server's first visit by a deep link, Streamlit skips app.py."""
    if not getattr(_run, "inside_app", False):
        _navigation()
        st.rerun()


def _shared_controls() -> None:
    analysis = state.current()
    state.setting(
        st.multiselect,
        "Series",
        "selection",
        list(analysis.selection),
        options=list(analysis.dataset),
        placeholder="Total of all" if len(analysis.dataset.default) > 1 else analysis.replace(selection=()).name,
        help="Choose one series, or several to add them up.",
    )
    _study_toggle()
    with st.expander("Settings"):
        _advanced_controls()


def _advanced_controls() -> None:
    state.setting(
        st.number_input,
        "Holdout",
        "holdout",
        value=None,
        min_value=1,
        max_value=MAX_HORIZON,
        placeholder="Automatic",
        help=(
            "The latest periods, hidden from the models so that they can be scored. Automatic is two seasons, "
            "or a quarter of the series if that is less."
        ),
    )
    state.setting(
        st.toggle,
        "Adjust for events and calendar",
        "adjust",
        help=(
            "Take disruptions and calendar effects out before fitting, and put the calendar back into forecasts. "
            "The naive methods never do."
        ),
    )


def _study_toggle() -> None:
    analysis = state.current()
    state.bound(
        st.toggle,
        "Study settings",
        analysis.follows_study,
        lambda on: state.change(lambda old: old.with_study(on)),
        help=(
            "The Iowa study's choices: γ = 0.33, SARIMA(2,1,0)(0,1,2), a 12-6-1 network on the raw values, "
            "n = 6 and 24 periods held out. Off returns them to automatic."
        ),
    )


@cache
def _warm_up() -> None:
    """Once the first page is drawn, so that no later page waits for imports or compilation."""
    Thread(target=warm_up, daemon=True).start()
