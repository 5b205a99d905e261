"""A review's figures by hand, its verdicts, and the ways to it."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting.analysis.samples import open_sample
from forecasting.budget import tables as budget_tables
from forecasting.budget.drafting import Draft
from forecasting.projection import project
from forecasting.projection.fiscal import totals
from forecasting.reading.made_up import HARBOR, RIVERSIDE
from forecasting.reading.options import ReadOptions
from forecasting.reading.samples import MADE_UP
from forecasting.review import charts, exports, sentences, tables
from forecasting.review.ahead import Ahead
from forecasting.review.chance import Luck, Shift
from forecasting.review.finish import finishes
from forecasting.review.pace import pace
from forecasting.review.review import BUDGET, EXPECTED, LAST_YEAR, review, spans
from forecasting.updates.updating import opened
from tests.support.command import floorcast

DAYS = pd.period_range("2023-05-01", "2024-08-14")  # to a Wednesday


def casino(periods=DAYS, latest=7):
    """Weekends bring twice a weekday's volume. Of late, slots have lost a fifth of theirs, and tables hold half."""
    busy = np.where(periods.day_of_week >= 5, 2.0, 1.0) if periods.freqstr == "D" else np.ones(len(periods))
    is_late = np.arange(len(periods)) >= len(periods) - latest
    coin_in, drop = 1000 * busy * np.where(is_late, 0.8, 1), 500 * busy
    columns = {"Alder / coin-in": coin_in, "Alder / slot win": 0.1 * coin_in, "Alder / drop": drop}
    columns |= {"Alder / table win": drop * np.where(is_late, 0.1, 0.2), "Birch / slot win": 50 * busy}
    return pd.DataFrame(columns, periods.to_timestamp(how="end").strftime("%Y-%m-%d").rename("Date"))


def analysis_of(table, **options):
    return opened([("casino.csv", table.to_csv().encode())], ReadOptions(**options)).replace(method="seasonal_naive")


def reviewed(analysis, span="Last week"):
    whole = analysis.market.whole
    return review(analysis, whole, spans(analysis, whole)[span])


def splits(found, base):
    return {line.row.title: pytest.approx(tuple(line.split(base)), nan_ok=True) for line in found.lines}


@pytest.mark.parametrize("base", [EXPECTED, LAST_YEAR])
def test_the_last_week_by_hand(base):
    """A week is nine weekdays' worth."""
    assert splits(reviewed(analysis_of(casino())), base) == {
        "Alder slots": (900, 720, -180, 0, 0),
        "Alder tables": (900, 450, 0, -450, 0),
        "Alder, all games": (1800, 1170, -180, -450, 0),
        "Birch slots": (450, 450, 0, 0, 0),
        "Total": (2250, 1620, -180, -450, 0),
    }


def test_the_spans_follow_the_data_and_the_fiscal_year():
    analysis = analysis_of(casino()).with_plan(fiscal_start=4)
    assert list(spans(analysis, analysis.market.whole).values()) == [7, 14, 45, 136]
    months = analysis_of(casino(pd.period_range("2021-01", "2024-11", freq="M")))
    assert spans(months, months.market.whole) == {"Last month": 1, "Quarter to date": 2, "Year to date": 5}


def test_days_that_are_rolled_up_are_reviewed_as_days():
    assert splits(reviewed(analysis_of(casino(), monthly=True)), EXPECTED)["Total"] == (2250, 1620, -180, -450, 0)


def test_a_months_budget_is_shared_among_its_days_by_weekday():
    """August 2024 has 22 weekdays and 9 days of weekends: 40 weekdays' worth, of which a week is 9."""
    analysis = analysis_of(casino(latest=0))
    for name, amount in (("Alder / coin-in", 50_000), ("Alder / slot win", 4000)):
        analysis = analysis.replace(plan=analysis.plan.with_monthly_budgets(name, {"2024-08": amount}))
    found = splits(reviewed(analysis), BUDGET)
    assert found["Alder slots"] == (900, 900, (9000 - 11_250) * 0.08, 9000 * 0.02, 0)
    assert found["Total"] == (np.nan,) * 5


@pytest.mark.parametrize(
    "periods", [DAYS[:-14], pd.period_range("2021-01", "2024-11", freq="M")], ids=["days", "months"]
)
def test_the_year_against_budget_is_the_budget_sheets_variance(periods):
    random, table = np.random.default_rng(0), casino(periods)
    analysis = analysis_of(table * random.lognormal(0, 0.1, table.shape))
    plan, whole = analysis.plan, analysis.market.whole
    for subject in (*table, whole):
        amounts = {f"2024-{month:02}": random.uniform(1000, 9000) for month in range(7, 13)}
        plan = plan.with_monthly_budgets(subject, amounts)
    analysis = analysis.replace(plan=plan, selection=whole)
    sheet = budget_tables.variance(Draft(analysis).sheet, ["game"]).set_index("game").drop(columns=["unit", "variance"])
    found = splits(reviewed(analysis, "Year to date"), BUDGET)
    for title in ("Alder slots", "Alder tables", "Birch slots", "Total"):
        assert tuple(sheet.loc[title]) == found[title]


def test_a_late_source_is_compared_only_as_far_as_it_has_reported():
    table = casino()
    table.iloc[-2:, -1] = np.nan
    found = reviewed(analysis_of(table))
    assert splits(found, EXPECTED)["Birch slots"] == (350, 350, 0, 0, 0)
    assert any("Birch slots are not reported" in note for note in sentences.notes(found))


def test_the_chart_of_a_total_leaves_out_a_late_source_as_its_table_does():
    table = casino(pd.period_range("2022-01", "2024-08", freq="M"), latest=0)
    table.iloc[-1, -1] = np.nan
    found = reviewed(analysis_of(table), "Last month")
    drawn = {trace["name"]: trace["y"][-1] for trace in charts.of_line(found, found.lines[-1]).traces[:2]}
    assert drawn == pytest.approx({"Expected, 95% range": 200, "Actual": 200})


def test_an_ordinary_source_outside_its_own_range_is_named():
    found = reviewed(open_sample("atlantic-city"), "Last month")
    assert not found.findings
    assert "not by more than chance among 9 sources: Borgata." in next(sentences.notes(found))


def test_a_missing_day_counts_at_its_estimate_and_is_said():
    table = casino()
    table.iloc[-2, -1] = np.nan
    found = reviewed(analysis_of(table))
    assert found.lines[3].win == pytest.approx(450)
    assert any("Birch / slot win are missing" in note for note in sentences.notes(found))


def test_nothing_was_expected_of_a_casino_that_has_just_opened():
    table = casino()
    table.iloc[:-3, -1] = np.nan
    found = reviewed(analysis_of(table))
    assert splits(found, EXPECTED)["Total"] == (1800, 1320, -180, -450, 150)
    assert found.verdict(found.lines[3]) == "ordinary"


def test_a_shift_is_judged_by_the_paths_on_its_side_and_must_still_show():
    paths = 20 + np.array([-2.0, 8.0])
    assert Shift(np.array([8.0, 8.0]), np.full(2, 10.0), paths).p_value(1) == pytest.approx(0.0455, abs=1e-4)  # 2 σ
    assert Shift(np.array([14.0, 14.0]), np.full(2, 10.0), paths).p_value(1) == pytest.approx(0.3173, abs=1e-4)
    assert Shift(np.array([0.0, 10.0]), np.full(2, 10.0), paths).p_value(1) == 1


def test_luck_is_students_t_and_no_fortnight_makes_a_new_hold():
    usual = np.tile([9.0, 11.0], 5)

    def luck(run):
        return Luck.of(np.append(usual, run), np.full(18, 100.0), block=1, run=8)

    deviation = np.sqrt(10 / 9 * 1.1)  # of one more period's win, after ten
    assert luck(usual[:8]).p_value(2.262 * deviation, 1) == pytest.approx(0.05, abs=1e-3)  # from the table of t, for 9
    assert luck([*usual[:6], 0, 0]).run_p_value > 0.5
    assert luck(usual[:8] - 3).run_p_value < 0.001


def test_a_hold_that_stays_out_is_no_luck():
    weeks = pd.period_range("2022-01-02", periods=110, freq="W")
    table = casino(weeks, latest=0) * np.random.default_rng(1).lognormal(0, 0.02, (110, 5))
    table.iloc[-8:, 1] *= 0.9
    found = reviewed(analysis_of(table))
    assert [(finding.line.row.title, finding.verdict) for finding in found.findings] == [("Alder slots", "hold")]
    assert "hold low for 8 weeks" in sentences.findings(found)[0]


def test_the_made_up_casinos_have_their_bad_luck_and_their_fall_found():
    luck, fall = sentences.findings(reviewed(open_sample(MADE_UP)))
    assert luck.startswith(f"{RIVERSIDE} tables lost $1") and "luck on normal volume" in luck
    assert fall.startswith(f"{HARBOR} slots: volume down 1") and "for 2 weeks" in fall


def test_with_no_volume_luck_cannot_be_told():
    table = casino(latest=0)[["Birch / slot win"]]
    quiet = reviewed(analysis_of(table))
    assert sentences.findings(quiet)[0].startswith("All quiet")
    assert list(sentences.notes(quiet)) == ["With no volume, luck cannot be told from business."]
    table.iloc[-7:] /= 2
    assert tables.by_source(reviewed(analysis_of(table))).verdict.tolist() == ["unusual", "unusual"]


def test_the_finish_is_that_of_pace_and_of_the_fiscal_outlook():
    analysis = analysis_of(casino(latest=0))
    whole = analysis.market.whole
    analysis = analysis.replace(plan=analysis.plan.with_monthly_budgets(whole, {"2024-08": 9000}))
    month, quarter, year = finishes(analysis, whole)[-3:]
    assert month[1:4] == ("August", pytest.approx(250 * 18), pytest.approx(250 * 40))
    days = pace(analysis, whole)
    assert (month.finish, month.budget_chance_percent) == pytest.approx((days.total, 100 * days.chance(9000)))
    assert (quarter.span, quarter.finish) == ("FY2025 Q1", pytest.approx(250 * (92 + 26)))
    assert year.finish == pytest.approx(next(totals(project(analysis).ledger(whole), 7)).total)
    assert np.isnan(year.budget_chance_percent)


def test_volume_with_a_column_of_hold_finishes_in_win_against_a_budget_of_win():
    analysis = analysis_of(casino(latest=0)[["Alder / coin-in"]].assign(**{"Alder / slot hold %": 10.0}))
    for account, amount in (("coin-in", 50_000), ("coin-in: win", 4500)):
        analysis = analysis.replace(plan=analysis.plan.with_monthly_budgets(account, {"2024-08": amount}))
    month = finishes(analysis, analysis.market.whole)[0]
    assert (month.finish, month.budget) == pytest.approx((4000, 4500))


def test_the_report_and_the_workbook_keep_a_name_as_text():
    analysis = analysis_of(casino().rename(columns=lambda name: name.replace("Birch", "=<b>Birch")))
    found = reviewed(analysis)
    assert "=&lt;b&gt;Birch slots" in exports.report(analysis, found).decode()
    book = openpyxl.load_workbook(io.BytesIO(exports.workbook(analysis, found)))
    assert book.sheetnames == ["Against expected", "Against budget", "Against last year", "Finish"]
    assert not any(cell.data_type == "f" for row in book["Against expected"] for cell in row)
    assert ("Total", 1620, 2070, 2250, -630) in [row[:5] for row in book["Against expected"].values]


def test_the_command(tmp_path):
    casino().to_csv(path := tmp_path / "days.csv")
    table = floorcast("review", path, "--method", "seasonal_naive", "--days", "14").table.set_index("series")
    assert list(table)[:7] == ["from", "to", "actual", "expected", "volume_effect", "hold_effect", "verdict"]
    assert list(table.index) == ["Alder / slot win", "Alder / table win", "Birch / slot win", "Total"]
    assert table.loc["Total"].tolist()[:6] == ["2024-08-01", "2024-08-14", 3870, 4500, -180, -450]
    chosen = floorcast("review", path, "--method", "seasonal_naive", "--series", "Alder / coin-in").table
    assert chosen.actual.tolist() == [720, 720]
    casino()[-5:].to_csv(path)
    run = floorcast("review", path)
    assert (run.status, "Give a longer history" in run.errors) == (2, True)


def test_pace_has_a_total(tmp_path):
    casino(latest=0).to_csv(path := tmp_path / "days.csv")
    table = floorcast("pace", path, "--method", "seasonal_naive").table.set_index("series")
    assert table.total["Total"] == pytest.approx(250 * 40)


def test_a_period_that_was_prepared_ahead_needs_no_more_forecasts():
    analysis, waits = analysis_of(3 * casino()), []
    Ahead([reviewed(analysis, "Month to date")]).thread.join()
    reviewed(analysis, "Month to date").prepare(lambda done, count: waits.append("month"))
    reviewed(analysis, "Quarter to date").prepare(lambda done, count: waits.append("quarter"))
    assert set(waits) == {"quarter"}


def late_by(days, periods=DAYS):
    """Every day brings 250 (500 at weekends), of which Birch's fifth is not in yet."""
    table = casino(periods, latest=0)
    table.iloc[-days:, -1] = np.nan
    return analysis_of(table)


def test_a_totals_own_budget_leaves_out_only_a_late_sources_share():
    analysis = late_by(2)
    analysis = analysis.replace(plan=analysis.plan.with_monthly_budgets(analysis.market.whole, {"2024-08": 10_000}))
    found = reviewed(analysis)
    assert found.lines[-1].win == pytest.approx(9 * 250 - 2 * 50)
    assert found.lines[-1].split(BUDGET)[:2] == pytest.approx((found.lines[-1].win,) * 2, rel=0.002)


@pytest.mark.parametrize(("periods", "late", "to_date"), [(DAYS, 2, 18 * 250 - 100), (DAYS[:-12], 4, 2 * 200)])
def test_a_total_to_date_has_all_that_its_sources_have_reported(periods, late, to_date):
    analysis = late_by(late, periods)
    whole = analysis.market.whole
    paced, of_total = pace(analysis, whole), {finish.span: finish for finish in finishes(analysis, whole)}
    august, so_far = of_total["August"], reviewed(analysis, "Month to date").lines[-1].win
    assert (paced.to_date, august.to_date, so_far) == pytest.approx((to_date,) * 3)
    assert (str(paced.month), paced.total) == ("2024-08", pytest.approx(august.finish))
    assert of_total["FY2025"].to_date == pytest.approx(reviewed(analysis, "Year to date").lines[-1].win)
    assert paced.actual.sum() + tables.days_left(paced, 12_000).needed_for_budget.sum() == pytest.approx(12_000)


def test_a_long_gap_is_luck_if_chance_explains_it_without_its_luckiest_weeks():
    def is_brief(run):
        luck = Luck.of(np.append(np.tile([9.0, 11.0], 20), run), np.full(60, 100.0), block=1, run=20)
        assert luck.p_value(luck.run_amount, 20) < 0.01
        return luck.is_brief(luck.run_amount, 20, 0.01)

    assert is_brief([*[10.6] * 19, 18])
    assert not is_brief([11.5] * 20)


def test_a_closed_day_is_said():
    table = casino()
    table.iloc[-2] = 0
    assert any("closed for some of this time" in note for note in sentences.notes(reviewed(analysis_of(table))))


def test_a_fall_in_its_third_week_is_not_all_quiet(monkeypatch):
    monkeypatch.setattr("forecasting.review.review._FALSE_ALARMS", 1e-30)  # as among very many sources
    table = casino(pd.period_range("2022-05-01", "2024-08-14"), latest=0)
    table *= np.random.default_rng(0).lognormal(0, 0.04, table.shape)
    table.iloc[-17:, :2] *= 0.75
    found = sentences.findings(reviewed(analysis_of(table).replace(method="combination")))
    assert found == ["Alder slots: the move that began in 2024-07-29 goes on. What was expected allows for part of it."]
