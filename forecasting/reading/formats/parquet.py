"""A Parquet table: its columns' names over its rows."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from forecasting.core.errors import InputError
from forecasting.reading.grid import Grid
from forecasting.reading.limits import check_cells, check_unpacked


def grids(name: str, content: bytes) -> Iterator[Grid]:
    try:
        stored = ParquetFile(BytesIO(content))
        flat = [column.name for column in stored.schema_arrow if not pa.types.is_nested(column.type)]
        groups = [stored.metadata.row_group(number) for number in range(stored.num_row_groups)]
        check_cells(sum(group.num_rows for group in groups) * len(flat), name)
        check_unpacked(sum(group.total_byte_size for group in groups), name)
        # As dictionaries, a long text that every row repeats is held once.
        frame = ParquetFile(BytesIO(content), read_dictionary=flat).read(flat, use_threads=False).to_pandas()
        frame = frame.reset_index(
            drop=isinstance(frame.index, pd.RangeIndex) and not frame.index.name, allow_duplicates=True
        )
        columns = [[_heading(heading), *_cells(column)] for heading, column in frame.items()]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, LookupError, SyntaxError):
        raise InputError(f"{name} is damaged or encrypted. Save it again.") from None
    yield Grid.from_rows(list(zip(*columns, strict=True)), name, "")


def _heading(name: Any) -> str:
    return " / ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _cells(column: pd.Series) -> list[object]:
    if isinstance(column.dtype, pd.PeriodDtype):  # as text, a quarter of a fiscal year would pass for the calendar's
        column = column.dt.end_time.dt.normalize()
    codes, distinct = pd.factorize(column)
    cells = [cell if type(cell) in (int, float, pd.Timestamp) else str(cell) for cell in distinct.tolist()]
    return [cells[code] if code >= 0 else "" for code in codes.tolist()]
