"""A law as a table with a row a bracket: read from a file or from typing, and written back."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.taxing import known_targets
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.planning.fiscal import months_of
from forecasting.planning.law import Bracket, Schedule, matching, target
from forecasting.reading import File
from forecasting.reading.dates import Grain, parse_date
from forecasting.reading.grid import Grid
from forecasting.reading.sources import load_grids
from forecasting.reading.typed import spelt, typed_amount
from forecasting.reading.vocabulary import read_heading
from forecasting.series.keys import folded
from forecasting.series.periods import label

COLUMNS = ("applies_to", "from", "above", "rate", "games", "deduction")
Row = Mapping[str, Any]  # by column, as `Reader` gives it; a blank is None or absent
Deduction = tuple[tuple[str, ...], float]  # series, and a percentage of win
_AND = " + "
_YEAR = re.compile(r"([12]\d{3})(0[1-9]|1[0-2])?")
_FISCAL_YEAR = re.compile(r"s?fy ?(?:(?:20)?\d\d ?[-/–] ?)?(?:20)?(\d\d)", re.I)  # named by the year that it ends in
_EVERYTHING = re.compile(r"(all|any|\*)( others?)?( (games|properties|casinos|sources))?|others?|default")
_LISTING = re.compile(r"[&+,/;]|\b(?:and|or)\b", re.I)
_BLANKS = ("", "-", "–", "—")
_IGNORED = ("", "note", "notes", "comment", "comments", "source")
_HEADINGS = {
    **dict.fromkeys(("property", "casino", "group", "game"), "applies_to"),  # several are read as one
    **dict.fromkeys(("effective", "effective_date", "effective_from", "from_month", "start", "start_date"), "from"),
    **dict.fromkeys(("over", "threshold", "win_above"), "above"),
    "property_game_or_group": "applies_to",
    "tax_rate": "rate",
    "deductions": "deduction",
}
_NAMES_SHOWN, _ROWS_SEARCHED = 8, 50


def _percentage(text: str, what: str) -> float:
    value = typed_amount(text.rstrip("% "))
    if value is None or not 0 <= value <= 100:
        raise InputError(f"{what} is a percentage from 0 to 100, not {text}.")
    return value


@dataclass(frozen=True, eq=False)
class Reader:
    """Turns a cell's text into its value, or says what is wrong with it."""

    analysis: Analysis

    def of(self, column: str) -> Callable[[str], Any]:
        read = getattr(self, f"_{column}")
        return lambda text: read(text.strip()) if text.strip() not in _BLANKS else None

    @cached_property
    def _targets(self) -> dict[str, str]:
        return known_targets(self.analysis)

    def _applies_to(self, text: str) -> str | None:
        """A misspelt name is refused, since its property would be taxed at another's rate."""
        said, games = read_heading(text), {read_heading(part).game for part in _LISTING.split(text)} - {""}
        if matching(text) not in self._targets and len(games) > 1:
            raise InputError(f"“{text}” names several games. Give each its own row, or leave it blank for all.")
        for spelling in (text, target(said.name, said.game) or text):
            if matching(spelling) in self._targets:
                return self._targets[matching(spelling)] or None
        if _EVERYTHING.fullmatch(text.casefold()):
            return None
        close = [each for each in self._targets if each and f" {each} " in f" {matching(text)} "]
        close = close or get_close_matches(matching(text), self._targets, 1, cutoff=0.75)
        some = "; ".join(sorted(filter(None, self._targets.values()), key=len)[:_NAMES_SHOWN])
        hint = (
            f"Did you mean {self._targets[close[0]]}?"
            if close
            else f"Leave it blank for all, or write one like: {some}."
        )
        raise InputError(f"“{text}” is no property, game or group of this data. {hint}")

    def _from(self, text: str) -> str:
        if year := _YEAR.fullmatch(text):
            return f"{year[1]}-{year[2] or '01'}"
        if year := _FISCAL_YEAR.fullmatch(text):
            return label(months_of(2000 + int(year[1]), self.analysis.plan.fiscal_start)[0])
        stamp = parse_date(text)
        if not stamp or not stamp.year or stamp.grain not in (Grain.DAY, Grain.MONTH):
            raise InputError(f"“{text}” is not a month. Write it like 2027-01.")
        month, day = (stamp.day, 1) if stamp.either_order and stamp.month == 1 else (stamp.month, stamp.day)
        if day != 1 or month > 12:
            raise InputError(f"A schedule holds from the start of a month, not from {text}. Write it like 2027-01.")
        return f"{stamp.year}-{month:02}"

    def _above(self, text: str) -> float | None:
        if (amount := typed_amount(text)) and amount < 0:
            raise InputError("A bracket cannot start below 0.")
        return amount

    def _rate(self, text: str) -> float:
        return _percentage(text, "A rate")

    def _games(self, text: str) -> str:
        for word in ("together", "apart"):
            if word.startswith(folded(text)):
                return word
        raise InputError(f"A property's games are taxed together or apart, not “{text}”.")

    def _deduction(self, text: str) -> Deduction:
        """Words stand for the series of that name, or else for every one that has them in its name and is no win."""
        names, allowance, dataset = list[str](), 0.0, self.analysis.catalogue.dataset
        for part in [text] if text in dataset else map(str.strip, text.split(_AND)):
            if part.endswith("%") and part not in dataset:
                allowance = _percentage(part, "An allowance")
                continue
            words = folded(part).split()
            others = (each.name for each in dataset.series if each.unit.kind == "other")
            found = [name for name in dataset if folded(name) == folded(part)]
            found = found or [name for name in others if words and all(word in folded(name) for word in words)]
            if not found:
                raise InputError(f"There is no series “{part}” to deduct. Name one, or write a share of win like 5%.")
            names += found
        return tuple(dict.fromkeys(names)), allowance


def _one(rows: Sequence[Row], column: str) -> Any:
    """A setting of the whole schedule, which any of its rows may give."""
    given = {row.get(column) for row in rows} - {None}
    if len(given) > 1:
        raise InputError(f"The brackets of one schedule differ in “{column}”. Give it once.")
    return next(iter(given), None)


def _subject(row: Row) -> tuple[str, str]:
    return matching(row.get("applies_to") or ""), row.get("from") or ""


def _continued(rows: Sequence[Row]) -> Iterator[Row]:
    """People name a schedule only on its first bracket. A blank is all, or always, if that has a first of its own."""
    begun = {_subject(row) for row in rows if not row.get("above")}
    last: Row = {}
    for row in rows:
        is_higher = last and (row.get("above") or 0) > (last.get("above") or 0)
        is_alike = all(own in ("", other) for own, other in zip(_subject(row), _subject(last), strict=True))
        continues = is_higher and is_alike and _subject(row) not in begun
        last = {**row, **{name: last.get(name) for name in COLUMNS[:2] if continues}}
        yield last


def schedules_in(rows: Iterable[Row]) -> tuple[Schedule, ...]:
    """Of the rows that have a rate."""
    alike: dict[tuple[str, str], list[Row]] = {}
    for row in _continued([row for row in rows if row.get("rate") is not None]):
        alike.setdefault(_subject(row), []).append(row)
    found = []
    for (_, start), own in sorted(alike.items()):
        deducts, allowance = _one(own, "deduction") or ((), 0)
        found.append(
            Schedule(
                applies_to=own[0].get("applies_to") or "",
                start=start,
                brackets=[Bracket(above=row.get("above") or 0, rate=row["rate"]) for row in own],
                apart=_one(own, "games") == "apart",
                deducts=deducts,
                allowance=allowance,
            )
        )
    return tuple(found)


def rows_of(schedules: Iterable[Schedule]) -> Iterator[Row]:
    for each in schedules:
        settings = {
            "games": "apart" if each.apart else None,
            "deduction": (each.deducts, each.allowance) if each.deducts or each.allowance else None,
        }
        for at, bracket in enumerate(each.brackets):
            row = {"applies_to": each.applies_to or None, "from": each.start or None, **dict(bracket)}
            yield row | (settings if at == 0 else {})


def written(row: Row) -> list[str]:
    """What `Reader` reads back as the same row."""
    deducts, allowance = row.get("deduction") or ((), 0)
    texts = {name: spelt(row.get(name)) for name in ("above", "rate")}
    texts["deduction"] = _AND.join([*deducts, *[f"{allowance:g}%"] * bool(allowance)])
    return [texts.get(name, row.get(name) or "") for name in COLUMNS]


def _rows_under(grid: Grid, top: int, headings: list[str], reader: Reader) -> Iterator[Row]:
    for at, heading in enumerate(headings):
        if heading not in (*COLUMNS, *_IGNORED):  # it might be one of them, misspelt
            raise InputError(f"{grid.at(top, at)}: Head the columns {', '.join(COLUMNS)} or notes, not {heading}.")
    places = {name: [at for at, heading in enumerate(headings) if heading == name] for name in COLUMNS}
    for name in COLUMNS[1:]:
        if len(places[name]) > 1:
            raise InputError(f"{grid.at(top, places[name][1])}: Two columns give “{name}”. Keep one.")
    for line in range(top + 1, len(grid.codes)):
        row = {}
        for name, own in places.items():
            texts = [text for at in own if (text := grid.text(line, at).strip()) not in _BLANKS]
            named = [text for text in texts if len(texts) < 2 or not _EVERYTHING.fullmatch(text.casefold())]
            try:
                row[name] = reader.of(name)(", ".join(named))
            except InputError as error:
                raise InputError(f"{grid.at(line, own[0])}: {error}") from None
        if row["rate"] is None and any(value is not None for value in row.values()):
            raise InputError(f"{grid.at(line, headings.index('rate'))}: The rate is missing.")
        yield row


def read_rates(file: File, analysis: Analysis) -> tuple[Schedule, ...]:
    """From the first table with a column headed "rate"."""
    for grid in load_grids(*file, None, []):
        for top, codes in enumerate(grid.codes[:_ROWS_SEARCHED]):
            headings = ["_".join(re.findall("[a-z]+", grid.spell(code).lower())) for code in codes]
            headings = [_HEADINGS.get(each, each) for each in headings]
            if "rate" in headings and (found := schedules_in(_rows_under(grid, top, headings, Reader(analysis)))):
                return found
    raise InputError(f"{file[0]} has no tax rates. It needs the columns {', '.join(COLUMNS[:4])}, and a row a bracket.")
