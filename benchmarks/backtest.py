"""The processor time of the `backtest` command with all ten methods, here and in another checkout."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.command import few, parser, sized
from benchmarks.common import ROOT, report
from forecasting.reading.samples import MADE_UP, SAMPLES


def command_seconds(checkout, folder, arguments):
    command = [sys.executable, "-c", "from forecasting.cli.commands import main; main()", "backtest", *arguments]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve()), "OMP_NUM_THREADS": "1"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(checkouts):
    work = {
        "Borgata's months": [ROOT.resolve() / "data" / "atlantic_city_win.csv", "--series", "Borgata"],
        "Three years of made-up days": ["days.csv"],
    }
    rows = []
    with TemporaryDirectory() as folder:
        SAMPLES[MADE_UP]().series[0].to_pandas().rename("Win").rename_axis("date").to_csv(Path(folder) / "days.csv")
        for title, arguments in few(list(work.items()), 1):
            # The checkouts take turns, and the median passes over a first run that compiles.
            runs = [[command_seconds(root, folder, arguments) for root in checkouts] for _ in range(sized(3, 1))]
            ours, *others = np.median(runs, axis=0)
            rows.append((title, f"{ours:.2f} s", *(f"{other:.2f} s, {other / ours:.1f}×" for other in others)))
    report(["Backtest", "This checkout", *map(str, checkouts[1:])], rows)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("others", nargs="*", type=Path, help="other checkouts to time")
    main([ROOT, *options.parse_args().others])
