"""A series carries what the rest of its file tells, the same by every road, and nothing from after its end."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting import Combination, Naive, Status, read, total
from forecasting.analysis import Analysis
from forecasting.analysis.keying import with_keys
from forecasting.projection import project
from forecasting.saving import file
from forecasting.series.context import Neighbours, market_index
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from tests.support import made_up
from tests.support.command import floorcast

WIN, VOLUME = "Casino 1 / win", "Casino 1 / handle"


def venue(number, values, start="2010-01", kind="win", **keys):
    name = f"Casino {number} / {'win' if kind == 'win' else 'handle'}"
    return made_up.series(values, start=start, name=name, unit=Unit(kind=kind), keys=Keys(f"Casino {number}", **keys))


def ragged(seed=0, count=16, length=60):
    """With openings, gaps, closures and losses."""
    random, found = np.random.default_rng(seed), []
    for number in range(count):
        opens = int(random.integers(30)) * (number > 1)
        for kind in ("win", "volume"):
            values = made_up.seasonal_values(length - opens, seed=int(random.integers(1e6)), noise=0.1)
            values[random.integers(1, len(values) - 1, 3)] = np.nan, 0, -5
            found.append(venue(number, values, pd.Period("2010-01", "M") + opens, kind))
    return Dataset(tuple(found))


def edited(analysis, name, **changes):
    return analysis.with_edits(analysis.edits_of(name).replace(**changes))


def test_the_index_chains_the_middle_changes_and_bridges_gaps():
    members = [venue(0, [1, 2, 4, 4]), venue(1, [10, 30, np.nan, 90]), venue(2, [5, 500, 250, 0])]
    # The median of 2, 3 and 100; the geometric mean of 2 and 1/2; then that of no change and 3 times February.
    assert market_index(members, "US").values == pytest.approx([1, 3, 3, 3 * np.sqrt(3)])


def test_an_opening_period_and_a_marked_one_move_no_index():
    late = venue(1, [1, 50, 100], "2010-02")
    marked = replace(venue(0, [4, 4, 1, 8]), overrides=((pd.Period("2010-03", "M"), Status.PARTIAL),))
    np.testing.assert_allclose(market_index([marked, late], "US").values, [1, 1, np.nan, 2])


def test_only_its_plain_like_make_a_market():
    like, wild = venue(1, [1, 2, 4]), [9, 1, 70]
    others = [venue(2, wild, role="total"), venue(3, wild, role="derived"), venue(4, wild, game="slots")]
    others += [venue(5, wild, kind="volume"), replace(venue(6, wild), start=pd.Period("2010", "Q"))]
    data = Dataset((venue(0, wild), like, *others))
    assert data["Casino 0 / win"].market.values == pytest.approx([1, 2, 4])
    assert data["Casino 4 / win"].market is None
    assert total([data["Casino 0 / win"], data[WIN]]).market is None


def test_a_large_file_has_thirteen_indices_whatever_its_order():
    data = Dataset(tuple(venue(number, made_up.seasonal_values(24, seed=number)) for number in range(100)))
    assert len({id(casino.market) for casino in data.values()}) == 13
    assert dict(Dataset(data.series[::-1])) == dict(data)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_after_a_cutoff_reaches_a_series(seed):
    data, cutoff = ragged(seed), pd.Period("2010-01", "M") + (5, 20, 33, 50)[seed]
    known = {casino.name: casino.position(cutoff) + 1 for casino in data.series}
    cut = Dataset(tuple(casino.head(known[casino.name]) for casino in data.series if known[casino.name] > 0))
    corrupted = Dataset(
        tuple(replace(casino, values=np.where(casino.periods > cutoff, 1e9, casino.values)) for casino in data.series)
    )
    for name in cut:
        before = data[name].head(known[name])
        assert before == corrupted[name].head(known[name])
        assert before.market == cut[name].market
    assert data[WIN].head(known[WIN]).volume.market.end <= cutoff
    assert data[WIN].market != corrupted[WIN].market


def test_a_period_in_progress_is_cut_from_the_others_too():
    series = ragged()[WIN]
    whole = replace(series, incomplete=(series.end,), overrides=((series.end - 1, Status.OBSERVED),)).completed
    assert whole.end == series.end - 1 == whole.market.end == whole.volume.market.end


def test_every_road_gives_the_same_series(tmp_path):
    frame = pd.concat([casino.to_pandas() for casino in ragged(count=5).series], axis=1)
    frame.to_csv(path := tmp_path / "casinos.csv", index_label="month")
    analysis = Analysis(dataset=read(path), selection=(WIN,), method="naive")
    series = read(path)[WIN]
    assert series.market is not None and series.volume.name == VOLUME and series.volume.market is not None

    assert Naive().fit(series).source == series == analysis.series
    assert pickle.loads(pickle.dumps(analysis.alone(WIN))).alone(WIN).series == series
    assert project(analysis).unshared.forecasts.job_of(WIN).series == series
    saved = file.dumps(analysis)
    assert b"Market" not in saved and file.saved_and_data([("saved.json", saved)])[0].series == series

    printed = floorcast("forecast", path, "--series", WIN).table.forecast
    assert printed.tolist() == pytest.approx(Combination().fit(series).forecast(12).point)


def test_reading_works_out_no_market(monkeypatch):
    monkeypatch.delattr(Neighbours, "market")
    assert len(read(Path(__file__).parents[2] / "data" / "atlantic_city_win.csv")) > 1


def test_edits_of_any_series_count_alone_as_in_the_whole():
    start = Analysis(dataset=ragged(count=4), selection=(WIN,), method="naive")
    other = "Casino 0 / win"
    changes = [
        edited(start, other, values=[("2014-12", 1.0)]),
        edited(start, other, statuses=[("2014-12", Status.CLOSED)]),
        with_keys(start, {(other, "game"): "poker"}),
        with_keys(start, {(other, "kind"): "volume"}),
    ]
    for analysis in changes:
        assert analysis.alone(WIN).series == analysis.series
        assert analysis.series.market != start.series.market
    assert edited(start, VOLUME, values=[("2014-12", 7.0)]).alone(WIN).series.volume.values[-1] == 7
    abroad = edited(start, WIN, country="KR").alone(WIN).series
    assert abroad.market.country == abroad.volume.market.country == "KR"
    assert with_keys(start, {(VOLUME, "group"): "North"}).series == start.series


def test_a_typed_period_sees_the_market_as_far():
    data = Dataset((venue(0, [1, 2, 4]), venue(1, [5, 5])))
    analysis = Analysis(dataset=data, selection=(WIN,))
    assert len(analysis.series.market) == 2
    assert len(edited(analysis, WIN, values=[("2010-03", 6.0)]).alone(WIN).series.market) == 3


def test_the_users_pairing_gives_the_volume_in_a_total_too():
    start = Analysis(dataset=ragged(count=2), selection=(WIN, "Casino 0 / win"), method="naive")
    paired = start.replace(pairings=[("Casino 0 / handle", WIN)])
    members = project(paired).unshared.forecasts
    assert members[WIN].fit.source.volume.name == "Casino 0 / handle"
    assert members["Casino 0 / win"].fit.source.volume is None
    assert start.replace(pairings=[(VOLUME, "")]).alone(WIN).series.volume is None
