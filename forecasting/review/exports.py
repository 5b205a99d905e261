"""A review as a report of one page, and as a workbook."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.presenting.parts import Table, Wide
from forecasting.presenting.report import Part, to_report
from forecasting.presenting.workbook import to_workbook
from forecasting.review import sentences, tables
from forecasting.review.finish import finishes
from forecasting.review.review import BASES, EXPECTED, Review

_SPLIT = "Volume is valued at the hold that it is set against, and hold on the actual volume."
_MOST_ROWS = 12  # that fit the page


def _title(analysis: Analysis) -> str:
    return f"Review: {analysis.dataset.title or analysis.name}"


def _wide(title: str, board: tables.Board, kept: set[str], notes: list[str]) -> Wide:
    """A long table keeps only the rows of those titles."""
    cells = {"": [row.title for row in board.rows]}
    for (group, name), column in board.figures.items():
        heading = board.heading(name)
        heading = group if name == "finish" else f"{group}: {heading.lower()}" if group else heading
        cells[heading] = list(map(board.writer(name), column))
    shown = [at for at, row in enumerate(board.rows) if len(board.rows) <= _MOST_ROWS or row.title in kept]
    strong = [place for place, at in enumerate(shown) if at in board.totals]
    return Wide(title, pd.DataFrame(cells).iloc[shown], strong, notes)


def report(analysis: Analysis, review: Review) -> bytes:
    lines = tables.shown_lines(review)
    largest = sorted(lines, key=lambda line: (review.verdict(line) == "ordinary", -abs(line.win)))
    kept = {line.row.title for line in [*largest[: _MOST_ROWS - 1], lines[-1]]}
    cut = ["The rows with findings and the largest are shown; the workbook has all."] if len(lines) > _MOST_ROWS else []

    def changed() -> Iterator[Part]:
        yield sentences.headline(review)
        yield sentences.findings(review)
        board = tables.review_board(review, EXPECTED)
        for base in BASES[1:]:
            if (variance := tables.against(review, base).variance).any():
                board.figures.insert(board.figures.shape[1] - 1, (base, "variance"), variance)
        yield _wide("", board, kept, [_SPLIT, *sentences.notes(review), *cut])

    def finish() -> Iterator[Part]:
        found = finishes(analysis, review.scope)
        yield sentences.finish_finding(found, review.unit)
        if found:
            yield _wide("", tables.finish_board(found, review.unit), kept, [])

    return to_report(_title(analysis), review.periods[-1], {"What changed": changed, "The finish": finish})


def workbook(analysis: Analysis, review: Review) -> bytes:
    def against(base: str) -> Table:
        found = sentences.findings(review) if base == EXPECTED else []
        notes = [sentences.headline(review, base), *found, _SPLIT, *sentences.notes(review)]
        return Table(f"Against {base.lower()}", tables.against(review, base), notes, int(len(review.lines) > 1))

    def finish() -> Table:
        found = finishes(analysis, review.scope)
        return Table(
            "The finish", tables.finish_table(found, review.unit), [sentences.finish_finding(found, review.unit)]
        )

    sheets = {f"Against {base.lower()}": partial(against, base) for base in BASES}
    return to_workbook(_title(analysis), {**sheets, "Finish": finish})
