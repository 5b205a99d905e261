"""Ways in which work was lost, misjudged or misreported."""

import subprocess
import sys
from dataclasses import replace

import pytest

from forecasting.analysis.scenario import Scenario
from forecasting.budget.drafting import Draft
from forecasting.market.edits import Edits
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.saving.workspace import Workspace
from forecasting.series.dataset import Dataset, Note
from forecasting.series.periods import label
from forecasting.updates.doubts import odd_figures
from forecasting.updates.earlier_forecasts import on_record
from forecasting.updates.updating import proposed, reread
from tests.support.app import checked, component, enter, start, view, visit
from tests.support.made_up import seasonal
from tests.support.updates import WIN, applied, at_hand, days, table, typed


@pytest.mark.parametrize(("is_removed", "stood"), [(True, "sma"), (False, "naive")])
def test_the_forecast_that_stood_is_the_one_checked(is_removed, stood):
    analysis = typed(at_hand(), "2022-01", 1500)
    if is_removed:
        analysis = analysis.with_edits(Edits(name="Win"))
    (issued,) = on_record(applied(analysis.replace(method="sma"), table("2022-01", Win=[1240])))
    assert (issued.cutoff, issued.method) == ("2021-12", stood)


def test_adopting_lists_the_budgets_that_it_would_overwrite():
    analysis = at_hand().with_plan(fiscal_start=1)
    assert Draft(analysis).overwritten.empty
    budgeted = analysis.replace(plan=analysis.plan.with_monthly_budgets("Win", {"2022-03": 777, "2022-04": 1230}))
    assert Draft(budgeted).overwritten.to_numpy().tolist() == [["Win", "2022-03", "777", "1,230"]]


@pytest.mark.parametrize(
    ("first", "last", "months"),
    [
        ("2020-03-14", "2020-03-14", []),
        ("2020-03-30", "2020-06-02", [("2020-04", "2020-05")]),
        ("2020-03-01", "2020-03-31", [("2020-03", "2020-03")]),
    ],
)
def test_an_event_in_days_takes_no_whole_month_out_once_rolled_up(first, last, months):
    daily = at_hand(days("2020-01-01", "2020-12-31"))
    daily = daily.with_edits(Edits(name="Win").with_event("Storm", "disruption", first, last))
    monthly = reread(daily, 0, ReadOptions(monthly=True))
    assert [(label(event.first), label(event.last)) for event in monthly.series.events] == months
    assert reread(monthly, 0, ReadOptions()).series.events == daily.series.events


def test_the_warning_of_a_missing_casino_goes_once_it_is_added():
    def warned(analysis):
        return [note.place for note in analysis.dataset.notes if note.kind == "problem"]

    analysis = at_hand(table(A=WIN[:24], B=2 * WIN[:24], C=3 * WIN[:24]))
    for name, value, missing in (("A", 1240, ["B", "C"]), ("B", 2480, ["C"]), ("C", 3720, [])):
        analysis = proposed(analysis, [table("2022-01", **{name: [value]})]).after
        assert warned(analysis) == missing


def test_the_released_warning_of_a_missing_casino_goes_too():
    analysis = at_hand(table(A=WIN[:24]))
    text = "The new file has nothing for 1 series, such as A, so totals with them do not advance."
    analysis = analysis.replace(dataset=replace(analysis.dataset, notes=(Note("problem", "", text),)))
    assert not proposed(analysis, [table("2022-01", A=[1240])]).after.dataset.notes


@pytest.mark.parametrize(("value", "flagged"), [(24800, 1), (248, 1), (2900, 0), (0, 0)])
def test_one_series_with_a_digit_added_or_lost_is_flagged(value, flagged):
    analysis = at_hand(table(A=WIN[:24], B=2 * WIN[:24], C=3 * WIN[:24]))
    update = proposed(analysis, [table("2021-12", A=[1230, 1240], B=[2460, value], C=[3690, 3720])])
    wanted = [f"B is {value:,} in 2022-01, and is usually 2,000 to 2,460."] if flagged else []
    assert list(odd_figures(update.join)) == wanted


def upload(app, *files):
    return checked(app.file_uploader[0].set_value([(*given, "text/plain") for given in files]).run())


def test_a_saved_analysis_opens_under_its_name_but_not_beside_a_broken_file():
    app, saved = start(), ("download.json", file.dumps(at_hand(), "Spring round"))
    before = app.session_state.analysis
    upload(app, saved, ("broken.xlsx", b"PK\x03\x04 cut short"))
    assert ("unchanged" in app.error[0].value, app.session_state.analysis) == (True, before)
    upload(app, saved)
    assert [summary.name for summary in app.session_state.workspace.listing().values()] == ["Spring round"]


def two_tabs(app):
    """Saves the app's analysis, and gives a second tab on it."""
    first = app.number_input(key="data tuning.holdout").set_value(12).run().session_state.workspace
    second = Workspace(first.shelf)
    second.open(first.id)
    return second


def test_each_tab_adds_its_scenario_and_changes_its_own_field_of_an_effect():
    app = start(Dataset((seasonal(),)))
    other = two_tabs(app)
    visit(app, "whatif")
    other.change(lambda old: old.with_plan(scenarios=[Scenario(name="A recession")]))
    checked(next(button for button in app.button if button.label == "A recession").click().run())
    assert [scenario.name for scenario in app.session_state.analysis.plan.scenarios] == ["A recession", "A recession 2"]
    assert app.query_params["scenario"] in ("1", ["1"])

    def later(old):
        return old.replace(plan=old.plan.with_scenario("A recession 2", old.plan.scenarios[1].later_by(1)))

    other.change(later)
    size = app.slider[0]
    checked(size.set_value(size.value - 1).run())
    (ours,) = app.session_state.analysis.plan.scenarios[1].effects
    (theirs,) = other.analysis.plan.scenarios[1].effects
    assert (ours != theirs, ours.start) == (True, theirs.start)


def test_a_tax_rate_typed_in_one_tab_keeps_the_others_schedule():
    app = start(at_hand().dataset)
    other = two_tabs(app)
    view(app, "estimate", "Tax law")
    while component(app, "grid") is None:  # the sources are forecast in the background
        checked(app.run())
    other.change(lambda old: old.with_plan(law=[{"start": "2010-01", "brackets": [{"rate": 5}]}]))
    enter(app, ("0", "from", "2022-06"), ("0", "rate", "8"))
    law = app.session_state.analysis.plan.law
    assert [(schedule.start, schedule.brackets[0].rate) for schedule in law] == [("2010-01", 5), ("2022-06", 8)]


def test_a_job_has_one_thread_in_a_library_that_it_loads_itself(monkeypatch):
    script = """
from threadpoolctl import threadpool_info
from forecasting.core.batch import one_thread
with one_thread():
    import scipy.linalg
    assert {pool["num_threads"] for pool in threadpool_info()} == {1}
"""
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    subprocess.run([sys.executable, "-c", script], check=True)
