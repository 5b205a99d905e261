"""The sheets and sections that one series' files and a portfolio's have in common."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from forecasting.analysis import Analysis, tracking
from forecasting.analysis.whatif import WhatIf
from forecasting.models.assumption import Assumption
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Plan
from forecasting.presenting.parts import Plot, Table, statement
from forecasting.presenting.report import Part
from forecasting.presenting.workbook import Sheets
from forecasting.reporting.charts import planning as charts
from forecasting.reporting.sentences.planning import scenario_finding
from forecasting.reporting.sentences.scenarios import opening_finding, so_far_finding
from forecasting.reporting.tables import planning, scenarios

Ledgers = Mapping[str, Ledger]  # the baseline first
Planned = Callable[[], WhatIf]
RANGES = "The outcome should fall inside an 80% range four times in five. A total's range is not the sum of its parts'."
OVER_TIME = Plot("line", "period", ["actual", "forecast", "lower_80", "upper_80"])
_FIRST_ASSUMPTIONS = 4


def subject(analysis: Analysis, names: Sequence[str], many: str = "Total of {} series") -> str:
    """Whose figures these are. Only a sample has a title of its own: other data goes by its files' names."""
    dataset = analysis.dataset
    if len(names) > 1 and dataset.credit and set(names) >= set(dataset.default or dataset):
        return dataset.title
    return " and ".join(names) if len(names) <= 2 else many.format(f"{len(names):,}")


def in_brief(assumed: Sequence[Assumption]) -> list[str]:
    more = len(assumed) - _FIRST_ASSUMPTIONS
    return [*map(str, assumed[:_FIRST_ASSUMPTIONS]), *[f"And {more:,} more, under Assumptions."] * (more > 0)]


def assumptions(assumed: Sequence[Assumption]) -> Table:
    rows = [(each.topic.capitalize(), statement(each)) for each in assumed]
    return Table("What the forecast leaves out or presumes", pd.DataFrame(rows, columns=["topic", "assumption"]))


def fiscal(ledger: Ledger, plan: Plan, by_quarter: bool = False) -> Table:
    rows = planning.outlook(ledger, plan.fiscal_start, by_quarter)
    title, plot = f"Outlook by fiscal {'quarter' if by_quarter else 'year'}", Plot("column", "quarter", ["total"])
    if by_quarter:
        return Table(title, rows if ledger.history.season > 1 else rows[:0], plot=plot)
    return Table(title, rows, [RANGES])


def budgets(ledger: Ledger, plan: Plan) -> Table:
    return Table("Outlook against the budget", planning.budgets(ledger, plan))


def _assumed_by_scenarios(plan: Plan) -> Table:
    return Table("What each scenario assumes", planning.assumptions(plan))


def _of_each(title: str, found: Mapping[str, tuple[pd.DataFrame, list[str]]]) -> Table:
    """Each scenario's rows and findings, in one table."""
    rows = pd.concat([rows.assign(scenario=name)[["scenario", *rows]] for name, (rows, _) in found.items()])
    return Table(title, rows, [f"“{name}”: {words}" for name, (_, own) in found.items() for words in own])


def _so_far(planned: WhatIf, plan: Plan) -> Table:
    unit, found = planned.base.history.unit, {each.name: tracking.seen(planned, each) for each in plan.scenarios}
    tables = {name: (scenarios.so_far(own, unit), [so_far_finding(own)] if own else []) for name, own in found.items()}
    return _of_each(scenarios.SO_FAR, tables)


def _new_properties(planned: WhatIf, plan: Plan) -> Table:
    unit, start, tables = planned.base.history.unit, plan.fiscal_start, {}
    for scenario in plan.scenarios:
        own = list(tracking.opened(planned, scenario))
        findings = [opening_finding(each, start, unit) for each in own]
        tables[scenario.name] = scenarios.new_properties(own, start, unit), findings
    return _of_each(scenarios.NEW_PROPERTIES, tables)


def scenario_sheets(ledgers: Callable[[], Ledgers], planned: Planned, plan: Plan) -> Sheets:
    def totals() -> Table:
        found = ledgers()
        findings = [scenario_finding(found, each.name, plan) for each in plan.scenarios]
        return Table("Scenarios by fiscal year", planning.scenarios(found, plan), findings)

    def waterfall() -> Table:
        rows = pd.concat(
            [planning.steps(each.name, planned().steps(each), plan.fiscal_start) for each in plan.scenarios]
        )
        return Table("From the baseline to each scenario, one effect at a time", rows)

    sheets = {
        "Scenarios": totals,
        "Waterfall": waterfall,
        "Scenarios so far": lambda: _so_far(planned(), plan),
        "New properties": lambda: _new_properties(planned(), plan),
        "Scenarios by period": lambda: Table("Scenarios by period", planning.by_period(ledgers())),
        "Scenario assumptions": lambda: _assumed_by_scenarios(plan),
    }
    return sheets if plan.scenarios else {}


def scenario_parts(ledgers: Callable[[], Ledgers], planned: Planned, plan: Plan) -> Iterator[Part]:
    """Each scenario's waterfall is of the year that it changes most."""
    if not plan.scenarios:
        return
    found = ledgers()
    table = planning.scenarios(found, plan)
    yield from (scenario_finding(found, each.name, plan) for each in plan.scenarios)
    yield charts.scenarios(found)
    yield Table("Scenarios by fiscal year", table)
    yield from (_so_far(planned(), plan), _new_properties(planned(), plan))
    for each in plan.scenarios:
        changes = table[table.scenario == each.name].set_index("fiscal_year").difference.abs()
        if changes.max() > 0:
            year = changes.idxmax()
            amounts = planning.waterfall(planned().steps(each), plan.fiscal_start, year)
            yield charts.waterfall(amounts, found[each.name].history, f"{each.name}, FY{year}")
    yield _assumed_by_scenarios(plan)
