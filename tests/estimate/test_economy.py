"""Growth by year, typed elasticities and constant prices, against hand calculations."""

import numpy as np
import pytest

from forecasting.analysis.plan import Layout
from forecasting.analysis.scenario import BASELINE
from forecasting.estimate import economy, tables
from forecasting.estimate.estimating import estimate
from forecasting.exports.portfolio import report
from forecasting.market.totals import WHOLE_MARKET
from forecasting.portfolio.portfolio import Portfolio
from tests.support.taxes import PLAIN


def driven(elasticity):
    analysis = PLAIN.with_edits(PLAIN.edits_of(WHOLE_MARKET).replace(drivers=["Income"]))
    return economy.with_elasticity(analysis, WHOLE_MARKET, "Income", elasticity)


def years_ahead(analysis, scenario=BASELINE.name):
    now = estimate(analysis, analysis.plan.scenario_named(scenario))
    return now.totals(now.sums[0], "win")[1:]


def test_growth_follows_the_trend_until_it_is_typed():
    assert list(economy.growth_by_year(PLAIN, BASELINE, "Income").values()) == pytest.approx([4] * 4, abs=0.02)
    typed = economy.with_growth(PLAIN, BASELINE.name, "Income", 2017, -1)
    assert list(economy.growth_by_year(typed, BASELINE, "Income").values())[:2] == pytest.approx([4, -1], abs=0.02)
    assert economy.with_growth(typed, BASELINE.name, "Income", 2017, None) == PLAIN


@pytest.mark.parametrize("where", [BASELINE.name, "Boom"])
@pytest.mark.parametrize("elasticity", [0.5, 1.5])
def test_faster_growth_moves_win_by_the_typed_elasticity(elasticity, where):
    """Income grows by 10% in 2016 and 6% in 2017, and not by 4%."""
    usual = faster = driven(elasticity)
    for year, percent in {2016: 10, 2017: 6}.items():
        faster = economy.with_growth(faster, where, "Income", year, percent)
    income = np.array([1.10 / 1.04, 1.10 * 1.06 / 1.04**2])
    assert (years_ahead(faster, where) / years_ahead(usual))[:2] == pytest.approx(income**elasticity, rel=2e-3)
    assert (years_ahead(faster) == years_ahead(usual)).all() == (where == "Boom")


def test_constant_prices_divide_by_the_index_and_the_report_lists_what_is_assumed():
    analysis = driven(0.8).with_setting("plan.layout.price_index", "Prices")
    for year, percent in {2016: 2.5, 2017: 10, 2018: 0}.items():
        analysis = economy.with_growth(analysis, BASELINE.name, "Prices", year, percent)
    now = estimate(analysis)
    current, constant = (tables.statement(now, "win", Layout(), real).rows[-1].amounts for real in (False, True))
    assert (current / constant)[[0, 1, 5, 9]] == pytest.approx([1, 1.025, 1.025 * 1.1, 1.025 * 1.1], rel=1e-4)
    assert years_ahead(analysis) == pytest.approx(years_ahead(driven(0.8)))
    text = report(Portfolio.of(analysis).run(1)).decode().partition("<body>")[2]
    assert "Prices is assumed to change by +2.5% in 2016, +10.0% in 2017" in text
    assert "+4.0% in 2016 (its trend)" in text
    assert "It drives A and B, with an elasticity of 0.8, as typed." in text
    assert "in FY2015 prices, by Prices" in text
