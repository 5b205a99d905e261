import json
import re
from datetime import date
from pathlib import Path

import pytest

from forecasting import InputError
from forecasting.analysis.samples import open_sample
from forecasting.market.edits import Edits
from forecasting.reading import load
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.series.units import Unit
from forecasting.updates import earlier_forecasts as review
from forecasting.updates import issuing, tables
from forecasting.updates.matching import matches
from forecasting.updates.sentences import provenance, update_finding
from forecasting.updates.updating import opened, proposed, reread
from tests.support.command import floorcast
from tests.support.updates import WIN, applied, at_hand, days, table, typed


def test_next_month_is_shown_and_keeps_the_settings():
    old = typed(at_hand(), "2020-01", 12).with_plan(fiscal_start=1)
    update = proposed(old, [table("2021-12", Win=[1231, 1240])])
    assert update.verdict == "continues"
    assert update_finding(update) == "data.csv adds 1 month (2022-01) and revises 1 value."
    assert tables.differences(update).to_numpy().tolist() == [["Win", "2021-12", "1,230", "1,231", "+0.1%"]]
    assert tables.new_values(update).to_numpy().tolist() == [["Win", "2022-01", "1,240"]]
    assert (update.after.plan, update.after.series.values[[0, -2, -1]].tolist()) == (old.plan, [12, 1231, 1240])
    assert "2021-12: 1,230 is revised to 1,231" in str(update.after.dataset.notes[0])


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        (table(Win=WIN * 1.5), "disagree throughout"),
        (table(Win=WIN[:24] * 1.02), "disagree throughout"),
        (table(Harbour=WIN * 1.5), "disagree throughout"),
        (table("2022-01", Harbour=WIN[24:]), "no shared figure"),
        (table("2022-01", Win=WIN[24:] * 1000), "times the usual"),
        (table("2022-04", Win=WIN[27:]), "gap of 3 months"),
        (table("2020Q1", "Q", Win=WIN[:12]), "cannot be joined"),
    ],
)
def test_a_doubtful_file_is_named_as_such(new, reason):
    update = proposed(at_hand(), [new])
    assert update.verdict == "doubtful"
    assert reason in update_finding(update)


def test_a_doubtful_file_can_stand_beside_the_data():
    after = proposed(at_hand(), [table(name="harbour.csv", Win=WIN * 2)]).as_role("beside").after
    assert {name: column.values[0] for name, column in after.dataset.items()} == {"Win": 1000, "harbour / Win": 2000}


@pytest.mark.parametrize("old", [open_sample("macau"), open_sample("nevada"), at_hand(table(A=WIN * 3, B=WIN * 2))])
def test_an_unrelated_file_opens_alone(old):
    update = proposed(old, [table(Win=WIN)])
    assert update.verdict == "unrelated"
    assert update.alone() == opened([table(Win=WIN)], ReadOptions())


def test_the_same_file_twice_changes_nothing():
    update = proposed(old := at_hand(), [table(Win=WIN[:24])])
    assert (update.verdict, update.after, list(issuing.due(update))) == ("nothing new", old, [])


def test_zeros_before_a_series_opens_are_nothing_new():
    assert "brings nothing new" in update_finding(proposed(at_hand(), [table("2019-10", Win=[0, 0, 0])]))


def test_a_misspelt_name_goes_to_the_nearest_of_two_alike():
    names = [f"Hollywood Casino promotional plays {kind}" for kind in ("internal", "external")]
    misspelt = [name.replace("Holly", "Hlloy") for name in names]
    old = at_hand(table(**{name: WIN + at for at, name in enumerate(names)}))
    update = proposed(old, [table(**{name: WIN + at for at, name in enumerate(misspelt)})])
    assert update.join.matches == dict(zip(names, misspelt, strict=True))


def test_weeks_dated_by_their_first_day_are_joined_before_they_are_rolled_up():
    def weeks(first, count):
        name, content = table(first, "W-MON", Win=[70] * count)
        return name, re.sub(rb"[\d-]+/", b"", content).replace(b"Date", b"Week beginning")

    new = applied(at_hand(weeks("2024-07-01", 7), monthly=True), weeks("2024-08-19", 6))
    assert new.series.values.tolist() == [310, 310, 290]


def test_an_older_file_only_fills_in_unless_told_to_overrule():
    update = proposed(at_hand(), [table("2019-12", Win=[990, 1001, 1010, 1020])])
    assert update.verdict == "older"
    assert update.after.series.values.tolist() == [990, *WIN[:24]]
    assert update.as_role("overrules").after.series.values.tolist() == [990, 1001, *WIN[1:24]]


def test_another_scale_is_converted_where_shared_periods_or_units_show_it():
    assert proposed(at_hand(), [table(Win=WIN * 1000)]).after.series.values == pytest.approx(WIN)
    told = at_hand().with_edits(Edits(name="Win", unit=Unit(scale=1000)))
    name, content = table("2022-01", Win=WIN[24:] / 1000)
    update = proposed(told, [(name, b"In millions of dollars\n" + content)])
    assert update.after.series.values == pytest.approx(WIN)


def test_a_renamed_or_absent_property_is_reported_and_never_counted_twice():
    old = at_hand(table(**{name: WIN[:6] + at for at, name in enumerate(("Borgata", "Caesars", "Pit 1"))}))
    new = proposed(old, [table("2020-07", **{"Borgata Hotel": [1100], "Pit 12": [5]})]).after
    lengths = {name: len(column) for name, column in new.dataset.items()}
    assert lengths == {"Borgata": 7, "Caesars": 6, "Pit 1": 6, "Pit 12": 1}
    assert [note.place for note in new.dataset.notes if note.kind == "problem"] == ["", "", "Caesars", "Pit 1"]


@pytest.mark.parametrize("first", ["2024-10-16", "2024-09-25"])
def test_days_are_joined_before_they_are_rolled_up(first):
    old = at_hand(days("2024-08-01", "2024-10-15"), monthly=True)
    for analysis in (old, file.loads("saved", file.dumps(old))):
        update = proposed(analysis, [days(first, "2024-11-30")])
        assert update.verdict == "continues"
        assert (update.after.series.values.tolist(), update.after.series.incomplete) == ([310, 300, 310, 300], ())


def test_part_of_a_month_never_replaces_the_whole():
    old = at_hand(table("2024-07", Win=[310, 310, 300]))
    new = proposed(old, [days("2024-09-25", "2024-10-15")]).after
    assert new.series.values.tolist() == [310, 310, 300, 150]
    assert proposed(new, [days("2024-10-16", "2024-10-31")]).after.series.values.tolist() == [310, 310, 300, 310]


def test_a_partial_month_whose_days_were_not_kept_is_a_doubt():
    saved = json.loads(file.dumps(at_hand(days("2024-08-01", "2024-10-15"), monthly=True)))
    del saved["data"]["unrolled"]
    old = file.loads("saved", json.dumps(saved).encode())
    assert "earlier days were not kept" in proposed(old, [days("2024-10-16", "2024-11-30")]).doubts[0]
    assert not proposed(old, [days("2024-10-01", "2024-11-20")]).doubts


@pytest.mark.parametrize("selection", [("A",), ("A", "B")])
@pytest.mark.parametrize("selected_later", [None, ("B",)])
def test_a_real_figure_replaces_a_typed_estimate(selection, selected_later):
    old = typed(at_hand(table(A=WIN[:24], B=2 * WIN[:24])).replace(selection=selection), "2022-01", 99)
    assert old.typed_periods == {"2022-01"}
    update = proposed(old.replace(selection=selected_later or selection), [table(A=WIN[:25], B=2 * WIN[:25])])
    real = 1240 if len(selection) == 1 else 3720
    assert update.replaced == [(old.subject, "2022-01", 99, real)]
    new = update.after.replace(selection=selection)
    assert (new.series.values[-1], new.typed_periods) == (real, set())


def test_an_estimate_is_no_part_of_the_forecast_that_its_period_checks():
    old = at_hand().with_edits(Edits(name="Win", values=[("2022-01", 99)]))
    (issued,) = review.on_record(applied(old, table(Win=WIN[:25])))
    assert (issued.cutoff, issued.forecast[0]) == ("2021-12", 1230)


def test_a_correction_outlives_the_same_mistake_but_not_a_revision():
    old = typed(at_hand(), "2020-01", 12)
    assert applied(old, table(Win=WIN)).series.values[0] == 12
    assert applied(old, table(Win=[1001, *WIN[1:]])).series.values[0] == 1001


def test_a_reading_option_tried_and_cleared_loses_nothing_even_after_a_restart():
    old = typed(at_hand(table(A=WIN[:24], B=2 * WIN[:24])).replace(selection=("B",)), "2020-05", 7)
    old = applied(old, table("2022-01", A=WIN[24:], B=2 * WIN[24:]))
    tried = reread(old, 0, ReadOptions(header_row=3))
    assert tried.dataset != old.dataset
    assert reread(file.from_parts(file.parts(tried)), 0, ReadOptions()) == old


def test_a_choice_of_series_waits_while_an_option_hides_it():
    old = at_hand(table(A=WIN, B=2 * WIN)).replace(selection=("B",))
    tried = reread(old, 0, ReadOptions(header_row=3))
    assert "B" not in tried.dataset
    assert len(file.loads("saved", file.dumps(tried)).series)
    assert reread(tried, 0, ReadOptions()).name == "B"


def test_a_days_correction_does_not_land_on_its_month():
    old = applied(typed(at_hand(days("2024-08-01", "2024-09-10")), "2024-08-05", 7), days("2024-09-11", "2024-09-30"))
    rolled = reread(old, 1, ReadOptions(monthly=True))
    assert rolled.series.values.tolist() == [310, 300]
    assert reread(rolled, 0, ReadOptions()) == old


def test_a_series_keeps_its_country_when_edited_or_continued():
    macau = open_sample("macau")
    series = macau.series
    assert macau.with_edits(Edits(name=macau.name, values=[("2019-01", 1)])).series.country == "MO"
    update = proposed(macau, [table(series.end, Revenue=[series.values[-1]] * 2)])
    assert (update.verdict, update.after.series.country, update.after.series.unit) == ("continues", "MO", series.unit)


def test_every_series_forecast_is_kept_and_never_recomputed():
    old = at_hand(table(A=WIN[:18], B=2 * WIN[:18])).replace(selection=("A", "B")).with_plan(fiscal_start=1)
    new = applied(old, table("2021-07", A=[1200], B=[2400])).replace(method="ets")
    for selection, then in ((("A",), 1170), (("B",), 2340), (("A", "B"), 3510)):
        (issued,) = review.on_record(new.replace(selection=selection))
        assert (issued.forecast[0], issued.method) == (then, "naive")
        assert (date.today() - issued.kept_on).days <= 1
    alone = new.replace(selection=("A",), method="naive")
    (issued,) = review.on_record(alone)
    assert review.against_actuals(issued, alone.series).loc[0, ["period", "actual"]].tolist() == ["2021-07", 1200]
    assert review.outlook_move(issued, alone).change[0] == 6 * 30


def test_format_1s_forecasts_open_with_what_they_lack_unknown():
    (issued,) = review.on_record(file.loads(*load(Path(__file__).parents[1] / "data" / "analysis-v1.json")))
    assert (issued.cutoff, issued.kept_on, issued.method, issued.tuning) == ("2014-12", None, None, None)
    assert "unknown" in provenance(issued)


def test_uploads_are_stored_once_but_never_downloaded():
    analysis = applied(at_hand(), table(Win=WIN))
    before, after = file.parts(analysis), file.parts(analysis.replace(horizon=3))
    assert [name for name in before if before[name] is not after[name]] == ["settings"]
    assert file.from_parts(before) == analysis
    assert file.loads("saved", file.dumps(analysis)) == analysis.replace(uploads=(), base=None)
    with pytest.raises(InputError, match="damaged"):
        file.from_parts({"settings": before["settings"]})


def test_the_command_line_refuses_a_doubtful_join_unless_told(tmp_path):
    (saved := tmp_path / "saved.json").write_bytes(file.dumps(at_hand()))
    (wrong := tmp_path / "wrong.csv").write_bytes(table(Win=2 * WIN)[1])
    refused = floorcast("forecast", saved, wrong)
    assert (refused.status, refused.output) == (2, "")
    assert "disagree throughout" in refused.errors
    assert floorcast("forecast", saved, wrong, "--join-anyway").table.forecast[0] == 2 * WIN[-1]


def test_regulators_files(regulator_files):
    def given(name):
        return load(regulator_files / name)

    rivers = proposed(at_hand(given("new-york-rivers.xlsx")), [given("new-york-casinos.xlsx")])
    assert "disagree throughout" in rivers.doubts[0]
    first = given("pennsylvania-slots-fy22.csv")
    second = proposed(at_hand(first), [given("pennsylvania-slots-fy23.csv")])
    assert (second.verdict, len(second.after.series)) == ("continues", 24)
    again = proposed(second.after, [first])
    assert (again.verdict, again.after) == ("older", second.after)


def test_a_series_under_a_new_heading_is_known_by_its_figures():
    fulton, albany, flat = [5, 7, 6, 9, 8], [4, 2, 3, 1, 5], [1] * 5
    old = at_hand(table(Fulton=fulton[:4], Albany=albany[:4], Fee=flat[:4]))
    new = at_hand(table(**{"Tax to Albany": albany, "Tax to Fulton": fulton, "Levy": flat}))
    assert matches(old.dataset, new.dataset) == {"Fulton": "Tax to Fulton", "Albany": "Tax to Albany"}


def test_series_with_equal_figures_under_a_new_heading_are_told_apart_by_name():
    share = [5, 7, 6, 9, 8]
    old = at_hand(table(City=share[:4], County=share[:4]))
    new = at_hand(table(**{"Tax to County": share, "Tax to City": share}))
    assert matches(old.dataset, new.dataset) == {"City": "Tax to City", "County": "Tax to County"}
