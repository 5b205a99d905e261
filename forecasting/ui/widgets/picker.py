"""The sidebar's choice of what to work on: any total, property or series of the market's tree."""

from collections import Counter
from collections.abc import Mapping

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.core.caching import remembered
from forecasting.market import tree
from forecasting.market.totals import Subject, Total
from forecasting.ui import state

_FITS = 18  # characters, in the sidebar's width
_choices = remembered(4)(tree.choices)


def _shared_words(titles: list[str]) -> int:
    """Return the length of the whole words that they all begin with."""
    first, last = min(titles), max(titles)
    alike = next(
        (position for position, (letter, other) in enumerate(zip(first, last, strict=False)) if letter != other),
        len(first),
    )
    return first.rfind(" ", 0, alike)


def told_apart(titles: Mapping[Subject, str]) -> dict[str, Subject]:
    """Key subjects by distinct titles. Long ones are cut to show where they differ, and twins are numbered."""
    starts: dict[str, list[str]] = {}
    for title in titles.values():
        starts.setdefault(title[:_FITS], []).append(title)
    shared = {start: _shared_words(alike) for start, alike in starts.items() if len(set(alike)) > 1}
    shown, uses = {}, Counter[str]()
    for subject, title in titles.items():
        if (cut := shared.get(title[:_FITS], 0)) > _FITS + 6:
            title = f"{title[: _FITS // 2].rstrip()}…{title[cut:]}"
        uses[title] += 1
        shown[title if uses[title] == 1 else f"{title} ({uses[title]})"] = subject
    return shown


def subjects(analysis: Analysis, *also: Subject) -> dict[str, Subject]:
    """List all that can be chosen, by title, with any others that are in use."""
    market, titles = analysis.market, _choices(analysis.market)
    return told_apart({**{subject: market.title_of(subject) for subject in also if subject not in titles}, **titles})


def choose(subject: Subject) -> None:
    state.change(lambda old: old.replace(selection=None if subject == old.market.default else subject))


def picker() -> None:
    analysis = state.current()
    options = subjects(analysis, analysis.subject)
    if len(options) > 1:
        state.bound(
            st.selectbox,
            "Showing",
            next(title for title, subject in options.items() if subject == analysis.subject),
            lambda title: choose(options[title]),
            options=list(options),
            help="A total, a property or one of its series. Type to search. Correct the tree on Data, under “Sources”.",
        )


def own_total() -> None:
    """Offer other series to add to the one in view."""
    analysis = state.current()
    subject = analysis.subject
    if isinstance(subject, Total) and not subject.picked:
        return
    picked = [subject] if isinstance(subject, str) else list(filter(analysis.market.has, subject.picked))
    options = [*picked, *tree.addable_to(analysis.market, subject)]
    if len(options) > 1:
        state.bound(
            st.multiselect,
            "A total of your own",
            picked,
            lambda names: state.update(selection=names),
            options=options,
            help="Pick more series of the same measure, to forecast their total.",
        )
