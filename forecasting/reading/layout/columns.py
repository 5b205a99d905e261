"""Which columns of a block hold figures, what they are called, and their values."""

import re
from collections import Counter

import numpy as np

from forecasting.core.arrays import Floats, Mask
from forecasting.core.errors import InputError
from forecasting.reading.grid import BLANK, DATE, NUMBER, TEXT, Use
from forecasting.reading.layout.blocks import Block
from forecasting.reading.layout.headers import Heading
from forecasting.reading.layout.running_totals import repeats_others
from forecasting.reading.limits import MOST_NOTES
from forecasting.reading.meaning.headings import CALENDAR, LEVELS, REMARKS, ROW_NUMBER, identity, words
from forecasting.series.dataset import Note
from forecasting.series.series import LARGEST_VALUE

_CALENDAR = re.compile(
    "|".join([*(CALENDAR[part].pattern for part in ("year", "month", "quarter", "day")), "week( no)?|period"])
)
_CALENDAR_NUMBERS = np.arange(367)  # up to the days in a leap year
_SPAN_PER_ROW = 2  # a rule of thumb: row numbers may skip, but not by more than this on average
_TELLING_SPREAD = 100  # a rule of thumb: times by which a wrong decimal mark widens the range of a column
_STEM = 4  # letters of a spanning heading that are looked for in the one below it
_QUOTED_CHARACTERS = 60  # of a cell, in a note


def value_columns(block: Block, labels: list[int], notes: list[Note]) -> list[int]:
    axis, grid = block.axis, block.grid
    kinds = grid.kinds[block.rows]
    numbers, others = (kinds == NUMBER).sum(axis=0), (kinds >= DATE).sum(axis=0)
    named = sum(bool(heading.text and numbers[column]) for column, heading in block.headings.items())
    whole = {column: f"{heading.over} {heading.text}" for column, heading in block.headings.items() if numbers[column]}
    whole = {column: text for column, text in whole.items() if column != axis.column and column not in labels}
    grid.mark(block.rows, labels, Use.HEADING)
    found = []
    for column in range(axis.first, axis.stop):
        heading, empty = block.headings[column].text, not numbers[column] + others[column]
        if column == axis.column or column in labels or (empty and (grid.transposed or not heading)):
            continue
        use = Use.NONE
        if empty:
            reason = "is empty"
        elif numbers[column] < others[column] or REMARKS.fullmatch(heading):
            if grid.transposed and column < axis.column:
                continue  # a title
            reason = "holds text, not figures"
        elif _is_calendar(block, column):
            reason, use = "is part of the date", Use.DATE
        elif repeats_others(whole[column], list(whole.values())):
            reason, use = "is a running total", Use.TOTAL
        elif ROW_NUMBER.fullmatch(heading) and (heading or column < axis.column) and _counts(block.figures(column)):
            reason, use = "numbers the rows", Use.HEADING
        elif (
            not heading
            and not block.headings[column].over
            and (2 * named > np.count_nonzero(numbers) or numbers[column] == 1 < len(block.rows))
        ):
            reason = "has no heading"
        else:
            found.append(column)
            continue
        if use:
            grid.mark(block.rows, [column], use)
        notes.append(Note("skipped", grid.place, f"{grid.line(column)}{f' ({heading})' if heading else ''} {reason}."))
    return found


def _is_calendar(block: Block, column: int) -> bool:
    """Whether the column holds years, or numbers of months, weeks or days. Amounts headed "Month" are figures."""
    grid, heading = block.grid, block.headings[column].text
    codes = grid.codes[block.rows, column]
    codes = codes[grid.numbers["kind"][codes] == NUMBER]
    like_dates = grid.stamps["grain"][codes] > 0
    if not heading:
        return column < block.axis.column and bool(like_dates.all())
    plausible = like_dates | np.isin(grid.numbers["point"][codes], _CALENDAR_NUMBERS)
    return bool(_CALENDAR.fullmatch(words(heading).lower())) and (column < block.axis.column or bool(plausible.all()))


def _counts(numbers: Floats) -> bool:
    whole = np.isfinite(numbers).all() and (numbers % 1 == 0).all()
    return bool(whole and np.ptp(numbers) <= _SPAN_PER_ROW * len(numbers) and len(set(numbers)) == len(numbers))


def overflowing_rows(block: Block, notes: list[Note]) -> Mask:
    """Mark a CSV's rows with figures beyond the last heading, where an unquoted 1,234 has split in two."""
    grid, axis = block.grid, block.axis
    beyond = max((column + 1 for column, heading in block.headings.items() if heading.text), default=0)
    if grid.delimiter != "," or grid.transposed or not axis.column + 1 < beyond < axis.stop:
        return np.zeros(len(block.rows), bool)
    overflowing = grid.kinds[block.rows, beyond] == NUMBER
    text = "This row has more cells than the header, so it is left out. Put quotes around numbers that contain commas."
    notes.extend(Note("problem", grid.at(row, beyond), text) for row in block.rows[overflowing][:MOST_NOTES])
    return overflowing


def column_names(block: Block, columns: list[int]) -> dict[int, tuple[str, str]]:
    """Name each column, in full and by the shortest part that is unique in the block, which joins sheets."""
    headings = {column: block.headings[column] for column in range(columns[0], columns[-1] + 1)}
    full = {column: f"{heading.over} {heading.text}".strip() for column, heading in headings.items()}
    text_uses = Counter((headings[column].section, identity(headings[column].text)) for column in columns)
    text_is_enough = max(text_uses.values()) == 1
    full |= _repeats_told_apart(headings, full, columns)
    names = {}
    for column in columns:
        heading = headings[column]
        name = full[column] or ("value" if len(columns) == 1 else block.grid.line(column))
        key = heading.text if heading.text and text_is_enough else name
        says_it_all = heading.over[:_STEM].casefold() in key.casefold()  # "Table Game Drop" under "Table Games"
        names[column] = key if says_it_all else name, key
    return names


def _repeats_told_apart(headings: dict[int, Heading], full: dict[int, str], columns: list[int]) -> dict[int, str]:
    """Name a heading that repeats within a section after the last heading before it that does not."""
    uses = Counter((headings[column].section, identity(full[column])) for column in columns)
    repeated = {name for (_, name), count in uses.items() if name and count > 1}
    names, owners, seen = {}, dict[str, str](), Counter[tuple[str, str]]()
    for column, name in full.items():
        section = headings[column].section
        if identity(name) not in repeated:
            owners[section] = name and name + LEVELS
            continue
        name = owners.get(section, "") + name
        seen[section, name] += 1
        names[column] = name if seen[section, name] == 1 else f"{name} ({seen[section, name]})"
    return names


def column_values(block: Block, column: int, decimal: str | None, notes: list[Note]) -> tuple[Floats, str]:
    """Read a column's figures and their currency or % sign. Blanks and cells noted as unreadable are NaN."""
    grid = block.grid
    cells = grid.numbers[grid.codes[block.rows, column]]
    values = cells["comma" if (decimal or _decimal_mark(block, column, notes)) == "," else "point"].copy()
    values[np.abs(values) > LARGEST_VALUE] = np.nan
    for position in np.flatnonzero(cells["kind"] == TEXT):
        if grid.text(block.rows[position], column).casefold() == "closed":
            values[position] = 0
    for row in block.rows[np.isnan(values) & (cells["kind"] != BLANK)][:MOST_NOTES]:
        cell = grid.text(row, column)[:_QUOTED_CHARACTERS]
        text = f"“{cell}” is not a number like the others, so it counts as missing. Correct or clear it."
        notes.append(Note("problem", grid.at(row, column), text))
    symbols = cells["symbol"][cells["symbol"] != ""]
    return values, symbols[0] if len(symbols) else ""


def _decimal_mark(block: Block, column: int, notes: list[Note]) -> str:
    """Return the mark under which more of the column reads as numbers or, failing that, more of the sheet."""
    grid = block.grid
    cells = grid.numbers[grid.codes[block.rows, column]]
    differs = (cells["point"] < cells["comma"]) | (cells["point"] > cells["comma"])
    for evidence in (cells, grid.numbers):
        lead = np.count_nonzero(np.isnan(evidence["comma"])) - np.count_nonzero(np.isnan(evidence["point"]))
        if lead or not differs.any():
            return "," if lead < 0 else "."
    row = block.rows[differs.argmax()]
    place, text = grid.at(row, column), grid.text(row, column)
    sizes = np.abs(cells["point"][cells["point"] != 0]), np.abs(cells["comma"][cells["point"] != 0])
    with_point, with_comma = (np.nanmax(size) / np.nanmin(size) for size in sizes)
    is_open = "." in text or grid.delimiter == ";"
    if is_open and max(with_point / with_comma, with_comma / with_point) > _TELLING_SPREAD:  # as 1.070 beside 953
        mark = "." if with_point < with_comma else ","
        advice = f"“{text}” is read with “{mark}” as the decimal mark, to be in line with its neighbours (--decimal)."
        notes.append(Note("assumed", place, advice))
        return mark
    if grid.delimiter == ";":  # written where commas are often decimal marks
        raise InputError(
            f"{place}: the mark in “{text}” could be for decimals or for thousands, "
            "and no other number settles it. Choose the decimal mark (--decimal)."
        )
    if "." in text and grid.delimiter != ",":
        notes.append(Note("assumed", place, f"The point in “{text}” is read as a decimal mark (--decimal)."))
    return "."
