"""The pages, in the sidebar's order, and the ways from one view to another."""

from typing import Any, NamedTuple

import streamlit as st

from forecasting.core.home import APP_FOLDER
from forecasting.models.assumption import Control
from forecasting.ui import state


class Place(NamedTuple):
    section: str
    title: str
    icon: str
    progress: str  # shown once it has been at work for half a second


PAGES = {
    "data": Place("", "Data", "table_chart", "Reading the data…"),
    "identify": Place("The study", "Identify", "tune", "Searching the orders…"),
    "models": Place("The study", "Models", "neurology", "Fitting…"),
    "compare": Place("The study", "Compare", "leaderboard", "Fitting the methods…"),
    "advisor": Place("The study", "Advisor", "lightbulb", "Fitting the nine methods…"),
    "forecast": Place("Planning", "Forecast", "trending_up", "Forecasting…"),
    "whatif": Place("Planning", "What-if", "fork_right", "Forecasting…"),
    "estimate": Place("Planning", "Estimate", "account_balance", "Adding up…"),
    "budget": Place("Planning", "Budget", "calculate", "Adding up…"),
    "review": Place("Planning", "Review", "fact_check", "Forecasting from before the period…"),
}
NEXT = {"data": "identify", "identify": "compare", "compare": "forecast"}

# Where the addresses and links of released versions lead. A view that is not listed keeps its name.
_FORMER_PAGE = "portfolio"
_MOVED = {
    Control("data", "Keys"): Control("data", "Sources"),
    Control("data", "Year over year"): Control("data", "History"),
    Control("data", "Week over week"): Control("data", "History"),
    Control("models", "Naive"): Control("compare", "Holdout"),
    Control("forecast", "By month"): Control("forecast", "By period"),
    Control("forecast", "Budget"): Control("budget", "Sheet"),
    Control("forecast", "This month"): Control("review", "Finish"),
    Control("whatif", "New properties"): Control("whatif", "Waterfall"),
    Control("whatif", "Typed values"): Control("whatif", "Over time"),
    Control(_FORMER_PAGE, "Each series"): Control("forecast", "Each series"),
    Control(_FORMER_PAGE, "Totals"): Control("forecast", "Each series"),
}


def page(name: str) -> st.Page:
    place = PAGES[name]
    path = APP_FOLDER / "pages" / f"{name}.py"
    return st.Page(path, title=place.title, icon=f":material/{place.icon}:", default=name == "data")


def navigation() -> st.Page:
    sections: dict[str, list[st.Page]] = {}
    for name, place in PAGES.items():
        sections.setdefault(place.section, []).append(page(name))
    sections[""].append(st.Page(lambda: None, title="Portfolio", url_path=_FORMER_PAGE, visibility="hidden"))
    return st.navigation(sections, expanded=True)


def _choose_view(control: Control) -> None:
    """Switch to a control's view. Streamlit allows this only before the views are drawn, as in a callback."""
    if control.view:
        st.session_state[f"{control.page}_view"] = control.view


def button(label: str, control: Control, selection: str = "", **options: Any) -> None:
    """Draw a button that leads to a view, and may put another series in view."""

    def prepare() -> None:
        _choose_view(control)
        if selection:
            state.update(selection=selection)

    is_clicked = st.button(label, on_click=prepare, type="tertiary", icon=":material/arrow_forward:", **options)
    if is_clicked and control.page != st.session_state.page:
        st.switch_page(page(control.page))


def follow_a_move() -> None:
    """Lead a released address or link on to where its view is now."""
    key = state.view_key()
    asked = Control(st.session_state.page, st.query_params.get(key) or state.last_views().get(key) or "")
    moved = _MOVED.get(asked, asked._replace(page="estimate") if asked.page == _FORMER_PAGE else None)
    if moved:
        state.last_views().pop(key, None)
        _choose_view(moved)
        st.switch_page(page(moved.page))
