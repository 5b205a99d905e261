"""Time and memory of the reader on large made-up files, and on any files given as arguments."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.command import parser, sized
from benchmarks.common import report
from tests.support.files import drawn_pdf, placed, spaced_lines

MEASURE = """
import os, sys
from forecasting import InputError, read
start = sum(os.times()[:4])  # with the process that parses a PDF
try:
    outcome = f"{len(read(sys.argv[1])):,} series"
except InputError:
    outcome = "refused"
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{outcome};{sum(os.times()[:4]) - start:.2f} s;{int(peak) >> 10} MB")
"""


def made_up_files(folder):
    days = sized(1000, 30)
    for count in sized((250, 1000), (3,)):
        values = np.random.default_rng(0).lognormal(9, 1, (days, count)).round(2)
        wide = pd.DataFrame(
            values, pd.date_range("2021-01-01", periods=days, name="day"), [f"Machine {n}" for n in range(count)]
        )
        long = wide.rename_axis(columns="machine").stack().rename("win").reset_index()
        long.to_csv(folder / f"{len(long)}-rows.csv", index=False)
    wide.to_csv(folder / f"{count}-columns.csv")
    long.assign(win=long.win.map("${:,.2f}".format), day=long.day.dt.strftime("%m/%d/%Y")).to_csv(
        folder / f"{len(long)}-rows-formatted.csv", index=False
    )
    long.to_excel(folder / f"{len(long)}-rows.xlsx", index=False, engine="xlsxwriter")
    count = sized(20_000, 5)
    months = pd.period_range("2021-01", periods=36, freq="M", name="month")
    values = np.random.default_rng(0).lognormal(9, 1, (len(months), count)).round(2)
    many = pd.DataFrame(values, months, [f"Machine {n}" for n in range(count)])
    many.to_csv(folder / f"{count}-series-wide.csv")
    many.rename_axis(columns="machine").stack().rename("win").to_csv(folder / f"{count}-series-long.csv")
    for pages in sized((10, 200), (1,)):
        figures = np.random.default_rng(0).integers(10**6, 10**8, (pages * 45, 8))
        dates = pd.date_range("2000-01-01", periods=len(figures)).strftime("%Y-%m-%d")
        rows = [[day, *map("${:,}".format, row)] for day, row in zip(dates, figures, strict=True)]
        head, *lines = spaced_lines([["Day", *(f"Casino {letter}" for letter in "ABCDEFGH")], *rows])
        printed = (placed([head, *lines[top : top + 45]]) for top in range(0, len(lines), 45))
        (folder / f"{pages}-pages.pdf").write_bytes(drawn_pdf(*printed))
    return sorted(folder.iterdir())


if __name__ == "__main__":
    command = parser(__doc__)
    command.add_argument("files", nargs="*", type=Path)
    given = command.parse_args().files
    with tempfile.TemporaryDirectory() as scratch:
        paths = [*given, *made_up_files(Path(scratch))]
        runs = [subprocess.check_output([sys.executable, "-c", MEASURE, path], text=True).strip() for path in paths]
    report(
        ["File", "Result", "CPU time", "Peak memory"],
        [(path.name, *run.split(";")) for path, run in zip(paths, runs, strict=True)],
    )
