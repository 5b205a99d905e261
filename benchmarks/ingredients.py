"""What each ingredient of the default forecast contributes: how much the error grows when it is left out.

It uses the design half of the ten markets, which are not in the repository: set FLOORCAST_MARKETS to their folder.
"""

from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks.command import few, parser
from benchmarks.common import competition, over, report
from benchmarks.markets import DESIGN, geometric_mean, model_score, tasks
from forecasting import Combination
from forecasting.core.caching import clear_caches
from forecasting.structural.model import dated, design, fit, learning, shocks
from forecasting.structural.model.terms import MARKET, OPENING, Part
from tests.support.accuracy import mase

GROUPS = {
    "Monthly casinos": ("new-york", "atlantic-city", "nevada", "small-venues"),
    "Sports": ("sports-monthly", "sports-weekly"),
    "Days": ("casino-8-weeks", "casino-year", "lottery-8-weeks", "lottery-year"),
}
_terms, _log_odds = design._terms, shocks._log_odds
_NEVER = 500.0  # log odds


def without_terms(unwanted, **others):
    return patch.multiple(
        design, _terms=lambda *given: [term for term in _terms(*given) if not unwanted(term)], **others
    )


def without_slope(*given):
    start, slope, *rest = _terms(*given)
    return [start, slope._replace(deviation=1e-9), *rest]


def without_shock(kind):
    penalty = np.where(np.arange(3) == kind, _NEVER, 0)
    return patch.object(shocks, "_log_odds", lambda per_year: _log_odds(per_year) - penalty)


LEFT_OUT = {
    "The slope": lambda: patch.object(design, "_terms", without_slope),
    "Passing swings": lambda: without_terms(lambda term: term.part == Part.SWINGS),
    "The opening ramp": lambda: without_terms(lambda term: term.name == OPENING),
    "The time of year": lambda: without_terms(lambda term: term.part == Part.YEAR),
    "Seasons borrowed from its like": lambda: without_terms(lambda term: term.name == MARKET),
    "The calendar": lambda: without_terms(
        lambda term: term.part == Part.CALENDAR, _standing_dates=lambda *_: dated.StandingDates()
    ),
    "One-offs": lambda: without_shock(shocks.ONE_OFF),
    "Level shifts": lambda: without_shock(shocks.SHIFT),
    "Depressed stretches": lambda: patch.object(learning, "depressed_stretches", lambda *_: []),
    "Volume times hold": lambda: patch.object(fit.Hold, "of", lambda _: None),
}


def error(ingredient, is_market, series, actual):
    clear_caches()
    model = Combination(members=[member for member in Combination().members if member.title != ingredient])
    with LEFT_OUT.get(ingredient, nullcontext)():
        if is_market:
            return model_score(model, series, actual, ranges=False).error
        return mase(series, actual, model.fit(series).forecast(len(actual)).point)


def main():
    sets = {name: few(of_set, 1) for name, of_set in tasks(DESIGN).items()}
    groups = GROUPS | {"M1, M3 and Tourism": ("M1", "M3", "Tourism")}
    sets |= {name: few(competition(name)[::12], 1) for name in ("M1", "M3", "Tourism")}

    def errors(ingredient):
        by_set = {
            name: over(of_set, partial(error, ingredient, name in tasks())).mean() for name, of_set in sets.items()
        }
        return np.array([geometric_mean(by_set[name] for name in names) for names in groups.values()])

    whole, ingredients = errors(None), few([*LEFT_OUT, *(member.title for member in Combination().members)])
    report(
        ["Left out", *groups],
        [(name, *(f"{growth:+.1%}" for growth in errors(name) / whole - 1)) for name in ingredients],
    )


if __name__ == "__main__":
    parser(__doc__).parse_args()
    main()
