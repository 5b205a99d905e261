"""Download buttons. Each file is made on the click, from the analysis that the page was drawn with."""

from collections.abc import Callable
from functools import partial
from mimetypes import guess_type
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import Estimate
from forecasting.estimate.exports import comparison_report, comparison_workbook
from forecasting.exports import portfolio as portfolio_files
from forecasting.exports import series as analysis_files
from forecasting.outlook import tables
from forecasting.outlook.view import Outlook
from forecasting.overview.tables import values
from forecasting.portfolio.portfolio import Portfolio
from forecasting.presenting import columns
from forecasting.presenting.csv import to_download
from forecasting.study import tables as study_tables
from forecasting.ui import state


def with_assumptions(table: Callable[[Outlook], pd.DataFrame]) -> Callable[[Analysis], pd.DataFrame]:
    return lambda analysis: tables.assuming(table, Outlook.of(analysis))


_CSV_MENU = {
    "Forecast": with_assumptions(tables.by_period),
    "Fiscal outlook": with_assumptions(tables.by_year),
    "Metrics": study_tables.metrics,
    "Model table": study_tables.sarima_models,
    "Data": values,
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


def name_of_the_work() -> str:
    """Return the analysis' name as it is listed under “Your work”, or an empty one."""
    workspace = state.workspace()
    summary = workspace.listing().get(workspace.id)
    return summary.name if summary else ""


def portfolio(shown: Portfolio) -> None:
    name = name_of_the_work()
    report, workbook = partial(portfolio_files.report, shown, name), partial(portfolio_files.workbook, shown, name)
    _button(
        "Report", report, "floorcast-estimate.html", "The estimate and each series, to read or print.", width="content"
    )
    help = "The estimate, and every forecast, outlook and scenario."
    _button("Workbook", workbook, "floorcast-estimate.xlsx", help, width="content")


def comparison(analysis: Analysis, old: Estimate, new: Estimate) -> None:
    title = portfolio_files.title_of(analysis, name_of_the_work())
    forms = (("As a report", comparison_report, "html"), ("As a workbook", comparison_workbook, "xlsx"))
    with st.popover("Comparison", icon=":material/download:", help="Both estimates, and every year's change by cause."):
        for label, write, ending in forms:
            make = partial(write, title, old, new, analysis)
            _button(label, make, f"floorcast-comparison.{ending}", "In win and tax.", type="tertiary", width="content")


def review(report: Callable[[], bytes], workbook: Callable[[], bytes]) -> None:
    with st.popover("Export", icon=":material/download:", help="This review and the finish, to send on."):
        _button(
            "Report", report, "floorcast-review.html", "One page, to read or print.", type="tertiary", width="content"
        )
        _button("Workbook", workbook, "floorcast-review.xlsx", "Every row.", type="tertiary", width="content")
