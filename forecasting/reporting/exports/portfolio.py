"""What goes into a portfolio's workbook and report, in order."""

from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from forecasting.core.errors import InputError
from forecasting.planning.estimate import Estimate
from forecasting.portfolio.estimating import estimate
from forecasting.portfolio.portfolio import TOTAL, RollUp
from forecasting.presenting import forecast_chart
from forecasting.presenting.columns import units_of
from forecasting.presenting.parts import Plot, Table, statement
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.presenting.workbook import Sheets, to_workbook
from forecasting.reporting.charts import portfolio as charts
from forecasting.reporting.exports import estimate as estimated
from forecasting.reporting.exports import planning as common
from forecasting.reporting.sentences.planning import outlook_finding
from forecasting.reporting.tables import portfolio as tables
from forecasting.reporting.tables import settings
from forecasting.reporting.tables.analysis import over_time

_MOST_BARS = 25
_ERRORS = "Errors are the average miss from up to four recent cutoffs. Seasonal naive repeats the year before."


def _subject(roll_up: RollUp) -> str:
    return common.subject(roll_up.portfolio.analysis, roll_up.portfolio.names, "Portfolio of {} series")


def _findings(roll_up: RollUp) -> list[str]:
    return [tables.finding(roll_up), outlook_finding(roll_up.totals[TOTAL], roll_up.plan)]


def _each_series(roll_up: RollUp) -> Table:
    """With the sums below, where the series can be added."""
    own = tables.summary(roll_up)
    rows = own = own.assign(flags=own["flags"].map(statement))
    with suppress(InputError):
        rows = pd.concat([own, tables.sums(roll_up)], ignore_index=True)
    words = [name for name in ("group", "flags") if name in rows]
    rows = rows.fillna(dict.fromkeys(words, "")).drop(columns=[name for name in words if not own[name].any()])
    comparable = len(own) <= _MOST_BARS and len(units_of(rows)) == 1
    plot = Plot("bar", "series", ["next_year"]) if comparable else None
    return Table("The next year, series by series", rows, [_ERRORS], len(rows) - len(own), plot)


def _settings(roll_up: RollUp) -> Table:
    return Table("Source and settings", settings.of_portfolio(roll_up))


def _estimate(roll_up: RollUp) -> Estimate | None:
    """None for counts, say, or for volume with no hold."""
    with suppress(InputError):
        return estimate(roll_up)
    return None


def _assumptions(roll_up: RollUp, now: Estimate | None) -> Table:
    assumed = (*roll_up.assumptions, *(now.assumptions if now else ()))
    return common.assumptions(list({str(each): each for each in assumed}.values()))


def comparison(roll_up: RollUp, old: Estimate, new: Estimate, ending: str) -> bytes:
    make = estimated.comparison_report if ending == "html" else estimated.comparison_workbook
    return make(_subject(roll_up), old, new, roll_up.portfolio.analysis)


def workbook(roll_up: RollUp) -> bytes:
    analysis, now = roll_up.portfolio.analysis, _estimate(roll_up)

    def summary() -> Table:
        table = _each_series(roll_up)
        try:
            findings = _findings(roll_up)
        except InputError as error:
            findings = [f"There are no totals. {error}"]
        return table._replace(notes=[*findings, *common.in_brief(roll_up.assumptions), *table.notes])

    def total() -> Table:
        ledger = roll_up.totals[TOTAL]
        return Table(TOTAL, over_time(ledger.history, ledger.forecast, analysis.horizon), plot=common.OVER_TIME)

    sheets: Sheets = {
        **(estimated.first_sheets(roll_up) if now else {}),
        "Summary": summary,
        "Total": total,
        "Forecast": lambda: Table("Forecast by period", tables.forecasts(roll_up), [common.RANGES]),
        "Outlook": lambda: Table("Outlook by fiscal year", tables.outlook(roll_up), [common.RANGES]),
        "Budget": lambda: common.budgets(roll_up.totals[TOTAL], roll_up.plan),
        **common.scenario_sheets(lambda: roll_up.scenarios, lambda: roll_up.what_ifs[TOTAL], roll_up.plan),
        "Assumptions": lambda: _assumptions(roll_up, now),
        "Settings": lambda: _settings(roll_up),
    }
    return to_workbook(_subject(roll_up), sheets)


def report(roll_up: RollUp) -> bytes:
    analysis, histories = roll_up.portfolio.analysis, [each.series for each in roll_up.portfolio.alone.values()]
    now = _estimate(roll_up)

    def summary() -> Iterator[Part]:
        total = roll_up.totals[TOTAL]
        yield from _findings(roll_up)
        yield [] if now else common.in_brief(roll_up.assumptions)
        yield forecast_chart.outlook(total.history, analysis.method, total.forecast, height=340)
        if not now or total.history.unit.kind not in now.measures:
            yield Table("Outlook by fiscal year", tables.outlook(roll_up, members=False), [common.RANGES])
        yield common.budgets(total, roll_up.plan)

    first = estimated.first_sections(roll_up) if now else {}
    sections: Sections = {
        "Summary": summary,
        "Each series": lambda: [_each_series(roll_up), charts.small_multiples(roll_up)],
        "Share of the total": lambda: [charts.shares(roll_up)],
        "Scenarios": lambda: common.scenario_parts(
            lambda: roll_up.scenarios, lambda: roll_up.what_ifs[TOTAL], roll_up.plan
        ),
        "Assumptions": lambda: [_assumptions(roll_up, now), _settings(roll_up)],
    }
    own = " and ".join(dict.fromkeys(each.unit.measure for each in histories))
    measure = own if analysis.plan.measure == "series" else analysis.plan.measure
    latest = max((each.end for each in histories), key=lambda period: period.end_time)
    return to_report(_subject(roll_up), measure, latest, {**first, **sections})
