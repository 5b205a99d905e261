"""What goes into one series' workbook and report, in order."""

from collections.abc import Iterator

import pandas as pd

from forecasting.analysis import Analysis, results, review
from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.whatif import baseline, measurable, what_if
from forecasting.planning.ledger import Ledger
from forecasting.planning.months import is_finer_than_months
from forecasting.presenting import forecast_chart
from forecasting.presenting.columns import in_unit
from forecasting.presenting.parts import Plot, Table
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.presenting.sentences import forecast_finding
from forecasting.presenting.workbook import Sheets, to_workbook
from forecasting.reporting.charts import parts
from forecasting.reporting.exports import budget, measured
from forecasting.reporting.exports import planning as common
from forecasting.reporting.sentences.parts import parts_finding
from forecasting.reporting.sentences.planning import outlook_finding, review_finding
from forecasting.reporting.sentences.updating import provenance
from forecasting.reporting.tables import analysis as tables
from forecasting.reporting.tables import months, settings
from forecasting.study import exports as study


def _unnamed(rows: pd.DataFrame) -> pd.DataFrame:
    """Without what the title and the notes say."""
    return rows.drop(columns=["series", "forecast_from"], errors="ignore")


def _in_measure(analysis: Analysis) -> list[Ledger]:
    """The baseline as win or tax, if the plan asks for that and the series is something else."""
    return [] if analysis.plan.measure in ("series", analysis.series.unit.kind) else [what_if(analysis).ledger()]


def _findings(analysis: Analysis) -> Iterator[str]:
    yield forecast_finding(results.history(analysis), results.forecast(analysis))
    yield from (outlook_finding(each, analysis.plan) for each in (baseline(analysis), *_in_measure(analysis)))


def _forecast(analysis: Analysis) -> Table:
    rows = tables.with_total(_unnamed(tables.forecast(analysis)), results.forecast(analysis), analysis.series.unit)
    return Table(f"Forecast by {analysis.series.frequency.noun}", rows, [common.RANGES], totals=1)


def _months(analysis: Analysis) -> Table:
    rows = months.totals(analysis) if is_finer_than_months(analysis.series) else pd.DataFrame()
    return Table("Totals by month", rows, plot=Plot("column", "month", ["total"]))


def _settings(analysis: Analysis, in_full: bool) -> Table:
    return Table("Source and settings", settings.of_analysis(analysis, in_full))


def workbook(analysis: Analysis) -> bytes:
    analysis, note = measurable(analysis)
    plan, sheet = analysis.plan, budget.leading(analysis)

    def summary() -> Table:
        notes = [*_findings(analysis), note, *common.in_brief(assumptions(analysis))]
        return Table(
            "Summary",
            tables.over_time(results.history(analysis), results.forecast(analysis)),
            notes,
            plot=common.OVER_TIME,
        )

    def in_measure() -> Table:
        ledgers = _in_measure(analysis)
        return common.fiscal(ledgers[0], plan) if ledgers else Table("", pd.DataFrame())

    sheets: Sheets = {
        **budget.first_sheets(sheet),
        "Summary": summary,
        "Forecast": lambda: _forecast(analysis),
        **budget.pace_sheets(analysis),
        "Months": lambda: _months(analysis),
        "Outlook": lambda: common.fiscal(baseline(analysis), plan),
        "Quarters": lambda: common.fiscal(baseline(analysis), plan, by_quarter=True),
        f"Outlook in {plan.measure}": in_measure,
        "Budget": lambda: common.budgets(baseline(analysis), plan),
        **common.scenario_sheets(lambda: what_if(analysis).scenarios(), lambda: what_if(analysis), plan),
        **measured.sheets(analysis),
        "Assumptions": lambda: common.assumptions(budget.with_the_sheets(assumptions(analysis), sheet)),
        **study.sheets(analysis),
        "Data": lambda: Table("The data", _unnamed(tables.data(analysis))),
        "Settings": lambda: _settings(analysis, in_full=True),
    }
    return to_workbook(common.subject(analysis, analysis.names), sheets)


def report(analysis: Analysis) -> bytes:
    analysis, note = measurable(analysis)
    series, plan, sheet = analysis.series, analysis.plan, budget.leading(analysis)

    def summary() -> Iterator[Part]:
        yield from _findings(analysis)
        yield [*[note] * bool(note), *common.in_brief(assumptions(analysis))]
        yield forecast_chart.outlook(results.history(analysis), analysis.method, results.forecast(analysis), height=340)

    def why() -> Iterator[Part]:
        history, table = results.history(analysis), results.parts(analysis)
        yield parts_finding(history, table)
        yield parts.level(history, table, analysis.method)

    def outlook() -> Iterator[Part]:
        ledger = baseline(analysis)
        yield from (common.fiscal(each, plan)._replace(notes=()) for each in (ledger, *_in_measure(analysis)))
        yield from (common.budgets(ledger, plan), common.fiscal(ledger, plan, by_quarter=True), _months(analysis))

    def earlier() -> Iterator[Part]:
        for issued in review.earlier_forecasts(analysis)[:1]:
            checked, moved = review.against_actuals(issued, series), review.outlook_move(issued, analysis)
            yield review_finding(checked, moved, series)
            yield Table("The earlier forecast against the actuals", in_unit(checked, series.unit), [provenance(issued)])
            yield Table("How each fiscal year's outlook has moved", in_unit(moved, series.unit))

    sections: Sections = {
        **budget.first_sections(sheet),
        "Summary": summary,
        **budget.pace_sections(analysis),
        "Why": why,
        "Fiscal outlook": outlook,
        "Scenarios": lambda: common.scenario_parts(
            lambda: what_if(analysis).scenarios(), lambda: what_if(analysis), plan
        ),
        **measured.sections(analysis),
        "Against the earlier forecast": earlier,
        "Forecast": lambda: [_forecast(analysis)],
        **study.sections(analysis),
        "Assumptions": lambda: [
            common.assumptions(budget.with_the_sheets(assumptions(analysis), sheet)),
            _settings(analysis, in_full=False),
        ],
    }
    return to_report(common.subject(analysis, analysis.names), series.unit.measure, series.end, sections)
