"""A forecast drawn after the recent actuals, with its ranges."""

from collections.abc import Mapping

import pandas as pd

from forecasting.models.forecast import Forecast
from forecasting.models.lineup import title_of
from forecasting.presenting.chart import Chart, Panel, amount_axis, dates, time_axis
from forecasting.presenting.colours import colour_of
from forecasting.series import Series


def over_history(series: Series, alt: str, shown: int, height: int) -> tuple[Chart, Panel]:
    chart = Chart(alt, height, legend="above")
    chart.layout["hovermode"] = "x unified"
    panel = chart.panel(x=time_axis(series), y=amount_axis(series))
    panel.actuals(series, since=max(0, len(series) - max(shown, 12)))
    return chart, panel


def draw_ranges(panel: Panel, series: Series, colour: str, table: pd.DataFrame) -> None:
    x = dates(pd.PeriodIndex(table.period))
    for level, opacity in ((80, 0.22), (95, 0.13)):
        lower, upper = (table[f"{side}_{level}"].to_numpy() * series.unit.scale for side in ("lower", "upper"))
        panel.band(x, lower, upper, colour, opacity, f"{level}% range")


def outlook(
    series: Series, method: str, forecast: Forecast, height: int = 400, beside: Mapping[str, Forecast] | None = None
) -> Chart:
    """Draw recent values and the forecast. Other methods' forecasts, in `beside`, are dashed and have no ranges."""
    alt = "The recent values and the forecast, with its 80% and 95% ranges"
    chart, panel = over_history(series, alt, max(3 * len(forecast.point), 4 * series.season), height)
    panel.bridge(series, forecast.point[0], colour_of(method))
    panel.line(dates(forecast.periods), forecast.point * series.unit.scale, colour_of(method), title_of(method), 2.8)
    draw_ranges(panel, series, colour_of(method), forecast.to_frame().reset_index())
    for other, rival in (beside or {}).items():
        if other != method:
            panel.line(
                dates(rival.periods), rival.point * series.unit.scale, colour_of(other), title_of(other), 2, "dash"
            )
    return chart
