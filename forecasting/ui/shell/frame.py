"""What surrounds every page: navigation, the sidebar, the heading and progress."""

from contextlib import suppress
from pathlib import Path
from threading import local

import streamlit as st

from forecasting.budget.drafting import Draft
from forecasting.core.caching import keep_within_memory
from forecasting.core.errors import InputError
from forecasting.ui import places, state
from forecasting.ui.data import preview
from forecasting.ui.places import NEXT, PAGES, page
from forecasting.ui.serving import startup
from forecasting.ui.serving.warm_up import warm_up
from forecasting.ui.shell import analyses, keeping, versions
from forecasting.ui.study import tuning
from forecasting.ui.widgets import browser, controls
from forecasting.ui.widgets.display import explained, literal, make_room_for_finding, offer_saving_and_copying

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


def _navigation() -> st.Page:
    # The icon is our own, since Streamlit fetches its built-in ones from another host.
    st.set_page_config("Floorcast", _svg(32, _MARK), layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    st.logo(_svg(150, _MARK + _WORD), size="large")
    return places.navigation()


def run() -> None:
    chosen = _navigation()
    _run.inside_app = True
    st.html(_STYLE)
    st.html(_ONE_CLICK, unsafe_allow_javascript=True)
    offer_saving_and_copying()
    name = st.session_state.page = chosen.url_path or "data"
    keeping.restore()
    places.follow_a_move()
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
    keep_within_memory()
    startup.after_the_first_page(warm_up)


def _title(name: str) -> str:
    """Name what the page's figures are of: all the data, the whole property on a budget sheet, or what is in view."""
    analysis, key = state.current(), state.view_key()
    view = st.session_state.get(key) or st.query_params.get(key) or state.last_views().get(key)
    if name in ("estimate", "review") or view == "Each series":
        return analysis.dataset.title
    if name == "budget" and view in (None, "Sheet"):
        with suppress(InputError):
            return Draft(analysis).title
    return analysis.market.register.title_of(analysis.name)


def _heading(name: str) -> None:
    text = _title(name)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(literal(text if len(text) <= _LONGEST_HEADING else f"{text[:_LONGEST_HEADING]}…"), anchor=False)
        versions.controls()
        if following := NEXT.get(name):
            label = "Next" if browser.is_narrow() else f"Next: {PAGES[following].title}"
            st.page_link(page(following), label=label, icon=":material/arrow_forward:", icon_position="right")


def enter() -> None:
    """Begin a page, through the app's frame. On a server's first visit by a deep link, Streamlit skips app.py."""
    if not getattr(_run, "inside_app", False):
        _navigation()
        st.rerun()
