"""A scenario's parts as tables: what has been seen of it so far, and its new properties."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from forecasting.analysis.tracking import Opened, Seen, together
from forecasting.planning.fiscal import totals
from forecasting.presenting.columns import in_unit
from forecasting.series.periods import span_label
from forecasting.series.units import Unit

SO_FAR = "What was assumed, against what has been seen so far"
NEW_PROPERTIES = "What each new property brings, and takes from its neighbours"


def so_far(every: Sequence[Seen], unit: Unit) -> pd.DataFrame:
    """A row a series, and one for all of them."""
    rows = [
        (
            each.name,
            span_label(*each.amounts.index[[0, -1]]),
            each.amounts.expected.sum(),
            each.amounts.actual.sum(),
            each.assumed_percent,
            each.percent,
            "{:+z.1f} to {:+z.1f}%".format(*each.range_80),
        )
        for each in ([*every, together(every)] if len(every) > 1 else every)
    ]
    columns = ["series", "periods", "without_it", "actual", "assumed_percent", "seen_percent", "range_80"]
    return in_unit(pd.DataFrame(rows, columns=columns), unit)


def new_properties(every: Iterable[Opened], fiscal_start: int, unit: Unit) -> pd.DataFrame:
    """By fiscal year. The range is the net's or, where the property is not itself counted, that of what it takes."""
    rows = []
    for each in every:
        years = (totals(ledger, fiscal_start) for ledger in (each.gross, each.taken, each.net or each.taken))
        for gross, taken, last in zip(*years, strict=True):
            net = last.total if each.net else np.nan
            rows.append((gross.fiscal_year, each.opening.name, gross.total, taken.total, net, *last.range_80))
    table = pd.DataFrame(rows, columns=["fiscal_year", "new_property", "gross", "taken", "net", "lower_80", "upper_80"])
    return in_unit(table.drop(columns="net") if table.net.isna().all() else table, unit)
