"""Numbers as people write them."""

import re
from math import isnan, nan
from typing import NamedTuple

CODES = "USD|EUR|GBP|CAD|AUD|HKD|MOP|CHF|SGD|NZD|JPY|KRW|CNY|TWD|PHP|MYR|INR|ZAR|BRL|MXN|CLP|ARS|SEK|NOK|DKK|PLN|CZK"
CURRENCY = rf"(?:(?<![A-Za-z])(?:US|HK|CA?|AU?|MOP|R|NT|NZ|S|MX))?\$|[€£¥₩₱₹]|\b(?:{CODES})(?![A-Za-z])"
FOOTNOTE = r"(?:\s*(?:[*†‡¹²³⁴⁵⁶⁷⁸⁹]+|\(\d\)|\[\w\]|\([a-z]\)|(?<=\s)\d/))+"
PROVISIONAL = r"\s*\((?i:prelim|revised|est)\w*\.?\)"
NO_VALUE = re.compile(
    r"[-–—−.*?]+|…|n/?\.?a\.?|nan|null|none|nil|n/[mr]|tbd|missing|not (available|reported)|#(n/a|[a-z/0]+[!?])", re.I
)

# The usual spellings, unless the mark could be of either kind (1.234). They spare a large file the full pattern.
_USUAL = re.compile(r"(\$?)(?!-?\d+[.,]\d{3}$|000$)(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)", re.ASCII)
_WRITTEN = re.compile(
    rf"""'?(?P<before>[-+(\s]*)(?P<currency>{CURRENCY})?(?P<inside>[-+(\s]*)
    (?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?|-)(?P<exponent>[eE][-+]?\d{{1,3}})?
    \s?(?P<size>[kKMB]|MM|mm|bn|mn?|(?i:thousand|[mb]illion))?\s*(?P<suffix>%|{CURRENCY})?(?P<after>[-)\s]*)(?P<late>%|{CURRENCY})?
    (?:{FOOTNOTE}|{PROVISIONAL}|\s?[pre])?""",
    re.VERBOSE,
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # NFKC would make digits of footnotes
TIDY = _FULL_WIDTH | str.maketrans("−–’\xa0\u202f\u2009\u3000", "--'    ")
_POWERS = {"k": 3, "t": 3, "m": 6, "b": 9}


def _convention(decimal: str, thousands: str) -> tuple[re.Pattern[str], dict[int, str | None]]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    return re.compile(rf"(?:{grouped}|\d*)(?:[{decimal}]\d*)?"), {
        ord(decimal): ".",
        **dict.fromkeys(map(ord, thousands)),
    }


_CONVENTIONS = _convention(".", ",'’ "), _convention(",", ".'’ ")


class Number(NamedTuple):
    """The value with a decimal point and with a decimal comma; NaN where it cannot be read that way."""

    point: float
    comma: float
    symbol: str = ""  # a currency, or %


def parse_number(text: str) -> Number | None:
    if usual := _USUAL.fullmatch(text):
        symbol, digits = usual.groups()
        value = float(digits.replace(",", ""))
        return Number(value, nan if "." in digits or "," in digits else value, symbol)
    written = _WRITTEN.fullmatch(text.translate(TIDY))
    if not written or (written["digits"] == "000" and text != "000"):  # "($000)" is a heading
        return None
    symbol = written["currency"] or written["suffix"] or written["late"] or ""
    if written["digits"] == "-":  # "$ -" is how the accounting format shows 0
        return Number(0.0, 0.0, symbol) if symbol else None
    signs = written["before"] + written["inside"] + written["after"]
    if signs.count("(") != signs.count(")"):
        return None
    sign = "-" if "-" in signs or "(" in signs else ""
    power = int((written["exponent"] or "e0")[1:]) + _POWERS.get((written["size"] or " ")[0].lower(), 0)
    if symbol == "%":
        power -= 2
    point, comma = (
        float(f"{sign}{written['digits'].translate(table)}e{power}") if pattern.fullmatch(written["digits"]) else nan
        for pattern, table in _CONVENTIONS
    )
    return None if isnan(point) and isnan(comma) else Number(point, comma, symbol)
