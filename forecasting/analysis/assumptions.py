"""What an analysis' figures leave out or presume."""

from collections.abc import Iterator

from forecasting.analysis.analysis import Analysis
from forecasting.models.assumption import Assumption, Control
from forecasting.planning.plan import EXAMPLE_BRACKETS


def assumptions(analysis: Analysis) -> list[Assumption]:
    """Of the forecast, and of the hold and tax that put it in the plan's measure."""
    return list(of_measure(analysis))


def of_measure(analysis: Analysis) -> Iterator[Assumption]:
    plan = analysis.plan
    if plan.measure == "tax" and plan.brackets == EXAMPLE_BRACKETS:
        yield Assumption("example tax", "The tax brackets are an example, not a real schedule.", Control("whatif"))
