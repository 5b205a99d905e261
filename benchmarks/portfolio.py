"""`floorcast portfolio` on many real monthly series, start-up and output included, beside statsforecast."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.command import parser, sized
from benchmarks.common import competition, report, statsforecast_seconds

COMMAND = Path(sys.executable).with_name("floorcast")
COMPARED = sized(1000, 2)  # series, for one job beside two and beside the peer


def memory(process):
    """In MB, of a process and its workers."""
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += each.memory_info().rss
    return total >> 20


def write_file(count, path):
    """Spread evenly over M1 and M3, with dates made up so that all end in the same month."""
    pool = [series for name in ("M1", "M3") for series, _ in competition(name)]
    chosen = [pool[number * len(pool) // count] for number in range(count)]
    dated = [replace(series, start=pd.Period("2025-12") - (len(series) - 1)).to_pandas() for series in chosen]
    pd.concat(dated, axis=1).sort_index().rename_axis("month").to_csv(path)
    return chosen


def run(path, jobs):
    start, peak = time.perf_counter(), 0
    arguments = [COMMAND, "portfolio", path, f"--jobs={jobs}", f"--output={path.with_name('out.csv')}"]
    with psutil.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    assert process.returncode == 0
    return time.perf_counter() - start, peak


if __name__ == "__main__":
    parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path, times, rows = Path(scratch) / "many.csv", {}, []
        for count, jobs in (*sized([(200, 2), (2000, 2)], []), (COMPARED, 2), (COMPARED, 1)):
            chosen = write_file(count, path)
            times[count, jobs], peak = run(path, jobs)
            rows.append(
                (f"{count:,}", jobs, f"{times[count, jobs]:.0f} s", f"{count / times[count, jobs]:.1f}", f"{peak:,} MB")
            )
    report(["Series", "Jobs", "Time", "Series a second", "Peak memory, all processes"], rows)
    sample = [series.values for series in sized(chosen[12::25], chosen)]
    peer = statsforecast_seconds("four models", sample).mean()
    print(f"statsforecast's four models on one core, timed on {len(sample)} of them: {1 / peer:.2f} series a second")
    print(
        f"One job has {COMPARED * peer / times[COMPARED, 1]:.1f} times its throughput; "
        f"two jobs have {times[COMPARED, 1] / times[COMPARED, 2]:.2f} times one's"
    )
