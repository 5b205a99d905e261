"""A self-contained HTML report that works offline and prints cleanly. All text is escaped on the way in."""

from collections.abc import Callable, Iterable
from datetime import date
from html import escape
from typing import TypeAlias

import pandas as pd
from plotly.offline import get_plotlyjs

from forecasting.core.errors import InputError
from forecasting.reporting.charts.chart import Chart
from forecasting.reporting.tables.columns import in_unit
from forecasting.reporting.tables.readable import readable
from forecasting.series.units import Unit

Part: TypeAlias = str | Chart | pd.DataFrame
Section = tuple[str, Callable[[], Iterable[Part]]]
_WIDTH = 700  # pixels; fits A4 and Letter
_STYLE = f"""
body {{ font: 14px/1.5 system-ui, sans-serif; color: #1d2433; background: #fff; width: {_WIDTH}px; margin: 2rem auto; }}
h1 {{ margin-bottom: 0; }} h1 + p {{ margin-top: 0; color: #66758c; }}
h2 {{ border-bottom: 2px solid #2f80d0; margin-top: 1.8rem; break-after: avoid; }}
section:first-of-type p {{ font-size: 16px; }}
table {{ border-collapse: collapse; width: 100%; margin: 1rem 0; font-size: 12px; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 3px 8px; border-bottom: 1px solid #dde2ea; text-align: left; overflow-wrap: break-word; }}
th {{ background: #f1f4f8; }} .number {{ text-align: right; }}
figure {{ margin: 0; }} figure, tr, table:not(:has(tr:nth-child(26))) {{ break-inside: avoid; }}
@page {{ margin: 14mm 10mm; }} @media print {{ body {{ margin: 0 auto; }} }}
"""


def _html(part: Part, unit: Unit) -> str:
    if isinstance(part, Chart):
        figure = part.figure(validate=True).update_layout(template="plotly_white", width=_WIDTH, font_size=11)
        drawn = figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
        return f'<figure role="img" aria-label="{escape(part.alt)}">{drawn}</figure>'
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    return "" if part.empty else readable(part if "unit" in part else in_unit(part, unit), "")


def to_report(title: str, unit: Unit, sections: Iterable[Section]) -> bytes:
    """A section that cannot be finished ends with the reason; one with nothing in it is left out."""
    body = []
    for heading, parts in sections:
        content = ""
        try:
            for part in parts():
                content += _html(part, unit)
        except InputError as error:
            content += _html(str(error), unit)
        body += [f"<section><h2>{escape(heading)}</h2>{content}</section>"] * bool(content)
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script></head><body><h1>{escape(title)}</h1>"
        f"<p>Floorcast report, {date.today()}</p>{''.join(body)}</body></html>"
    ).encode()
