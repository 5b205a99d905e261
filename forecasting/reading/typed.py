"""Numbers typed into the dashboard, read as leniently as those in a file."""

import re
from math import isnan

from forecasting.core.errors import InputError
from forecasting.reading.numbers import parse_number

_SIZE = re.compile(r"(?<=\d)\s*(?:k|thousands?|([mb])(?:[mn]|illions?)?)\b", re.I)


def typed_amount(text: str | None, scale: float = 1.0) -> float | None:
    """Read a whole amount, such as $2.95B, into a file's scale. A blank gives None."""
    if not text or not text.strip():
        return None
    number = parse_number(_SIZE.sub(lambda size: (size[1] or "k").upper(), text.strip()))
    if number is None:
        raise InputError(f"“{text}” is not an amount. Write it like 2,950,000 or 2.95M.")
    return (number.comma if isnan(number.point) else number.point) / scale


def typed_figure(text: str | None, scale: float) -> float | None:
    """Read a figure in the file's scale, unless it names its size: among millions, 21B and 21,000 are the same."""
    return typed_amount(text, scale if text and _SIZE.search(text) else 1.0)


def spelt(value: float | None) -> str:
    """Write a value so that `typed_amount` reads it back unchanged."""
    return "" if value is None or isnan(value) else f"{value:,.15g}"


def typed_hold(text: str) -> float | None:
    """Read a hold in percent. A blank gives None."""
    refusal = InputError("A hold is a percentage from 0 to 100, such as 8.5.")
    try:
        percent = typed_amount(text.rstrip("% "))
    except InputError:
        raise refusal from None
    if percent is not None and not 0 <= percent <= 100:
        raise refusal
    if percent and percent < 1 and "%" not in text:
        raise InputError(f"Did you mean {100 * percent:g}%? A hold is typed in percent. If not, type {percent:g}%.")
    return percent
