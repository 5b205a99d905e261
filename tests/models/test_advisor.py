import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from forecasting import Advisor, InputError
from forecasting.core.home import APP_FOLDER
from forecasting.models import METHODS
from forecasting.models.advisor.networks import Classifier, shipped
from forecasting.models.advisor.training import train_selector
from forecasting.models.classical import BrownSmoother
from forecasting.study.sentences.advice import feature_ranks
from tests.support.command import floorcast
from tests.support.made_up import seasonal, seasonal_values, series


@pytest.mark.parametrize("order", [2, 3])
def test_browns_methods_agree_with_the_textbook_formulas(order):
    values, alpha, steps = np.random.default_rng(0).normal(1, 1, 30).cumsum(), 0.3, np.arange(1, 5)
    once = twice = thrice = 0
    for value in values:
        once += alpha * (value - once)
        twice += alpha * (once - twice)
        thrice += alpha * (twice - thrice)
    ratio = alpha / (1 - alpha)
    expected = 2 * once - twice + ratio * (once - twice) * steps
    if order == 3:
        slope = ratio / (2 - 2 * alpha) * ((6 - 5 * alpha) * once - (10 - 8 * alpha) * twice + (4 - 3 * alpha) * thrice)
        expected = 3 * once - 3 * twice + thrice + slope * steps + ratio**2 * (once - 2 * twice + thrice) * steps**2 / 2
    np.testing.assert_allclose(BrownSmoother((0, 0), order, alpha).run(values, 4)[-4:], expected)


@pytest.mark.parametrize(
    ("method", "expected"), [("drift", [21, 23]), ("regression", [20.3, 22.4]), ("adjusted_naive", [19, 19])]
)
def test_simple_methods_by_hand(method, expected):
    assert METHODS[method].fit(series([11, 10, 15, 15, 19], "Y")).forecast(2).point == pytest.approx(expected)


def test_stored_networks_give_scikit_learns_probabilities():
    inputs = np.random.default_rng(0).normal(size=(60, 4))
    network = MLPClassifier([5], "tanh", solver="lbfgs", alpha=1, max_iter=2000, random_state=0).fit(
        inputs, inputs[:, :3].argmax(axis=1)
    )
    hidden, output = (np.vstack(layer).tolist() for layer in zip(network.coefs_, network.intercepts_, strict=True))
    np.testing.assert_allclose(
        Classifier(hidden=hidden, output=output).probabilities(inputs), network.predict_proba(inputs)
    )


def test_training_prefers_a_safe_method_to_one_that_wins_more_often_at_great_cost():
    random = np.random.default_rng(0)
    features, errors = random.normal(size=(300, 2)), np.full((300, 9), 3.0)
    errors[:, 4], errors[:, 0] = 1.0, np.where(random.random(300) < 0.6, 0.95, 20)
    assert (train_selector(features, errors, 0).probabilities(features).argmax(axis=1) == 4).mean() > 0.9


def test_shipped_networks_have_the_papers_shape():
    assert [np.shape(network.hidden)[1] for network in shipped().selector.methods] == [11, 11, 11]


def test_advice_follows_the_series_and_not_its_units():
    def level_share(values):
        return Advisor().fit(series(values)).probabilities.groupby("group").probability.sum()["level"]

    flat, growing = seasonal_values(growth=0, noise=0.1), seasonal_values(growth=0.01, noise=0.01)
    assert level_share(flat) > level_share(growing) + 0.1
    assert level_share(flat * 1e6) == pytest.approx(level_share(flat), abs=1e-6)
    assert feature_ranks(Advisor().fit(series(growing)))["Growth against noise"] > 80


def test_too_short_a_series_is_told_the_length():
    with pytest.raises(InputError, match="at least 8 months"):
        Advisor().fit(seasonal(7))


def test_advise_prints_nine_rows_a_series():
    table = floorcast("advise", APP_FOLDER / "data" / "atlantic_city_win.csv").table
    assert ",".join(table) == "series,group,method,probability,method_title"
    assert table.groupby("series").probability.agg(["size", "sum"]).to_numpy() == pytest.approx(np.tile([9, 1], (9, 1)))
