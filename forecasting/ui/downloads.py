"""Download buttons. Each file is made on the click, from the analysis that the page was drawn with."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.exports import tables
from forecasting.exports.csv import to_csv
from forecasting.exports.workbook import analysis_workbook


def csv_button(name: str, table: Callable[[Analysis], pd.DataFrame], analysis: Analysis, stretch: bool = False) -> None:
    st.download_button(
        f"{name} (CSV)",
        lambda: to_csv(tables.or_reason(table, analysis)),
        f"floorcast-{name.lower().replace(' ', '-')}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        width="stretch" if stretch else "content",
        help="At full precision.",
    )


def everything(analysis: Analysis) -> None:
    st.download_button(
        "Excel workbook",
        lambda: analysis_workbook(analysis),
        "floorcast.xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        on_click="ignore",
        icon=":material/download:",
        type="primary",
        width="stretch",
        help="The forecast, metrics, model tables, data and settings.",
    )
    for name, table in (
        ("Forecast", tables.forecast),
        ("Metrics", tables.metrics),
        ("Model table", tables.sarima_models),
    ):
        csv_button(name, table, analysis, stretch=True)
