"""A restart, a failing network, a second tab and a slow phone."""

from playwright.sync_api import expect

from tests.support.driver import Visitor, free_port, serve
from tests.support.grid import Grid
from tests.support.relay import relay
from tests.support.steps import button, press, reload

EDITING = "?sample=airline&view=Edit+values"


def values(visitor):
    return Grid(visitor, "Values and statuses")


def banner(visitor):
    return visitor.page.locator(".connection")


def wait_until_back(visitor):
    expect(banner(visitor)).to_be_empty()
    expect(visitor.page.locator(".sent")).to_have_count(0)
    visitor.faults.clear()  # the browser logs each failed attempt to connect
    visitor.settle()


def test_typing_outlives_a_restart_and_the_first_click_after_it_counts(browser, tmp_path):
    port = free_port()
    with serve(tmp_path, port) as (address, _):
        typing, idle = Visitor(browser, address), Visitor(browser, address)
        typing.open(EDITING)
        grid = values(typing)
        grid.type("2,600\n999\n")
        press(typing, "Undo")
        idle.open(EDITING)
        idle.click("Study settings")
        grid.table.locator("input").focus()
    expect(banner(typing)).to_contain_text("The connection is lost")
    typing.page.keyboard.type("2,602\n")
    with serve(tmp_path, port):
        wait_until_back(typing)
        reload(typing)
        assert values(typing).marked("typed") == ["2,600", "2,602"]  # and not what was undone
        wait_until_back(idle)
        press(idle, "Undo")
        expect(idle.page.get_by_label("Study settings", exact=True)).not_to_be_checked()


def test_cells_typed_into_a_dead_connection_are_sent_again_or_named(browser, address):
    with relay(address) as network:
        visitor = Visitor(browser, network.address)
        visitor.open(EDITING)

        def type_unheard(text):
            values(visitor)
            network.is_up = False
            visitor.page.keyboard.type(text)
            network.hang_up()
            expect(banner(visitor)).to_contain_text("The connection is lost")
            network.is_up = True

        type_unheard("2,600\n2,601\n")
        wait_until_back(visitor)
        assert values(visitor).marked("typed") == ["2,600", "2,601"]

        network.is_up = False
        button(visitor, "Remove my changes").click()
        network.hang_up()
        network.is_up = True
        expect(banner(visitor)).to_contain_text("Check that it is shown")

        visitor.page.on("dialog", lambda warning: warning.accept())
        saved = visitor.page.url.removeprefix(f"{network.address}/")
        for text, then in (("2,602\n", saved), ("2,603\n", "?sample=macau")):
            type_unheard(text)
            visitor.page.goto(f"{network.address}/{then}")
            visitor.page.wait_for_selector("[data-testid=stMain] h3")
            if then == saved:
                expect(visitor.page.locator(".typed")).to_have_text(["2,600", "2,601", "2,602"])
        expect(visitor.page.get_by_text("2,603” in Values and statuses")).to_be_visible()


def test_two_tabs_keep_each_others_cells(browser, visitor):
    visitor.open(EDITING)
    values(visitor).type("2,600\n")
    other = Visitor(browser, visitor.address, beside=visitor)
    other.open("?data_view=Edit+values")
    values(visitor).type("2,601\n")
    values(other).type("<ArrowDown>", "2,602\n")
    values(visitor).type("<ArrowDown>", "2,603\n")
    reload(other)
    assert values(other).marked("typed") == values(visitor).marked("typed") == ["2,600", "2,601", "2,602", "2,603"]


def test_thirty_reloads_on_a_slow_phone_add_no_version(browser, address):
    """Under load a control's script can arrive after the run that sent its value. The first reloads make it so."""
    phone, late = Visitor(browser, address, viewport={"width": 390, "height": 844}), []
    phone.open(EDITING)
    values(phone).type("2,600\n")
    phone.click("History")
    last = button(phone, "Undo").text_content()
    phone.page.route("**/static/js/{Checkbox,Selectbox,NumberInput}*", lambda request: late.append(request))
    for number in range(30):
        if number == 2:
            phone.page.unroute_all()
        phone.page.reload()
        phone.page.get_by_role("radio", name=("Edit values", "What was read")[number % 2]).click()
        if number < 2:
            phone.page.wait_for_selector("[data-test-script-state=notRunning]")
            assert late
            while late:
                late.pop().continue_()
            phone.settle()
            phone.click("History")
        phone.settle()
        assert button(phone, "Undo").text_content() == last
