"""Every place in an analysis that refers to a series or a total."""

from collections.abc import Callable

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.scenario import Opening, Scenario
from forecasting.market.edits import Edits
from forecasting.market.totals import Subject


def with_subjects_replaced(analysis: Analysis, new: Callable[[Subject], Subject]) -> Analysis:
    """Pass edits, budgets, changes and records from one subject to another. Adopted estimates stay as they were."""

    def in_scenario(scenario: Scenario) -> Scenario:
        changes = [
            change if isinstance(change, Opening) else change.replace(series=list(map(new, change.series)))
            for change in scenario.changes
        ]
        overrides = [override.replace(series=new(override.series)) for override in scenario.overrides]
        return scenario.with_changes(changes).replace(overrides=overrides)

    merged: dict[Subject, Edits] = {}
    for edits in analysis.edits:
        edits = edits.replace(name=new(edits.name))
        if earlier := merged.get(edits.name):  # two subjects have become one, which keeps the entries of both
            edits = edits.under(earlier).replace(values=list((dict(earlier.values) | dict(edits.values)).items()))
        merged[edits.name] = edits

    plan, question = analysis.plan, analysis.plan.question
    return analysis.replace(
        edits=list(merged.values()),
        selection=analysis.selection and new(analysis.selection),
        chosen_on=analysis.chosen_on and new(analysis.chosen_on),
        plan=plan.replace(
            budgets=[budget.replace(series=new(budget.series)) for budget in plan.budgets],
            monthly_budgets=[month.replace(series=new(month.series)) for month in plan.monthly_budgets],
            scenarios=list(map(in_scenario, plan.scenarios)),
            question=question and question.replace(subject=question.subject and new(question.subject)),
        ),
        issued=[
            batch.replace(forecasts=[issued.replace(series=new(issued.series)) for issued in batch.forecasts])
            if any(new(issued.series) != issued.series for issued in batch.forecasts)
            else batch
            for batch in analysis.issued
        ],
    )
