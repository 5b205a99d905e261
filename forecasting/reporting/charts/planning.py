"""Charts of fiscal totals and scenarios."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from textwrap import wrap

import numpy as np
import pandas as pd

from forecasting.analysis.tracking import Opened
from forecasting.core.arrays import Floats, interpolate
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Begun, Ledger
from forecasting.presenting.chart import Chart, amount_axis, dates, past_title, text, time_axis
from forecasting.presenting.colours import BLUE, INK, ORANGE, PALETTE, VIOLET, tint
from forecasting.series import Series
from forecasting.series.periods import labels
from forecasting.series.units import digits_to_show
from forecasting.structural.seasonal import centred_average

_FEW_PERIODS = 12  # drawn as bars


def _is_baseline(ledger: Ledger) -> bool:
    return isinstance(ledger, Begun) and ledger.is_baseline


def scenarios(ledgers: Mapping[str, Ledger], chosen: str = "") -> Chart:
    """The first ledger is the baseline. The range is the `chosen` one's, or else that one's."""
    chosen, base = chosen or next(iter(ledgers)), next(each for each in ledgers.values() if not _is_baseline(each))
    series, scale, bounds = base.history, base.history.unit.scale, ledgers[chosen].forecast.bounds
    chart = Chart("Each scenario drawn over the baseline, with an 80% range", 330, legend="above")
    chart.layout["hovermode"] = "x unified"
    panel, x = chart.panel(x=time_axis(series), y=amount_axis(series)), dates(series.future(base.horizon))
    daily = series.season == 7

    def drawn(values: Floats) -> Floats:
        """The weekly swing of daily data would hide the differences."""
        return (centred_average(values, 7) if daily else values) * scale

    since = max(0, len(series) - (365 if daily else max(base.horizon * 3 // 4, 8)))
    if daily:
        title = f"{past_title(series)} (all lines are 7-day means)"
        panel.line(dates(series.periods[since:]), drawn(series.values[since:]), INK, title)
    else:
        panel.actuals(series, since)
    colours = dict(zip(ledgers, cycle((VIOLET, *PALETTE[1:])), strict=False))
    lower, upper = (interpolate(drawn(bounds[side])) for side in ("lower_80", "upper_80"))
    panel.band(x, lower, upper, colours[chosen], 0.2, "80% range")
    for name, ledger in ledgers.items():
        if _is_baseline(ledger):  # it leaves the actuals where its scenario began
            past = ledger.history.values[since - len(series) :]
            count = len(past) - max(int(np.argmax(np.abs(past - series.values[since:]) > 0)) - 1, 0)
            y = drawn(ledger.values[-count - ledger.horizon :])
            panel.line(dates(series.periods[-count:]) + x, y, colours[name], name, 2.5, "dash")
        else:
            panel.line(x, drawn(ledger.point), colours[name], name, 2.5)
    return chart


def so_far(amounts: pd.DataFrame, series: Series) -> Chart:
    """From `Seen.amounts`."""
    chart = Chart("The actuals since the scenario began, beside what it assumed and the baseline", 300, legend="above")
    chart.layout["hovermode"] = "x unified"
    is_few = len(amounts) <= _FEW_PERIODS
    panel = chart.panel(x={"type": "category"} if is_few else time_axis(series), y=amount_axis(series))
    drawn = (("expected", VIOLET, "Without it"), ("assumed", ORANGE, "As assumed"), ("actual", INK, "Actual"))
    for column, colour, name in drawn:
        x, y = (labels if is_few else dates)(amounts.index), amounts[column].to_numpy() * series.unit.scale
        (panel.bars if is_few else panel.line)(x, y, colour, name)
    return chart


def new_properties(opened: Sequence[Opened]) -> Chart:
    """Together, from the first one's opening or else the first forecast."""
    like = opened[0].gross
    series, periods = like.history, like.history.periods.append(like.forecast.periods)
    gross, taken = np.sum([(each.gross.values, each.taken.values) for each in opened], axis=0) * series.unit.scale
    since = min(int(np.argmax(gross > 0)), len(series))
    chart = Chart(
        "The new properties' amounts, split into what is taken from these series and the rest", 300, legend="above"
    )
    chart.layout |= {"barmode": "relative", "hovermode": "x unified"}
    panel, x = chart.panel(x=time_axis(series), y=amount_axis(series)), dates(periods[since:])
    panel.bars(x, taken[since:], ORANGE, "Taken")
    panel.bars(x, (gross - taken)[since:], BLUE, "Net" if all(each.net for each in opened) else "From elsewhere")
    return chart


def waterfall(amounts: pd.Series, series: Series, title: str, last: str = "Scenario") -> Chart:
    """`amounts` has the total after each step, from the baseline on. A row a step, so that any number can be read."""
    levels, scale, money = amounts.to_numpy(), series.unit.scale, series.unit.format
    steps, room = np.r_[levels[0], np.diff(levels), levels[-1]], max(np.ptp(levels), abs(levels[0]) * 0.01)
    chart = Chart("From the baseline's total to the scenario's, one effect at a time", max(260, 90 + 38 * len(steps)))
    x = amount_axis(series, "Total") | {
        "range": [(levels.min() - 0.6 * room) * scale, (levels.max() + 0.4 * room) * scale]
    }
    digits = max(digits_to_show(levels[0], step, 2) for step in (*steps, levels[-1] - levels[0]))
    changes = ["+" * bool(step > 0) + money(step) for step in steps[1:-1]]
    names = ["<br>".join(map(text, wrap(name, 26, max_lines=2, placeholder="…"))) for name in (*amounts.index, last)]
    y = {
        "tickvals": list(range(len(steps))),
        "ticktext": names,
        "autorange": "reversed",
        "showgrid": False,
        "zeroline": False,
    }
    chart.panel(text(title), x | {"showgrid": True}, y).add(
        "waterfall",
        steps * scale,
        list(range(len(steps))),
        orientation="h",
        measure=["absolute", *["relative"] * (len(steps) - 2), "total"],
        text=[text(each) for each in (money(levels[0], digits), *changes, money(levels[-1], digits))],
        textposition="outside",
        hoverinfo="skip",
        cliponaxis=False,
        connector={"line": {"color": INK, "width": 1}},
        increasing={"marker": {"color": BLUE}},
        decreasing={"marker": {"color": ORANGE}},
        totals={"marker": {"color": VIOLET}},
    )
    return chart


def quarters(ledger: Ledger, fiscal_start: int) -> Chart:
    series, scale = ledger.history, ledger.history.unit.scale
    found = list(totals(ledger, fiscal_start, by_quarter=series.season > 1))
    chart = Chart(
        "Each fiscal quarter's actuals to date and forecast, with its 80% range and the year before",
        300,
        legend="above",
    )
    chart.layout["barmode"] = "relative"
    x = [each.label.replace(" ", "<br>") for each in found]
    panel = chart.panel(x={"type": "category"}, y=amount_axis(series, "Total" if series.unit.adds_up else "Average"))
    actual, total, before, low, high = (
        np.reshape([(each.actual_to_date, each.total, each.year_before, *each.range_80) for each in found], (-1, 5)).T
        * scale
    )
    panel.bars(x, actual, INK, f"{past_title(series)} to date")
    panel.bars(
        x,
        total - actual,
        tint(VIOLET, 0.7),
        "Forecast, with 80% range",
        error_y={"array": high - total, "arrayminus": total - low, "color": INK},
    )
    panel.dots(x, before, ORANGE, "A year before", 9, "diamond")
    return chart
