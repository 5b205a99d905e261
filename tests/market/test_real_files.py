"""What an analyst would pick in a regulator's file."""

import pytest

from forecasting import read
from forecasting.analysis import Analysis

NEW_YORK_GAMES = ["Slot & ETG GGR", "Table Game GGR", "Poker Table GGR", "Sports Wagering GGR"]
NEW_YORK_PAIRS = {
    ("Slot/ETG's Credits Played", "Slot & ETG GGR"),
    ("Table Game Drop", "Table Game GGR"),
    ("Sports Wagering Handle", "Sports Wagering GGR"),
}
PENNSYLVANIA = "Total / Gross Terminal Revenue", {("Wagers", "Gross Terminal Revenue")}
# The default series; each volume with its win; and what the market counts, by heading.
PICKS = {
    "new-york-rivers.xlsx": ("Total GGR", NEW_YORK_PAIRS, NEW_YORK_GAMES),
    "new-york-casinos.xlsx": ("Statewide Totals Total GGR", NEW_YORK_PAIRS, NEW_YORK_GAMES),
    "new-york-saratoga.xls": ("Net Win", {("Credits Played", "Net Win")}, ["Net Win"]),
    "pennsylvania-slots-fy22.csv": (*PENNSYLVANIA, ["Gross Terminal Revenue"] * 16),
    "pennsylvania-slots-fy23.csv": (*PENNSYLVANIA, ["Gross Terminal Revenue"] * 17),
    "las-vegas-indicators.xlsx": (
        "Gaming Revenue : Clark County",
        set(),
        [f"Gaming Revenue: {area}" for area in ("Las Vegas Strip", "Downtown", "Boulder Strip")]
        + ["Rest of Gaming Revenue : Clark County"],
    ),
    "west-virginia-weekly-fy22.xlsx": (
        "Total / Total Total Taxable Receipts",
        {(f"{way} Gross Tickets Written", f"{way} Total Taxable Receipts") for way in ("Retail", "Mobile", "Total")},
        ["Retail Total Taxable Receipts", "Mobile Total Taxable Receipts"] * 5,
    ),
    "missouri-strict-ooxml.xlsx": (
        "MONTHLY STATS / AMERISTAR SC / CURR YR TOTAL AGR",
        {
            ("SLOT HANDLE", "CURR YEAR SLOT WIN"),
            ("CURR YEAR TABLE DROP", "CURR YEAR TABLE WIN"),
            ("HYBRID HANDLE", "CURR YEAR HYBRID WIN"),
        },
        [f"CURR YEAR {game} WIN" for game in ("TABLE", "HYBRID", "SLOT") for _ in range(13)],
    ),
    "connecticut-sports.csv": (
        "Mohegan Digital, LLC / Total Gross Gaming Revenue",
        {("Wagers", "Total Gross Gaming Revenue")},
        ["Total Gross Gaming Revenue"] * 3,
    ),
}


@pytest.mark.parametrize("name", PICKS)
def test_what_an_analyst_would_pick_in_a_regulators_file(name, regulator_files):
    def heading(name):
        return name.rpartition(" / ")[2]

    analysis = Analysis(dataset=read(regulator_files / name))
    volumes = [name for name, column in analysis.dataset.items() if column.unit.kind == "volume"]
    pairs = [(name, source) for name in volumes if (source := analysis.market.register.paired(name))]
    found = (
        analysis.name,
        {(heading(one), heading(other)) for one, other in pairs},
        list(map(heading, analysis.market.register.counted)),
    )
    assert found == PICKS[name]
    assert all(one.rpartition(" / ")[0] == other.rpartition(" / ")[0] for one, other in pairs)
