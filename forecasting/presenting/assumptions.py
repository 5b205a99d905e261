"""Assumptions as a report or a workbook gives them."""

from collections.abc import Sequence

import pandas as pd

from forecasting.models.assumption import Assumption
from forecasting.presenting.parts import Table, statement

RANGES = "The outcome should fall inside an 80% range four times in five. A total's range is not the sum of its parts'."
_FIRST = 4


def in_brief(assumed: Sequence[Assumption]) -> list[str]:
    lines = [str(assumption) for assumption in assumed[:_FIRST]]
    if len(assumed) > _FIRST:
        lines.append(f"And {len(assumed) - _FIRST:,} more, under Assumptions.")
    return lines


def in_full(assumed: Sequence[Assumption]) -> Table:
    rows = dict.fromkeys((assumption.topic.capitalize(), statement(assumption)) for assumption in assumed)
    return Table("What the forecast leaves out or presumes", pd.DataFrame(list(rows), columns=["topic", "assumption"]))
