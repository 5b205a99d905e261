"""A total is a question about keys, so it follows new data and corrected keys."""

from typing import Annotated

from pydantic import AfterValidator

from forecasting.core.frozen import Frozen
from forecasting.series.keys import Keys, folded, is_within
from forecasting.series.units import Kind


class Total(Frozen):
    """Every source of a measure whose keys match, or else the picked series. A key of None matches any."""

    measure: Kind = "win"
    property: str | None = None
    game: str | None = None
    group: str | None = None
    picked: Annotated[tuple[str, ...], AfterValidator(lambda names: tuple(sorted(set(names))))] = ()

    def matches(self, keys: Keys) -> bool:
        return (
            (self.property is None or folded(self.property) == folded(keys.property))
            and (self.group is None or folded(self.group) == folded(keys.group))
            and (self.game is None or self.game == keys.game or bool(self.game and is_within(keys.game, self.game)))
        )


Subject = str | Total  # what can be forecast, edited and budgeted: a series by its name, or a total
WHOLE_MARKET = Total()


def subject_of(names: list[str] | tuple[str, ...]) -> Subject | None:
    """Give the subject that some names stand for: one series, or the total of several."""
    if len(set(names)) > 1:
        return Total(picked=names)
    return names[0] if names else None
