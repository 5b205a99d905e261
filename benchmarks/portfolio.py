"""`floorcast forecast` and `portfolio` on many real monthly series, start-up and output included."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.command import parser, sized
from benchmarks.common import competition, report, statsforecast_seconds

COMMAND = Path(sys.executable).with_name("floorcast")
COMPARED = sized(1000, 2)  # series, for one job beside two and beside the peer
RUNS = [  # the command, its series and its jobs
    *sized([("forecast", 200, 2), ("forecast", 2000, 2), ("portfolio", COMPARED, 2)], []),
    ("forecast", COMPARED, 2),
    ("forecast", COMPARED, 1),
]


def memory(process):
    """In MB, of a process and its workers."""
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total >> 20


def write_file(count, path):
    """Spread evenly over M1 and M3, with dates made up so that all end in the same month."""
    pool = [series for name in ("M1", "M3") for series, _ in competition(name)]
    chosen = [pool[number * len(pool) // count] for number in range(count)]
    dated = [replace(series, start=pd.Period("2025-12") - (len(series) - 1)).to_pandas() for series in chosen]
    table = pd.concat(dated, axis=1).sort_index().rename_axis("month")
    in_millions = table * 10 ** (6 - np.floor(np.log10(table.max())))  # a tiny column would not be taken for money
    in_millions.round().to_csv(path)
    return chosen


def run(command, path, jobs, method):
    start, peak, worked = time.perf_counter(), 0, {}
    arguments = [COMMAND, command, path, f"--jobs={jobs}", f"--method={method}", "--output", path.with_name("out.csv")]
    with psutil.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory(process))
            with suppress(psutil.NoSuchProcess):
                for member in (process, *process.children(recursive=True)):
                    worked[member.pid] = sum(member.cpu_times()[:2])
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    assert process.returncode == 0
    return time.perf_counter() - start, sum(worked.values()), peak


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--method", default="auto", help="with naive, the time is nearly all the command's own")
    method = options.parse_args().method
    with tempfile.TemporaryDirectory() as scratch:
        path, times, rows = Path(scratch) / "many.csv", {}, []
        for command, count, jobs in RUNS:
            chosen = write_file(count, path)
            taken, worked, peak = run(command, path, jobs, method)
            times[command, count, jobs] = taken
            rows.append((command, f"{count:,}", jobs, f"{taken:.1f} s", f"{worked:.1f} s", f"{peak:,} MB"))
    report(["Command", "Series", "Jobs", "On the clock", "Processor time", "Peak memory, all processes"], rows)
    one_job, two_jobs = (times["forecast", COMPARED, jobs] for jobs in (1, 2))
    sample = [series.values for series in sized(chosen[12::25], chosen)]
    peer = statsforecast_seconds("four models", sample).mean()
    print(f"statsforecast's four models on one core, timed on {len(sample)} of them: {1 / peer:.2f} series a second")
    lead, gain = COMPARED * peer / one_job, one_job / two_jobs
    print(f"One job has {lead:.1f} times its throughput; two jobs have {gain:.2f} times one's")
