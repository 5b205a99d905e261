"""The scenarios side by side, for one series or total."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from forecasting.analysis.scenario import BASELINE, AnyChange, HoldChange, Opening
from forecasting.core.errors import InputError
from forecasting.market.ledger import Ledger
from forecasting.market.totals import Subject
from forecasting.outlook.view import Outlook
from forecasting.projection import Projection, project
from forecasting.projection.changes import sources_with_hold
from forecasting.projection.fiscal import totals
from forecasting.series.units import Kind

_ROUNDING = 1e-9  # of a year's total


class Course(NamedTuple):
    """How things go under a scenario or a baseline."""

    name: str
    ledger: Ledger  # the actuals and the forecast
    without: Ledger
    assumed: Ledger  # `without`, with the scenario's changes in the past too. Their difference is its effect.
    budgeted: Ledger  # as `ledger`, in the measure that budgets are in
    is_rewound: bool = False  # its baseline is what would have happened, since a scenario has begun


def _are_alike(ledger: Ledger, other: Ledger) -> bool:
    is_as_long = len(ledger.values) == len(other.values)
    return is_as_long and np.allclose(ledger.values, other.values, rtol=1e-9, atol=0, equal_nan=True)


def courses(outlook: Outlook, measure: Kind) -> list[Course]:
    """List the baseline and the scenarios. One that has begun has its own baseline, which comes before it."""
    analysis, subject, years = outlook.analysis, outlook.subject, outlook.projection.baseline.years
    projections = [project(analysis, scenario, years) for scenario in analysis.plan.scenarios or [BASELINE]]
    found, baselines = list[Course](), list[Ledger]()
    for projection in sorted(projections, key=lambda projection: projection.has_begun(subject)):
        name, has_begun = projection.scenario.name, projection.has_begun(subject)
        usual = projection.without.ledger(subject, measure)
        if not any(_are_alike(usual, other) for other in baselines):
            title = f"{BASELINE.name} without “{name}”" if baselines else BASELINE.name
            found.append(Course(title, usual, usual, usual, projection.without.ledger(subject), has_begun))
            baselines.append(usual)
        if projection.scenario != BASELINE:
            ledger, assumed = projection.ledger(subject, measure), projection.assumed.ledger(subject, measure)
            found.append(Course(name, ledger, usual, assumed, projection.ledger(subject), has_begun))
    return found


def change_between(old: float, new: float) -> float:
    return 0.0 if abs(new - old) <= _ROUNDING * abs(old) else new - old


def yearly_effect(without: Ledger, assumed: Ledger, fiscal_start: int) -> dict[int, float]:
    usual = {total.fiscal_year: total.total for total in totals(without, fiscal_start)}
    changed = (total for total in totals(assumed, fiscal_start) if total.fiscal_year in usual)
    return {total.fiscal_year: change_between(usual[total.fiscal_year], total.total) for total in changed}


def costs(outlook: Outlook) -> dict[Kind, dict[int, float]]:
    """Return what a scenario adds or costs in each fiscal year, in every measure that can be worked out."""
    projection, by_measure = outlook.projection, {}
    for measure in outlook.measures:
        with suppress(InputError):  # no hold has been typed, or no law given
            without, assumed = (
                stage.ledger(outlook.subject, measure) for stage in (projection.without, projection.assumed)
            )
            by_measure[measure] = yearly_effect(without, assumed, projection.baseline.fiscal_start)
    return by_measure


def steps(projection: Projection, subject: Subject, measure: Kind) -> Iterator[tuple[str, Ledger]]:
    """Go from the baseline to the scenario, with only the steps that move this subject."""
    stages, last = list(dict.fromkeys([*projection.steps, projection.expected])), None
    for stage, following in zip(stages, [*stages[1:], None], strict=True):
        is_continued = following is not None and following.name == stage.name and last is not None
        ledger = stage.ledger(subject, measure)
        if not is_continued and (last is None or not _are_alike(ledger, last)):
            yield stage.name, (last := ledger)


def reaches(projection: Projection, change: AnyChange, subject: Subject) -> bool:
    stage = projection.assumed
    sources = set(stage.sources_of(subject))
    if isinstance(change, Opening):
        properties = (new for new in projection.new_properties if new.assumed.name == change.name)
        return any(sources & {new.source, *new.shares_taken} for new in properties)
    reached = sources_with_hold(stage, change) if isinstance(change, HoldChange) else stage.reached_by(change.series)
    return bool(sources & reached)
