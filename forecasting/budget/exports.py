"""The budget sheet and its variance, as parts of a workbook and a report."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from forecasting.analysis import Analysis
from forecasting.budget import tables
from forecasting.budget.drafting import Draft
from forecasting.budget.sentences import sheet_finding, sheet_notes
from forecasting.budget.standing import monthly_budgets
from forecasting.budget.workbook import write_sheet
from forecasting.core.errors import InputError
from forecasting.presenting.assumptions import in_brief
from forecasting.presenting.parts import Table, Wide
from forecasting.presenting.report import Part, Sections
from forecasting.presenting.workbook import Sheets

_SPLIT = "Volume is valued at the budget's hold, and hold on the actual volume. Other is win that has no volume."


def leading(analysis: Analysis) -> Draft | None:
    """Give the budget sheet if it says more than the forecast in view: a property's games, its hold or a budget."""
    with suppress(InputError):
        draft, market = Draft(analysis), analysis.market
        sources = market.sources_of(draft.subject)
        has_games = len(sources) > 1 or sources[0].volume or sources[0].hold or analysis.plan.typed_holds
        if (has_games and not market.has_several_properties(sources)) or monthly_budgets(analysis, analysis.subject):
            return None if draft.sheet.without_hold else draft
    return None


def _in_brief(draft: Draft) -> list[str]:
    """List the sheet's own assumptions, and the others that have an amount at stake."""
    return in_brief([assumption for assumption in draft.assumptions if assumption.size or not assumption.series])


def first_sheets(draft: Draft | None) -> Sheets:
    if draft is None:
        return {}
    sheet = draft.sheet
    notes = [sheet_finding(sheet), " ".join(sheet_notes(sheet)), *_in_brief(draft)]
    return {
        "Budget sheet": lambda: partial(write_sheet, sheet, notes),
        "Variance": lambda: Table("Variance from budget", tables.variance(sheet, ["month", "game"]), [_SPLIT], 1),
    }


def _sheet_parts(draft: Draft) -> Iterator[Part]:
    sheet = draft.sheet
    yield sheet_finding(sheet)
    title = f"{sheet.label} · {tables.sheet_caption(sheet)}"
    yield Wide(title, tables.as_text(sheet), tables.strong_rows(sheet), sheet_notes(sheet))
    yield Table("Variance to date, by game", tables.variance(sheet, ["game"]), [_SPLIT], 1)
    yield Table("Variance by month", tables.variance(sheet, ["month"]), totals=1)
    yield _in_brief(draft)


def first_sections(draft: Draft | None) -> Sections:
    return {"Budget": partial(_sheet_parts, draft)} if draft else {}
