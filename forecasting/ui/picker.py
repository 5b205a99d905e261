"""The sidebar's choice of what to work on."""

from collections import Counter
from collections.abc import Mapping

import streamlit as st

from forecasting.analysis import choosing
from forecasting.ui import state

_FITS = 18  # characters, in the sidebar's width
_EVERY = "\0"  # stands for all properties, and is no property's name


def _shared_words(titles: list[str]) -> int:
    """The length of the whole words that they all begin with."""
    first, last = min(titles), max(titles)
    alike = next((at for at, (one, other) in enumerate(zip(first, last, strict=False)) if one != other), len(first))
    return first.rfind(" ", 0, alike)


def told_apart(titles: Mapping[str, str]) -> dict[str, str]:
    """Long titles that begin alike are cut to show where they differ. Any that still look alike are numbered."""
    starts: dict[str, list[str]] = {}
    for title in titles.values():
        starts.setdefault(title[:_FITS], []).append(title)
    shared = {start: _shared_words(alike) for start, alike in starts.items() if len(set(alike)) > 1}
    shown, uses = {}, Counter[str]()
    for option, title in titles.items():
        if (cut := shared.get(title[:_FITS], 0)) > _FITS // 3:
            title = f"{title[: _FITS // 3].rstrip()}…{title[cut:]}"
        uses[title] += 1
        shown[option] = title if uses[title] == 1 else f"{title} ({uses[title]})"
    return shown


def picker() -> None:
    analysis = state.current()
    catalogue, first = analysis.catalogue, analysis.names[0]
    own, every = catalogue[first].keys.property, choosing.is_every_property(analysis)
    if len(catalogue.by_property) > 1:
        titles = {_EVERY: "All properties"} if choosing.across_properties(analysis, first) else {}
        titles = told_apart(titles | {name: name or "No property" for name in catalogue.by_property})
        state.bound(
            st.selectbox,
            "Property",
            _EVERY if every else own,
            lambda name: state.change(lambda old: choosing.with_property(old, None if name == _EVERY else name)),
            options=list(titles),
            format_func=titles.get,
            help="Whose figures to work on. Properties are set on Data, under “Keys”.",
        )
    if len(measures := told_apart(choosing.measure_titles(catalogue.by_property[own]))) > 1:
        state.bound(
            st.selectbox,
            "Measure and game",
            first,
            lambda name: state.change(lambda old: choosing.with_measure(old, name)),
            options=list(measures),
            format_func=measures.get,
            help="Which of the property's series to work on.",
        )
    if not every and (others := [*analysis.names[1:], *choosing.addable(analysis)]):
        state.bound(
            st.multiselect,
            "Add to it",
            list(analysis.names[1:]),
            lambda names: state.change(lambda old: old.replace(selection=(old.names[0], *names))),
            options=others,
            format_func=told_apart({name: name for name in others}).get,
            placeholder="Nothing",
            help="Series of the same measure, to forecast their total.",
        )
