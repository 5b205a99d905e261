"""What an analysis' figures leave out or presume."""

from collections.abc import Iterator

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.measures import without_hold
from forecasting.models.assumption import Assumption, Control
from forecasting.planning.plan import EXAMPLE_BRACKETS
from forecasting.series.periods import label
from forecasting.series.status import Status


def assumptions(analysis: Analysis) -> list[Assumption]:
    """Of the forecast, and of the hold and tax that put it in the plan's measure."""
    return [*of_members(analysis), *of_measure(analysis)]


def of_members(analysis: Analysis) -> Iterator[Assumption]:
    """Names each member of a total that lacks a period of this fiscal year or the last, which leaves totals unknown."""
    for name in analysis.names if len(analysis.names) > 1 else ():
        member = analysis.member(name)
        recent = slice(-2 * member.frequency.per_year, None)
        if len(missing := member.periods[recent][member.status[recent] == Status.MISSING]):
            which = label(missing[-1]) + (f" and {len(missing) - 1:,} more" if len(missing) > 1 else "")
            words = f"There is no figure for {which}, so totals that span it are not known."
            yield Assumption("missing", words, Control("data", "Edit values"), series=name)


def of_measure(analysis: Analysis) -> Iterator[Assumption]:
    plan = analysis.plan
    if plan.measure in ("win", "tax") and plan.hold and (typed := without_hold(analysis)):
        spread = f" ± {plan.hold_deviation:g} points" if plan.hold_deviation else ", and the ranges take it as certain"
        whose = typed[0] + (f" and {len(typed) - 1:,} more" if len(typed) > 1 else "")
        words = f"The hold of {whose} is typed, as {plan.hold:g}%{spread}. Past win is estimated with it."
        yield Assumption("typed hold", words, Control("whatif"))
    if plan.measure == "tax" and plan.brackets == EXAMPLE_BRACKETS:
        yield Assumption("example tax", "The tax brackets are an example, not a real schedule.", Control("whatif"))
