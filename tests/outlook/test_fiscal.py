"""Totals by fiscal year and quarter, and their standing against a budget."""

import numpy as np
import pandas as pd
import pytest

from forecasting import SeasonalNaive, Unit
from forecasting.analysis import Analysis
from forecasting.budget.standing import standing
from forecasting.core.home import APP_FOLDER
from forecasting.market.ledger import Ledger
from forecasting.outlook.tables import fiscal
from forecasting.outlook.view import Outlook
from forecasting.presenting.sentences import forecast_finding
from forecasting.projection.fiscal import totals
from forecasting.series.dataset import Dataset
from tests.support.accuracy import gaming_tasks, total_is_inside
from tests.support.command import floorcast
from tests.support.made_up import series


def ledger(actuals, paths, start="2023-07", **details):
    paths = np.array(paths, float)
    return Ledger(series(actuals, start=start, **details), np.median(paths, axis=0), paths)


def test_fiscal_totals_by_hand():
    # The two months miss in opposite directions, so summed bounds would give a range where there is none.
    year = ledger([10] * 12 + [11] * 10, [[11, 15, 9], [13, 13, 9], [15, 11, 9]])
    assert fiscal(year, 7).drop(columns="unit").to_numpy().tolist() == [
        pytest.approx([2025, 110, 136, 136, 136, 100 * 16 / 120])
    ]
    quarters = fiscal(year, 7, by_quarter=True)
    assert (quarters.quarter.iloc[-1], quarters.total.tolist()) == ("FY2025 Q4", [33, 33, 33, 37])
    assert fiscal(year, 8).total.tolist() == [9 * 11 + 35]
    assert fiscal(year, 1).empty


def test_closed_months_count_and_a_missing_one_marks_the_year_incomplete():
    assert next(totals(ledger([10] * 8 + [4, 0, 0], [[5]]), 7)).total == 89
    assert np.isnan(next(totals(ledger([10] * 9 + [np.nan, 10], [[5]]), 7)).total)


def test_counts_are_averaged():
    assert next(totals(ledger([10] * 11, [[22]], unit=Unit(kind="count")), 7)).total == 11


def test_a_month_in_progress_is_forecast_and_not_counted_as_well():
    data = series([100] * 35 + [30], incomplete=(pd.Period("2012-12"),))
    total = next(totals(Outlook.of(Analysis(dataset=Dataset((data,)))).ledger, 1))
    assert (total.fiscal_year, total.actual_to_date, total.total) == pytest.approx((2012, 1100, 1200))


def test_budget_by_hand():
    total = next(totals(ledger([10] * 10, [[9, 9], [10, 10], [11, 11], [12, 12]]), 7))
    assert standing(total, 122) == (122, -1, 0.5, 11)


def test_outlook_command_agrees_with_the_months():
    source = APP_FOLDER / "data" / "atlantic_city_win.csv", "--series", "Borgata"
    outlook, months = floorcast("outlook", *source).table, floorcast("forecast", *source, "--horizon", 24).table
    assert ",".join(outlook) == "series,fiscal_year,actual_to_date,total,lower_80,upper_80,measure,unit"
    assert outlook.fiscal_year.tolist() == [2027, 2028]
    assert (outlook.total - outlook.actual_to_date).tolist() == pytest.approx(
        [months.forecast[:9].sum(), months.forecast[9:21].sum()]
    )


def test_ranges_of_yearly_totals_hold_on_the_gaming_suite(gaming_suite):
    assert 0.72 <= np.mean([total_is_inside(*task) for task in gaming_tasks(gaming_suite)]) <= 0.88


def test_a_few_days_are_compared_with_the_same_weekdays_a_year_earlier():
    weeks = series(np.tile([100.0, 100, 100, 100, 300, 400, 200], 60), "D")
    assert "level with a year earlier" in forecast_finding(weeks, SeasonalNaive().fit(weeks).forecast(5))
