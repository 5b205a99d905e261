"""CSV at full precision, in which users' text stays text."""

import pandas as pd

from forecasting.reporting.tables.columns import with_unit_words

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _defused(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def to_download(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads γ and σ."""
    return to_csv(table).encode("utf-8-sig")


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    table = with_unit_words(table)
    safe = table.copy()
    for name in table.select_dtypes(include=["object", "string"]):
        if risky := {
            cell: _defused(cell) for cell in table[name].unique() if isinstance(cell, str) and _defused(cell) != cell
        }:
            safe[name] = table[name].replace(risky)
    return safe.rename(columns=_defused).to_csv(index=False, header=header, lineterminator="\n")
