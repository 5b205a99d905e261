"""The commands that review the latest figures: `review` and `pace`."""

from collections.abc import Sequence
from dataclasses import replace

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import TOTAL
from forecasting.budget.standing import monthly_budgets
from forecasting.cli.jobs import Result, noted
from forecasting.cli.outputs import Output
from forecasting.cli.running import CommandRun, deliver, say
from forecasting.core.errors import InputError
from forecasting.market.totals import Subject, subject_of
from forecasting.outlook.view import Outlook
from forecasting.presenting.columns import named
from forecasting.presenting.csv import to_csv
from forecasting.review import exports, sentences, tables
from forecasting.review.pace import has_days, pace, pace_assumptions
from forecasting.review.review import review
from forecasting.review.rows import last_period, scope_of
from forecasting.series.periods import DAYS_IN_YEAR, frequency_of, label


def run_review(analysis: Analysis, names: list[str], days: int, jobs: int | None, outputs: Sequence[Output]) -> None:
    """Write the review of the last days, or of as many whole weeks or months as come nearest to them."""
    market = analysis.in_days().market
    sources = [source.name for name in names for source in market.sources_of(name)]  # a volume stands for its win
    scope = subject_of(sources) or scope_of(analysis)
    per_year = frequency_of(last_period(market, scope)).per_year
    shown = review(analysis, scope, max(round(days * per_year / DAYS_IN_YEAR), 1))
    shown.prepare(jobs=jobs)
    if not shown.lines[-1].shifts:
        raise InputError(f"Nothing can be forecast from before {label(shown.periods[0])}. Give a longer history.")
    for note in [sentences.headline(shown), *sentences.findings(shown), *sentences.notes(shown)]:
        say(f"note: {note}")
    deliver(
        outputs,
        {
            "csv": lambda: to_csv(tables.by_source(shown)).encode(),
            "xlsx": lambda: exports.workbook(analysis, shown),
            "html": lambda: exports.report(analysis, shown),
        },
    )


def run_pace(run: CommandRun) -> int:
    """Write where the month will finish for each source and, if there are several, for their total."""
    analysis, market = run.analysis, run.analysis.market
    printed = {name for subject in run.subjects for name in market.names_in(subject)}
    counted = [name for name in market.names_in(market.whole) if name in printed]
    total: Subject = market.whole.replace(picked=[] if len(counted) == len(market.names_in(market.whole)) else counted)

    def job(outlook: Outlook) -> Result:
        subject = outlook.subject
        found = pace(analysis, subject)
        budget = monthly_budgets(analysis, subject).get(label(found.month))
        notes = [sentences.pace_finding(found, budget), *map(noted, pace_assumptions(analysis, subject, found))]
        table = named(found.ledger.history, tables.pace_row(found))
        return Result(table.assign(series=TOTAL), notes[:1]) if subject is total else Result(table, notes)

    if len(counted) > 1 and len(run.subjects) > 1 and has_days(analysis, total) and scope_of(analysis) == market.whole:
        run = replace(run, subjects=[*run.subjects, total])
    return run.projected(job, None)
