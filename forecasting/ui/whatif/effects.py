"""The controls of one effect, change of hold or new property of a scenario."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import LONGEST_EFFECT, AnyChange, Effect, HoldChange, Opening
from forecasting.core.errors import InputError
from forecasting.market.tree import groups_of
from forecasting.projection.new_properties import game_of, newcomers, real_figures
from forecasting.reading.typed import spelt, typed_amount
from forecasting.scenarios.templates import FIRST_SHARE, SPREAD
from forecasting.ui import state
from forecasting.ui.widgets.display import caption, literal
from forecasting.ui.widgets.picker import subjects

Swap = Callable[..., None]  # puts what it is given in the place of the one being edited


@dataclass(frozen=True)
class _Form:
    change: AnyChange
    swap: Swap

    def control(
        self, widget: state.Widget, label: str, key: str, shown: Any, made: Callable[[Any], Any], **options: Any
    ) -> None:
        """Draw a control of the effect. `made` gives the whole effect from what was entered."""

        def write(value: Any) -> None:
            with state.acting():
                self.swap(made(value))

        state.bound(widget, label, shown, write, f"{type(self.change).__name__.lower()} {key}", **options)

    def field(self, widget: state.Widget, label: str, name: str, **options: Any) -> None:
        shown = list(held) if isinstance(held := self.change.at(name), tuple) else held
        self.control(widget, label, name, shown, lambda value: self.change.replace(**{name: value}), **options)

    def start(self, label: str) -> None:
        limits = {"min_value": date(1900, 1, 1), "max_value": date(2200, 1, 1)}
        self.field(st.date_input, label, "start", help="Its first day.", **limits)

    def length(self, label: str, name: str, help: str, min_value: int = 0, **options: Any) -> None:
        self.field(st.number_input, label, name, min_value=min_value, max_value=LONGEST_EFFECT, help=help, **options)

    def remove(self, label: str) -> None:
        st.button(label, icon=":material/delete:", on_click=self.swap, help="Take it out of this scenario.")


def editor(analysis: Analysis, change: AnyChange, swap: Swap) -> None:
    form = _Form(change, swap)
    if isinstance(change, Effect):
        _effect(analysis, change, form)
    elif isinstance(change, HoldChange):
        _hold_change(analysis, change, form)
    else:
        _opening(analysis, change, form)


def _reach(analysis: Analysis, change: Effect | HoldChange, form: _Form) -> None:
    options = subjects(analysis, *change.series)
    form.control(
        st.multiselect,
        "Applies to",
        "series",
        [title for title, subject in options.items() if subject in change.series],
        lambda titles: change.replace(series=[options[title] for title in titles]),
        options=list(options),
        placeholder="Every source",
        help="It reaches these sources' volume and win, on every page. With none chosen, it reaches all.",
    )


def _hold_change(analysis: Analysis, change: HoldChange, form: _Form) -> None:
    reach = max(3.0, abs(change.size))
    help = "In percentage points of volume. It moves win, and leaves volume as it is."
    form.field(st.slider, "Change in hold, points", "size", min_value=-reach, max_value=reach, step=0.05, help=help)
    form.start("Starts")
    _reach(analysis, change, form)
    form.remove("Remove change")


def _size(effect: Effect, form: _Form) -> None:
    low, high = max(effect.range_80[0], -100.0), effect.range_80[1]
    slider = {"min_value": -100.0, "max_value": max(100.0, high), "step": 0.5, "format": "%+.1f%%"}
    assumed, reach = effect.replace(measured=""), max(abs(effect.size) / 2, 1)
    if low < high:
        help = "The change at full strength should lie in this range four times in five."
        form.control(
            st.slider, "Size", "range", (low, high), lambda ends: assumed.with_range(*ends), help=help, **slider
        )
    else:
        help = "The change at full strength."
        form.control(
            st.slider, "Size", "size", effect.size, lambda size: assumed.replace(size=size), help=help, **slider
        )
    form.control(
        st.toggle,
        "As a range",
        "is a range",
        low < high,
        lambda is_range: (
            assumed.replace(below=min(reach, assumed.size + 100), above=reach)
            if is_range
            else assumed.replace(below=0, above=0)
        ),
        help="Such as -5 to -15%. It widens the scenario's own range.",
    )


def _effect(analysis: Analysis, effect: Effect, form: _Form) -> None:
    _size(effect, form)
    if effect.measured:
        caption(f"As measured on {effect.measured}.")
    form.start("Starts")
    _reach(analysis, effect, form)
    with st.expander("Exact size and timing"):
        form.control(
            st.number_input,
            "Size, %",
            "typed size",
            effect.size,
            lambda size: effect.replace(size=size, measured=""),
            min_value=-100.0,
            max_value=1000.0,
            format="%g",
            help="The change at full strength. A range moves with it.",
        )
        form.length(f"Builds over, {effect.unit}", "ramp", "0 is at once.")
        form.length(
            f"Lasts, {effect.unit}", "duration", "Counted from its start.", 1, value=None, placeholder="For good"
        )
        form.length(f"Fades over, {effect.unit}", "recovery", "After it has lasted.")
        form.remove("Remove effect")


def _amount(text: str) -> float:
    if "%" in text or (amount := typed_amount(text)) is None or amount <= 0:
        raise InputError("A new property's year is an amount above 0. Write it like 250,000,000 or 250M.")
    return amount


def _mature_year(opening: Opening, form: _Form, measure: str) -> None:
    def resized(text: str) -> Opening:
        size = _amount(text)
        if not opening.size:
            return opening.replace(size=size, below=SPREAD * size, above=SPREAD * size)
        factor = size / opening.size
        return opening.replace(size=size, below=opening.below * factor, above=opening.above * factor)

    def bounded(side: str, sign: int) -> Callable[[str], Opening]:
        def made(text: str) -> Opening:
            if (margin := sign * (_amount(text) - opening.size) if text.strip() else 0) < 0:
                raise InputError(f"The range must hold the mature yearly {measure}. Change that first.")
            return opening.replace(**{side: margin})

        return made

    shown, options = spelt(opening.size or None), {"placeholder": "Such as 250M", "help": "In full, or like 250M."}
    form.control(st.text_input, f"Mature yearly {measure}", "size", shown, resized, **options)
    if not opening.size:
        return
    low, high = (spelt(float(f"{end:.10g}")) for end in opening.range_80)
    help = "It should lie between the two four times in five."
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        form.control(st.text_input, "Low", "low", low, bounded("below", -1), help=help)
        form.control(st.text_input, "High", "high", high, bounded("above", 1), help=help)


def _takes(opening: Opening, form: _Form, neighbours: list[str]) -> None:
    shares = dict(opening.takes)

    def taking(given: dict[str, float]) -> Opening:
        return opening.replace(takes=list(given.items()))

    def named(names: list[str]) -> Opening:
        left, new = 100 - sum(shares.get(name, 0) for name in names), len(set(names) - set(shares))
        return taking({name: shares.get(name, min(FIRST_SHARE, left // max(new, 1))) for name in names})

    form.control(
        st.multiselect,
        "Takes from",
        "takes",
        list(shares),
        named,
        options=list(dict.fromkeys([*shares, *neighbours])),
        placeholder="No neighbour",
        help="The neighbours that lose to it.",
    )
    for name, share in shares.items():
        form.control(
            st.number_input,
            literal(f"From {name}, %"),
            f"share {name}",
            share,
            lambda share, name=name: taking(shares | {name: share}),  # type: ignore[misc]
            min_value=0.0,
            max_value=100.0,
            step=1.0,
            format="%g",
            help="As a share of the new property's own amount.",
        )


def _place(analysis: Analysis, opening: Opening, form: _Form) -> None:
    """Ask for a new property's group and game, if the market has any. They decide its totals and its tax."""
    market = analysis.market
    columns = (name for name in market.register.columns if market.measure_of(name) == "win")
    regions = [name for name in columns if market.has_several_properties(market.sources_of(name))]
    if groups := [*groups_of(market), *regions]:
        form.field(
            st.selectbox,
            "Group",
            "group",
            options=list(dict.fromkeys(["", opening.group, *groups])),
            format_func=lambda group: group or "None",
            help="It is in this group's total, and in that of the whole market.",
        )
    games = dict.fromkeys(source.keys.game for source in market.register.counted.values())
    if len(games) > 1 and market.has(opening.follows):
        form.control(
            st.selectbox,
            "Game",
            "game",
            game_of(market, opening),
            lambda game: opening.replace(game=game),
            options=list(dict.fromkeys([game_of(market, opening), *games])),
            format_func=lambda game: game or "All games",
            help="It is in this game's totals, and is taxed as this game is.",
        )


def _opening(analysis: Analysis, opening: Opening, form: _Form) -> None:
    market, catalogue = analysis.market, analysis.catalogue
    real, like = (
        real_figures(market, opening),
        opening.follows if market.has(opening.follows) else market.lead(analysis.subject).name,
    )
    alike = [series.name for series in catalogue.alike(catalogue[like]) if series.name != real]
    if real:
        caption(f"Its real figures have taken over, from {real}.")
    else:
        _mature_year(opening, form, catalogue[like].unit.measure)
        form.start("Opens")
        _place(analysis, opening, form)
    _takes(opening, form, alike)
    with st.expander("Name, ramp and seasons"):
        form.field(st.text_input, "Property's name", "name", help="A series that arrives under this name takes over.")
        form.length("Matures over, months", "ramp", "0 opens it at its mature level.")
        help = "Of its mature level."
        form.field(
            st.number_input, "Opens at, %", "opens_at", min_value=0.0, max_value=100.0, step=5.0, format="%g", help=help
        )
        help = "It also has that series' hold."
        form.field(
            st.selectbox, "Seasons of", "follows", options=list(dict.fromkeys([opening.follows, *alike])), help=help
        )
        help = "Off for a rival outside this data, which only takes from it."
        form.field(st.toggle, "Count it in totals", "counted", help=help)
        if arrived := [series.name for series in newcomers(market, opening)]:
            form.field(
                st.selectbox,
                "Its real figures",
                "figures",
                options=list(dict.fromkeys(["", opening.figures, *arrived])),
                format_func=lambda name: name or "Those under its name",
                help="Choose them if the file has another name for it.",
            )
        form.remove("Remove property")
