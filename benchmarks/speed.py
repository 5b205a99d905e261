"""How long the default forecast takes with its ranges, beside Chronos-2 and statsforecast, on one thread each.

It times tasks of the ten markets, which are not in the repository: set FLOORCAST_MARKETS to their folder.
"""

import time

from threadpoolctl import threadpool_limits

from benchmarks.command import few, parser, sized
from benchmarks.common import chronos_seconds, report, statsforecast_seconds
from benchmarks.markets import tasks
from forecasting import Combination

MONTHS = "Months, a year ahead"
WORK = {
    MONTHS: ("new-york", "atlantic-city", "nevada", "small-venues", "sports-monthly"),
    "Weeks, a year ahead": ("sports-weekly",),
    "Four years of days, eight weeks ahead": ("casino-8-weeks", "lottery-8-weeks"),
    "Four years of days, a year ahead": ("casino-year", "lottery-year"),
}
MOST = sized(96, 1)  # series of each kind: three of Chronos-2's batches
FOUR_YEARS = 1461  # days; Chronos-2 is given no more, as it slows with the length


def sample(names):
    """Give series spread evenly over the sets' tasks, and their horizon."""
    pool = [task for name in names for task in tasks()[name] if task[0].season != 7 or len(task[0]) >= FOUR_YEARS]
    count = min(MOST, len(pool))
    return [pool[number * len(pool) // count][0] for number in range(count)], len(pool[0][1])


def forecast(series, horizon):
    return Combination().fit(series).forecast(horizon).to_frame()


def our_seconds(sampled, horizon):
    """Each series is timed once, so that no fit is remembered, and the warm-up has a cutoff that no task has."""
    forecast(sampled[0].head(len(sampled[0]) - 1), horizon)
    start = time.process_time()
    for series in sampled:
        forecast(series, horizon)
    return (time.process_time() - start) / len(sampled)


def main():
    samples = {title: sample(names) for title, names in few(list(WORK.items()), 1)}
    with threadpool_limits(1):
        ours = {title: our_seconds(*work) for title, work in samples.items()}
    theirs = chronos_seconds(
        [([series.observed[-FOUR_YEARS:] for series in sampled], horizon) for sampled, horizon in samples.values()]
    )
    rows = [
        (title, len(samples[title][0]), f"{floorcast * 1e3:.1f} ms", f"{peer * 1e3:.1f} ms", f"{peer / floorcast:.2f}×")
        for (title, floorcast), peer in zip(ours.items(), theirs, strict=True)
    ]
    report(["A forecast with ranges", "Series", "Floorcast", "Chronos-2, in batches of 32", "Ratio"], rows)

    whole = [series.observed for series in samples[MONTHS][0] if series.observed_count == len(series) >= 36]
    if whole:
        peer = statsforecast_seconds("four models", whole).mean()
        print(f"statsforecast's four models, on the {len(whole)} of those monthly series that have three years and no")
        print(f"gap: {peer * 1e3:.0f} ms, or {peer / ours[MONTHS]:.0f} times Floorcast's mean over all of them")


if __name__ == "__main__":
    parser(__doc__).parse_args()
    main()
