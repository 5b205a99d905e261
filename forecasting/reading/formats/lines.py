"""Text at positions on a page: words into phrases, and phrases into lines."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from forecasting.reading.dates.spellings import MONTHS, parse_date
from forecasting.reading.formats.cells import is_figure
from forecasting.reading.numbers import CURRENCY, NO_VALUE, parse_number

_SYMBOL = re.compile(rf"\(?(?:{CURRENCY})\(?|\(")
_THOUSANDS = re.compile(r"[-−($€£]*\d{1,3}( \d{3})+([.,]\d+)?\)?")
_YEAR = re.compile(r"(19|20)\d\d")
_SAME_LINE = 0.6  # of the lower of two boxes' heights is shared, if they are on one line


class Box(NamedTuple):
    """A text and where it stands on its page. Heights run down, so `top` is less than `bottom`."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    page: int = 0

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Box") -> float:
        """Return the width that both cover, or minus the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def is_level_with(self, other: "Box") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > _SAME_LINE * min(self.height, other.height)

    def joined(self, other: "Box", between: str = " ") -> "Box":
        left, right = min(self.left, other.left), max(self.right, other.right)
        return Box(self.text + between + other.text, left, right, self.top, self.bottom, self.page)


Line = list[Box]  # from left to right


def has_figures(line: Line) -> bool:
    return any(is_figure(box.text) for box in line)


def phrases(words: Iterable[Box], one_space_apart: Callable[[Box, Box], bool]) -> list[Box]:
    """Join words that are one space apart into cells, unless a figure follows a whole figure or date."""
    found: list[Box] = []
    previous = None
    for word in words:
        if previous and one_space_apart(previous, word) and not _are_two_cells(found[-1].text, word.text):
            found[-1] = found[-1].joined(word)
        else:
            found.append(word)
        previous = word
    return found


def _are_two_cells(first: str, second: str) -> bool:
    if not (parse_number(second) or _SYMBOL.fullmatch(second)) or _THOUSANDS.fullmatch(f"{first} {second}"):
        return False
    stamp = parse_date(first)
    return bool(parse_number(first) or (stamp and stamp.year and not parse_date(f"{first} {second}")))


def with_symbols(line: Line) -> Line:
    """Join each lone currency to the figure after it, as accountants set it, or else to the figure before."""
    cells: Line = []
    for box, following in zip(line, [*line[1:], None], strict=False):
        leads = following and _SYMBOL.fullmatch(box.text) and _is_amount(following.text)
        trails = box.text in ("%", ")", "€") or (_SYMBOL.fullmatch(box.text) and not leads)
        if (cells and _SYMBOL.fullmatch(cells[-1].text) and _is_amount(box.text)) or (
            cells and trails and parse_number(cells[-1].text) and -box.overlap(cells[-1]) <= box.height
        ):
            cells[-1] = cells[-1].joined(box)
        else:
            cells.append(box)
    return cells


def _is_amount(text: str) -> bool:
    return bool(parse_number(text) or NO_VALUE.fullmatch(text))


def into_lines(boxes: Iterable[Box]) -> list[Line]:
    lines: list[Line] = []
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        if lines and box.is_level_with(lines[-1][0]):
            lines[-1].append(box)
        else:
            lines.append([box])
    return [_with_whole_months(with_symbols(sorted(line, key=lambda box: box.left))) for line in lines]


def _with_whole_months(line: Line) -> Line:
    """Join a month to a year that is set apart from it, in a line of headings."""
    if has_figures(line):
        return line
    cells = line[:1]
    for box in line[1:]:
        if cells[-1].text.lower().rstrip(".,") in MONTHS and _YEAR.fullmatch(box.text) and len(line) > 2:
            cells[-1] = cells[-1].joined(box)
        else:
            cells.append(box)
    return cells
