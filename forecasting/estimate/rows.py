"""The order of an estimate's rows: each group under its sources, and the total last."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from forecasting.analysis.estimate import TOTAL, WHOLE, Line
from forecasting.core.arrays import Floats

RowKind = Literal["source", "reconciliation", "group", "total"]


class Row(NamedTuple):
    name: str
    kind: RowKind
    amounts: Floats
    title: str = ""  # as `Line.title`
    owner: str = ""

    @property
    def heading(self) -> str:
        return self.title or self.name


def laid_out(
    sources: Sequence[tuple[Line, Floats]], groups: Sequence[str], sums: Mapping[str, Floats] | None = None
) -> Iterator[Row]:
    """Order the rows, adding up sums unless they are given, as ranges must be. An empty reconciliation has none."""

    def with_sum(
        listed: Sequence[tuple[Line, Floats]], added: Sequence[tuple[Line, Floats]], name: str
    ) -> Iterator[Row]:
        for line, amounts in listed:
            if not line.is_reconciliation or np.nan_to_num(amounts).any():
                kind: RowKind = "reconciliation" if line.is_reconciliation else "source"
                yield Row(line.name, kind, amounts, line.title, line.owner)
        whole = sums[name] if sums else np.sum([amounts for _, amounts in added], axis=0)
        yield Row(name, "group", whole) if name else Row(TOTAL, "total", whole)

    for group in groups:
        members = [source for source in sources if source[0].group == group]
        yield from with_sum(members, members, group)
    yield from with_sum([source for source in sources if source[0].group not in groups], sources, WHOLE)
