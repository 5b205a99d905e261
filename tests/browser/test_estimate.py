from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from forecasting.saving import file
from tests.support.grid import Grid
from tests.support.steps import press
from tests.support.updates import at_hand, table


def test_an_estimate_is_adopted_and_its_change_downloaded_after_three_months_and_a_new_rate(visitor):
    """North wins 10M a month and South 25M, taxed at 10%. North rises to 12M, and pays 20% from May."""
    past = table(**{"North casino win": np.full(24, 10e6), "South casino win": np.full(24, 25e6)})
    main, page = visitor.page.get_by_test_id("stMain"), visitor.page
    visitor.open()
    visitor.upload("saved.json", file.dumps(at_hand(past)))
    visitor.go("Estimate")
    expect(main).to_contain_text("FY2022 win is estimated at 420.0M")
    visitor.click("Tax")
    assert "no schedule has been given" in visitor.text
    main.get_by_role("button", name="Tax law").last.click()
    Grid(visitor, "Tax schedules").paste("\t\t10")
    assert "FY2022 tax is estimated at 42.0M" in visitor.text

    main.get_by_role("radio", name="Estimate", exact=True).click()
    visitor.settle()
    press(visitor, "Adopt")
    page.get_by_role("textbox", name="Its name").fill("January conference")
    press(visitor, "Adopt it")
    assert "Last adopted: “January conference”" in visitor.text

    visitor.go("Data")
    visitor.upload(
        *table("2022-01", name="new.csv", **{"North casino win": [12e6] * 3, "South casino win": [25e6] * 3})
    )
    press(visitor, "Add to this data")
    visitor.go("Estimate")
    visitor.click("Tax law")
    law = Grid(visitor, "Tax schedules")
    law.type("<ArrowDown>", "nroth", "<Tab>", "May 2022", "<Tab>", "20\n", delay=15)
    assert "tax is estimated at 43.2M" in visitor.text  # a misspelt name does not leave its rate to apply to all
    law.type("<ArrowUp>", "north casino\n")
    visitor.click("Revisions")
    assert "up 3.6M on “January conference”, at 45.6M: new actuals +0.6M, re-forecast +0.6M, law +2.4M" in visitor.text
    expect(main.locator(".waterfalllayer .point")).to_have_count(6)

    press(visitor, "Comparison")
    sheet = pd.read_excel(BytesIO(visitor.download("As a workbook")), header=4, index_col=0, engine="openpyxl")
    assert list(sheet) == ["January conference", "New actuals", "Re-forecast", "Assumptions", "Law", "Change", "Now"]
    assert sheet.loc["Total"].tolist() == pytest.approx([42, 0.6, 0.6, 0, 2.4, 3.6, 45.6])
    assert sheet.iloc[:-1].sum().tolist() == pytest.approx(sheet.loc["Total"].tolist())
    visitor.click("Track record")
    assert "FY2022 to date" in visitor.text
