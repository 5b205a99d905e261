"""What goes into the workbook and the report, for one series and for a portfolio."""

from collections.abc import Callable, Iterator

import pandas as pd

from forecasting.analysis import Analysis, results, review
from forecasting.analysis.whatif import baseline, measurable, what_if
from forecasting.models.lineup import title_of
from forecasting.planning.ledger import Ledger
from forecasting.planning.plan import Plan
from forecasting.portfolio.portfolio import TOTAL, RollUp
from forecasting.reporting.charts import forecasts
from forecasting.reporting.charts import planning as planning_charts
from forecasting.reporting.charts import portfolio as portfolio_charts
from forecasting.reporting.exports.report import Part, to_report
from forecasting.reporting.exports.workbook import to_workbook
from forecasting.reporting.sentences.accuracy import recommendation, verdict
from forecasting.reporting.sentences.planning import outlook_finding, scenario_finding
from forecasting.reporting.sentences.series import closure_assumption, forecast_finding
from forecasting.reporting.sentences.updating import provenance
from forecasting.reporting.tables import analysis as tables
from forecasting.reporting.tables import planning, portfolio, settings


def analysis_workbook(analysis: Analysis) -> bytes:
    analysis, _ = measurable(analysis)
    plan = analysis.plan
    sheets: dict[str, Callable[[Analysis], pd.DataFrame]] = {
        "Forecast": tables.forecast,
        "Outlook": lambda each: planning.outlook(baseline(each), plan.fiscal_start),
        "Quarters": lambda each: planning.outlook(baseline(each), plan.fiscal_start, by_quarter=True),
        "Budget": lambda each: planning.budgets(baseline(each), plan),
        "Scenarios": lambda each: planning.scenarios(what_if(each).scenarios(), plan),
        "Scenarios by period": lambda each: planning.by_period(what_if(each).scenarios()),
        "Scenario assumptions": lambda _: planning.assumptions(plan),
        "Metrics": tables.metrics,
        "Holdout forecasts": tables.holdout_forecasts,
        "Backtest": tables.backtest_summary,
        "Methods": tables.as_fitted,
        "SARIMA models": tables.sarima_models,
        "Data": tables.data,
        "Settings": settings.of_analysis,
    }
    return to_workbook({title: tables.or_reason(table, analysis) for title, table in sheets.items()})


def _scenario_parts(ledgers: dict[str, Ledger], plan: Plan) -> Iterator[Part]:
    if len(ledgers) > 1 or plan.measure != "series":
        yield from (scenario_finding(ledgers, name, plan) for name in list(ledgers)[1:])
        yield planning_charts.scenarios(ledgers)
        yield planning.scenarios(ledgers, plan)
        yield planning.assumptions(plan)


def analysis_report(analysis: Analysis) -> bytes:
    analysis, note = measurable(analysis)
    series, plan = analysis.series, analysis.plan

    def scenarios() -> Iterator[Part]:
        yield from [note] if note else []
        yield from _scenario_parts(what_if(analysis).scenarios(), plan)

    def summary() -> Iterator[Part]:
        yield forecast_finding(series, results.forecast(analysis))
        yield outlook_finding(baseline(analysis), plan)
        yield from [closure_assumption(series)] if series.ends_closed else []
        yield forecasts.outlook(series, analysis.method, results.forecast(analysis))

    def outlook() -> Iterator[Part]:
        yield from (
            planning.outlook(baseline(analysis), plan.fiscal_start, by_quarter)
            for by_quarter in (False, True)[: 1 + (series.season > 1)]
        )
        yield planning.budgets(baseline(analysis), plan)

    def earlier() -> Iterator[Part]:
        for issued in review.earlier_forecasts(analysis)[:1]:
            yield provenance(issued)
            yield from (review.against_actuals(issued, series), review.outlook_move(issued, analysis))

    def accuracy() -> Iterator[Part]:
        comparison = results.comparison(analysis)
        metrics = comparison.metrics[comparison.metrics.horizon == comparison.holdout].drop(columns="horizon")
        yield verdict(comparison)
        yield metrics.assign(method=[title_of(name) for name in metrics.method])
        yield f"Rolling backtest: {recommendation(results.backtest(analysis))}"

    sections = {
        "Summary": summary,
        "Fiscal outlook": outlook,
        "Against the earlier forecast": earlier,
        "Accuracy": accuracy,
        "Scenarios": scenarios,
        "Forecast": lambda: [tables.forecast(analysis).drop(columns="series")],
        "Assumptions": lambda: [settings.of_analysis(analysis)],
    }
    return to_report(series.name, series.unit, sections.items())


def portfolio_workbook(roll_up: RollUp) -> bytes:
    sheets: dict[str, Callable[[RollUp], pd.DataFrame]] = {
        "Summary": portfolio.summary,
        "Forecast": portfolio.forecasts,
        "Outlook": portfolio.outlook,
        "Scenarios": portfolio.scenarios,
        "Scenario assumptions": lambda each: planning.assumptions(each.portfolio.analysis.plan),
        "Settings": settings.of_portfolio,
    }
    return to_workbook({title: tables.or_reason(table, roll_up) for title, table in sheets.items()})


def portfolio_report(roll_up: RollUp) -> bytes:
    analysis = roll_up.portfolio.analysis

    def summary() -> Iterator[Part]:
        total = roll_up.totals[TOTAL]
        yield portfolio.finding(roll_up)
        yield outlook_finding(total, analysis.plan)
        yield forecasts.outlook(total.history, analysis.method, total.forecast)
        yield portfolio.outlook(roll_up, members=False)

    sections = {
        "Summary": summary,
        "Each series": lambda: [portfolio.summary(roll_up), portfolio_charts.small_multiples(roll_up)],
        "Share of the total": lambda: [portfolio_charts.shares(roll_up)],
        "Scenarios": lambda: _scenario_parts(roll_up.scenarios, analysis.plan),
        "Assumptions": lambda: [settings.of_portfolio(roll_up)],
    }
    return to_report(analysis.dataset.title, analysis.member(roll_up.portfolio.names[0]).unit, sections.items())
