"""Result tables as people read them. They are plain HTML, which draws in a fraction of a data grid's time."""

from collections.abc import Container

import pandas as pd
import streamlit as st

from forecasting.presenting.html import to_html
from forecasting.presenting.parts import Wide
from forecasting.presenting.readable import readable

QUIET = {"type": "tertiary", "width": "content"}  # the look of a download button under a table


def _show(table: str) -> None:
    st.html(f'<div class="results" tabindex="0">{table}</div>')


def show_text(
    cells: pd.DataFrame, alt: str, figures: Container[str] = (), caption: str = "", strong: Container[int] = ()
) -> None:
    _show(to_html(cells, figures, alt, caption, strong=strong))


def show_readable(table: pd.DataFrame, title: str, totals: int = 0) -> None:
    if not table.empty:
        _show(readable(table, title, totals))


def show_wide(table: Wide) -> None:
    show_text(table.cells, table.title, table.cells.columns[1:], table.title, table.strong)
