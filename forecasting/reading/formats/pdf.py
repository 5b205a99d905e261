"""A PDF's text layer into cells. They come from where characters stand, since extracted text splits numbers."""

import math
from collections.abc import Iterator

from forecasting.core.caching import remembered
from forecasting.core.errors import InputError
from forecasting.reading.formats.cells import stacked
from forecasting.reading.formats.columns import tables
from forecasting.reading.formats.confined import parsed
from forecasting.reading.formats.lines import Box, has_figures, into_lines, phrases
from forecasting.reading.formats.pages import continuous
from forecasting.reading.formats.progress import report
from forecasting.reading.formats.wrapping import unwrapped
from forecasting.reading.grid import Grid
from forecasting.reading.limits import MAX_PAGES, MAX_PRINTED_CHARACTERS
from forecasting.series.dataset import Note

# As shares of a line's height.
_LETTER_GAP = 0.14  # the most within a word
_WORD_GAP = 0.36  # the most within a cell
_SPACES = 1.4  # and the most in widths of a space, which justified text stretches
_SMALL = 0.88  # a footnote mark is no higher than this

_SCAN = "is a picture, such as a scan, with no text to read. Ask for the spreadsheet, or run text recognition on it."


def grids(name: str, content: bytes, notes: list[Note]) -> Iterator[Grid]:
    found, pictures = _grids(name, content)
    notes += [Note("problem", "", f"{name}, page {number} {_SCAN}") for number in pictures]
    return iter(found)


@remembered(2)  # each correction reads the file again
def _grids(name: str, content: bytes) -> tuple[list[Grid], list[int]]:
    """Return the PDF's grids, and the numbers of the pages that are only pictures."""
    pages, pictures = [], []
    read = parsed("pdf_characters", name, content, MAX_PAGES, MAX_PRINTED_CHARACTERS)
    for number, (count, characters, has_picture) in enumerate(read, 1):
        pages.append(into_lines(unwrapped(_phrases([Box._make((*character, number)) for character in characters]))))
        if has_picture and not any(map(has_figures, pages[-1][:-1])) and len(pages[-1]) < 3:
            pictures.append(number)
        report(name, number, count)
    if len(pictures) == len(pages) or not any(pages):
        raise InputError(f"{name} {_SCAN}")
    found = list(stacked(tables(continuous(pages), name), name))
    if not found:
        raise InputError(f"{name} has no table of figures in its text. Tables that are pictures cannot be read.")
    return found, pictures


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
            words[-1] = Box(last.text + character.text, last.left, character.right, last.top, last.bottom, last.page)
        else:
            words.append(character)

    # Not every PDF draws its spaces. In any font, one is about as wide as these.
    narrow = {round(letter.height): letter.right - letter.left for letter in characters if letter.text in "il,."}

    def one_space_apart(word: Box, following: Box) -> bool:
        space = spaces.get(word) or narrow.get(round(word.height), 0)
        most = max(_WORD_GAP * word.height, _SPACES * space if space < math.inf else 0)
        return following.is_level_with(word) and -_LETTER_GAP * word.height < following.left - word.right < most

    return phrases(words, one_space_apart)


def _is_mark(character: Box, word: Box) -> bool:
    """Whether it is a footnote's mark (small, raised, just after the word), which must not become a digit."""
    raised = word.top - word.height / 2 < character.top and character.bottom < word.bottom - 0.15 * word.height
    return character.height < _SMALL * word.height and raised and -1 < character.left - word.right < word.height
