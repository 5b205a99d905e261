"""Past years estimated again, against hand calculations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecasting.analysis import Analysis
from forecasting.estimate.sentences import track_finding
from forecasting.estimate.track_record import as_table, past_years
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from tests.support.command import floorcast
from tests.support.made_up import seasonal_values, series

MONTHS = pd.period_range("2016-01", "2022-09", freq="M", name="Month")
WINS = pd.DataFrame({name: seasonal_values(len(MONTHS), seed=at) for at, name in enumerate("AB")}, MONTHS)


def of(wins, method="seasonal_naive", **settings):
    members = (
        replace(
            series(own[own.first_valid_index() :], start=str(own.first_valid_index()), name=name),
            keys=Keys(name),
            unit=Unit(kind="win"),
        )
        for name, own in wins.items()
    )
    return Analysis(dataset=Dataset(tuple(members)), method=method, **settings)


def record(analysis):
    return as_table(analysis, past_years(analysis))


def fiscal_year(wins, year):
    return wins[f"{year - 1}-07" : f"{year}-06"].sum()


@pytest.mark.parametrize(("lead", "last_month"), [(6, "{}-12"), (0, "{}-06")])
def test_seasonal_naive_by_hand(lead, last_month):
    """It repeats the twelve months before the estimate, so any year ahead is their sum."""
    analysis = of(WINS, own_tuning={"adjust": False}).with_setting("plan.layout.lead", lead)
    table, wins = record(analysis), WINS.assign(Total=WINS.sum(axis=1))
    assert table[table.series == "Total"].fiscal_year.tolist()[-4:] == [2019, 2020, 2021, 2022]
    assert set(table.series) == set(wins)
    for row in table.itertuples():
        as_of = last_month.format(row.fiscal_year - (2 if lead else 1))
        estimate, actual = wins[row.series][:as_of][-12:].sum(), fiscal_year(wins[row.series], row.fiscal_year)
        assert (row.as_of, row.estimate, row.actual) == (as_of, pytest.approx(estimate), pytest.approx(actual))
        assert [row.error_percent, row.last_year_error_percent] == pytest.approx([100 * (estimate / actual - 1)] * 2)
        assert (row.inside_its_range == "yes") == (row.lower_80 <= actual <= row.upper_80)
    miss = table[table.series == "Total"].error_percent.abs().mean()
    assert track_finding(table).startswith(
        f"Made each {'December' if lead else 'June'}, the estimate has missed by {miss:.1f}% on average"
    )


@pytest.mark.parametrize("year", [2020, 2022])
def test_nothing_after_an_estimates_date_reaches_it(year):
    """Not the figures, and not a casino that opens later or an event that is entered for later."""
    as_of, spoilt = pd.Period(f"{year - 2}-12"), WINS.copy()
    spoilt[as_of + 1 :] *= np.random.default_rng(0).uniform(0.2, 5, spoilt[as_of + 1 :].shape)
    spoilt["New"] = spoilt.A[as_of + 1 :] / 2
    edits = [{"name": "A", "events": [("Fire", "shift", str(as_of + 2), str(as_of + 2))]}]
    made = ["series", "estimate", "lower_80", "upper_80"]
    clean, other = (
        record(analysis).query(f"fiscal_year == {year}")
        for analysis in (of(WINS, "auto"), of(spoilt, "auto", edits=edits))
    )
    assert len(clean) == 3
    assert clean[made].to_numpy().tolist() == other[made].to_numpy().tolist()
    assert other.actual.iloc[-1] == pytest.approx(fiscal_year(spoilt, year).sum())


@pytest.mark.parametrize("while_closed", [0, np.nan])
def test_a_year_of_closure_is_shown_and_kept_out_of_the_average(while_closed):
    closed = WINS.copy()
    closed["2020-04":"2020-08"] = while_closed
    table = record(of(closed))
    total = table[table.series == "Total"].set_index("fiscal_year")
    assert total.closure.loc[2019:].to_dict() == {2019: "no", 2020: "yes", 2021: "yes", 2022: "no"}
    assert f"missed by {total.error_percent.drop([2020, 2021]).abs().mean():.1f}%" in track_finding(table)
    assert total.last_year_error_percent.isna().tolist() == [False, False, *[np.isnan(while_closed)] * 2, True]
    assert "in the 2 that followed no closure" in track_finding(table)
    assert "leaves out FY2020 and FY2021" in track_finding(table)


def test_the_total_counts_a_casino_that_opened_later_and_the_sentence_says_how_it_did_without():
    table, without = (record(of(wins)) for wins in (WINS.assign(New=WINS.A["2021-07":]), WINS))
    assert table.actual.iloc[-1] == pytest.approx(without.actual.iloc[-1] + fiscal_year(WINS.A, 2022))
    miss = without[without.series == "Total"].error_percent.abs().mean()
    assert track_finding(table).endswith(f"began after each estimate, it has missed by {miss:.1f}%.")
    assert "began after" not in track_finding(without)


def test_the_command_prints_it_and_says_when_there_is_none_yet(tmp_path):
    WINS.to_csv(path := tmp_path / "wins.csv")
    run = floorcast("track", path, "--method=naive")
    assert run.table.query("series == 'A' and fiscal_year == 2022").estimate.item() == pytest.approx(
        12 * WINS.A["2020-12"]
    )
    assert "Made each December" in run.errors
    WINS[:20].to_csv(path)
    run = floorcast("track", path)
    assert (run.status, "no past year to check yet" in run.errors) == (0, True)
