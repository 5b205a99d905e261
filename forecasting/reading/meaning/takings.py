"""One property's columns from wagers down to tax. Their arithmetic shows what their headings leave open."""

import re

from forecasting.reading.layout.naming import grouped
from forecasting.reading.meaning import arithmetic
from forecasting.reading.meaning.guess import Guess

_GROSS = re.compile(r"\b(gross|ggr)\b", re.I)
_PAYMENT = re.compile(r"\b(payments?|duty|levy)\b", re.I)
_EXCISE = re.compile(r"\bexcise\b", re.I)  # a state's is on win, and the federal one on wagers
_TIMES_GROSS = 4  # a rule of thumb

Changes = dict[Guess, Guess]


def with_takings_settled(guesses: list[Guess]) -> list[Guess]:
    for find in (_misnamed_volumes, _net_wins, _taxes):
        changes: Changes = {}
        for columns in grouped(guesses, lambda guess: (guess.property, guess.series.start.freqstr)):
            wins = [guess for guess in columns if guess.is_told and guess.kind == "win" and guess.role == "plain"]
            if 0 < len(wins) <= arithmetic.MOST_TO_SEARCH:
                changes |= find(wins, columns)
        guesses = [changes.get(guess, guess) for guess in guesses]
    return guesses


def _misnamed_volumes(wins: list[Guess], columns: list[Guess]) -> Changes:
    """Key as volume a "revenue" that is several times the gross win, as some states call what is wagered."""
    gross = {win.game: win.size for win in sorted(wins, key=lambda win: win.size) if _GROSS.search(win.series.name)}
    return {
        win: win.because("but it is many times the gross win", kind="volume")
        for win in wins
        if win.size > _TIMES_GROSS * gross.get(win.game, 0) > 0
    }


def _net_wins(wins: list[Guess], columns: list[Guess]) -> Changes:
    """Give the only game a win that is its own less deductions, even if that is headed "Total"."""
    by_game = [win for win in wins if win.game]
    if len(by_game) != 1:
        return {}
    gross, deductions = by_game[0], [guess.series for guess in columns if guess.kind == "other"]
    return {
        win: win.because(f"it is “{gross.series.name}” less deductions", game=gross.game)
        for win in wins
        if not win.game and arithmetic.is_net_of(win.series, gross.series, deductions)
    }


def _taxes(wins: list[Guess], columns: list[Guess]) -> Changes:
    """Key a payment that is a fixed share of a win as its tax, and mark a gross win that is taxed so."""
    changes = {}
    for tax in columns:
        is_payment = tax.kind != "tax" and (_EXCISE if tax.is_told else _PAYMENT).search(tax.series.name)
        for win in wins if is_payment or (tax.kind == "tax" and len(wins) > 1) else ():
            if arithmetic.is_fixed_share(tax.series, win.series):
                if is_payment:
                    changes[tax] = tax.because(f"but it is a fixed share of “{win.series.name}”", kind="tax")
                if _GROSS.search(win.series.name):
                    changes[win] = win.because("the tax is a fixed share of it", is_taxed=True)
    return changes
