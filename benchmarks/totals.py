"""Whether a total is better forecast as the sum of its properties, as the default does, or as one series.

It needs the ten markets, which are not in the repository: set FLOORCAST_MARKETS to their folder.
"""

import numpy as np
import pandas as pd

from benchmarks.command import few, markets_folder, parser
from benchmarks.common import report
from forecasting import Combination, read, total

# Each total's set, and a pattern for its members' names. The daily sets have no two series of one measure.
TOTALS = {
    "New York coin-in": ("new-york", r"^(?!VGM statewide).*coin_in$"),
    "New York drop": ("new-york", "drop$"),
    "Atlantic City win": ("atlantic-city", ""),
    "Nevada win": ("nevada", ""),
    "Small venues' win": ("small-venues", ""),
    "Monthly sports handle": ("sports-monthly", "Handle$"),
    "Monthly sports GGR": ("sports-monthly", "GGR$"),
    "Weekly sports handle": ("sports-weekly", "Handle$"),
    "Weekly sports GGR": ("sports-weekly", "GGR$"),
}
WAYS = ["Sum of properties", "Total's own"]


def point(series, horizon):
    return Combination().fit(series).forecast(horizon, calibrated=False).point


def errors(members, last, horizon):
    """Give each way's mean miss over the mean actual, in percent, for the members that report at the cutoff."""
    members = [member for member in members if member.start <= last <= member.end]
    known = [member.head(member.position(last) + 1) for member in members]
    if len(members) < 2 or total(known).end != last:
        return None
    actual = total(members).to_pandas().reindex(known[0].future(horizon)).to_numpy()
    ways = sum(point(member, horizon) for member in known), point(total(known), horizon)
    misses = np.abs(np.array(ways) - actual)
    return None if np.isnan(actual).all() else 100 * np.nanmean(misses, axis=1) / np.nanmean(np.abs(actual))


def errors_by_cutoff(folder, market, pattern):
    tasks = pd.read_csv(folder / "tasks.csv").query("set == @market")
    dataset = read(folder / tasks.file.iloc[0])
    names = pd.Series(list(dataset))
    members = few([dataset[name] for name in names[names.str.contains(pattern)]], 4)
    cutoffs = few(sorted(set(tasks["last"]), reverse=True), 1)
    found = (errors(members, pd.Period(last, members[0].start.freq), int(tasks.horizon.iloc[0])) for last in cutoffs)
    return np.array([pair for pair in found if pair is not None])


def main(folder):
    found = {title: errors_by_cutoff(folder, *TOTALS[title]) for title in few(list(TOTALS), 1)}
    means, every = (
        np.array([by_cutoff.mean(axis=0) for by_cutoff in found.values()]),
        np.concatenate(list(found.values())),
    )
    rows = [
        (title, len(by_cutoff), *(f"{error:.2f}" for error in by_cutoff.mean(axis=0)))
        for title, by_cutoff in found.items()
    ]
    overall = np.exp(np.log(means / means[:, :1]).mean(axis=0))
    rows.append(("Against the sum, geometric mean", len(every), *(f"{ratio:.3f}" for ratio in overall)))
    rows.append(("Cutoffs at which it beats the sum", "", "", *(every[:, 1:] < every[:, :1]).sum(axis=0)))
    report(["Total", "Cutoffs", *WAYS], rows)


if __name__ == "__main__":
    parser(__doc__).parse_args()
    main(markets_folder())
