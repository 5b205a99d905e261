"""The Data page's choice of a sample or of files, and what the reader made of them."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis import Analysis
from forecasting.dataset import Dataset
from forecasting.errors import InputError
from forecasting.overview import overview
from forecasting.reading import File, read_files
from forecasting.reading.options import ReadOptions
from forecasting.samples import SAMPLES
from forecasting.ui import state
from forecasting.ui.display import literal

_ORDERS = {None: "Automatic", True: "Day first", False: "Month first"}
_MARKS = {None: "Automatic", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


@dataclass(frozen=True)
class Upload:
    """Kept in the session, since Streamlit forgets an uploaded file when the page changes."""

    files: tuple[File, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    dataset: Dataset | None = None  # the last that could be read
    error: str = ""
    number: int = 0  # a new number gives an empty uploader


def _upload() -> Upload:
    return st.session_state.setdefault("upload", Upload())


def _read(files: tuple[File, ...], options: ReadOptions) -> None:
    upload = replace(_upload(), files=files, options=options, number=_upload().number + 1)
    try:
        dataset = read_files(files, options)
    except InputError as error:
        st.session_state.upload = replace(upload, error=str(error))
        return
    st.session_state.upload = replace(upload, dataset=dataset, error="")
    state.open_dataset(dataset)


def _take(files: list[File]) -> None:
    if files:
        joining = st.session_state.get("join") and not _upload().error
        _read((*_upload().files, *files) if joining else tuple(files), _upload().options if joining else ReadOptions())


def _choose(name: str) -> None:
    dataset = SAMPLES[name]() if name in SAMPLES else _upload().dataset
    state.change(
        lambda old: (
            Analysis(dataset=dataset)
            if name in SAMPLES
            else st.session_state.get("own_analysis", Analysis(dataset=dataset))
        )
    )


def picker() -> None:
    analysis, upload = state.current(), _upload()
    sources = {name: load() for name, load in SAMPLES.items()} | ({"yours": upload.dataset} if upload.dataset else {})
    shown = next((name for name, dataset in sources.items() if dataset is analysis.dataset), None)
    if shown == "yours":
        st.session_state.own_analysis = analysis  # so that a look at a sample loses no work
    state.bound(
        st.selectbox,
        "Data",
        shown,
        _choose,
        options=list(sources),
        format_func=lambda name: "Your files" if name == "yours" else sources[name].title,
        help="A sample of published figures, or the files that you loaded.",
    )
    key = f"files {upload.number}"
    st.file_uploader(
        "Or load your own",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _take([(file.name, file.getvalue()) for file in st.session_state[key]]),
        help="CSV, TSV, xlsx, xls or ods, as published or saved. Several files are joined by period.",
    )
    with (
        st.popover("Paste a table", icon=":material/content_paste:", width="stretch"),
        st.form("paste", clear_on_submit=True, border=False),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", help="Include the dates and the headings.")
        st.form_submit_button("Read", on_click=lambda: _take([("Pasted table", st.session_state.pasted.encode())]))
    if upload.files:
        st.checkbox(
            "Join new files to these", key="join", help="Add the next file to those loaded, rather than replace them."
        )
        with st.expander("Reading options", expanded=bool(upload.error)):
            _options(upload)


def _options(upload: Upload) -> None:
    def option(widget: state.Widget, label: str, name: str, **options: Any) -> None:
        def write(value: Any) -> None:
            _read(_upload().files, _upload().options.replace(**{name: None if value == "" else value}))

        state.bound(widget, label, getattr(upload.options, name), write, **options)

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
    query = st.text_input(
        "Search the series", type="search", placeholder="Search the series", label_visibility="collapsed"
    )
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
        height=min(38 + 35 * len(found), 320),
        column_config={"Shape": st.column_config.LineChartColumn(color="blue")},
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
