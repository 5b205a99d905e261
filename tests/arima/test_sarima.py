import json
from pathlib import Path

import numpy as np
import pytest
from pmdarima.datasets import load_airpassengers, load_wineind
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.tsa.arima_process import arma_acf, arma_pacf
from statsmodels.tsa.statespace.sarimax import SARIMAX

from forecasting import AutoSarima, InputError, Sarima
from forecasting.analysis import Analysis
from forecasting.analysis.settings import STUDY_CANDIDATES
from forecasting.arima import kernel
from forecasting.arima.likelihood import Differencing, Likelihood, Orders
from forecasting.identification.correlogram import partial_autocorrelations
from forecasting.models.lineup import keyed
from forecasting.models.sarima.model import specification_of
from forecasting.reading.samples import SAMPLES
from forecasting.study.candidates import candidate_table
from tests.support.made_up import changed, seasonal, series

R_FITS = json.loads((Path(__file__).parents[1] / "data" / "r-arima.json").read_text())
DATA = {
    "airpassengers": series(load_airpassengers()),
    "wineind": series(load_wineind()),
    "atlantic_city": series(Analysis(dataset=SAMPLES["atlantic-city"]()).series.values / 1e6),
}
AIRLINE = Sarima(order=(0, 1, 1), seasonal_order=(0, 1, 1), gamma=0)
pytestmark = pytest.mark.filterwarnings("ignore:::statsmodels")


@pytest.mark.parametrize("r", R_FITS, ids=lambda r: f"{r['data']}{r['order']}{r['seasonal_order']}")
def test_agrees_with_r(r):
    fit = Sarima(order=r["order"], seasonal_order=r["seasonal_order"], gamma=r["gamma"]).fit(DATA[r["data"]])
    assert fit.loglik == pytest.approx(r["loglik"], abs=0.01)
    assert fit.aic == pytest.approx(r["aic"], abs=0.02)
    assert fit.coefficients.estimate.to_dict() == pytest.approx(r["coefficients"], abs=0.003)
    assert fit.coefficients.standard_error.to_dict() == pytest.approx(r["standard_errors"], rel=0.02)
    forecast = fit.forecast(24).to_frame().iloc[np.subtract(r["steps"], 1)]
    for column in ("forecast", "lower_80", "upper_80"):
        assert forecast[column].tolist() == pytest.approx(r[column], rel=0.001)


@pytest.mark.parametrize("seed", range(40))
def test_likelihood_at_given_parameters_agrees_with_statsmodels(seed):
    random = np.random.default_rng(seed)
    p, q, big_p, big_q = orders = Orders(*map(int, random.integers(0, (4, 4, 3, 3))))
    d, big_d, season = int(random.integers(3)), int(random.integers(2)), int(random.choice((4, 7, 12)))
    values, regressors = random.normal(size=70).cumsum(), random.normal(size=(seed % 3, 70))
    if seed % 2:
        values[random.integers(16, 70, 6)] = np.nan
    likelihood = Likelihood(values, regressors, Differencing(d, big_d, season))
    coefficients = kernel.coefficients(random.normal(0, 0.6, sum(orders)), likelihood.shape(orders))
    slopes = random.normal(size=len(regressors))
    white, deviation = likelihood.whiten(coefficients, orders)
    ours = likelihood.value((white[-1] - slopes @ white[:-1] / likelihood.scale) * deviation)
    reference = SARIMAX(values - slopes @ regressors, order=(p, d, q), seasonal_order=(big_p, big_d, big_q, season))
    variance = np.sum((white[-1] * likelihood.scale - slopes @ white[:-1]) ** 2) / likelihood.count
    assert ours == pytest.approx(reference.loglike(np.append(coefficients, variance)), abs=0.01)


@pytest.mark.parametrize(
    "gaps", [[3, 4], [5, 17, 60], [140, 141, 142, 143]], ids=["at the start", "a year apart", "at the end"]
)
def test_forecasts_across_gaps_agree_with_statsmodels(gaps):
    data = changed(series(np.log(load_airpassengers())), gaps, np.nan)
    fit = AIRLINE.replace(gamma=1).fit(data)
    reference = SARIMAX(data.values, order=(0, 1, 1), seasonal_order=(0, 1, 1, 12))
    expected = reference.filter([*fit.coefficients.estimate, fit.sigma**2]).get_forecast(15)
    frame = fit.forecast(15).to_frame()
    np.testing.assert_allclose(frame.forecast, expected.predicted_mean, rtol=1e-5)
    np.testing.assert_allclose(frame[["lower_95", "upper_95"]], expected.conf_int(), rtol=1e-4)


def test_drift_agrees_with_statsmodels():
    values = np.random.default_rng(1).normal(0.5, 1, 80).cumsum() + 50
    fit = Sarima(order=(1, 1, 0), drift=True).fit(series(values))
    reference = SARIMAX(values, np.arange(80), order=(1, 1, 0)).fit(disp=False, cov_type="approx")
    assert fit.loglik == pytest.approx(reference.llf, abs=0.01)
    assert fit.coefficients.loc["drift"].tolist()[:2] == pytest.approx(
        [reference.params[0], reference.bse[0]], rel=0.01
    )


def test_a_regressor_that_is_zero_or_repeats_another_is_dropped():
    values, driver = np.random.default_rng(0).normal(size=(2, 50))
    full = Likelihood(values, np.array([np.zeros(50), driver, 2 * driver]), Differencing(1, 0, 12))
    alone = Likelihood(values, driver[None], Differencing(1, 0, 12))
    assert full.kept == [1]
    assert full.maximise(Orders(1, 0, 0, 0)).loglik == pytest.approx(alone.maximise(Orders(1, 0, 0, 0)).loglik)


def test_start_up_residuals_are_left_out_and_ljung_box_states_its_terms():
    fit = AIRLINE.fit(DATA["airpassengers"])
    assert len(fit.residuals) == 144 - 13
    assert fit.residuals.abs().max() < 4 * fit.sigma
    expected = acorr_ljungbox(fit.residuals.to_numpy(), [24], model_df=2).iloc[0]
    assert fit.ljung_box == pytest.approx((expected.lb_stat, 24, 22, expected.lb_pvalue))


def test_search_does_at_least_as_well_as_the_airline_model():
    found = AutoSarima(gamma=0).fit(DATA["airpassengers"])
    assert (found.order[1], found.seasonal_order[1]) == (1, 1)
    assert found.estimate.aicc <= AIRLINE.fit(DATA["airpassengers"]).estimate.aicc + 0.01


def test_many_terms_on_a_short_series_fail_by_name_and_the_rest_go_on():
    table = candidate_table(keyed(STUDY_CANDIDATES), seasonal(40))
    assert "needs at least 50 months" in table.loc["Could not be fitted", "SARIMA(2,1,0)(0,1,3), γ = 0.33"]
    assert table.loc["AIC"].notna().sum() == 3


def test_aic_is_ranked_only_at_equal_differencing():
    ranks = candidate_table(keyed(STUDY_CANDIDATES), DATA["airpassengers"]).loc["AIC rank, like for like"]
    assert ranks.tolist() == ["1 of 1", "3 of 3", "2 of 3", "1 of 3"]  # R's AIC: 147.9; 21.3, 7.7, 5.9


@pytest.mark.parametrize("gamma", [-1, -0.5, 0, 0.33, 2])
def test_bounds_stay_finite_where_the_inverse_transform_runs_out(gamma):
    wild = series(np.exp(np.random.default_rng(0).normal(0, 1, 60)))
    frame = Sarima(order=(0, 2, 0), gamma=gamma).fit(wild).forecast(60).to_frame()
    assert np.isfinite(frame).all(axis=None)
    assert (np.diff(frame[["lower_95", "lower_80", "forecast", "upper_80", "upper_95"]]) >= 0).all()
    assert (frame >= 0).all(axis=None)


def test_negative_values_get_a_shift_and_too_small_a_shift_is_refused():
    signed = series(seasonal().values - 1000)
    assert AIRLINE.fit(signed).setup.transform.shift > -signed.values.min()
    with pytest.raises(InputError, match="shift above"):
        AIRLINE.replace(shift=1).fit(signed)


def test_bad_settings_are_named():
    with pytest.raises(InputError, match="gamma"):
        Sarima(gamma=7)


def test_aic_is_ranked_only_among_fits_to_the_same_values():
    """A search sees the last two years of days, and a model as told sees them all."""
    searched = AutoSarima(gamma=1, d=0, seasonal_d=1, adjust=False)
    told = [Sarima(order=(p, 0, 0), seasonal_order=(0, 1, 0)) for p in (3, 4)]
    ranks = candidate_table(keyed([searched, *told]), seasonal(800, "D", growth=1e-4)).loc["AIC rank, like for like"]
    assert [rank[-1] for rank in ranks] == ["1", "2", "2"]


@pytest.mark.parametrize(
    ("order", "seasonal_order"), [((0, 1, 1), (0, 1, 1)), ((2, 1, 1), (1, 1, 0)), ((0, 1, 0), (0, 1, 0))]
)
def test_a_models_own_acf_and_pacf_agree_with_statsmodels(order, seasonal_order):
    fit = Sarima(order=order, seasonal_order=seasonal_order, gamma=0).fit(DATA["airpassengers"])
    reference = SARIMAX(np.zeros(99), order=order, seasonal_order=(*seasonal_order, 12))
    filtered = reference.filter([*fit.coefficients.estimate, 1])
    polynomials = filtered.polynomial_reduced_ar, filtered.polynomial_reduced_ma
    implied = fit.estimate.autocorrelations(36)
    np.testing.assert_allclose(implied, arma_acf(*polynomials, 37), atol=1e-9)
    np.testing.assert_allclose(partial_autocorrelations(implied), arma_pacf(*polynomials, 37)[1:], atol=1e-9)


@pytest.mark.parametrize(
    "data",
    [DATA["atlantic_city"], seasonal(800, "D", growth=1e-4), *(seasonal(seed=seed) for seed in range(6))],
    ids=range(8),
)
def test_a_searched_model_written_out_is_the_same_fit(data):
    searched = AutoSarima(calibrate=False).fit(data)
    told = specification_of(searched).fit(data)
    assert (told.description, told.loglik) == (searched.description, searched.loglik)
    assert told.forecast(12).to_frame().equals(searched.forecast(12).to_frame())
