"""The structural model's algebra, against the same model written as one multivariate normal."""

import numpy as np
import pytest

from forecasting import Combination, Structural
from forecasting.models.forecast import bounds_of
from forecasting.structural.model.shocks import ONE_OFF, SHIFT
from forecasting.structural.model.system import System
from forecasting.structural.model.terms import Part, Term
from tests.support.made_up import changed, seasonal

KNOWN, AHEAD, PER_YEAR = 30, 6, 12
TIME = np.arange(KNOWN + AHEAD)
VARIANCES = np.array([4, 0.01, 0.3, 0.2, 0.5, 0.1])  # the last is the white noise's


def terms():
    random, ones = np.random.default_rng(0), np.ones((1, len(TIME)))
    return [
        Term("start", Part.LEVEL, ones, 1),
        Term("slope", Part.LEVEL, 0 * ones, 1, memory=2),
        Term("swing", Part.SWINGS, ones, 1, memory=0.3),
        Term("season", Part.YEAR, random.normal(size=(3, len(TIME))), 1, memory=5),
        Term("holiday", Part.CALENDAR, random.normal(size=(2, len(TIME))), 1, mean=0.5),
    ]


def covariances(shocks):
    """Of each part over all the periods, and of the noise."""
    found = dict.fromkeys(Part, np.zeros((len(TIME),) * 2))
    earlier = np.tri(len(TIME), k=-1)
    for term, variance in zip(terms(), VARIANCES, strict=False):
        own = variance * np.exp(-np.abs(TIME[:, None] - TIME) / term.memory / PER_YEAR)
        own = earlier @ own @ earlier.T if term.name == "slope" else own * (term.columns.T @ term.columns)
        found[term.part] = found[term.part] + own
    since = np.tri(len(TIME))[:, :KNOWN]
    found[Part.LEVEL] = found[Part.LEVEL] + since * shocks[SHIFT] @ since.T
    return found, np.diag(VARIANCES[-1] + np.pad(shocks[ONE_OFF], (0, AHEAD)))


def test_the_filter_and_smoother_are_the_normal_distributions_algebra():
    values, shocks = np.random.default_rng(1).normal(size=KNOWN).cumsum(), np.zeros((3, KNOWN))
    values[[4, 5, 17]], shocks[SHIFT, 10], shocks[ONE_OFF, 20] = np.nan, 2, 3
    past, future = (
        System.of([term.over(span) for term in terms()], PER_YEAR) for span in (slice(KNOWN), slice(KNOWN, None))
    )
    found = past.run(values, VARIANCES, shocks)

    parts, noise = covariances(shocks)
    whole, seen, mean = sum(parts.values()) + noise, np.flatnonzero(~np.isnan(values)), 0.5 * terms()[-1].columns.sum(0)
    precision = np.linalg.inv(whole[np.ix_(seen, seen)])
    weights = precision @ (values[seen] - mean[seen])
    for part in Part:
        ours = np.append(past.smoothed(found)[part], future.expected(found.state)[part])
        np.testing.assert_allclose(ours, parts[part][:, seen] @ weights + mean * (part == Part.CALENDAR), atol=1e-9)
    np.testing.assert_allclose(found.information[seen, -1], np.diag(precision))
    after = (seen >= 12).astype(float)
    assert found.information[12, 0] == pytest.approx(after @ precision @ after)
    errors = (whole - whole[:, seen] @ precision @ whole[seen])[KNOWN:, KNOWN:]
    np.testing.assert_allclose(future.error_factor(VARIANCES, found.covariance).T, np.linalg.cholesky(errors))


@pytest.mark.parametrize("noise", [0.01, 0.05, 0.15])
def test_the_noise_is_learnt(noise):
    learnt = Structural().fit(seasonal(200, noise=noise)).learnt.learnt
    assert learnt.variances[-1] ** 0.5 == pytest.approx(noise, rel=0.2)


@pytest.mark.parametrize("data", [seasonal(), changed(seasonal(200, "D"), 150, -5)], ids=["months", "days"])
def test_ranges_worked_out_directly_are_those_of_the_paths(data):
    forecast = Combination().fit(data).forecast(20)
    for name, bound in bounds_of(forecast.paths, forecast.point).items():
        np.testing.assert_allclose(forecast.bounds[name], bound, rtol=1e-12)
