from io import BytesIO

import pandas as pd
import pytest
from playwright.sync_api import expect

from forecasting.analysis import Analysis
from forecasting.analysis.settings import SarimaSettings, Tuning
from forecasting.identification.view import View
from forecasting.outlook.view import Outlook
from forecasting.study import methods
from forecasting.study import results as study_results
from tests.support.driver import Visitor
from tests.support.files import load
from tests.support.steps import upload_of


def test_upload_tune_compare_download(visitor):
    visitor.open("compare")  # a deep link to a cold server
    assert "Atlantic City" in visitor.text
    visitor.go("Data")
    visitor.upload("coin.csv", upload_of("Coin-in"))
    visitor.go("Identify")
    visitor.click("0.33")
    visitor.page.get_by_role("radiogroup", name="Trend, d", exact=True).get_by_text("2").click()
    visitor.settle()
    tuning = Tuning(sarima=SarimaSettings(gamma=0.33, d=2, seasonal_d=1))
    expected = Analysis(dataset=load(upload_of("Coin-in")), own_tuning=tuning)
    drawn = [
        float(bar.split(": ")[1]) for bar in visitor.page.locator("svg[aria-label^='ACF'] rect").all_text_contents()
    ]
    view = View(methods.identified(expected), methods.choice(expected))
    assert drawn == pytest.approx(view.correlogram.acf.tolist(), abs=1e-3)

    visitor.go("Compare")
    visitor.page.get_by_role("radio", name="Holdout").click()
    visitor.settle()
    expect(visitor.page.get_by_role("table").first).to_contain_text(
        f"{study_results.comparison(expected).by_horizon('mape').loc['sarima', 3]:.2f}%"
    )
    visitor.click("One step ahead")
    metrics = pd.read_csv(BytesIO(visitor.download("Metrics (CSV)")))
    assert set(metrics.series) == {"Coin-in"}
    one_step = expected.replace(tuning=tuning.replace(one_step=True))
    assert metrics.mse.tolist() == pytest.approx(study_results.comparison(one_step).metrics.mse.tolist())

    visitor.go("Forecast")
    forecast = pd.read_excel(BytesIO(visitor.download("Excel workbook")), "Forecast", header=4, engine="openpyxl")
    assert forecast["Forecast volume"].tolist()[:-1] == pytest.approx(Outlook.of(expected).forecast.point.tolist())


def test_two_visitors_with_files_of_one_name_see_only_their_own(browser, visitor):
    other = Visitor(browser, visitor.address)
    for seed, tab in enumerate((visitor, other)):
        tab.open()
        tab.upload("win.csv", upload_of("Win", seed))
    for seed, tab in enumerate((visitor, other)):
        tab.go("Forecast")
        expected = Outlook.of(Analysis(dataset=load(upload_of("Win", seed)))).forecast.point
        tab.click("CSV")
        assert pd.read_csv(BytesIO(tab.download("Forecast (CSV)"))).forecast.tolist() == pytest.approx(
            expected.tolist()
        )


def test_names_stay_text(visitor):
    name = "![x](/p.png) <a href=/q>y</a> www.example.test http://localhost/r a@b.test $1$ :smile: =1+1"
    visitor.open()
    visitor.upload("`a`.csv", upload_of(name) + b"2018-01,[z](/s)\n")
    assert "“[z](/s)” is not a number" in visitor.text
    for title in ("Data", "Identify", "Models", "Compare", "Forecast", "What-if", "Advisor"):
        visitor.go(title)
        assert name in visitor.text
        assert not visitor.page.locator(
            "[data-testid=stMain] :is(a[href]:not([data-testid=stPageLink-NavLink]), img, .katex)"
        ).count()


def test_a_broken_file_loses_nothing(visitor):
    visitor.open()
    visitor.upload("good.csv", upload_of("Drop"))
    visitor.upload("bad.csv", b"Dear colleague")
    assert "bad.csv has no figures" in visitor.text
    assert visitor.text.startswith("Drop")


def test_a_regulators_workbook(visitor, regulator_files):
    visitor.open()
    visitor.upload("saratoga.xls", (regulator_files / "new-york-saratoga.xls").read_bytes())
    assert visitor.text.startswith("Net Win")
    visitor.click("What was read")
    expect(visitor.page.get_by_test_id("stDataFrame").filter(has_text="2004-01").first).to_be_attached()


def test_an_upload_is_still_offered_after_a_look_at_a_sample_and_a_reload(visitor):
    def choose(title):
        visitor.page.get_by_role("combobox", name="Data").click()
        visitor.page.get_by_role("option", name=title).click()
        visitor.settle()

    visitor.open()
    visitor.upload("win.csv", upload_of("My win"))
    for sample in ("Macau", "Atlantic City"):
        choose(sample)
        visitor.open(visitor.page.url.removeprefix(f"{visitor.address}/"))
        assert visitor.text.startswith(sample)
    choose("Yours: win")
    assert visitor.text.startswith("My win")
