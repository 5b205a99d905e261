"""The budget sheet, its variance and the month in progress, as parts of one series' workbook and report."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from forecasting.analysis import Analysis, pacing
from forecasting.analysis.budgeting import Budgeting
from forecasting.analysis.days import has_days
from forecasting.core.errors import InputError
from forecasting.models.assumption import Assumption
from forecasting.presenting.parts import Table, Wide
from forecasting.presenting.report import Part, Sections
from forecasting.presenting.workbook import Sheets
from forecasting.reporting.charts import pace as charts
from forecasting.reporting.exports.planning import in_brief
from forecasting.reporting.exports.sheet import write_sheet
from forecasting.reporting.sentences.budget import pace_finding, sheet_finding, sheet_notes
from forecasting.reporting.tables import budget as tables

_SPLIT = "Volume is valued at the budget's hold, and hold on the actual volume. Other is win that has no volume."


def leading(analysis: Analysis) -> Budgeting | None:
    """The sheet, if it has more to say than the one series' forecast: a property's games, its hold or a budget."""
    with suppress(InputError):
        budgeting = Budgeting(analysis)
        floor, plan = budgeting.floor, analysis.plan
        own = {*floor.names, *(game.hold for game in floor.games), *(name for names in floor.wholes for name in names)}
        is_one = analysis.catalogue.is_one_property([game.key for game in floor.games])
        is_rich = is_one and (len(floor.names) > 1 or floor.games[0].hold or plan.typed_holds)
        if own.issuperset(analysis.names) and (is_rich or plan.monthly_budgets_of(analysis.name)):
            return None if budgeting.sheet.without_hold and not budgeting.floor.games[0].win else budgeting
    return None


def _in_brief(budgeting: Budgeting) -> list[str]:
    """The sheet's own, and those with an amount at stake."""
    return in_brief([each for each in budgeting.assumptions if each.size or not each.series])


def with_the_sheets(assumed: Sequence[Assumption], budgeting: Budgeting | None) -> list[Assumption]:
    """The series' assumptions, and those of the other rows of its sheet."""
    others = (
        (each for each in budgeting.assumptions if each.series not in budgeting.analysis.names) if budgeting else ()
    )
    return [*assumed, *others]


def _pace(analysis: Analysis) -> Table:
    found = pacing.pace(analysis)
    budget = pacing.month_budget(analysis, found)
    notes = [pace_finding(found, budget), *in_brief(pacing.pace_assumptions(analysis, found))]
    return Table(f"The days left of {found.month.strftime('%B %Y')}", tables.days_left(found, budget), notes)


def first_sheets(budgeting: Budgeting | None) -> Sheets:
    if budgeting is None:
        return {}
    sheet = budgeting.sheet
    notes = [sheet_finding(sheet), " ".join(sheet_notes(sheet)), *_in_brief(budgeting)]
    return {
        "Budget sheet": lambda: partial(write_sheet, sheet, notes),
        "Variance": lambda: Table("Variance from budget", tables.variance(sheet, ["month", "game"]), [_SPLIT], 1),
    }


def first_sections(budgeting: Budgeting | None) -> Sections:
    def parts(found: Budgeting) -> Iterator[Part]:
        sheet = found.sheet
        yield sheet_finding(sheet)
        strong = tables.strong_rows(sheet)
        yield Wide(f"{sheet.label} · {tables.sheet_caption(sheet)}", tables.as_text(sheet), strong, sheet_notes(sheet))
        yield Table("Variance to date, by game", tables.variance(sheet, ["game"]), [_SPLIT], 1)
        yield Table("Variance by month", tables.variance(sheet, ["month"]), totals=1)
        yield _in_brief(found)

    return {"Budget": partial(parts, budgeting)} if budgeting else {}


def pace_sheets(analysis: Analysis) -> Sheets:
    return {"This month": partial(_pace, analysis)} if has_days(analysis) else {}


def pace_sections(analysis: Analysis) -> Sections:
    def parts() -> Iterator[Part]:
        found, table = pacing.pace(analysis), _pace(analysis)
        yield table.notes[0]
        yield charts.month(found, pacing.month_budget(analysis, found))
        yield table._replace(notes=table.notes[1:])

    return {"This month": parts} if has_days(analysis) else {}
