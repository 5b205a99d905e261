"""Picking what to work on by property and measure. Choosing replaces the selection, and only like series add."""

from collections import Counter
from contextlib import suppress

from forecasting.analysis.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.series import Series
from forecasting.series.totals import can_be_added, check_addable


def across_properties(analysis: Analysis, name: str) -> tuple[str, ...]:
    """A series and its like in every other property, without their totals. Empty if they make no such sum."""
    catalogue = analysis.catalogue
    peers = catalogue.peers(name)
    totals = set(catalogue.totals_among(peers))
    members = [catalogue[each] for each in peers if each not in totals]
    with suppress(InputError):
        if len({each.keys.property for each in members}) > 1:
            check_addable(members)
            return tuple(each.name for each in members)
    return ()


def is_every_property(analysis: Analysis) -> bool:
    return set(analysis.names) == set(across_properties(analysis, analysis.names[0]))


def _selecting(analysis: Analysis, names: tuple[str, ...]) -> Analysis:
    return analysis.replace(selection=() if set(names) == set(analysis.dataset.default) else names)


def with_property(analysis: Analysis, chosen: str | None) -> Analysis:
    """In the same measure and game, where it has them. None is all properties together."""
    catalogue, now = analysis.catalogue, analysis.catalogue[analysis.names[0]]
    if chosen is None:
        return _selecting(analysis, across_properties(analysis, now.name) or analysis.names)

    def likeness(each: Series) -> tuple[bool, ...]:
        kind = each.unit.kind
        return each.keys.role != "derived", kind == now.unit.kind, kind == "win", each.keys.game == now.keys.game

    return _selecting(analysis, (max(catalogue.by_property[chosen], key=likeness).name,))


def with_measure(analysis: Analysis, name: str) -> Analysis:
    """Another of the property's series; of all properties, if all were chosen and it can be added."""
    return _selecting(analysis, (is_every_property(analysis) and across_properties(analysis, name)) or (name,))


def addable(analysis: Analysis) -> list[str]:
    """What can join the first selected series, without counting anything twice."""
    catalogue, first = analysis.catalogue, analysis.names[0]
    if not can_be_added(catalogue[first]) or catalogue[first].keys.role == "derived":
        return []
    taken = {part for name in analysis.names for part in (name, *catalogue.contained_in(name))}
    others = (each.name for each in catalogue.alike(first) if each.name not in taken)
    return [name for name in others if taken.isdisjoint(catalogue.contained_in(name))]


def measure_titles(members: list[Series]) -> dict[str, str]:
    """For one property's series, win first: such as "Win, slots", or the name where keys do not tell them apart."""
    order = ("win", "volume", "hold", "tax", "count", "rate", "other")
    members = sorted(members, key=lambda each: (each.keys.role == "derived", order.index(each.unit.kind)))
    by_keys = {
        each.name: ", ".join(filter(None, (each.unit.kind.capitalize(), each.keys.game)))
        for each in members
        if each.keys.role != "derived" and each.unit.kind in order[:4]
    }
    uses = Counter(by_keys.values())
    short = {each.name: each.name.removeprefix(f"{each.keys.property} / ") for each in members}
    return {name: by_keys[name] if uses[by_keys.get(name, "")] == 1 else own for name, own in short.items()}
