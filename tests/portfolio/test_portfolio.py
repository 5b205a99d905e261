import time
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from forecasting import total
from forecasting.analysis import Analysis
from forecasting.analysis.scenario import BASELINE, Effect, Scenario
from forecasting.market import forecasts
from forecasting.portfolio import tables
from forecasting.portfolio.background import Background
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.projection import baseline, project
from forecasting.reading.meaning.keys import with_keys
from forecasting.reading.samples import SAMPLES
from forecasting.series.dataset import Dataset
from tests.support.command import floorcast
from tests.support.files import text_file
from tests.support.made_up import LAW, seasonal_values, series
from tests.support.systems import not_under_wine


def casinos(count=3, length=60):
    return [series(seasonal_values(length, seed=seed) * 500, name=f"Casino {seed}") for seed in range(count)]


def roll_up(members, **settings):
    return Portfolio.of(Analysis(dataset=Dataset(tuple(members)), **{"method": "ets"} | settings)).run()


def csv_of(members, path):
    rows = [[member.name, *row] for member in members for row in member.to_frame()[["period", "value"]].to_numpy()]
    path.write_bytes(text_file([["casino", "month", "win"], *rows]))
    return path


def test_properties_sum_to_their_groups_and_the_total():
    table = tables.forecasts(
        roll_up(casinos(), edits=[{"name": name, "keys": {"group": "North"}} for name in ("Casino 0", "Casino 2")])
    )
    by_name = table.pivot(index="period", columns="series", values="forecast")
    for whole, parts in {
        "North": ["Casino 0", "Casino 2"],
        PORTFOLIO_TOTAL: ["North", "Casino 1"],
    }.items():
        np.testing.assert_allclose(by_name[whole], by_name[parts].sum(axis=1), rtol=1e-14)


def test_ranges_respect_correlation():
    def spread_ratio(members):
        result = roll_up(members)
        return result.sums[0].paths[:, 0].std() / sum(ledger.paths[:, 0].std() for ledger in result.rows())

    assert spread_ratio(casinos(9)) == pytest.approx(1 / 3, abs=0.1)
    assert spread_ratio([replace(casinos()[0], name=name) for name in "AB"]) == pytest.approx(1, abs=1e-3)


def test_a_total_of_others_is_pointed_out_and_not_counted_twice():
    members = casinos(4)
    dataset = with_keys(Dataset((*members, total(members[:2], "North"), total(members, "State"))))
    result = Portfolio.of(Analysis(dataset=dataset, method="ets")).run()
    assert ({column.history.name for column in result.columns}, list(result.names)) == (
        {"North", "State"},
        [member.name for member in members],
    )
    assert with_keys(Dataset(SAMPLES["atlantic-city"]().series)).parts == ()
    assert len(dict(with_keys(Dataset(SAMPLES["nevada"]().series)).parts)["Clark County"]) == 7


def test_properties_that_open_late_close_for_good_or_report_late():
    members = [
        series([100] * 48, name="Whole"),
        series([10] * 12, start="2013-01", name="Opened"),
        series([20] * 24, name="Gone"),
        series([5] * 30 + [0] * 18, name="Closed"),
        series([1] * 47, name="Late"),
    ]
    summed = roll_up(members).sums[0]
    assert summed.values[[0, 24, 30, 36, 47, 48, 60]] == pytest.approx([126, 106, 101, 111, 111, 111, 111])


def test_scenarios_and_tax_roll_up_by_property():
    closing = Scenario(
        name="One shuts", effects=[Effect(name="x", start=date(2015, 1, 1), size=-100, series="Casino 1")]
    )
    analysis = Analysis(dataset=Dataset(tuple(casinos())), method="naive").with_plan(
        measure="tax", law=LAW, scenarios=[closing]
    )

    def tax_alone(casino):
        return project(analysis.replace(dataset=Dataset((casino,)))).ledger(casino.name, "tax").point

    alone = np.array([tax_alone(casino) for casino in casinos()])
    base, changed = (Portfolio.of(analysis, project(analysis, own)).run().sums[0] for own in (BASELINE, closing))
    np.testing.assert_allclose(base.point, alone.sum(axis=0))
    np.testing.assert_allclose(changed.point, alone[[0, 2]].sum(axis=0))


def test_flags():
    values = seasonal_values(60)
    members = [
        series(values * np.r_[[1] * 59, 0.8], name="Fell"),
        series(values * np.r_[[1] * 53, [1.5] * 7], name="Shifted"),
        series(values[:14], start="2013-11", name="New"),
        series(values[:3], start="2014-10", name="Newer"),
    ]
    flags = tables.summary(roll_up(members)).set_index("series")["flags"]
    assert "latest month below its range" in flags["Fell"]
    assert "level shift" in flags["Shifted"]
    assert "too short" in flags["New"]
    assert flags["Newer"].startswith("failed: ETS needs at least 10 months")


@not_under_wine
def test_one_job_two_jobs_and_a_dask_cluster_give_identical_files(tmp_path, monkeypatch):
    def afresh(*options):
        for cache in (baseline.forecasts_of, baseline.baselines):
            cache.cache_clear()
        monkeypatch.setattr(forecasts, "_KNOWN", {})
        monkeypatch.setattr(forecasts, "_FITS", {})
        return floorcast("portfolio", path, *options)

    path = csv_of(casinos(4, 40), tmp_path / "state.csv")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, worker_dashboard_address=None
    ) as cluster:
        runs = [afresh(*how) for how in (("--jobs", 1), ("--jobs", 2), ("--scheduler", cluster.scheduler_address))]
        assert sum(prefix.state_counts["memory"] for prefix in cluster.scheduler.task_prefixes.values()) > 0
    assert runs[0].status == 0
    assert len(runs[0].table) == 5 * 12
    assert runs[0].output == runs[1].output == runs[2].output


def test_a_failed_series_is_named_and_the_files_are_still_written(tmp_path):
    path = csv_of([*casinos(2), series([5, 6], start="2014-11", name="New")], tmp_path / "state.csv")
    outputs = [tmp_path / f"out.{kind}" for kind in ("csv", "xlsx", "html")]
    run = floorcast(
        "portfolio",
        path,
        "--method",
        "ets",
        "--group",
        "North",
        "casino 0",
        *(f"--output={output}" for output in outputs),
    )
    assert (run.status, "New: ETS needs" in run.errors) == (1, True)
    assert "North," in outputs[0].read_text()
    printed, sheets = pd.read_csv(outputs[0]), pd.read_excel(outputs[1], None, header=4, engine="openpyxl")
    assert sheets["Forecast"].Series.tolist() == printed.series.tolist()
    np.testing.assert_allclose(sheets["Forecast"].iloc[:, 2:7], printed.iloc[:, 2:7], rtol=1e-14)
    assert sheets["Summary"].set_index("Series").Flags["New"].startswith("failed: ETS needs")
    assert "Together the 2 series" in outputs[2].read_text()


def test_finished_work_survives_other_settings_and_a_stop():
    analysis, background = Analysis(dataset=Dataset(tuple(casinos())), method="naive"), Background()
    while not (before := background.portfolio(analysis)).is_finished:
        time.sleep(0.01)
    background.paused = True
    changed = analysis.with_plan(measure="tax", law=LAW).replace(tuning={"sarima": {"gamma": 0.5}})
    assert background.portfolio(changed).records == before.records
    regrouped = changed.replace(edits=[{"name": "Casino 0", "keys": {"group": "A"}}])
    assert background.portfolio(regrouped).records.keys() >= {"Casino 1", "Casino 2"}
    assert not background.portfolio(analysis.replace(method="theta")).records
