from itertools import product

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import linregress
from statsmodels.tsa.stattools import acf, pacf

from forecasting import InputError
from forecasting.analysis.samples import open_sample
from forecasting.identification.boxcox import BoxCox
from forecasting.identification.correlogram import correlogram, ljung_box
from forecasting.identification.spread import guerrero, range_mean
from forecasting.identification.suggest import Choice, suggest
from forecasting.identification.view import View
from forecasting.reading.samples import SAMPLES
from forecasting.study import identifying
from forecasting.study.charts.identification import this_choice
from forecasting.study.sentences.identification import reading
from tests.support.made_up import changed, seasonal, series

AIRLINE = SAMPLES["airline"]().series[0]


@pytest.mark.parametrize("gamma", [-1, 0, 0.33, 1, 2])
def test_transform_inverts_exactly_on_large_values_that_vary_little(gamma):
    values = 15e6 * (1 + 0.04 * np.random.default_rng(0).random(50))
    transform = BoxCox.of(values, gamma)
    np.testing.assert_allclose(transform.invert(transform.apply(values)), values, rtol=1e-13)


def test_textbook_transform_by_hand():
    values = np.array([-1.0, 2, 7])
    transform = BoxCox.of(values, 0.5, shift=2)
    assert transform.textbook(transform.apply(values)) == pytest.approx([0, 2, 4])


def test_guerrero_agrees_with_r_and_is_bounded_by_default():
    assert guerrero(AIRLINE.values, 12, bounds=(-1, 2)) == pytest.approx(
        -0.2947, abs=0.01
    )  # BoxCox.lambda(AirPassengers)
    assert guerrero(AIRLINE.values, 12) == 0


def test_range_mean_agrees_with_scipy_and_uses_complete_years():
    years = np.delete(AIRLINE.values.reshape(12, 12), 2, axis=0)
    expected = linregress(years.mean(axis=1), np.ptp(years, axis=1))
    found = range_mean(changed(AIRLINE, 30, np.nan).observed, 12)
    assert (found.slope, found.p_value) == pytest.approx((expected.slope, expected.pvalue))


def test_correlogram_agrees_with_statsmodels():
    values = np.diff(np.log(AIRLINE.values))
    found, expected = correlogram(values, 12), acf(values, nlags=36, alpha=0.05, result_object=True)
    np.testing.assert_allclose(found.acf, expected.acf[1:])
    np.testing.assert_allclose(found.acf_band, np.ptp(expected.confint, axis=1)[1:] / 2, rtol=1e-4)
    np.testing.assert_allclose(found.pacf, pacf(values, 36, method="ywm")[1:], atol=1e-10)


@pytest.mark.parametrize(("sample", "seasonal_d"), [("nevada-sports", 1), ("atlantic-city", 0)])
def test_a_closure_does_not_send_the_pacf_toward_one(sample, seasonal_d):
    view = identifying.view(open_sample(sample)).at(d=1, seasonal_d=seasonal_d)
    expected = acf(view.differenced, nlags=36, missing="conservative", result_object=True).acf
    np.testing.assert_allclose(view.correlogram.acf, expected[1:], atol=1e-9)
    assert np.abs(view.correlogram.pacf[12:]).max() < 0.25


@pytest.mark.parametrize("seed", range(20))
def test_pacf_of_a_strong_cycle_with_gaps_is_within_one(seed):
    random = np.random.default_rng(seed)
    values = np.sin(np.arange(80) * random.uniform(0.1, 3))
    values[random.integers(0, 80, seed)] = np.nan
    found = correlogram(values, 12)
    assert np.nanmax(np.abs([found.acf, found.pacf])) <= 1


def test_every_control_position_on_short_series_gives_plots_or_a_reason():
    drawn = 0
    for length, d, seasonal_d in product(range(1, 32), (0, 1, 2), (0, 1)):
        view = View(seasonal(length), Choice(0.33, d, seasonal_d))
        if length - d - 12 * seasonal_d < 4:
            with pytest.raises(InputError, match="Lower d or D"):
                this_choice(view)
            assert "no pattern to read" in reading(view)
        else:
            drawn += len(this_choice(view)) == 4 and bool(reading(view)) and bool(view.stationarity.verdict)
    assert drawn > 100


def test_suggestions():
    assert suggest(AIRLINE) == (0, 1, 1)
    noise = np.random.default_rng(0).normal(100, 1, 120)
    assert suggest(series(noise))[1:] == (0, 0)
    assert suggest(series(1000 + (noise - 100).cumsum()))[1:] == (1, 0)


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ((1, 0, 0), "points to a lower gamma"),
        ((0, 0, 0), "raise d"),
        ((0, 1, 0), "set D to 1"),
        ((0, 1, 1), "MA(1); lag 12 points to a seasonal MA"),
    ],
)
def test_reading_of_the_airline_series(choice, words):
    assert words in reading(View(AIRLINE, Choice(*choice)))


def test_reading_says_when_gamma_hardly_matters():
    assert "hardly matters" in reading(View(seasonal(), Choice(1, 1, 1)))


def weekdays_only(memory, count):
    noise = np.random.default_rng(0).normal(size=(count, 1400))
    return np.where(np.arange(1400) % 7 < 5, lfilter([1], [1, -memory], noise), np.nan)


def test_gaps_neither_bias_the_acf_nor_raise_false_spikes_in_the_pacf():
    found = [correlogram(values, 7) for values in weekdays_only(0.8, 60)]
    assert np.mean([sample.acf[:7] for sample in found], axis=0) == pytest.approx(0.8 ** np.arange(1, 8), abs=0.02)
    assert np.mean([(np.abs(sample.pacf) > sample.pacf_band)[1:] for sample in found]) == pytest.approx(0.05, abs=0.02)


def test_ljung_box_keeps_its_size_with_gaps():
    rejected = [ljung_box(values, 7, 0).p_value < 0.05 for values in weekdays_only(0, 2000)]
    assert np.mean(rejected) == pytest.approx(0.05, abs=0.012)
