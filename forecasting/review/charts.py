"""A row's business and hold against their ranges, and the month in progress."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Floats
from forecasting.market.ledger import add_up
from forecasting.models.forecast import bounds_of
from forecasting.presenting.chart import Chart, amount_axis, dates, text, time_axis
from forecasting.presenting.colours import GREEN, INK, ORANGE, VIOLET, tint
from forecasting.review.chance import Luck
from forecasting.review.pace import Pace
from forecasting.review.review import Review, ReviewLine
from forecasting.series import Series
from forecasting.series.units import Kind

_DAYS_BEFORE, _PERIODS_BEFORE = 21, 12  # shown before those under review


def month(pace: Pace, budget: float | None) -> Chart:
    series, known, x = pace.ledger.history, len(pace.actual), dates(pace.days)
    scale, adds_up = series.unit.scale, series.unit.adds_up
    chart = Chart("The month's running total to its projected finish, and each day's part", 320, 1, 2, "below")
    time = time_axis(series) | {"tickformat": "%-d %b"}

    def running(values: Floats) -> Floats:
        return scale * values.cumsum(axis=-1) / (1 if adds_up else np.arange(1, len(x) + 1))

    point, since = running(pace.values), max(known - 1, 0)
    bounds = bounds_of(running(pace.paths), point)
    panel = chart.panel("Month to date", time, amount_axis(series, "Total" if adds_up else "Average"))
    panel.band(x[since:], bounds["lower_80"][since:], bounds["upper_80"][since:], VIOLET, 0.2, "80% range")
    panel.line(x[:known], point[:known], INK, "Actual", 2.5)
    panel.line(x[since:], point[since:], VIOLET, "Forecast", 2.5)
    if budget is not None:
        panel.line([x[0], x[-1]], [budget * scale] * 2, ORANGE, "Budget", dash="dash")

    panel = chart.panel("By day", time, amount_axis(series))
    colours = [INK] * known + [tint(VIOLET, 0.7)] * pace.days_left
    panel.bars(x, np.append(pace.actual, pace.values[known:]) * scale, colours)
    if budget is not None and pace.shortfall(budget) > 0:
        panel.dots(x[known:], pace.needed(budget) * scale, ORANGE, "Needed for budget", 7, "diamond")
    return chart


def _business(chart: Chart, review: Review, line: ReviewLine) -> None:
    """Draw a row's volume against its forecast. A total of unlike games shows win, as volumes make no sum."""
    length = review.look_backs[-1]
    games = {(source.keys.game, source.has_volume) for source in line.row.sources}
    measure: Kind = "volume" if line.has_volume and len(games) == 1 else review.unit.kind
    shown = length + (_DAYS_BEFORE if review.frequency.per_year > 52 else _PERIODS_BEFORE)
    periods = pd.period_range(end=review.periods[-1], periods=shown)
    reported = [source for source in line.row.sources if np.isfinite(review.takings(source, length).win).any()]
    sources = reported or line.row.sources  # as in the table, one that is late is left out on both sides
    takings = np.sum([review.takings(source, shown) for source in sources], axis=0)
    actual = Series(
        line.row.title, periods[0], takings[0 if measure == "volume" else 1], review.unit.replace(kind=measure)
    )
    panel = chart.panel(f"{text(line.row.title)}: {actual.unit.measure}", time_axis(actual), amount_axis(actual))
    x = dates(periods)
    if ledgers := [ledger for source in sources if (ledger := review.forecast(source, measure, length))]:
        whole = add_up(ledgers, review.analysis.plan.fiscal_start)
        point = whole.over(periods[-length], length)
        bounds = bounds_of(whole.paths_over(periods[-length], length), point)
        if length > 1:
            panel.band(x[-length:], bounds["lower_95"], bounds["upper_95"], VIOLET, 0.2, "Expected, 95% range")
            panel.line(x[-length:], point, VIOLET, width=1.5)
        else:
            reach = {"array": bounds["upper_95"] - point, "arrayminus": point - bounds["lower_95"], "color": VIOLET}
            panel.dots(x[-1:], point, VIOLET, "Expected, 95% range", error_y=reach)
    panel.line(x, actual.values, INK, "Actual", mode="lines+markers" if shown < 20 else "lines")


def _hold(chart: Chart, review: Review, luck: Luck) -> None:
    count, is_total = luck.run + _PERIODS_BEFORE, np.isnan(luck.usual_hold)
    periods = pd.period_range(end=review.periods[-1], periods=count * luck.block)[luck.block - 1 :: luck.block]
    usual, x = 100 * np.full(count, 1 if is_total else luck.usual_hold), dates(periods)
    title = f"Hold by {'week' if luck.block > 1 else review.frequency.noun}"
    axis = {"title": "Of the usual hold" if is_total else "Hold", "ticksuffix": "%", "hoverformat": ".2f"}
    margin = {"autorangeoptions": {"include": [usual[0] * (1 + side * luck.reach) for side in (-1.4, 1.4)]}}
    panel = chart.panel(title, {"type": "date"}, axis | margin)
    panel.band(x, usual * (1 - luck.reach), usual * (1 + luck.reach), GREEN, 0.18, "Luck, 95% range")
    panel.line(x, usual, GREEN, width=1, dash="dot", hoverinfo="skip")
    panel.line(x, usual * (1 + luck.excess[-count:]), INK, mode="lines+markers")


def of_line(review: Review, line: ReviewLine) -> Chart:
    alt = f"{line.row.title}: business against what was expected, and hold against the range of luck"
    chart = Chart(alt, 300, 1, 2 if line.luck else 1, "below")
    _business(chart, review, line)
    if line.luck:
        _hold(chart, review, line.luck)
    return chart
