"""A law applied to one property's ledgers of win."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from forecasting.analysis.law import Bracket, Law, Schedule, target
from forecasting.core.arrays import Floats
from forecasting.market.ledger import Ledger
from forecasting.market.market import Market
from forecasting.market.sources import Source
from forecasting.projection.tax import TaxedGame, taxes_of
from forecasting.series.fiscal import Calendar


def effective_rates(market: Market) -> tuple[Schedule, ...]:
    """Return flat rates that give the tax paid lately, each for the wins that it was paid on and no others."""
    rates: dict[str, float] = {}
    for payment in market.tax_paid.payments:
        for win, rate in zip(payment.wins, payment.rates, strict=True):
            applies_to = target(win.keys.property, win.keys.game) if win.keys.game else win.name
            rates[applies_to] = round(100 * rate, 2 if payment.by_win else 4)
    return tuple(Schedule(applies_to=name, brackets=[Bracket(rate=rate)]) for name, rate in rates.items())


def deductions_of(market: Market, source: Source, law: Law, calendar: Calendar) -> dict[str, Floats]:
    names = {name for layer in law for schedule in layer for name in schedule.deducts if market.has(name)}
    by_name = {name: market.tax_paid.deducted_shares(name, source.name, *calendar[:2]) for name in sorted(names)}
    return {name: shares for name, shares in by_name.items() if shares is not None}


def _tax_paid(market: Market, source: Source, win: Floats, calendar: Calendar) -> Floats:
    """Tax paid stands wherever the win is the real one. It was not paid on what might have been."""
    paid = market.tax_paid.paid(source.name, *calendar[:2])
    if np.isnan(paid).all():
        return paid
    real = market.edited(source.name).in_currency(*calendar[:2])
    return np.where(np.isclose(win, real, rtol=1e-9, atol=0) | np.isnan(real), paid, np.nan)


def levied(wins: Mapping[Source, Ledger], market: Market, law: Law, fiscal_start: int) -> dict[Source, Ledger]:
    """Return the tax of each game, on its actuals and forecast and then on each path."""
    first = min(win.history.start for win in wins.values())
    length = max(win.ahead[0].ordinal + win.horizon for win in wins.values()) - first.ordinal
    calendar = Calendar(first, length, fiscal_start, next(iter(wins.values())).history.unit.fiscal_quarters)
    known = min(win.ahead[0].ordinal for win in wins.values()) - first.ordinal
    since = calendar.span(calendar.years[known]).start  # paths need only the year in progress and those after it

    games, on_paths = [], []
    for source, win in wins.items():
        values, deductions = win.over(first, length), deductions_of(market, source, law, calendar)
        game = TaxedGame(
            law.of(source.name, source.keys), values[:, None], deductions, _tax_paid(market, source, values, calendar)
        )
        paths = np.array(win.paths_over(first + since, length - since).T, float, order="C")
        lately = {name: shares[since:] for name, shares in deductions.items()}
        games.append(game)
        on_paths.append(TaxedGame(game.schedules, paths, lately, game.paid[since:]))

    ledgers = {}
    taxes = zip(taxes_of(games, calendar), taxes_of(on_paths, calendar.since(since)), strict=True)
    for (source, win), (values, paths) in zip(wins.items(), taxes, strict=True):
        opens = win.history.start.ordinal - first.ordinal
        forecast = slice(opens + len(win.history), opens + len(win.values))
        unit = win.history.unit.replace(kind="tax")
        history = replace(win.history, values=values[opens : forecast.start, 0], unit=unit)
        ledgers[source] = Ledger(history, values[forecast, 0], paths[forecast.start - since : forecast.stop - since].T)
    return ledgers
