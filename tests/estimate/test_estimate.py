"""The estimate, its revisions and its record, against hand calculations."""

from dataclasses import replace
from datetime import date
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.plan import Layout
from forecasting.analysis.scenario import Effect, Opening, Scenario
from forecasting.core.errors import InputError
from forecasting.estimate import exports, tables
from forecasting.estimate.estimating import adopting, estimate
from forecasting.estimate.revision import Revision
from forecasting.exports import portfolio as files
from forecasting.outlook.tables import fiscal
from forecasting.portfolio.portfolio import Portfolio
from forecasting.projection import project
from forecasting.saving import changes, file
from forecasting.series.dataset import Dataset
from forecasting.series.units import Unit
from tests.support.command import floorcast
from tests.support.made_up import flat, schedule, seasonal_values

A, B = flat("A", 100, "A"), flat("B", 200, "B")
TENTH = [schedule(10)]


def of(*members, method="naive", **plan):
    analysis = Analysis(dataset=Dataset(members), method=method)
    return analysis.with_plan(**{"law": TENTH} | plan)


def then(series, *values):
    return replace(series, values=np.r_[series.values, values])


def rows(table):
    return {row.name: row.amounts for row in table.rows}


def split(old, new, measure="tax", year=2025):
    return {row.name: row.amounts.tolist() for row in Revision(old, new, year).rows(measure)}


def varied(seed, length=42):
    keys = [("A", "slots", "North"), ("A", "tables", "North"), ("B", "slots", "North"), ("C", "slots", "")]
    values = (seasonal_values(48, seed=10 * seed + at, noise=0.05)[:length] for at in range(4))
    return [
        replace(flat(" ".join(source_keys[:2]), 0, *source_keys), values=own)
        for source_keys, own in zip(keys, values, strict=True)
    ]


def test_the_table_by_hand_in_millions_whatever_the_files_scale():
    members = [replace(source, unit=Unit(currency="$", scale=1e5)) for source in (then(A, 110), then(B, 200))]
    table = tables.statement(estimate(of(*members)), "win", Layout())
    cells = table.cells()
    assert table.caption == "Revenue estimate · Win, $ millions"
    assert list(cells)[:5] == ["Source", "FY2024 actual", "FY2025", "Growth", "80% range"]
    assert cells.iloc[:, [0, 1, 2, 3, 5, 8]].to_numpy().tolist() == [
        ["A", "120.0", "126.0", "+5.0%", "132.0", "132.0"],
        ["B", "240.0", "240.0", "0.0%", "240.0", "240.0"],
        ["Total", "360.0", "366.0", "+1.7%", "372.0", "372.0"],
    ]


@pytest.mark.parametrize("measure", ["win", "tax"])
def test_it_adds_up_and_agrees_with_every_other_page(measure):
    analysis = of(*varied(0), method="theta", law=[schedule(10, 9000, 30)])
    table = tables.statement(estimate(analysis), measure, Layout(scale=1))
    found = {name: cells[[1, 3, 4, 5, 7, 8]] for name, cells in rows(table).items()}
    north = ["A slots", "A tables", "B slots"]
    assert list(found) == [*north, "North", "C slots", "Other", "Total"]
    for whole, parts in (("North", north), ("Total", ["North", "Other"])):
        assert sum(found[part][::3] for part in parts) == pytest.approx(found[whole][::3])
    for name, selection in (("C slots", ["C slots"]), ("North", north), ("Total", list(analysis.dataset))):
        ledger = project(analysis).ledger(analysis.replace(selection=selection).subject, measure)
        shown = fiscal(ledger, 7)[["total", "lower_80", "upper_80"]].to_numpy()[:2].ravel()
        assert found[name] == pytest.approx(shown, rel=1e-5)


def test_a_new_property_is_a_source_under_its_own_brackets():
    """From July 2025 it wins 1,200 a year, a quarter of it from A. Its tax is 10% of 1,000 and 30% of 200."""
    new = Opening(name="New", start=date(2025, 7, 1), size=1200, follows="A", takes=[("A", 25)], ramp=0, opens_at=100)
    analysis = of(A, B, law=[schedule(10, 1000, 30)], scenarios=[Scenario(name="Opens", openings=[new], official=True)])
    now, old = estimate(analysis), estimate(analysis.with_plan(scenarios=[]))
    table = tables.by_year(now).set_index(["fiscal_year", "series"]).loc[2026]
    assert table.win.to_dict() == pytest.approx({"A": 900, "B": 2400, "New": 1200, "Total": 4500})
    assert table.tax.to_dict() == pytest.approx({"A": 90, "B": 520, "New": 160, "Total": 770})
    moved = split(old, now, year=2026)
    assert moved["New"] == pytest.approx([0, 0, 0, 160, 0, 160])
    assert moved["Total"] == pytest.approx([680, 0, 0, 90, 0, 770])
    partial = analysis.with_plan(law=[schedule(10, applies_to=casino) for casino in "AB"])
    as_its_game = tables.by_year(estimate(partial)).set_index(["fiscal_year", "series"]).tax
    assert as_its_game[2026, "New"] == pytest.approx(120)


def test_a_change_splits_by_hand_into_its_four_causes():
    """Three months of 120 come in and three more follow, of which June is halved. May and June are taxed at 20%."""
    old = estimate(of(A, B))
    halved = Scenario(name="Works", effects=[Effect(name="x", start=date(2025, 6, 1), size=-50, series=["A"])])
    law = [*TENTH, schedule(20, applies_to="A", start="2025-05")]
    new = estimate(of(then(A, *[120] * 3), then(B, *[200] * 3), law=law, scenarios=[halved.replace(official=True)]))
    assert split(old, new, "win")["A"] == pytest.approx([1200, 60, 60, -60, 0, 1260])
    assert split(old, new) == {
        "A": pytest.approx([120, 6, 6, -6, 12 + 6, 144]),
        "B": pytest.approx([240, 0, 0, 0, 0, 240]),
        "Total": pytest.approx([360, 6, 6, -6, 18, 384]),
    }


@pytest.mark.parametrize("seed", range(2))
def test_causes_add_up_and_each_moves_only_with_its_own_change(seed):
    law, lower = [schedule(10, 9000, 30)], Effect(name="x", start=date(2026, 5, 1), size=-5 - seed)
    data = {"method": "theta", "law": law}, varied(seed, 45)
    old = estimate(of(*varied(seed), **data[0]))
    changed = {
        (1, 2): of(*data[1], **data[0]),
        (3,): of(*varied(seed), **data[0], scenarios=[Scenario(name="Low", effects=[lower], official=True)]),
        (4,): of(*varied(seed), method="theta", law=[*law, schedule(12, 7000, 33, start="2026-03")]),
        (1, 2, 3, 4): of(*data[1][1:], method="theta"),
    }
    for causes, analysis in changed.items():
        new = estimate(analysis)
        found = {name: np.array(amounts) for name, amounts in split(old, new, year=2026).items()}
        assert tuple(np.flatnonzero(np.any([amounts[1:-1] for amounts in found.values()], axis=0)) + 1) == causes
        assert [amounts[:-1].sum() for amounts in found.values()] == pytest.approx(
            [amounts[-1] for amounts in found.values()]
        )
        parts = (amounts for name, amounts in found.items() if name not in ("North", "Other", "Total"))
        assert sum(parts) == pytest.approx(found["Total"], abs=1e-6)
        assert found["Total"][[0, -1]] == pytest.approx([made.totals(made.sums[0], "tax")[1] for made in (old, new)])


def test_dropping_a_source_or_typing_a_hold_is_an_assumption():
    assert split(estimate(of(A, B)), estimate(of(A)))["Total"] == pytest.approx([360, 0, 0, -240, 0, 120])
    coin_in = flat("Coin-in", 1000, kind="volume")
    assert split(estimate(of(coin_in, hold=10)), estimate(of(coin_in, hold=8)))["Total"] == pytest.approx(
        [120, 0, 0, -24, 0, 96]
    )


def test_a_move_in_the_effective_rate_is_no_change_of_law():
    paid = flat("Tax", 10, "A", kind="tax")
    old, new = (
        estimate(of(*sources, law=[]).with_setting("portfolio.series", ["A"]))
        for sources in ((A, paid), (then(A, 100), then(paid, 22)))
    )
    assert split(old, new)["Total"] == pytest.approx([120, 12, 5, 0, 0, 137])


def test_an_adopted_estimate_is_kept_as_it_stood_and_scored():
    first = of(A, B)
    kept = adopting(first, estimate(first), " October  conference ")
    assert changes.described(first, kept) == "Added adopted estimate “October conference”"
    later = kept.replace(dataset=Dataset((then(A, *[110] * 21), then(B, *[200] * 21)))).with_plan(law=[schedule(50)])
    for restored in (file.loads("saved", file.dumps(later)), file.from_parts(file.parts(later))):
        assert restored.adopted == kept.adopted
    record = tables.adopted_record(later.adopted, estimate(later), "win")
    assert record.iloc[:, 1:6].to_numpy().tolist() == [
        ["FY2025", "6 months", 3600, 3660, -60],
        ["FY2026", "12 months", 3600, 3720, -120],
        ["FY2027 to date", "3 months", 900, 930, -30],
    ]
    assert record.inside_its_range.tolist() == ["no", "no", ""]
    for name, message in (("october conference", "already"), ("Now", "already"), (" ", "needs a name")):
        with pytest.raises(InputError, match=message):
            adopting(kept, estimate(first), name)
    with pytest.raises(InputError, match="different months"):
        tables.changes_by_year(kept.adopted[0], estimate(first.with_plan(fiscal_start=1)))


def test_what_a_law_raises_by_property():
    bill = Scenario(name="Bill", law=[schedule(25, applies_to="slots", start="2025-04")])
    games = flat("A slots", 100, "A", "slots"), flat("A tables", 50, "A", "tables"), flat("B slots", 200, "B", "slots")
    analysis = of(*games, scenarios=[bill])
    table = tables.raised(estimate(analysis, bill), estimate(analysis), Layout())
    raised = {name: cells[[1, 3]].tolist() for name, cells in rows(table).items()}
    book = openpyxl.load_workbook(BytesIO(files.workbook(Portfolio.of(analysis).run(1))))
    assert (book.sheetnames[0], book["Change of law 1"]["C8"].value) == ("Estimate", pytest.approx(135))
    assert raised == {"A": pytest.approx([45, 180]), "B": pytest.approx([90, 360]), "Total": pytest.approx([135, 540])}


def test_users_text_stays_text_in_the_comparison():
    analysis = of(replace(A, name="=A1"), replace(B, name="<img src=x>"))
    analysis = adopting(analysis, estimate(analysis), "=<b>")
    compared = "=Title", analysis.adopted[0], estimate(analysis), analysis
    book = openpyxl.load_workbook(BytesIO(exports.comparison_workbook(*compared)))
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    body = exports.comparison_report(*compared).decode().partition("<body>")[2]
    assert "<img" not in body
    assert "=<b>" not in body


@pytest.fixture
def state(tmp_path):
    lines = [
        f"{month},{owner},{game},{win}"
        for month in A.periods
        for owner, game, win in (("North", "Slots", 350), ("North", "Tables", 100), ("South", "Slots", 200))
    ]
    (tmp_path / "win.csv").write_text("\n".join(["month,property,game,win", *lines]))
    (tmp_path / "rates.csv").write_text(
        "applies_to,from,above,rate\n,2020-01,0,10\nslots,2020-01,0,20\nSouth,2025-01,0,30"
    )
    return lambda *more: floorcast("estimate", tmp_path / "win.csv", "--method=naive", "--jobs=1", *more)


def test_the_command_takes_every_property_and_game(state, tmp_path):
    table = state("--tax", tmp_path / "rates.csv", "--years=2").table
    assert list(table)[:6] == ["series", "fiscal_year", "win", "tax", "lower_80", "upper_80"]
    total = table[table.series == "Total"]
    assert total.fiscal_year.tolist() == [2025, 2026]
    assert total.win.tolist() == pytest.approx([7800, 7800])
    assert total.tax.tolist() == pytest.approx([840 + 120 + 240 + 360, 840 + 120 + 720])
    assert total.upper_80.tolist() == pytest.approx(total.tax.tolist())
    untaxed = state()
    assert untaxed.table.tax.isna().all()
    assert "There is no tax" in untaxed.errors
    assert untaxed.table.lower_80.tolist() == pytest.approx(untaxed.table.win.tolist())


def test_the_command_refuses_rates_that_leave_a_source_out_or_would_be_overwritten(state, tmp_path):
    (rates := tmp_path / "rates.csv").write_text("applies_to,from,above,rate\nNorth,2020-01,0,10")
    for more, message in (([], "No tax schedule applies to South"), (["--output", rates], "would be lost")):
        run = state("--tax", rates, *more)
        assert (run.status, run.output) == (2, "")
        assert message in run.errors


def test_the_command_compares_a_saved_analysis_with_what_it_adopted(tmp_path):
    analysis = adopting(of(A, B), estimate(of(A, B)), "May").with_plan(law=[schedule(20)])
    (tmp_path / "saved.json").write_bytes(file.dumps(analysis))
    table = floorcast("estimate", tmp_path / "saved.json", "--since=may", "--jobs=1").table
    assert table[(table.series == "Total") & (table.measure == "tax")].law.tolist() == pytest.approx([360] * 3)
    assert "Choose from: May" in floorcast("estimate", tmp_path / "saved.json", "--since=June").errors


def test_the_page_and_the_command_take_every_source_once(tmp_path):
    """North's 300 of slots is no total of 100 and 200, and "N. Casino" is North again."""
    wins = {"North / Slots win": 300, "North / Tables win": 100, "South / Slots win": 200, "South / Tables win": 50}
    pd.DataFrame(wins, pd.period_range("2021-01", periods=24, freq="M", name="month")).to_csv(
        path := tmp_path / "a.csv"
    )
    printed = floorcast("estimate", path, "--method", "naive").table.query("fiscal_year == 2023")
    assert dict(zip(printed.series, printed.win, strict=True)) == {
        name: 12 * win for name, win in (wins | {"Total": 650}).items()
    }
    for name in wins:
        assert set(Portfolio.of(Analysis(dataset=read(path), selection=[name])).names) == set(wins)
    games = {name: seasonal_values(24, seed=seed) for seed, name in enumerate(wins)}
    again = replace(flat("N. Casino", 0, "N. Casino"), values=games["North / Slots win"] + games["North / Tables win"])
    members = [replace(game, values=games[game.name], start=again.start) for game in read(path).series]
    assert set(Portfolio.of(Analysis(dataset=Dataset((*members, again)))).names) == set(wins)
