"""The Data page's files: loading them, the options for reading them, and what the reader made of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.analysis.records import Role
from forecasting.core.errors import InputError
from forecasting.overview.tables import overview
from forecasting.reading import File
from forecasting.reading.formats.progress import watched
from forecasting.reading.options import ReadOptions
from forecasting.saving import file
from forecasting.ui import state
from forecasting.ui.data import cells, preview
from forecasting.ui.shell import analyses
from forecasting.ui.widgets.display import literal
from forecasting.updates import updating

_ORDERS = {None: "Automatic", True: "Day first", False: "Month first"}
_MARKS = {None: "Automatic", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


@contextmanager
def _progress() -> Iterator[None]:
    bar = st.empty()
    try:
        with watched(lambda done, words: bar.progress(done, literal(words))):
            yield
    finally:
        bar.empty()


def _take(files: Sequence[File], options: ReadOptions | None, role: Role = "continues") -> None:
    """Take uploaded files. Unrelated ones open at once as another analysis; others wait in a preview."""
    preview.hold(None)
    try:
        saved, data = file.saved_and_data(files)
        with _progress():
            update = updating.proposed(saved or state.current(), data, options).as_role(role) if data else None
    except InputError as error:
        preview.hold(preview.Arrival(state.current(), tuple(files), options, error=str(error)))
        return
    if saved:  # only now that every file has been read, so that a refusal changes nothing
        state.switch_to(saved, file.name_in(files))
    if update is None:
        return
    preview.hold(arrival := preview.Arrival(state.current(), tuple(data), options, update))
    if update.verdict == "unrelated" and not saved:
        preview.open_alone()
        if update.join.matches == update.join.renamed:  # no name is the same
            arrival.update = None  # if it did not open, there is only the reason to show


def _uploader(label: str, role: Role, help: str) -> None:
    session = st.session_state
    key = f"files {role} {session.get('uploads', 0)}"

    def take() -> None:
        if files := [(given.name, given.getvalue()) for given in session[key]]:
            session.uploads = session.get("uploads", 0) + 1  # a new key gives an empty uploader
            _take(files, None, role)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take, help=help)


def picker() -> None:
    session = st.session_state
    analyses.picker()
    _uploader(
        "Load your own, or next month's",
        "continues",
        "CSV, text, Excel, ods, PDF, HTML or Parquet files as published, a zip of them, or a saved analysis. "
        "A file that continues this data is shown before it is added. Any other opens as a new analysis.",
    )
    with (
        st.popover(
            "Paste a table",
            icon=":material/content_paste:",
            width="stretch",
            help="From a spreadsheet, a web page or a PDF, without a file.",
        ),
        st.form("paste", clear_on_submit=True, border=False),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", help="Include the dates and the headings.")
        st.form_submit_button(
            "Read",
            help="Use this table as the data.",
            on_click=lambda: _take([("Pasted table", session.pasted.encode())], None),
        )
    _reading_options()


def series_to_add() -> None:
    _uploader("Add series from a file", "beside", "Drivers or other properties, to stand beside this data.")


def _waiting_files() -> preview.Arrival | None:
    arrival = preview.waiting()
    return arrival if arrival and not any(file.is_saved_analysis(*given) for given in arrival.files) else None


def _options_of(arrival: preview.Arrival) -> ReadOptions:
    return arrival.update.upload.options if arrival.update else arrival.options or ReadOptions()


def _take_again(change: Callable[[ReadOptions], ReadOptions]) -> None:
    if arrival := _waiting_files():
        _take(
            arrival.files, change(_options_of(arrival)), arrival.update.upload.role if arrival.update else "continues"
        )


def _reread(position: int, change: Callable[[ReadOptions], ReadOptions]) -> None:
    title = state.current().uploads[position].title
    state.change(
        lambda analysis: updating.reread(analysis, position, change(analysis.uploads[position].options)),
        f"Changed how {title} is read",
    )


def _upload_choice(label: str) -> int:
    titles = {position: f"{position + 1}. {upload.title}" for position, upload in enumerate(state.current().uploads)}
    if len(titles) == 1:
        return 0
    return st.selectbox(label, list(titles)[::-1], format_func=titles.__getitem__, help="Each is read in its own way.")


def _reading_options() -> None:
    if arrival := _waiting_files():
        with st.expander("Reading options", expanded=bool(arrival.error)):
            _options(_options_of(arrival), _take_again)
    elif uploads := state.current().uploads:
        with st.expander("Reading options"):
            position = _upload_choice("File")
            _options(uploads[position].options, partial(_reread, position))


def _options(held: ReadOptions, reread: cells.Reread) -> None:
    def option(widget: state.Widget, label: str, name: str, **options: Any) -> None:
        def write(value: Any) -> None:
            reread(lambda latest: latest.replace(**{name: None if value == "" else value}))

        state.bound(widget, label, getattr(held, name), write, **options)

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
    if (arrival := preview.waiting()) and arrival.error:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.error(literal(f"{arrival.error} What was loaded before is unchanged."), icon=":material/error:")
            st.button("Dismiss", on_click=preview.hold, args=(None,), help="Forget the file.")
        if not arrival.update:
            waiting_cells(folded=False)
    if arrival and arrival.update:
        return
    if problems := [note for note in state.current().dataset.notes if note.kind == "problem"]:
        more = f" See “What was read” for {len(problems) - 1} more." if len(problems) > 1 else ""
        st.warning(literal(f"{problems[0]}{more}"), icon=":material/warning:")
    if checked := next((note for note in state.current().dataset.notes if note.kind == "checked"), None):
        st.caption(f":green[:material/check_circle:] {literal(str(checked))}")


def waiting_cells(folded: bool) -> None:
    """Show the cells of files that were refused or await adding, so that the analyst can point at them."""
    if not (arrival := _waiting_files()):
        return
    options = _options_of(arrival)
    part = st.expander("What was read", expanded=not folded or bool(options.corrections), on_change="rerun")
    if part.open:
        with part:
            reading = updating.as_it_would_be_read(state.current(), arrival.files, options)
            cells.show(reading, options, _take_again, "waiting")


def what_was_read() -> None:
    analysis = state.current()
    if analysis.uploads and not _waiting_files():
        position = _upload_choice("Upload")
        cells.show(
            updating.as_read(analysis, position),
            analysis.uploads[position].options,
            partial(_reread, position),
            f"upload {position}",
        )
    dataset = analysis.dataset
    query = st.text_input("Search the series", type="search", help="Keeps the names that hold every word.")
    found = overview(dataset, query or "")
    st.caption(f"{len(found):,} of {len(dataset):,} series. Select a row to work on it.")

    # The table knows its tick by position, so it starts afresh whenever the rows or the choice change.
    chosen = state.current().name
    key = f"found {hash((dataset, query, chosen))}"

    def choose() -> None:
        if rows := st.session_state[key].selection.rows:
            state.update(selection=found.Series.iloc[rows[0]])

    st.dataframe(
        found,
        hide_index=True,
        key=key,
        selection_default={
            "selection": {"rows": [position for position, name in enumerate(found.Series) if name == chosen]}
        },
        on_select=choose,
        selection_mode="single-row",
        height=min(38 + 35 * len(found), 388),
        column_config={"Shape": st.column_config.LineChartColumn(color="blue", width=90)},
        alt="The series found",
    )
    if dataset.notes:
        order = ["problem", "checked", "revision", "assumed", "skipped"]
        notes = pd.DataFrame(sorted(dataset.notes, key=lambda note: order.index(note.kind)))
        st.dataframe(
            notes.set_axis(["Kind", "Where", "What"], axis=1),
            hide_index=True,
            alt="What was skipped, assumed or revised",
        )
