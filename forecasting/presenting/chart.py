"""A small builder for figures of one or more panels.

It collects plain dictionaries, since Plotly's own subplots and validation take longer than the statistics do.
The tests validate every chart instead.
"""

from calendar import day_abbr, month_abbr
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.presenting.colours import INK, STATUS_COLOURS, tint
from forecasting.series import Series
from forecasting.series.status import Status

Spec = dict[str, Any]

MOST_POINTS = 400  # in a small panel, which shows the latest ones
_COLUMN_GAP = 0.13  # of the width: room for an axis' labels and title
_ROW_GAP = 88  # pixels: an axis' labels and title, and the next panel's heading
_TALLEST_STACKED = 400  # pixels for one panel
_MOST_SHADES = 120


def text(users_text: str) -> str:
    """Escape a user's text, since Plotly would draw the tags and links in it."""
    return escape(users_text, quote=False)


def dates(periods: pd.PeriodIndex) -> list[str]:
    days = periods.asfreq("D", how="end" if periods.freqstr.startswith("W") else "start")
    return np.datetime_as_string(days.asi8.astype("M8[D]")).tolist()


def time_axis(series: Series) -> Spec:
    formats = {1: "%Y", 4: "%Y Q%q", 12: "%b %Y"}
    return {"type": "date", "hoverformat": formats.get(series.frequency.per_year, "%a %d %b %Y")}


def past_title(series: Series) -> str:
    return "Estimated" if series.estimated else "Actual"


def amount_axis(series: Series, title: str = "") -> Spec:
    """Describe an axis for values multiplied by the unit's scale. The measure follows the title: "Total tax"."""
    unit = series.unit
    words = f"{title} {unit.measure}" if title else unit.measure
    if unit.adds_up and not title:
        words += f" a {series.frequency.noun}"
    ticks = {"tickprefix": text(unit.prefix), "ticksuffix": unit.suffix, "exponentformat": "B"}
    return {"title": words[0].upper() + words[1:], "separatethousands": True, **ticks}


@dataclass
class Chart:
    alt: str  # what it shows, for those who cannot see it
    height: int = 400
    rows: int = 1
    columns: int = 1
    legend: Literal["above", "below"] | None = None
    traces: list[Spec] = field(default_factory=list)
    layout: Spec = field(default_factory=lambda: {"shapes": [], "annotations": []})
    _panels: int = 0

    def panel(self, title: str = "", x: Spec | None = None, y: Spec | None = None) -> "Panel":
        """Start the next panel, filling each row in turn."""
        row, column = divmod(self._panels, self.columns)
        self._panels += 1
        suffix = str(self._panels) if self._panels > 1 else ""
        left, right = _stretch(column, self.columns, _COLUMN_GAP)
        top, bottom = (1 - edge for edge in _stretch(row, self.rows, _ROW_GAP / self.height))
        for name, other, domain, spec in (
            ("x", "y", [left, right], x or {}),
            ("y", "x", [max(bottom, 0), top], y or {}),
        ):
            axis_title = {"text": spec.get("title", ""), "standoff": 12, "font": {"size": 12}}
            self.layout[f"{name}axis{suffix}"] = {
                "anchor": other + suffix,
                "domain": domain,
                "automargin": True,
                **spec,
                "title": axis_title,
            }
        panel = Panel(self, f"x{suffix}", f"y{suffix}")
        if title:
            panel.note(
                f"<b>{title}</b>", 0, 1, xref=f"{panel.x} domain", xanchor="left", yanchor="bottom", font={"size": 13}
            )
        return panel

    def stacked(self) -> "Chart":
        """Return the chart with its panels one under another, for a narrow screen."""
        if self.columns == 1:
            return self
        height, layout = self._panels * min(self.height // self.rows + 40, _TALLEST_STACKED), dict(self.layout)
        for panel in range(self._panels):
            suffix = str(panel + 1) if panel else ""
            top, bottom = (1 - edge for edge in _stretch(panel, self._panels, _ROW_GAP / height))
            for name, domain in (("xaxis", [0, 1]), ("yaxis", [max(bottom, 0), top])):
                layout[name + suffix] = layout[name + suffix] | {"domain": domain}
        return replace(self, height=height, rows=self._panels, columns=1, layout=layout)

    def figure(self, validate: bool = False) -> go.Figure:
        below = {"y": 0, "yref": "container"}
        layout = {
            "height": self.height,
            "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
            "showlegend": bool(self.legend),
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
            | (below if self.legend == "below" else {}),
            "hoverlabel": {"namelength": -1},
            "template": {},
            "meta": {"title": self.alt},  # heads the picture that is saved
        }
        spec = {"data": self.traces, "layout": layout | self.layout}
        return go.Figure(spec) if validate else _ReadyToDraw(spec)


class _ReadyToDraw(go.Figure):
    """A figure for `st.plotly_chart` alone, which validates a dictionary (4 to 35 ms) but not a figure's `to_dict`."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(layout={"template": {}})
        self._spec = spec

    def to_dict(self) -> Spec:
        return self._spec


def _stretch(index: int, count: int, gap: float) -> tuple[float, float]:
    size = (1 - gap * (count - 1)) / count
    return index * (size + gap), min(1.0, index * (size + gap) + size)


@dataclass(frozen=True)
class Panel:
    chart: Chart
    x: str
    y: str

    def add(self, kind: str, x: Any, y: Any, name: str = "", /, **spec: Any) -> None:
        """Add a trace. One without a name stays out of the legend."""
        trace = {
            "type": kind,
            "x": x,
            "y": y,
            "xaxis": self.x,
            "yaxis": self.y,
            "name": text(name),
            "showlegend": bool(name),
        }
        self.chart.traces.append(trace | spec)

    def line(
        self, x: Any, y: Any, colour: str, name: str = "", width: float = 2, dash: str = "solid", **spec: Any
    ) -> None:
        mode = "lines" if len(y) > 1 else "markers"
        self.add(
            "scatter", x, y, name, **{"mode": mode, "line": {"color": colour, "width": width, "dash": dash}, **spec}
        )

    def dots(
        self, x: Any, y: Any, colour: str, name: str = "", size: float = 7, symbol: str = "circle", **spec: Any
    ) -> None:
        self.add(
            "scatter",
            x,
            y,
            name,
            **{"mode": "markers", "marker": {"color": colour, "size": size, "symbol": symbol}, **spec},
        )

    def bars(self, x: Any, y: Any, colour: str | list[str], name: str = "", **spec: Any) -> None:
        self.add("bar", x, y, name, marker={"color": colour}, **spec)

    def band(self, x: Any, lower: Any, upper: Any, colour: str, opacity: float, name: str = "", **spec: Any) -> None:
        outline = [*x, *x[::-1]], np.concatenate([upper, lower[::-1]])
        self.line(
            *outline, colour, name, width=0, fill="toself", fillcolor=tint(colour, opacity), hoverinfo="skip", **spec
        )

    def note(self, words: str, x: Any, y: float, **spec: Any) -> None:
        where = {"x": x, "y": y, "xref": self.x, "yref": f"{self.y} domain"}
        self.chart.layout["annotations"].append({"text": words, "showarrow": False, **where, **spec})

    def shade(
        self, first: pd.Period, last: pd.Period, colour: str, opacity: float, words: str = "", height: float = 1
    ) -> None:
        """Shade the periods' points and half the way to their neighbours."""
        edges = pd.to_datetime(dates(pd.PeriodIndex([first - 1, first, last, last + 1])))
        start, end = (str(left + (right - left) / 2) for left, right in (edges[:2], edges[2:]))
        self.chart.layout["shapes"].append(
            {
                "type": "rect",
                "layer": "below",
                "line": {"width": 0},
                "fillcolor": tint(colour, opacity),
                "xref": self.x,
                "x0": start,
                "x1": end,
                "yref": f"{self.y} domain",
                "y0": 0,
                "y1": 1,
            }
        )
        if words:
            self.note(text(words), start, height, xanchor="left", yanchor="top", font={"size": 11})

    def shade_unobserved(self, series: Series, since: int = 0) -> None:
        for first, last, why in series.spans(shortest_recurring=series.frequency.per_year // 52)[-_MOST_SHADES:]:
            if series.position(last) >= since:
                self.shade(max(first, series.start + since), last, STATUS_COLOURS[why], 0.16)

    def bridge(self, series: Series, next_value: float, colour: str) -> None:
        """Join the last actual to the first forecast, so that they read as one line."""
        x = dates(pd.period_range(series.end, periods=2))
        self.line(x, np.array([series.values[-1], next_value]) * series.unit.scale, colour, hoverinfo="skip")

    def actuals(self, series: Series, since: int = 0) -> None:
        """Draw the series from position `since` on, with what is not observed shaded and marked."""
        usual = series.recurring.shut & (series.status == Status.CLOSED)  # drawn at 0, as they are forecast
        x = np.array(dates(series.periods[since:]))
        values = np.where(usual, series.amounts, series.values)[since:] * series.unit.scale
        status = np.where(usual, 0, series.status)[since:]
        self.line(
            x.tolist(), np.where(status, np.nan, values), INK, past_title(series), width=2.2 if len(x) < 400 else 1
        )
        self.shade_unobserved(series, since)
        for why, colour in STATUS_COLOURS.items():
            if (marked := status == why).any():
                self.dots(
                    x[marked].tolist(),
                    values[marked],
                    colour,
                    why.name.capitalize(),
                    symbol="square" if why == Status.MISSING else "circle-open",
                )


def season_names(series: Series, periods: pd.PeriodIndex) -> list[str]:
    """Return each period's place in the season: a month, a quarter, a weekday or a week's number."""
    match series.season:
        case 12:
            return [month_abbr[month] for month in periods.month]
        case 4:
            return [f"Q{quarter}" for quarter in periods.quarter]
        case 7:
            return [day_abbr[day] for day in periods.day_of_week]
    return [f"Week {(day + 6) // 7}" for day in periods.day_of_year]
