"""A total's members: waiting for their forecasts, and saying where a page does without them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.summing import sum_of
from forecasting.analysis.whatif import WhatIf
from forecasting.presenting.sentences import AS_ONE_SERIES
from forecasting.ui import state
from forecasting.ui.display import caption

_SLOW_TO_REWIND = 30  # series


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], object]]:
    bar = st.empty()
    try:
        yield lambda done, count: bar.progress(done / count, f"{done:,} of {count:,} series forecast")
    finally:
        bar.empty()


def wait_for(analysis: Analysis) -> None:
    """Under a progress bar. Leaving the page keeps those that are done."""
    with progress_bar() as progress:
        if len(analysis.names) > 1:
            sum_of(analysis, progress)


def wait_for_scenarios(planned: WhatIf) -> None:
    """One that has begun needs each series forecast again, from before it."""
    with progress_bar() as progress:
        for scenario in planned.analysis.plan.scenarios if len(planned.parts) >= _SLOW_TO_REWIND else ():
            planned.without(scenario, progress)


def say_if_one_series() -> None:
    if len(state.current().names) > 1:
        caption(AS_ONE_SERIES)
