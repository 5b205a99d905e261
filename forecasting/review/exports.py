"""A review as a report of one page, and as a workbook."""

from collections.abc import Iterator
from functools import partial

from forecasting.analysis import Analysis
from forecasting.presenting.parts import Table
from forecasting.presenting.report import Part, to_report
from forecasting.presenting.workbook import to_workbook
from forecasting.review import sentences, tables
from forecasting.review.finish import finishes
from forecasting.review.review import BASES, BUDGET, EXPECTED, LAST_YEAR, Review

_SPLIT = "Volume is valued at the hold that it is set against, and hold on the actual volume."
_ONE_PAGE = "body { width: 980px; } .wide table { font-size: 12px; } @media print { body { zoom: 0.68; } }"
_MOST_ROWS = 12  # that fit the page


def _title(analysis: Analysis) -> str:
    return f"Review: {analysis.dataset.title or analysis.name}"


def report(analysis: Analysis, review: Review) -> bytes:
    lines = tables.shown_lines(review)[:-1]
    lines.sort(key=lambda line: (review.verdict(line) == "ordinary", -abs(line.win)))
    left_out = {line.row for line in lines[_MOST_ROWS - 1 :]}
    cut = ["The rows with findings and the largest are shown; the workbook has all."] if left_out else []

    def changed() -> Iterator[Part]:
        yield sentences.headline(review)
        yield sentences.findings(review)
        board = tables.review_board(review, EXPECTED)
        for base, name in ((BUDGET, "variance_on_budget"), (LAST_YEAR, "variance_on_last_year")):
            if (variance := tables.against(review, base).variance).any():
                board.figures.insert(board.figures.shape[1] - 1, ("", name), variance)
        yield board.wide(left_out=left_out)._replace(notes=[_SPLIT, *sentences.notes(review), *cut])

    def finish() -> Iterator[Part]:
        found = finishes(analysis, review.scope)
        yield sentences.finish_finding(found, review.unit)
        yield tables.finish_board(found, review.unit).wide(left_out=left_out)

    return to_report(_title(analysis), review.periods[-1], {"What changed": changed, "The finish": finish}, _ONE_PAGE)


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
