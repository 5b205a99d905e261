"""What a series' numbers measure, and how they read."""

import math
from typing import Literal

from pydantic import Field

from forecasting.core.arrays import Floats
from forecasting.core.frozen import Frozen

Kind = Literal["volume", "win", "hold", "tax", "count", "rate", "other"]  # the measure
SCALES = {1.0: "units", 1e3: "thousands", 1e6: "millions", 1e9: "billions"}
LONGEST_CURRENCY = 8  # characters
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K"))
DIGITS, _MOST_DIGITS = 3, 7  # significant figures
PERCENT = "%"  # stands where a currency would


def magnitude(amount: float) -> tuple[float, str]:
    """Give what to divide an amount by to write it, and the letter for that."""
    return next((step for step in _SUFFIXES if amount >= step[0]), (1.0, ""))


def digits_to_show(amount: float, difference: float, figures: int = 1) -> int:
    """Count the significant figures with which an amount shows so many `figures` of a difference from it."""
    if not (abs(amount) > 0 and abs(difference) > abs(amount) / 10**_MOST_DIGITS):
        return DIGITS
    orders = math.floor(math.log10(abs(amount))) - math.floor(math.log10(abs(difference)))
    return min(max(orders + figures, DIGITS), _MOST_DIGITS)


def p_value_words(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


class Unit(Frozen):
    currency: str = Field("", max_length=LONGEST_CURRENCY)
    scale: float = Field(1.0, gt=0)  # what 1 in the file stands for
    kind: Kind = "win"
    share: bool = False  # a part of a whole, as a fraction or in percent, and so never more than all of it
    fiscal_quarters: bool = False  # its quarters are numbered within fiscal years already, as in Q1 FY24

    @property
    def adds_up(self) -> bool:
        """Whether its values add up over time. Holds, counts and rates are averaged instead."""
        return self.kind not in ("hold", "count", "rate")

    def combined(self, values: Floats) -> Floats:
        """Add or average values over time, which is the last axis."""
        return values.sum(axis=-1) if self.adds_up else values.mean(axis=-1)

    @property
    def measure(self) -> str:
        return "value" if self.kind == "other" else self.kind

    @property
    def denomination(self) -> str:
        """What 1 in the file stands for, as in "MOP millions"."""
        scale = "" if self.scale == 1 else SCALES.get(self.scale, f"× {self.scale:,.15g}")
        return f"{self.currency} {scale}".strip()

    def label(self, scaled: bool = False) -> str:
        """Head a column: "Win, MOP" over what `format` wrote, or "Win, MOP millions" over figures `scaled` as read."""
        return ", ".join(filter(None, [self.measure.capitalize(), self.denomination if scaled else self.currency]))

    @property
    def prefix(self) -> str:
        return f"{self.currency} " if self.currency[-1:].isalpha() else self.currency.removesuffix(PERCENT)

    @property
    def suffix(self) -> str:
        return PERCENT if self.currency == PERCENT else ""

    def format(self, value: float, digits: int = DIGITS) -> str:
        """Write an amount as in $2.89B or, with more significant figures, $2,894.1M."""
        if not math.isfinite(value):
            return "n/a"
        amount = float(f"{abs(value) * self.scale:.{digits}g}")
        size, letter = magnitude(amount if digits == DIGITS else amount / 10)
        figures = f"{amount / size:#,.{digits}g}".rstrip(".") if letter else f"{amount:,.{digits}g}"
        return f"{'-' if value < 0 else ''}{self.prefix}{figures}{letter}{self.suffix}"
