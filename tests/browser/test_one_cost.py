"""One scenario costs the same on What-if, the estimate and the budget as by hand."""

import re

import pytest

from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.scenario import Effect, Scenario
from forecasting.market.totals import WHOLE_MARKET
from forecasting.reading.samples import SAMPLES
from forecasting.saving import file
from forecasting.series.fiscal import fiscal_year_of


@pytest.fixture(params=["nevada", "rivers"])
def market(request):
    """The data, its total column, and the series that a ban hits."""
    if request.param == "nevada":
        return SAMPLES["nevada"](), "Statewide", "Reno"
    return read(request.getfixturevalue("regulator_files") / "new-york-rivers.xlsx"), "Total GGR", "Table Game GGR"


def millions(text):
    return float(text.replace(",", ""))


def test_a_ban_costs_the_same_everywhere(visitor, market):
    """Seasonal naive repeats the last twelve months, so a year's win is theirs, and the ban takes 20% of a part's."""
    data, total, banned = market
    next_month = data[total].completed.end + 1
    year = fiscal_year_of(next_month, 7) + 1
    usual, cost = (share * data[name].last_year / 1e6 for name, share in ((total, 1), (banned, 0.2)))
    ban = Effect(name="Ban", start=next_month.start_time.date(), size=-20, series=banned)
    analysis = Analysis(dataset=data, selection=WHOLE_MARKET, method="seasonal_naive", own_tuning={"adjust": False})
    analysis = analysis.with_plan(scenarios=[Scenario(name="Ban", effects=[ban], official=True)], budget_year=year)
    visitor.open()
    visitor.upload("saved.json", file.dumps(analysis))

    visitor.go("What-if")
    assert millions(re.search(rf"\$([\d,.]+)M in FY{year}", visitor.text)[1]) == pytest.approx(cost, rel=0.005)
    visitor.go("Estimate")
    visitor.page.get_by_text(f"FY{year} at").first.wait_for()  # its sources are forecast in the background
    assert millions(re.search(rf"FY{year} at \$([\d,.]+)M", visitor.text)[1]) == pytest.approx(usual - cost, abs=0.06)
    visitor.go("Budget")
    of_year = visitor.page.get_by_role("row").filter(has_text="Total win").get_by_role("gridcell").nth(13).inner_text()
    decimals = len(of_year.partition(".")[2])
    assert millions(of_year) == pytest.approx(round(usual - cost, decimals))
