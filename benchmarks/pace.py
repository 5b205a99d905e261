"""How far the projected finish of a month misses, against the plain run rate.

It needs the daily casino set, which is not in the repository: set FLOORCAST_MARKETS to the markets' folder.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.command import few, markets_folder, parser
from benchmarks.common import report
from forecasting import read
from forecasting.analysis import Analysis
from forecasting.review.pace import pace
from forecasting.series.dataset import Dataset

DAYS = (10, 20)
HISTORY = 12  # months before the first one that is scored


def whole_months(series):
    """The total of each month that has every day."""
    days = series.to_pandas().groupby(series.periods.asfreq("M"))
    totals = days.sum().iloc[HISTORY:]
    return totals[days.count()[totals.index] == totals.index.days_in_month]


def scored(dataset, name, month, actual, day):
    """The two misses in percent, and whether the 80% range held. No series of the file is seen past that day."""
    last = pd.Period(year=month.year, month=month.month, day=day, freq="D")
    known = tuple(replace(series.head(series.position(last) + 1), country="KR") for series in dataset.series)
    found = pace(Analysis(dataset=Dataset(known)), name)
    run_rate, (low, high) = found.to_date / day * month.days_in_month, found.range_80
    return 100 * abs(found.total / actual - 1), 100 * abs(run_rate / actual - 1), low <= actual <= high


def row(title, day, scores):
    miss, run_rate, inside = np.mean(scores, axis=0)
    return title, day, len(scores), f"{miss:.2f}%", f"{run_rate:.2f}%", f"{miss / run_rate:.2f}", f"{inside:.0%}"


def main(folder):
    dataset, rows = read(folder / "casino-daily.csv"), []
    for day in few(DAYS, 1):
        scores = {
            series.name: [
                scored(dataset, series.name, *month, day) for month in few(list(whole_months(series).items()), 1)
            ]
            for series in few(dataset.series, 1)
        }
        rows += [row(name, day, of_series) for name, of_series in scores.items()]
        rows.append(row("Both", day, np.concatenate(list(scores.values()))))
    report(["Series", "Days known", "Months", "Floorcast's miss", "Run rate's", "Ratio", "Inside 80% range"], rows)


if __name__ == "__main__":
    parser(__doc__).parse_args()
    main(markets_folder())
