"""Whose figures each series holds, by its headings: the property, its group and the game."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from forecasting.reading.layout.naming import grouped
from forecasting.reading.meaning.guess import Guess, texts_by_level
from forecasting.reading.meaning.headings import LEVELS, identity
from forecasting.reading.meaning.vocabulary import CHANNELS, FOOTFALL, Said, read_heading

PAIRED = ("volume", "win", "hold")
_SPORTS = re.compile(r"\bsports (betting|wagering)", re.I)
_MOST_PROPERTIES = 500  # whose names are compared, to bound the time
_GAME_SHARE = 0.1  # a rule of thumb: of a level's headings, those that must be plain games for all to be games


def with_owners(guesses: list[Guess]) -> list[Guess]:
    levels = {
        len(alike[0].levels): _level_of_games(alike) for alike in grouped(guesses, lambda guess: len(guess.levels))
    }
    with_games = _with_sports([_with_game(guess, levels[len(guess.levels)]) for guess in guesses])
    return _with_full_names(_with_properties(with_games))


def _with_sports(guesses: list[Guess]) -> list[Guess]:
    """Take the game from a table's title, in a report that has both casinos and sports betting."""
    titled = {titles: any(map(_SPORTS.search, titles)) for titles in {guess.titles for guess in guesses}}
    if not any(guess.game in ("casino", "slots", "tables") and not titled[guess.titles] for guess in guesses):
        return guesses
    return [
        guess.because("its table's title names the game", game=f"{guess.game} sports".strip())
        if titled[guess.titles] and guess.game in ("", *CHANNELS)
        else guess
        for guess in guesses
    ]


def _level_of_games(guesses: list[Guess]) -> int | None:
    """Find an outer level that lists games, such as "Blackjack, House tables", where an inner one has names."""
    by_level = texts_by_level([guess.series.name.split(LEVELS) for guess in guesses])
    said = {level: list(map(read_heading, texts)) for level, texts in by_level.items() if len(by_level) > 1}
    named = [level for level, headings in said.items() if any(map(_is_name, headings))]
    for level, headings in said.items():
        games = sum(bool(heading.game and not heading.kind and not heading.name) for heading in headings)
        if games >= _GAME_SHARE * len(headings) and level < max(named, default=level) and level != guesses[0].own_level:
            return level
    return None


def _is_name(said: Said) -> bool:
    return bool(said.name and not said.kind and not said.game)


def _with_game(guess: Guess, level: int | None) -> Guess:
    """Take the game from the innermost heading that names one. A heading at the level of games narrows it."""
    game = next((said.game for said in (guess.shared, *guess.levels[::-1]) if said.game), "")
    if level is None or (outer := guess.levels[level]).kind or outer.total:
        return replace(guess, game=game) if game else guess
    words = f"{outer.name.casefold()} {outer.game}".split()
    narrowed = " ".join([*(word for word in words if word not in game.split()), *game.split()])
    levels = list(guess.levels)
    levels[level] = outer._replace(name="")
    return replace(guess, game=narrowed, levels=tuple(levels))


def _with_properties(guesses: list[Guess]) -> list[Guess]:
    paths = _paths(guesses)
    # An inner name that recurs is a game, as in "Borgata / Web". One that does not has a group: "North / Borgata".
    inner = Counter(path[-1] for path in set(paths) if path)
    is_nested = len({path[0] for path in paths if len(path) == 2}) > 1
    spellings: dict[str, str] = {}
    owned = []
    for guess, path in zip(guesses, paths, strict=True):
        group, game = "", guess.game
        if is_nested and len(path) == 2 and inner[path[1]] == 1:
            group, path = path[0], path[1:]
        elif len(path) > 1 and inner[path[-1]] > 1:
            game, path = f"{path[-1].casefold()} {game}".strip(), path[:-1]
        name = spellings.setdefault(identity(LEVELS.join(path)), LEVELS.join(path))
        owned.append(
            guess.because("its headings name the property", property=name, game=game, group=group) if name else guess
        )
    only = {guess.property for guess in owned if guess.is_takings()}
    if len(only) != 1 or not (name := only.pop()):
        return owned
    return [
        guess if guess.property else guess.because("the file is about one property", property=name) for guess in owned
    ]


def _with_full_names(guesses: list[Guess]) -> list[Guess]:
    """Join "Bally's KC" in one table to "Bally's Kansas City" in another, where other properties are in both."""
    measures = defaultdict[str, set[tuple[str, str]]](set)
    for guess in guesses:
        if guess.property and guess.kind in ("volume", "win", "tax"):
            measures[guess.property].add((guess.kind, guess.game))
    full = {}
    for short, its in measures.items() if len(measures) <= _MOST_PROPERTIES else ():
        longer = [name for name in measures if its.isdisjoint(measures[name]) and _abbreviates(short, name)]
        if len(longer) == 1 and sum(its | measures[longer[0]] <= others for others in measures.values()) > 1:
            full[short] = longer[0]
    return [
        guess.because(f"“{guess.property}” is short for its name in the other tables", property=full[guess.property])
        if guess.property in full
        else guess
        for guess in guesses
    ]


def _abbreviates(short: str, name: str) -> bool:
    """Whether it is the name's first words, alone or with the initials of the rest."""
    words = re.findall(r"\w+", name.casefold())
    initials = [word[0] for word in words]
    forms = ((words[:count], words[:count] + initials[count:]) for count in range(1, len(words)))
    written = "".join(re.findall(r"\w+", short.casefold()))
    return any(written == "".join(form) for pair in forms for form in pair)


def _paths(guesses: list[Guess]) -> list[tuple[str, ...]]:
    """List the names in each series' headings, outermost first, without any that all share, such as a title."""
    owners = list(map(_names, guesses))
    # What stands beside the measure for several owners is a qualifier, as in "Borgata / Cage win".
    extras = [next((said.name for said in guess.levels[::-1] if said.kind), "") for guess in guesses]
    uses = Counter(extra for extra, _ in set(zip(extras, owners, strict=True)))
    of_takings = {extra for extra, guess in zip(extras, guesses, strict=True) if guess.is_takings()}
    known = of_takings or {extra for extra, guess in zip(extras, guesses, strict=True) if guess.kind != "other"}
    paths = [
        (*names, extra) if extra and extra in known and (not names or uses[extra] == 1) else names
        for names, extra in zip(owners, extras, strict=True)
    ]
    shared = set.intersection(*map(set, paths))
    return [tuple(name for name in path if name not in shared) or path for path in paths]


def _names(guess: Guess) -> tuple[str, ...]:
    """Return the levels of a name that are only names. An unknown column's own heading is none."""
    levels = list(zip(guess.series.name.split(LEVELS), guess.levels, strict=True))
    if not guess.is_told and (guess.kind == "other" or guess.own_level != -1):
        del levels[guess.own_level]
    names = tuple(said.name for _, said in levels if said.name and not said.kind)
    return names or tuple(text for text, said in levels if said.is_only_total)[:1]


def with_implied_games(guesses: list[Guess]) -> list[Guess]:
    """Give volume, win and hold the games that let "Coin-in" meet "Slot win", and "Win" meet "Slot coin-in"."""
    paired = [guess for guess in guesses if guess.kind in PAIRED]
    named = {guess.game for guess in paired} - {"", *FOOTFALL}
    implied = {guess: _implied_game(guess, named) for guess in paired}
    if not named and len(set(implied.values()) - {""}) < 2:
        return guesses
    games = {guess: guess.game or implied[guess] for guess in paired}
    for siblings in grouped(paired, lambda guess: guess.property):
        if len(only := {games[guess] for guess in siblings} - {"", *FOOTFALL}) == 1:
            has_game = {guess.kind for guess in siblings if games[guess] in only}
            lacking = (guess for guess in siblings if guess.is_told and not games[guess] and guess.kind not in has_game)
            games |= dict.fromkeys((guess for guess in lacking if not guess.levels[-1].total), only.pop())
    return [
        guess.because("the headings imply its game", game=games[guess])
        if games.get(guess, guess.game) != guess.game
        else guess
        for guess in guesses
    ]


def _implied_game(guess: Guess, named: set[str]) -> str:
    game = next((said.implied_game for said in (guess.shared, *guess.levels[::-1]) if said.implied_game), "")
    return "VLTs" if game == "slots" and "VLTs" in named and "slots" not in named else game


def is_off_the_floor(game: str) -> bool:
    """Whether a casino's plain "win" may well leave the game out."""
    return not {"sports", *CHANNELS}.isdisjoint(game.split())
