"""The budget sheet, on which hold is typed."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.budget import tables as rows
from forecasting.budget.drafting import Draft, with_typed_hold
from forecasting.budget.sentences import sheet_finding, sheet_notes
from forecasting.budget.sheet import Sheet
from forecasting.outlook.view import Outlook
from forecasting.reading.typed import typed_hold
from forecasting.series.periods import labels
from forecasting.ui import state
from forecasting.ui.widgets import assumed, downloads, members, money, tables
from forecasting.ui.widgets.display import caption, finding
from forecasting.ui.widgets.grid import Cells, Column, grid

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
    shown = {f"{row.kind} {row.line.source if row.line else ''}": row for row in rows.rows(sheet)}
    holds = {name: row.line for name, row in shown.items() if row.kind == "hold" and row.line}
    unlocked = {(name, month) for name, line in holds.items() for month in np.array(months)[~line.is_actual].tolist()}

    def write(old: Analysis, cells: Cells) -> Analysis:
        for name, month in unlocked & cells.keys():
            old = with_typed_hold(old, holds[name].source, month, cells[name, month])
        return old

    grid(
        "Budget sheet",
        columns,
        {
            name: [f"{row.title}, %" if name in holds else row.title, *rows.written(sheet, row)]
            for name, row in shown.items()
        },
        write,
        scope=(*shown, sheet.months[0]),
        typed=[
            (name, months[position])
            for name, line in holds.items()
            for position in np.flatnonzero(np.isfinite(line.typed))
        ],
        start=next(iter(holds), None),
        height=len(shown),
        locked=[(name, month) for name in shown for month in months if (name, month) not in unlocked],
        strong=[list(shown)[position] for position in rows.strong_rows(sheet)],
    )


def _adoption(draft: Draft) -> None:
    """Offer to adopt the sheet, after showing any budget that this would overwrite."""
    sheet, is_adopted, overwritten = draft.sheet, draft.is_adopted, draft.overwritten
    help = "Keeps each row as it stands, to set later actuals against. A month that is over keeps its budget."
    adopt = partial(
        st.button,
        icon=":material/check:",
        disabled=bool(sheet.without_hold) or is_adopted,
        on_click=state.change,
        args=(lambda old: Draft(old).adopted(), f"Adopted the {sheet.label} budget"),
        help=help,
    )
    if overwritten.empty:
        adopt("Adopted" if is_adopted else "Adopt as the budget", type="secondary" if sheet.has_budget else "primary")
        return
    with st.popover("Replace the budget", icon=":material/check:", help=help):
        adopt("Replace these figures", type="primary")
        tables.show_text(overwritten, "The budgets that would change", ("Budget", "Becomes"))


def _controls(draft: Draft) -> None:
    analysis, sheet = draft.analysis, draft.sheet
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        state.setting(
            st.selectbox,
            "Fiscal year",
            "plan.budget_year",
            sheet.fiscal_year,
            options=draft.years,
            format_func="FY{}".format,
            width=130,
            help="The month that it starts in is set on Forecast, under “Fiscal outlook”.",
        )
        money.official()
        _adoption(draft)
        st.space("stretch")
        downloads.report(analysis, width="content")
        downloads.workbook(analysis, width="content")


def view(outlook: Outlook) -> None:
    draft = Draft(outlook.analysis)
    members.wait_for(replace(outlook, subject=draft.subject), "volume")
    sheet = draft.sheet
    finding(sheet_finding(sheet))
    _controls(draft)
    _grid(sheet)
    caption(
        *sheet_notes(sheet), "Type over a hold to change it." if any(line.has_volume for line in sheet.lines) else ""
    )
    assumed.show(draft.assumptions)
    tables.show_readable(rows.variance(sheet, ["game"]), "Variance to date, by game", totals=1)
    tables.show_readable(rows.variance(sheet, ["month"]), "Variance by month", totals=1)
