"""Who is in an estimate: every win once, from files of any frequency, each with its own tax."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.plan import Layout
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Scenario
from forecasting.estimate import tables, track_record
from forecasting.estimate.economy import indicators
from forecasting.estimate.estimating import LEFT_OUT, estimate
from forecasting.estimate.sentences import estimate_finding, raised_finding
from forecasting.reading import load, read_files
from forecasting.reading.options import ReadOptions
from forecasting.series.dataset import Dataset
from forecasting.updates.updating import opened, proposed
from tests.support.command import floorcast
from tests.support.made_up import flat, schedule, seasonal_values

DATA = Path(__file__).parents[1] / "data" / "estimate"
MONTHS = pd.period_range("2021-01", periods=54, freq="M", name="Month")  # to the end of FY2025


def of_files(*paths, **settings):
    return Analysis(dataset=read_files(list(map(load, paths)), ReadOptions()), **settings)


def csv(name, periods=MONTHS, title="", **columns):
    return name, (f"{title}\n\n" if title else "").encode() + pd.DataFrame(columns, periods).to_csv().encode()


def in_year(analysis, year):
    return tables.by_year(estimate(analysis)).set_index(["fiscal_year", "series"]).loc[year]


def said(analysis):
    return " ".join(map(str, estimate(analysis).assumptions))


def test_a_name_alone_does_not_make_casino_win_a_total():
    year = in_year(of_files(DATA / "casinos-sports-igaming.csv"), 2026).win
    assert list(year.index) == ["Casino win", "Sports betting GGR", "iGaming GGR", "Total"]
    assert year["Total"] == pytest.approx(6.6e9, rel=0.02)


def test_a_summary_and_its_detail_are_counted_once_without_the_floor_area():
    rows = pd.read_csv(path := DATA / "portfolio-summary-and-detail.csv").query("Line == 'GROSS REVENUE'")
    first = floorcast("portfolio", path, "--method=naive").table.query("series == 'Portfolio total'").iloc[0]
    assert first.forecast == rows.Amount[rows.Month == rows.Month.max()].sum() == 9409


def test_a_casino_with_win_in_its_name_does_not_put_the_others_out():
    names = ["Alder", "Birch", "Win-River", "Cedar", "Dogwood"]
    analysis = opened(
        [csv("a.csv", **{name: seasonal_values(54, seed=at) for at, name in enumerate(names)})], ReadOptions()
    )
    assert list(analysis.market.register.counted) == names


def test_a_file_of_the_economy_adds_drivers_and_no_win():
    quarters = pd.period_range("2021Q1", "2025Q2", freq="Q", name="Quarter")
    economy = csv("b.csv", quarters, **{"Personal income": np.linspace(8e5, 9e5, 18), "CPI": np.linspace(250, 320, 18)})
    casino = csv("a.csv", Win=seasonal_values(54))
    added = proposed(opened([casino], ReadOptions()), [economy]).as_role("beside").after
    for analysis in (added, opened([casino, economy], ReadOptions())):
        assert (list(analysis.market.register.counted), indicators(analysis)) == (["Win"], ["Personal income", "CPI"])


def test_a_renamed_casino_is_counted_once_and_can_be_joined():
    path = DATA / "casino-renamed-six-months-ago.csv"
    apart, joined = (floorcast("estimate", path, *more) for more in ([], ["--key", "New Name", "formerly", "Old Name"]))
    assert "Old Name as New Name" in apart.errors
    assert "Old Name" not in set(joined.table.series)
    assert "Left out" not in joined.errors
    for run in (apart, joined):
        assert run.table.query("series == 'Total'").win.tolist() == pytest.approx([24e6] * 3, rel=0.03)


@pytest.mark.parametrize("stray", [0, 120, -350])
def test_a_stray_entry_does_not_reopen_a_casino(stray):
    rows = pd.read_csv(DATA / "closed-20-months-control.csv")
    for month in (-1, -8):
        entered = rows.copy()
        entered.iloc[month, 2] = stray
        analysis = opened([("a.csv", entered.to_csv(index=False).encode())], ReadOptions())
        assert in_year(analysis, 2027).loc["Shut Casino", ["win", "upper_80"]].tolist() == [0, 0]


def test_a_casino_closed_for_eleven_months_may_stay_closed():
    wins = {"Open": seasonal_values(54), "Shut": np.append(seasonal_values(43, seed=1), np.zeros(11))}
    assert in_year(opened([csv("a.csv", **wins)], ReadOptions()), 2026).lower_80["Shut"] == 0


def test_a_late_source_goes_on_and_one_that_has_stopped_does_not():
    members = flat("A", 100, "A"), flat("B", 50, "B"), flat("Late", 10, "C", length=29), flat("Gone", 1, "D", length=24)
    analysis = Analysis(dataset=Dataset(members), method="naive")
    assert in_year(analysis, 2025).win.to_dict() == {"A": 1200, "B": 600, "Late": 120, "Gone": 0, "Total": 1920}
    assert "Gone: It ends in 2024-06" in said(analysis)


def test_a_source_that_opened_this_year_has_a_range_for_it():
    new = replace(flat("New", 0, "B"), start=pd.Period("2024-09"), values=[50, 55, 45, 52])
    year = in_year(Analysis(dataset=Dataset((flat("A", 100, "A"), new)), method="naive"), 2025).loc["New"]
    assert 202 < year.lower_80 < year.win == 202 + 6 * 52 < year.upper_80


def test_one_missing_month_is_estimated_and_said():
    gappy = replace(flat("B", 50, "B"), values=[*[50] * 26, np.nan, 50, 50, 50])
    analysis = Analysis(dataset=Dataset((flat("A", 100, "A"), gappy)), method="naive")
    table = tables.statement(now := estimate(analysis), "win", Layout(scale=1))
    assert estimate_finding(now, table).startswith("FY2025 win is estimated at 1,800.0")
    assert "B: There is no figure for 2024-09, so totals count an estimate" in said(analysis)


def test_a_win_that_is_left_out_is_named_with_its_size():
    edits = [{"name": "B", "counted": False}]
    now = estimate(Analysis(dataset=Dataset((flat("A", 100, "A"), flat("B", 50, "B"))), method="naive", edits=edits))
    assert now.assumptions[0][:2] == (LEFT_OUT, "Left out: B (600 a year), as it is set not to be counted.")


def test_months_and_weeks_make_one_market_and_tax_stays_with_the_win_that_paid_it():
    """FY2026 has 52 Sundays."""
    weeks = pd.date_range("2023-01-01", "2025-06-29", freq="W-SUN", name="Week ending")
    casino = csv("a.csv", title="Alder Casino", **{"Net win": [1000] * 54, "Gaming tax": [300] * 54})
    book = csv("b.csv", weeks, title="Birch Sportsbook", GGR=[70] * len(weeks))
    analysis = opened([casino, book], ReadOptions()).replace(method="naive")
    now, year = estimate(analysis), in_year(analysis, 2026)
    assert year.win.to_dict() == pytest.approx({"Net win": 12000, "GGR": 52 * 70, "Total": 12000 + 52 * 70})
    assert year.tax.tolist() == pytest.approx([3600, np.nan, np.nan], nan_ok=True)
    assert now.untaxed.startswith("No tax schedule applies to Birch / GGR.")
    assert year.property.tolist() == ["Alder Casino", "Birch", ""]
    cells = tables.statement(now, "win", Layout()).cells()
    assert cells.Source.tolist() == ["Alder Casino / Net win", "Birch / GGR", "Total"]
    taxed = analysis.with_plan(law=[schedule(50, applies_to="Birch")])
    assert in_year(taxed, 2026).tax.tolist() == pytest.approx([3600, 1820, 5420])


def test_another_casinos_later_file_is_doubted_by_both_titles():
    first = csv("a.csv", MONTHS[:30], "Caesars Atlantic City", Win=seasonal_values(54)[:30])
    later = csv("b.csv", MONTHS[30:], "Harrah's Atlantic City", Win=seasonal_values(54)[30:])
    doubts = " ".join(proposed(opened([first], ReadOptions()), [later]).doubts)
    assert "Caesars" in doubts
    assert "Harrah's" in doubts


def test_tax_is_actual_only_where_it_was_paid():
    def heading(*members):
        analysis = Analysis(dataset=Dataset(members), method="naive").with_plan(law=[schedule(10)])
        return tables.statement(estimate(analysis), "tax", Layout()).columns[0][0]

    assert heading(flat("A", 100, "A")) == "FY2024 calculated"
    assert heading(flat("A", 100, "A"), flat("Paid", 10, "A", kind="tax")) == "FY2024 actual"


def test_an_undated_proposal_starts_next_month_and_leaves_the_past_alone():
    before = Analysis(dataset=Dataset((flat("A", 100, "A", length=42),)), method="naive").with_plan(law=[schedule(10)])
    after = before.with_plan(scenarios=[Scenario(name="Bill", law=[schedule(50)], official=True)])
    now = estimate(after)
    assert now.totals(now.sums[0], "tax") == pytest.approx([120, 6 * 10 + 6 * 50, 600, 600])
    assert track_record.past_years(after) == track_record.past_years(before) != []


def test_an_undated_proposal_spares_the_weeks_that_are_in():
    weeks = pd.date_range("2024-01-07", "2025-08-17", freq="W-SUN", name="Week ending")
    bill = Scenario(name="Bill", law=[schedule(50)])
    analysis = opened([csv("a.csv", weeks, GGR=[70] * len(weeks))], ReadOptions()).replace(method="naive")
    assert estimate(analysis.with_plan(law=[schedule(10)]), bill).law[0] == (schedule(50, start="2025-09"),)


def test_brackets_in_thousands_and_a_rate_that_has_just_doubled():
    def first_year(*arguments):
        run = floorcast("estimate", *arguments, "--fiscal-start=1", "--years=1")
        return run.table.iloc[-1], run.errors

    total, _ = first_year(DATA / "tax-flat-win-1M-a-month.csv", "--tax", DATA / "tax-brackets-headed-in-thousands.csv")
    assert total.tax == pytest.approx(0.05 * 5e6 + 0.3 * 7e6 + 0.05 * 2.4e6)
    total, notes = first_year(DATA / "tax-paid-rate-doubled-four-months-ago.csv")
    assert total.tax == pytest.approx(0.3 * total.win)
    assert "changed in 2025-09" in notes


def test_a_new_rate_on_tables_raises_more_while_slots_are_in_view():
    bill = Scenario(name="Bill", law=[schedule(20, applies_to="tables")])
    analysis = open_sample("strip-and-reno").replace(method="naive").with_plan(law=[schedule(10)], scenarios=[bill])
    changed = estimate(analysis, bill)
    assert " more in FY" in raised_finding(changed, tables.raised(changed, estimate(analysis), Layout()))


def test_new_yorks_three_files_give_each_source_its_figure_alone_and_its_own_tax(regulator_files, market_files):
    paths = [regulator_files / "new-york-casinos.xlsx", regulator_files / "new-york-saratoga.xls"]
    paths.append(market_files / "sports-weekly.csv")
    together = of_files(*paths)
    year, alone = in_year(together, 2027), pd.concat([in_year(of_files(path), 2027).drop("Total") for path in paths])
    assert sorted(year.index) == sorted([*alone.index, "Total"])
    year = year.loc[[*alone.index, "Total"]]
    assert year.win.tolist() == pytest.approx([*alone.win, alone.win.sum()], rel=1e-9)
    assert (year.tax / year.win).tolist() == pytest.approx([0.3, 0.1, 0.1, 0.1, *[np.nan] * 9], nan_ok=True)
    assert "and 7 more" in estimate(together).untaxed


def test_two_casinos_workbooks_are_two_properties(regulator_files):
    market = of_files(regulator_files / "new-york-rivers.xlsx", regulator_files / "new-york-saratoga.xls").market
    owners = [source.keys.property for source in market.register.counted.values()]
    assert owners == [*["Rivers Casino and Resort"] * 4, "Saratoga Casino Hotel"]


@pytest.mark.parametrize(
    ("files", "whole"),
    [
        (["missouri-strict-ooxml.xlsx"], "CURR YR TOTAL AGR"),
        (["west-virginia-weekly-fy22.xlsx"], "Total / Total Total Taxable Receipts"),
        (["pennsylvania-slots-fy22.csv", "pennsylvania-slots-fy23.csv"], "Total / Gross Terminal Revenue"),
    ],
)
def test_the_wins_that_are_counted_come_to_the_regulators_own_total(files, whole, regulator_files):
    analysis = of_files(*(regulator_files / name for name in files))
    counted = sum(np.nansum(analysis.catalogue[name].values) for name in analysis.market.register.counted)
    printed = sum(np.nansum(column.values) for column in analysis.dataset.series if column.name.endswith(whole))
    assert counted == pytest.approx(printed, rel=1e-6)


def test_a_win_in_another_currency_is_left_out_at_its_size_in_that_currency(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text(
        "Month,Alder win ($),Birch win (€)\n" + "".join(f"2024-{month:02},30,10\n" for month in range(1, 13)), "utf-8"
    )
    assert "Birch win (€) (€120 a year)" in floorcast("estimate", path, "--method=naive").errors
    assert "leaves out 1 that came to €120 in a year" in floorcast("sources", path).errors


def with_taxes(**shares):
    win = seasonal_values(len(MONTHS))
    columns = {name.replace("_", " "): share * win for name, share in shares.items()}
    return opened([csv("casino.csv", Win=win, **columns)], ReadOptions())


@pytest.mark.parametrize("heading", ["State_Excise_Tax", "Kentucky_Excise_Tax"])
def test_an_excise_on_win_is_its_tax(heading):
    total = in_year(with_taxes(**{heading: 0.1}), 2026).loc["Total"]
    assert total.tax == pytest.approx(0.1 * total.win)


def test_a_second_tax_is_named_as_left_out_unless_their_total_is_used():
    assert "leaves out Local Tax" in said(with_taxes(State_Tax=0.2, Local_Tax=0.02))
    assert "leaves out" not in said(with_taxes(State_Tax=0.2, Local_Tax=0.02, Total_Tax=0.22))
