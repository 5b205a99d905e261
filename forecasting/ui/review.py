"""The Review page's views: what changed, and where the month, the quarter and the year will finish."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecasting.analysis import Analysis
from forecasting.budget.standing import monthly_budgets
from forecasting.market.totals import Subject
from forecasting.outlook.sentences import under_its_scenario
from forecasting.outlook.view import Outlook
from forecasting.presenting.colours import GREEN, GREY, ORANGE, tint
from forecasting.projection import project
from forecasting.projection.assumptions import assumptions
from forecasting.review import charts, exports, sentences
from forecasting.review import tables as results
from forecasting.review.ahead import Ahead
from forecasting.review.finish import finishes, month_in_progress
from forecasting.review.pace import has_days, pace
from forecasting.review.review import BASES, review, spans
from forecasting.review.rows import ReviewRow
from forecasting.series.periods import label
from forecasting.ui.budget import budgets
from forecasting.ui.widgets import assumed, downloads, members, tables
from forecasting.ui.widgets.browser import is_narrow
from forecasting.ui.widgets.display import caption, finding, literal, show

_ROW_PIXELS, _MOST_ROWS = 30, 10
_VERDICTS = {"ordinary": "", "luck": f"background-color: {tint(GREEN, 0.25)}"}
_BUSINESS = f"background-color: {tint(ORANGE, 0.3)}"


def _picked(board: results.Board, first: ReviewRow, key: str, alt: str) -> ReviewRow:
    """Draw the table, and give the row that was clicked, or else `first`."""
    is_grouped, names = any(board.figures.columns.get_level_values(0)), board.figures.columns.get_level_values(1)
    figures = board.figures.rename(columns=board.heading, level=1)
    figures.insert(0, ("", "Source"), [row.title for row in board.rows])
    figures = figures if is_grouped else figures.droplevel(0, axis=1)
    styled = figures.style.format(dict(zip(figures.columns[1:], map(board.writer, names), strict=True)))
    styled.set_properties(
        pd.IndexSlice[board.totals, :], **{"font-weight": "600", "background-color": tint(GREY, 0.12)}
    )
    if "verdict" in names:
        styled.map(lambda verdict: _VERDICTS.get(verdict, _BUSINESS), "Verdict")
    cells = st.dataframe(
        styled,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        key=f"{key} {hash(tuple(board.rows))}",  # a click is a position, which other rows would misread
        placeholder="",
        row_height=_ROW_PIXELS,
        height="content" if len(figures) <= _MOST_ROWS else (_MOST_ROWS + 1) * _ROW_PIXELS + 20,
        alt=alt,
    ).selection.cells
    return board.rows[cells[0][0]] if cells else first


def _choice(title: str, options: list[str], help: str) -> str:
    if st.session_state.get(key := f"review {title}") not in options:
        st.session_state[key] = options[0]
    chosen = st.segmented_control(title, options, required=True, key=key, help=help, persist_state="session", wrap=True)
    return chosen or options[0]


def what_changed(analysis: Analysis, scope: Subject, bar: DeltaGenerator) -> None:
    """Draw the review. Its exports go in the `bar` of views, since a table's own tools would cover them."""
    lengths, told = spans(analysis, scope), st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        span = _choice("Period", list(lengths), "Quarters and years are fiscal.")
        base = _choice("Against", list(BASES), "The forecast from before the period, the budget, or the same weekdays.")
    if ahead := st.session_state.get("reviews ahead"):
        ahead.stop()
    shown = review(analysis, scope, lengths.pop(span))
    with bar:
        downloads.review(partial(exports.report, analysis, shown), partial(exports.workbook, analysis, shown))
    with members.progress_bar() as progress:
        shown.prepare(progress)
    finding(sentences.headline(shown, base))
    told.markdown("\n".join(f"- {literal(sentence)}" for sentence in sentences.findings(shown)))
    board = results.review_board(shown, base)
    in_view = [row for row in board.rows[:-1] if row.subject == analysis.selection]
    first, *_ = *in_view, *(found.line.row for found in shown.findings), board.rows[-1]
    row = _picked(board, first, "review", f"Each source against {base.lower()}")
    caption("Click a row to chart it." if len(shown.lines) > 1 else "", *sentences.notes(shown))
    show(charts.of_line(shown, next(line for line in shown.lines if line.row == row)), "review line")
    st.session_state["reviews ahead"] = Ahead([review(analysis, scope, length) for length in lengths.values()])


def finish(analysis: Analysis, scope: Subject) -> None:
    outlook, unit = Outlook(analysis, project(analysis), scope), analysis.market.unit_of(scope).replace(scale=1)
    members.wait_for(outlook)
    found = finishes(analysis, scope)
    finding(under_its_scenario(outlook, sentences.finish_finding(found, unit)))
    row = _picked(results.finish_board(found, unit), found[-1].row, "finish", "Each source's finish")
    of_row, month = [finish for finish in found if finish.row == row], month_in_progress(analysis, scope)
    caption("Click a row to see it below." if len(found) > len(of_row) else "", "Other budgets are set on Budget.")
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=is_narrow()):
        if analysis.market.lead(scope).frequency.per_year >= 12:
            budgets.typed_month(month, row.subject)
        days = pace(analysis, row.subject) if has_days(analysis, row.subject) else None
        budget = monthly_budgets(analysis, row.subject).get(label(days.month if days else month))
        if days:
            st.markdown(literal(f"{row.title}: {sentences.pace_finding(days, budget)}"), width="stretch")
    if days:
        show(charts.month(days, budget), "pace")
    tables.show_wide(results.spans_board(of_row, unit).wide(row.title))
    if days and (fold := st.expander("The days left", key="days left", on_change="rerun")).open:
        with fold:
            tables.show_readable(results.days_left(days, budget), "The days left")
    assumed.show(assumptions(analysis, outlook.projection, row.subject))
