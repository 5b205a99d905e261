"""The Forecast page's budget sheet, on which hold is typed."""

import numpy as np
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.budgeting import Budgeting, with_typed_hold
from forecasting.planning.hold import typed_hold
from forecasting.planning.sheet import Sheet
from forecasting.reporting.sentences.budget import sheet_finding, sheet_notes
from forecasting.reporting.tables import budget as rows
from forecasting.series.periods import labels
from forecasting.ui import assumed, downloads, members, money, state, tables
from forecasting.ui.display import caption, finding
from forecasting.ui.grid import Cells, Column, grid

_MONTH_WIDTH, _YEAR_WIDTH = 0.6, 0.78


def _grid(sheet: Sheet) -> None:
    months, titles = labels(sheet.months), rows.headings(sheet)
    unit = rows.sheet_caption(sheet).partition(";")[0]
    columns = {"row": Column(unit[0].upper() + unit[1:], width=1.6)}
    columns |= {
        month: Column(title, typed_hold, "figure", width=_MONTH_WIDTH)
        for month, title in zip(months, titles, strict=False)
    }
    columns |= {title: Column(title, kind="figure", width=_YEAR_WIDTH) for title in titles[len(months) :]}
    shown = {f"{row.kind} {row.line.key if row.line else ''}": row for row in rows.rows(sheet)}
    holds = {name: row.line for name, row in shown.items() if row.kind == "hold" and row.line}
    unlocked = {(name, month) for name, line in holds.items() for month in np.array(months)[~line.is_actual].tolist()}

    def write(old: Analysis, cells: Cells) -> Analysis:
        for name, month in unlocked & cells.keys():
            old = with_typed_hold(old, holds[name].key, month, cells[name, month])
        return old

    grid(
        "Budget sheet",
        columns,
        {name: [row.title + ", %" * (name in holds), *rows.written(sheet, row)] for name, row in shown.items()},
        write,
        scope=(*shown, sheet.months[0]),
        typed=[(name, months[at]) for name, line in holds.items() for at in np.flatnonzero(np.isfinite(line.typed))],
        start=next(iter(holds), None),
        height=len(shown),
        locked=[(name, month) for name in shown for month in months if (name, month) not in unlocked],
        strong=[list(shown)[at] for at in rows.strong_rows(sheet)],
    )


def _controls(budgeting: Budgeting) -> None:
    analysis, sheet, is_adopted = budgeting.analysis, budgeting.sheet, budgeting.is_adopted
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        state.setting(
            st.selectbox,
            "Fiscal year",
            "plan.budget_year",
            sheet.fiscal_year,
            options=budgeting.years,
            format_func="FY{}".format,
            width=130,
            help="The month that it starts in is set under “Fiscal outlook”.",
        )
        money.official()
        st.button(
            "Adopted" if is_adopted else "Replace the budget" if sheet.has_budget else "Adopt as the budget",
            type="secondary" if sheet.has_budget else "primary",
            icon=":material/check:",
            disabled=bool(sheet.without_hold) or is_adopted,
            on_click=state.change,
            args=(lambda old: Budgeting(old).adopted(), f"Adopted the {sheet.label} budget"),
            help="Keeps each row as it stands, to set later actuals against. A month that is over keeps its budget.",
        )
        if budgeting.forecasts.can_reconcile:
            state.setting(
                st.toggle,
                "Reconcile",
                "plan.reconcile_sheet",
                help="On, the total is the total's own forecast, as on the other pages. Off, it is the rows' sum.",
            )
        st.space("stretch")
        downloads.report(analysis, width="content")
        downloads.workbook(analysis, width="content")


def view() -> None:
    with members.progress_bar() as progress:
        budgeting = Budgeting(state.current(), progress)
        sheet = budgeting.sheet
    finding(sheet_finding(sheet))
    _controls(budgeting)
    _grid(sheet)
    caption(*sheet_notes(sheet), "Type over a hold to change it." * any(line.has_volume for line in sheet.lines))
    assumed.show(budgeting.assumptions)
    tables.show_readable(rows.variance(sheet, ["game"]), "Variance to date, by game", totals=1)
    tables.show_readable(rows.variance(sheet, ["month"]), "Variance by month", totals=1)
