"""The rows of a review: each property's games, the property, and then the total."""

from typing import NamedTuple

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import TOTAL
from forecasting.market.market import Market
from forecasting.market.sources import Source
from forecasting.market.totals import Subject, Total
from forecasting.series.context import index_by


class ReviewRow(NamedTuple):
    title: str
    subject: Subject
    sources: tuple[Source, ...]


def scope_of(analysis: Analysis) -> Subject:
    """Return the whole market, or what is in view if the market has no win to add up."""
    market = analysis.market
    sources = market.sources_of(market.whole)
    lacks_hold = not analysis.plan.hold and any(source.measure == "volume" and not source.hold for source in sources)
    return market.whole if sources and not lacks_hold else analysis.subject


def rows_of(market: Market, scope: Subject) -> list[ReviewRow]:
    """List a scope's rows. The last is the whole scope, which for a lone source is that source."""
    sources, rows = market.sources_of(scope), []
    owners = index_by(sources, lambda source: source.owner)
    for games in owners.values():
        for source in games:
            owner, game = source.keys.property, source.keys.game
            is_told_apart = owner and [other.keys.game for other in games].count(game) == 1
            title = f"{owner} {game}".strip() if is_told_apart else source.name
            subject: Subject = source.name
            its_win = market.whole.replace(property=owner, game=game)  # where only its volume and hold have names
            if source.measure != market.measure_of(scope) and market.sources_of(its_win) == (source,):
                subject = its_win
            rows.append(ReviewRow(title, subject, (source,)))
        if len(games) > 1 and len(owners) > 1:
            subject = Total(picked=[source.name for source in games])
            if scope == market.whole:
                subject = market.whole.replace(property=games[0].keys.property)
            rows.append(ReviewRow(f"{games[0].keys.property}, all games".lstrip(", "), subject, tuple(games)))
    return [*rows, ReviewRow(TOTAL, scope, sources)] if len(sources) > 1 else rows


def last_period(market: Market, scope: Subject) -> pd.Period:
    """Find any source's latest whole period. Unlike periods are taken in the longest, and at least in months."""
    ends = [market.edited(source.name).completed.end for source in market.sources_of(scope)]
    lead = market.lead(scope)
    is_mixed = len({end.freqstr for end in ends}) > 1 and lead.frequency.per_year > 12
    next_day = max(end.asfreq("D", how="end") for end in ends) + 1
    return next_day.asfreq("M" if is_mixed else lead.start.freq) - 1
