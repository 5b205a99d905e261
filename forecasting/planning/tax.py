"""Win to tax, by brackets on the fiscal year's win so far."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import Floats
from forecasting.planning.fiscal import fiscal_quarters, year_start
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Bracket


def tax_on(win: Floats, brackets: Sequence[Bracket]) -> Floats:
    """On a cumulative amount: each bracket's step in rate applies to all that lies above its start."""
    steps = np.diff([0, *(bracket.rate for bracket in brackets)]) / 100
    return sum(
        (step * np.maximum(win - bracket.above, 0) for step, bracket in zip(steps, brackets, strict=True)), 0 * win
    )


def to_tax(win: Ledger, brackets: Sequence[Bracket], fiscal_start: int) -> Ledger:
    """A period's tax is the rise in the tax on the year's win so far, so a bracket may be crossed within it."""
    history, known, scale = win.history, len(win.history), win.history.unit.scale
    years = fiscal_quarters(history.start, known + win.horizon, year_start(history, fiscal_start)) // 4

    def by_period(amounts: Floats, years: np.ndarray, opening: float = 0.0) -> Floats:
        parts = []
        for part in np.split(amounts, np.flatnonzero(np.diff(years)) + 1, axis=-1):
            so_far = opening + np.insert(part, 0, 0, axis=-1).cumsum(axis=-1)
            parts.append(np.diff(tax_on(so_far * scale, brackets)) / scale)
            opening = 0.0
        return np.concatenate(parts, axis=-1)

    values = by_period(win.values, years)
    paths = by_period(win.paths, years[known:], history.values[years[:known] == years[known]].sum())
    taxed = replace(history, values=values[:known], unit=history.unit.replace(kind="tax"))
    return Ledger(taxed, values[known:], paths)
