"""Measured effects come back as they were planted, and keep their amount when a scenario reuses them."""

from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting import Combination, InputError, Sarima, Series, Unit, driver_effect, event_effect, read
from forecasting.analysis import Analysis
from forecasting.analysis.plan import Question
from forecasting.analysis.scenario import Scenario
from forecasting.core.home import APP_FOLDER
from forecasting.effects import charts, exports, questions
from forecasting.effects.reusing import as_effect
from forecasting.effects.sentences import in_percent, measured_finding
from forecasting.presenting.report import to_report
from forecasting.projection import project
from forecasting.projection.timing import multipliers
from forecasting.reading.made_up import PROMOTION, PROMOTION_LIFT
from forecasting.reading.samples import FIRST, MADE_UP, SAMPLES
from forecasting.scenarios.templates import placed
from forecasting.series.dataset import Dataset
from forecasting.study.candidates import candidate_table
from tests.support.command import floorcast

START, AT, BEGINS = pd.Period("2012-01", "M"), 60, "2017-01"
ATLANTIC_CITY = APP_FOLDER / "data" / "atlantic_city_win.csv"


def casino(name="Casino", seed=0, *changes, noise=0.01, length=84):
    """Each change is the factors from position 60 on, of which the last holds."""
    values = 1000 * (1 + 0.15 * np.sin(np.arange(length) * np.pi / 6))
    values *= np.random.default_rng(seed).lognormal(0, noise, length)
    for factors in changes:
        values[AT:] *= np.pad(factors, (0, length - AT - len(factors)), "edge")
    return Series(name, START, values)


def test_it_is_the_actuals_against_the_default_forecast_from_before():
    series = casino("Casino", 0, [0.8])
    found, forecast = event_effect(series, BEGINS), Combination().fit(series.head(AT)).forecast(12)
    actual, expected = series.values[AT : AT + 12].sum(), forecast.point.sum()
    low, high = 100 * (actual / np.quantile(forecast.paths.sum(axis=1), [0.9, 0.1]) - 1)
    row = found.to_frame().iloc[0].tolist()
    assert row[:2] == ["2017-01", "2017-12"]
    assert row[2:6] == pytest.approx([actual, expected, actual - expected, 100 * (actual / expected - 1)])
    assert row[6:] == pytest.approx([low, high], abs=0.02)
    assert found.percent == pytest.approx(-20, abs=1.5)
    assert "includes whatever else changed" in found.notes[0]


@pytest.mark.parametrize("seed", range(4))
def test_nothing_after_the_date_informs_what_would_have_happened(seed):
    """Not through the market or the volume either, which the same event hits."""
    factor = np.random.default_rng(seed).uniform(0.5, 1.5)

    def without(change):
        volume = replace(casino("Coin-in", seed + 1, change), unit=Unit(kind="volume"))
        series = replace(casino("Win", seed, change), market=casino("Market", 9, change), volume=volume)
        return event_effect(series, BEGINS).without

    assert without([factor]) == pytest.approx(without([1]))


def test_no_clear_effect_is_an_answer():
    assert "no clear effect (-" in measured_finding(event_effect(casino(noise=0.03), BEGINS))


def test_controls_take_out_what_moved_them_too():
    hit, controls = casino("Hit", 0, [0.9], [0.85]), [casino(f"Other {seed}", seed, [0.9]) for seed in (1, 2)]
    assert event_effect(hit, BEGINS).percent == pytest.approx(-23.5, abs=1.5)
    found = event_effect(hit, BEGINS, controls=controls)
    assert found.percent == pytest.approx(-15, abs=1.5)
    assert "against Other 1 and Other 2" in found.notes[0]
    assert "Rival shifted then too" in " ".join(event_effect(hit, BEGINS, controls=[casino("Rival", 3, [0.7])]).notes)


def test_gaps_count_on_neither_side_and_a_later_closure_ends_the_year():
    values = casino("Casino", 0, [0.8]).values.copy()
    values[AT + 2], values[AT + 7 : AT + 10] = np.nan, 0
    found = event_effect(Series("Casino", START, values), BEGINS)
    assert (found.counted - AT).tolist() == [0, 1, 3, 4, 5, 6]
    assert found.percent == pytest.approx(-20, abs=2)
    assert "leaves out 1 month" in " ".join(found.notes)
    assert "“Closed” (2017-08 to 2017-10)" in " ".join(event_effect(found.series, BEGINS, "2017").notes)
    closure = as_effect(event_effect(found.series, "2017-08", "2017-10"))
    assert (closure.size, closure.duration, closure.ramp, closure.recovery) == (-100, 3, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2012-03"], "needs 4 months of figures before"),
        (["2001-03"], "begins in 2012-01"),
        (["2019-01"], "no whole period after 2018-12"),
        (["soon"], "not a period"),
        ([BEGINS, "2016-01"], "before it begins"),
        ([BEGINS, None, [casino()]], "is the series measured"),
        ([BEGINS, None, [replace(casino("New", 1), start=START + AT)]], "New begins in 2017-01"),
        ([BEGINS, None, [casino("Gone", 1).head(30)]], "Gone ends in 2014-06"),
        ([BEGINS, None, [replace(casino("Days", 1), start=pd.Period("2012-01-01"))]], "is not monthly"),
    ],
)
def test_refusals_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        event_effect(casino(), *arguments)


@pytest.mark.parametrize(
    ("factors", "last", "timing", "size"),
    [
        ([0.8], None, (0, None, 0), -20),
        (1 - 0.3 * np.arange(1, 7) / 6, None, (6, None, 0), -30),
        ([1.3, 1.3, 1], "2017-02", (0, 2, 0), 30),
        ([0.5, 0.5, 0.6, 0.7, 0.8, 0.9, 1], "2017-06", (0, 2, 4), -50),
    ],
)
def test_a_reused_effect_has_the_planted_timing_and_the_measured_amount(factors, last, timing, size):
    found = event_effect(casino("Casino", 1, factors), BEGINS, last)
    effect = as_effect(found)
    assert (effect.ramp, effect.duration, effect.recovery) == timing
    assert effect.range_80[0] < effect.size == pytest.approx(size, abs=2.5)
    replayed = found.without @ multipliers(effect, START + AT, len(found.counted))
    assert replayed == pytest.approx(found.actual, rel=1e-3)


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-JUN", "W-SAT", "D"])
def test_every_frequency(frequency):
    values = np.random.default_rng(0).lognormal(5, 0.01, 130) * np.where(np.arange(130) >= 110, 0.8, 1)
    series = Series("Casino", pd.Period("1900-01-01", frequency), values)
    found = event_effect(series, series.start + 110)
    assert found.percent == pytest.approx(-20, abs=3)
    assert as_effect(found).size == pytest.approx(-20, abs=3)
    charts.measured(found).figure(validate=True)


def test_a_promotion_that_favours_weekends():
    dataset = SAMPLES[MADE_UP]()
    analysis = Analysis(dataset=dataset)
    assert questions.offered(analysis)[0] == Question(driver=PROMOTION)
    found = questions.answer(analysis, Question(driver=PROMOTION))
    assert found.percent == pytest.approx(100 * PROMOTION_LIFT, abs=1)
    days = dataset[PROMOTION].values[: len(found.series)] == 1
    assert found.actual == found.series.values[days].sum()
    assert (as_effect(found).duration, as_effect(found).unit) == (1, "days")
    charts.measured(found).figure(validate=True)


def promoted():
    days = (np.random.default_rng(5).uniform(size=84) < 0.3).astype(float)
    return replace(casino(), values=casino().values * (1 + 0.12 * days)), Series("Promotion", START, days)


def test_blank_cells_of_a_ticked_column_are_periods_without_it():
    series, promotion = promoted()
    ticked = Series.from_pandas(promotion.to_pandas().replace(0, np.nan))
    assert driver_effect(series, ticked).percent == pytest.approx(driver_effect(series, promotion).percent)


def test_a_driver_that_is_0_only_while_closed_acts_in_proportion():
    machines = np.random.default_rng(2).uniform(800, 1200, 84) * ~np.isin(np.arange(84), [40, 41])
    series = replace(casino(), values=casino().values * (machines / 1000) ** 0.5)
    found = driver_effect(series, Series("Machines", START, machines))
    assert found.percent == pytest.approx(100 * (1.1**0.5 - 1), abs=0.3)
    assert measured_finding(found).startswith("10% more “Machines” brings 4.")
    assert "divided by 1.1" in found.notes[-1]
    for driver, cause in ((Series("Flat", START, np.ones(84)), "does not vary"), (series, "its own driver")):
        with pytest.raises(InputError, match=cause):
            driver_effect(series, driver)


def test_the_table_of_sarima_models_gives_a_driver_in_percent():
    series, promotion = promoted()
    series = replace(series, drivers=(promotion,))
    model = Sarima(order=(0, 0, 0), seasonal_order=(0, 1, 1), gamma=0, adjust=False)
    models = {"log": model, "root": model.replace(gamma=0.33), "adjusted": model.replace(adjust=True)}
    table = candidate_table(models, series)
    lifts = table.loc["Effect of Promotion"]
    assert "driver Promotion" not in table.index
    assert lifts["log"].startswith(
        f"{100 * np.expm1(model.fit(series).coefficients.estimate['driver Promotion']):.1f}%"
    )
    assert [float(lift.partition("%")[0]) for lift in lifts] == pytest.approx([12] * 3, abs=1)
    assert lifts["adjusted"] == in_percent(driver_effect(series, promotion))


def test_two_openings_are_measured_on_the_other_casinos_and_end_as_a_scenario():
    analysis = Analysis(dataset=SAMPLES[FIRST]())
    question = questions.offered(analysis)[0]
    assert (question.name, question.first) == ("Opening of Hard Rock and Ocean Casino", "2018-06")
    found = questions.answer(analysis, question)
    assert "the other 7" in measured_finding(found)
    assert -12 < found.percent < -2

    others = [name for name in analysis.market.names_in(analysis.subject) if name not in ("Hard Rock", "Ocean Casino")]
    named = [word for name in others for word in ("--series", name)]
    assert floorcast("effect", ATLANTIC_CITY, *named, "--together", "--from", "2018-06").table.percent[
        0
    ] == pytest.approx(found.percent)

    borgata, effect = analysis.replace(selection=["Borgata"]), as_effect(found)
    scenario = Scenario(name="Again", effects=[placed(effect, borgata)])
    changed, usual = (project(borgata, assumed).ledger("Borgata") for assumed in (scenario, None))
    assert changed.point[-1] / usual.point[-1] == pytest.approx(1 + effect.size / 100)
    assert scenario.effects[0].range_80 == effect.range_80


def test_a_question_follows_the_series_in_view_and_reaches_the_report():
    dataset = Dataset((casino("<b>A", 0, [0.8]), casino("B", 1), casino("C", 2)))
    question = Question(name="<i>Rival", first=BEGINS, controls=["B", "C"])
    analysis = Analysis(dataset=dataset).with_plan(question=question)
    assert questions.asked(analysis.replace(selection=["B"])).controls == ("C",)
    with pytest.raises(InputError, match="B is among the series measured"):
        questions.answer(analysis.replace(selection=["<b>A", "B"]), question)
    text = to_report("A", START, exports.sections(analysis)).decode().rpartition("</head>")[2]
    assert "&lt;i&gt;Rival: win was" in text
    assert "measured against B and C" in text
    assert not exports.sheets(Analysis(dataset=dataset))


def test_the_command(tmp_path):
    series, promotion = promoted()
    columns = {"North": casino("", 0, [0.8]), "South": casino("", 1), "East": series, "Promotion": promotion}
    path = tmp_path / "win.csv"
    pd.DataFrame({name: column.to_pandas() for name, column in columns.items()}).rename_axis("Month").to_csv(path)
    run = floorcast("effect", path, "--series", "North", "--from", BEGINS, "--to", "2017-06", "--control", "south")
    assert run.output.startswith("series,from,to,actual,expected,effect,percent,lower_80,upper_80")
    found = event_effect(read(path)["North"], BEGINS, "2017-06", [read(path)["South"]])
    assert run.table.iloc[0, 1:9].tolist() == pytest.approx(found.to_frame().iloc[0].tolist())
    assert "measured against South" in run.errors

    driven = floorcast(
        "effect", path, "--series", "East", "--driver", "Promotion", "--output", "-", "--output", tmp_path / "o.xlsx"
    )
    assert driven.table.percent[0] == pytest.approx(12, abs=1)
    cells = openpyxl.load_workbook(tmp_path / "o.xlsx")["Results"].iter_rows()
    shares = [cell.value for row in cells for cell in row if "%" in cell.number_format]
    assert shares == pytest.approx([driven.table.percent[0] / 100])
    for wrong, cause in (([], "--from PERIOD or --driver"), (["--to", BEGINS], "go with --from")):
        run = floorcast("effect", path, *wrong)
        assert (run.status, run.errors.count("Error"), cause in run.errors) == (2, 1, True)


def test_rivers_on_saratoga(regulator_files):
    workbook = regulator_files / "new-york-saratoga.xls"
    row = floorcast("effect", workbook, "--series", "Net Win", "--from", "2017-02").table.iloc[0]
    assert -30 < row.percent < -18
    assert row.upper_80 < -12
