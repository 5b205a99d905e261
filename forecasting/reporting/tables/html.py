"""A table of text as HTML, for the pages and the report. Every cell is escaped."""

from collections.abc import Container, Iterable
from html import escape

import pandas as pd

BEST = "★ "  # a figure that starts with it is drawn in bold


def to_html(cells: pd.DataFrame, figures: Container[str], alt: str = "") -> str:
    """`figures` names the columns that are set to the right."""
    is_figure = [name in figures for name in cells.columns]

    def cell(tag: str, text: str, figure: bool) -> str:
        kind = "number best" if figure and text.startswith(BEST) else "number" if figure else "words"
        return f'<{tag} class="{kind}">{escape(text)}</{tag}>'

    def row(tag: str, values: Iterable[object]) -> str:
        written = (cell(tag, str(value), figure) for value, figure in zip(values, is_figure, strict=True))
        return f"<tr>{''.join(written)}</tr>"

    body = "".join(row("td", values) for values in cells.to_numpy())
    return f'<table aria-label="{escape(alt)}"><thead>{row("th", cells.columns)}</thead><tbody>{body}</tbody></table>'
