import json
from pathlib import Path
from unittest.mock import patch
from urllib.parse import parse_qsl

import pytest

from forecasting import InputError
from forecasting.analysis import Analysis
from forecasting.analysis.settings import STUDY
from forecasting.outlook.view import Outlook
from forecasting.projection import project
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file
from forecasting.saving.atomic import write_atomically
from forecasting.saving.links import from_query, to_query
from tests.support.command import floorcast
from tests.support.made_up import LAW

DATA = Path(__file__).parents[1] / "data"
FIRST_FORMAT = DATA / "analysis-v1.json"  # made-up figures, with every kind of setting


def holds(whole, part):
    """Whether every setting of `part` is still in `whole`, which may have gained others."""
    if isinstance(part, dict):
        return all(holds(whole[name], value) for name, value in part.items())
    return all(holds(*pair) for pair in zip(whole, part, strict=True)) if isinstance(part, list) else whole == part


def saved():
    return file.loads("saved", FIRST_FORMAT.read_bytes())


def test_a_format_1_file_opens_whole():
    old, analysis = json.loads(FIRST_FORMAT.read_bytes()), saved()
    new = json.loads(file.dumps(analysis))
    now, tuning = new["settings"], new["settings"]["own_tuning"]
    flat = (
        now | tuning["sarima"] | tuning | now["rivals"] | now["portfolio"] | {"portfolio": now["portfolio"]["series"]}
    )
    (flat["issued"],) = (batch["forecasts"] for batch in now["issued"])
    flat["groups"] = [[edits["name"], edits["keys"]["group"]] for edits in now["edits"]]
    assert analysis.plan.hold is None  # the example, which the user had not typed
    assert not analysis.plan.law  # the example too
    flat["plan"] |= {"hold": 9.0, "hold_deviation": 0.4, "brackets": old["settings"]["plan"]["brackets"]}
    flat["plan"]["hold_sources"] = now["pairings"]
    for scenario in flat["plan"]["scenarios"]:
        scenario["hold_change"] = sum(change["size"] for change in scenario["holds"])
    for effect in (saved for scenario in flat["plan"]["scenarios"] for saved in scenario["effects"]):
        (effect["series"],) = effect["series"] or [""]
    flat["selection"] = list(filter(None, [now["selection"]]))
    assert holds(flat | {"horizon": flat["own_horizon"]}, old["settings"])
    assert holds(new["data"], old["data"])
    assert project(analysis.with_plan(law=LAW), analysis.plan.scenarios[-1]).ledger(analysis.subject, "tax").point.all()
    assert file.loads("saved", file.dumps(analysis)) == analysis


def test_a_format_1_link_opens_whole():
    link = 'sample=nevada&selection=["Reno"]&gamma=0.5&added=["holt"]&portfolio=["Reno"]&groups=[["Reno","North"]]'
    assert from_query(dict(parse_qsl(link))) == Analysis(
        dataset=SAMPLES["nevada"](),
        selection=["Reno"],
        own_tuning={"sarima": {"gamma": 0.5}},
        rivals={"added": ["holt"]},
        portfolio={"series": ["Reno"]},
        edits=[{"name": "Reno", "keys": {"group": "North"}}],
    )
    study = 'holdout=24&gamma=0.33&d=1&seasonal_d=1&orders=[2,0,0,2]&adjust=false&average={"n":6}&network='
    study += '{"hidden":6,"train_share":60,"plain":true}'
    assert from_query(dict(parse_qsl(f"sample=macau&{study}"))) == Analysis(dataset=SAMPLES["macau"](), study=STUDY)


@pytest.mark.parametrize("name", SAMPLES)
def test_saving_and_opening_gives_an_equal_analysis(name):
    analysis = Analysis(dataset=SAMPLES[name](), study=STUDY)
    assert file.loads("saved", file.dumps(analysis)) == analysis


def test_the_command_line_gives_a_saved_analysis_numbers():
    assert floorcast("forecast", FIRST_FORMAT).table.forecast.tolist() == pytest.approx(
        Outlook.of(saved()).forecast.point.tolist(), rel=1e-12
    )


def test_the_command_line_adds_next_months_file(tmp_path):
    (tmp_path / "next.csv").write_text("month,Coin-in\n2015-02,1200\n")
    assert floorcast("forecast", FIRST_FORMAT, tmp_path / "next.csv").table.period[0] == "2015-03"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 99', "newer Floorcast"),
        ('"data":', '"data"', "damaged"),
        ('"floorcast-analysis"', '"other"', "not a saved"),
        ('"horizon": 6', '"horizon": -6', "horizon"),
        ('"duration": 12', f'"duration": {10**12}', "duration"),
        ('"default":[]', '"default":["Other"]', "damaged"),
        ('"frequency":"M"', '"frequency":"?"', "cannot be opened"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        file.loads("saved", FIRST_FORMAT.read_text().replace(old, new).encode())


def test_an_interrupted_write_leaves_the_previous_file(tmp_path):
    write_atomically(tmp_path / "out", b"old")
    with patch("os.fsync", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "out", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_link_carries_a_samples_tuning_and_scenarios_but_no_typed_figure():
    tuned = Analysis(dataset=SAMPLES["nevada"](), selection=("Reno",), study=STUDY)
    plan = saved().plan
    assert plan.budgets
    assert any(scenario.overrides for scenario in plan.scenarios)
    untyped = plan.replace(budgets=(), scenarios=[scenario.replace(overrides=()) for scenario in plan.scenarios])
    assert from_query(dict(parse_qsl(to_query(tuned.replace(plan=plan))))) == tuned.replace(plan=untyped)
    assert to_query(saved()) is None
    with pytest.raises(InputError, match="damaged"):
        from_query({"sample": "nevada", "gamma": "9"})
