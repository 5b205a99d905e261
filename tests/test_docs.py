"""The docs' links lead somewhere, and their examples run. tests/browser/test_guide.py follows the guide's steps."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from forecasting.cli.commands import commands
from tests.support.command import floorcast

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [*sorted(DOCS.rglob("*.md")), ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "data" / "README.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Each link within the repository, as its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken, "\n".join(broken)


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links(page) if target != page.resolve()}
    assert not {path.resolve() for path in DOCS.rglob("*.*") if not path.name.startswith(".")} - linked


def test_the_pages_that_the_code_names_exist():
    sources = [*(ROOT / "forecasting").rglob("*.py"), *(ROOT / "benchmarks").glob("*.py")]
    named = {path for source in sources for path in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8"))}
    assert named
    assert not [path for path in named if not (ROOT / path).exists()]


def test_the_reference_lists_every_command():
    first_cells = re.findall(r"^\| (.+?) \|", (DOCS / "reference" / "commands.md").read_text("utf-8"), re.MULTILINE)
    assert set(commands.commands) <= set(re.findall(r"`(\w+)`", " ".join(first_cells)))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A folder with the samples, in which an example may write."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.stem)
def test_the_commands_run(page, checkout):
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "floorcast"
        run = floorcast(*arguments)
        assert run.status == 0, run.errors
        assert Path(arguments[-1]).stat().st_size if "--output" in arguments else len(run.table)


def test_the_python_example_runs(checkout):
    (example,) = blocks(DOCS / "reference" / "python.md", "python")
    names = {}
    exec(example, names)
    projection, market = names["projection"], names["Total"]()
    assert projection.ledger(market).point.sum() < projection.baseline.ledger(market).point.sum()
