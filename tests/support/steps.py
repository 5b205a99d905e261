"""Steps that several browser tests take."""

from tests.support.files import text_file
from tests.support.made_up import seasonal

ROW, HEADER = 28, 35  # pixels


def select(visitor, across, first_row, last_row):
    """Drag down the cells at a share of the grid's width. Rows count from 1."""
    grid = visitor.page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    box, mouse, requested = grid.bounding_box(), visitor.page.mouse, visitor.runs.requested
    x = box["x"] + across * box["width"]
    mouse.move(x, box["y"] + HEADER + ROW * (first_row - 0.5))
    mouse.down()
    mouse.move(x, box["y"] + HEADER + ROW * (last_row - 0.5), steps=4)
    mouse.up()
    visitor.runs.wait_for_request(after=requested)
    visitor.settle()


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name).filter(visible=True).first


def press(visitor, name):
    button(visitor, name).click()
    visitor.settle()


def reload(visitor):
    visitor.open(visitor.page.url.removeprefix(f"{visitor.address}/"))


def upload_of(name, seed=0):
    return text_file([["Month", name], *seasonal(seed=seed, growth=0.01).to_frame()[["period", "value"]].to_numpy()])
