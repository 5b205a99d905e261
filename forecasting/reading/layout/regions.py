"""A grid's tables, rows and columns, each known by its words, so that it is found again in another edition."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np

from forecasting.core.arrays import Ints, Mask
from forecasting.core.caching import cached_property
from forecasting.reading.dates.spellings import MONTHS
from forecasting.reading.grid import BLANK, DATE, NUMBER, Grid
from forecasting.reading.meaning.headings import identity

_TITLE_LINES = 2  # by which a table is known


def timeless(text: str) -> str:
    """Return the words of a title or heading that stay the same from one edition to the next."""
    return " ".join(word for word in re.findall(r"[^\W\d_]+", text.casefold()) if word not in MONTHS)


def _numbered(texts: Iterable[str]) -> list[str]:
    """Return each text with how often it has occurred so far, which tells repeats apart."""
    seen, keys = Counter[str](), []
    for text in texts:
        seen[text] += 1
        keys.append(f"{text}#{seen[text]}")
    return keys


@dataclass(frozen=True, eq=False)
class Region:
    """Rows of figures, with the titles and headings above them. Positions are those of the whole grid."""

    grid: Grid
    rows: Ints

    @cached_property
    def has_figures(self) -> Mask:
        return (self.grid.kinds[self.rows] == NUMBER).any(axis=1)

    @cached_property
    def figure_rows(self) -> Ints:
        return self.rows[self.has_figures]

    @cached_property
    def figure_columns(self) -> Ints:
        return np.flatnonzero((self.grid.kinds[self.rows] == NUMBER).any(axis=0))

    @cached_property
    def _head(self) -> dict[int, list[str]]:
        lines = {row: self.texts(row) for row in range(self.rows[0], self.figure_rows[0])}
        return {row: texts for row, texts in lines.items() if texts}

    @cached_property
    def heading_rows(self) -> list[int]:
        return [row for row, texts in self._head.items() if len(texts) > 1]

    @cached_property
    def titles(self) -> tuple[str, ...]:
        return tuple(texts[0] for texts in self._head.values() if len(texts) == 1)[-_TITLE_LINES:]

    @cached_property
    def title_words(self) -> tuple[str, ...]:
        return tuple(filter(None, map(timeless, self.titles)))

    @cached_property
    def headings(self) -> frozenset[str]:
        return frozenset(timeless(text) for row in self.heading_rows for text in self._head[row])

    @cached_property
    def row_keys(self) -> list[str]:
        """Each row's key: a row of figures has its label, and a row of words its first cell less any date."""
        columns = (self.grid.kinds[self.rows] >= DATE).argmax(axis=1)
        is_labelled = self.grid.kinds[self.rows, columns] >= DATE
        return _numbered(
            (identity if figures else timeless)(self.grid.text(row, column) if labelled else "")
            + (":" if figures else "")
            for row, column, labelled, figures in zip(self.rows, columns, is_labelled, self.has_figures, strict=True)
        )

    @cached_property
    def column_keys(self) -> list[str]:
        columns, lowest = range(self.grid.codes.shape[1]), self.heading_rows[-1:]
        return _numbered("".join(identity(self.grid.text(row, column)) for row in lowest) for column in columns)

    @cached_property
    def checksum(self) -> int:
        """A checksum of the table's figures, which tells this edition from any other."""
        return crc32(
            np.nan_to_num(self.grid.numbers["point"][self.grid.codes[self.figure_rows]]).astype("<f8").tobytes()
        )

    def texts(self, row: int) -> list[str]:
        filled = np.flatnonzero(self.grid.kinds[row] != BLANK)
        return list(dict.fromkeys(self.grid.text(row, column) for column in filled))


def regions(grid: Grid) -> list[Region]:
    """Split a grid into tables, where words follow figures as headings or after an empty row or page break."""
    figures, filled = np.flatnonzero((grid.kinds == NUMBER).any(axis=1)), (grid.kinds != BLANK).sum(axis=1)
    starts = [0]
    for gap in np.flatnonzero(np.diff(figures) > 1):
        last, following = figures[gap], figures[gap + 1]
        between = filled[last + 1 : following]
        turns_page = grid.pages and grid.pages[last] != grid.pages[following]
        if between.any() and (between.max() > 1 or not between.all() or turns_page):
            starts.append(last + 1)
    return [Region(grid, np.arange(*ends)) for ends in pairwise([*starts, len(filled)]) if len(figures)]
