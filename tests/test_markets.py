"""The markets benchmark scores as it says, and its tasks hold nothing from after their cutoffs."""

import numpy as np
import pytest

from benchmarks import markets


def test_scores_by_hand():
    actual = np.array([10, np.nan, -30])
    bounds = {"lower_80": 0, "upper_80": 12, "lower_95": -40, "upper_95": 20}
    first = markets.score(actual, np.array([12, 99, -20]), {side: np.full(3, at) for side, at in bounds.items()})
    assert first == pytest.approx((100 * 6 / 20, 100 * (12 + 10 * 30 / 2) / 20, 50, 100, 2))
    assert markets.pooled([first, (10, 90, 100, 100, 6)]) == pytest.approx((20, 450, 87.5, 100, 8))


def test_the_tasks_give_the_published_seasonal_naive_errors(market_files):
    with_gaps = {"nevada", "small-venues"}  # in last year, which can be filled many ways
    for name in markets.tasks().keys() - with_gaps:
        tasks = markets.tasks()[name]
        error = markets.pooled([markets.last_year_score(*task) for task in tasks]).error
        assert error == pytest.approx(markets.peers().error[name, "seasonal naive"], abs=0.005)
        assert all(series.market is None or series.market.end <= series.end for series, _ in tasks)
        assert 0 < len(markets.tasks(markets.DESIGN)[name]) < len(tasks)


def test_a_totals_score_by_hand():
    actual, point = np.array([10, np.nan, 30]), np.array([20, 99, 30])
    paths = point + np.linspace(-1, 1, 11)[:, None] * [1, 50, 1]
    assert markets.total_score(actual, point, paths) == (25, False)
    assert markets.total_score(actual, point, point + 10 * (paths - point)) == (25, True)
