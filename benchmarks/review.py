"""How often a review finds what was planted, and what was not; and how long it takes.

The real weekly sports are not in the repository: set FLOORCAST_MARKETS to the markets' folder.
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.command import chosen, few, markets_folder, parser, sized
from benchmarks.common import report
from benchmarks.controls import timed
from benchmarks.dashboard import RUNNING, browser, warm_server
from forecasting import read
from forecasting.analysis import Analysis
from forecasting.analysis.earlier import known_at
from forecasting.reading.made_up import SLOTS, TABLES, as_series, played
from forecasting.review.review import review, spans
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from tests.support.driver import Visitor

BUSINESS = {"volume", "hold", "unusual"}
HEADINGS = ["Reviews", "10% fall found", "Luck called business", "Luck called luck", "Business with nothing planted"]
SPANS = ["Month to date", "Quarter to date", "Year to date"]
DEVIATIONS = 4  # of a week's hold, in each week of a planted run of luck


def company(seed, count, days):
    """Slots and tables at each property. Every seed ends on another day of the year."""
    chance = np.random.RandomState(seed)
    dates = pd.date_range(end=pd.Timestamp("2025-01-01") + pd.Timedelta(days=chance.randint(365)), periods=days)
    series = []
    for number in range(count):
        game = (SLOTS, TABLES)[number % 2]
        figures = played(game, chance.uniform(1e6, 6e6), dates, chance)
        series += as_series(f"Casino {number // 2}", game, dates[0].to_period("D"), *figures)
    return Analysis(dataset=Dataset(tuple(series)))


def last_week(analysis):
    whole = analysis.market.whole
    return review(analysis, whole, spans(analysis, whole)["Last week"])


def planted(analysis, names, length, change):
    """With `change` applied to the last values of those series."""
    changed = (
        replace(series, values=np.append(series.values[:-length], change(series.values[-length:])))
        if series.name in names
        else series
        for series in analysis.dataset.series
    )
    return analysis.replace(dataset=replace(analysis.dataset, series=tuple(changed)))


def verdicts(analysis, source):
    found = last_week(analysis)
    line = next(line for line in found.lines if line.row.sources[0].name == source.name)
    return [(finding.verdict, finding.amount) for finding in found.findings_of(line)]


def trial(analysis, falling, lucky, number):
    """A fall is planted for two weeks. Luck is good and bad by turns, for one week and for two."""
    untouched = last_week(analysis)
    week = untouched.length
    fallen = planted(analysis, {falling.name, falling.volume}, 2 * week, lambda values: 0.9 * values)
    is_found = any(verdict == "volume" and amount < 0 for verdict, amount in verdicts(fallen, falling))
    length = week * (1 + number // 2 % 2)
    volume, win = untouched.takings(lucky, 52 * week)
    holds = win.reshape(-1, week).sum(axis=1) / volume.reshape(-1, week).sum(axis=1)
    extra = (-1) ** number * DEVIATIONS * np.nanstd(holds) * volume[-length:]
    told = {verdict for verdict, _ in verdicts(planted(analysis, {lucky.name}, length, lambda win: win + extra), lucky)}
    return is_found, bool(told & BUSINESS), "luck" in told, has_business(untouched)


def has_business(found):
    return any(finding.verdict in BUSINESS for finding in found.findings)


def row(trials):
    return len(trials), *(f"{share:.0%}" for share in np.mean(trials, axis=0))


def daily():
    """Six made-up sources with two years of days."""
    trials = []
    for seed in range(sized(60, 1)):
        analysis = company(seed, sized(6, 2), sized(730, 400))
        sources = analysis.market.sources_of(analysis.market.whole)
        trials.append(trial(analysis, sources[0], sources[seed // 4 % 2], seed))
    report(HEADINGS, [row(trials)])


def fifty():
    """Fifty made-up sources, with nothing planted."""
    reviews = [has_business(last_week(company(seed, sized(50, 2), 400))) for seed in range(sized(30, 1))]
    report([HEADINGS[0], HEADINGS[-1]], [row(np.array(reviews)[:, None])])


def sports():
    """New York's operators, every third week after the first year. What really happened counts as a false alarm."""
    analysis, trials = Analysis(dataset=read(markets_folder() / "sports-weekly.csv")), []
    for number, week in enumerate(few(analysis.market.series(analysis.market.whole).periods[56::3], 1)):
        then = known_at(analysis, week)
        sources = [
            source
            for source in then.market.sources_of(then.market.whole)
            if len(volume := then.dataset[source.volume]) > 52 and volume.end == then.dataset[source.name].end == week
        ]
        source = sources[number % len(sources)]
        trials.append(trial(then, source, source, number))
    report(HEADINGS, [row(trials)])


def speed():
    """In the browser, for fifty sources with two years of days. Each visitor brings figures of its own."""
    rows = []
    with RUNNING:
        for seed, pause in enumerate(sized((0, 0, 15), (0,))):
            visitor = Visitor(browser(), warm_server())
            visitor.open()
            visitor.upload("made-up.json", file.dumps(company(seed, sized(50, 2), sized(730, 400))))
            clicks = [visitor.page.get_by_test_id("stSidebarNav").get_by_role("link", name="Review").click]
            clicks += [visitor.page.get_by_role("radio", name=span).click for span in SPANS]
            times = [timed(visitor, clicks[0])]
            time.sleep(pause)  # the visitor's pause is part of what is measured
            times += [timed(visitor, click) for click in clicks[1:]]
            visitor.page.close()
            title = f"Reading for {pause} s" if pause else "At once" if seed else "At once, on a new server"
            rows.append((title, *(f"{took / 1000:.2f} s" for took in times)))
    report(["Fifty daily sources", "Opening", *SPANS], rows)


if __name__ == "__main__":
    for part in chosen([daily, fifty, sports, speed], parser(__doc__)):
        part()
