"""--output never destroys an input, and writes what its name says."""

import os
import stat
import subprocess

import numpy as np
import pandas as pd
import pytest

from forecasting.analysis.samples import open_sample
from forecasting.cli import opening
from forecasting.cli.commands import commands
from forecasting.saving import file
from tests.support.command import floorcast
from tests.support.driver import COMMAND
from tests.support.systems import posix_only

TABLE = "Month,North,South\n" + "".join(f"2020-{month:02},{100 + month},{50 + month}\n" for month in range(1, 13))
FORECAST = ("forecast", "in.csv", "--method", "naive")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(TABLE)
    return tmp_path


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(opening, "open_files", lambda **_: pytest.fail("the files were read"))


def refusal(*arguments):
    run = floorcast(*arguments)
    assert (run.status, run.output, run.errors.count("\n")) == (2, "", 1)
    return run.errors


@pytest.mark.parametrize("command", commands.commands)
@pytest.mark.parametrize("name", ["in.csv", "sub/../in.csv", pytest.param("soft.csv", marks=posix_only), "hard.csv"])
def test_an_input_is_refused_under_any_name(command, name, folder, no_work):
    (folder / "sub").mkdir()
    if name == "soft.csv":
        (folder / name).symlink_to("in.csv")
    (folder / "hard.csv").hardlink_to("in.csv")
    assert "is the input in.csv" in refusal(command, "other.csv", "in.csv", "--output", name)
    assert (folder / "in.csv").read_text() == TABLE


def test_a_saved_analysis_is_an_input_too(folder):
    (folder / "work").write_bytes(saved := file.dumps(open_sample("airline")))
    assert "is the input work" in refusal("forecast", "work", "--output", "work")
    assert (folder / "work").read_bytes() == saved


@pytest.mark.parametrize(
    ("command", "names", "cause"),
    [
        ("portfolio", ["o.csv", "./o.csv"], "twice"),
        pytest.param("portfolio", ["o.csv", "link.csv"], "twice", marks=posix_only),
        ("portfolio", ["o.csv", "o.pdf"], "writes .csv, .xlsx or .html, not .pdf"),
        ("forecast", ["o.JSON"], "not .json"),
        ("compare", ["o.html"], "writes .csv or .xlsx, not .html"),
        ("read", ["nowhere/o.csv"], "its folder does not exist"),
        ("read", ["."], "it is a folder"),
    ],
)
def test_what_cannot_be_written_is_refused_before_any_work(command, names, cause, folder, no_work):
    if "link.csv" in names:
        (folder / "link.csv").symlink_to("o.csv")
    assert cause in refusal(command, "in.csv", *(f"--output={name}" for name in names))
    assert not (folder / "o.csv").exists()


@posix_only
def test_a_link_is_written_through_and_the_mode_is_kept(folder):
    (folder / "shared.csv").touch()
    (folder / "shared.csv").chmod(0o664)
    (folder / "link.csv").symlink_to("shared.csv")
    floorcast(*FORECAST, "--output", "link.csv")
    assert (folder / "link.csv").is_symlink()
    assert (folder / "shared.csv").read_text() == floorcast(*FORECAST).output
    assert stat.S_IMODE((folder / "shared.csv").stat().st_mode) == 0o664


@posix_only
def test_a_fifo_is_written_into(folder):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        floorcast(*FORECAST, "--output", "pipe")
        assert pipe.read() == floorcast(*FORECAST).output
    assert (folder / "pipe").is_fifo()


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_can_be_named(name, folder):
    assert floorcast(*FORECAST, "--output", name).output == floorcast(*FORECAST).output != ""
    assert not (folder / "-").exists()


def test_standard_output_is_not_appended_to_an_input(folder):
    with (folder / "in.csv").open("a") as end:
        run = subprocess.run([COMMAND, *FORECAST], stdout=end, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, "Standard output is the input" in run.stderr) == (2, True)
    assert (folder / "in.csv").read_text() == TABLE


def test_each_name_gets_its_format(folder):
    names = ["o.csv", "o.txt", "o.2024-03", "o"]
    assert floorcast(*FORECAST, "--output=o.xlsx", *(f"--output={name}" for name in names)).status == 0
    printed, sheet = floorcast(*FORECAST), pd.read_excel("o.xlsx", header=4, engine="openpyxl")
    assert {(folder / name).read_text() for name in names} == {printed.output}
    assert sheet.Series.tolist() == printed.table.series.tolist()
    np.testing.assert_allclose(sheet.iloc[:, 2:7], printed.table.iloc[:, 2:7], rtol=1e-14)


def test_a_report_is_of_one_series(folder):
    assert "Choose it with --series" in refusal(*FORECAST, "--output=o.html")
    assert floorcast(*FORECAST, "--series=South", "--output=o.html").status == 0
    assert "<title>South" in (folder / "o.html").read_text("utf-8")


def test_a_run_that_fails_leaves_the_last_output(folder):
    (folder / "o.xlsx").write_text("last month's")
    assert floorcast("compare", "in.csv", "--holdout=200", "--output=o.xlsx").status == 2
    assert (folder / "o.xlsx").read_text() == "last month's"
