"""Markets with round figures, whose scenarios and budgets can be worked out by hand."""

from datetime import date

import numpy as np

from forecasting import Unit
from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Scenario
from forecasting.estimate.estimating import estimate
from forecasting.estimate.tables import by_year
from forecasting.projection import project
from forecasting.projection.fiscal import totals
from forecasting.scenarios import comparing, tables
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.support.made_up import seasonal_values, series

JANUARY = date(2014, 1, 1)  # the first forecast month of a `flat` series


def flat(name, level, length=48, start="2010-01", kind="win", keys=None):
    return series([level] * length, start=start, name=name, keys=keys or Keys(name), unit=Unit(kind=kind))


def market_of(*members, method="naive", **plan):
    """With all of them in view, and calendar years."""
    dataset = Dataset(members, default=tuple(member.name for member in members))
    return Analysis(dataset=dataset, method=method).with_plan(fiscal_start=1, **plan)


def row(name, values, kind="win", game="", role="plain", scale=1.0, start="2010-07", freq="M"):
    return series(values, freq, start, name, unit=Unit(kind=kind, scale=scale), keys=Keys(game=game, role=role))


def analysis_of(*members, method="naive", **settings):
    return Analysis(dataset=Dataset(members), method=method, **settings)


def casino(later=(), **settings):
    """Two years of 1,000 at 10% and 20 of poker, and then any later months' coin-in, slot win and poker win."""
    coin_in, slots, poker = np.array([*[(1000, 100, 20)] * 24, *later], float).T
    return analysis_of(
        row("Total", slots + poker, role="total"),
        row("Coin-in", coin_in / 1000, "volume", "slots", scale=1000),
        row("Slots", slots, game="slots"),
        row("Poker", poker, game="poker"),
        **settings,
    )


def noisy(length=48, **settings):
    """The same columns as `casino`, with seasons and noise."""
    coin_in, slots, poker = (seasonal_values(60, seed=seed, noise=0.05)[:length] for seed in range(3))
    return analysis_of(
        row("Total", slots + poker, role="total"),
        row("Coin-in", 10 * coin_in, "volume", "slots"),
        row("Slots", slots, game="slots"),
        row("Poker", poker, game="poker"),
        **{"method": "theta"} | settings,
    )


def driven_by_machines():
    """Each machine brings 2 a month."""
    machines = 500 + 40 * np.random.default_rng(3).integers(0, 5, 16).repeat(6)
    win = series(seasonal_values(growth=0, noise=0.01) + 2 * machines, name="win")
    return Dataset((win, series(machines, name="machines")))


def official(analysis, *changes, **settings):
    return analysis.with_plan(scenarios=[Scenario(name="Plan", official=True, **settings).with_changes(changes)])


def year_total(analysis, year, subject=None, measure=None):
    """Under the official scenario."""
    ledger = project(analysis).ledger(subject or analysis.subject, measure)
    return next(total.total for total in totals(ledger, analysis.plan.fiscal_start) if total.fiscal_year == year)


def waterfall(outlook, year):
    """The year's total after each step."""
    steps = list(comparing.steps(outlook.projection, outlook.subject, outlook.measures[0]))
    return tables.waterfall(steps, outlook.analysis.plan.fiscal_start)[year].to_dict()


def estimated(analysis, year, measure="win"):
    """The estimate's rows for a year, by name."""
    return by_year(estimate(analysis)).set_index(["fiscal_year", "series"]).loc[year][measure].to_dict()


def with_typed(analysis, subject, period, value):
    """Type one value over a series or a total, keeping those typed before."""
    edits = analysis.edits_of(subject)
    return analysis.with_edits(edits.replace(values=list((dict(edits.values) | {period: value}).items())))
