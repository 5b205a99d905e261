"""A PDF's text layer into cells. They come from where characters stand, since extracted text splits numbers."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from threading import Lock

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from forecasting.core.errors import InputError
from forecasting.reading.grid import Grid
from forecasting.reading.limits import MAX_PAGES, MAX_PRINTED_CHARACTERS
from forecasting.reading.sources.cells import stacked
from forecasting.reading.sources.columns import tables
from forecasting.reading.sources.lines import Box, has_figures, into_lines, phrases
from forecasting.reading.sources.pages import continuous
from forecasting.reading.sources.progress import report
from forecasting.reading.sources.wrapping import unwrapped
from forecasting.series.dataset import Note

# Pdfium must never be entered by two threads at once, so its objects are also closed under this lock.
_pdfium = Lock()

# As shares of a line's height.
_LETTER_GAP = 0.14  # the most within a word
_WORD_GAP = 0.36  # the most within a cell
_SPACES = 1.4  # and the most in widths of a space, which justified text stretches
_SMALL = 0.88  # a footnote mark is no higher than this

_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-", 0x2010: "-", 0x2011: "-"}  # pdfium marks one that ends a line
_SCAN = "is a picture, such as a scan, with no text to read. Ask for the spreadsheet, or run text recognition on it."


def grids(name: str, content: bytes, notes: list[Note]) -> Iterator[Grid]:
    pages, pictures = [], []
    for number, (characters, has_picture) in enumerate(_pages(name, content), 1):
        pages.append(into_lines(unwrapped(_phrases(characters))))
        if has_picture and not any(map(has_figures, pages[-1][:-1])) and len(pages[-1]) < 3:
            pictures.append(number)
    if len(pictures) == len(pages) or not any(pages):
        raise InputError(f"{name} {_SCAN}")
    notes += [Note("problem", "", f"{name}, page {number} {_SCAN}") for number in pictures]
    found = list(stacked(tables(continuous(pages), name), name))
    if not found:
        raise InputError(f"{name} has no table of figures in its text. Tables that are pictures cannot be read.")
    return iter(found)


def _pages(name: str, content: bytes) -> Iterator[tuple[list[Box], bool]]:
    try:
        with _pdfium:
            document = pdfium.PdfDocument(content)
            count, characters = len(document), 0
        try:
            if count > MAX_PAGES:
                raise InputError(f"{name} has more than the limit of {MAX_PAGES} pages. Print the tables to a new PDF.")
            for at in range(count):
                with _pdfium, closing(document[at]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    if characters > MAX_PRINTED_CHARACTERS:
                        limit = f"the limit of {MAX_PRINTED_CHARACTERS:,} characters"
                        raise InputError(f"{name} has more than {limit}. Print the tables to a new PDF.")
                    found = _characters(text), any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
                yield found
                report(name, at + 1, count)
        finally:
            with _pdfium:
                document.close()
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is encrypted. Save a copy without the password.") from None
        raise InputError(f"{name} is damaged. Download or save it again.") from None


def _characters(text: pdfium.PdfTextPage) -> list[Box]:
    """In the order drawn, and turned so that most of them read across. Watermarks at other angles are left out."""
    handle, count, edges = text.raw, text.count_chars(), raw.FS_RECTF()
    drawn = [at for at in range(count) if not raw.FPDFText_IsGenerated(handle, at)]
    turns = [raw.FPDFText_GetCharAngle(handle, at) / (math.pi / 2) for at in drawn]
    usual = Counter(round(turn) % 4 for turn in turns if math.isfinite(turn)).most_common(1)
    found = []
    for at, turn in zip(drawn, turns, strict=True):
        # Italics made by slanting count as a small angle.
        if not usual or not abs((turn - usual[0][0] + 2) % 4 - 2) < 0.25:
            continue
        code = raw.FPDFText_GetUnicode(handle, at)
        raw.FPDFText_GetLooseCharBox(handle, at, edges)
        left, right, top, bottom = edges.left, edges.right, -edges.top, -edges.bottom
        for _ in range(usual[0][0]):
            left, right, top, bottom = top, bottom, -right, -left
        if math.isfinite(left + right + top + bottom):
            letter = _HYPHENS.get(code) or (chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0xFFFE else "\ufffd")
            found.append(Box(letter, left, right, top, bottom))
    return found


def _phrases(characters: list[Box]) -> list[Box]:
    words: list[Box] = []
    spaces: dict[Box, float] = {}  # the width of the space characters after a word
    for character in characters:
        last = words[-1] if words else None
        if character.text.isspace():
            if last:
                spaces[last] = math.inf if last in spaces else character.right - character.left
            continue
        if character.height <= 0:
            continue
        touches = last and -0.5 * last.height < character.left - last.right < _LETTER_GAP * last.height
        if last and _is_mark(character, last):
            continue
        if last and touches and last not in spaces and character.is_level_with(last):
            words[-1] = Box(last.text + character.text, last.left, character.right, last.top, last.bottom)
        else:
            words.append(character)

    # Not every PDF draws its spaces. In any font, one is about as wide as these.
    narrow = {round(each.height): each.right - each.left for each in characters if each.text in "il,."}

    def one_space_apart(one: Box, other: Box) -> bool:
        space = spaces.get(one) or narrow.get(round(one.height), 0)
        most = max(_WORD_GAP * one.height, _SPACES * space if space < math.inf else 0)
        return other.is_level_with(one) and -_LETTER_GAP * one.height < other.left - one.right < most

    return phrases(words, one_space_apart)


def _is_mark(character: Box, word: Box) -> bool:
    """Small, raised and just after the word: a footnote's mark, which must not become a digit of a figure."""
    raised = word.top - word.height / 2 < character.top and character.bottom < word.bottom - 0.15 * word.height
    return character.height < _SMALL * word.height and raised and -1 < character.left - word.right < word.height
