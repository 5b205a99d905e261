"""The month in progress of an analysis that has days, even if they are rolled up to months."""

from dataclasses import replace

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.edits import Edits
from forecasting.analysis.settings import Tuning
from forecasting.analysis.whatif import baseline
from forecasting.core.errors import InputError
from forecasting.models.assuming import VALUES, listed
from forecasting.models.assumption import Assumption
from forecasting.planning.pace import LONGEST_MONTH, WEEKS_FOR_A_GAP, Pace
from forecasting.series import Series
from forecasting.series.periods import is_label, label, labels, parse_period


def _kept_days(analysis: Analysis) -> dict[str, Series]:
    return {each.name: each for each in analysis.dataset.unrolled if each.frequency.name == "daily"}


def has_days(analysis: Analysis) -> bool:
    kept = _kept_days(analysis)
    return all(name in kept or analysis.catalogue[name].frequency.name == "daily" for name in analysis.names)


def in_days(analysis: Analysis) -> Analysis:
    """With the days in place of the months that they were rolled up to, and without what was tuned on months."""
    if not (kept := _kept_days(analysis)):
        return analysis
    day = next(iter(kept.values())).start

    def last_day(text: str) -> str:
        return text if is_label(text, day) else label(parse_period(text, day).asfreq("M").asfreq("D", how="end"))

    def for_days(edits: Edits) -> Edits:
        events = [
            (name, kind, first, last_day(last) if kind != "shift" else first)
            for name, kind, first, last in edits.events
        ]
        return edits.replace(events=events, drivers=[name for name in edits.drivers if name in kept])

    series = tuple(
        replace(kept[each.name], keys=each.keys, unit=each.unit) if each.name in kept else each
        for each in analysis.dataset.series
    )
    return analysis.replace(
        dataset=replace(analysis.dataset, series=series, unrolled=()),
        edits=[
            for_days(each) if kept.keys() >= set(analysis.members_of(each.name)) else each for each in analysis.edits
        ],
        own_tuning=Tuning(adjust=analysis.tuning.adjust),
        study=None,
    )


def pace(analysis: Analysis) -> Pace:
    if not has_days(analysis):
        raise InputError(f"Pacing needs daily figures, and these are {analysis.series.frequency.name}. Load the days.")
    return Pace(baseline(in_days(analysis), LONGEST_MONTH))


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
