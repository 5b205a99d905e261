from playwright.sync_api import expect

from forecasting.saving import file
from tests.support.steps import press
from tests.support.updates import WIN, at_hand, table


def test_a_monthly_update_is_one_click_and_every_series_forecast_is_kept(visitor):
    saved = file.dumps(at_hand(table(Slots=WIN[:24], Tables=2 * WIN[:24])))
    given = [("saved.json", saved), table("2022-01", name="january.csv", Slots=[1240], Tables=[2480])]
    visitor.open()
    visitor.page.locator("input[type=file]").first.set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in given]
    )
    main = visitor.page.get_by_test_id("stMain")
    expect(main).to_contain_text("adds 1 month (2022-01) to 2 series")
    press(visitor, "Add to this data")
    expect(main).to_contain_text("January 2022: 3.72K of win")
    assert visitor.page.url.split("?")[0].endswith("/review")

    visitor.go("Data")
    assert "to 2022-01" in visitor.text
    visitor.click("What was read")
    visitor.page.get_by_test_id("stDataFrame").nth(1).click(position={"x": 16, "y": 88})  # under the cells
    expect(main.locator("h3").first).to_have_text("Tables")
    visitor.go("Forecast")
    visitor.click("Against the earlier forecast")
    assert "20 too low" in visitor.text
    assert "never recomputed" in visitor.text


def test_a_wrong_file_is_shown_first_and_can_be_undone(visitor):
    visitor.open()
    visitor.upload(*table(name="rivers.csv", Win=WIN))
    right = visitor.page.locator("[data-testid=stMain] h5").inner_text()
    visitor.upload(*table(name="harbour.csv", Win=3 * WIN))
    assert "disagree throughout: 36 values differ" in visitor.text
    press(visitor, "Use its figures anyway")
    assert "46.6K" in visitor.text
    press(visitor, "Undo: Added harbour.csv")
    assert "15.5K" in right
    assert right in visitor.text


def test_an_upload_error_stays_on_the_data_page_until_dismissed(visitor):
    visitor.open()
    visitor.upload("letter.csv", b"Dear colleague")
    visitor.go("Identify")
    assert "letter.csv" not in visitor.text
    visitor.go("Data")
    assert "letter.csv has no figures" in visitor.text
    press(visitor, "Dismiss")
    assert "letter.csv" not in visitor.text
