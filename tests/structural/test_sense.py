"""Ordinary inputs on which a forecast can be confidently absurd. The files in data/forecasts are made up."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecasting import AutoSarima, Combination, Ets, InputError, Unit
from forecasting.analysis import Analysis
from forecasting.models.assuming import DOUBTFUL
from forecasting.reading.samples import SAMPLES
from forecasting.series.dataset import Dataset
from forecasting.series.events import Event
from forecasting.series.holidays import days_off
from forecasting.structural.disruptions import find_disruptions
from forecasting.structural.effects import calendar_effects
from forecasting.structural.model.fit import structure_of
from tests.support.forecasts import given, topics, year
from tests.support.futures import case
from tests.support.made_up import changed, seasonal, seasonal_values, series


def labelled(data, kind, first, last=None):
    return replace(data, events=(Event("Label", kind, pd.Period(first), pd.Period(last or first)),))


@pytest.mark.parametrize(
    ("name", "total", "within"),
    [
        ("last-month-part", 1200, 0.03),
        ("last-month-extra-digit", 1200, 0.03),
        ("last-month-spike", 12000, 0.03),
        ("rise-two-months-old", 1600, 0.05),
        ("daily-yearly-season", 37500, 0.03),
        ("lasting-drop", 545, 0.03),
        ("gap-then-drop", 970, 0.03),
        ("six-months-open", 1200, 0.05),
        ("steady-growth", 5874 * 1.39, 0.05),
    ],
)
def test_the_next_years_total(name, total, within):
    assert year(given(name)).point.sum() == pytest.approx(total, rel=within)


@pytest.mark.parametrize("model", [Combination(), AutoSarima(), Ets()], ids=str)
@pytest.mark.parametrize("factor", [0.05, 0.5, 2, 10])
def test_a_lone_last_value_is_doubted_until_it_is_confirmed(model, factor):
    calm = seasonal(growth=0)
    odd = changed(calm, -1, factor * calm.values[-1])
    doubted, confirmed = year(odd, model), year(labelled(odd, "shift", odd.end), model)
    assert doubted.point.sum() == pytest.approx(year(calm, model).point.sum(), rel=0.02)
    assert confirmed.point.sum() == pytest.approx(factor * doubted.point.sum(), rel=0.2)
    assert DOUBTFUL in topics(doubted)
    assert DOUBTFUL not in topics(confirmed)


def test_a_flood_marked_in_the_latest_month_is_left_out():
    calm = seasonal(growth=0)
    flooded = labelled(changed(calm, -1, 0.6 * calm.values[-1]), "disruption", calm.end)
    np.testing.assert_allclose(year(flooded).point, year(calm).point, rtol=0.02)


def test_recovery_is_forecast_only_on_evidence_and_its_range_holds_no_change():
    def after(shares):
        data = seasonal(growth=0)
        return year(changed(data, slice(-8, None), data.values[-8:] * shares))

    normal, flat, rising = after(1).point, after(0.4), after(np.linspace(0.3, 0.6, 8))
    np.testing.assert_allclose(flat.point, 0.4 * normal, rtol=0.06)
    assert flat.bounds["upper_80"][-1] > 0.5 * normal[-1]
    assert 0.7 * normal[-1] < rising.point[-1] < 1.05 * normal[-1]
    assert rising.bounds["lower_80"][-1] < 0.65 * normal[-1]
    assert ("recovery" in topics(flat), "recovery" in topics(rising)) == (False, True)


def test_a_peak_that_recurs_is_forecast_to_recur():
    assert year(given("annual-event")).point[10] == pytest.approx(138, rel=0.03)
    days = year(given("year-end-week")).to_frame().forecast
    np.testing.assert_allclose(days["2025-12-26":"2025-12-31"], 2 * days["2026-01-09":"2026-01-14"], rtol=0.1)


def test_a_date_keeps_its_own_effect_among_the_eves():
    days = pd.period_range("2021-01-01", "2024-11-30")
    values = np.random.default_rng(0).lognormal(5, 0.05, len(days))
    values[(days.month == 12) & (days.day == 24)] *= 0.5
    values[(days.month == 8) & (days.day == 12)] *= 1.8
    ahead = year(series(values, "D", days[0])).to_frame().forecast / np.exp(5)
    assert ahead[["2024-12-24", "2025-07-03", "2025-08-12"]].tolist() == pytest.approx([0.5, 1, 1.8], rel=0.12)


@pytest.mark.parametrize("name", ["two-years-of-sports", "eight-quarters", "eighty-weeks"])
def test_two_seasons_are_enough_to_keep_their_shape(name):
    data = given(name)
    ahead, last = year(data).point, data.values[-data.frequency.per_year :]
    assert np.abs(ahead / ahead.sum() / (last / last.sum()) - 1).mean() < 0.06


def test_noise_is_not_copied_as_a_season():
    ahead = year(given("two-erratic-years")).point
    assert ahead.max() < 1.3 * ahead.min()


@pytest.mark.parametrize("name", ["one-negative", "three-closures"])
def test_one_old_cell_switches_nothing_off(name):
    np.testing.assert_allclose(year(given(name)).to_frame(), year(given(f"{name}-control")).to_frame(), rtol=0.02)


def test_one_month_gives_a_wide_range():
    bounds = year(given("one-month-open")).bounds
    assert (bounds["upper_80"] > 1.5 * bounds["lower_80"]).all()


@pytest.mark.parametrize("model", [Combination(), AutoSarima(), Ets()], ids=str)
@pytest.mark.parametrize("whole", [1, 100])
def test_a_share_stays_under_the_whole(model, whole):
    occupancy = given("percentages")
    frame = model.fit(replace(occupancy, values=occupancy.values * whole / 100)).forecast(24).to_frame()
    assert 0.95 * whole < frame.forecast.max() <= frame.upper_95.max() <= whole
    assert (frame.lower_80 < frame.upper_80).all()


def test_a_label_changes_no_number():
    city = Analysis(dataset=SAMPLES["atlantic-city"]()).series
    named, accepted = labelled(city, "disruption", "2020-04", "2020-06"), find_disruptions(city).events
    assert "disruption" in [event.kind for event in accepted]
    for history in (named, replace(city, events=accepted)):
        assert year(history).to_frame().equals(year(city).to_frame())


@pytest.mark.parametrize("model", [Combination(), AutoSarima()], ids=str)
def test_a_driver_of_noise_changes_next_to_nothing_and_its_own_values_are_refused(model):
    data = changed(seasonal(), 60, 5000)
    noise = series(np.random.default_rng(1).normal(100, 10, len(data)), name="noise")
    np.testing.assert_allclose(year(replace(data, drivers=(noise,)), model).point, year(data, model).point, rtol=0.01)
    with pytest.raises(InputError, match="its own driver"):
        model.fit(replace(data, drivers=(replace(data, name="copy"),)))


def test_what_a_young_series_borrows_is_shown_as_its_weekdays_and_holidays():
    days = pd.period_range("2022-01-01", periods=900)
    is_holiday = np.isin(days.asi8, days_off(days[0], len(days), "US"))
    usual = np.where(days.day_of_week == 5, 1.5, 1) * np.where(is_holiday, 1.3, 1)
    noise = np.random.default_rng(0).lognormal(0, 0.02, (3, len(days)))
    venues = [
        series(100 * usual * own, "D", start="2022-01-01", name=name) for name, own in zip("ABC", noise, strict=True)
    ]
    beside = Dataset(tuple(venues))["A"]
    shown = calendar_effects(structure_of(beside))
    assert shown["Saturday"] == pytest.approx(100 * (1.5 / (7.5 / 7) - 1), abs=1)
    assert shown["A holiday on a weekday"] == pytest.approx(30, abs=3)


def test_a_young_series_borrows_its_seasons():
    old = [series(seasonal_values(60, seed=seed, growth=0), name=f"old {seed}") for seed in range(3)]
    young = seasonal_values(72, seed=9, growth=0)
    beside = Dataset((*old, series(young[54:60], start="2014-07", name="young")))["young"]
    with_them, alone = (
        np.abs(year(venue).point / young[60:] - 1).mean() for venue in (beside, replace(beside, market=None))
    )
    assert with_them < 0.5 * alone
    assert Combination().fit(beside).forecast(1, beside.to_pandas()).point == pytest.approx(young[60], rel=0.2)


def test_a_rising_hold_levels_off():
    volume = series(seasonal_values(48, growth=0), name="handle", unit=Unit(kind="volume"))
    win = series(volume.values * np.linspace(0.06, 0.1, 48), name="win")

    def third_years_hold(data):
        wins, volumes = (Combination().fit(part).forecast(36).point[24:].sum() for part in (data, volume))
        return wins / volumes

    assert 0.1 < third_years_hold(replace(win, volume=volume)) < 0.115 < third_years_hold(win)


@pytest.mark.parametrize("model", [Combination(), AutoSarima(), Ets()], ids=str)
def test_a_recovery_stops_near_the_old_level(model):
    values = seasonal_values(72, growth=0)
    values[-15:] *= [0, 0, 0, *np.linspace(0.4, 0.9, 12)]
    assert model.fit(series(values)).forecast(36).point[-12:].mean() == pytest.approx(1000, rel=0.12)


def test_a_steep_trend_levels_off():
    data = series(100 * 1.15 ** np.arange(18))
    assert 1.5 * data.values[-1] < Combination().fit(data).forecast(60).point.max() < 3.3 * data.values[-1]


@pytest.mark.parametrize("factor", [0.4, 2])
def test_a_jump_of_days_passes_and_one_of_weeks_lasts_and_so_does_one_that_is_confirmed(factor):
    usual = series(np.random.default_rng(0).lognormal(7, 0.06, 500), "D")

    def after(days):
        return changed(usual, slice(-days, None), factor * usual.values[-days:])

    (doubt,) = (assumption for assumption in year(after(3)).assumptions if assumption.topic == DOUBTFUL)
    cases = after(3), after(40), labelled(after(3), "shift", doubt.confirms)
    ratios = [year(case).point.sum() / year(usual).point.sum() for case in cases]
    assert ratios == pytest.approx([1, factor, factor], rel=0.08)


def test_a_drivers_odd_cell_or_lasting_switch_is_carried_on_sensibly():
    calm, machines, rival = seasonal_values(60, growth=0), np.repeat([900.0, 1200], 30), np.arange(60.0) >= 40

    def mean(values, driver):
        return year(replace(series(values), drivers=(series(driver, name="driver"),))).point.mean()

    win, open_ = calm * machines / 900, np.arange(60) != 10
    assert mean(win * open_, machines * open_) == pytest.approx(1333, rel=0.03)
    assert mean(win, np.append(machines[:-1], 12_000)) == pytest.approx(1333, rel=0.03)
    assert mean(calm * (1 - rival / 4), rival) == pytest.approx(750, rel=0.03)


@pytest.mark.parametrize(("months", "wins", "volumes"), [(4, 0.5, 1), (2, 1, 1000), (30, 1, 0.001), (4, 1, 1.5)])
def test_a_volume_does_not_overrule_a_win_that_has_parted_from_it(months, wins, volumes):
    volume, since = seasonal_values(60, growth=0), np.arange(60) >= 60 - months
    win = series(volume * np.random.default_rng(0).lognormal(0, 0.03, 60) * np.where(since, wins, 1) / 10)
    paired = replace(win, volume=series(volume * np.where(since, volumes, 1), unit=Unit(kind="volume")))
    assert year(paired).point.mean() == pytest.approx(100 * wins, rel=0.04)


def test_amounts_that_come_now_and_then_are_forecast_at_about_their_mean():
    ratios = []
    for random in map(np.random.default_rng, range(12)):
        values = np.append(500, (random.random(59) < 0.15) * random.lognormal(6, 0.5, 59))
        ratios.append(year(series(values)).point.mean() / values.mean())
    assert 0.6 < np.median(ratios) <= max(ratios) < 3


def test_an_old_negative_cell_does_not_let_a_decline_go_under_zero():
    declining = series(seasonal_values(60, growth=0) * np.linspace(1, 0.05, 60))
    assert Combination().fit(changed(declining, 3, -100)).forecast(36).bounds["lower_95"].min() >= 0


CASES = {"Y": 30, "Q": 40, "M": 80, "W-SAT": 15, "D": 6}


@pytest.mark.parametrize("freq", CASES)
def test_forecasts_stay_within_what_the_history_supports_and_ranges_have_width(freq):
    inside = []
    for seed in range(CASES[freq]):
        data, clean, future = case(freq, seed)
        frame, lately = year(data).to_frame(), clean[-3 * len(future) - 3 :]
        assert 0.6 * lately.min() < frame.forecast.min() <= frame.forecast.max() < 1.4 * lately.max(), seed
        assert frame.upper_95.max() < 3 * lately.max(), seed
        assert (frame.upper_80 - frame.lower_80 > 0.01 * frame.forecast).all(), seed
        inside.append(np.mean((frame.lower_80 < future) & (future < frame.upper_80)))
    assert 0.65 < np.mean(inside) < 0.92


@pytest.mark.parametrize("freq", CASES)
def test_one_old_cell_moves_the_years_total_only_a_little(freq):
    moves = []
    for seed in range(CASES[freq] // 2 + 7):
        (data, _, future), random = case(freq, seed), np.random.default_rng(seed)
        if len(data) >= max(2 * len(future), 12):
            at = random.integers(1, len(data) - len(future) - 1)
            other = changed(data, at, data.values[at] * random.choice([0, -1, 0.1, 1.3, 10, 1000, np.nan]))
            moves.append(abs(year(other).point.sum() / year(data).point.sum() - 1))
    assert len(moves) >= 2
    assert max(moves) < 0.04
    assert np.mean(moves) < 0.005
