"""Bytes to grids of cells. A format is told by its content, and its module is imported when it is first met."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import islice

import chardetng_py
import webencodings

from forecasting.core.errors import InputError
from forecasting.core.lazy import LazyModule
from forecasting.reading.formats import delimited, workbook
from forecasting.reading.formats.archive import ZIP
from forecasting.reading.formats.cells import FORMATS, note_errors
from forecasting.reading.grid import Grid
from forecasting.reading.limits import check_bytes
from forecasting.series.dataset import Note

_html, _parquet, _pdf, _spaced = (LazyModule(f"{__name__}.{name}") for name in ("html", "parquet", "pdf", "spaced"))

_OLE = b"\xd0\xcf\x11\xe0"
_PDF = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")
_MARKUP = re.compile(r"\s*<[!?a-zA-Z]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_MOST_CONTROLS = 8  # near the start of a text; more are no accident
_SAMPLE_CHARACTERS = 50_000  # a bound on the text that its kind is told from
_TELLING_LINES = 1000  # only lines beyond ASCII show an encoding, and weighing them all takes seconds
_DECLARED_WITHIN = 1024  # characters of a web page, in which it may name its encoding
_WESTERN = b"ca"  # a web domain as a hint, without which a small file's one £ is taken for Polish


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
    telling = b"".join(islice((line for line in BytesIO(content) if not line.isascii()), _TELLING_LINES))
    guess = chardetng_py.detect(telling, allow_utf8=True, tld=_WESTERN)
    text, encoding = webencodings.decode(content, guess.replace("cp874", "windows-874"))  # the web's name for Thai
    text = text.replace("\0", "")
    sample = text[:_SAMPLE_CHARACTERS]
    if len(_CONTROL.findall(sample)) > _MOST_CONTROLS or sample.lstrip().startswith(("{", "[{")):
        raise InputError(f"{name} is not a table. {FORMATS}")
    if not text or text.isspace():
        raise InputError(f"{name} is empty.")
    is_page = _MARKUP.match(text)
    is_declared = is_page and "charset" in text[:_DECLARED_WITHIN].lower()
    if not (encoding.name.startswith("utf") or is_declared):
        advice = f"It is not UTF-8, and is read as {encoding.name}. If names look wrong, save it as UTF-8."
        notes.append(Note("assumed", name, advice))
    if is_page:
        yield from _html.grids(name, content if is_declared else text.encode(errors="replace"), notes)
    elif delimiter := delimited.find_delimiter(sample):
        yield delimited.grid(name, text, delimiter)
    else:
        yield from _spaced.grids(name, text, notes)
