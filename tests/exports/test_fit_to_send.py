"""Each export, opened as its reader would, shows the pages' figures under the pages' labels."""

import codecs
import json
import re
from dataclasses import replace
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import streamlit

from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Effect, Scenario
from forecasting.analysis.settings import STUDY
from forecasting.core.home import APP_FOLDER
from forecasting.estimate.estimating import estimate
from forecasting.exports import portfolio as portfolio_files
from forecasting.exports import series as analysis_files
from forecasting.outlook.view import Outlook
from forecasting.portfolio.charts import small_multiples
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.presenting import workbook
from forecasting.presenting.columns import in_unit
from forecasting.presenting.parts import Table, today
from forecasting.presenting.readable import readable
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from forecasting.series.units import Unit
from forecasting.study import results
from tests.support.app import checked, tables, visit
from tests.support.command import floorcast
from tests.support.made_up import LAW, seasonal_values, series
from tests.support.shown import SIZES, number, opened, sentence

MEASURES = ["series", "win", "tax"]
FIGURE = re.compile(r"[+-]?(?:\$|MOP )?[\d,]+\.?(\d*)([KMBT]?)%?")


def planned(analysis, measure):
    start = (analysis.series.end + 2).start_time.date()
    effects = [Effect(name="Rival", start=start, size=-2), Effect(name="Tower", start=start, size=1.7)]
    return analysis.replace(method="theta").with_plan(
        law=LAW, measure=measure, scenarios=[Scenario(name="Both", effects=effects)]
    )


def text_rows(html):
    return [
        [unescape(cell) for cell in re.findall("<t[hd] [^>]*>(.*?)</t[hd]>", row)]
        for row in re.split("<tr[^>]*>", html)[1:]
    ]


def label(html):
    return unescape(re.search("<caption>.* · (.*?)</caption>", html)[1])


def read(cell):
    """The amount that Excel shows, by the cell's format."""
    code = cell.number_format.split(";")[0]
    return cell.value * (100 if code.endswith("%") else SIZES[re.search('(?:"([KMB])")?$', code)[1] or ""])


def assert_reads_as(cell, text):
    figure = FIGURE.fullmatch(text)
    if isinstance(cell.value, str | None):
        assert (cell.value or "") == text.replace("n/a", "")
        return
    assert read(cell) == pytest.approx(number(text), abs=0.51 * SIZES[figure[2]] / 10 ** len(figure[1]))
    assert all((sign in text) == (sign in cell.number_format) for sign in ("$", "MOP", "%")), (text, cell.number_format)


class Exports:
    """The workbook and the report. Each sheet must be checked against something."""

    def __init__(self, book, report):
        self.book = openpyxl.load_workbook(BytesIO(book))
        self.charts = [name for name in ZipFile(BytesIO(book)).namelist() if name.startswith("xl/charts/chart")]
        self.report = report.decode().partition("<body>")[2]
        self.prose = unescape(re.sub("<figure.*?</figure>|<[^>]*>", " ", self.report, flags=re.S))
        self.unchecked = set(self.book.sheetnames)

    def sheet(self, name, expected_label=None):
        self.unchecked.discard(name)
        sheet = self.book[name]
        assert sheet["A1"].value
        assert sheet["A2"].value.endswith(today())
        assert expected_label is None or f" · {expected_label}" in sheet["A2"].value
        headings, *rows = sheet.iter_rows(min_row=5)
        return [{head.value: cell for head, cell in zip(headings, row, strict=True) if head.value} for row in rows]

    def assert_shows(self, name, drawn):
        """The sheet starts with the page's table. The report has it too."""
        (headings, *rows), saved = text_rows(drawn), self.sheet(name, label(drawn))
        assert 0 < len(rows) <= len(saved)
        for row, cells in zip(rows, saved, strict=False):
            assert list(cells) == headings
            for text, cell in zip(row, cells.values(), strict=True):
                assert_reads_as(cell, text)
        printed = re.findall("<caption>[^<]* · .*?</table>", self.report)
        assert any(
            text_rows(table)[: len(rows) + 1] == [headings, *rows] and label(table) == label(drawn) for table in printed
        )

    def assert_says(self, words):
        assert words.removeprefix("##### ") in self.prose
        assert any(words.removeprefix("##### ") in (sheet["A3"].value or "") for sheet in self.book)

    def assert_estimate_comes_first(self, drawn):
        (headings, *rows), saved = text_rows(drawn), self.sheet(self.book.sheetnames[0], label(drawn))
        across = [text_rows(table) for table in re.findall("<caption>Revenue estimate · .*?</table>", self.report)]
        first, *further = across[: len(across) // 2]  # the rest are of the other measure
        for table in further:
            first = [row + more[1:] for row, more in zip(first, table, strict=True)]
        assert first == [headings, *rows]
        for row, cells in zip(rows, saved, strict=True):
            name, *figures = (cell for cell in cells.values() if cell.value is not None)
            texts = [bound for text in row[1:] if text for bound in text.split(" to ")]
            assert name.value == row[0]
            for cell, text in zip(figures, texts, strict=True):
                assert_reads_as(cell, text)
        (other,) = (name for name in self.book.sheetnames if name.startswith("Estimate of"))
        assert [row["Source"].value for row in self.sheet(other)] == [row[0] for row in rows]
        assert self.sheet("Tax schedules")[0]["Terms"].value == "5%, 10% above 1,000,000, 22% above 3,000,000"

    def assert_scenarios_agree(self, drawn, measure):
        self.assert_shows("Scenarios", drawn)
        totals = {
            (row["Fiscal year"].value, row["Scenario"].value): read(row["Total"]) for row in self.sheet("Scenarios")
        }
        steps, year = self.sheet("Waterfall", label(drawn)), max(year for year, _ in totals)
        first, *rest = (row for row in steps if row["Fiscal year"].value == year)
        assert [row["Step"].value for row in rest] == ["Rival", "Tower"]
        assert read(first["Total"]) == pytest.approx(totals[year, "Baseline"])
        assert read(first["Total"]) + sum(read(row["Change"]) for row in rest) == pytest.approx(totals[year, "Both"])
        (cost,) = (row for row in self.sheet("Scenario costs") if row["Fiscal year"].value == year)
        assert read(cost[measure.capitalize()]) == pytest.approx(totals[year, "Both"] - totals[year, "Baseline"])
        assert '"type":"waterfall"' in self.report
        assert f"Total {measure}" in self.report
        in_year = [
            read(row[f"Forecast {measure}"])
            for row in self.sheet("Scenarios by period", label(drawn))
            if row["Scenario"].value == "Both" and f"{year - 1}-07" <= row["Period"].value <= f"{year}-06"
        ]
        assert sum(in_year) == pytest.approx(totals[year, "Both"])
        assert [row["Assumption"].value for row in self.sheet("Scenario assumptions")] == ["Rival", "Tower"]

    def assert_fit_to_send(self, assumed):
        for assumption, row in zip(assumed, self.sheet("Assumptions") if assumed else [], strict=True):
            assert str(assumption).startswith(row["Assumption"].value)
            assert row["Assumption"].value in self.prose
        assert {row["Setting"].value: row["Value"].value for row in self.sheet("Settings")}[
            "Forecast method"
        ] == "Theta"
        assert not self.unchecked
        assert self.charts
        assert not re.search(r"\de\+\d|What-if|\bpage\b|Choose|Click|\.csv|\bsma\b|\bnan\b", self.prose)


@pytest.fixture
def downloads(monkeypatch):
    makers, button = {}, streamlit.download_button

    def recording(label, make, *rest, **options):
        makers[label] = make
        return button(label, make, *rest, **options)

    monkeypatch.setattr(streamlit, "download_button", recording)
    return makers


def view(app, page, name):
    return checked(app.segmented_control(key=f"{page}_view").set_value(name).run())


def lines(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_scaled_samples_exports_show_what_its_pages_do(measure, downloads):
    analysis = planned(open_sample("macau"), measure).replace(study=STUDY)
    app, word = opened(analysis, "forecast"), measure.replace("series", "win")
    files = Exports(downloads["Excel workbook"](), downloads["Report"]())
    assert label(tables(app)[-1]) == "Win, MOP"
    files.assert_shows("Forecast", tables(app)[-1])
    files.assert_says(sentence(app))
    *months, total = (read(row["Forecast win"]) for row in files.sheet("Forecast", "Win, MOP millions"))
    assert total == pytest.approx(sum(months))
    summary = files.sheet("Summary", "Win, MOP millions")
    assert [read(row["Forecast win"]) for row in summary[-12:]] == months
    assert read(summary[-13]["Actual"]) == read(files.sheet("Data", "Win, MOP millions")[-1]["Win"]) > 1e10

    saved = pd.read_csv(BytesIO(downloads["Forecast (CSV)"]()))
    assert (set(saved.measure), set(saved.unit)) == ({"win"}, {"MOP millions"})
    np.testing.assert_allclose(saved.forecast * 1e6, months)

    years, quarters = tables(view(app, "forecast", "Fiscal outlook"))
    files.assert_shows("Outlook", years)
    files.assert_shows("Quarters", quarters)
    files.assert_says(sentence(app))

    drawn = tables(visit(app, "whatif"))[0]
    assert label(drawn) == f"{word.capitalize()}, MOP"
    assert lines(app)["layout"]["yaxis"]["title"]["text"] == f"{word.capitalize()} a month"
    files.assert_says(sentence(app))
    files.assert_scenarios_agree(drawn, word)
    if measure == "tax":
        taxed = files.sheet("Outlook in tax", "Tax, MOP millions")
        assert_reads_as(taxed[0]["Total"], text_rows(drawn)[1][2])

    checked(
        view(visit(app, "compare"), "compare", "Holdout").selectbox(key="compare tuning.metric").set_value("mae").run()
    )
    errors = iter(files.sheet("Metrics", label(tables(app)[0])))
    for method, *by_horizon in text_rows(tables(app)[0])[1:]:
        for text, row in zip(by_horizon, errors, strict=False):
            assert row["Method"].value == method
            assert_reads_as(row["MAE"], text.removeprefix("★ "))
    forecasts = [row for row in files.sheet("Holdout forecasts", "Win, MOP millions") if row["Method"].value == method]
    mae = np.mean([abs(read(scored["Actual"]) - read(scored["Forecast win"])) for scored in forecasts])
    assert mae == pytest.approx(read(row["MAE"]))
    assert files.sheet("Methods")[-1]["Method"].value == method

    headings, *rows = text_rows(tables(view(app, "compare", "Rolling backtest"))[0])
    for row, cells in zip(rows, files.sheet("Backtest", "Win, %"), strict=True):
        for heading, text in zip(headings, row, strict=True):
            assert_reads_as(cells[heading], text)

    statistics = {row[0]: row[1] for row in text_rows(tables(visit(app, "models"))[0])}
    (aic,) = (list(row.values())[1] for row in files.sheet("SARIMA models") if row["Statistic"].value == "AIC")
    assert_reads_as(aic, statistics["AIC"])
    files.assert_fit_to_send(Outlook.of(analysis).assumptions(word))


def finished(app, downloads):
    downloads.clear()
    while "Workbook" not in downloads:
        checked(app.run())
    return Exports(downloads["Workbook"](), downloads["Report"]())


def with_slots_volume_in_view(measure):
    sample = open_sample("strip-and-reno")
    volume = next(column.name for column in sample.dataset.series if column.unit.kind == "volume")
    return planned(sample.replace(selection=volume), measure)


@pytest.mark.parametrize("measure", ["series", "tax"])
def test_the_estimates_exports_have_its_pages_one_official_figure_and_its_title(measure, downloads):
    analysis = with_slots_volume_in_view(measure).with_setting("plan.layout.title", "Spring <estimate>")
    app = opened(analysis.replace(plan=analysis.plan.with_official("Both")), "estimate")
    files = finished(app, downloads)
    files.assert_says(sentence(app))
    files.assert_estimate_comes_first(tables(app)[0])
    assert "<h1>Spring &lt;estimate&gt;</h1>" in files.report
    assert files.book["Estimate"]["A2"].value.startswith("Spring <estimate>")
    year, official = re.search(r"(FY\d+) \w+ is estimated at (\S+)M", sentence(app)).groups()
    stated = re.findall(rf"{year} \w+ (?:is estimated at|should total) (\$[\d,.]+[MB])", files.prose)
    in_its_measure = [figure for figure in stated if number(figure) == pytest.approx(number(f"{official}M"), rel=5e-3)]
    assert (len(stated), len(in_its_measure)) == (
        3,
        2,
    )  # page one and the summary; and the other measure
    (total, *_) = (row for row in files.sheet("Outlook") if row["Series"].value == PORTFOLIO_TOTAL)
    assert read(total["Total"]) == pytest.approx(number(f"{official}M"), abs=5e4)
    for assumption in estimate(app.session_state.analysis).assumptions:
        assert str(assumption).partition(". ")[0] in files.prose


@pytest.mark.parametrize("measure", [*MEASURES, "volume"])
def test_a_portfolios_exports_show_what_its_page_does(measure, downloads, tmp_path):
    analysis, word = with_slots_volume_in_view(measure), measure.replace("series", "volume")
    portfolio, app = Portfolio.of(analysis).run(1), view(opened(analysis, "forecast"), "forecast", "Each series")
    files = finished(app, downloads)
    files.assert_says(sentence(app))
    assert "Estimate" not in files.book.sheetnames  # it is of every game, and these are the slots

    shown, (*members, total) = app.dataframe[0], files.sheet("Summary", f"{word.capitalize()}, $")
    heading, letter = json.loads(shown.proto.columns)["next_year"]["label"].split(", $")
    amounts = [read(row[heading]) for row in members]
    assert heading == f"Next year's {word}"
    np.testing.assert_allclose(amounts, shown.value.next_year * SIZES[letter])
    whole = pytest.approx(sum(amounts))
    assert (total["Series"].value, read(total[heading])) == (PORTFOLIO_TOTAL, whole)
    ahead = [row[f"Forecast {word}"] for row in files.sheet("Total", f"{word.capitalize()}, $")][-12:]
    assert sum(map(read, ahead)) == whole

    drawn = tables(opened(analysis.replace(selection=portfolio.subject), "whatif"))[0]
    files.assert_scenarios_agree(drawn, word)
    assert_reads_as(files.sheet("Outlook", f"{word.capitalize()}, $")[0]["Total"], text_rows(drawn)[1][2])

    panels = small_multiples(portfolio)
    assert panels.layout["yaxis"]["title"]["text"] == f"{word.capitalize()} a month"
    assert panels.traces[2]["y"][1:].sum() == pytest.approx(max(amounts))  # its line starts at the last actual

    (tmp_path / "saved.json").write_bytes(file.dumps(analysis))
    printed = floorcast("portfolio", tmp_path / "saved.json", "--jobs=1").table
    assert (set(printed.measure), set(printed.unit)) == ({word}, {"$"})
    np.testing.assert_allclose([read(row[f"Forecast {word}"]) for row in files.sheet("Forecast")], printed.forecast)
    files.assert_fit_to_send(portfolio.outlook.assumptions(portfolio.measure))


def test_one_step_errors_say_so():
    analysis = open_sample("macau").replace(study=STUDY, method="theta").with_setting("tuning.one_step", True)
    files = Exports(analysis_files.workbook(analysis), analysis_files.report(analysis))
    assert all(files.book[name]["A1"].value.endswith("one step ahead") for name in ("Metrics", "Holdout forecasts"))
    fixed_origin = results.comparison_of(analysis).errors("mape")
    assert f"{fixed_origin['sarima']:.2f}%" in files.prose  # the report's recommendation never rests on one-step errors


def test_a_download_has_a_byte_order_mark_and_standard_output_has_none(downloads):
    opened(open_sample("macau").replace(study=STUDY, method="theta"), "forecast")
    content = downloads["Model table (CSV)"]()
    assert content.startswith(codecs.BOM_UTF8)
    assert "γ" in content.decode()
    assert floorcast("read", APP_FOLDER / "data/macau_ggr.csv").output.startswith("series,")


def test_series_in_different_scales_each_keep_their_own():
    units = Unit(currency="$", scale=1e3), Unit(currency="$", scale=1e6)
    found = [replace(series(seasonal_values(40), name=f"Casino {at}"), unit=unit) for at, unit in enumerate(units)]
    analysis = Analysis(dataset=Dataset(tuple(found), title="state.csv"), method="naive")
    roll_up = Portfolio.of(analysis.with_setting("portfolio.series", [source.name for source in found])).run(1)
    files = Exports(portfolio_files.workbook(roll_up), portfolio_files.report(roll_up))
    rows = files.sheet("Summary")
    small, large, total = (read(row["Next year's win"]) for row in rows)
    assert [row["Unit"].value for row in rows[:2]] == ["$ thousands", "$ millions"]
    assert (large, total) == pytest.approx((1000 * small, small + large))
    assert "<h1>state</h1>" in files.report


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (-6.2e6, ["$1,256.3M", "$1,250.1M", "-$6.20M"]),
        (4e4, ["$1,256.300M", "$1,256.340M", "+$40.0K"]),
        (-3e8, ["$1,256M", "$956M", "-$300M"]),
    ],
)
def test_a_baseline_and_a_scenario_have_enough_digits_to_differ(change, expected):
    table = pd.DataFrame({"total": [1256.3e6, 1256.3e6 + change], "difference": [0, change]})
    _, baseline, scenario = text_rows(readable(in_unit(table, Unit(currency="$")), "Scenarios"))
    assert [baseline[0], *scenario] == expected


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(monkeypatch):
    assert workbook.HEADINGS + 1 + workbook.MOST_ROWS == openpyxl.xml.constants.MAX_ROW
    monkeypatch.setattr(workbook, "MOST_ROWS", 4)
    table = Table("The data", in_unit(pd.DataFrame({"value": np.arange(9.0)}), Unit()))
    sheets = pd.read_excel(
        BytesIO(workbook.to_workbook("All", {"Data": lambda: table})), None, header=4, engine="openpyxl"
    )
    assert list(sheets) == ["Data", "Data (2)", "Data (3)"]
    assert pd.concat(sheets.values()).Win.tolist() == list(range(9))


def test_a_portfolio_in_which_every_series_failed_says_why():
    roll_up = Portfolio.of(Analysis(dataset=Dataset((series([5]),)), method="theta")).run(1)
    files = Exports(portfolio_files.workbook(roll_up), portfolio_files.report(roll_up))
    assert "Theta needs" in files.sheet("Summary")[0]["Flags"].value
    assert "Theta needs" in files.prose


def test_a_report_says_what_is_missing_without_sending_its_reader_to_a_page():
    volume = replace(series(seasonal_values(40), name="Coin-in"), unit=Unit(currency="$", kind="volume"))
    analysis = planned(Analysis(dataset=Dataset((volume,)), study=STUDY), "win")
    files = Exports(analysis_files.workbook(analysis), analysis_files.report(analysis))
    files.assert_says("These figures are not win. The file has no win or hold for Coin-in.")
    assert "What-if" not in files.prose + files.book["Summary"]["A3"].value


def test_advice_is_cut_from_each_note_alone():
    table = Table("Notes", pd.DataFrame({"a": ["b"]}), ["It is short. Load more.", "It is late."])
    book = openpyxl.load_workbook(BytesIO(workbook.to_workbook("All", {"Notes": lambda: table})))
    assert book["Notes"]["A3"].value == "It is short.\nIt is late."
