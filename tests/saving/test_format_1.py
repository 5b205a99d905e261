"""Format 1 had no keys, so they are guessed when it is opened."""

import json
from pathlib import Path

import pytest

from forecasting.analysis import Analysis
from forecasting.analysis.samples import sample_of
from forecasting.reading.samples import MADE_UP, SAMPLES
from forecasting.saving import file
from tests.support.columns import A, B, D, ledger, table
from tests.support.files import load


def as_format_1(dataset, kinds, **settings):
    saved = json.loads((Path(__file__).parents[1] / "data" / "analysis-v1.json").read_bytes())
    data = json.loads(file.dumps(Analysis(dataset=dataset)))["data"]
    for series, kind in zip(data["series"], kinds, strict=True):
        del series["keys"], series["unit"]["fiscal_quarters"]
        series["unit"]["kind"] = kind
    data |= {} if dataset.credit else {"default": [], "parts": []}
    return file.loads("saved", json.dumps(saved | {"data": data, "settings": {"method": "naive"} | settings}).encode())


def test_format_1_gets_keys_and_stays_on_its_series():
    dataset = load(table({"Coin-in": D, "Win": 0.07 * D, "Sundries": A, "Odds": B}))
    kinds, unit = ["volume", "win", "win", "win"], {"currency": "€", "scale": 1000.0, "kind": "count"}
    plain = as_format_1(dataset, kinds, edits=[{"name": "Odds", "unit": unit}], groups=[["Win", "Marina "]])
    assert (plain.subject, plain.market.register.paired("Coin-in"), plain.plan.hold) == ("Coin-in", "Win", None)
    assert [series.unit.kind for series in plain.catalogue.dataset.series] == ["volume", "win", "other", "count"]
    assert (plain.catalogue["Odds"].unit.currency, plain.catalogue["Win"].keys.group) == ("€", "Marina")
    assert as_format_1(dataset, kinds, selection=["Odds"]).market.register.paired("Coin-in") == "Win"
    assert as_format_1(dataset, kinds, selection=["Sundries", "Odds"]).series.values == pytest.approx(A + B)


@pytest.mark.parametrize(
    ("plan", "hold"),
    [({"hold": 9.0}, 0.07), ({"hold": 8.0}, 0.08), ({"hold": 9.0, "hold_sources": [["Coin-in", ""]]}, 0.09)],
)
def test_format_1_keeps_only_a_hold_that_was_typed(plan, hold):
    old = as_format_1(load(table({"Coin-in": D, "Win": 0.07 * D})), ["volume", "win"], plan=plan)
    assert ledger(old, "win").history.values == pytest.approx(hold * D)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != MADE_UP])
def test_a_sample_saved_in_format_1_is_still_that_sample(name):
    sample = SAMPLES[name]()
    kinds = [series.unit.kind.replace("hold", "rate") for series in sample.series]
    assert sample_of(as_format_1(sample, kinds).dataset) == name
