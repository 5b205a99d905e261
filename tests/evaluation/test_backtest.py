import numpy as np
import pytest
from scipy import stats
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.forecasting.theta import ThetaModel

from forecasting import (
    Advisor,
    AutoSarima,
    Combination,
    Ets,
    InputError,
    MovingAverage,
    Naive,
    SeasonalNaive,
    Theta,
    backtest,
    compare,
)
from forecasting.evaluation.backtest import growing_backtest
from forecasting.evaluation.significance import diebold_mariano
from forecasting.models.base import refitted
from forecasting.models.combination import Ingredient
from forecasting.models.forecast import bounds_of
from forecasting.models.rolling import Split
from forecasting.models.sarima.model import specification_of
from forecasting.models.smoothing import Smoother
from forecasting.study.sentences.accuracy import caveats
from tests.support.accuracy import gaming_tasks, mape
from tests.support.made_up import changed, seasonal, series

WALK = 100 + np.random.default_rng(0).normal(1, 1, 40).cumsum()


def test_theta_agrees_with_statsmodels():
    expected = ThetaModel(WALK / WALK.mean(), period=1, deseasonalize=False).fit().forecast(6) * WALK.mean()
    np.testing.assert_allclose(Theta(adjust=False).fit(series(WALK, "Y")).forecast(6).point, expected, rtol=1e-5)


def test_ets_agrees_with_statsmodels():
    reference = ETSModel(WALK / WALK.mean(), trend="add", damped_trend=True, initialization_method="heuristic")
    expected = reference.fit(disp=False).forecast(6) * WALK.mean()
    np.testing.assert_allclose(Ets(adjust=False).fit(series(WALK, "Y")).forecast(6).point, expected, rtol=1e-4)


def test_combination_is_the_weighted_mean_of_its_members():
    fit = Combination(adjust=False).fit(seasonal())
    assert sum(member.weight for member in fit.members) == pytest.approx(1)
    np.testing.assert_allclose(
        fit.forecast(5).point, sum(member.weight * member.fit.forecast(5).point for member in fit.members)
    )


@pytest.mark.parametrize("length", range(6, 30))
def test_a_short_series_gets_a_sensible_default_forecast(length):
    data = seasonal(length + 6, seed=length)
    known, actual = data.values[:length], data.values[length:]
    point = Combination().fit(data.head(length)).forecast(6).point
    assert known.min() * 0.95 < point.min() <= point.max() < known.max() * 1.1
    naive = mape(data, actual, known[-1])
    # Under a season and a half it cannot know the seasons, and must stay near naive. With two it must know them well.
    assert mape(data, actual, point) < (naive + 5 if length < 18 else 0.75 * naive if length < 24 else 5)


def test_a_combinations_members_are_a_setting():
    members = [
        Ingredient(title=model.title, model=model, weight=weight) for model, weight in ((Naive(), 3), (Theta(), 1))
    ]
    data, blend = seasonal(), Combination(members=members, adjust=False)
    naive, theta = (model.fit(data).forecast(4).point for model in (Naive(), Theta(adjust=False)))
    np.testing.assert_allclose(blend.fit(data).forecast(4).point, 0.75 * naive + 0.25 * theta)
    assert Combination().uses_drivers
    assert not blend.uses_drivers


def test_the_splitter_by_hand():
    split = Split.rolling(series(np.arange(1.0, 11), "Y"), horizon=3, step=2, count=9, back=1)
    assert split.cutoffs == (5, 7, 9)
    np.testing.assert_array_equal(split.actual, [[6, 7, 8], [8, 9, 10], [10, np.nan, np.nan]])
    assert refitted(Naive(), split).miss == pytest.approx(
        100 * np.mean([1 / 6, 2 / 7, 3 / 8, 1 / 8, 2 / 9, 3 / 10, 1 / 10])
    )


def test_a_pandas_series_is_compared_and_backtested_alike():
    data = seasonal(60)
    assert backtest(data.to_pandas(), [Naive()]).summary.equals(backtest(data, [Naive()]).summary)
    assert compare(data.to_pandas().to_timestamp(), [Naive()]).metrics.equals(compare(data, [Naive()]).metrics)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Naive().fit(seasonal()).forecast(12.0),
        lambda: Naive().fit(seasonal()).forecast("12"),
        lambda: compare(seasonal(), holdout=12.5),
        lambda: compare(seasonal(), Naive()),
        lambda: compare(seasonal(), ["naive"]),
        lambda: compare([1, 2, 3]),
        lambda: backtest(seasonal(), cutoffs=0),
        lambda: backtest(seasonal(), []),
    ],
)
def test_a_wrong_argument_is_an_input_error(call):
    with pytest.raises(InputError):
        call()


def test_changing_every_value_after_a_cutoff_changes_no_forecast_or_range_from_it():
    data = changed(seasonal(84), slice(40, 43), 0)
    before, after = (
        backtest(history, cutoffs=3).table.drop(columns="actual")
        for history in (data, changed(data, slice(69, None), [0, 0, 9e4] * 5))
    )
    known = before.cutoff <= data.periods[68]
    assert known.sum() == 2 * 12 * before.method.nunique()
    assert before[known].equals(after[known])
    assert not before[~known].equals(after[~known])


def test_record_by_hand():
    result = backtest(series(np.arange(10.0, 22), "Y"), [Naive()])
    assert result.table.cutoff.astype(str).unique().tolist() == ["2015", "2016", "2017"]
    assert result.errors_by["step"].loc["naive", 1] == pytest.approx(100 * np.mean([1 / 16, 1 / 17, 1 / 18]))
    assert result.summary.bias["naive"] == pytest.approx(-result.summary.error["naive"])


def test_closed_months_are_counted_and_not_scored():
    result = backtest(changed(seasonal(), slice(90, 93), 0), [Naive()])
    assert result.summary.forecasts["naive"] == 144 - 6
    assert caveats(result)[0].endswith("not scored: 3 months.")


def test_a_short_series_gets_fewer_cutoffs_or_a_message():
    assert backtest(seasonal(30), [Naive()]).table.cutoff.nunique() == 2
    with pytest.raises(InputError, match="at least 24 months"):
        backtest(seasonal(20))


def test_diebold_mariano_without_overlap_is_the_t_test():
    differences = np.random.default_rng(0).normal(0.4, 1, 15)
    assert diebold_mariano(differences, 1) == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)


def test_diebold_mariano_keeps_its_size_with_overlap():
    samples = [np.convolve(row, np.ones(4), "valid") for row in np.random.default_rng(0).normal(size=(2000, 200))]
    assert np.mean([diebold_mariano(losses, 1) < 0.05 for losses in samples]) > 0.3
    assert np.mean([diebold_mariano(losses, 4) < 0.05 for losses in samples]) == pytest.approx(0.05, abs=0.012)


def test_diebold_mariano_with_overlap_by_hand():
    # Mean 2; autocovariances 2 and 4/5; variance 3.6/5; correction (5 + 1 - 4 + 2/5) / 5.
    statistic = 2 / np.sqrt(3.6 / 5) * np.sqrt(2.4 / 5)
    assert diebold_mariano(np.arange(5.0), 2) == pytest.approx(2 * stats.t.sf(statistic, 4))


def test_diebold_mariano_is_not_clamped_and_falls_back_as_published():
    # Mean 2; autocovariances 2 and -2/5, so the variance, 1.2/5, lies below that of independent losses.
    statistic = 2 / np.sqrt(1.2 / 5) * np.sqrt(2.4 / 5)
    assert diebold_mariano(np.array([1.0, 0, 4, 2, 3]), 2) == pytest.approx(2 * stats.t.sf(statistic, 4))
    alternating = np.array([3.0, -1, 3, -1, 3, -1])
    assert diebold_mariano(alternating, 2) == pytest.approx(stats.ttest_1samp(alternating, 0).pvalue)


def test_calibration_narrows_ranges_that_have_been_too_wide():
    noise = series(np.random.default_rng(0).normal(1000, 20, 96))
    own, calibrated = (
        Naive(calibrate=on).fit(noise).forecast(12).bounds["upper_80"] - noise.values[-1] for on in (False, True)
    )
    assert (calibrated < 0.8 * own).all()


def test_default_on_the_gaming_suite(gaming_suite):
    tasks = gaming_tasks(gaming_suite)
    assert np.mean([mape(data, actual, Combination().fit(data).forecast(12).point) for data, actual in tasks]) < 6.0


def test_sarima_is_searched_every_half_year_and_refitted_at_every_cutoff():
    data = seasonal(96)
    record = backtest(data, [AutoSarima()], cutoffs=4).records["sarima"]
    assert record.split.cutoffs == (75, 78, 81, 84)
    for cutoff, searched_at in zip(record.split.cutoffs, (75, 75, 81, 81), strict=True):
        model = specification_of(AutoSarima().fit(data.head(searched_at)))
        np.testing.assert_allclose(record.forecasts[cutoff].point, model.fit(data.head(cutoff)).forecast(12).point)


def test_rows_come_as_they_finish():
    rows = [list(so_far.records) for so_far in growing_backtest(seasonal(60), [Naive(), Theta()])]
    assert rows == [["naive"], ["naive", "theta"]]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ratios", [False, True])
def test_smoothing_with_seasons_is_statsmodels(seed, ratios):
    values = seasonal(60, seed=seed).values / 1000
    alpha, beta, gamma = np.random.default_rng(seed).uniform(0.05, 0.6, 3)
    reference = ETSModel(
        values,
        trend="add",
        seasonal="mul" if ratios else "add",
        seasonal_periods=12,
        initialization_method="known",
        initial_level=1.0,
        initial_trend=0.01,
        initial_seasonal=np.full(12, float(ratios)),
    )
    expected = reference.smooth(np.array([alpha, alpha * beta, (1 - alpha) * gamma]))
    own = Smoother(1.0, alpha, 0.01, beta, gamma=gamma, season=12, ratios=ratios)
    np.testing.assert_allclose(own.run(values, 15), np.append(expected.fittedvalues, expected.forecast(15)))
    best = reference.fit(disp=False)
    assert np.mean((own.fitted_to(values, "alpha", "beta", "gamma").run(values, 0) - values) ** 2) < 1.001 * best.mse


@pytest.mark.parametrize("model", [AutoSarima(gamma=0), Ets(), MovingAverage(), Advisor(), SeasonalNaive()], ids=str)
def test_ranges_worked_out_directly_are_those_of_the_paths(model):
    forecast = model.fit(seasonal(60)).forecast(14)
    assert forecast.margins
    for name, expected in bounds_of(forecast.paths, forecast.point).items():
        np.testing.assert_allclose(forecast.bounds[name], expected)
