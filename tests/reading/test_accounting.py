"""Reports with many tables. Every figure is read rightly or listed as unused, and is never wrong."""

import os
import random
import subprocess
import sys
from calendar import month_name
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from forecasting import InputError, read
from forecasting.core.home import APP_FOLDER
from forecasting.reading import examine, limits
from forecasting.reading.accounting import unused
from forecasting.reading.options import ReadOptions
from tests.support.files import drawn_pdf, html, load, notes, pdf, text_file, values, xlsx, zipped
from tests.support.reports import FILES


@pytest.mark.parametrize(
    ("file", "name", "period", "value"),
    [
        ("month-centred-over-three-columns.pdf", "AMOUNT WAGERED / Alder", "2025-01", 1_050_000),
        ("month-centred-over-three-columns.pdf", "AMOUNT WAGERED / Alder", "2025-06", 1_000_000),
        ("later-table-takes-earlier-years.csv", "Avalon", "2012", 5000),
        ("later-table-takes-earlier-years.csv", "Avalon", "2023", 6221),
        ("accounting-minus-at-left.pdf", "Birch", "2025-03", -512_222),
        ("format-shows-thousands.xlsx", "Win ($000)", "2022-01", 1000.0005),
        ("column-under-centred-title-lost.pdf", "Online / Gross revenue / Birch", "2025-03", 450_000),
        ("column-under-centred-title-lost.pdf", "Retail / Gross revenue / Cedar", "2025-03", 10_000),
        ("summary-hides-monthly-pages.pdf", "Alder / Revenue", "2025-03", 477_627),
        ("two-blocks-same-operator.pdf", "Online / Gross revenue / Alder Ace", "2025-03", 900_000),
        ("two-blocks-same-operator.pdf", "Retail / Gross revenue / Alder Ace", "2025-03", 10_000),
        ("wrapped-heading-cut.pdf", "GROSS REVENUE / Dune Harbor Point Lodge & Hotel", "2025-03", 4_000_000),
        ("venues-*.csv", "Birch Diner 97002 / Win", "2021", 45_955),
        ("venues-*.csv", "Birch Diner 97002 / Win", "2024", 43_332),
        ("month-and-year-set-apart.pdf", "Gross revenue", "2025-01", 90_000),
        ("year-as-day-range.csv", "North", "2020", 107),
        ("year-on-some-months.csv", "Win", "2024-03", 114),
        ("dot-thousands-900-beside-1.070.tsv", "Win", "2023-01", 1070),
    ],
)
def test_files_that_are_easy_to_misread(file, name, period, value):
    dataset = read(*sorted(FILES.glob(file)))
    assert (values(dataset)[name][period], notes(dataset)) == (value, [])


@pytest.mark.parametrize(
    ("file", "cause"), [("month-against-last-year.pdf", "one month"), ("thirteen-four-week-periods.csv", "four weeks")]
)
def test_what_is_no_series_of_months_is_refused(file, cause):
    with pytest.raises(InputError, match=cause):
        read(FILES / file)


def test_a_running_total_alone_is_differenced():
    own = np.arange(11_000.0, 13_800, 100)
    months = pd.period_range("2021-09", periods=len(own), freq="M")
    running = pd.Series(own).groupby(months.asfreq("Y-JUN")).cumsum()
    win = load(text_file([["Month", "Win to date"], *zip(months, running, strict=True)]))["Win"]
    assert (str(win.start), win.values.tolist()) == ("2021-10", own[1:].tolist())


def test_a_label_that_the_file_gives_whole_is_kept_and_a_unit_may_be_left_out():
    rows = [[f"{name} / coin_in", f"2024-0{month}", 5] for name in ("Alder", "Birch") for month in (1, 2)]
    assert list(load(text_file([["series", "period", "value"], *rows]))) == ["Alder / coin_in", "Birch / coin_in"]
    dataset = load("Month,Slot win (CLP millions)\n2024-01,5\n2024-02,6")
    assert dataset.select(["slot win"]) == [dataset["Slot win (CLP millions)"]]


def test_unused_figures_are_counted_and_placed_and_the_verdict_claims_no_more():
    monthly = [["Month", "Win"], ["2024-01", 1101], ["2024-02", 1202], ["Total", 2303]]
    other = [["Casino", "Area", "Staff"], ["Alder", 30_000, 410], ["Birch", 20_000, 320]]
    dataset = load(xlsx(Win=monthly, Sites=other))
    assert notes(dataset) == ["file1: 2 of 6 figures were read. The others are in rows 2 to 3 of sheet Sites."]
    assert notes(dataset, "checked") == ["file1: The part that was read matches its own totals (1 checked)."]


@pytest.mark.parametrize(
    "content",
    [
        ",Jan 2024,Feb 2024\nAlder,1101,1202\n\nSites\nCasino,Area,Staff\nBirch,30000,410\nCedar,20000,320",
        "Month,Alder,,Casino,Area,Staff\n2024-01,1101,,Birch,30000,410\n2024-02,1202,,Cedar,20000,320",
        "January 2024\nCasino,Win\nAlder,1101\nFebruary 2024\nCasino,Win\nAlder,1202\n"
        "FY 2023\nCasino,Win,Drop\nAlder,9000,91000\nBirch,8000,81000",
    ],
    ids=["below", "beside", "under a year"],
)
def test_a_date_is_not_borrowed_from_another_table(content):
    dataset = load(content)
    assert values(dataset) == {"Alder": {"2024-01": 1101, "2024-02": 1202}}
    assert "2 of 6 figures were read" in notes(dataset)[0]


def test_a_file_does_not_revise_itself():
    first, second = (
        [["Month", "Win"], *([f"2023-{month:02}", size] for month in months)]
        for months, size in ((range(1, 7), 50), (range(6, 13), 60))
    )
    dataset = load(text_file([*first, [], *second]))
    assert ("2023-06" in values(dataset)["Win"], notes(dataset, "revision")) == (False, [])
    assert "60 here and 50 in file1, cell B7" in notes(dataset)[0]


class Truth(NamedTuple):
    """What a made-up figure is. Every figure of a report differs from all the others."""

    period: str  # empty in a table for no period
    words: tuple[str, ...]  # its casino, its measure and its table's channel


CASINOS = ["Alder Bay", "Birch Lane Casino", "Cedar Falls Resort Hotel", "Dune", "Elm Street Casino"]
MEASURES = ["Gross revenue", "Amount wagered", "Tax paid"]


def made_up_tables(chance):
    """Tables as a title, a line of spanning headings, headings and rows; and the truth about each figure."""
    truths = {}

    def figure(period, *words):
        value = 1000 * chance.randrange(200, 900_000) + len(truths)
        truths[value] = Truth(str(period), words)
        return value

    def spelt(month):
        return f"{month_name[month.month]} {month.year}"

    months = pd.period_range(pd.Period("2019-01") + chance.randrange(60), periods=chance.randint(3, 5))
    casinos, measures = chance.sample(CASINOS, chance.randint(2, 4)), MEASURES[: chance.randint(2, 3)]
    layout, tables = chance.choice(["down", "across", "centred", "by month"]), []
    for channel in chance.sample(["Online", "Retail"], chance.randint(1, 2)):
        for measure in measures if layout in ("down", "across") else ():
            rows = [[spelt(month), *(figure(month, name, measure, channel) for name in casinos)] for month in months]
            head, *rows = [["", *casinos], *rows] if layout == "down" else zip(["", *casinos], *rows, strict=True)
            tables.append((f"{channel} {measure}", [], head, rows))
        if layout == "centred":
            over = [
                "",
                *(spelt(month) if at == len(measures) // 3 else "" for month in months for at in range(len(measures))),
            ]
            rows = [
                [name, *(figure(month, name, measure, channel) for month in months for measure in measures)]
                for name in casinos
            ]
            tables.append((channel, over, ["", *measures * len(months)], rows))
        for month in months if layout == "by month" else ():
            rows = [[measure, *(figure(month, name, measure, channel) for name in casinos)] for measure in measures]
            tables.append((f"{channel} - {spelt(month)}", [], ["", *casinos], rows))
    for title in chance.sample(
        [f"Licensed sites, FY {months[0].year}", f"Totals for {months[0].year - 1}"], chance.randint(0, 2)
    ):
        headings = ["Floor area", "Staff", "Parking", "Rooms"][: chance.randint(2, 4)]
        rows = [[name, *(figure("") for _ in headings)] for name in casinos]
        tables.insert(chance.randint(0, len(tables)), (title, [], ["Casino", *headings], rows))
    return tables, truths


def printed(tables, chance):
    """Titles and headings are centred, and a heading wraps a word or two to the line."""
    pages, y = [[]], 20
    for title, over, head, rows in tables:
        if pages[-1] and chance.random() < 0.5:
            pages, y = [*pages, []], 20
        centres = [70, *(220 + 100 * at for at in range(len(head) - 1))]
        cells = [(title, (20 + centres[-1] + 36) / 2 - 3 * len(title), y)]
        cells += [(text, centres[at] - 3 * len(text), y + 24) for at, text in enumerate(over) if text]
        for text, centre in zip(head, centres, strict=True):
            lines = (
                text.replace("Casino", "\nCasino")
                .replace(" Res", "\nRes")
                .replace("t w", "t\nw")
                .replace("s r", "s\nr")
            )
            lines = [line.strip() for line in lines.split("\n") if line.strip()]
            cells += [(line, centre - 3 * len(line), y + 44 + 12 * at) for at, line in enumerate(lines)]
        for y, (label, *figures) in zip(range(y + 76, 2000, 18), rows, strict=False):  # noqa: B020
            cells += [
                (label, 20, y),
                *(
                    (f"{value:,}", x + 36 - 6 * len(f"{value:,}"), y)
                    for value, x in zip(figures, centres[1:], strict=True)
                ),
            ]
        pages[-1] += cells
        y += 40
    return drawn_pdf(*pages)


@pytest.mark.parametrize("seed", range(int(os.environ.get("FLOORCAST_FUZZ_ROUNDS", 48))))
def test_every_figure_of_a_report_is_right_or_unused(seed):
    chance = random.Random(seed)
    tables, truths = made_up_tables(chance)
    parts = [[[title], *filter(None, [over]), list(head), *map(list, rows), []] for title, over, head, rows in tables]
    rows = [row for part in parts for row in part]
    writers = [
        lambda: text_file(rows),
        lambda: xlsx(Sheet1=rows),
        lambda: b"</table>".join(map(html, parts)),
        lambda: printed(tables, chance),
    ]
    reading = examine([("report", writers[seed % 4]())], ReadOptions())
    found = [(value, name, period) for name, own in values(reading.dataset).items() for period, value in own.items()]
    for value, name, period in found:
        truth = truths[value]
        is_told_apart = {word for other in truths.values() for word in other.words if word in name} <= set(truth.words)
        assert (period, truth.words[:1] and truth.words[0] in name, is_told_apart) == (truth.period, True, True), name
    owners = {(name, truths[value].words) for value, name, _ in found}
    assert len(owners) == len({name for name, _ in owners})
    left = [
        value for sheet in reading.sheets for value in sheet.grid.numbers["point"][sheet.grid.codes[unused(sheet.grid)]]
    ]
    assert sorted([*left, *(value for value, _, _ in found)]) == sorted(truths)
    assert 2 * len(found) >= sum(bool(truth.period) for truth in truths.values())


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_a_pdf_that_inflates_is_refused_and_the_reader_lives():
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**31,) * 2); "
        "from forecasting.reading import limits; limits.MAX_PARSER_BYTES = 200 * 2**20; "
        "from forecasting.cli.commands import main; main()"
    )
    command = [sys.executable, "-c", code, "read", FILES / "pdf-inflates-to-100MB-of-rules.pdf"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=APP_FOLDER)
    assert (run.returncode, "the limit of 200 MB of memory" in run.stderr) == (2, True), run.stderr


def test_time_and_cells_are_bounded(monkeypatch):
    rows = [["Month", "Slow"], ["2024-01", 1], ["2024-02", 2]]
    monkeypatch.setattr(limits, "MAX_PARSER_SECONDS", 0)
    with pytest.raises(InputError, match="limit of 0 seconds"):
        load(pdf(rows * 500))
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="Together, the files take more than the limit of 10 cells"):
        load(zipped({f"{at}.csv": text_file(rows) for at in range(3)}))


def test_published_reports_of_many_tables(more_reports):
    expected = pd.read_csv(more_reports / "expected.csv", dtype={"period": str})
    datasets = {name: read(more_reports / name) for name in expected.files.unique()}
    assert len(datasets) == 3
    for row in expected.itertuples():
        named = [own for name, own in values(datasets[row.files]).items() if row.name in name.lower()]
        spans = [(min(own), max(own)) for own in named if own.get(row.period) == pytest.approx(row.value, abs=0.01)]
        assert spans, row
        assert pd.isna(row.first) or (row.first, row.last) in spans, row
    iowa = datasets["iowa-fy2022.pdf"]
    assert iowa[iowa.default[0]].values.sum() == pytest.approx(1_766_238_893, rel=1e-6)  # its months differ by $130
    wins = [iowa[series.name] for series in iowa.series if series.unit.kind == "win" and series.keys.role == "plain"]
    assert (len(wins), len({win.keys.property for win in wins})) == (38, 19)
    assert sum(win.values[-1] for win in wins) == pytest.approx(138_186_507, abs=38)
    assert {win.volume.name.split(" / ")[0] for win in wins} == {"SLOT COIN IN", "TABLE DROP"}
    assert notes(iowa) == ["iowa-fy2022.pdf: 23,280 of 25,220 figures were read. The others are on pages 1 to 8."]
    assert {series.frequency.name for series in datasets["massachusetts.pdf"].series} == {"monthly"}
