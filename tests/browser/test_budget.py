import json
from urllib.parse import urlencode

from playwright.sync_api import expect


def test_only_a_hold_is_typed_on_the_sheet_and_it_is_adopted(visitor):
    settings = json.dumps({"version": 2, "method": "seasonal_naive"})
    visitor.open("forecast?" + urlencode({"sample": "strip-and-reno", "settings": settings, "forecast_view": "Budget"}))
    page = visitor.page
    volume, hold, win = (page.get_by_role("row").nth(row).get_by_role("gridcell").nth(1) for row in (1, 2, 3))
    before = volume.inner_text()
    for cell in (volume, hold):
        cell.click()
        page.keyboard.type("10\n")
    visitor.settle()
    assert (volume.inner_text(), hold.inner_text()) == (before, "10.00")
    assert abs(float(win.inner_text()) - float(before.replace(",", "")) / 10) < 0.2
    visitor.click("Adopt as the budget")
    expect(page.get_by_role("button", name="Adopted").last).to_be_disabled()
    assert "The budget is" in visitor.text
