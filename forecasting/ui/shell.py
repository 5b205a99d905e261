"""What surrounds every page: navigation, the sidebar, the heading and progress."""

from itertools import pairwise
from pathlib import Path
from threading import local
from typing import NamedTuple

import streamlit as st

from forecasting.core.home import APP_FOLDER
from forecasting.ui import analyses, browser, controls, keeping, preview, startup, state, tuning, versions
from forecasting.ui.display import explained, literal, make_room_for_finding, offer_saving_and_copying
from forecasting.ui.warm_up import warm_up


class _Page(NamedTuple):
    title: str
    icon: str
    progress: str  # shown once it has been at work for half a second


PAGES = {
    "data": _Page("1. Data", "table_chart", "Reading the data…"),
    "identify": _Page("2. Identify", "tune", "Searching the orders…"),
    "compare": _Page("3. Compare", "leaderboard", "Fitting the methods…"),
    "forecast": _Page("4. Forecast and export", "trending_up", "Forecasting…"),
    "whatif": _Page("What-if", "fork_right", "Forecasting…"),
    "portfolio": _Page("Portfolio", "grid_view", "Adding up…"),
    "models": _Page("Models", "neurology", "Fitting…"),
    "advisor": _Page("Advisor", "lightbulb", "Fitting the nine methods…"),
}
_MAIN_PATH = 4  # the first pages, from loading to export
_SIDEBAR_PIXELS = 230  # narrower than Streamlit's own, to leave the charts more room
_LONGEST_HEADING = 120  # characters; a file can name a series with a whole paragraph
_MARK = (
    '<rect width="32" height="32" rx="7" fill="#2F80D0"/><path d="M6 22l6-7 5 4 9-10" fill="none" stroke="#fff" '
    'stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/>'
)
_WORD = '<text x="40" y="23" font-family="sans-serif" font-size="20" font-weight="700" fill="#2F80D0">Floorcast</text>'
_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"
_ONE_CLICK = f"<script>{Path(__file__).with_name('clicks.js').read_text(encoding='utf-8')}</script>"
_run = local()  # each script run has its own thread


def _svg(width: int, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="32" viewBox="0 0 {width} 32">{content}</svg>'
    )


def page(name: str) -> st.Page:
    title, icon, _ = PAGES[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "data")


def _navigation() -> st.Page:
    # The icon is our own, since Streamlit fetches its built-in ones from another host.
    st.set_page_config("Floorcast", _svg(32, _MARK), layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    st.logo(_svg(150, _MARK + _WORD), size="large")
    pages = [page(name) for name in PAGES]
    return st.navigation({"": pages[:_MAIN_PATH], "Go further": pages[_MAIN_PATH:]}, expanded=True)


def run() -> None:
    chosen = _navigation()
    _run.inside_app = True
    st.html(_STYLE)
    st.html(_ONE_CLICK, unsafe_allow_javascript=True)
    offer_saving_and_copying()
    name = st.session_state.page = chosen.url_path or "data"
    keeping.restore()
    browser.listen(on_gamma=lambda gamma: tuning.move(gamma=gamma))
    with st.sidebar:
        controls.shared()
        analyses.menu()
        controls.tuning_in_force()
    keeping.report()
    _heading(name)
    # The page always has the same place in the layout, so that a message above it does not redraw it.
    with st.empty():
        keeping.what_the_link_lacks()
        state.show_refusal()
    make_room_for_finding(name)
    with st.container(), st.spinner(PAGES[name].progress), explained():
        preview.finish_accepted()
        chosen.run()
    startup.after_the_first_page(warm_up)


def _heading(name: str) -> None:
    analysis = state.current()
    text = analysis.dataset.title if name == "portfolio" else analysis.name
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(literal(text if len(text) <= _LONGEST_HEADING else f"{text[:_LONGEST_HEADING]}…"), anchor=False)
        versions.controls()
        if following := dict(pairwise(list(PAGES)[:_MAIN_PATH])).get(name):
            label = "Next" if browser.is_narrow() else f"Next: {PAGES[following].title.partition('. ')[2]}"
            st.page_link(page(following), label=label, icon=":material/arrow_forward:", icon_position="right")


def enter() -> None:
    """Every page calls this first. On a server's first visit by a deep link, Streamlit skips app.py."""
    if not getattr(_run, "inside_app", False):
        _navigation()
        st.rerun()
