"""An analysis at hand, and next month's files for it."""

import numpy as np
import pandas as pd

from forecasting.reading.options import ReadOptions
from forecasting.updates import issuing
from forecasting.updates.updating import opened, proposed
from tests.support.plans import with_typed

WIN = 1000.0 + 10 * np.arange(36)  # from 2020-01


def table(start="2020-01", freq="M", name="data.csv", **columns):
    dates = pd.period_range(start, periods=len(next(iter(columns.values()))), freq=freq)
    return name, pd.DataFrame(columns, index=dates.rename("Date")).to_csv().encode()


def at_hand(*files, **options):
    return opened(files or [table(Win=WIN[:24])], ReadOptions(**options)).replace(method="naive")


def applied(analysis, *files):
    update = proposed(analysis, files)
    return issuing.with_records(update.after, map(issuing.issue, issuing.due(update)))


def typed(analysis, period, value):
    return issuing.remembering(with_typed(analysis, analysis.subject, period, value), analysis)


def days(first, last):
    return table(first, "D", Win=[10.0] * len(pd.period_range(first, last)))
