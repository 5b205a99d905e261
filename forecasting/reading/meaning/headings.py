"""What the words of a heading say: a total, a footnote, a unit."""

import re

from forecasting.core.caching import remembered
from forecasting.reading.dates.spellings import MONTHS, find_period, find_year
from forecasting.reading.meaning.vocabulary import read_heading
from forecasting.reading.numbers import CURRENCY, FOOTNOTE
from forecasting.series.units import PERCENT, Kind, Unit

LEVELS = " / "  # between the parts of a name
TOTAL = re.compile(
    r"\b(sub-?)?totals?\b|\b[cf]?[ymq]td\b|to[- ]date|so far|\b(sum|average|avg|mean|change|chg)\b|%", re.I
)
RUNNING_TOTAL = re.compile(
    r"\b[cf]?ytd\b|(?:year[- ]|(?<!month[- ])(?<!week[- ])\b)to[- ]date|\bcumulative\b|running total", re.I
)
WITHIN_YEAR_TOTAL = re.compile(r"\b[wmq]td\b|\b(?:week|month|quarter)[- ]to[- ]date", re.I)
COMPARISON = re.compile(r"\b(change|chg|vs|versus|diff|difference|variance|growth)\b", re.I)
GROUP = re.compile(
    r"\b(casino|property|series|name|group|licensee|operator|company|facility|venue|location|site|market|area|boat)\b",
    re.I,
)
IDENTIFIER = re.compile(r"\b(id|no|number|code|machine|asset|unit|store)\b|#", re.I)
ASIDE = re.compile(  # a print date or a footnote, whose year is seldom the table's
    r"(\b(printed|updated|run|revised|generated|prepared|published|issued|as of|date)\b"
    r"|^(notes?\b|source|[*†‡]|\(\d\)|\d/ )).*",
    re.I,
)
SOURCE = re.compile(r"\b(source|file(name)?|url|link|path)\b", re.I)
FILE_NAME = re.compile(r"://|\.(pdf|xlsx?|csv|ods|txt|html?|zip)$", re.I)
REMARKS = re.compile(r"(foot)?notes?|comments?|remarks?", re.I)
ROW_NUMBER = re.compile(r"|unnamed: \d+|#|index|idx|no\.?|nr\.?|n|row|id|line|obs|t", re.I)
CALENDAR = {
    "year": re.compile(r"(calendar |fiscal )?(year|yr)|[cf]y|yyyy|año|ano|année|jahr|年份?"),
    "month": re.compile(r"(calendar )?(month|mon?|mm|mth)( ?(no|num|number|#))?|mes|mês|mois|monat|月份?"),
    "quarter": re.compile(r"(fiscal )?(quarter|qtr|q)"),
    "day": re.compile(r"day( of month)?|dd"),
    "date": re.compile(r".*\b(date|month|period|week|day)\b.*"),
}

_SHARE = re.compile(r"%|\b(pct|percent(age)?|occupancy|share)\b", re.I)
_SCALES = (
    (1e9, r"\bbillions?\b|\$ ?bn?\b"),
    (1e6, r"\bmillions?\b|\$ ?m[mn]?\b"),
    (1e3, r"\bthousands?\b|[($'] ?000'?s?\b|\$ ?k\b"),
)
_UNIT_WORD = "|".join([*(pattern for _, pattern in _SCALES), CURRENCY, r"\bdollars\b", r"\b000s?\b"])
_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")
_SYMBOLS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}


def words(text: str) -> str:
    return text.replace("_", " ")


def is_running(text: str) -> bool:
    return bool(RUNNING_TOTAL.search(words(text)))


def plain(text: str) -> str:
    """Remove a text's footnote marks."""
    return re.sub(f"{FOOTNOTE}$", "", text).strip(" :") or text


@remembered(2**16)
def without_unit(text: str) -> str:
    """Remove the notes in brackets that give only a currency or a scale, such as "($000)"."""
    for note in _BRACKETED.finditer(text):
        rest, unit_words = re.subn(_UNIT_WORD, " ", note[1], flags=re.I)
        if unit_words and set(rest.lower().split()) <= {"in", "of"}:
            text = text.replace(note[0], "")
    return text


@remembered(2**16)
def identity(text: str) -> str:
    """Return what must match for two headings to name the same thing."""
    return re.sub(r"[\s_.,:'’()*†‡]+|-(?!\d)", "", text.casefold())


@remembered(1024)  # asked once for every piece
def undated(text: str) -> str:
    """Strip a title or a sheet's name of its year, its month or a spreadsheet's default name."""
    year, rest = find_year(find_period(text)[1])
    if year:
        rest = " ".join(word for word in rest.split() if word.lower() not in MONTHS)
    return "" if re.fullmatch(r"(sheet|tabelle|feuil|hoja) ?\d*", rest, re.I) or rest.lower() in MONTHS else plain(rest)


@remembered(4096)
def guess_unit(headings: tuple[str, ...], titles: tuple[str, ...], symbol: str, fiscal_quarters: bool) -> Unit:
    """Guess a column's unit from its names (most specific first), the titles above it and the symbol in its cells."""
    names = [words(name) for name in headings]
    kinds = filter(None, (read_heading(name).kind for name in names))
    kind: Kind = next(kinds, "win")
    if symbol == PERCENT:
        return Unit(
            currency=PERCENT if kind == "hold" else "",
            kind="hold" if kind == "hold" else "rate",
            share=True,
            fiscal_quarters=fiscal_quarters,
        )
    said = (
        names
        if kind in ("hold", "rate", "count")
        else [*names, *(title for title in titles if not re.search(r"[1-9] ?[mb]illion", title))]
    )
    scale = next((scale for text in said for scale, pattern in _SCALES if re.search(pattern, text, re.I)), 1.0)
    currency = symbol or next((found[0] for text in said if (found := re.search(CURRENCY, text.upper()))), "")
    share = kind in ("hold", "rate") and any(map(_SHARE.search, names))
    return Unit(
        currency=_SYMBOLS.get(currency, currency), scale=scale, kind=kind, share=share, fiscal_quarters=fiscal_quarters
    )
