"""A web page's tables into grids, each under the text that precedes it."""

from collections.abc import Iterator

from forecasting.core.errors import InputError
from forecasting.reading.formats import spaced
from forecasting.reading.formats.cells import FORMATS, RawTable, fill_merged, stacked
from forecasting.reading.formats.confined import parsed
from forecasting.reading.grid import Grid
from forecasting.reading.limits import MAX_CELLS
from forecasting.series.dataset import Note

_TITLE_LINES = 4  # kept from the text above a table


def grids(name: str, content: bytes, notes: list[Note]) -> Iterator[Grid]:
    *found, (preformatted, _, _) = parsed("html_tables", name, content, MAX_CELLS)
    for _, rows, spans in found:
        fill_merged(rows, spans)
    if found:
        return stacked(
            (RawTable([*([line] for line in above[-_TITLE_LINES:]), *rows, []]) for above, rows, _ in found), name
        )
    if preformatted:
        return spaced.grids(name, "\n".join(preformatted), notes)
    raise InputError(f"{name} is a page with no table. If a script draws one, copy it and paste it. {FORMATS}")
