"""Scenarios and portfolios in a market of months and weeks, whose sources end on different dates."""

from datetime import date

import pandas as pd
import pytest

from forecasting.analysis.scenario import Effect, Scenario
from forecasting.outlook.view import Outlook
from forecasting.portfolio import tables as portfolio_tables
from forecasting.portfolio.portfolio import Portfolio
from forecasting.projection import project
from forecasting.scenarios import exports, tracking
from forecasting.scenarios.templates import started
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from tests.support.made_up import series
from tests.support.plans import flat, market_of
from tests.support.scenarios import extended, first_scenario, planning

BOOK = series([70] * 209, "W-SUN", "2010-01-10", "Book", keys=Keys("Book"), unit=Unit(kind="win"))  # to 5 Jan 2014
MARKET = market_of(flat("A", 100), flat("B", 50, 47), BOOK)
FALL = Effect(name="Fall", start=date(2014, 1, 6), size=-10)


def begun():
    return extended(planning(MARKET, FALL), {"A": [90] * 2, "B": [50, 45, 45], "Book": [63] * 8})


def test_a_new_scenario_starts_after_every_sources_last_actual():
    recession = started("A recession", MARKET)
    assert recession.start == date(2014, 1, 6)


def test_what_was_seen_in_weeks_is_added_to_the_months():
    whole = tracking.together(tracking.seen(first_scenario(begun())))
    assert whole.amounts.actual.sum() == pytest.approx(2 * 90 + 2 * 45 + 8 * 63)
    assert (whole.amounts.index.freqstr, whole.percent) == ("M", pytest.approx(-10))


def test_exports_keep_numbers_and_the_outlooks_years_beside_a_scenario_that_has_not_begun():
    analysis = begun()
    analysis = analysis.with_plan(scenarios=[*analysis.plan.scenarios, Scenario(name="Idle")])
    sheets = exports.sheets(Outlook(analysis, project(analysis, years=3), analysis.subject), "win")
    assert pd.api.types.is_float_dtype(sheets["Scenarios so far"]().rows.actual)
    assert set(sheets["Scenario costs"]().rows.fiscal_year) == {2014, 2015, 2016}


def test_each_series_covers_the_totals_year():
    portfolio = Portfolio.of(MARKET).run(scored=False)
    rows, total = portfolio_tables.summary(portfolio), portfolio_tables.sums(portfolio).next_year.iloc[-1]
    assert rows.next_year.sum() == pytest.approx(total)
    assert total == pytest.approx(12 * 150 + 3650, rel=0.01)
    last = portfolio_tables.forecasts(portfolio).groupby("series").period.max()
    assert dict(last) == {"Portfolio total": "2014-11", "A": "2014-11", "B": "2014-11", "Book": "2014-11-30"}
