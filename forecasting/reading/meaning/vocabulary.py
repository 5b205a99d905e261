"""The trade's words: what one heading says of its figures, and which part of it is left to be a name."""

import re
from itertools import takewhile
from typing import NamedTuple

from forecasting.core.caching import remembered
from forecasting.reading.numbers import CODES
from forecasting.series.units import Kind


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.I)


FOOTFALL = {"admissions": "admissions", "visitors": "visitors?", "passengers": "passengers", "patrons": "patrons"}
_VOLUME = r"coin[- ]?in|drop|handle|wagers?|wagered|bets|stakes|played|turnover|volume|written"
_WIN = r"wins?|ggr|ngr|agr|gtr|revenues?|receipts|proceeds|rake"
_COUNT = r"machines|units|positions|terminals|inventory|count|number of|avg\.? daily"
_ECONOMY = (
    r"(?:personal|disposable|household|national|real) income|wages|gdp|cpi(?:-[uw])?|pce|deflator|price index|inflation"
    r"|consumer (?:prices|confidence|sentiment|spending)|population|(?:un)?employment|payrolls?"
)
_DERIVED = (
    r"(?:prior|previous|prev|last)\.? (?:year|yr|month)|year ago|ly|py|budget(?:ed)?|plan|forecast|target|theo"
    r"|theoretical|change|chg|variance|diff|difference"
)
_AVERAGE, _TOTAL = (
    "average|avg|mean|median",
    r"(?:sub-?)?totals?|statewide|combined|all (?:casinos|properties|channels|games)",
)
# The first that matches stands, so "Win per unit" is a rate and "Promotional credits wagered" is no volume.
_MEASURES: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("hold", re.compile(r"(?:\bhold\b|\bwin ?(?:%|pct\b|percent))(?!.*\b(?:change|chg)\b)", re.I)),
    ("rate", re.compile(r"%(?!\))|\(%\)")),
    ("rate", _any("pct|percent|percentage|rate|ratio|occupancy|adr|revpar|per|w/s/d|market share|yoy|growth|margin")),
    (
        "other",
        _any(
            "promo(?:tional|tions)?|free ?play|payouts?|winnings|won|cashed|coin[- ]?out|voids?|cancell?ed|adjustments?"
            "|deductions?|fees?|allowance|commission|contribution|distribution|(?<!state )excise|after tax|to operator"
            "|^(?:rooms?|hotel|food|f&b|non-gaming)(?: and beverage)? (?:revenues?|tax)"
        ),
    ),
    ("other", _any(_ECONOMY)),
    ("tax", _any("(?<!before )(?<!pre-)tax(?:es)?")),
    ("volume", _any("|".join([_VOLUME, *FOOTFALL.values()]))),
    ("win", _any(_WIN)),
    ("count", _any(_COUNT)),
)
CHANNELS = {"retail": "retail", "mobile": "mobile", "online": "online|internet|igaming|interactive"}
_GAMES = {  # the first that matches stands, so "Poker tables" are poker
    **{game: game for game in ("poker", "blackjack", "baccarat", "roulette", "craps", "bingo", "keno", "hybrid")},
    "sports": "sports?|sportsbook",
    "slots": "slots?|egms?",
    "VLTs": "vlts?|vgms?|vgts?",
    "tables": "tables?|pit",
    **FOOTFALL,
}
_GAME_PARTS = [{name: _any(words) for name, words in part.items()} for part in (CHANNELS, _GAMES)]
_IMPLIED_GAMES = {"slots": _any("coin[- ]?in|credits played"), "tables": _any("drop")}
_FILLER = (
    r"gross|net|(?:un)?adjusted|taxable|gaming|games?|terminal|wagering|betting|etgs?|credits|tickets|loss|hold|tax(?:es)?"
    r"|actual|curr|current|prior|previous|last|year|yr|ytd|daily|weekly|monthly|quarterly|yearly|stats|summary|report"
    r"|all|paid|settled|collected|coin|amount|value|derived|number|of|in|and|for|at|pct|percent|thousands?|millions?|billions?|000s?|\$\w*"
    rf"|[\d.]+%|before|pre-tax|per|unit|day|rate|{CODES}"
)
_TOKEN = re.compile(r"\$\w*|[\d.]+%|\w+(?:[-'’]\w+)*")
_KNOWN = re.compile(
    "(?:{})(?:['’]s)?".format(
        "|".join([_VOLUME, _WIN, _COUNT, _DERIVED, _AVERAGE, _TOTAL, _FILLER, *CHANNELS.values(), *_GAMES.values()])
    ),
    re.I,
)
_VENUE = re.compile(r"\S\s+(?:casinos?|resorts?|hotel|inn|suites|club|lodge|palace|downs|llc|inc|corp)\W*$", re.I)
_GENERIC = re.compile(r"(?:all )?(?:casinos?|properties|channels|games)", re.I)
_IS_DERIVED, _IS_AVERAGE, _IS_TOTAL = map(_any, (_DERIVED, _AVERAGE, _TOTAL))


class Said(NamedTuple):
    kind: Kind | None = None
    game: str = ""
    implied_game: str = ""  # coin-in is of slots, though the file may call their win plain "Win"
    total: bool = False
    derived: bool = False
    name: str = ""  # what is left, such as Borgata in "Borgata slot win"

    @property
    def is_only_total(self) -> bool:
        return self.total and not (self.kind or self.game or self.name)


def measure_in(text: str) -> Kind | None:
    return next((kind for kind, pattern in _MEASURES if pattern.search(text)), None)


def is_known(word: str) -> bool:
    return bool(_KNOWN.fullmatch(word))


def name_in(text: str) -> str:
    """Return what is left of a heading without the trade's words at its ends."""
    return text[slice(*_name_span(text))].lstrip(" :,-–/)%").rstrip(" :,-–/(%")


def _first(patterns: dict[str, re.Pattern[str]], text: str) -> str:
    return next((name for name, pattern in patterns.items() if pattern.search(text)), "")


def _name_span(text: str) -> tuple[int, int]:
    """Locate the name between the known words at either end. Leading ones need a measure: Mobile Bay is a place."""
    tokens = list(_TOKEN.finditer(text))
    leading, trailing = (
        list(takewhile(lambda token: _KNOWN.fullmatch(token[0]), run)) for run in (tokens, tokens[::-1])
    )
    if len(leading) == len(tokens):
        return 0, 0
    start = leading[-1].end() if leading and measure_in(text[: leading[-1].end()]) else 0
    if start and (colon := re.search(":| - ", text[: leading[-1].start()])) and measure_in(text[: colon.start()]):
        start = colon.end()
    return start, trailing[-1].start() if trailing else len(text)


def _unjoined(word: str) -> str:
    """Space out a word such as SlotWin or CoinIn, which ends in a measure. DraftKings stays as it is."""
    parts = re.split(r"(?<=[a-z])(?=[A-Z])", word)
    is_measure = len(parts) > 1 and measure_in(" ".join(parts[-2:])) and is_known(parts[-1])
    return " ".join(parts) if is_measure else word


@remembered(1024)  # a measure's heading is met again for every property
def read_heading(heading: str) -> Said:
    text = " ".join(map(_unjoined, heading.replace("_", " ").split(" ")))
    start, stop = _name_span(text)
    name, around = name_in(text), f"{text[:start]} {text[stop:]}".strip()
    telling = around if _VENUE.search(name) else text  # Lucky Win Casino is only a name
    kind = measure_in(telling)
    derived = _IS_DERIVED.search(telling) or (kind not in ("count", "rate") and _IS_AVERAGE.search(telling))
    game = " ".join(filter(None, (_first(part, around) for part in _GAME_PARTS))) if around else ""
    if all(_GAME_PARTS[1][floor].search(around) for floor in ("slots", "tables")) and not re.search(
        "electronic", text, re.I
    ):
        game = "casino"
    total = bool(_IS_TOTAL.search(text))
    if not (kind or game or total or derived):
        return Said(name=heading if name else "")
    is_generic = _GENERIC.fullmatch(name) or (total and name.lower() == "grand")
    implied = _first(_IMPLIED_GAMES, around)
    return Said(kind, game, implied, total, bool(derived), "" if is_generic else name)
