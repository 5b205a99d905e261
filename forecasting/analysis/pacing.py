"""The month in progress of an analysis that has days, even if they are rolled up to months."""

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.days import has_days, in_days, own_pace
from forecasting.analysis.summing import sum_of
from forecasting.analysis.whatif import baseline
from forecasting.core.errors import InputError
from forecasting.models.assuming import VALUES, listed
from forecasting.models.assumption import Assumption
from forecasting.planning.pace import LONGEST_MONTH, WEEKS_FOR_A_GAP, Pace
from forecasting.series.periods import label, labels


def pace(analysis: Analysis) -> Pace:
    if not has_days(analysis):
        raise InputError(f"Pacing needs daily figures, and these are {analysis.series.frequency.name}. Load the days.")
    if analysis.series.frequency.name == "daily":
        return Pace(baseline(analysis, LONGEST_MONTH))
    # As in the first month of the monthly forecast.
    return Pace(sum_of(in_days(analysis)).plain) if len(analysis.names) > 1 else own_pace(analysis)


def month_budget(analysis: Analysis, found: Pace) -> float | None:
    return analysis.plan.monthly_budgets_of(analysis.name).get(label(found.month))


def pace_assumptions(analysis: Analysis, found: Pace) -> list[Assumption]:
    own = []
    if len(found.missing):
        size = float(found.values[found.days.isin(found.missing)].sum())
        words = (
            f"There is no figure for {listed(labels(found.missing))}. The finish counts "
            f"{found.ledger.history.unit.format(size)} for that, going by the same weekdays of the last "
            f"{WEEKS_FOR_A_GAP} weeks."
        )
        own.append(Assumption("missing days", words, VALUES, size))
    if found.days[0].day > 1:
        own.append(
            Assumption("part month", f"The month is counted from {label(found.days[0])}, when the data begins.", VALUES)
        )
    return [*own, *assumptions(in_days(analysis).with_plan(measure="series"))]
