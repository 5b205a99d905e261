"""Follows each page of the guide, whose figures and quoted labels must all have been on the screen.

With FLOORCAST_PICTURES=1 it also takes the pictures of the guide and the README again.
"""

import io
import os
import re
from pathlib import Path

import pytest
from PIL import Image

from tests.support.grid import Grid
from tests.support.steps import select

GUIDE = Path(__file__).parents[2] / "docs" / "guide"
TAKES_PICTURES = bool(os.environ.get("FLOORCAST_PICTURES"))
FIGURE = re.compile(r"\$?\d[\d,]*(?:\.\d+)?[%KMB]|\d+[.,]\d+")


def scaled(screenshot, width):
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    return picture.resize((width, picture.height * width // picture.width), Image.Resampling.LANCZOS)


class Reader:
    """A visitor who remembers what was on the screen after each step."""

    def __init__(self, visitor, name):
        self.visitor, self.page, self.name, self.seen = visitor, visitor.page, name, ""

    def look(self):
        self.visitor.settle()
        self.seen += "\n" + self.page.locator("body").inner_text().replace("\u2060", "")

    def open(self, path):
        self.visitor.open(path)
        self.look()

    def go(self, title):
        self.visitor.go(title)
        self.look()

    def click(self, label, role="radio"):
        self.page.get_by_role(role, name=re.compile(rf"(^| ){re.escape(label)}$")).last.click()
        self.look()

    def choose(self, control, option):
        self.page.get_by_role("combobox", name=control).fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.look()

    def picture(self, height=820):
        if TAKES_PICTURES:
            self.page.mouse.move(0, 0)
            self.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
            screenshot = self.page.screenshot(clip={"x": 0, "y": 0, "width": 1440, "height": height})
            picture = scaled(screenshot, 1100).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
            picture.save(GUIDE / "pictures" / f"{self.name}.png", optimize=True)


def film_the_drag(page):
    """Drags gamma from 1.5 down to -0.3, and back to where it was."""
    handle = page.get_by_label("Box-Cox gamma")
    box, plots = handle.bounding_box(), page.locator(".figure").first.bounding_box()
    clip = {"x": plots["x"] - 8, "y": box["y"] - 16, "width": plots["width"] + 16}
    clip["height"] = plots["y"] + plots["height"] - clip["y"]

    def move_to(share):
        page.mouse.move(box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2)
        page.wait_for_timeout(300)

    start, frames = handle.evaluate("handle => handle.value / handle.max"), []
    move_to(start)
    page.mouse.down()
    for tenths in range(10, 0, -1):
        move_to(tenths / 10)
        frames.append(Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB"))
    move_to(start)
    page.mouse.up()
    palette = frames[0].quantize(48, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames + frames[-2:0:-1])
    first.save(GUIDE / "pictures" / "gamma.gif", save_all=True, append_images=others, duration=220, loop=0)


def study(reader):
    reader.open("identify?sample=chile")
    reader.picture()
    if TAKES_PICTURES:
        film_the_drag(reader.page)
        reader.look()
    reader.click("0", "button")
    reader.page.get_by_text("Study settings").click()
    reader.look()
    reader.go("Compare")


def forecast(reader):
    reader.open("forecast")
    reader.choose("Showing", "Borgata")
    reader.picture()
    reader.click("Why")
    reader.click("Fiscal outlook")


def scenario(reader):
    reader.open("whatif")
    reader.click("Measure an effect")
    reader.click("Use in a scenario", "button")
    reader.picture()


def estimate(reader):
    reader.open("estimate")
    reader.click("Tax law")
    Grid(reader.visitor, "Tax schedules").paste("\t\t8")
    reader.click("Estimate")
    reader.click("Tax")
    reader.picture()
    reader.click("Adopt", "button")
    reader.page.get_by_role("textbox", name="Its name").fill("October")
    reader.click("Adopt it", "button")
    reader.click("Tax law")
    Grid(reader.visitor, "Tax schedules").type("<ArrowDown>", "<Tab>", "Jan 2027", "<Tab>", "9\n", delay=15)
    reader.click("Revisions")


def budget(reader):
    reader.open("budget?sample=strip-and-reno")
    reader.page.get_by_role("row", name="Tables hold").get_by_role("gridcell").nth(1).click()
    reader.page.keyboard.type("14\n")
    reader.look()
    reader.picture(height=640)
    reader.click("Adopt as the budget", "button")
    reader.click("Against the outlook")


def review(reader):
    reader.open("review?sample=made-up-days")
    reader.picture()
    reader.click("Finish")


def files(reader):
    reader.open("")
    reader.visitor.upload("harbour.csv", (GUIDE / "harbour.csv").read_bytes())
    reader.look()
    select(reader.visitor, 0.2, 4, 6)
    reader.look()
    reader.click("These are its dates", "button")
    reader.click("What was read")
    reader.picture()


STEPS = {steps.__name__: steps for steps in (study, forecast, scenario, estimate, budget, review, files)}


@pytest.mark.parametrize("name", [page.stem for page in sorted(GUIDE.glob("*.md"))])
def test_what_the_guide_quotes_is_on_the_screen(visitor, name):
    reader = Reader(visitor, name)
    STEPS[name](reader)
    text = re.sub(r"```.*?```|\]\(.*?\)", "", (GUIDE / f"{name}.md").read_text("utf-8"), flags=re.DOTALL)
    figures, labels = set(FIGURE.findall(text)), re.findall(r'"(.+?)"', " ".join(text.split()))
    assert figures
    assert figures - set(FIGURE.findall(reader.seen)) == set()
    assert [label for label in labels if label not in reader.seen] == []
