"""Download buttons. Each file is made on the click, from the analysis that the page was drawn with."""

from collections.abc import Callable
from functools import partial
from mimetypes import guess_type
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.planning.estimate import Estimate
from forecasting.portfolio.portfolio import RollUp
from forecasting.presenting import columns
from forecasting.presenting.csv import to_download
from forecasting.reporting.exports import analysis as analysis_files
from forecasting.reporting.exports import portfolio as portfolio_files
from forecasting.reporting.tables import analysis as tables
from forecasting.study import tables as study_tables

_CSV_MENU = {
    "Forecast": tables.assuming(tables.forecast),
    "Fiscal outlook": tables.assuming(tables.outlook),
    "Metrics": study_tables.metrics,
    "Model table": study_tables.sarima_models,
    "Data": tables.data,
}


def _button(label: str, make: Callable[[], bytes | str], name: str, help: str | None, **options: Any) -> None:
    st.download_button(
        label,
        make,
        name,
        guess_type(name)[0],
        help=help,
        on_click="ignore",
        icon=":material/download:",
        **{"width": "stretch", **options},
    )


def csv_button(name: str, table: Callable[[Analysis], pd.DataFrame], analysis: Analysis, **options: Any) -> None:
    file_name = f"floorcast-{name.lower().replace(' ', '-')}.csv"
    options = {"help": "At full precision."} | options
    _button(f"{name} (CSV)", lambda: to_download(columns.or_reason(table, analysis)), file_name, **options)


def report(analysis: Analysis, **options: Any) -> None:
    _button(
        "Report",
        lambda: analysis_files.report(analysis),
        "floorcast-report.html",
        "One page that works offline and prints to PDF.",
        **options,
    )


def workbook(analysis: Analysis, **options: Any) -> None:
    _button(
        "Excel workbook",
        lambda: analysis_files.workbook(analysis),
        "floorcast.xlsx",
        "The budget, forecast, outlook, scenarios, metrics, models, data and settings.",
        **options,
    )


def everything(analysis: Analysis) -> None:
    report(analysis, type="primary")
    workbook(analysis)
    with st.popover("CSV", icon=":material/download:", width="stretch", help="One table, at full precision."):
        for name, table in _CSV_MENU.items():
            # A tooltip here would cover the entry above.
            csv_button(name, table, analysis, type="tertiary", width="content", help=None)


def portfolio(roll_up: RollUp) -> None:
    _button(
        "Report",
        lambda: portfolio_files.report(roll_up),
        "floorcast-portfolio.html",
        "The whole portfolio, to read or print.",
        width="content",
    )
    _button(
        "Workbook",
        lambda: portfolio_files.workbook(roll_up),
        "floorcast-portfolio.xlsx",
        "The estimate, and every forecast, outlook and scenario.",
        width="content",
    )


def comparison(roll_up: RollUp, old: Estimate, new: Estimate) -> None:
    with st.popover("Comparison", icon=":material/download:", help="Both estimates, and every year's change by cause."):
        for label, ending in (("As a report", "html"), ("As a workbook", "xlsx")):
            make = partial(portfolio_files.comparison, roll_up, old, new, ending)
            _button(label, make, f"floorcast-comparison.{ending}", "In win and tax.", type="tertiary", width="content")
