import numpy as np
import pytest

from forecasting import AutoSarima, InputError, Naive, SeasonalNaive, compare
from forecasting.analysis import Analysis
from forecasting.analysis.settings import STUDY
from forecasting.evaluation.holdout import holdout_length, horizons, winners
from forecasting.evaluation.metrics import score
from forecasting.evaluation.tuning import tuning_record
from forecasting.reading.samples import SAMPLES
from forecasting.series.dataset import Dataset
from forecasting.study import methods, results
from forecasting.study.sentences.accuracy import caveats, verdict
from tests.support.made_up import changed, seasonal, series


def test_metrics_by_hand():
    found = score(np.array([100, np.nan, 200]), np.array([110, 5, 170]), scale=8)
    smape = 100 * (20 / 210 + 60 / 370) / 2
    assert found == pytest.approx({"mse": 500, "rmse": 500**0.5, "mae": 20, "mape": 12.5, "smape": smape, "mase": 2.5})


def test_each_horizon_covers_the_periods_up_to_it():
    metrics = compare(series([8, 9, 10, 12, 14, 20], "Y"), [Naive()], 3).metrics
    assert metrics.mse.tolist() == pytest.approx([4, 10, 40])
    assert metrics.mase.tolist() == pytest.approx([2, 3, 16 / 3])


@pytest.mark.parametrize(
    ("freq", "length", "expected"), [("M", 117, 24), ("M", 40, 10), ("Q", 60, 8), ("Y", 40, 6), ("D", 900, 14)]
)
def test_default_holdout(freq, length, expected):
    assert holdout_length(seasonal(length, freq)) == expected


def test_horizons():
    assert horizons(24) == [3, 6, 9, 12, 15, 18, 21, 24]
    assert all(len(horizons(length)) <= 8 and horizons(length)[-1] == length for length in range(1, 200))


def test_too_long_a_holdout_is_refused():
    with pytest.raises(InputError, match="Shorten the holdout"):
        compare(seasonal(20), holdout=24)


def test_undefined_errors_and_failed_methods_cannot_win():
    comparison = compare(series([3, -1, 2, -2, 1, 4, 0, 2]), [SeasonalNaive(), Naive()], 2)
    assert "needs at least 12 months" in comparison.failures["seasonal_naive"]
    assert not winners(comparison.by_horizon("mape")).any(axis=None)
    assert winners(comparison.by_horizon("mse")).sum(axis=1).to_dict() == {"seasonal_naive": 0, "naive": 2}
    assert verdict(comparison).startswith("Naive is best")


def test_closed_months_are_not_scored():
    comparison = compare(changed(series([100.0] * 40), [35, 36], 0), [Naive()], 8)
    assert comparison.metrics.mse.max() == 0
    assert caveats(comparison)[0].endswith("not scored: 2 months.")


def test_verdict_says_whether_the_effort_pays():
    airline = SAMPLES["airline"]().series[0]
    assert "so the effort paid" in verdict(compare(airline, [AutoSarima(), Naive(), SeasonalNaive()]))


def test_the_holdout_informs_no_suggestion_and_no_tuning_error():
    one, other = (
        Analysis(dataset=Dataset((data,)))
        for data in (seasonal(), changed(seasonal(), slice(72, None), np.arange(1, 25) ** 4))
    )
    assert methods.suggestion(one) == methods.suggestion(other)
    misses = [tuning_record(methods.sarima(version), methods.training(version)).miss for version in (one, other)]
    assert misses[0] == misses[1]


def test_study_preset():
    comparison = results.comparison_of(Analysis(dataset=SAMPLES["airline"](), study=STUDY), ["sarima", "ann", "sma"])
    assert comparison.holdout == 24
    assert [fit.description for fit in comparison.fits.values()] == [
        "SARIMA(2,1,0)(0,1,2), γ = 0.33",
        "12-6-1 network, best of 5 starts",
        "Mean of the last 6 months, seasonally adjusted",
    ]
