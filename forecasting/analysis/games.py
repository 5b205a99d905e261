"""Which series make up a budget sheet, going by their keys."""

from collections.abc import Sequence
from typing import NamedTuple

from forecasting.analysis.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.keys import is_within

MOST_GAMES = 30


class Game(NamedTuple):
    """The names of its series. Any two give the third."""

    title: str
    volume: str = ""
    hold: str = ""
    win: str = ""

    @property
    def key(self) -> str:
        return self.win or self.volume


class Floor(NamedTuple):
    games: tuple[Game, ...]
    wholes: tuple[tuple[str, ...], ...]  # each selection that is their total; the sheet agrees with the first
    left_out: tuple[str, ...]  # wins and volumes that could be counted twice

    @property
    def names(self) -> list[str]:
        """Of the series that are forecast."""
        own = [name for game in self.games for name in (game.volume, game.win) if name]
        return own + [names[0] for names in self.wholes[:1] if len(names) == 1]


def _pool(analysis: Analysis) -> list[Series]:
    """A property's series or, for a total of several, those that are selected."""
    catalogue, chosen = analysis.catalogue, [analysis.catalogue[name] for name in analysis.names]
    if chosen[0].frequency.per_year < 12:
        raise InputError(f"A budget sheet is by month, and these figures are {chosen[0].frequency.name}. Load months.")
    owners = {each.keys.property for each in chosen}
    found = catalogue.by_property[chosen[0].keys.property]
    if len(owners) > 1:
        partners = (catalogue.partner(name, kind) for name in analysis.names for kind in ("win", "volume"))
        found = [catalogue[name] for name in dict.fromkeys([*analysis.names, *partners]) if name]
    return [each for each in found if each.keys.role != "derived" and each.start.freq == chosen[0].start.freq]


def _one_a_game(found: Sequence[Series], chosen: Sequence[str]) -> list[Series]:
    """Of two that claim one game, such as gross and taxable win, the selected ones or else the first."""
    claims: dict[tuple[str, str], list[Series]] = {}
    for each in found:
        claims.setdefault((each.keys.property, each.keys.game), []).append(each)
    return [each for rivals in claims.values() for each in [it for it in rivals if it.name in chosen] or rivals[:1]]


def _holds(wider: Series, inner: Series) -> bool:
    return wider.keys.property == inner.keys.property and is_within(inner.keys.game, wider.keys.game)


def floor_of(analysis: Analysis) -> Floor:
    catalogue, pool = analysis.catalogue, _pool(analysis)
    wins, volumes = (
        _one_a_game([each for each in pool if each.unit.kind == kind], analysis.names) for kind in ("win", "volume")
    )
    parts = [each for each in wins if not any(_holds(each, other) for other in wins)]
    totals = [each for each in wins if each not in parts and all(_holds(each, part) for part in parts)]
    several = len({each.keys.property for each in pool}) > 1

    def title(series: Series) -> str:
        keys = series.keys
        words = " ".join(filter(None, [keys.property * several, keys.game]))
        return words[:1].upper() + words[1:] or keys.property or series.name

    def volume_of(win: Series) -> str:
        linked = (each.name for each in volumes if analysis.hold_source(each.name) == win.name)
        alike = (each.name for each in volumes if each.keys[:2] == win.keys[:2])
        return next(linked, "") or next(alike, "")

    def hold_series(series: Series) -> str:
        source = analysis.hold_source(series.name)
        return source if source and catalogue[source].unit.kind == "hold" else ""

    games = [Game(title(each), volume_of(each), hold_series(each), each.name) for each in parts]
    games += [
        Game(title(each), each.name, hold_series(each))
        for each in volumes
        if not any(game.volume == each.name for game in games)
        and not any(_holds(each, other) for other in (*wins, *volumes))
        and not any(_holds(win, each) or win.keys[:2] == each.keys[:2] for win in wins)
    ]
    if not games:
        raise InputError(
            f"A budget sheet needs win or volume, and {analysis.name} is neither. If it is, say so on Data."
        )
    if len(games) > MOST_GAMES:
        raise InputError(f"A budget sheet holds {MOST_GAMES} games or properties at most. Choose one property.")
    added = tuple(each.name for each in parts)
    wholes = [(each.name,) for each in totals[:1]] + [added] * (len(added) > 1)
    wholes.sort(key=lambda names: set(names) != set(analysis.names))
    used = {name for game in games for name in game[1:]} | {each.name for each in wins}
    used |= {each.name for each in pool if each.keys.role == "total"}
    unused = (each.name for each in pool if each.unit.kind in ("win", "volume") and each.name not in used)
    return Floor(tuple(games), tuple(wholes), tuple(unused))
