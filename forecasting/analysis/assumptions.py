"""What an analysis' figures leave out or presume."""

from collections.abc import Iterator

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.measures import without_hold
from forecasting.models.assumption import Assumption, Control
from forecasting.planning.plan import EXAMPLE_BRACKETS


def assumptions(analysis: Analysis) -> list[Assumption]:
    """Of the forecast, and of the hold and tax that put it in the plan's measure."""
    return list(of_measure(analysis))


def of_measure(analysis: Analysis) -> Iterator[Assumption]:
    plan = analysis.plan
    if plan.measure in ("win", "tax") and plan.hold and (typed := without_hold(analysis)):
        spread = f" ± {plan.hold_deviation:g} points" if plan.hold_deviation else ", and the ranges take it as certain"
        whose = typed[0] + (f" and {len(typed) - 1:,} more" if len(typed) > 1 else "")
        words = f"The hold of {whose} is typed, as {plan.hold:g}%{spread}. Past win is estimated with it."
        yield Assumption("typed hold", words, Control("whatif"))
    if plan.measure == "tax" and plan.brackets == EXAMPLE_BRACKETS:
        yield Assumption("example tax", "The tax brackets are an example, not a real schedule.", Control("whatif"))
