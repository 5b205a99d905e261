"""A self-contained HTML report that works offline and prints cleanly. All text is escaped on the way in."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import TypeAlias

import pandas as pd
from plotly.offline import get_plotlyjs

from forecasting.core.errors import InputError
from forecasting.presenting.chart import Chart
from forecasting.presenting.html import to_html
from forecasting.presenting.parts import Code, Table, Wide, statement, today
from forecasting.presenting.readable import readable
from forecasting.series.periods import label

Part: TypeAlias = str | list[str] | Chart | Table | Wide | Code
Sections = Mapping[str, Callable[[], Iterable[Part]]]
_WIDTH = 700  # pixels; fits A4 and Letter
_STYLE = f"""
body {{ font: 14px/1.5 system-ui, sans-serif; color: #1d2433; background: #fff; width: {_WIDTH}px; margin: 2rem auto; }}
h1 {{ margin-bottom: 0; line-height: 1.2; }} h1 + p {{ margin-top: 0.3rem; color: #55637a; }}
h1, h2 {{ color: #1f3a5f; }} h2 {{ border-bottom: 2px solid #1f3a5f; margin-top: 1.8rem; break-after: avoid; }}
section:first-of-type > p:not(.note) {{ font-size: 16px; }}
section:first-of-type > h2 + p:not(.note) {{ font-size: 18px; font-weight: 600; }}
ul {{ background: #fdf6e6; border-left: 3px solid #e69f00; padding: 0.5rem 0.8rem 0.5rem 1.8rem; }}
table {{ border-collapse: collapse; width: 100%; margin: 1rem 0; font-size: 12px; font-variant-numeric: tabular-nums; }}
caption {{ text-align: left; font-weight: 600; padding-bottom: 4px; break-after: avoid; }}
th, td {{ padding: 3px 8px; border-bottom: 1px solid #dde2ea; text-align: left; overflow-wrap: break-word; }}
th, tfoot {{ background: #f1f4f8; font-weight: 700; }} tfoot {{ display: table-row-group; }}
.number {{ text-align: right; }} td.number {{ white-space: nowrap; }} td:first-child {{ min-width: 8rem; }}
.note {{ font-size: 12px; color: #55637a; margin-top: -0.6rem; break-before: avoid; }}
figure {{ margin: 0; }} figure, p, ul, tr, table:not(:has(tr:nth-child(26))) {{ break-inside: avoid; }}
.wide table {{ font-size: 10px; }} .wide :is(th, td) {{ padding: 3px; min-width: 0; }} .strong {{ font-weight: 700; }}
pre {{ background: #f1f4f8; padding: 0.6rem; font-size: 11px; white-space: pre-wrap; break-inside: avoid; }}
h2 + p, p:not(.note):has(+ .wide) {{ break-after: avoid; }}
section:first-of-type > .wide:first-of-type table {{ break-inside: auto; }}
@page {{ margin: 14mm 10mm; }} @media print {{ body {{ margin: 0 auto; print-color-adjust: exact; }} }}
"""


def _html(part: Part) -> str:
    if isinstance(part, Chart):
        figure = part.figure(validate=True).update_layout(template="plotly_white", width=_WIDTH, font_size=11)
        drawn = figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
        return f'<figure role="img" aria-label="{escape(part.alt)}">{drawn}</figure>'
    if isinstance(part, Table):
        notes = "".join(f'<p class="note">{escape(statement(note))}</p>' for note in part.notes if note)
        return "" if part.rows.empty else readable(part.rows, part.title, part.totals) + notes
    if isinstance(part, Wide):
        table = to_html(part.cells, part.cells.columns[1:], part.title, part.title, strong=part.strong)
        return f'<div class="wide">{table}</div><p class="note">{escape(" ".join(part.notes))}</p>'
    if isinstance(part, Code):
        return f"<pre>{escape(part.text)}</pre>"
    if isinstance(part, list):
        return f"<ul>{''.join(f'<li>{escape(statement(item))}</li>' for item in part)}</ul>" if part else ""
    return f"<p>{escape(statement(part))}</p>" if part else ""


def to_report(title: str, last: pd.Period, sections: Sections, style: str = "") -> bytes:
    """Write a report as HTML. A section that fails ends with the reason, and an empty one is left out."""
    body = []
    for heading, parts in sections.items():
        content = ""
        try:
            for part in parts():
                content += _html(part)
        except InputError as error:
            content += _html(str(error))
        if content:
            body.append(f"<section><h2>{escape(heading)}</h2>{content}</section>")
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_STYLE}{style}</style><script>{get_plotlyjs()}</script></head><body><h1>{escape(title)}</h1>"
        f"<p>From data to {label(last)} · {today()}</p>{''.join(body)}</body></html>"
    ).encode()
