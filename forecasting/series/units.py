"""What a series' numbers measure, and how they read."""

import math
from typing import Literal

from pydantic import Field

from forecasting.core.arrays import Floats
from forecasting.core.frozen import Frozen

Kind = Literal["volume", "win", "hold", "tax", "count", "rate", "other"]  # the measure
SCALES = {1.0: "units", 1e3: "thousands", 1e6: "millions", 1e9: "billions"}
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K"))


def magnitude(amount: float) -> tuple[float, str]:
    """What to divide an amount by to write it, and the letter for that."""
    return next((step for step in _SUFFIXES if amount >= step[0]), (1.0, ""))


def p_value_words(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


class Unit(Frozen):
    currency: str = Field("", max_length=8)
    scale: float = Field(1.0, gt=0)  # what 1 in the file stands for
    kind: Kind = "win"

    @property
    def adds_up(self) -> bool:
        """Over time. Holds, counts and rates are averaged instead."""
        return self.kind not in ("hold", "count", "rate")

    def combined(self, values: Floats) -> Floats:
        """Over time, along the last axis."""
        return values.sum(axis=-1) if self.adds_up else values.mean(axis=-1)

    @property
    def prefix(self) -> str:
        return f"{self.currency} " if self.currency[-1:].isalpha() else self.currency

    def format(self, value: float) -> str:
        """Three significant figures, as in $2.89B."""
        if not math.isfinite(value):
            return "n/a"
        amount = float(f"{abs(value) * self.scale:.3g}")
        size, suffix = magnitude(amount)
        digits = f"{amount / size:#.3g}".rstrip(".") if suffix else f"{amount:.3g}"
        return f"{'-' if value < 0 else ''}{self.prefix}{digits}{suffix}"
