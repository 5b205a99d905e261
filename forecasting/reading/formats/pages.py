"""Pages into one run of lines, without what is printed only because a page begins or ends."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from forecasting.reading.formats.lines import Box, Line, has_figures, into_lines
from forecasting.reading.numbers import NO_VALUE, parse_number

_PAGE = re.compile(r"\bpage \d+( ?(of|/) ?\d+)?\b|\(?\b(continued|cont'?d)\b\.?\)?", re.I)
_MOST_LINES_OF_A_COVER = 8
_CLOCK = re.compile(r"\b\d{1,2}:\d\d\b")
_BARE_NUMBER = re.compile(r"[-–] ?\d{1,3} ?[-–]|\d{1,3}( ?(of|/) ?\d{1,3})?")


def continuous(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Return each page's own lines. Titles and headings that only repeat the ones in force are dropped."""
    in_force: set[str] = set()
    last_heading, footers = "", set[str]()
    for lines in _widened([_unstamped(page) for page in pages]):
        figures = [row for row, line in enumerate(lines) if has_figures(line)]
        if not figures:
            if len(lines) <= _MOST_LINES_OF_A_COVER and not in_force:
                yield lines  # it may give the year
            continue
        head = [_words(line) for line in lines[: figures[0]]]
        repeated = next((row for row, words in enumerate(head) if words not in in_force), len(head))
        if last_heading not in head[:repeated] or any(len(line) > 1 for line in lines[repeated : figures[0]]):
            repeated, in_force = 0, set(head) if head else in_force
        end = len(lines)
        while end > figures[-1] + 1 and _words(lines[end - 1]) in footers:
            end -= 1
        footers |= {_words(line) for line in lines[figures[-1] + 1 :] if len(line) == 1}
        for row in range(repeated, figures[-1]):
            if not has_figures(lines[row]) and not any(NO_VALUE.fullmatch(box.text) for box in lines[row]):
                last_heading = _words(lines[row]) if len(lines[row]) > 1 else last_heading
                if row > figures[0] and len(lines[row]) > 1:  # another table began, under its own title
                    in_force = set()
        yield lines[repeated:end]


def _words(line: Line) -> str:
    return " ".join(box.text for box in line)


def _unstamped(lines: list[Line]) -> list[Line]:
    """Remove page numbers. A bare number is one only in a first or last line that stands apart and alone."""
    kept = []
    for row, line in enumerate(lines):
        neighbour = lines[1 if row == 0 else row - 1][0] if len(lines) > 1 else line[0]
        apart = row in (0, len(lines) - 1) and abs(neighbour.top - line[0].top) > 2.5 * line[0].height
        others = [box for box in line if not _BARE_NUMBER.fullmatch(box.text)]
        if apart and len(others) == len(line) - 1 and not has_figures(others):
            continue
        if not has_figures(line):
            if row in (0, len(lines) - 1) and len(_CLOCK.findall(_words(line))) == 1:
                continue  # when it was printed
            line = [box._replace(text=text) for box in line if (text := _PAGE.sub("", box.text).strip(" "))]
        kept += [line] if line else []
    return kept


def _widened(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Rejoin a sheet that was too wide for its paper, and so goes on with pages of bare figures.

    They follow the pages that they belong to, in the same order.
    """
    labelled: list[_Sheet] = []
    for is_bare, group in groupby(filter(None, pages), key=_is_bare):
        run = list(group)
        if not is_bare:
            yield from (sheet.lines for sheet in labelled)
            labelled = list(map(_Sheet, run))
            continue
        turns = labelled[-len(run) :] + labelled[: -len(run)]
        for lines in run:
            heights = {round(line[0].bottom) for line in lines if has_figures(line)}
            if owner := next((sheet for sheet in turns if heights <= sheet.heights), None):
                owner.widen(lines)
                turns.append(turns.pop(turns.index(owner)))
            else:
                labelled.append(_Sheet(lines))
                turns.append(labelled[-1])
    yield from (sheet.lines for sheet in labelled)


class _Sheet:
    def __init__(self, lines: list[Line]) -> None:
        self._first, self._added = lines, list[Box]()
        self._edge = max(line[-1].right for line in lines)
        self._titles = {_words(line) for line in lines if len(line) == 1 and not has_figures(line)}
        self.heights = {round(box.bottom) for line in lines for box in line}

    def widen(self, lines: list[Line]) -> None:
        boxes = [box for line in lines if _words(line) not in self._titles for box in line]
        self._added += [box._replace(left=box.left + self._edge, right=box.right + self._edge) for box in boxes]
        self._edge += max(box.right for box in boxes)

    @property
    def lines(self) -> list[Line]:
        return into_lines(chain(self._added, *self._first)) if self._added else self._first


def _is_bare(lines: list[Line]) -> bool:
    rows = [line for line in lines if has_figures(line)]
    return bool(rows) and all(map(_is_amount, rows))


def _is_amount(line: Line) -> bool:
    """Whether it has no label, nor a year in place of one."""
    return all(parse_number(box.text) or NO_VALUE.fullmatch(box.text) for box in line) and (
        has_figures(line[:1]) or not parse_number(line[0].text)
    )
