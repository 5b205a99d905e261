"""A value that is typed over a total's actuals is shared among its parts, in proportion."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from forecasting.core.arrays import present
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.periods import is_label, parse_period


def _usual_amount(part: Series, period: pd.Period) -> float:
    """Guess a part's unreported period: as a year before or else as lately, unless the part is long gone."""
    if part.position(period) - len(part) >= part.frequency.per_year:
        return 0.0
    candidates = [part.in_currency(period - part.frequency.year_lag, 1)[0], present(part.values)[-1] * part.unit.scale]
    return next((abs(amount) for amount in candidates if abs(amount) > 0), 0.0)


def shared_values(
    typed: Iterable[tuple[str, float | None]],
    scale: float,
    parts: Sequence[Series],
    already_typed: Mapping[str, Container[str]],
) -> Iterator[tuple[str, str, float | None]]:
    """Give each part's name, period and new value. Parts that lack the period take all that the others leave."""
    typed = [(text, value) for text, value in typed if is_label(text, parts[0].start)]
    if typed and len({part.start.freqstr for part in parts}) > 1:
        raise InputError("This total adds different kinds of period, so type the value on one of its sources.")
    for text, value in typed:
        period = parse_period(text, parts[0].start)
        amounts = {part.name: part.in_currency(period, 1)[0] for part in parts}
        free = [part for part in parts if part.start <= period and text not in already_typed[part.name]]
        if value is None:
            yield from ((part.name, text, None) for part in free)
            continue
        lacking = [part for part in free if np.isnan(amounts[part.name])]
        weights = {part.name: _usual_amount(part, period) for part in lacking}
        if not any(weights.values()):
            weights = {part.name: np.nan_to_num(abs(amounts[part.name])) for part in free}
        if not any(weights.values()):  # all were closed
            weights = {part.name: _usual_amount(part, period) for part in free}
        gap, whole = value * scale - np.nansum(list(amounts.values())), sum(weights.values())
        for part in free:
            if weights.get(part.name):
                amount = np.nan_to_num(amounts[part.name]) + gap * weights[part.name] / whole
                yield part.name, text, float(amount / part.unit.scale)
