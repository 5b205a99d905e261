"""A forecast of days, drawn as a calendar."""

from calendar import day_abbr
from collections import defaultdict
from html import escape

import numpy as np
import pandas as pd

from forecasting.market.ledger import Ledger
from forecasting.presenting.colours import GREY, tint
from forecasting.projection.months import Month
from forecasting.series.holidays import days_off, holiday_days
from forecasting.series.periods import label

_FAINTEST, _DEEPEST = 0.04, 0.55  # opacities under which text reads in both themes


def _holiday_names(days: pd.PeriodIndex, country: str) -> dict[int, list[str]]:
    names, off = defaultdict(list), days_off(days[0], len(days), country)
    for name, numbers in holiday_days(days[0], len(days), country).items():
        for number in np.intersect1d(numbers, off).tolist():
            names[number].append(name)
    return names


def calendar(ledger: Ledger, shown: list[Month], country: str, colour: str) -> str:
    """Write an HTML table for each month. A deeper colour is a larger amount, and actuals are grey."""
    history, money = ledger.history, ledger.history.unit.format
    days = pd.period_range(shown[0].month.asfreq("D", how="start"), shown[-1].month.asfreq("D", how="end"))
    positions = days.asi8 - history.start.ordinal
    values = np.where(positions >= 0, ledger.values[positions.clip(0)], np.nan)
    trading = values[np.nan_to_num(values) != 0]
    depths = np.interp(values, (trading.min(), trading.max()) if len(trading) else (0, 1), (_FAINTEST, _DEEPEST))
    bounds, holidays = ledger.forecast.bounds, _holiday_names(days, country)

    def cell(day: pd.Period, value: float, depth: float) -> str:
        step, names = history.position(day) - len(history), holidays.get(day.ordinal, [])
        low, high = (money(bounds[end][max(step, 0)]) for end in ("lower_80", "upper_80"))
        words = ". ".join([label(day), *names, "Actual" if step < 0 else f"80% range: {low} to {high}"])
        shade = tint(GREY if step < 0 else colour, round(depth, 2)) if np.nan_to_num(value) else "none"
        date = f"<small>{day.day}{' ●' if names else ''}</small>"
        return f'<td style="background: {shade}" title="{escape(words)}">{date}{escape(money(value))}</td>'

    cells, grids = np.array(list(map(cell, days, values, depths))), []
    heads = "".join(f"<th>{name}</th>" for name in day_abbr)
    for month in shown:
        slots = ["<td></td>"] * month.month.start_time.day_of_week + cells[days.asfreq("M") == month.month].tolist()
        rows = "".join(f"<tr>{''.join(slots[first : first + 7])}</tr>" for first in range(0, len(slots), 7))
        title = f"<b>{month.month.strftime('%B %Y')}</b> · {escape(money(month.total))}"
        grids.append(f"<table><caption>{title}</caption><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>")
    return f'<div class="calendar">{"".join(grids)}</div>'
