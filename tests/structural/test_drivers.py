"""Drivers: their frequency, their future and their typed elasticities."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting import Combination, InputError, driver_effect, read
from forecasting.effects.sentences import measured_finding
from forecasting.models.assuming import DOUBTFUL_DRIVER
from forecasting.structural.drivers import driver_values, trend_growth, with_growth
from tests.support.made_up import seasonal, seasonal_values, series

PRICES = series(100 * 1.03 ** (np.arange(96) / 12), name="prices")  # 2010 to 2017


def by_year(driver):
    return driver.to_pandas().groupby(driver.periods.year).sum()


def test_quarters_are_interpolated_to_months_and_days_are_averaged():
    income = series(100 + 3 * np.arange(32), "Q", name="income")
    promotion = series(np.arange(59) < 7, "D", name="promotion")
    monthly, share = replace(seasonal(), drivers=(income, promotion)).drivers
    np.testing.assert_allclose(monthly.values, 99 + np.arange(96), atol=0.06)
    assert share.values.tolist() == pytest.approx([7 / 31, 0])


def test_an_on_off_driver_stays_in_steps():
    (rival,) = replace(seasonal(), drivers=(series([0, 1, 0], "Q"),)).drivers
    assert rival.values.tolist() == [0, 0, 0, 1, 1, 1, 0, 0, 0]


def test_a_driver_goes_on_growing_as_it_has_but_one_step_is_no_growth():
    assert trend_growth(PRICES) == pytest.approx(3)
    np.testing.assert_allclose(driver_values(PRICES.head(60), PRICES.start, 96), PRICES.values)
    visitors = series(seasonal_values(noise=0))
    np.testing.assert_allclose(driver_values(visitors.head(60), visitors.start, 96), visitors.values)
    assert trend_growth(series(np.repeat([900, 1200], 12))) == 0


def test_typed_growth_holds_for_its_years_and_the_trend_for_the_others():
    written = with_growth(PRICES, {2017: 50, 2018: 10, 2020: -5}, after=pd.Period("2017Q4"))
    growth = 100 * by_year(written).pct_change()
    assert growth.loc[2017:2021].tolist() == pytest.approx([3, 10, 3, -5, 3])
    with pytest.raises(InputError, match="100% or more"):
        with_growth(PRICES, {2018: -100}, after=PRICES.end)


@pytest.mark.parametrize("driver", [PRICES, series(np.full(96, 100), name="prices")], ids=["growing", "flat"])
def test_a_typed_elasticity_is_taken_as_known(driver):
    def total(percent):
        written = with_growth(driver, {2018: percent}, after=driver.end)
        win = replace(seasonal(), drivers=(written,), elasticities=(("prices", 0.5),))
        return Combination().fit(win).forecast(12).point.sum()

    assert total(21) / total(0) == pytest.approx(1.1, rel=0.002)


def test_a_future_ten_times_too_large_is_questioned():
    def topics(percent):
        win = replace(seasonal(), drivers=(with_growth(PRICES, {2018: percent}, after=PRICES.end),))
        return [assumption.topic for assumption in Combination().fit(win).forecast(12).assumptions]

    assert DOUBTFUL_DRIVER in topics(900)
    assert DOUBTFUL_DRIVER not in topics(9)


def test_a_driver_that_only_grows_cannot_be_told_from_the_trend():
    file = read(Path(__file__).parent.parent / "data" / "forecasts" / "win-in-step-with-prices.csv")
    found = driver_effect(file["Slot win"], file["CPI"])
    assert "cannot be told from the trend" in measured_finding(found)
    assert found.range_80[1] > 10


def test_a_driver_that_rises_and_falls_is_measured_though_it_is_quarterly():
    income = series(np.exp(0.1 * np.sin(np.arange(32) / 2.5)), "Q", name="income")
    win = series(seasonal_values(noise=0.01) * income.at_frequency_of(PRICES.start).values)
    found = driver_effect(win, income)
    assert (found.percent, found.is_trend) == (pytest.approx(10, abs=0.6), False)
