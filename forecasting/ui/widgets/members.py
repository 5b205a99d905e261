"""A total's sources: waiting for their forecasts, and saying where a page does without them."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from forecasting.market.forecasts import Progress
from forecasting.outlook.view import Outlook
from forecasting.presenting.sentences import AS_ONE_SERIES
from forecasting.series.units import Kind
from forecasting.ui import state
from forecasting.ui.widgets.display import caption


@contextmanager
def progress_bar(what: str = "series forecast") -> Iterator[Progress]:
    bar = st.empty()
    try:
        yield lambda done, count: count > 2 and bar.progress(done / count, f"{done:,} of {count:,} {what}")
    finally:
        bar.empty()


def wait_for(outlook: Outlook, measure: Kind | None = None) -> None:
    """Forecast the sources in view under a progress bar. Leaving the page keeps those that are done."""
    with progress_bar() as progress:
        outlook.projection.prepare(outlook.subject, measure, progress)


def say_if_one_series() -> None:
    if state.current().is_total:
        caption(AS_ONE_SERIES)
