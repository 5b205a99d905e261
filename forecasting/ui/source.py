"""The Data page's choice of a sample or of files, and what the reader made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.analysis.updating import with_new_data
from forecasting.core.errors import InputError
from forecasting.reading import File, read_files
from forecasting.reading.options import ReadOptions
from forecasting.reporting.tables.overview import overview
from forecasting.saving import file
from forecasting.ui import analyses, state
from forecasting.ui.display import literal

_ORDERS = {None: "Automatic", True: "Day first", False: "Month first"}
_MARKS = {None: "Automatic", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


@dataclass(frozen=True)
class Upload:
    """Kept in the session, since Streamlit forgets an uploaded file when the page changes."""

    files: tuple[File, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    adds_to: Analysis | None = None
    error: str = ""


def _upload() -> Upload:
    return st.session_state.get("upload", Upload())


def _read(upload: Upload) -> None:
    st.session_state.uploads = st.session_state.get("uploads", 0) + 1  # a new key gives an empty uploader
    try:
        if file.is_saved_analysis(*upload.files[0]):
            state.switch_to(file.loads(*upload.files[0]))
            upload = Upload()
        elif old := upload.adds_to:
            new = read_files(upload.files, upload.options, old.dataset[old.names[0]].start.freqstr)
            updated = with_new_data(state.current().replace(dataset=old.dataset), new)
            state.change(lambda _: updated)
        else:
            state.open_dataset(read_files(upload.files, upload.options))
        st.session_state.update(upload=replace(upload, error=""), adding=False)
    except InputError as error:
        st.session_state.upload = replace(upload, error=str(error))


def _take(files: Sequence[File]) -> None:
    if files:
        adding = st.session_state.get("adding")
        _read(Upload(tuple(files), _upload().options if adding else ReadOptions(), state.current() if adding else None))


def picker() -> None:
    session = st.session_state
    analyses.picker()
    key = f"files {session.get('uploads', 0)}"
    st.file_uploader(
        "Or load your own",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _take([(each.name, each.getvalue()) for each in session[key]]),
        help=(
            "CSV, TSV, xlsx, xls or ods, as published or saved; several files are joined by period. "
            "Or a saved analysis."
        ),
    )
    st.checkbox(
        "Add to this data",
        key="adding",
        help="Tick first, to join next month's file to this data and keep every setting.",
    )
    with (
        st.popover(
            "Paste a table",
            icon=":material/content_paste:",
            width="stretch",
            help="From a spreadsheet, without a file.",
        ),
        st.form("paste", clear_on_submit=True, border=False),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", help="Include the dates and the headings.")
        st.form_submit_button(
            "Read",
            help="Use this table as the data.",
            on_click=lambda: _take([("Pasted table", session.pasted.encode())]),
        )
    if _upload().files:
        with st.expander("Reading options", expanded=bool(_upload().error)):
            _options()


def _options() -> None:
    def option(widget: state.Widget, label: str, name: str, **options: Any) -> None:
        def write(value: Any) -> None:
            _read(replace(_upload(), options=_upload().options.replace(**{name: None if value == "" else value})))

        state.bound(widget, label, getattr(_upload().options, name), write, **options)

    option(st.text_input, "Sheet", "sheet", value=None, placeholder="All", help="Read only the sheet of this name.")
    option(
        st.number_input,
        "Header row",
        "header_row",
        value=None,
        min_value=1,
        placeholder="Automatic",
        help="Rows above it are ignored.",
    )
    option(
        st.text_input,
        "Date column",
        "date_column",
        value=None,
        placeholder="Automatic",
        help="Its heading or its letter.",
    )
    option(
        st.selectbox,
        "Date order",
        "day_first",
        options=list(_ORDERS),
        format_func=_ORDERS.get,
        placeholder="Automatic",
        help="How to read 03/04/2024.",
    )
    option(
        st.selectbox,
        "Decimal mark",
        "decimal",
        options=list(_MARKS),
        format_func=_MARKS.get,
        placeholder="Automatic",
        help="How to read 1.234.",
    )
    option(
        st.checkbox, "Roll up to months", "monthly", help="Add days or weeks up. An incomplete month is marked partial."
    )


def alerts() -> None:
    if error := _upload().error:
        st.error(literal(f"{error} What was loaded before is unchanged."), icon=":material/error:")
    if problems := [note for note in state.current().dataset.notes if note.kind == "problem"]:
        more = f" {len(problems) - 1} more are under “What was read”." if len(problems) > 1 else ""
        st.warning(literal(f"{problems[0]}{more}"), icon=":material/warning:")


def what_was_read() -> None:
    dataset = state.current().dataset
    query = st.text_input("Search the series", type="search", help="Keeps the names that hold every word.")
    found = overview(dataset, query or "")
    st.caption(f"{len(found):,} of {len(dataset):,} series. Select a row to work on it.")

    def choose() -> None:
        if rows := st.session_state.found.selection.rows:
            state.update(selection=(found.Series.iloc[rows[0]],))

    st.dataframe(
        found,
        hide_index=True,
        key="found",
        on_select=choose,
        selection_mode="single-row",
        height=min(38 + 35 * len(found), 388),
        column_config={"Shape": st.column_config.LineChartColumn(color="blue", width=90)},
        alt="The series found",
    )
    if dataset.notes:
        order = ["problem", "revision", "assumed", "skipped"]
        notes = pd.DataFrame(sorted(dataset.notes, key=lambda note: order.index(note.kind)))
        st.dataframe(
            notes.set_axis(["Kind", "Where", "What"], axis=1),
            hide_index=True,
            alt="What was skipped, assumed or revised",
        )
