"""The characters of each page of a PDF, with where they stand."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Character = tuple[str, float, float, float, float]  # and its left, right, top and bottom, with y running down
_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-", 0x2010: "-", 0x2011: "-"}  # pdfium marks one that ends a line


def parse(content: bytes, most_pages: int, most_characters: int) -> Iterator[str | tuple[int, list[Character], bool]]:
    """Yield for each page the number of pages, its characters and whether it has a picture."""
    try:
        document, characters = pdfium.PdfDocument(content), 0
        if len(document) > most_pages:
            yield f"has more than the limit of {most_pages} pages. Print the tables to a new PDF."
            return
        for number in range(len(document)):
            with closing(document[number]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                if characters > most_characters:
                    yield f"has more than the limit of {most_characters:,} characters. Print the tables to a new PDF."
                    return
                yield len(document), _characters(text), any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        yield (
            "is encrypted. Save a copy without the password." if is_locked else "is damaged. Download or save it again."
        )


def _characters(text: pdfium.PdfTextPage) -> list[Character]:
    """List characters as drawn, turned so that most read across. Watermarks at other angles are left out."""
    handle, count, edges = text.raw, text.count_chars(), raw.FS_RECTF()
    drawn = [index for index in range(count) if not raw.FPDFText_IsGenerated(handle, index)]
    turns = [raw.FPDFText_GetCharAngle(handle, index) / (math.pi / 2) for index in drawn]
    usual = Counter(round(turn) % 4 for turn in turns if math.isfinite(turn)).most_common(1)
    found = []
    for index, turn in zip(drawn, turns, strict=True):
        # Italics made by slanting count as a small angle.
        if not usual or not abs((turn - usual[0][0] + 2) % 4 - 2) < 0.25:
            continue
        code = raw.FPDFText_GetUnicode(handle, index)
        raw.FPDFText_GetLooseCharBox(handle, index, edges)
        left, right, top, bottom = edges.left, edges.right, -edges.top, -edges.bottom
        for _ in range(usual[0][0]):
            left, right, top, bottom = top, bottom, -right, -left
        if math.isfinite(left + right + top + bottom):
            letter = _HYPHENS.get(code) or (chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0xFFFE else "\ufffd")
            found.append((letter, left, right, top, bottom))
    return found
