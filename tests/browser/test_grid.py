"""Typing, pasting and double clicks, with no pause for the server."""

import pytest
from playwright.sync_api import expect

from tests.support.grid import Grid


@pytest.fixture
def values(visitor):
    visitor.open("?sample=airline&view=Edit+values")
    return Grid(visitor, "Values and statuses")


def test_ten_cells_are_typed_without_the_mouse(visitor, values):
    typed = [f"2,{600 + month}" for month in range(10)]
    values.type("".join(f"{text}\n" for text in typed), delay=4)  # so that answers arrive in the middle of cells
    wanted = [[f"1961-{month:02}", text, "observed"] for month, text in enumerate(typed, 1)]
    assert [row for row in values.rows if row[0] > "1961" and row[1]] == wanted
    assert values.marked("typed") == typed
    assert "12 months to 1961-10" in visitor.text

    values.type("<ArrowUp>", "<Delete>", "<ArrowUp>", "999", "<Escape>", "<Tab>", "c\n", "<ArrowUp>", "<ArrowUp>")
    values.type("<F2>", ".5\n")
    assert [row for row in values.rows if "1961-08" <= row[0] <= "1961-10"] == [
        ["1961-08", "2,607.5", "observed"],
        ["1961-09", "2,608", "closed"],
        ["1961-10", "", ""],
    ]


def test_a_pasted_block_keeps_all_but_the_cell_at_fault(visitor, values):
    values.paste("2,600\tobserved\r\n<b>n</b>\t\r\n2.7M\tpartial\r\n")
    assert (values.marked("typed"), values.marked("refused")) == (
        ["2,600", "observed", "2,700", "partial"],
        ["<b>n</b>"],
    )
    expect(visitor.page.get_by_text("(1961-02, Volume, thousands): “<b>n</b>” is not an amount")).to_be_visible()
    visitor.page.locator(".st-key-undoing button:visible").first.click()  # one undo takes back the whole block
    values.settle()
    assert values.marked("typed") == values.marked("refused") == []


def test_ctrl_z_takes_back_one_entry_at_a_time(values):
    values.type("2,600\n2,601\n2,602\n", "<Control+z>", "<Control+z>", "<Control+Shift+Z>", "99", "<Control+z>")
    assert values.marked("typed") == ["2,600", "2,601"]
    values.type("x\n", "<Control+z>")
    assert (values.marked("typed"), values.marked("refused")) == (["2,600", "2,601"], [])


def test_brackets_and_groups_stay_in_the_rows_they_were_typed_in(visitor):
    visitor.open("whatif")
    visitor.click("Tax")
    visitor.click("Tax law, on Estimate")
    law = Grid(visitor, "Tax schedules")
    law.type("Caesars\nBorgata\n", "<Control+ArrowUp>", "<ArrowRight>", "<ArrowRight>", "40\n20%\n", delay=15)
    law.type("<ArrowUp>", "<ArrowRight>", "30% above 5M\n", delay=15)
    typed = [["Caesars", "", "40", ""], ["Borgata", "", "20", "30% above 5,000,000"], ["", "", "", ""]]
    assert [row[:4] for row in law.rows[:3]] == typed
    assert not law.marked("refused")

    visitor.page.get_by_role("radio", name="Estimate", exact=True).click()
    visitor.click("Series and groups")
    visitor.click("Put series in groups")
    sources = Grid(visitor, "Sources")
    sources.type(*["<ArrowRight>"] * 5, "Marina\nBoardwalk\nWrong", "<Escape>", "marina \n", delay=15)
    assert [row[7] for row in sources.rows[1:5]] == ["Marina", "Boardwalk", "Marina", ""]


def test_a_double_click_acts_once(visitor):
    def double_click(target):
        target.click()
        visitor.settle()  # the worst case: the page is redrawn between the two clicks
        visitor.page.mouse.down(click_count=2)
        visitor.page.mouse.up(click_count=2)
        visitor.settle()

    def button(name):
        return visitor.page.get_by_role("button", name=name).first

    visitor.open("whatif")
    double_click(button("A recession"))
    visitor.click("Edit")
    double_click(button("New scenario"))
    assert ("Scenario 1" in visitor.text, "Scenario 2" in visitor.text) == (True, False)
    double_click(button("Delete scenario"))
    expect(visitor.page.locator("h5")).to_contain_text("“A recession” costs")
    assert "Scenario 1" not in visitor.page.locator(".results").inner_text()

    visitor.page.keyboard.press("Escape")
    visitor.open("?sample=airline&view=Events")
    visitor.click("Add an event")
    for name in ("Flood", "Fire"):
        visitor.page.get_by_role("textbox", name="Name", exact=True).fill(name)
        double_click(visitor.page.get_by_test_id("stFormSubmitButton").get_by_role("button").first)
    visitor.page.keyboard.press("Escape")
    events = Grid(visitor, "Events")
    assert [row[0] for row in events.rows if row[4] == "yours"] == ["Flood", "Fire"]
    double_click(events.table.get_by_role("row").filter(has_text="Flood").get_by_text("Delete"))
    assert [row[0] for row in events.rows if row[4] == "yours"] == ["Fire"]
