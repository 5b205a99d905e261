from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecasting import AutoSarima, Combination, InputError, Sarima
from forecasting.analysis import Analysis
from forecasting.market.edits import Edits
from forecasting.outlook.view import Outlook
from forecasting.series.dataset import Dataset
from forecasting.structural.cleaning import clean
from forecasting.structural.days import weekday_shares
from forecasting.structural.disruptions import find_disruptions
from forecasting.structural.effects import calendar_effects, yearly_growth
from forecasting.structural.model.dated import dated_terms
from forecasting.structural.model.fit import structure_of
from forecasting.structural.model.terms import Part
from tests.support.made_up import seasonal, seasonal_values, series

CALM = seasonal_values(120, growth=0)


def scaled(*changes):
    values = CALM.copy()
    for at, factor in changes:
        values[at] *= factor
    return series(values)


def found(data):
    return [
        (event.kind, data.position(event.first), data.position(event.last)) for event in find_disruptions(data).events
    ]


UPSETS = {
    "closure and slump": (scaled((slice(90, 94), 0), (slice(94, 102), 0.7)), [("disruption", 90, 101)]),
    "ends just after": (scaled((slice(106, 110), 0), (slice(110, 117), 0.7)), [("disruption", 106, 116)]),
    "collapse without zeros": (scaled((slice(70, 104), 0.25)), [("disruption", 70, 103)]),
    "spike": (scaled((110, 1.6)), [("spike", 110, 110)]),
    "ramp": (scaled((slice(0, 4), [0.3, 0.55, 0.75, 0.9])), [("ramp", 1, 2)]),  # after a part month
    "shift": (scaled((slice(0, 105), 1.35)), [("shift", 105, 105)]),
}


@pytest.mark.parametrize("name", UPSETS)
def test_an_upset_is_found_and_distorts_neither_forecast_nor_range(name):
    data, events = UPSETS[name]
    assert found(data) == events
    upset, calm = (Combination().fit(history).forecast(12).to_frame() for history in (data, series(CALM)))
    np.testing.assert_allclose(upset.forecast, calm.forecast, rtol=0.04)
    np.testing.assert_allclose(upset.upper_80 - upset.lower_80, calm.upper_80 - calm.lower_80, rtol=0.5)


def test_next_to_nothing_is_found_in_calm_series():
    calm = [seasonal(120, seed=seed, noise=0.04) for seed in range(15)]
    assert sum(len(found(data)) for data in calm) <= 2  # in 1,800 values
    assert np.mean([np.abs(structure_of(data).parts[Part.CALENDAR]).mean() for data in calm]) < 0.01


def test_the_user_can_add_and_overrule_events():
    spiked = UPSETS["spike"][0]
    edits = (
        Edits(name="x")
        .with_event("Real", "ordinary", "2019-03", "2019-03")
        .with_event("Flood", "disruption", "2012-01", "2012-02")
    )
    left_out = np.isnan(clean(edits.apply(spiked)).series.values)
    assert left_out[[23, 24, 25, 26, 110]].tolist() == [False, True, True, False, False]
    with pytest.raises(InputError, match="not a period"):
        Edits(name="x").with_event("Flood", "spike", "soon", "2012-02").apply(spiked)


def test_days_by_hand():
    march = pd.Period("2024-03")  # five Fridays, Saturdays and Sundays, with Easter on the 31st
    assert (weekday_shares(march, 1)[:, 0] + 1 / 7) * 31 == pytest.approx([4, 4, 4, 4, 5, 5, 5])
    shares = {term.name: term.columns[0] for term in dated_terms(march - 2, 4, "US", adds_up=True)}
    assert shares["Easter"] * [31, 29, 31, 30] == pytest.approx([0, 0, 3, 1])
    assert shares["Lunar New Year"] * [31, 29, 31, 30] == pytest.approx([0, 7, 0, 0])


def made_up_days(noise):
    days = pd.date_range("2012-01-01", "2023-12-31")
    values = (
        100
        * np.where(days.day_of_week.isin((4, 5)), 1.6, 1.0)
        * np.where(days.strftime("%m-%d %a").str.contains("07-04|07-03 Fri|07-05 Mon"), 1.5, 1.0)  # and as observed
    )
    return pd.Series(values * np.random.default_rng(0).lognormal(0, noise, len(days)), days)


def test_weekday_mix_and_leap_day_are_recovered_from_monthly_totals():
    data = series(made_up_days(0.03).resample("MS").sum(), start="2012-01")
    effects = calendar_effects(structure_of(data))
    assert effects["A fifth Saturday"] == pytest.approx(100 * (1.6 / (8.2 / 7) - 1) / 30.4, abs=0.25)
    assert effects["A leap day"] == pytest.approx(3.3, abs=0.1)
    spread = yearly_growth(structure_of(data)).std()
    assert spread["Calendar taken out"] < 0.5 * spread["As reported"]
    adjusted, plain = (
        np.abs(Combination(adjust=on).fit(data.head(132)).forecast(12).point - data.values[132:]).mean()
        for on in (True, False)
    )
    assert adjusted < 0.7 * plain


def test_weekdays_and_holidays_in_daily_data():
    days = made_up_days(0.03)["2021-01-01":"2023-06-30"]
    data = series(days, "D", "2021-01-01")
    effects = calendar_effects(structure_of(data))
    assert effects["Friday"] == pytest.approx(100 * (1.6 / (8.2 / 7) - 1), abs=3)
    assert Combination().fit(data).forecast(7).point[3] == pytest.approx(150, rel=0.1)


def driven():
    machines = 500 + 40 * np.random.default_rng(3).integers(0, 5, 16).repeat(6)
    return Dataset(
        (series(seasonal_values(growth=0, noise=0.01) + 2 * machines, name="win"), series(machines, name="machines"))
    )


def test_a_driver_is_a_sarima_regressor():
    win, machines = driven().series
    fit = Sarima(order=(0, 0, 0), seasonal_order=(0, 1, 1)).fit(replace(win, drivers=(machines,)))
    assert fit.coefficients.estimate["driver machines"] == pytest.approx(2, rel=0.03)


@pytest.mark.parametrize("method", ["sarima", "combination"])
def test_a_drivers_future_values_move_the_forecast(method):
    edits = Edits(name="win", drivers=("machines",))
    more = edits.with_driver_value("machines", "2018-02", driven()["machines"].values[-1] + 100)
    before, after = (
        Outlook.of(Analysis(dataset=driven(), edits=(entered,), method=method, horizon=3)).forecast.point
        for entered in (edits, more)
    )
    assert after - before == pytest.approx([0, 200, 0], abs=25)


def test_a_driver_that_is_zero_so_far_is_dropped_for_that_fold():
    promotion = series([1, 0, 0, 1], start="2016-01", name="promotion")
    early = replace(seasonal(), drivers=(promotion,)).head(60)
    np.testing.assert_array_equal(
        AutoSarima().fit(early).forecast(3).point, AutoSarima().fit(seasonal().head(60)).forecast(3).point
    )
