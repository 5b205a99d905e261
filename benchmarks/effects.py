"""How well effects come back when they are planted in real series, at random dates.

The sets are not in the repository: set FLOORCAST_MARKETS to their folder.
"""

import time
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from benchmarks import markets
from benchmarks.command import TINY, few, markets_folder, parser
from benchmarks.common import report
from forecasting import Series, driver_effect, event_effect, read
from forecasting.effects.event_effect import why_no_control
from forecasting.effects.reusing import as_effect

MONTHLY = ("new-york", "atlantic-city", "nevada")
OTHERS = {
    "small-venues": (3, 6, 12),
    "sports-monthly": (3, 6, 12),
    "sports-weekly": (4, 13),
    "casino-daily": (7, 28, 91),
}
SPANS = dict.fromkeys(MONTHLY, (3, 6, 12)) | OTHERS
DATES, PROMOTIONS = 200, 40  # for each half of a set
LIFT = 12.0
CHANCES = np.array([0.05, 0.05, 0.05, 0.05, 0.2, 0.3, 0.15])  # of a promotion, from Monday


@cache
def dataset(name):
    return read(markets_folder() / f"{name}.csv")


def members(name, half):
    """The series of that half of the markets benchmark, under their country's holidays."""
    tasks = markets.tasks(half)[name.replace("-daily", "-8-weeks")]
    countries = {series.name: series.country for series, _ in tasks}
    return [replace(dataset(name)[title], country=country) for title, country in sorted(countries.items())]


def _after_a_year(series):
    return int(np.searchsorted(np.cumsum(series.status == 0), series.frequency.per_year)) + 1


def occasions(name, half):
    """(series, start, length, percent). It has a year of figures before, and is open from just before to the end."""
    random = np.random.default_rng([len(name), half == markets.DESIGN])
    every = [
        (series, start, length)
        for series in members(name, half)
        for length in SPANS[name]
        for start in range(_after_a_year(series), len(series) - length)
        if not series.status[start - 1 : start + length].any() and series.values[start : start + length].sum() > 0
    ]
    count = DATES if name in MONTHLY else DATES // 4
    chosen = random.choice(len(every), min(count, len(every)), replace=False)
    return few([(*every[number], random.choice([-1, 1]) * random.uniform(5, 25)) for number in chosen])


def planted(series, start, percent, ramp=1):
    """Plant a lasting change in a series, and in its volume too."""

    def changed(usual):
        built = np.clip((np.arange(len(usual)) - usual.position(series.start + start) + 1) / ramp, 0, 1)
        return replace(usual, values=usual.values * (1 + percent / 100 * built))

    return replace(changed(series), volume=series.volume and changed(series.volume))


def controls_of(name, series, first):
    """Every other property with the same game, that can be one."""
    return [
        other
        for other in dataset(name).series
        if (other.keys.game, other.keys.role) == (series.keys.game, "plain")
        and other.keys.property != series.keys.property
        and not why_no_control(other, series, first)
    ]


def score(found, truth):
    low, high = found.range_80
    return found.percent - truth, low <= truth <= high, high - low, found.is_clear


def event_scores(name, half, is_planted, controlled):
    for series, start, length, percent in occasions(name, half):
        first, truth = series.start + start, percent if is_planted else 0
        controls = controls_of(name, series, first) if controlled else []
        if controls or not controlled:
            yield score(event_effect(planted(series, start, truth), first, first + (length - 1), controls), truth)


def promotion_scores(half, lift):
    random, every = np.random.default_rng(half == markets.DESIGN), members("casino-daily", half)
    for number in few(range(PROMOTIONS)):
        series = every[number % len(every)]
        days = (random.uniform(size=len(series)) < CHANCES[series.periods.day_of_week]).astype(float)
        lifted = replace(series, values=series.values * (1 + lift / 100 * days), market=None)
        yield score(driver_effect(lifted, Series("Promotion", series.start, days)), lift)


def row(scores, *titles):
    misses, held, widths, clear = np.array(list(scores), float).T
    points = f"{np.median(misses):+.1f}", f"{np.median(np.abs(misses)):.1f}"
    return *titles, len(misses), *points, f"{held.mean():.0%}", f"{np.median(widths):.1f}", f"{clear.mean():.0%}"


def ramp_row(half, ramp):
    """A loss of 20% on the monthly casinos, as it is handed to a scenario."""
    effects = [
        as_effect(event_effect(planted(series, start, -20, ramp), series.start + start))
        for name in MONTHLY
        for series, start, length, _ in occasions(name, half)
        if length == 12
    ]
    ramps, sizes, lows, highs = np.array([(max(effect.ramp, 1), effect.size, *effect.range_80) for effect in effects]).T
    shares = f"{np.mean(ramps > 1):.0%}", f"{np.mean((lows <= -20) & (highs >= -20)):.0%}"
    return half, ramp, len(effects), f"{np.median(ramps):g}", f"{np.median(sizes):.1f}%", *shares


def slowest(name, controlled):
    """Give the slowest measurement over a year, in processor time and from nothing remembered."""
    times = []
    for series in few(members(name, markets.DESIGN)[:5]):
        first, fresh = series.end - series.frequency.per_year, replace(series, values=series.values * 1.0001)
        controls = controls_of(name, series, first) if controlled else []
        started = time.process_time()
        as_effect(event_effect(fresh, first, controls=controls))
        times.append(time.process_time() - started)
    return name, "all" if controlled else "none", f"{1000 * max(times):.0f} ms"


def main(halves):
    figures = ["Cases", "Median miss", "Median size of miss", "Range holds the truth", "Its width", "Called clear"]
    rows = []
    for half in halves:
        for is_planted, controlled in few([(True, False), (False, False), (True, True), (False, True)]):
            scores = {name: list(event_scores(name, half, is_planted, controlled)) for name in few(MONTHLY, 1)}
            titles = half, "5 to 25%" if is_planted else "nothing", "all" if controlled else "none"
            rows.append(row(chain(*scores.values()), "Monthly casinos", *titles))
            if is_planted and not controlled:
                rows += [row(of_set, name, *titles) for name, of_set in scores.items()]
        rows += [
            row(event_scores(name, half, True, False), name, half, "5 to 25%", "none") for name in few(list(OTHERS), 1)
        ]
    report(["Set", "Half", "Planted", "Controls", *figures], rows)
    lifts = [row(promotion_scores(half, lift), half, f"{lift:g}%") for half in halves for lift in few([LIFT, 0], 1)]
    report(["Half", "Promotion", *figures], lifts)
    if not TINY:
        ramps = [ramp_row(half, ramp) for half in halves for ramp in (1, 6)]
        report(["Half", "Ramp", "Cases", "Median ramp", "Median size", "Given a ramp", "Range holds the truth"], ramps)
    timed = [("new-york", False), ("new-york", True), ("casino-daily", False)]
    report(["Set", "Controls", "Slowest"], [slowest(*case) for case in few(timed, 1)])


if __name__ == "__main__":
    command = parser(__doc__)
    command.add_argument("--design", action="store_true", help="only the half that may be tuned on")
    design_only = command.parse_args().design
    main(few([markets.DESIGN] if design_only else [markets.DESIGN, markets.HELD_BACK], 1))
