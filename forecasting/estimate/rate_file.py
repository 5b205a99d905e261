"""Tax schedules from a file, which has a row for each bracket."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, Schedule, matching
from forecasting.core.errors import InputError
from forecasting.estimate.rate_cells import BLANKS, EVERYTHING, CellReader
from forecasting.reading import File
from forecasting.reading.dates.spellings import Grain, parse_date
from forecasting.reading.formats import load_grids
from forecasting.reading.grid import Grid
from forecasting.reading.meaning.headings import guess_unit
from forecasting.series.context import index_by
from forecasting.series.periods import label

COLUMNS = ("applies_to", "from", "above", "rate", "games", "deduction")
RateRow = Mapping[str, Any]  # by column, as `CellReader` gives it; a blank is None or absent
_HEADINGS = {
    **dict.fromkeys(("property", "casino", "group", "game"), "applies_to"),  # several are read as one
    **dict.fromkeys(("effective", "effective_date", "effective_from", "from_month", "start", "start_date"), "from"),
    **dict.fromkeys(("over", "threshold", "win_above"), "above"),
    **dict.fromkeys(("rate_percent", "rate_pct", "percent"), "rate"),
    **dict.fromkeys(("until", "through", "end", "end_date", "effective_to", "expires", "sunset"), "to"),
    "property_game_or_group": "applies_to",
    "tax_rate": "rate",
    "deductions": "deduction",
}
_UNIT = re.compile(r"\(.*\)|\b(in )?(thousands|millions)\b|\$.*")
_ROWS_SEARCHED = 50


def _setting(rows: Sequence[RateRow], column: str) -> Any:
    """Return a setting of the whole schedule, which any of its rows may give."""
    given = {row.get(column) for row in rows} - {None}
    if len(given) > 1:
        raise InputError(f"The brackets of one schedule differ in “{column}”. Give it once.")
    return next(iter(given), None)


def _subject(row: RateRow) -> tuple[str, str]:
    return matching(row.get("applies_to") or ""), row.get("from") or ""


def _continued(rows: Sequence[RateRow]) -> Iterator[RateRow]:
    """Fill a higher bracket's blanks from the schedule above it, unless that one is named on each bracket."""
    firsts = {_subject(row) for row in rows if not row.get("above")}
    named_again = {_subject(row) for row in rows if row.get("above")}
    last: RateRow = {}
    for row in rows:
        is_higher = last and (row.get("above") or 0) > (last.get("above") or 0)
        is_alike = all(part in ("", other) for part, other in zip(_subject(row), _subject(last), strict=True))
        stands_apart = _subject(row) in firsts and _subject(last) in named_again
        if is_higher and is_alike and not stands_apart:
            row = {**row, "applies_to": last.get("applies_to"), "from": last.get("from")}
        yield (last := row)


def schedules_in(rows: Iterable[RateRow]) -> tuple[Schedule, ...]:
    """Gather the rows that have a rate into schedules."""
    schedules = []
    rated = _continued([row for row in rows if row.get("rate") is not None])
    for (_, start), bracket_rows in sorted(index_by(rated, _subject).items()):
        deducts, allowance = _setting(bracket_rows, "deduction") or ((), 0)
        schedule = Schedule(
            applies_to=bracket_rows[0].get("applies_to") or "",
            start=start,
            brackets=[Bracket(above=row.get("above") or 0, rate=row["rate"]) for row in bracket_rows],
            apart=_setting(bracket_rows, "games") == "apart",
            deducts=deducts,
            allowance=allowance,
        )
        schedules.append(schedule)
    return tuple(schedules)


def _column_for(heading: str) -> str:
    words = "_".join(re.findall("[a-z]+", _UNIT.sub("", heading.lower())))
    return _HEADINGS.get(words, words)


def _places(grid: Grid, top: int, headings: list[str]) -> dict[str, list[int]]:
    """Find each column. Any other is passed over, unless it looks like a misspelling of one that is absent."""
    columns = list(map(_column_for, headings))
    absent = [name for name in (*COLUMNS, *_HEADINGS) if _HEADINGS.get(name, name) not in (*columns, "to")]
    for position, name in enumerate(columns):
        if name not in COLUMNS and (close := get_close_matches(name, absent, 1, cutoff=0.75)):
            raise InputError(
                f"{grid.at(top, position)}: Head this column {close[0]} or notes, not {headings[position]}."
            )
    places = {name: [position for position, column in enumerate(columns) if column == name] for name in COLUMNS}
    for name in COLUMNS[1:]:
        if len(places[name]) > 1:
            raise InputError(f"{grid.at(top, places[name][1])}: Two columns give “{name}”. Keep one.")
    return places


def _rows_under(grid: Grid, top: int, headings: list[str], reader: CellReader) -> Iterator[RateRow]:
    places = _places(grid, top, headings)
    scale = guess_unit(tuple(headings[position] for position in places["above"]), (), "", False).scale
    for line in range(top + 1, len(grid.codes)):
        row = {}
        for name, positions in places.items():
            texts = [text for position in positions if (text := grid.text(line, position).strip()) not in BLANKS]
            named = [text for text in texts if len(texts) < 2 or not EVERYTHING.fullmatch(text.casefold())]
            try:
                row[name] = reader.of(name)(", ".join(named))
            except InputError as error:
                raise InputError(f"{grid.at(line, positions[0])}: {error}") from None
            if name == "above" and row[name] and not re.search("[a-z]", texts[0], re.I):  # 5M says its own size
                row[name] *= scale
        if row["rate"] is None and any(value is not None for value in row.values()):
            raise InputError(f"{grid.at(line, places['rate'][0])}: The rate is missing.")
        yield row


def _check_percentages(grid: Grid, top: int, column: int, schedules: Sequence[Schedule]) -> None:
    highest = max(bracket.rate for schedule in schedules for bracket in schedule.brackets)
    if 0 < highest < 1 and not any("%" in grid.text(line, column) for line in range(top, len(grid.codes))):
        raise InputError(
            f"{grid.at(top, column)}: A rate of {highest:g} may mean {100 * highest:g}% or {highest:g}%. "
            "Write the rates with a percent sign."
        )


def _check_ends(grid: Grid, top: int, columns: list[str], rows: Sequence[RateRow]) -> None:
    """Refuse a schedule that ends with no successor, since it would otherwise be taken to go on."""
    for line, row in enumerate(rows if "to" in columns else (), top + 1):
        (applies_to, start), end = _subject(row), parse_date(grid.text(line, columns.index("to")))
        if end and end.year and end.grain in (Grain.DAY, Grain.MONTH):
            after = label(pd.Period(year=end.year, month=min(end.month, 12), freq="M") + 1)
            if not any(other == applies_to and start < begins <= after for other, begins in map(_subject, rows)):
                place = grid.at(line, columns.index("to"))
                raise InputError(f"{place}: A rate holds until the next begins. Add a row for the rate from {after}.")


def read_rates(file: File, analysis: Analysis) -> tuple[Schedule, ...]:
    """Read the schedules from a file's first table with a column headed "rate"."""
    for grid in load_grids(*file, None, []):
        for top, codes in enumerate(grid.codes[:_ROWS_SEARCHED]):
            headings = [grid.spell(code) for code in codes]
            columns = list(map(_column_for, headings))
            rows = list(_rows_under(grid, top, headings, CellReader(analysis))) if "rate" in columns else []
            if found := schedules_in(rows):
                _check_ends(grid, top, columns, rows)
                _check_percentages(grid, top, columns.index("rate"), found)
                return found
    raise InputError(f"{file[0]} has no tax rates. It needs the columns {', '.join(COLUMNS[:4])}, and a row a bracket.")
