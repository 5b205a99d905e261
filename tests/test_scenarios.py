"""Scenarios as their months become actuals, their ranges, their reach, and new properties."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from forecasting.analysis.whatif import SO_FAR, what_if
from forecasting.reporting.tables import planning as tables

from benchmarks.scenarios import as_predicted, drift, extended
from benchmarks.scenarios import totals as table
from forecasting import InputError, Unit
from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, Schedule
from forecasting.analysis.scenario import Effect, Opening, Scenario
from forecasting.estimate.estimating import estimate
from forecasting.estimate.tables import by_year
from forecasting.exports.portfolio import workbook
from forecasting.market.edits import Edits
from forecasting.outlook.sentences import scenario_finding
from forecasting.portfolio.portfolio import Portfolio
from forecasting.projection import counterfactual
from forecasting.projection.timing import assumed_amounts, sizes
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file
from forecasting.scenarios import tracking
from forecasting.scenarios.tables import new_properties
from forecasting.scenarios.templates import NEW_PROPERTY, TEMPLATES, started
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from tests.made_up import seasonal, seasonal_values, series
from tests.test_adjustment import driven
from tests.test_pages import checked, main_module_restored, start, validated_charts, visit  # noqa: F401
from tests.test_pages import tables as drawn_tables
from tests.test_typing import view

JANUARY = date(2014, 1, 1)  # the first forecast month of a series of 48


def of(*members, method="naive", **plan):
    dataset = Dataset(members, default=tuple(each.name for each in members))
    return Analysis(dataset=dataset, method=method).with_plan(fiscal_start=1, **plan)


def flat(name, level, length=48, start="2010-01", kind="win"):
    return series([level] * length, start=start, name=name, keys=Keys(name), unit=Unit(kind=kind))


def planning(analysis, *changes, **more):
    scenario = Scenario(name="S", **more)
    for each in changes:
        scenario = scenario.with_effect(each)
    return analysis.with_plan(scenarios=[scenario])


def assert_steady(analysis, steps, periods=1):
    furthest, signs_changed = drift(analysis, steps, periods)
    assert (furthest < 0.02, signs_changed) == (True, 0), furthest


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_stays_right_as_its_months_arrive(template):
    analysis = of(seasonal(48), method="theta")
    assert_steady(planning(analysis, started(template, analysis)), 14)


def test_the_smoking_ban_at_borgata_by_the_default_forecast():
    analysis = Analysis(dataset=SAMPLES["atlantic-city"](), selection=["Borgata"])
    assert_steady(planning(analysis, started("A smoking ban", analysis)), 2)


@pytest.mark.parametrize("method", ["seasonal_naive", "sma", "theta"])
def test_stacked_effects_on_one_member_of_a_taxed_total(method):
    members = [series(seasonal_values(48, seed=seed), name=name, keys=Keys(name)) for seed, name in enumerate("AB")]
    law = [Schedule(brackets=[Bracket(rate=5), Bracket(above=6000, rate=30)])]
    effects = [
        Effect(name="Ban", start=JANUARY, size=-30, series="A"),
        Effect(name="Shut", start=date(2014, 2, 10), size=-100, duration=40, unit="days", series="A"),
    ]
    assert_steady(planning(of(*members, method=method, measure="tax", law=law), *effects), 4)


def test_days_arrive_through_a_closure():
    analysis = of(seasonal(365, "D", growth=0), method="seasonal_naive")
    shut = Effect(name="Shut", start=date(2011, 1, 5), size=-100, duration=20, unit="days")
    assert_steady(planning(analysis, shut), 3, periods=10)


def test_a_scenario_with_a_driver_keeps_the_drivers_part():
    analysis = Analysis(dataset=driven(), method="sarima", edits=[Edits(name="win", drivers=["machines"])])
    analysis = planning(analysis, Effect(name="Ban", start=date(2018, 1, 1), size=-50))
    later = as_predicted(analysis)
    (scenario,) = later.plan.scenarios
    more = scenario.with_override("win", "2018-03", driven()["machines"].values[-1] + 100, "machines")
    planned = what_if(later)
    assert planned.ledger(scenario).point[:6] == pytest.approx(what_if(analysis).ledger(scenario).point[1:7])
    assert (planned.ledger(more).point - planned.ledger(scenario).point)[:3] == pytest.approx([0, 100, 0], abs=35)


def test_assumed_against_seen_by_hand():
    # It assumed -20%, and the first two months came in at 95 and 105: the loss is still a loss.
    ban = Effect(name="Ban", start=JANUARY, size=-20)
    analysis = extended(planning(of(flat("A", 100)), ban), {"A": [95, 111]})
    planned, (scenario,) = what_if(analysis), analysis.plan.scenarios
    year = table(analysis).loc[2014]
    assert year[["total", "difference", "surprise"]].to_numpy().tolist() == [
        pytest.approx(row) for row in ([1200, 0, 0], [1006, -240, 46])
    ]
    assert scenario_finding(planned.scenarios(), "S", analysis.plan).startswith("As assumed, “S” costs 240 in FY2014")
    assert tables.waterfall(planned.steps(scenario), 1, 2014).to_dict() == pytest.approx(
        {"Baseline": 1200, "Ban": 960, SO_FAR: 1006}
    )
    (seen,) = tracking.seen(planned, scenario)
    assert (seen.assumed_percent, seen.percent) == pytest.approx((-20, 3))
    assert tracking.as_seen(planned, scenario).effects[0].size == 3
    assert planned.ledger().point[0] == pytest.approx(what_if(analysis.with_plan(scenarios=())).base.point[0])


def test_one_scenario_never_moves_another():
    ban, rival = (Effect(name="x", start=day, size=-20) for day in (JANUARY, date(2014, 7, 1)))
    every = [Scenario(name="Ban", effects=[ban]), Scenario(name="Rival", effects=[rival])]
    analysis = extended(of(flat("A", 100), scenarios=every), {"A": [80] * 3})
    assert table(analysis).loc[2014].total.to_dict() == pytest.approx(
        {"Baseline": 960, "Rival": 864, "Baseline without “Ban”": 1200, "Ban": 960}
    )
    assert table(analysis.with_plan(scenarios=every[1:])).total[2014, "Rival"] == pytest.approx(864)


@pytest.mark.parametrize(("months", "expected"), [(12, 80), (18, 65), (24, 50), (40, 50)])
def test_in_its_second_year_the_actuals_take_over_from_a_wrong_assumption(months, expected):
    analysis = planning(of(flat("A", 100)), Effect(name="Rival", start=JANUARY, size=-20))
    analysis = extended(analysis.with_setting("tuning.adjust", False), {"A": [50] * months})
    assert what_if(analysis).ledger(analysis.plan.scenarios[0]).point == pytest.approx(expected)


def test_after_a_short_effect_the_baseline_learns_again():
    analysis = planning(of(flat("A", 100)), Effect(name="Fair", start=JANUARY, size=50, duration=1))
    analysis = extended(analysis.with_setting("tuning.adjust", False), {"A": [150, 104]})
    assert what_if(analysis).scenarios()["Baseline"].values[48:51] == pytest.approx([100, 104, 104])


def test_a_closure_that_began_in_the_last_actual_month_is_a_loss():
    shut = Effect(name="Shut", start=date(2013, 12, 5), size=-100, duration=120, unit="days")
    assert table(planning(of(flat("A", 100)), shut)).total[2014, "S"] == pytest.approx(1200 - 300 - 100 * 3 / 30)


def test_an_effect_older_than_the_data_is_taken_as_assumed():
    found = table(planning(of(flat("A", 100)), Effect(name="x", start=date(1990, 1, 1), size=-20)))
    assert found.total[2014].tolist() == pytest.approx([1500, 1200])


def test_a_change_in_hold_is_not_counted_again_once_it_is_in_the_file():
    coin_in, win = (replace(flat("A", level, kind=kind), name=kind) for level, kind in ((1000, "volume"), (80, "win")))
    analysis = planning(
        of(coin_in, win, measure="win").replace(selection=["volume"]), hold_change=1, hold_start=JANUARY
    )
    later = extended(analysis, {"volume": [1000] * 6, "win": [90] * 6})
    for each in (analysis, later):
        assert table(each).total[2014].tolist() == pytest.approx([960, 1080])


def test_tax_paid_is_not_taken_for_the_tax_on_what_would_have_happened():
    paid = replace(flat("A", 10, kind="tax"), name="tax")
    analysis = of(flat("A", 100), paid, measure="tax").replace(selection=["A"])
    analysis = extended(planning(analysis, Effect(name="x", start=JANUARY, size=-20)), {"A": [80] * 6, "tax": [8] * 6})
    assert table(analysis).total[2014].tolist() == pytest.approx([120, 96])


def test_a_range_widens_the_paths_with_one_draw_for_a_whole_total():
    effect = Effect(name="x", start=JANUARY, size=0).with_range(-5, -15)
    found = table(planning(of(flat("A", 100), flat("B", 100)), effect)).loc[2014, "S"]
    assert found[["total", "lower_80", "upper_80"]].tolist() == pytest.approx([2160, 2040, 2280], rel=1e-3)
    assert sizes(effect, 2000).max() <= 0
    assert sizes(effect.with_range(-100, -60), 2000).min() == -100


def test_an_effect_starts_on_the_series_in_view():
    analysis = of(flat("A", 100), flat("B", 50))
    only_a = started("Closed for some days", analysis.replace(selection=["A"]))
    assert Portfolio(planning(analysis, only_a)).run(1).scenarios["S"].point[0] == pytest.approx(150 - 100 * 7 / 31)
    assert started("A recession", analysis).series == ()


def test_a_value_typed_for_one_casino_moves_the_portfolio_as_its_caption_says():
    app = start(Dataset((flat("A", 100), flat("B", 50))))
    typed = app.session_state.analysis.with_plan(scenarios=[Scenario(name="S").with_override("A", "2014-01", 70)])
    app.session_state.workspace.record(typed.replace(method="naive"))
    assert "for the portfolio" in "".join(each.value for each in view(app, "whatif", "Typed values").caption)
    assert Portfolio(app.session_state.analysis).run(1).scenarios["S"].point[0] == pytest.approx(120)


NEW = Opening(name="New", start=JANUARY, size=600, follows="A", takes=[("A", 20), ("B", 10)])


def test_a_new_propertys_ramp_and_seasons_by_hand():
    summers = series(np.tile([1] * 6 + [3] * 6, 4))
    opening = NEW.replace(size=1200, start=date(2014, 4, 16), ramp=4, opens_at=60)
    assert assumed_amounts(opening, summers, summers.end + 1, 10) == pytest.approx(
        [
            0,
            0,
            0,
            50 * 0.6 / 2,
            50 * (0.6 + 0.1 * 16 / 31),
            50 * 0.75,
            150 * (0.8 + 0.1 * 16 / 31),
            150 * (0.9 + 0.1 * 16 / 31),
            150,
            150,
        ]
    )


def test_gross_taken_and_net_by_hand():
    analysis = planning(of(flat("A", 100), flat("B", 50)), NEW.with_range(400, 800))
    planned, (scenario,) = what_if(analysis), analysis.plan.scenarios
    rows = new_properties(tracking.opened(planned, scenario), 1, Unit())
    assert rows.iloc[0, 2:7].tolist() == pytest.approx([600, 180, 420, 280, 560], rel=1e-3)
    assert tables.waterfall(planned.steps(scenario), 1, 2014).to_dict() == pytest.approx(
        {"Baseline": 1800, "New": 2400, "Taken by New": 2220}
    )
    assert table(analysis.replace(selection=["A"])).total[2014, "S"] == pytest.approx(1080)
    assert table(planning(analysis, NEW.replace(counted=False))).total[2014, "S"] == pytest.approx(1620)
    assert file.loads("saved.json", file.dumps(analysis)).plan == analysis.plan


def test_a_new_property_is_taxed_on_its_own():
    law = [
        Schedule(brackets=[Bracket(rate=10), Bracket(above=500, rate=20)]),
        Schedule(applies_to="B", brackets=[Bracket(rate=0)]),
    ]
    analysis = planning(of(flat("A", 100), flat("B", 50), measure="tax", law=law), NEW)
    assert table(analysis).total[2014].tolist() == pytest.approx([50 + 140, (50 + 116) + (50 + 20)])


@pytest.mark.parametrize("is_selected", [True, False])
def test_its_real_figures_take_over(is_selected):
    analysis = extended(planning(of(flat("A", 100), flat("B", 50)), NEW), {"A": [90] * 3, "B": [45] * 3})
    assert table(analysis).total[2014].tolist() == pytest.approx([1800, 2220])
    old = analysis.dataset
    analysis = analysis.replace(dataset=replace(old, series=(*old.series, flat("NEW", 70, 3, "2014-01"))))
    analysis = analysis.replace(selection=["A", "B", *["NEW"] * is_selected])
    assert table(analysis).total[2014].tolist() == pytest.approx([1800, 3 * 205 + 9 * (150 + 0.7 * 70)])
    assert table(analysis.replace(selection=["NEW"])).total[2015].tolist() == pytest.approx([0, 840])
    assert workbook(Portfolio(analysis).run(1))


def test_the_only_series_includes_a_new_property_if_it_is_counted():
    analysis = of(flat("A", 100))
    rival = started(NEW_PROPERTY, analysis).replace(size=600, ramp=0)
    found = [table(planning(analysis, each)).total[2014, "S"] for each in (rival, rival.replace(counted=True))]
    assert found == pytest.approx([1140, 1740])


def test_a_new_property_that_makes_no_sense_is_refused():
    with pytest.raises(InputError, match="110%"):
        NEW.replace(takes=[("A", 60), ("B", 50)])
    with pytest.raises(InputError, match="open already"):
        table(planning(of(flat("A", 100), flat("B", 50)), NEW.replace(name="B")))


def test_the_page_opens_a_property_and_takes_a_range():
    app = visit(start(Dataset((flat("A", 100), flat("B", 100)), default=("A", "B"))), "whatif")
    app.session_state.workspace.record(app.session_state.analysis.replace(method="naive"))
    next(each for each in app.button if each.label == NEW_PROPERTY).click().run()
    app.multiselect(key="whatif opening takes").set_value(["A"]).run()
    app.text_input(key="whatif opening size").set_value("-5").run()
    assert "above 0" in app.error[0].value.replace("\\", "")
    app.text_input(key="whatif opening size").set_value("2k").run()
    assert "Gross" in drawn_tables(view(app, "whatif", "New properties"))[0]

    app.selectbox(key="whatif Add an effect").set_value("A competitor opens").run()
    app.toggle(key="whatif effect is a range").set_value(True).run()
    checked(app.date_input(key="whatif effect start").set_value(date(2013, 10, 1)).run())
    (scenario,) = app.session_state.analysis.plan.scenarios
    assert (scenario.effects[0].range_80, scenario.openings[0].range_80) == ((-15, -5), (1600, 2400))
    assert "Seen" in drawn_tables(view(app, "whatif", "So far"))[0]


def test_the_estimate_lists_a_new_property_once_before_and_after_its_figures_arrive():
    law = [Schedule(brackets=[Bracket(rate=10)])]
    assumed = planning(of(flat("A", 100), flat("B", 50), law=law), NEW, official=True)
    old = extended(assumed, {"A": [90] * 3, "B": [45] * 3}).dataset
    arrived = assumed.replace(dataset=replace(old, series=(*old.series, flat("New", 50, 3, "2014-01"))))
    for analysis in (assumed, arrived):
        year = by_year(estimate(Portfolio(analysis).run(1))).set_index(["fiscal_year", "series"]).loc[2014]
        assert sorted(year.tax.items()) == [
            (name, pytest.approx(tax)) for name, tax in (("A", 108), ("B", 54), ("New", 60), ("Total", 222))
        ]


def test_several_old_effects_are_fitted_as_seen_so_that_a_slider_refits_nothing(monkeypatch):
    """100 a month fell by a fifth, and a year later rose by a quarter."""
    analysis = of(replace(flat("A", 100), start=pd.Period("2018-01"), values=np.repeat([100.0, 80, 100], [24, 12, 36])))
    fitted_to, fitted = set(), counterfactual.fitted
    monkeypatch.setattr(counterfactual, "fitted", lambda model, series: fitted_to.add(series) or fitted(model, series))

    def without(size):
        changes = (("Rival", 2020, size), ("Hotel", 2021, 25))
        effects = [Effect(name=name, start=date(year, 1, 1), size=own) for name, year, own in changes]
        return what_if(analysis).without(Scenario(name="Both", effects=effects)).base.point[0]

    assert without(-20) == pytest.approx(100)
    count = len(fitted_to)
    assert (without(-50), len(fitted_to)) == (pytest.approx(160), count)
