"""The sum of several series."""

from collections.abc import Iterable, Sequence

import numpy as np

from forecasting.core.errors import InputError
from forecasting.series.keys import Keys
from forecasting.series.series import Series


def can_be_added(series: Series) -> bool:
    return series.unit.kind not in ("hold", "rate", "other")


def check_addable(members: Sequence[Series]) -> None:
    if not members:
        raise InputError("Choose at least one series.")
    first = members[0]
    for member in members if len(members) > 1 else ():
        if (kind := member.unit.kind) == "other":
            raise InputError(f"What {member.name} measures is not known, so it is not added. Set its measure on Data.")
        if not can_be_added(member):
            raise InputError(f"{member.name} is a {kind}, and {kind}s cannot be added. Choose it alone.")
        if kind != first.unit.kind:
            raise InputError(f"{first.name} is {first.unit.kind} and {member.name} is {kind}. Only like measures add.")
        if member.unit.fiscal_quarters != first.unit.fiscal_quarters:
            raise InputError(
                f"Only one of {first.name} and {member.name} is in fiscal quarters, so they cannot be added."
            )
        if member.start.freq != first.start.freq:
            raise InputError(f"{first.name} and {member.name} cover different kinds of period and cannot be added.")
        if len({first.unit.currency, member.unit.currency} - {""}) > 1:
            raise InputError(f"{first.name} and {member.name} are in different currencies and cannot be added.")


def _shared(texts: Iterable[str]) -> str:
    distinct = set(texts)
    return distinct.pop() if len(distinct) == 1 else ""


def total(members: Sequence[Series], name: str = "Total") -> Series:
    """Add series up. A member counts 0 before it opens and while closed; where one is missing, so is the total."""
    check_addable(members)
    first, start = members[0], min(member.start for member in members)
    values = np.zeros(max(member.end.ordinal for member in members) - start.ordinal + 1)
    for member in members:
        opens = member.start.ordinal - start.ordinal
        values[opens : opens + len(member)] += member.amounts * (member.unit.scale / first.unit.scale)
        if member.reopens != "never" and not member.closed_ahead(1):
            after = values[opens + len(member) :]
            after[~member.shut(len(after))] = np.nan
    incomplete = tuple(sorted({period for member in members for period in member.incomplete}))
    summed = Series(name, start, values)
    keys = Keys(_shared(member.keys.property for member in members), _shared(member.keys.game for member in members))
    return Series.from_periods(
        name, summed.periods, values, unit=first.unit, incomplete=incomplete, country=first.country, keys=keys
    )
