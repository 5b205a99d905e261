"""An analysis as it stood on an earlier date, so that a forecast from then can be made again."""

from collections.abc import Container
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.analysis.analysis import Analysis
from forecasting.market.edits import Edits
from forecasting.series import Series


def known_at(analysis: Analysis, last: pd.Period, planned: Container[str] = ()) -> Analysis | None:
    """Cut the data at the end of a period, except for the `planned` series. Return None if nothing is left."""

    def cut(series: Series) -> Series:
        if series.name in planned:
            return series
        return series.head(max(series.position((last + 1).asfreq(series.start.freq, "start")), 0))

    def is_known(period: str) -> bool:
        return pd.Period(period).end_time <= last.end_time

    def earlier(edits: Edits) -> Edits:
        return edits.replace(
            values=[row for row in edits.values if is_known(row[0])],
            statuses=[row for row in edits.statuses if is_known(row[0])],
            events=[event for event in edits.events if is_known(event[2])],
            reopens=None,
            driver_values=[row for row in edits.driver_values if row[0] in planned],
            growth=(),
        )

    known = tuple(series for series in map(cut, analysis.dataset.series) if not np.isnan(series.values).all())
    if not known:
        return None
    trimmed = tuple(series.with_values(series.periods, series.values, series.incomplete) for series in known)
    dataset = replace(analysis.dataset, series=trimmed, unrolled=(), default=())
    return analysis.replace(dataset=dataset, edits=list(map(earlier, analysis.edits)), selection=None)
