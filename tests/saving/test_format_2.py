"""A file, a history and links that were saved with format 2 open whole."""

import json
import shutil
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from forecasting.analysis.plan import Layout
from forecasting.estimate.tables import statement
from forecasting.market.edits import Edits
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.saving import file, links
from forecasting.saving.history import History
from forecasting.saving.migration import restored
from forecasting.series.dataset import Dataset
from forecasting.updates.earlier_forecasts import on_record
from tests.support.made_up import flat

SAVED = Path(__file__).parents[1] / "data" / "format-2"
AS_SHOWN = json.loads((SAVED / "estimates-as-shown.json").read_bytes())  # by the version that adopted them
LINKS = json.loads((SAVED / "links.json").read_bytes())
ATLANTIC_CITY = file.loads("saved", (SAVED / "atlantic-city.json").read_bytes())


@pytest.fixture
def versions(tmp_path):
    history = History(Path(shutil.copy(SAVED / "history.sqlite", tmp_path)))
    return [history.analysis(version.number) for version in sorted(history.versions())]


def test_what_hung_on_a_list_of_names_passes_to_its_total():
    analysis = ATLANTIC_CITY
    edits, (scenario,) = analysis.edits_of(WHOLE_MARKET), analysis.plan.scenarios
    assert (edits.values, edits.events[0][0]) == ((("2026-10", 230e6),), "Strike")
    assert analysis.plan.budgets_of(WHOLE_MARKET) == {2027: 2.9e9}
    assert analysis.plan.budgets_of(Total(picked=["Borgata", "Caesars"])) == {2027: 1e9}
    assert [forecast.cutoff for forecast in on_record(analysis)] == ["2026-09"]
    assert (analysis.forecast_whole, scenario.openings[0].group) == (WHOLE_MARKET, "Marina")
    outlook = Outlook.of(analysis)
    assert (outlook.history.values[-1], outlook.forecast.point[1]) == pytest.approx((230e6, 200e6))


def test_an_adopted_estimate_keeps_every_row_and_its_reconciliation(versions):
    adopted = {kept.name: kept for analysis in (ATLANTIC_CITY, versions[-1]) for kept in analysis.adopted}
    assert adopted.keys() == AS_SHOWN.keys()
    for name, by_measure in AS_SHOWN.items():
        for measure, rows in by_measure.items():
            shown = statement(adopted[name], measure, Layout()).rows
            assert [(row.name, row.kind) for row in shown] == [(title, kind) for title, kind, _ in rows]
            assert [row.amounts[1] for row in shown] == pytest.approx([amount for *_, amount in rows])


def test_every_version_of_a_history_opens_and_saves_again(versions):
    assert len(versions) > 2
    for analysis in (*versions, ATLANTIC_CITY):
        assert file.loads("saved", file.dumps(analysis)) == analysis.replace(uploads=(), base=None)
    assert Outlook.of(versions[-1]).forecast.point.all()


def test_a_links_change_of_hold_moves_the_win_of_every_volume():
    query = dict(parse_qsl(LINKS["strip-and-reno"]))
    analysis = links.from_query(query)
    assert (analysis.subject, links.scenario_in(query)) == (Total(measure="volume", game="slots"), 1)
    looser = project(analysis, analysis.plan.scenarios[0])
    volume, win = (looser.without.ledger(analysis.subject, measure).point for measure in ("volume", "win"))
    assert looser.ledger(analysis.subject, "win").point == pytest.approx(win - 0.005 * volume)


def test_a_links_new_casino_joins_the_totals_that_held_the_one_it_follows():
    analysis = links.from_query(dict(parse_qsl(LINKS["nevada"])))
    opening = project(analysis, analysis.plan.scenarios[0])
    strip, county, state = (
        (opening.ledger(name).point - opening.without.ledger(name).point).sum()
        for name in ("Las Vegas Strip", "Clark County", "Statewide")
    )
    assert strip < 0
    assert (county, state) == pytest.approx((-strip, -strip))


@pytest.mark.parametrize(("in_view", "counted"), [("A net", "A net"), ("A sports", "A sports"), ("B bar", "A sports")])
def test_a_net_win_is_not_added_to_the_game_that_it_comes_from(in_view, counted):
    net_and_gross = flat("A net", 80, "A"), flat("A sports", 100, "A", "sports")
    apart = flat("B bar", 5, "B"), flat("B slots", 100, "B", "slots")
    analysis = restored({"selection": [in_view]}, 2, Dataset((*net_and_gross, *apart)))
    assert set(analysis.market.register.counted) == {counted, "B bar", "B slots"}


def test_a_total_whose_part_has_an_event_is_still_the_sum_of_its_parts_forecasts():
    dataset = Dataset((flat("A", 80, "A"), flat("B", 100, "B")))
    settings = {"selection": ["A", "B"], "method": "seasonal_naive"}
    strike = Edits(name="A").with_event("Strike", "shift", "2024-10", None)
    assert restored(settings, 2, dataset).forecast_whole == WHOLE_MARKET
    assert restored(settings | {"edits": [strike]}, 2, dataset).forecast_whole is None
