"""What saving adds to a control, with 1,000 series, 500 versions and 20 analyses in the list."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from benchmarks.command import parser, sized
from benchmarks.common import report, seconds
from forecasting import Series
from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.saving.access import new_token
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.series.dataset import Dataset

SERIES, MONTHS, VERSIONS, ANALYSES, MOVES = sized((1000, 120, 500, 20, 100), (5, 36, 5, 2, 3))


def all_that_a_run_does_for_saving():
    """A script: a control's change, and every part of the shell and the Data page that serves saved work."""
    import time

    import streamlit as st

    from forecasting.ui import state
    from forecasting.ui.shell import analyses, keeping, versions

    st.session_state.page = "data"
    start, busy = time.perf_counter(), time.thread_time()
    keeping.restore()
    state.update(horizon=state.current().horizon % 24 + 1)
    analyses.menu()
    keeping.report()
    versions.controls()
    keeping.what_the_link_lacks()
    analyses.picker()
    st.session_state.milliseconds = 1000 * (time.perf_counter() - start), 1000 * (time.thread_time() - busy)


def fill(key):
    workspace = Workspace(Shelf(key))
    for _ in range(ANALYSES - 1):
        workspace.start(open_sample("macau"))
    values = np.random.default_rng(0).lognormal(9, 1, (SERIES, MONTHS)).round(2)
    series = tuple(Series(f"Machine {number}", pd.Period("2015-01"), row) for number, row in enumerate(values))
    workspace.start(Analysis(dataset=Dataset(series, title="Machines")))
    for version in range(1, VERSIONS):  # no two alike, so that each stores its settings
        workspace.record(workspace.analysis.with_plan(hold=1 + version / 100))
    return workspace


def main(home):
    workspace = fill(key := new_token())
    size = next(home.glob(f"work/*/{workspace.id}.*")).stat().st_size
    app = AppTest.from_function(all_that_a_run_does_for_saving, default_timeout=120)
    app.session_state.shelf_keys = [key]
    app.run()
    times, busy = np.transpose([app.run().session_state.milliseconds for _ in range(MOVES)])
    workspace.catch_up()
    assert len(workspace.versions()) == VERSIONS + MOVES + 1, "a move was not saved"
    report(
        ["Measure", "Result"],
        [
            ("Added to a control, median", f"{np.median(times):.1f} ms"),
            ("Added to a control, 95th percentile", f"{np.percentile(times, 95):.1f} ms"),
            ("On the processor, median", f"{np.median(busy):.1f} ms"),
            ("Undo, median", f"{1000 * seconds(workspace.undo, MOVES):.1f} ms"),
            (f"On disk, {SERIES:,} series of {MONTHS} months in {VERSIONS} versions", f"{size / 1e6:.1f} MB"),
        ],
    )


if __name__ == "__main__":
    parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FLOORCAST_HOME"] = scratch
        main(Path(scratch))
