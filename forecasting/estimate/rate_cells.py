"""The cells of a table of tax rates, whether they are typed or read from a file."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from forecasting.analysis import Analysis
from forecasting.analysis.law import Bracket, matching, target
from forecasting.core.caching import cached_property
from forecasting.core.errors import InputError
from forecasting.market.sources import Source
from forecasting.projection.new_properties import game_of
from forecasting.projection.tax_assumptions import known_targets
from forecasting.reading.dates.spellings import Grain, parse_date
from forecasting.reading.meaning.vocabulary import read_heading
from forecasting.reading.typed import typed_amount
from forecasting.series.fiscal import months_of
from forecasting.series.keys import Keys, folded
from forecasting.series.periods import label

Deduction = tuple[tuple[str, ...], float]  # series, and a percentage of win
_AND = " + "
_YEAR = re.compile(r"([12]\d{3})(0[1-9]|1[0-2])?")
_FISCAL_YEAR = re.compile(r"s?fy ?(?:(?:20)?\d\d ?[-/–] ?)?(?:20)?(\d\d)", re.I)  # named by the year that it ends in
EVERYTHING = re.compile(r"(all|any|\*)( others?)?( (games|properties|casinos|sources))?|others?|default")
_LISTING = re.compile(r"[&+,/;]|\b(?:and|or)\b", re.I)
BLANKS = ("", "-", "–", "—")
_BRACKET = re.compile(r"([\d.,]+)\s*%?\s*(?:above|over|from|>)\s*(.+)", re.I)
_NEXT_BRACKET = re.compile(r";|\band\b|,\s*(?=[\d.]+\s*(?:%|above|over))", re.I)
_NAMES_SHOWN = 8


def _percentage(text: str, what: str) -> float:
    value = typed_amount(text.rstrip("% "))
    if value is None or not 0 <= value <= 100:
        raise InputError(f"{what} is a percentage from 0 to 100, not {text}.")
    return value


@dataclass(frozen=True, eq=False)
class CellReader:
    """Turns a cell's text into its value, or says what is wrong with it."""

    analysis: Analysis

    def of(self, column: str) -> Callable[[str], Any]:
        readers: dict[str, Callable[[str], Any]] = {
            "applies_to": self._applies_to,
            "from": self._from,
            "above": self._above,
            "rate": self._rate,
            "higher": self._higher,
            "games": self._games,
            "deduction": self._deduction,
        }
        read = readers[column]
        return lambda text: read(text.strip()) if text.strip() not in BLANKS else None

    @cached_property
    def _targets(self) -> dict[str, str]:
        market = self.analysis.market
        openings = (new for scenario in self.analysis.plan.scenarios for new in scenario.openings)
        new_keys = [Keys(new.name, game_of(market, new), new.group) for new in openings if market.has(new.follows)]
        return known_targets(market, [Source(keys.property, keys, "win") for keys in new_keys])

    def _applies_to(self, text: str) -> str | None:
        """Read what a schedule applies to. A misspelt name is refused, as it would be taxed at another's rate."""
        said, games = read_heading(text), {read_heading(part).game for part in _LISTING.split(text)} - {""}
        if matching(text) not in self._targets and len(games) > 1:
            raise InputError(f"“{text}” names several games. Give each its own row, or leave it blank for all.")
        for spelling in (text, target(said.name, said.game) or text):
            if matching(spelling) in self._targets:
                return self._targets[matching(spelling)] or None
        if EVERYTHING.fullmatch(text.casefold()):
            return None
        close = [known for known in self._targets if known and f" {known} " in f" {matching(text)} "]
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

    def _higher(self, text: str) -> tuple[Bracket, ...]:
        """Return the brackets after the first, as in "12% above 200M; 15% above 300M"."""
        brackets = []
        for part in filter(None, map(str.strip, _NEXT_BRACKET.split(text))):
            if not (found := _BRACKET.fullmatch(part)) or not (above := self._above(found[2])):
                raise InputError(f"“{part}” is not a bracket. Write them like 12% above 200M; 15% above 300M.")
            brackets.append(Bracket(above=above, rate=self._rate(found[1])))
        return tuple(brackets)

    def _games(self, text: str) -> str:
        for word in ("together", "apart"):
            if word.startswith(folded(text)):
                return word
        raise InputError(f"A property's games are taxed together or apart, not “{text}”.")

    def _deduction(self, text: str) -> Deduction:
        """Read deductions. Words name a series, or else every one that has them in its name and is no win."""
        names, allowance, dataset = list[str](), 0.0, self.analysis.catalogue.dataset
        for part in [text] if text in dataset else map(str.strip, text.split(_AND)):
            if part.endswith("%") and part not in dataset:
                allowance = _percentage(part, "An allowance")
                continue
            words = folded(part).split()
            others = (series.name for series in dataset.series if series.unit.kind == "other")
            found = [name for name in dataset if folded(name) == folded(part)]
            found = found or [name for name in others if words and all(word in folded(name) for word in words)]
            if not found:
                raise InputError(f"There is no series “{part}” to deduct. Name one, or write a share of win like 5%.")
            names += found
        return tuple(dict.fromkeys(names)), allowance
