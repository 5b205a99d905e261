"""The simple methods and the network, against hand calculations and statsmodels."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from statsmodels.tsa.seasonal import seasonal_decompose

from forecasting import MovingAverage, Naive, NeuralNetwork, SeasonalNaive
from forecasting.models.network.lags import by_autocorrelation
from forecasting.models.network.training import Network, train
from forecasting.structural.seasonal import SeasonalIndices, fill
from tests.support.made_up import seasonal, seasonal_values, series


def test_naive_by_hand():
    frame = Naive(calibrate=False).fit(series([100, 103, 99, 102, np.nan], "Y")).forecast(2).to_frame()
    sigma = np.sqrt((9 + 16 + 9) / 3)
    assert frame.forecast.tolist() == [102, 102]
    assert frame.upper_80.tolist() == pytest.approx(102 + 1.281552 * sigma * np.sqrt([2, 3]), rel=1e-5)


def test_seasonal_naive_takes_the_last_observed_same_quarter():
    data = series([10, 20, 30, 40, 11, np.nan, 31, 41, 12], "Q")
    assert SeasonalNaive().fit(data).forecast(5).point.tolist() == [20, 31, 41, 12, 20]


@pytest.mark.parametrize("season", [4, 7, 12])
@pytest.mark.parametrize("kind", ["additive", "multiplicative"])
def test_seasonal_indices_agree_with_statsmodels(season, kind):
    values = seasonal_values(63, season)
    expected = seasonal_decompose(values, kind, period=season).seasonal[:season]
    np.testing.assert_allclose(SeasonalIndices.of(values, season, kind == "additive").indices, expected)


def test_fill_follows_the_seasons():
    values = np.tile([10.0, 20, 40, 30], 6)
    np.testing.assert_allclose(
        fill(np.where(np.isin(np.arange(24), (9, 10, 11)), np.nan, values), 4), values, rtol=0.01
    )


def test_moving_average_by_hand():
    fit = MovingAverage(n=2).fit(series([10, 12, 11, 15, 13, 14], "Y"))
    assert fit.forecast(2).point.tolist() == [13.5, 13.5]
    assert fit.errors.tolist() == pytest.approx(np.sqrt([(1 + 16 + 4 + 1) / 4, (0 + 12.25 + 0 + 0) / 4]))
    assert fit.best_n == 2


def test_moving_average_puts_the_seasons_back():
    assert MovingAverage().fit(series(np.tile([10, 20, 40, 30], 5)[:-1], "Q")).forecast(3).point == pytest.approx(
        [30, 10, 20], rel=0.01
    )


def test_autocorrelation_criterion_by_hand():
    # After lag 1: k=2 gives .2/.8, k=3 gives .6/.2, k=4 gives .1/.6, k=5 gives .25/.1. Then .1/1.4 against .25/.3.
    assert by_autocorrelation(np.array([1, 0.8, 0.2, -0.6, 0.1, 0.25])) == (1, 3, 5)


def test_network_jacobian_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    weights, inputs = random.normal(size=4 * 2 + 3), random.normal(size=(5, 3))
    expected = approx_fprime(weights, lambda moved: Network.from_weights(moved, 2).predict(inputs))
    np.testing.assert_allclose(Network.from_weights(weights, 2).jacobian(inputs), expected, atol=1e-6)


def test_training_learns_a_curve_and_keeps_the_best_validation_epoch():
    random = np.random.default_rng(0)
    inputs = random.uniform(-1, 1, (200, 1))
    targets = np.sin(3 * inputs[:, 0]) + random.normal(0, 0.05, 200)
    result = train(inputs, targets, (120, 160), 4, 0, random)
    assert (np.diff(result.errors[:, 0]) < 0).all()
    assert result.best_epoch == result.errors[:, 1].argmin()
    assert np.mean((result.network.predict(inputs) - targets)[120:160] ** 2) == pytest.approx(result.validation_error)
    assert result.errors[result.best_epoch, 2] < 0.005


def test_the_study_network_has_85_weights_and_the_seed_sets_its_start():
    fits = [NeuralNetwork(plain=True, hidden=6, seed=seed).fit(seasonal(60)) for seed in (0, 0, 1)]
    assert sum(layer.size for layer in fits[0].trainings[0].network) == 85
    first, same, other = (fit.forecast(3).point.tolist() for fit in fits)
    assert first == same != other
