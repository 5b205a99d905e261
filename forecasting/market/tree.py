"""The market as a tree to pick from: its totals, and then each property with its series."""

from collections import Counter
from collections.abc import Iterator

from forecasting.market.market import Market
from forecasting.market.totals import Subject, Total
from forecasting.series import Series
from forecasting.series.context import index_by
from forecasting.series.totals import can_be_added

_ORDER = ("win", "volume", "hold", "tax", "count", "rate", "other")


def _questions(market: Market, owner: Total) -> Iterator[Total]:
    """Return the totals within all properties, a group or a property: its win, and each game's win and volume."""
    sources = [source for source in market.register.sources.values() if owner.matches(source.keys)]
    yield owner
    for game in dict.fromkeys(source.keys.game for source in sources):
        yield owner.replace(game=game) if game else owner
        yield owner.replace(game=game, measure="volume")  # coin-in and drop make no sum
        counts = [source for source in sources if source.measure == "count" and source.keys.game == game]
        if len({source.keys.property for source in counts}) == len(counts):  # nor do a property's assorted counts
            yield owner.replace(game=game, measure="count")


def totals_within(market: Market, owner: Total) -> list[Total]:
    """List an owner's totals that add up several series, each set of series once."""
    found: dict[tuple[str, ...], Total] = {}
    for question in dict.fromkeys(_questions(market, owner)):
        if len(names := market.names_in(question)) > 1:
            found.setdefault(names, question)
    return list(found.values())


def groups_of(market: Market) -> list[str]:
    return list(dict.fromkeys(source.keys.group for source in market.register.sources.values() if source.keys.group))


def totals_across(market: Market) -> list[Total]:
    """Return the totals of all properties, and then those of each group."""
    if not market.has_several_properties(list(market.register.sources.values())):
        return []
    owners = [market.whole, *(market.whole.replace(group=group) for group in groups_of(market))]
    return [total for owner in owners for total in totals_within(market, owner)]


def _of_property(market: Market, owner: str, members: list[Series]) -> Iterator[tuple[Subject, str]]:
    """Yield a property's total of games, unless the file has that, and then its series, win first."""
    whole, columns = market.whole.replace(property=owner), market.register.columns
    own_columns = [series.name for series in members if series.name in columns]
    if len(members) > 1 and len(market.names_in(whole)) > 1 and not market.aliases(whole, own_columns):
        yield whole, "All games"
    members = sorted(members, key=lambda series: (series.keys.role == "derived", _ORDER.index(series.unit.kind)))
    by_keys = {
        series.name: ", ".join(filter(None, (series.unit.kind.capitalize(), series.keys.game)))
        for series in members
        if series.keys.role != "derived" and series.unit.kind in _ORDER[:4]
    }
    uses = Counter(by_keys.values())
    for series in members:
        title = by_keys.get(series.name, "")
        yield series.name, title if uses[title] == 1 else series.name.removeprefix(f"{owner} / ")


def choices(market: Market) -> dict[Subject, str]:
    """Return everything that can be put in view, with its title."""
    found: dict[Subject, str] = {total: market.title_of(total, plain=True) for total in totals_across(market)}
    properties = index_by(market.catalogue.dataset.series, lambda series: series.keys.property)
    for owner, members in properties.items():
        for subject, title in _of_property(market, owner, members):
            if len(members) == 1 and isinstance(subject, str):
                found[subject] = subject
            else:
                found[subject] = f"{owner}: {title}" if owner and len(properties) > 1 else title
    return found


def addable_to(market: Market, subject: Subject) -> list[str]:
    """Return the series that can join a subject without anything being counted twice."""
    lead, taken = market.lead(subject), set(market.names_in(subject))
    if not can_be_added(lead) or lead.keys.role == "derived":
        return []
    return [series.name for series in market.catalogue.alike(lead) if taken.isdisjoint(market.names_in(series.name))]
