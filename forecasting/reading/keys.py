"""Guesses each series' keys and measure, once, from its headings and from the other series of the file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from forecasting.reading import arithmetic
from forecasting.reading.headings import LEVELS, identity
from forecasting.reading.naming import grouped
from forecasting.reading.vocabulary import FOOTFALL, Said, measure_in, read_heading
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.keys import Keys, Role, is_within
from forecasting.series.units import Kind

_PAIRED = ("volume", "win", "hold")
_SUMMED = ("volume", "win", "tax", "count")
_WIDER_PLACE = re.compile(r"\b(county|state|market|region|overall)\b", re.I)
_HEADLINE = re.compile(r"\b(gross|ggr|win|coin|state)\b", re.I)
_GROSS = re.compile(r"\b(gross|ggr)\b", re.I)
# Rules of thumb.
_TIMES_GROSS = 4
_LISTED_SHARE = (0.5, 1.01)  # of a total, that columns must come to if they are to be taken for its parts
_MOST_TABLES = 10_000  # a column of whole numbers below this, headed only by a game, counts its tables or machines


class Context(NamedTuple):
    """What a file says of a series, besides its name."""

    heading: str = ""  # one that all the series of its table share
    titles: tuple[str, ...] = ()


@dataclass(eq=False)
class _Guess:
    series: Series
    levels: list[Said]  # of its name
    titles: tuple[str, ...]
    told: Kind | None  # by a heading or a cell format
    game: str
    implied_game: str
    says_total: bool
    role: Role
    kind: Kind = "other"
    property: str = ""
    group: str = ""


def with_keys(dataset: Dataset, contexts: Mapping[str, Context] | None = None) -> Dataset:
    """Also with the parts of its totals, unless it declares them, and with its main series as the default."""
    if not dataset:
        return dataset
    read, contexts = cache(read_heading), contexts or {}
    levels = _with_whole_brands({text: read(text) for name in dataset for text in name.split(LEVELS)})
    guesses = []
    for series in dataset.series:
        heading, titles = contexts.get(series.name, Context())
        own = [levels[text] for text in series.name.split(LEVELS)]
        guesses.append(_from_headings(series, own, read(heading), titles))
    _settle_measures(guesses)
    _settle_properties(guesses)
    _find_misnamed_volumes(guesses)
    _settle_games([each for each in guesses if each.kind in _PAIRED])
    parts = dict(dataset.parts)
    for alike in grouped((each for each in guesses if each.kind in _SUMMED), _measure):
        _mark_derived(alike)
        plain = [each for each in alike if each.role == "plain"]
        parts |= {} if dataset.parts else _sums(plain)
        _mark_totals(plain, parts)
    in_measure = cache(lambda unit, kind: unit.replace(kind=kind))
    keyed = tuple(
        replace(
            each.series,
            unit=in_measure(each.series.unit, each.kind),
            keys=Keys(each.property, each.game, each.group, each.role),
        )
        for each in guesses
    )
    return replace(dataset, series=keyed, parts=tuple(parts.items()), default=dataset.default or _main(guesses))


def with_keys_in_place(dataset: Dataset) -> Dataset:
    """From its names alone, and opening on the series that it did."""
    return replace(with_keys(dataset), default=dataset.default)


def _measure(guess: _Guess) -> tuple[str, str]:
    return guess.kind, guess.series.start.freqstr


def _size(guess: _Guess) -> float:
    series = guess.series
    return float(np.nansum(series.values[-series.frequency.per_year :])) * series.unit.scale


def _with_whole_brands(levels: dict[str, Said]) -> dict[str, Said]:
    """Among plain names, "Rush Street Interactive" is a name too, unless there is another "Rush Street"."""
    uses = Counter(identity(each.name) for each in levels.values() if each.name)
    names = {text: each for text, each in levels.items() if each.name and not (each.kind or each.total or each.derived)}
    with_game = [text for text, each in names.items() if each.game]
    if 2 * len(with_game) >= len(names):
        return levels
    return levels | {text: Said(name=text) for text in with_game if uses[identity(names[text].name)] == 1}


def _from_headings(series: Series, levels: list[Said], heading: Said, titles: tuple[str, ...]) -> _Guess:
    """The innermost heading that says something stands. A unit's "win" says nothing, as it is the default."""
    inward = [heading, *levels[::-1]]
    told = next((each.kind for each in inward if each.kind), None)
    if (series.unit.kind == "rate" and told != "hold") or (not told and series.unit.kind != "win"):
        told = series.unit.kind
    if told == "hold" and np.nanmedian(series.values) > 100:  # some houses call their win the hold
        told = "win"
    return _Guess(
        series,
        levels,
        titles,
        told,
        game=next((each.game for each in inward if each.game), ""),
        implied_game=next((each.implied_game for each in inward if each.implied_game), ""),
        says_total=any(each.total for each in levels),
        role="derived" if any(each.derived for each in levels) else "plain",
    )


def _is_takings(guess: _Guess) -> bool:
    return guess.kind in ("volume", "win") and guess.game not in FOOTFALL and guess.role != "derived"


def _settle_measures(guesses: list[_Guess]) -> None:
    """Columns that name no measure are the properties of a plain file. Beside a win or a volume, they are unknown."""
    for each in guesses:
        each.kind = each.told or "other"
    untold, takings = [each for each in guesses if not each.told], list(filter(_is_takings, guesses))
    shared = _kind_of_parts(untold, takings)
    in_titles = cache(_kind_in_titles)
    for each in untold:
        if not takings:
            each.kind = in_titles(each.titles)
        elif shared:
            each.kind = shared
        elif each.game and np.all(np.nan_to_num(values := each.series.values) % 1 == 0):
            each.kind = "count" if np.nanmax(values) < _MOST_TABLES else "other"


def _kind_in_titles(titles: tuple[str, ...]) -> Kind:
    says_win = "win" in map(measure_in, " ".join(titles).split())
    return "volume" if "volume" in map(measure_in, titles) and not says_win else "win"


def _kind_of_parts(untold: list[_Guess], takings: list[_Guess]) -> Kind | None:
    """In "A, B, Total win", A and B are win."""
    parts = [each for each in untold if each.role == "plain"]
    if len(takings) != 1 or not takings[0].says_total or len(parts) < 2:
        return None
    least, most = (share * _size(takings[0]) for share in _LISTED_SHARE)
    return takings[0].kind if least <= sum(map(_size, parts)) <= most else None


def _settle_properties(guesses: list[_Guess]) -> None:
    owners = {each: _owners(each) for each in guesses}
    extras = {each: next((level.name for level in each.levels[::-1] if level.kind), "") for each in guesses}
    # What stands beside the measure for several owners is a qualifier, as in "Borgata / Cage win".
    uses = Counter(extra for extra, _ in {(extras[each], owners[each]) for each in guesses})
    takings = [each for each in guesses if each.kind in ("volume", "win") and each.game not in FOOTFALL]
    known = {extras[each] for each in takings or guesses if each.kind != "other"}
    for each in guesses:
        extra = extras[each]
        is_name = extra in known and (not owners[each] or uses[extra] == 1)
        owners[each] += (extra,) if extra and is_name else ()
    shared = set.intersection(*(set(path) for path in owners.values()))  # such as a report's title
    owners = {each: tuple(name for name in path if name not in shared) or path for each, path in owners.items()}
    # An inner name that recurs is a game, as in "Borgata / Web". One that does not has a group: "North / Borgata".
    paths = set(owners.values())
    inner = Counter(path[-1] for path in paths if path)
    nested = len({path[0] for path in paths if len(path) == 2}) > 1
    spellings: dict[str, str] = {}
    for each, path in owners.items():
        if nested and len(path) == 2 and inner[path[1]] == 1:
            each.group, path = path[0], path[1:]
        elif len(path) > 1 and inner[path[-1]] > 1:
            each.game, path = f"{path[-1].casefold()} {each.game}".strip(), path[:-1]
        name = LEVELS.join(path)
        each.property = spellings.setdefault(identity(name), name)
    if len(only := {each.property for each in takings if each.role == "plain"}) == 1:
        for each in guesses:
            each.property = each.property or next(iter(only))


def _owners(guess: _Guess) -> tuple[str, ...]:
    """The levels of a name that are only names. An unknown column's own heading is none."""
    levels = guess.levels[:-1] if guess.kind == "other" and not guess.told else guess.levels
    names = tuple(level.name for level in levels if level.name and not level.kind)
    texts = zip(guess.series.name.split(LEVELS), levels, strict=False)
    return names or tuple(text for text, level in texts if level.is_only_total)[:1]


def _find_misnamed_volumes(guesses: list[_Guess]) -> None:
    """Some states call what is wagered "revenue". No win is several times its own gross win."""
    wins = (each for each in guesses if each.told == "win" and each.role == "plain")
    for rivals in grouped(wins, lambda each: (each.property, each.game, each.series.start.freqstr)):
        if len(rivals) > 1 and (gross := [_size(each) for each in rivals if _GROSS.search(each.series.name)]):
            for each in rivals:
                each.kind = "volume" if _size(each) > _TIMES_GROSS * max(gross) > 0 else "win"


def _settle_games(guesses: list[_Guess]) -> None:
    """Of volume, win and hold, so that "Coin-in" meets "Slot win", and "Win" meets "Slot coin-in"."""
    named = {each.game for each in guesses} - {"", *FOOTFALL}
    if named or len({each.implied_game for each in guesses} - {""}) > 1:
        machines = "VLTs" if "VLTs" in named and "slots" not in named else "slots"
        for each in guesses:
            each.game = each.game or (machines if each.implied_game == "slots" else each.implied_game)
    for own in grouped(guesses, lambda each: each.property):
        if len(games := {each.game for each in own} - {"", *FOOTFALL}) == 1:
            has_game = {each.kind for each in own if each.game in games}
            for each in own:
                if each.told and not (each.game or each.levels[-1].total or each.kind in has_game):
                    each.game = next(iter(games))


def _mark_derived(alike: list[_Guess]) -> None:
    """Of one measure. Where a property and game have it twice, such as gross and net, one stands for them."""
    derived = set(arithmetic.copies_of_last_year([each.series for each in alike]))
    plain = [each for each in alike if each.role == "plain" and each.series.name not in derived]
    columns = [each.series for each in plain if not each.says_total]
    if len(columns) > 2 and arithmetic.ends_with_average(columns):
        derived.add(columns[-1].name)
    told = (each for each in plain if each.told and each.kind != "count" and each.series.name not in derived)
    for rivals in grouped(told, lambda each: (each.property, each.game)):
        if len(rivals) > 1:
            main = max(rivals, key=_standing)
            derived |= {each.series.name for each in rivals if each is not main}
    for each in alike:
        each.role = "derived" if each.series.name in derived else each.role


def _standing(guess: _Guess) -> tuple[object, ...]:
    return guess.series.end, guess.levels[-1].total, bool(_HEADLINE.search(guess.series.name)), _size(guess)


def _sums(alike: list[_Guess]) -> dict[str, tuple[str, ...]]:
    pools = grouped(alike, lambda each: each.game)
    if len(pools) > 1 and len(alike) <= arithmetic.MOST_TO_SEARCH:
        pools.insert(0, alike)
    named = {each.series.name: each for each in alike}
    found = (pair for pool in pools if len(pool) > 2 for pair in arithmetic.sums([each.series for each in pool]))
    return {name: parts for name, parts in found if _could_hold(named[name], [named[part] for part in parts])}


def _could_hold(whole: _Guess, parts: list[_Guess]) -> bool:
    """Unless it is called a total, a game holds no other game, and figures that never move add up only by chance."""
    values = whole.series.values
    is_its_game = all(not each.game or each.game == whole.game or is_within(each.game, whole.game) for each in parts)
    return whole.says_total or (is_its_game and bool(np.nanmin(values) < np.nanmax(values)))


def _mark_totals(alike: list[_Guess], parts: Mapping[str, Sequence[str]]) -> None:
    """A total need not add up, since it may hold more than the file lists."""
    games = Counter(each.property for each in alike if each.game and each.game not in FOOTFALL)
    several = len({each.property for each in alike} - {""}) > 1
    totals = (each for each in alike if each.says_total)
    wholes = {each for each in totals if (read_heading(each.property).is_only_total if each.property else several)}
    channels = Counter((each.property, each.game.partition(" ")[2]) for each in alike if " " in each.game)
    for each in alike:
        of_games = (channels[each.property, each.game] if each.game else games[each.property]) > 1
        if each.series.name in parts or of_games or (each in wholes and len(alike) - len(wholes) > 1):
            each.role = "total"
    for pool in grouped(alike, lambda each: each.game):
        if len(pool) > 1 and _holds_the_rest(largest := max(pool, key=_size), pool):
            largest.role = "total"


def _holds_the_rest(largest: _Guess, pool: list[_Guess]) -> bool:
    rest = [each for each in pool if each is not largest and each.role == "plain"]
    if largest.says_total:
        return 2 * sum(each.says_total for each in rest) < len(rest)
    if not _WIDER_PLACE.search(largest.property) or any(_WIDER_PLACE.search(each.property) for each in rest):
        return False
    rows = arithmetic.recent([each.series for each in (largest, *rest)])
    return bool(len(rest) > 1 and rows.size and np.all(rows[0] >= rows[1:].sum(axis=0)))


def _main(guesses: list[_Guess]) -> tuple[str, ...]:
    """The largest current win, of all games if there is one, or else volume. In a plain file, the first will do."""
    for kind in ("win", "volume"):
        if found := [each for each in guesses if each.kind == kind and each.role != "derived"]:
            if not any(each.told or each.role == "total" for each in found):
                return (found[0].series.name,)
            years = {each: each.series.end.year for each in found}
            year_ago = max(years.values()) - 1
            main = max(found, key=lambda each: (years[each] >= year_ago, not each.game, _size(each)))
            return (main.series.name,)
    return ()
