"""Seeded markets and scenarios give the same figures on every page, in the workbooks and from the commands."""

from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting import Series
from forecasting.analysis import Analysis
from forecasting.analysis.estimate import WHOLE
from forecasting.analysis.scenario import Effect, HoldChange, Opening, Override, Scenario
from forecasting.budget.drafting import Draft
from forecasting.estimate.estimating import estimate
from forecasting.exports.series import workbook
from forecasting.market.totals import WHOLE_MARKET, Total
from forecasting.outlook.tables import fiscal
from forecasting.outlook.view import Outlook
from forecasting.portfolio import tables as portfolio_tables
from forecasting.portfolio.portfolio import PORTFOLIO_TOTAL, Portfolio
from forecasting.projection import project
from forecasting.saving import file
from forecasting.scenarios.comparing import courses
from forecasting.scenarios.tables import by_year
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys
from forecasting.series.units import Unit
from tests.support.command import floorcast
from tests.support.made_up import schedule, seasonal_values

SEEDS = range(12)
MONTHS = 45  # to 2013-09, so that FY2014 is in progress and FY2015 is all ahead
YEARS = [2014, 2015]
FIGURES = ["total", "lower_80", "upper_80"]
MEASURES = ("volume", "win", "tax")


def drawn_market(random):
    """Properties in two groups, with one or two games in any scale, and sometimes a total column that exceeds them."""
    found, wins = [], []

    def add(name, amounts, kind, keys):
        scale = random.choice([1.0, 1e3])
        unit = Unit(currency="$", scale=scale, kind=kind)
        found.append(Series(name, pd.Period("2010-01", "M"), amounts / scale, unit, keys=keys))

    for owner, group in list(zip("ABC", ("North", "South", "North"), strict=True))[: random.integers(2, 4)]:
        for game in ("slots", "tables")[: random.integers(1, 3)]:
            volume = random.uniform(3e3, 2e4) * seasonal_values(MONTHS, seed=random.integers(1000))
            wins.append(volume * random.normal(0.1, 0.004, MONTHS))
            add(f"{owner} {game} volume", volume, "volume", Keys(owner, game, group))
            add(f"{owner} {game} win", wins[-1], "win", Keys(owner, game, group))
    if random.random() < 0.5:
        rest = random.choice([0, 300]) * seasonal_values(MONTHS, seed=1)
        add("Statewide", sum(wins) + rest, "win", Keys("Statewide", role="total"))
    return Dataset(tuple(found))


def drawn_scenario(random):
    def start():
        return random.choice(["2013-06-01", "2013-10-01", "2014-02-15"])  # the first has begun

    def reach():
        return [(), "A slots win", "B slots volume", Total(group="North"), Total(game="slots")][random.integers(5)]

    def some(*changes):
        return [change for change in changes if random.random() < 0.65]

    rival = Opening(
        name="Rival", start=start(), size=9e6, follows="A slots win", group="North", takes=[("B slots win", 30)]
    )
    return Scenario(
        name="Drawn",
        official=True,
        effects=some(
            Effect(name="Ban", start=start(), size=-15, below=5, above=5, ramp=3, series=reach()),
            Effect(name="Show", start=start(), size=8, duration=4, recovery=2, series=reach()),
        ),
        holds=some(HoldChange(name="Looser", start=start(), size=-0.5, series=reach())),
        openings=some(rival),
        overrides=some(
            Override(series="A slots volume", period="2014-01", value=9e3),
            Override(series=Total(group="North"), period="2014-03", value=2.5e3),
        ),
        law=some(schedule(7, 4e6, 25, applies_to="A", start="2014-01")),
    )


@pytest.fixture(scope="module", params=SEEDS)
def analysis(request):
    random = np.random.default_rng(request.param)
    law = [schedule(5, 3e6, 12, 9e6, 20, apart=bool(random.integers(2)))]
    drawn = Analysis(dataset=drawn_market(random), method="theta", selection=WHOLE_MARKET)
    return drawn.with_plan(law=law, scenarios=[drawn_scenario(random)])


def subjects_of(analysis):
    market = analysis.market
    totals = [WHOLE_MARKET, Total(group="North"), Total(property="A"), Total(game="slots")]
    return [*market.register.counted, *totals, *market.register.columns]


def in_currency(table, unit):
    return table.set_index("fiscal_year").loc[YEARS, FIGURES].to_numpy(float) * unit.scale


def answer(analysis, subject, measure):
    """The projection's own total and range of each year, summed here from its paths."""
    ledger = project(analysis).expected.total(subject, measure)
    rows = []
    for year in YEARS:
        first = pd.Period(f"{year - 1}-07", "M")
        outcomes = ledger.paths_over(first, 12).sum(axis=1)
        rows.append([ledger.over(first, 12).sum(), *np.quantile(outcomes, [0.1, 0.9], method="hazen")])
    return np.array(rows)


def same(found, expected):
    np.testing.assert_allclose(np.asarray(found, float), expected, rtol=1e-6, atol=1e-3)


def measures_of(outlook):
    return [measure for measure in MEASURES if measure in outlook.measures]


def test_totals_are_their_parts_and_win_is_volume_times_hold(analysis):
    stage = project(analysis).expected
    for subject in subjects_of(analysis):
        outlook = Outlook.of(analysis.replace(selection=subject))
        for measure in measures_of(outlook):
            whole = stage.total(subject, measure)
            parts = [stage.of(source, measure) for source in stage.sources_of(subject)]
            same(whole.values, sum(part.over(*whole.span) for part in parts))
            same(whole.paths, sum(part.paths_over(*whole.ahead) for part in parts))
        if "volume" in outlook.measures:
            volume, hold, win = (stage.total(subject, measure) for measure in ("volume", "hold", "win"))
            same(volume.point * hold.point, win.point)
            assert 0.07 < np.median(hold.point) < 0.13


def test_forecast_and_what_if_agree(analysis):
    for subject in subjects_of(analysis):
        outlook = Outlook.of(analysis.replace(selection=subject))
        same(in_currency(fiscal(outlook.ledger, 7), outlook.ledger.history.unit), answer(analysis, subject, "win"))
        for measure in measures_of(outlook):
            shown = courses(outlook, measure)
            rows = by_year(shown, {}, 7).query("scenario == 'Drawn'")
            same(in_currency(rows, shown[-1].ledger.history.unit), answer(analysis, subject, measure))


def test_the_estimate_and_the_budget_agree(analysis):
    made = estimate(analysis)
    sums = {WHOLE: WHOLE_MARKET, "North": Total(group="North"), "South": Total(group="South")}
    lines = {line.name: line for line in (*made.sources, *made.sums)}
    for name, subject in ({name: name for name in analysis.market.register.counted} | sums).items():
        for measure in ("win", "tax"):
            figures = lines[name].of(measure)
            shown = zip(made.totals(lines[name], measure)[1:3], figures.lower_80, figures.upper_80, strict=False)
            same(list(shown), answer(analysis, subject, measure))
    for subject in (WHOLE_MARKET, Total(group="North")):
        sheet = Draft(analysis.replace(selection=subject).with_plan(budget_year=2015)).sheet
        same(sheet.win.sum(), answer(analysis, subject, "win")[1, 0])
        for line in sheet.lines:
            if analysis.market.has(line.source) and line.has_volume:
                same(line.now.volume.sum(), answer(analysis, line.source, "volume")[1, 0])


@pytest.mark.parametrize("measure", ["win", "tax"])
def test_each_series_agrees(analysis, measure):
    table = portfolio_tables.outlook(Portfolio.of(analysis.with_plan(measure=measure)).run(scored=False))
    named = {PORTFOLIO_TOTAL: WHOLE_MARKET, "North": Total(group="North")}
    for name, subject in ({name: name for name in analysis.market.register.counted} | named).items():
        rows = table[table.series == name]
        same(in_currency(rows, rows.unit.iloc[0]), answer(analysis, subject, measure))


def test_the_workbook_and_the_command_line_agree(analysis, tmp_path, request):
    subjects = subjects_of(analysis)
    subject = subjects[request.node.callspec.params["analysis"] % len(subjects)]
    in_view, unit = analysis.replace(selection=subject), analysis.market.unit_of(subject)
    book = openpyxl.load_workbook(BytesIO(workbook(in_view.with_plan(measure="tax"))))
    for sheet, measure in (("Outlook", "win"), ("Outlook in tax", "tax")):
        rows = [row[2:5] for row in book[sheet].values if row[0] in YEARS]
        same(np.multiply(rows, unit.scale), answer(analysis, subject, measure))
    (path := tmp_path / "saved.json").write_bytes(file.dumps(in_view))
    same(in_currency(floorcast("outlook", path).table, unit), answer(analysis, subject, "win"))


def test_the_estimate_command_and_the_outlook_of_a_volume_agree(analysis, tmp_path):
    (path := tmp_path / "saved.json").write_bytes(file.dumps(analysis))
    printed = floorcast("estimate", path).table.query("series == 'Total' and fiscal_year in @YEARS")
    scale = analysis.market.unit_of(WHOLE_MARKET).scale
    for measure in ("win", "tax"):
        same(printed[measure] * scale, answer(analysis, WHOLE_MARKET, measure)[:, 0])
    printed = floorcast("outlook", path, "--series", "A slots volume").table
    same(in_currency(printed, analysis.market.unit_of("A slots volume")), answer(analysis, "A slots win", "volume"))
