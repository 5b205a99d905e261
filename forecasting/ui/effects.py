"""The controls of one effect, or one new property, of a scenario."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.openings import newcomers, real_figures
from forecasting.analysis.templates import FIRST_SHARE
from forecasting.core.errors import InputError
from forecasting.planning.scenario import LONGEST_EFFECT, Effect, Opening
from forecasting.reading.typed import spelt, typed_amount
from forecasting.ui import state
from forecasting.ui.display import caption, literal

Swap = Callable[..., None]  # puts what it is given in the place of the one being edited


@dataclass(frozen=True)
class _Form:
    change: Effect | Opening
    swap: Swap

    def control(
        self, widget: state.Widget, label: str, key: str, shown: Any, made: Callable[[Any], Any], **options: Any
    ) -> None:
        """`made` gives the whole effect from what was entered."""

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


def editor(analysis: Analysis, change: Effect | Opening, swap: Swap) -> None:
    if isinstance(change, Effect):
        _effect(analysis, change, _Form(change, swap))
    else:
        _opening(analysis, change, _Form(change, swap))


def _size(effect: Effect, form: _Form) -> None:
    low, high = max(effect.range_80[0], -100.0), effect.range_80[1]
    slider = {"min_value": -100.0, "max_value": max(100.0, high), "step": 0.5, "format": "%+.1f%%"}
    own, reach = effect.replace(measured=""), max(abs(effect.size) / 2, 1)
    if low < high:
        help = "The change at full strength should lie in this range four times in five."
        form.control(st.slider, "Size", "range", (low, high), lambda ends: own.with_range(*ends), help=help, **slider)
    else:
        help = "The change at full strength."
        form.control(st.slider, "Size", "size", effect.size, lambda size: own.replace(size=size), help=help, **slider)
    form.control(
        st.toggle,
        "As a range",
        "is a range",
        low < high,
        lambda is_range: own.replace(below=min(reach, own.size + 100) * is_range, above=reach * is_range),
        help="Such as -5 to -15%. It widens the scenario's own range.",
    )


def _effect(analysis: Analysis, effect: Effect, form: _Form) -> None:
    _size(effect, form)
    if effect.measured:
        caption(f"As measured on {effect.measured}.")
    form.start("Starts")
    with st.expander("Timing and scope"):
        form.length(f"Builds over, {effect.unit}", "ramp", "0 is at once.")
        form.length(
            f"Lasts, {effect.unit}", "duration", "Counted from its start.", 1, value=None, placeholder="For good"
        )
        form.length(f"Fades over, {effect.unit}", "recovery", "After it has lasted.")
        form.field(
            st.multiselect,
            "Applies to",
            "series",
            options=list(dict.fromkeys([*effect.series, *analysis.dataset])),
            placeholder="Every series",
            help="It starts on the series in view. With none chosen, it applies to all.",
        )
        form.remove("Remove effect")


def _amount(text: str) -> float:
    if "%" in text or (amount := typed_amount(text)) is None or amount <= 0:
        raise InputError("A new property's year is an amount above 0. Write it like 250,000,000 or 250M.")
    return amount


def _mature_year(opening: Opening, form: _Form, measure: str) -> None:
    def resized(text: str) -> Opening:
        factor = (size := _amount(text)) / opening.size
        return opening.replace(size=size, below=opening.below * factor, above=opening.above * factor)

    def bounded(side: str, sign: int) -> Callable[[str], Opening]:
        def made(text: str) -> Opening:
            if (margin := sign * (_amount(text) - opening.size) if text.strip() else 0) < 0:
                raise InputError(f"The range must hold the mature yearly {measure}. Change that first.")
            return opening.replace(**{side: margin})

        return made

    form.control(
        st.text_input, f"Mature yearly {measure}", "size", spelt(opening.size), resized, help="In full, or like 250M."
    )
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


def _opening(analysis: Analysis, opening: Opening, form: _Form) -> None:
    catalogue, real = analysis.catalogue, real_figures(analysis, opening)
    like = opening.follows if opening.follows in analysis.dataset else analysis.names[0]
    alike = [each.name for each in catalogue.alike(like) if each.name != real]
    if real:
        caption(f"Its real figures have taken over, from {real}.")
    else:
        _mature_year(opening, form, catalogue[like].unit.measure)
        form.start("Opens")
    _takes(opening, form, alike)
    with st.expander("Name, ramp and seasons"):
        form.field(st.text_input, "Property's name", "name", help="A series that arrives under this name takes over.")
        form.length("Matures over, months", "ramp", "0 opens it at its mature level.")
        help = "Of its mature level."
        form.field(
            st.number_input, "Opens at, %", "opens_at", min_value=0.0, max_value=100.0, step=5.0, format="%g", help=help
        )
        help = "It also has that series' game, group and hold."
        form.field(
            st.selectbox, "Seasons of", "follows", options=list(dict.fromkeys([opening.follows, *alike])), help=help
        )
        help = (
            "In those that hold the series whose seasons it follows, or in the data's only series if that is a market."
        )
        form.field(st.toggle, "Count it in totals", "counted", help=help)
        if arrived := [each.name for each in newcomers(analysis, opening)]:
            form.field(
                st.selectbox,
                "Its real figures",
                "figures",
                options=list(dict.fromkeys(["", opening.figures, *arrived])),
                format_func=lambda name: name or "Those under its name",
                help="Choose them if the file has another name for it.",
            )
        form.remove("Remove property")
    if not real and arrived:
        caption(f"If {arrived[0]} is this property, choose it as its real figures, or it counts twice.")
