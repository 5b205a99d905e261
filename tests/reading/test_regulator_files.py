"""Real files, which are not in the repository. Their folder has expected.csv, with values that must come out."""

import pandas as pd

from forecasting import read
from tests.support.command import floorcast


def test_expected_values(regulator_files):
    for row in pd.read_csv(regulator_files / "expected.csv", dtype={"period": str}).itertuples():
        table = floorcast("read", *(regulator_files / name for name in row.files.split())).table
        holders = table.series[(table.period == row.period) & ((table.value - row.value).abs() < 0.01)]
        spans = {tuple(table.period[table.series == name].iloc[[0, -1]]) for name in holders}
        assert spans, row
        assert pd.isna(row.first) or (row.first, row.last) in spans, row


def test_shapes(regulator_files):
    closure = read(regulator_files / "new-york-casinos.xlsx")["Table Game Drop"].to_frame().set_index("period")
    assert set(closure.status["2020-04":"2020-08"]) == {"missing"}
    weekly = read(regulator_files / "west-virginia-weekly-fy22.xlsx")
    assert {series.frequency.name for series in weekly.values()} == {"weekly"}
    assert len({name.split(" / ")[0] for name in weekly}) == 6
    both = read(*sorted(regulator_files.glob("pennsylvania-*.csv")))
    assert both["Total / Wagers"].observed_count == 24
    assert len({name.split(" / ")[0] for name in read(regulator_files / "connecticut-sports.csv")}) == 3


def test_a_one_month_report_says_so(regulator_files):
    run = floorcast("read", regulator_files / "indiana-one-month.xlsx")
    assert (run.status, "one month" in run.errors) == (2, True)


def test_printed_totals_match(regulator_files):
    for path in (path for start in ("new-york", "penn", "west", "miss") for path in regulator_files.glob(f"{start}*")):
        dataset = read(path)
        assert [note.text[:7] for note in dataset.notes if "totals" in note.text and "report" in note.text] == [
            "Matches"
        ], path
        assert min(series.end.year for series in dataset.values()) > 2000
