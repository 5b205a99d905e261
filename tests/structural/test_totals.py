"""A forecast adds up to the expected total, and tells luck from business. The files in data/forecasts are made up."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting import Combination, Ets, NeuralNetwork, Series, Unit, event_effect, read
from forecasting.market.correlation import correlated_shocks
from forecasting.models.assuming import ALLOWANCE, DOUBTFUL, HOLD
from forecasting.models.forecast import range_80
from forecasting.series.events import Event
from forecasting.series.status import Status
from forecasting.structural import effects
from forecasting.structural.model.fit import structure_of
from tests.support.forecasts import given, topics, year
from tests.support.made_up import changed, seasonal, seasonal_values, series
from tests.support.truth import KINDS, made_up

FILES = Path(__file__).parent.parent / "data" / "forecasts"


def total_range(forecast):
    return range_80(forecast.paths.sum(axis=1), forecast.point.sum())


def words(forecast, topic):
    (found,) = (assumption.words for assumption in forecast.assumptions if assumption.topic == topic)
    return found


def with_volume(holds, volumes, freq):
    return series(holds * volumes, freq, volume=series(volumes, freq, name="volume", unit=Unit(kind="volume")))


@pytest.mark.parametrize("model", [Combination(), Ets()], ids=str)
def test_losing_days_are_allowed_for(model):
    forecast = year(given("daily-table-win-loses-1-day-in-20"), model)
    assert forecast.point.sum() == pytest.approx(25e6, rel=0.05)
    assert np.mean(forecast.paths < 0) == pytest.approx(0.055, abs=0.01)
    assert "take 1" in words(forecast, ALLOWANCE)


def test_why_shows_the_allowance_and_naming_the_losing_days_keeps_it():
    win = given("daily-table-win-loses-1-day-in-20")
    point = year(win).point
    table = effects.parts(win, point)
    np.testing.assert_allclose(table.sum(axis=1), np.append(win.values, point))
    assert table[effects.ALLOWANCE].sum() == pytest.approx(365 * (win.values.mean() - 1e5), rel=0.1)
    days = [*win.periods[win.values < 0], win.start + 3]
    named = replace(win, events=tuple(Event("High roller", "spike", day, day) for day in days))
    assert year(named).point.sum() == pytest.approx(point.sum(), rel=0.03)


@pytest.mark.parametrize("factors", [[0.4], [0.4, 0.5], [1000, 1000, 1000]], ids=["a flood", "two", "typing errors"])
def test_what_has_not_been_seen_to_recur_gets_no_allowance(factors):
    calm, at = seasonal(growth=0), [20, 45, 70][: len(factors)]
    assert year(changed(calm, at, calm.values[at] * factors)).point.sum() == pytest.approx(12_000, rel=0.02)


def test_days_follow_a_steady_trend():
    win = given("daily-steady-growth-20pct")
    assert year(win).point.sum() == pytest.approx(399e6, rel=0.02)
    assert not event_effect(win, "2025-01-01").is_clear


@pytest.mark.parametrize(("growth", "years"), [(0.2, 3), (0.05, 3), (-0.1, 4), (0.1, 2), (0, 3)])
def test_days_and_their_months_give_the_same_year(growth, years):
    days = pd.period_range(f"{2026 - years}-01-01", "2025-12-31")
    time, week = np.arange(len(days)) / 365.25, np.array([-0.2, -0.2, -0.15, -0.1, 0.25, 0.35, 0.05])
    noise = np.random.default_rng(2).normal(0, 0.1, len(days))
    win = pd.Series(
        (1 + growth) ** time * np.exp(0.08 * np.sin(2 * np.pi * time) + week[days.day_of_week] + noise), days
    )
    by_day, by_month = (
        year(Series.from_pandas(data)).point.sum() for data in (win, win.groupby(days.asfreq("M")).sum())
    )
    assert by_day == pytest.approx(by_month, rel=0.03)


def test_steps_at_the_same_time_of_year_are_not_a_trend():
    win = given("weekly-two-steps-down")
    low, high = total_range(year(win))
    assert low < 33.3e6 < high
    assert (structure_of(win).jumps[structure_of(win).shifts] < 0).tolist() == [True, True]


def test_where_steps_may_be_a_trend_the_range_holds_both():
    values = seasonal_values(48, growth=0, noise=0.025, seed=0) * 0.85 ** (np.arange(48) // 12)
    forecast = year(series(values))
    low, high = np.quantile(forecast.paths.sum(axis=1), [0.025, 0.975])
    assert "step or trend" in topics(forecast)
    assert low < 0.85 * values[-12:].sum() < values[-12:].sum() < high


def test_the_range_holds_both_readings_of_a_doubted_last_value():
    forecast = year(given("quarterly-last-quarter-down-30pct"))
    assert DOUBTFUL in topics(forecast)
    assert (forecast.bounds["lower_80"] < 0.72 * forecast.point).all()
    assert np.mean(forecast.paths.sum(axis=1) < 0.85 * forecast.point.sum()) == pytest.approx(0.27, abs=0.02)


def test_a_last_value_on_a_steady_decline_is_not_doubted():
    assert DOUBTFUL not in topics(year(series(np.linspace(1000, 20, 60) + np.random.default_rng(0).normal(0, 3, 60))))


def test_the_range_of_a_closed_casino_holds_zero_until_it_is_said_to_reopen():
    closed = changed(seasonal(growth=0), slice(-11, None), 0)
    low, high = total_range(year(closed))
    assert (low, high) == (0, pytest.approx(12_000, rel=0.1))
    assert total_range(year(replace(closed, reopens=closed.end + 1)))[0] > 10_000


@pytest.mark.parametrize(("at", "stray"), [(-1, 120), (-1, -50), (-8, -50), (-8, 900)])
def test_a_stray_entry_does_not_reopen_a_casino(at, stray):
    casino = changed(given("closed-20-months-control"), at, stray)
    assert (casino.status[-20:] == Status.CLOSED).all()
    assert not year(casino).paths.any()


def test_new_years_eve_fills_the_house_on_any_weekday():
    assert year(given("new-years-eve-any-weekday")).to_frame().forecast["2024-12-31"] == pytest.approx(300, rel=0.05)


def test_mostly_zeros_show_no_season():
    for random in map(np.random.default_rng, range(20)):
        point = year(series(np.append(500, (random.random(47) < 0.25) * random.lognormal(6, 0.5, 47)))).point
        assert point.max() < 1.3 * point.min()


def test_a_thousandfold_jump_asks_about_the_unit():
    assert "1,000 times in 2023-01 (has the unit changed?)" in words(year(given("unit-x1000-half-way")), "level shift")


def test_a_week_of_bad_luck_hardly_moves_the_next_year():
    win = read(FILES / "three-casinos-daily.csv")["Riverside / Tables / Win"]
    usual_week = win.volume.values[-7:] * win.values.sum() / win.volume.values.sum()
    unlucky, usual = year(win), year(replace(win, values=np.append(win.values[:-7], usual_week)))
    assert unlucky.point.sum() == pytest.approx(usual.point.sum(), rel=0.01)
    assert total_range(unlucky) == pytest.approx(total_range(usual), rel=0.015)
    assert DOUBTFUL not in topics(unlucky)
    assert effects.luck(win).luck[-7:].sum() == pytest.approx(win.values[-7:].sum() - usual_week.sum(), rel=0.05)


def test_luck_is_what_was_drawn_and_shrinks_as_volume_grows():
    volumes = np.tile([100.0, 100, 100, 100, 900, 900, 300], 100)
    drawn = np.random.default_rng(0).normal(0, 0.3 / np.sqrt(volumes))
    found = effects.luck(with_volume(0.2 + drawn, volumes, "D"))
    assert np.corrcoef(found.luck, drawn * volumes)[0, 1] > 0.98
    in_hold = found.deviation.to_numpy() / volumes
    assert in_hold[0] > 1.2 * in_hold[4]
    assert effects.luck(seasonal()) is None


def test_a_fall_in_volume_is_a_shift_and_a_mistyped_win_is_no_luck():
    volumes = seasonal_values(60, growth=0) * np.where(np.arange(60) < 50, 1, 0.75)
    win = with_volume(np.random.default_rng(1).normal(0.1, 0.025, 60), volumes, "M")
    assert np.flatnonzero(structure_of(win).shifts).tolist() == [50]
    assert DOUBTFUL in topics(year(replace(win, values=np.append(win.values[:-1], 10 * win.values[-2]))))


def test_eight_months_support_a_span_of_holds():
    holds = np.array([0.16, 0.1, 0.12, 0.09, 0.11, 0.08, 0.13, 0.09])
    span = words(year(with_volume(holds, np.full(8, 500.0) + np.arange(8), "M")), HOLD).partition("supports ")[2]
    low, high = (float(end.strip("%.")) for end in span.split(" to "))
    assert low < 10.2 < 11.8 < high


def test_luck_that_operators_share_is_shared_in_their_paths():
    random = np.random.default_rng(0)
    shared = random.normal(size=150)
    wins = [
        with_volume(0.1 + 0.02 * (shared + random.normal(size=150)), seasonal_values(150, 52, seed), "W")
        for seed in range(2)
    ]
    first, second = (year(win).simulate(correlated_shocks(win, 52)).sum(axis=1) for win in wins)
    assert 0.3 < np.corrcoef(first, second)[0, 1] < 0.7


@pytest.mark.parametrize("name", ["daily-table-win-loses-1-day-in-20", "quarterly-last-quarter-down-30pct"])
def test_a_longer_horizon_extends_the_paths_of_a_shorter_one(name):
    fit = Combination().fit(given(name))
    short, long = (fit.forecast(horizon).simulate(correlated_shocks(fit.source, horizon)) for horizon in (6, 20))
    np.testing.assert_allclose(long[:, :6], short)


SEEDS = {"Y": 12, "Q": 16, "M": 24, "W-SAT": 8, "D": 3}


@pytest.mark.parametrize("freq", SEEDS)
def test_next_years_total_is_unbiased_and_its_range_is_honest(freq):
    """A kind's mean miss may be 2% beyond what chance explains, and the median over all kinds 2% in all."""
    misses, inside = {kind: [] for kind in KINDS}, []
    for kind in KINDS:
        for seed in range(SEEDS[freq]):
            truth = made_up(kind, freq, seed)
            forecast = year(truth.series)
            low, high = total_range(forecast)
            misses[kind].append(forecast.point.sum() / truth.expected - 1)
            inside.append(low <= truth.actual <= high)
    for kind, found in misses.items():
        assert abs(np.mean(found)) < 0.02 + 2.5 * np.std(found, ddof=1) / np.sqrt(len(found)), kind
    assert abs(np.median(list(misses.values()))) < 0.02
    assert 0.7 < np.mean(inside) < 0.92


@pytest.mark.parametrize("seed", [2, 4, 5])
def test_the_network_stays_within_very_skewed_values(seed):
    values = np.random.default_rng(seed).lognormal(5, 1.5, 60)
    assert NeuralNetwork().fit(series(values)).forecast(24).point.max() < values.max()
