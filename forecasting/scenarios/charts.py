"""Charts of scenarios."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from forecasting.core.arrays import Floats, interpolate
from forecasting.presenting.chart import Chart, amount_axis, dates, past_title, time_axis
from forecasting.presenting.colours import BLUE, INK, ORANGE, PALETTE, VIOLET
from forecasting.scenarios.comparing import Course
from forecasting.scenarios.tracking import Opened, Seen
from forecasting.series import Series
from forecasting.series.periods import labels
from forecasting.structural.seasonal import centred_average

_FEW_PERIODS = 12  # drawn as bars


def _is_what_would_have_been(course: Course) -> bool:
    return course.is_rewound and course.ledger is course.without


def scenarios(courses: Sequence[Course], chosen: str = "") -> Chart:
    """Draw every course, with the range of the `chosen` one or else of the first baseline."""
    base = next(course.ledger for course in courses if not _is_what_would_have_been(course))
    ranged = next((course for course in courses if course.name == chosen), courses[0])
    series, scale, bounds = base.history, base.history.unit.scale, ranged.ledger.forecast.bounds
    chart = Chart("Each scenario drawn over the baseline, with an 80% range", 330, legend="above")
    chart.layout["hovermode"] = "x unified"
    panel, x = chart.panel(x=time_axis(series), y=amount_axis(series)), dates(series.future(base.horizon))
    daily = series.season == 7

    def drawn(values: Floats) -> Floats:
        """Return the values to draw, without the weekly swing of daily data, which would hide the differences."""
        return (centred_average(values, 7) if daily else values) * scale

    since = max(0, len(series) - (365 if daily else max(base.horizon * 3 // 4, 8)))
    if daily:
        title = f"{past_title(series)} (all lines are 7-day means)"
        panel.line(dates(series.periods[since:]), drawn(series.values[since:]), INK, title)
    else:
        panel.actuals(series, since)
    colours = dict(zip((course.name for course in courses), cycle((VIOLET, *PALETTE[1:])), strict=False))
    lower, upper = (interpolate(drawn(bounds[side])) for side in ("lower_80", "upper_80"))
    panel.band(dates(ranged.ledger.forecast.periods), lower, upper, colours[ranged.name], 0.2, "80% range")
    for course in courses:
        if _is_what_would_have_been(course):  # it leaves the actuals where its scenario began
            past = course.ledger.over(series.start + since, len(series) - since)
            count = len(past) - max(int(np.argmax(np.abs(past - series.values[since:]) > 0)) - 1, 0)
            y = drawn(course.ledger.over(series.end + 1 - count, count + base.horizon))
            panel.line(dates(series.periods[-count:]) + x, y, colours[course.name], course.name, 2.5, "dash")
        else:
            if not daily:
                panel.bridge(series, course.ledger.over(*base.ahead)[0], colours[course.name])
            panel.line(x, drawn(course.ledger.over(*base.ahead)), colours[course.name], course.name, 2.5)
    return chart


def so_far(seen: Seen) -> Chart:
    amounts = seen.amounts
    series = Series(seen.name, amounts.index[0], amounts.actual.to_numpy(), seen.unit)
    chart = Chart("The actuals since the scenario began, beside what it assumed and the baseline", 300, legend="above")
    chart.layout["hovermode"] = "x unified"
    is_few = len(amounts) <= _FEW_PERIODS
    panel = chart.panel(x={"type": "category"} if is_few else time_axis(series), y=amount_axis(series))
    drawn = (("expected", VIOLET, "Without it"), ("assumed", ORANGE, "As assumed"), ("actual", INK, "Actual"))
    for column, colour, name in drawn[1:] if seen.is_new else drawn:
        x, y = (labels if is_few else dates)(amounts.index), amounts[column].to_numpy() * series.unit.scale
        (panel.bars if is_few else panel.line)(x, y, colour, name)
    return chart


def new_properties(opened: Sequence[Opened]) -> Chart:
    """Draw the new properties together, from the first opening or else the first forecast."""
    like = opened[0].gross
    series, periods = like.history, like.history.periods.append(like.forecast.periods)
    gross, taken = np.sum([(new.gross.values, new.taken.values) for new in opened], axis=0) * series.unit.scale
    since = min(int(np.argmax(gross > 0)), len(series))
    chart = Chart(
        "The new properties' amounts, split into what is taken from these series and the rest", 300, legend="above"
    )
    chart.layout |= {"barmode": "relative", "hovermode": "x unified"}
    panel, x = chart.panel(x=time_axis(series), y=amount_axis(series)), dates(periods[since:])
    panel.bars(x, taken[since:], ORANGE, "Taken")
    panel.bars(x, (gross - taken)[since:], BLUE, "Net" if all(new.net for new in opened) else "From elsewhere")
    return chart
