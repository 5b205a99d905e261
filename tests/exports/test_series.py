import re
from io import BytesIO, StringIO

import openpyxl
import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Scenario
from forecasting.exports.series import report, workbook
from forecasting.outlook import tables
from forecasting.outlook.view import Outlook
from forecasting.presenting.csv import to_csv
from forecasting.series.dataset import Dataset
from tests.support.made_up import seasonal_values, series


def analysis_of(name, length=60):
    return Analysis(dataset=Dataset((series(seasonal_values(length), name=name),)))


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "http://127.0.0.1:9/p"])
def test_workbook_holds_real_numbers_and_names_as_text(name):
    analysis = analysis_of(name)
    book = openpyxl.load_workbook(BytesIO(workbook(analysis)))
    assert {"Forecast", "Metrics", "SARIMA models", "Settings"} <= set(book.sheetnames)
    assert book["Forecast"]["A2"].value.startswith(f"{name} · ")
    assert book["Forecast"]["B6"].value == pytest.approx(Outlook.of(analysis).forecast.point[0])
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)


def test_workbook_of_a_series_too_short_says_why():
    book = openpyxl.load_workbook(BytesIO(workbook(analysis_of("short", 2))))
    assert "needs at least" in book["Metrics"]["A3"].value


def test_csv_defuses_formulas_and_keeps_full_precision():
    analysis = analysis_of("=1+1")
    table = pd.read_csv(StringIO(to_csv(tables.by_period(Outlook.of(analysis)))))
    assert set(table.series) == {"'=1+1"}
    assert table.forecast.tolist() == Outlook.of(analysis).forecast.point.tolist()


def test_the_report_escapes_users_text_and_needs_no_other_file():
    name = "</script><img src=x>"
    html = report(analysis_of(name).with_plan(scenarios=[Scenario(name=name)])).decode()
    body = html.partition("<body>")[2]
    assert "<img" not in body
    assert "<script src" not in body
    assert re.findall("<h2>(.*?)</h2>", body) == [
        "Summary",
        "Why",
        "Fiscal outlook",
        "Scenarios",
        "Forecast",
        "Accuracy",
        "Assumptions",
    ]
