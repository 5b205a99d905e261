"""What every method in the registry must do, whatever it is given."""

import re

import numpy as np
import pytest

from forecasting import InputError, NeuralNetwork, Sarima, compare
from forecasting.models import METHODS
from tests.support.made_up import changed, seasonal, seasonal_values, series

MODELS = METHODS | {
    "sarima by hand": Sarima(order=(1, 1, 1), gamma=0.33),
    "study network": NeuralNetwork(plain=True, train_share=60),
    "network by autocorrelation": NeuralNetwork(lags="autocorrelation"),
}
ORDER = ["lower_95", "lower_80", "forecast", "upper_80", "upper_95"]


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]


def sound(model, data, horizon=12):
    frame = model.fit(data).forecast(horizon).to_frame()
    assert len(frame) == horizon
    assert frame.index[0] == data.end + 1
    assert np.isfinite(frame).all(axis=None)
    assert (np.diff(frame[ORDER]) >= 0).all()
    return frame


@pytest.mark.parametrize(("freq", "length"), [("Y", 30), ("Q", 40), ("M", 96), ("W-SAT", 160), ("D", 400)])
def test_every_frequency(model, freq, length):
    data = seasonal(length + 4, freq)
    frame = sound(model, data.head(length), 4)
    np.testing.assert_allclose(frame.forecast, data.values[length:], rtol=0.35)


@pytest.mark.parametrize("factor", [1e-6, 1e9])
def test_units_do_not_matter(model, factor):
    np.testing.assert_allclose(
        sound(model, series(seasonal_values() * factor)) / factor, sound(model, seasonal()), rtol=1e-4
    )


def test_large_values_that_vary_little(model):
    frame = sound(model, series(15e6 * (1 + 0.02 * np.random.default_rng(0).normal(size=60))))
    assert frame.forecast.between(14e6, 16e6).all()
    assert (frame.upper_80 - frame.lower_80 > 1e5).all()


@pytest.mark.parametrize("constant", [5.0, 0.0, -2e9])
def test_a_constant_forecasts_itself(model, constant):
    np.testing.assert_allclose(sound(model, series([constant] * 48)), constant, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("values", [np.arange(1.0, 61), np.tile(np.arange(1.0, 13), 5)], ids=["line", "cycle"])
def test_no_noise(model, values):
    assert sound(model, series(values)).forecast.max() < 200


def test_every_short_length_gives_a_forecast_or_the_length_needed(model):
    for length in range(1, 41):
        try:
            sound(model, seasonal(length), 6)
        except InputError as error:
            assert int(re.search(r"needs at least (\d+)", str(error))[1]) > length


def test_a_falling_positive_series_never_goes_negative(model):
    assert (sound(model, series(np.linspace(100, 2, 60) * seasonal_values(60) / 1000), 36) >= 0).all(axis=None)


def test_signed_and_intermittent_series(model):
    assert sound(model, series(seasonal_values(growth=0) - 1050)).lower_95.min() < 0
    assert sound(model, series(np.random.default_rng(0).poisson(0.7, 72) + np.eye(1, 72)[0])).forecast.max() < 10


@pytest.mark.parametrize(
    ("at", "value"), [(slice(50, 54), 0), (slice(50, 74), np.nan), (3, np.nan), (slice(118, 120), 0)]
)
def test_closures_and_gaps_do_not_pull_the_forecast_or_slide_the_seasons(model, at, value):
    data = seasonal(120, growth=0)
    # Without seasons, a method stays at whichever month it saw last.
    tolerance = 0.35 if model.name == "naive" or isinstance(model, Sarima) else 0.1
    np.testing.assert_allclose(
        sound(model, changed(data, at, value)).forecast, sound(model, data).forecast, rtol=tolerance
    )


def test_what_a_part_month_holds_is_never_seen(model):
    closed = changed(seasonal(), slice(51, 54), 0)
    np.testing.assert_array_equal(sound(model, changed(closed, 50, 100)), sound(model, changed(closed, 50, 300)))


def test_a_series_closed_for_good_forecasts_zero(model):
    assert not sound(model, changed(seasonal(), slice(80, None), 0)).any(axis=None)


def test_days_that_are_never_reported(model):
    weekdays = changed(seasonal(141, "D"), np.arange(141) % 7 >= 5, np.nan)
    forecast, closed = sound(model, weekdays).forecast, np.arange(141, 153) % 7 >= 5
    assert forecast[~closed].between(700, 2000).all()
    assert not forecast[closed].any()


def test_the_holdout_changes_no_forecast(model):
    data = seasonal()
    tables = [
        compare(history, [model], 24).table.drop(columns="actual")
        for history in (data, changed(data, slice(72, None), [0, 9e4] * 12))
    ]
    assert len(tables[0]) == 24
    assert tables[0].equals(tables[1])


def test_one_step_sees_only_earlier_actuals(model):
    data = seasonal()
    before, after = (
        compare(history, [model], 8, one_step=True).table.forecast for history in (data, changed(data, 92, 1400))
    )
    assert before[:5].equals(after[:5])
    assert before[0] == pytest.approx(model.fit(data.head(88)).forecast(1).point[0])


def test_paths_are_seeded_and_a_longer_horizon_extends_a_shorter(model):
    short, long = (model.fit(seasonal()).forecast(horizon) for horizon in (6, 18))
    np.testing.assert_allclose(short.paths, long.paths[:, :6], rtol=1e-6)


def test_pandas_in_gives_the_same(model):
    data = seasonal()
    np.testing.assert_array_equal(
        model.fit(data.to_pandas().to_timestamp()).forecast(3).point, model.fit(data).forecast(3).point
    )


def test_a_horizon_longer_than_the_series(model):
    sound(model, seasonal(40), 120)
