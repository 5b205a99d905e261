"""Bytes to grids of cells. A format is told by its content, and its module is imported when it is first met."""

import re
from collections.abc import Iterator

import chardet

from forecasting.core.errors import InputError
from forecasting.core.lazy import LazyModule
from forecasting.reading.grid import Grid
from forecasting.reading.limits import check_bytes
from forecasting.reading.sources import delimited, workbook
from forecasting.reading.sources.archive import ZIP
from forecasting.reading.sources.cells import FORMATS, note_errors
from forecasting.series.dataset import Note

_html, _parquet, _pdf, _spaced = (LazyModule(f"{__name__}.{name}") for name in ("html", "parquet", "pdf", "spaced"))

_OLE = b"\xd0\xcf\x11\xe0"
_PDF = re.compile(rb"\s*%PDF-")
_MARKUP = re.compile(r"\s*<[!?a-zA-Z]")
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")
_MOST_CONTROLS = 8  # near the start of a text; more are no accident
_SAMPLE_CHARACTERS = 50_000  # a bound on the text that its kind is told from
# With every encoding to choose from, a small file's one accent is taken for Thai or Greek.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "big5", "gb18030"]


def load_grids(name: str, content: bytes, sheet: str | None, notes: list[Note]) -> Iterator[Grid]:
    check_bytes(len(content), name)
    if content.startswith((ZIP, _OLE)):
        grids = workbook.grids(name, content, sheet, notes)
    elif _PDF.match(content):
        grids = _pdf.grids(name, content, notes)
    elif content.startswith(b"PAR1"):
        grids = _parquet.grids(name, content)
    else:
        grids = _text_grids(name, content, notes)
    for grid in grids:
        note_errors(grid, notes)
        yield grid


def _text_grids(name: str, content: bytes, notes: list[Note]) -> Iterator[Grid]:
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    text = content.decode(encoding, "replace") if encoding else ""
    sample = text[:_SAMPLE_CHARACTERS]
    if not encoding or len(_CONTROL.findall(sample)) > _MOST_CONTROLS or sample.lstrip().startswith(("{", "[{")):
        raise InputError(f"{name} is not a table. {FORMATS}")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    if not encoding.lower().startswith("utf") and not text.isascii():
        advice = f"It is not UTF-8, and is read as {encoding}. If names look wrong, save it as UTF-8."
        notes.append(Note("assumed", name, advice))
    text = text.replace("\0", "")
    if _MARKUP.match(text):
        yield from _html.grids(name, text, notes)
    elif delimiter := delimited.find_delimiter(sample):
        yield delimited.grid(name, text, delimiter)
    else:
        yield from _spaced.grids(name, text, notes)
