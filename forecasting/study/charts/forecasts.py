"""Charts of forecasts and of their errors."""

from collections.abc import Container

from forecasting.evaluation.holdout import Comparison
from forecasting.evaluation.metrics import METRICS
from forecasting.models import METHODS, STUDY_METHODS
from forecasting.models.combination import CombinationFit
from forecasting.models.lineup import title_of
from forecasting.presenting.chart import Chart, amount_axis, dates
from forecasting.presenting.colours import ACTUAL, BLUE, colour_of
from forecasting.presenting.forecast_chart import draw_ranges, over_history
from forecasting.series import Series


def whole_series(series: Series, holdout: int) -> Chart:
    chart, panel = over_history(series, "The series, with its holdout shaded", len(series), 320)
    if holdout:
        panel.shade(series.end - (holdout - 1), series.end, BLUE, 0.08, "Holdout")
    return chart


def holdout_forecasts(comparison: Comparison, with_ranges: str | None, drawn: Container[str] | None = None) -> Chart:
    """Chart the holdout. The study's methods are solid, pinned models dashed, and any beside them dotted."""
    series, holdout = comparison.series, comparison.holdout
    chart, panel = over_history(
        series, "Each method's forecast over the actual values in the holdout", holdout * 3 // 2, 440
    )
    panel.shade(series.end - (holdout - 1), series.end, BLUE, 0.05, "Holdout")
    x, has_study = dates(series.periods[-holdout:]), set(STUDY_METHODS) <= set(comparison.methods)
    for method in comparison.records:
        if drawn is None or method in drawn or method == with_ranges:
            leads = method in STUDY_METHODS or not has_study
            width, dash = (2, "solid") if leads else (1.6, "dot" if method in METHODS else "dash")
            points = comparison.points(method) * series.unit.scale
            panel.line(x, points, colour_of(method, comparison.methods), title_of(method), width, dash)
    if with_ranges in comparison.records:
        draw_ranges(panel, series, colour_of(with_ranges, comparison.methods), comparison.table_of(with_ranges))
    strong = {"line": {"color": ACTUAL, "width": 3.2}, "marker": {"size": 6}, "mode": "lines+markers", "legendrank": 1}
    chart.traces.append(chart.traces.pop(0) | strong)  # the actuals go last, so that they lie on top
    return chart


def errors_by_horizon(comparison: Comparison, metric: str) -> Chart:
    series, name = comparison.series, METRICS[metric]
    errors = comparison.by_horizon(metric) * series.unit.scale ** {"mse": 2, "rmse": 1, "mae": 1}.get(metric, 0)
    y = (
        amount_axis(series, f"{name} of")
        if metric in ("rmse", "mae")
        else {"title": f"{name} of {series.unit.measure}", "ticksuffix": "%" if "mape" in metric else ""}
    )
    chart = Chart(f"{name} of each method by horizon", 300, legend="above")
    chart.layout["hovermode"] = "x unified"
    panel = chart.panel(x={"title": f"Horizon, {series.frequency.noun}s", "tickvals": list(errors.columns)}, y=y)
    for method, row in errors.dropna(how="all").iterrows():
        panel.line(
            list(errors.columns),
            row.to_numpy(),
            colour_of(str(method), comparison.methods),
            title_of(str(method)),
            mode="lines+markers",
        )
    return chart


def members(series: Series, fit: CombinationFit, horizon: int) -> Chart:
    chart, panel = over_history(series, "Each member's forecast of the holdout, and the default's", 3 * horizon, 380)
    if (start := fit.series.end + 1) <= series.end:
        panel.shade(start, series.end, BLUE, 0.05, "Holdout")
    for part, width, dash in ((fit, 3, "solid"), *((member.fit, 1.6, "dot") for member in fit.members)):
        forecast, method = part.forecast(horizon), part.model.name if part.model else ""
        panel.line(
            dates(forecast.periods),
            forecast.point * series.unit.scale,
            colour_of(method),
            title_of(method),
            width,
            dash,
        )
    return chart
