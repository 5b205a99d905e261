"""CSV at full precision, in which users' text stays text."""

import pandas as pd
from pandas.api.types import is_string_dtype

from forecasting.models.lineup import title_of
from forecasting.presenting.columns import with_unit_words

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _defused(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def to_download(table: pd.DataFrame) -> bytes:
    """Encode a table as CSV with a byte-order mark, without which Excel misreads γ and σ."""
    return to_csv(table).encode("utf-8-sig")


def to_csv(table: pd.DataFrame) -> str:
    table = with_unit_words(table)
    if "method" in table:
        table = table.assign(method_title=table.method.map(title_of))
    safe = table.copy(deep=False)
    for name, dtype in zip(table.columns, table.dtypes, strict=True):
        if is_string_dtype(dtype) and (cells := table[name].tolist()) != (defused := list(map(_defused, cells))):
            safe[name] = pd.Series(defused, table.index, object)
    return safe.to_csv(index=False, header=list(map(_defused, table.columns)), lineterminator="\n")
