"""A table of text as HTML, for the pages and the report. Every cell is escaped."""

from collections.abc import Container, Iterable
from html import escape

import pandas as pd

BEST = "★ "  # a figure that starts with it is drawn in bold


def to_html(
    cells: pd.DataFrame,
    figures: Container[str],
    alt: str = "",
    caption: str = "",
    totals: int = 0,
    strong: Container[int] = (),
) -> str:
    """Write a table as HTML, with the columns named in `figures` set to the right. The last rows may be `totals`."""
    is_figure = [name in figures for name in cells.columns]

    def cell(tag: str, text: str, figure: bool) -> str:
        kind = "number best" if figure and text.startswith(BEST) else "number" if figure else "words"
        return f'<{tag} class="{kind}">{escape(text)}</{tag}>'

    def row(tag: str, values: Iterable[object], is_strong: bool = False) -> str:
        written = (cell(tag, str(value), figure) for value, figure in zip(values, is_figure, strict=True))
        return ('<tr class="strong">' if is_strong else "<tr>") + "".join(written) + "</tr>"

    rows = [row("td", values, position in strong) for position, values in enumerate(cells.to_numpy())]
    parts = {
        "caption": escape(caption),
        "thead": row("th", cells.columns),
        "tbody": "".join(rows[: len(rows) - totals]),
        "tfoot": "".join(rows[len(rows) - totals :]),
    }
    content = "".join(f"<{tag}>{part}</{tag}>" for tag, part in parts.items() if part)
    return f'<table aria-label="{escape(alt)}">{content}</table>'
