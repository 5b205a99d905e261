"""What is said of a forecast: its parts, a doubted last value, the hold that it implies, and its events."""

from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from forecasting.analysis import Analysis, events
from forecasting.cli.commands import commands
from forecasting.models.assuming import BORROWED, DOUBTFUL, HOLD
from forecasting.outlook.view import Outlook
from forecasting.outlook.why import growth_by_cause, parts_finding
from forecasting.projection import project
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from forecasting.structural.effects import REST, in_percent
from forecasting.structural.model.terms import Part
from tests.support.app import checked, start, visit
from tests.support.made_up import changed, seasonal, seasonal_values, series

SPIKED = replace(changed(seasonal(60), -1, 5000), name="A")
OTHER = replace(seasonal(60, seed=1), name="B")
VOLUMES = 10 * seasonal_values(60)
WINS = VOLUMES * np.random.default_rng(5).normal(0.08 + 0.0003 * np.arange(60), 0.003)


def of(*members, **settings):
    return Analysis(dataset=Dataset(members), **settings)


def casino(wins=WINS, volumes=VOLUMES):
    keys = Keys(property="Casino", game="slots")
    return of(
        series(wins / 1e3, name="Win", keys=keys, unit=Unit(scale=1e3)),
        series(volumes, name="Coin-in", keys=keys, unit=Unit(kind="volume")),
    )


def assumed(analysis, measure=None):
    return {assumption.topic: assumption for assumption in Outlook.of(analysis).assumptions(measure)}


def winters_shut():
    return changed(seasonal(60), np.arange(60) % 12 < 2, 0)


@pytest.mark.parametrize(
    "analysis",
    [
        of(seasonal()),
        of(seasonal(), method="naive", horizon=5),
        of(seasonal(500, "D")),
        of(winters_shut()),
        of(SPIKED, OTHER, selection=["A", "B"]),
        casino(),
    ],
)
def test_the_parts_add_up_to_the_actuals_the_forecast_and_its_growth(analysis):
    past, ahead, table = Outlook.of(analysis).history, Outlook.of(analysis).forecast.point, Outlook.of(analysis).parts()
    np.testing.assert_allclose(table.sum(axis=1), np.append(past.values, ahead), atol=1e-6)
    earlier = past.values[-past.frequency.year_lag :][: len(ahead)]
    assert growth_by_cause(past, table).sum() == pytest.approx(100 * (ahead.sum() / earlier.sum() - 1))


def test_the_parts_are_those_that_were_put_in():
    time = np.arange(108)
    table = Outlook.of(of(seasonal(growth=0.005, noise=0.005))).parts()
    np.testing.assert_allclose(table[Part.LEVEL], 1005.6 * np.exp(0.005 * time), rtol=0.02)
    wave = 100 * (np.exp(0.15 * np.sin(2 * np.pi * time / 12)) / 1.0056 - 1)
    np.testing.assert_allclose(in_percent(table)[Part.YEAR], wave, atol=1.5)
    assert in_percent(table)[REST].abs().max() < 2


def test_a_one_off_is_named_as_why_next_year_is_lower():
    analysis = of(changed(seasonal(growth=0), -5, 5000))
    assert "points from one-offs" in parts_finding(analysis.series, Outlook.of(analysis).parts())


def test_one_click_confirms_a_members_doubted_value():
    app = visit(start(Dataset((SPIKED, OTHER), default=("A", "B"))), "forecast")
    before = Outlook.of(app.session_state.analysis).forecast.point.mean()
    checked(next(button for button in app.button if button.label == "It is real").click().run())
    after = app.session_state.analysis
    assert after.edits_of("A").events == (("Confirmed", "shift", "2014-12", "2014-12"),)
    assert (before, Outlook.of(after).forecast.point.mean()) == pytest.approx((2300, 6700), rel=0.15)
    assert "It is real" not in [button.label for button in app.button]


def test_the_command_says_how_to_confirm_and_does(tmp_path):
    SPIKED.to_frame()[["period", "value"]].to_csv(path := tmp_path / "win.csv", index=False)
    doubting, sure = (CliRunner().invoke(commands, ["forecast", str(path), *more]) for more in ([], ["--confirm-last"]))
    assert ("--confirm-last" in doubting.stderr, "--confirm-last" in sure.stderr) == (True, False)
    low, high = (float(run.stdout.splitlines()[1].split(",")[2]) for run in (doubting, sure))
    assert low < 1500 < 4500 < high


def test_a_confirmed_win_is_not_pulled_back_by_its_volume():
    analysis = casino(np.append(WINS[:-1], 3 * WINS[-1]))
    sure = events.confirmed(analysis, "Win", assumed(analysis)[DOUBTFUL].confirms)
    assert Outlook.of(sure).ledger.point.sum() / Outlook.of(analysis).ledger.point.sum() == pytest.approx(3, rel=0.15)


def test_the_implied_hold_is_that_of_the_two_forecasts():
    win, volume = casino(), casino().replace(selection=["Coin-in"])
    ahead = 1e3 * Outlook.of(win).forecast.point.sum() / Outlook.of(volume).forecast.point.sum()
    words = assumed(win)[HOLD].words
    assert f"{ahead:.2%} on Coin-in in the next year, against {WINS[-12:].sum() / VOLUMES[-12:].sum():.2%}" in words
    assert assumed(volume, "win")[HOLD].words == words


@pytest.mark.parametrize("method", ["combination", "sma"])
@pytest.mark.parametrize(("wins", "volumes"), [(60, 60), (58, 60), (60, 58)])
def test_win_through_volume_is_the_wins_own_forecast(method, wins, volumes):
    analysis = casino(WINS[:wins], VOLUMES[:volumes]).replace(method=method)
    own, through = (
        Outlook.of(analysis).ledger,
        project(analysis).ledger("Coin-in", "win"),
    )
    np.testing.assert_allclose(through.values[volumes:80], 1e3 * own.values[volumes:80])
    if wins == volumes:
        np.testing.assert_allclose(through.paths, 1e3 * own.paths)


def test_only_a_young_series_is_said_to_borrow_its_seasons():
    young = series(seasonal_values(60, seed=2)[-6:], start="2014-07-01", name="New")
    analysis = of(replace(seasonal(60), name="A"), OTHER, young)
    assert "only 6 months of its own" in assumed(analysis.replace(selection=["New"]))[BORROWED].words
    assert BORROWED not in assumed(analysis)


def eventful():
    values = seasonal_values(120)
    values[50:56] *= 0.3
    values[[20, 90]] *= 3
    return series(values, name="A")


def test_accepting_all_changes_no_number_even_of_a_total():
    analysis = of(eventful(), replace(seasonal(120, seed=1), name="B"))
    accepted = events.all_accepted(analysis)
    assert (len(accepted.series.events), events.can_accept_all(analysis), events.detected(accepted.series)) == (
        3,
        True,
        [],
    )
    for selection in (["A"], ["A", "B"]):
        before, after = (Outlook.of(version.replace(selection=selection)).ledger for version in (analysis, accepted))
        np.testing.assert_array_equal(before.point, after.point)


@pytest.mark.parametrize("accept", [False, True])
@pytest.mark.parametrize(
    ("new", "ordinary"),
    [
        (("Flood", "disruption", "2014-03", "2014-08"), []),
        (("Flood", "disruption", "2014-01", "2014-10"), []),
        (("Flood", "disruption", "2014-03", "2014-05"), ["2014-03 to 2014-08"]),
        (("Flood", "shift", "2014-03", "2014-03"), ["2014-03 to 2014-08"]),
    ],
)
def test_an_edited_event_is_not_detected_again(accept, new, ordinary):
    analysis = of(eventful())
    old = events.detected(analysis.series)[1]
    analysis = events.all_accepted(analysis) if accept else analysis
    edits = events.replaced(analysis.series, analysis.edits_of("A"), old, new)
    shown = [*events.listed(edits), *events.detected(analysis.with_edits(edits).series)]
    assert [event for event in shown if "2014-01" <= event[2] <= "2014-08"] == [new]
    assert events.left_behind(edits) == ordinary


def test_many_one_offs_are_counted_and_crowd_out_nothing():
    values = eventful().values.copy()
    values[[66, 73, 81, 100, 107]] *= 3
    words = assumed(of(series(values)))["events left out"].words
    assert "Slump (2014-03 to 2014-08), 7 one-offs (the latest: 2018-12)" in words


def test_a_recent_move_is_confirmed_in_volume_and_win_alike():
    random = np.random.default_rng(2)
    coin_in = 1000 * random.lognormal(0, 0.03, 700) * np.where(np.arange(700) < 690, 1, 0.8)
    volume, win = (
        series(values, "D", name=name, unit=Unit(kind=kind), keys=Keys(game="slots"))
        for values, name, kind in (
            (coin_in, "Coin-in", "volume"),
            (coin_in * random.normal(0.1, 0.002, 700), "Win", "win"),
        )
    )
    analysis = of(volume, win, selection="Win")
    clicked = events.confirmed(analysis, "Win", assumed(analysis)[DOUBTFUL].confirms)
    assert Outlook.of(analysis).ledger.point[:365].mean() > 84
    for sure in (clicked, events.last_values_confirmed(analysis, ["Win"])):
        assert Outlook.of(sure).ledger.point[:365].mean() == pytest.approx(80, rel=0.03)
        assert DOUBTFUL not in assumed(sure)
