"""One colour a method and a status, the same in light and dark."""

from collections.abc import Iterable

from forecasting.series.status import Status

# Okabe and Ito's colour-blind-safe hues, at lightnesses that show on white and on near-black.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#2F80D0", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"
INK, GREY, VIOLET = "#74849C", "#9AA3AF", "#8659E6"
_METHOD_COLOURS = {
    "sarima": BLUE,
    "ann": ORANGE,
    "sma": GREEN,
    "naive": PINK,
    "seasonal_naive": SKY,
    "ets": "#A6761D",
    "theta": "#8FB000",
    "structural": "#17A2B8",
    "sarima_average": "#6C7FD8",
    "combination": VIOLET,
    "advisor": RED,
    "steady": "#7F8C5A",
    "holt": "#3FB6A8",
    "winters": "#5B8DEF",
    "brown_triple": "#C25BD6",
    "brown_double": "#E8739A",
    "regression": "#B8A100",
    "drift": "#F08C4B",
    "adjusted_naive": "#A58B7A",
    "ses": "#6DB33F",
}
_PINS = ("#C25BD6", "#3FB6A8", "#F08C4B", "#B8A100", "#5B8DEF", "#A58B7A")
ACTUAL = "#1D2433"  # ui/shell/frame.css gives it the colour of the page's text, which suits the dark theme too
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, VIOLET, "#B8A100", GREY)
STATUS_COLOURS = {Status.MISSING: GREY, Status.CLOSED: RED, Status.PARTIAL: ORANGE}


def tint(colour: str, opacity: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},{opacity})"


def colour_of(method: str, among: Iterable[str] = ()) -> str:
    """Return a method's colour. A pinned model takes the next spare one among those drawn."""
    pins = [key for key in among if key not in _METHOD_COLOURS]
    return _PINS[pins.index(method) % len(_PINS)] if method in pins else _METHOD_COLOURS.get(method, GREY)
