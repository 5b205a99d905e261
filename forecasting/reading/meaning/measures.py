"""What each series measures. A heading is the best evidence; failing that, the figures and the other columns."""

import numpy as np

from forecasting.core.caching import remembered
from forecasting.reading.meaning.guess import Guess
from forecasting.reading.meaning.vocabulary import measure_in
from forecasting.series import Series
from forecasting.series.units import PERCENT, Kind, Unit

# Rules of thumb.
_LISTED_SHARE = (0.5, 1.01)  # of a total, that columns must come to if they are to be taken for its parts
_LIKE_SIZE = 10  # times larger or smaller
_MOST_TABLES = 10_000  # a column of whole numbers below this, headed only by a game, counts its tables or machines
_TINY_FIGURE, _TINY_SHARE = 1000, 1e-3  # figures below both, beside the largest series, are no amounts of money
_FEWEST_SERIALS = 30
_LEAST_PERCENT_HOLD = 0.4  # no game holds under 0.4%, so smaller figures are fractions whatever their heading


def with_measures(guesses: list[Guess], largest: float) -> list[Guess]:
    """Give each series its measure. `largest` is the size of the largest series among all the data."""
    guesses = [_from_headings(guess) for guess in guesses]
    takings = [guess for guess in guesses if guess.is_takings()]
    if not takings:
        return [guess if guess.is_told else _in_plain_file(guess, largest) for guess in guesses]
    like = _measure_of_list([guess for guess in guesses if not guess.is_told and guess.role == "plain"], takings)
    return [guess if guess.is_told else _beside_takings(guess, like) for guess in guesses]


def _from_headings(guess: Guess) -> Guess:
    """Take the measure from the innermost heading that names one. A title says nothing of a row of measures."""
    series = guess.series
    telling = guess.levels if guess.own_level == -1 else guess.levels[guess.own_level :]
    kind = next((said.kind for said in (guess.shared, *telling[::-1]) if said.kind), None)
    if any(level.derived for level in guess.levels):
        guess = guess.because("it is headed as a budget, an average or a comparison", role="derived")
    if series.unit.kind == "rate" and kind not in ("hold", "rate"):
        return guess.because("its cells are percentages", kind="rate", is_told=True)
    if kind == "hold" and np.nanmedian(series.values) > 100:
        return guess.because("it is headed hold, but is too large for a percentage", kind="win", is_told=True)
    kind = kind or (None if series.unit.kind == "win" else series.unit.kind)  # win is only the default of a unit
    if kind == "other":
        return guess.because("its heading says a deduction or other money", is_told=True)
    return guess.because(f"its heading says {kind}", kind=kind, is_told=True) if kind else guess


def has_small_figures(series: Series) -> bool:
    return bool(np.nanmax(series.values) * series.unit.scale < _TINY_FIGURE)


def _in_plain_file(guess: Guess, largest: float) -> Guess:
    """Guess a column's measure where no heading names a win or a volume. Columns of amounts are properties."""
    values = guess.series.values
    if guess.size < largest and len(values) >= _FEWEST_SERIALS and (np.diff(values) == 1).all():
        return guess.because("it counts up by one, as a serial number does")
    is_tiny = has_small_figures(guess.series) and guess.size < _TINY_SHARE * largest
    if is_tiny and np.nanmax(values) > 0:
        return guess.because("no heading names its measure, and it is too small to be money like the rest")
    if kind := _kind_in_titles(guess.titles):
        return guess.because(f"the title says {kind}", kind=kind)
    return guess.because("nothing names a measure, so its amounts are taken for win", kind="win")


@remembered(64)
def _kind_in_titles(titles: tuple[str, ...]) -> Kind | None:
    if "win" in map(measure_in, " ".join(titles).split()):
        return "win"
    return "volume" if "volume" in map(measure_in, titles) else None


def _measure_of_list(untold: list[Guess], takings: list[Guess]) -> Guess | None:
    """Return the one column whose measure the others share: the last of "A, B, Total win" or of "A, B, Win-River"."""
    if len(takings) != 1 or len(untold) < 2:
        return None
    (told,), sizes = takings, [guess.size for guess in untold]
    if told.says_total():
        least, most = (share * told.size for share in _LISTED_SHARE)
        return told if least <= sum(sizes) <= most else None
    is_alike = told.size / _LIKE_SIZE <= np.median(sizes) <= told.size * _LIKE_SIZE
    return told if told.levels[-1].name and is_alike else None


def _beside_takings(guess: Guess, like: Guess | None) -> Guess:
    if like:
        return guess.because(f"it is listed with “{like.series.name}”, and its size fits", kind=like.kind)
    values = np.nan_to_num(guess.series.values)
    if (
        any(said.game for said in (guess.shared, *guess.levels))
        and not (values % 1).any()
        and values.max() < _MOST_TABLES
    ):
        return guess.because("it is headed by a game, and holds small whole numbers", kind="count")
    return guess.because("its heading names no measure, unlike its neighbours'")


def unit_of(guess: Guess) -> Unit:
    """Return a series' unit. A hold in percent has % for its currency, and a hold in fractions has none."""
    unit = guess.series.unit
    if guess.kind != "hold":
        return _in_measure(unit, guess.kind)
    usual = np.nanmedian(guess.series.values)
    in_percent = unit.suffix or usual > 1 or (unit.share and usual >= _LEAST_PERCENT_HOLD)
    return unit.replace(kind="hold", currency=PERCENT if in_percent else "")


@remembered(64)
def _in_measure(unit: Unit, kind: Kind) -> Unit:
    return unit.replace(kind=kind)
