"""The month in progress of daily figures."""

import numpy as np
import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.budget.standing import monthly_budgets
from forecasting.market.ledger import Ledger
from forecasting.outlook.view import Outlook
from forecasting.reading.options import ReadOptions
from forecasting.review import pace as pacing
from forecasting.review.pace import Pace, pace_assumptions
from forecasting.review.sentences import pace_finding
from forecasting.series.dataset import Dataset
from forecasting.series.units import Unit
from forecasting.updates.updating import opened
from tests.support.app import checked, start, visit
from tests.support.command import floorcast
from tests.support.made_up import series

DAYS = pd.period_range("2024-01-01", "2024-06-10")  # June 2024 has ten weekend days, of which four are past
WIN = pd.Series(np.where(DAYS.day_of_week >= 5, 30.0, 10.0), DAYS)
CSV = WIN.rename("Win").rename_axis("Day").to_csv()


def analysis_of(values=WIN, **details):
    days = series(values, "D", str(values.index[0]), "Win", **details)
    return Analysis(dataset=Dataset((days,)), method="seasonal_naive")


def pace_of(analysis):
    return pacing.pace(analysis, analysis.subject)


def test_the_month_by_hand():
    pace = pace_of(analysis_of())
    assert (str(pace.month), pace.to_date, pace.total, pace.days_left) == ("2024-06", 180, 500, 20)
    # 400 are still to come, and a weekend day brings three times what a weekday does.
    assert pace.needed(580)[:6].tolist() == [12.5, 12.5, 12.5, 12.5, 37.5, 37.5]
    assert pace.needed(580).sum() == 400
    assert "the remaining 20 days must bring 400" in pace_finding(pace, 580)
    assert "already met" in pace_finding(pace, 150)


def test_the_range_and_the_chance_come_from_summed_paths():
    history = series([10] * 29, "D", "2024-06-01")
    pace = Pace(Ledger(history, np.full(31, 50.0), np.tile(np.arange(100.0)[:, None] + 0.5, 31)))
    assert (pace.total, pace.range_80, pace.chance(365)) == (340, pytest.approx((300, 380)), 0.25)


def test_a_missing_day_is_estimated_and_said():
    analysis = analysis_of(WIN.mask(DAYS == "2024-06-01"))
    pace = pace_of(analysis)
    assert (pace.to_date, pace.total) == pytest.approx((180, 500))
    assert pace.to_date + pace.needed(580).sum() == pytest.approx(580)
    assert "no figure for 2024-06-01, so totals count an estimate" in str(pace_assumptions(analysis, "Win", pace))


def test_a_count_is_averaged():
    pace = pace_of(analysis_of(unit=Unit(kind="count")))
    assert (pace.to_date, pace.total, pace.needed(20).sum()) == pytest.approx((18, 500 / 30, 420))


def test_once_a_month_is_over_it_is_the_next():
    pace = pace_of(analysis_of(WIN[:"2024-05-31"]))
    assert (str(pace.month), pace.to_date, pace.total) == ("2024-06", 0, 500)


def test_days_that_are_rolled_up_pace_alike_and_an_event_keeps_its_months():
    rolled = opened([("days.csv", CSV.encode())], ReadOptions(monthly=True)).replace(method="seasonal_naive")
    rolled = rolled.with_edits(rolled.edits_of("Win").with_event("Works", "disruption", "2024-02", "2024-03"))
    assert (rolled.series.frequency.name, pace_of(rolled).total) == ("monthly", 500)
    assert str(rolled.in_days().series.events[0].last) == "2024-03-31"


@pytest.mark.parametrize("selection", [["A win"], ["A win", "B win"]])
def test_the_monthly_forecast_of_a_month_in_progress_is_what_its_days_give(selection):
    noise = np.random.default_rng(0).lognormal(0, 0.05, (3, len(WIN)))
    days = pd.DataFrame(dict(zip(["A win", "B win", "A coin-in"], (WIN * factors for factors in noise), strict=True)))
    daily, rolled = (
        opened([("days.csv", days.rename_axis("Day").to_csv().encode())], ReadOptions(monthly=monthly))
        for monthly in (False, True)
    )
    assert pace_of(rolled).total == pytest.approx(pace_of(daily).total)
    rolled = rolled.replace(selection=selection)
    june, pace = Outlook.of(rolled).forecast.to_frame().loc["2024-06"], pace_of(rolled)
    assert june.forecast == pytest.approx(pace.total)
    assert (june.lower_80, june.upper_80) == pytest.approx(pace.range_80, rel=0.01)


@pytest.mark.parametrize("flags", [(), ("--monthly",)])
def test_the_command(tmp_path, flags):
    (path := tmp_path / "days.csv").write_text(CSV)
    table = floorcast("pace", path, "--method", "seasonal_naive", *flags).table
    assert list(table)[:6] == ["series", "month", "to_date", "total", "lower_80", "upper_80"]
    assert table.iloc[0].tolist()[:4] == ["Win", "2024-06", 180, 500]


def test_the_command_refuses_months(tmp_path):
    (path := tmp_path / "months.csv").write_text("Month,Win\n2024-01,1\n2024-02,2\n2024-03,3")
    run = floorcast("pace", path)
    assert (run.status, "needs daily figures" in run.errors) == (2, True)


def test_a_months_budget_is_typed_on_the_page():
    app = start()
    app.session_state.workspace.start(analysis_of())
    app.session_state.analysis = analysis_of()
    checked(visit(app, "review").segmented_control(key="review_view").set_value("Finish").run())
    checked(app.main.text_input[0].set_value("580").run())
    assert monthly_budgets(app.session_state.analysis, "Win") == {"2024-06": 580}
    assert any("must bring 400" in text.value for text in app.markdown)
