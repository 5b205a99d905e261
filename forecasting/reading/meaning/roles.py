"""Which series hold or repeat others, and so must stay out of a sum. The figures must bear a name out."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from forecasting.reading.layout.naming import grouped
from forecasting.reading.meaning import arithmetic
from forecasting.reading.meaning.guess import Guess
from forecasting.reading.meaning.owners import PAIRED, is_off_the_floor
from forecasting.reading.meaning.vocabulary import FOOTFALL, read_heading
from forecasting.series.keys import is_within

Parts = dict[str, tuple[str, ...]]
Findings = Iterator[tuple[Guess, str]]  # with the reason

_SUMMED = ("volume", "win", "tax", "count")
_WIDER_PLACE = re.compile(r"\b(county|state|market|region|overall)\b", re.I)
_HEADLINE = re.compile(r"\b(gross|ggr|win|coin|state)\b", re.I)
_NEARLY = 0.9  # a rule of thumb: a total may be net of something that its parts are not


def with_roles(guesses: list[Guess], declared: Parts) -> tuple[list[Guess], Parts]:
    """Give each series its role, and return the totals' parts too: those `declared`, or else what the figures show."""
    parts, found = dict(declared), dict[Guess, Guess]()
    summed = (guess for guess in guesses if guess.kind in _SUMMED)
    for alike in grouped(summed, lambda guess: (guess.kind, guess.series.start.freqstr)):
        derived = dict(_derived(alike))
        plain = [guess for guess in alike if guess.role == "plain" and guess not in derived]
        if not declared:
            parts |= _sums(plain)
        found |= {guess: guess.because(reason, role="derived") for guess, reason in derived.items()}
        found |= {guess: guess.because(reason, role="total") for guess, reason in _totals(plain, parts)}
    return _with_casino_game([found.get(guess, guess) for guess in guesses]), parts


def _derived(alike: list[Guess]) -> Findings:
    copies = set(arithmetic.copies_of_last_year([guess.series for guess in alike]))
    plain = [guess for guess in alike if guess.role == "plain"]
    repeats = {guess: "it repeats another's figures of a year before" for guess in plain if guess.series.name in copies}
    columns = [guess for guess in plain if guess not in repeats and not guess.says_total()]
    if len(columns) > 2 and arithmetic.ends_with_average([guess.series for guess in columns]):
        repeats[columns[-1]] = "it is the average of the others"
    yield from repeats.items()
    told = (guess for guess in plain if guess.is_told and guess.kind != "count" and guess not in repeats)
    pools = grouped(told, lambda guess: (guess.property, guess.game))
    by_game = {(pool[0].property, pool[0].game): pool for pool in pools}
    for (owner, game), rivals in by_game.items():
        # Each denomination's or table game's figures are a detail, while each channel's are taxed by themselves.
        wider = by_game.get((owner, game.rpartition(" ")[2])) if " " in game and not is_off_the_floor(game) else None
        main = max(wider, key=_standing) if wider else max(rivals, key=_standing) if len(rivals) > 1 else rivals[0]
        reason = f"“{main.series.name}” is counted for the same property and game"
        yield from ((guess, reason) for guess in rivals if guess is not main)


def _standing(guess: Guess) -> tuple[object, ...]:
    """Rank the series that give one property's game the same measure, such as gross and net. The highest counts."""
    is_headline = bool(_HEADLINE.search(guess.series.name))
    return guess.series.end, guess.is_taxed, guess.levels[-1].total, is_headline, guess.size


def _sums(alike: list[Guess]) -> Parts:
    """Find totals and their parts among each property's series, all of them, and each game's. The last found stands."""
    by_game, by_property = grouped(alike, lambda guess: guess.game), grouped(alike, lambda guess: guess.property)
    pools = by_game
    if len(by_game) > 1:
        pools = [*(by_property if len(alike) > arithmetic.MOST_TO_SEARCH else [alike]), *by_game]
    named = {guess.series.name: guess for guess in alike}
    called_totals = {name for name, guess in named.items() if guess.says_total()}
    searched = ([guess.series for guess in pool] for pool in pools if len(pool) > 2)
    found = (pair for members in searched for pair in arithmetic.sums(members, called_totals))
    return {name: parts for name, parts in found if _could_hold(named[name], [named[part] for part in parts])}


def _could_hold(whole: Guess, parts: list[Guess]) -> bool:
    """Whether a sum is believable. Unless called a total, a game holds no other, and flat figures prove nothing."""
    values = whole.series.values
    is_its_game = all(not part.game or part.game == whole.game or is_within(part.game, whole.game) for part in parts)
    return whole.says_total() or (is_its_game and bool(np.nanmin(values) < np.nanmax(values)))


def _totals(alike: list[Guess], parts: Mapping[str, Sequence[str]]) -> Findings:
    """Find the totals, by the strongest evidence. One need not add up, as it may hold more than the file lists."""
    found = {
        guess: f"it is the sum of {len(parts[name])} others" for guess in alike if (name := guess.series.name) in parts
    }
    for siblings in grouped(alike, lambda guess: guess.property):
        games = [guess for guess in siblings if guess.game and guess.game not in FOOTFALL]
        for guess in siblings if games else ():
            within = [part for part in games if is_within(part.game, guess.game) and part not in found]
            if within and _holds_games(guess, within):
                found.setdefault(guess, "it is at least the sum of its property's games")
    several = len({guess.property for guess in alike} - {""}) > 1
    called = [guess for guess in alike if guess.says_total()]
    wholes = [guess for guess in called if (read_heading(guess.property).is_only_total if guess.property else several)]
    if len(alike) - len(wholes) > 1:
        found = dict.fromkeys(wholes, "it is headed as the total of the properties listed") | found
    for pool in grouped(alike, lambda guess: guess.game):
        largest = max(pool, key=lambda guess: guess.size)
        if len(pool) > 1 and _holds_the_rest(
            largest, [guess for guess in pool if guess is not largest and guess not in found]
        ):
            found.setdefault(largest, "it is headed as a total or a wider place, and is the largest")
    yield from found.items()


def _holds_games(whole: Guess, games: list[Guess]) -> bool:
    """Whether a win holds the games: slots if it is large enough, but sports only if they come close to it."""
    if whole.says_total():
        return True
    widest = [part for part in games if not any(is_within(part.game, other.game) for other in games)]
    total, *others = arithmetic.recent([guess.series for guess in (whole, *widest)])
    listed = np.sum(others, axis=0)[total != 0]
    total = total[total != 0]
    if not len(total) or np.mean(total >= _NEARLY * listed) < _NEARLY:
        return False
    is_close = np.mean(listed >= _NEARLY * total) >= _NEARLY
    return bool(is_close or whole.game or not all(is_off_the_floor(part.game) for part in games))


def _holds_the_rest(largest: Guess, rest: list[Guess]) -> bool:
    if largest.says_total():
        return 2 * sum(guess.says_total() for guess in rest) < len(rest)
    if not _WIDER_PLACE.search(largest.property) or any(_WIDER_PLACE.search(guess.property) for guess in rest):
        return False
    rows = arithmetic.recent([guess.series for guess in (largest, *rest)])
    return bool(len(rest) > 1 and rows.size and np.all(rows[0] >= rows[1:].sum(axis=0)))


def _with_casino_game(guesses: list[Guess]) -> list[Guess]:
    """Key a win of no game that does not hold its property's games as the casino's own, or else as a net figure."""
    wins = [guess for guess in guesses if guess.kind == "win" and guess.role == "plain" and guess.is_told]
    by_game = [guess for guess in wins if guess.game]
    beside = {guess.property for guess in by_game} & {guess.property for guess in wins if not guess.game}
    with_floor = {guess.property for guess in by_game if not is_off_the_floor(guess.game)}

    def settled(guess: Guess) -> Guess:
        if guess.property not in beside or guess.game or guess.role != "plain" or guess.kind not in PAIRED:
            return guess
        if guess.property not in with_floor:
            return guess.because("it does not hold the games beside it", game="casino")
        return guess.because("it is less than the games beside it", role="derived") if guess.kind == "win" else guess

    return list(map(settled, guesses))
