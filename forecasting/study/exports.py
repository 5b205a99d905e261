"""The study's sheets in a series' workbook, and its section in the report."""

from collections.abc import Iterator

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.presenting.columns import in_unit
from forecasting.presenting.parts import Table
from forecasting.presenting.report import Part, Sections
from forecasting.presenting.workbook import Sheets
from forecasting.study import results, tables
from forecasting.study.sentences.accuracy import caveats, recommendation, verdict

_ONE_STEP = "Each period is forecast one step ahead, so these errors are smaller than those of a whole forecast."


def _unnamed(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop the columns that the title and the notes repeat."""
    return rows.drop(columns=["series", "forecast_from"], errors="ignore")


def _of_holdout(title: str, rows: pd.DataFrame, analysis: Analysis, *notes: str) -> Table:
    one_step = results.comparison(analysis).one_step
    return Table(title + ", one step ahead" * one_step, _unnamed(rows), [*notes, _ONE_STEP * one_step])


def _metrics(analysis: Analysis) -> Table:
    comparison = results.comparison(analysis)
    notes = verdict(comparison), *caveats(comparison)
    return _of_holdout("Errors in the holdout, up to each horizon", tables.metrics(analysis), analysis, *notes)


def _backtest(analysis: Analysis) -> Table:
    backtest = results.backtest(analysis)
    bias = "Positive bias is forecasting too high. The p-value is that of the difference from the best method."
    notes = [recommendation(backtest), bias, *caveats(backtest)]
    return Table("Rolling backtest, best first", _unnamed(tables.backtest_summary(analysis)), notes)


def sheets(analysis: Analysis) -> Sheets:
    return {
        "Metrics": lambda: _metrics(analysis),
        "Holdout forecasts": lambda: _of_holdout(
            "Forecasts of the holdout", tables.holdout_forecasts(analysis), analysis
        ),
        "Backtest": lambda: _backtest(analysis),
        "Methods": lambda: Table("Each method as fitted", tables.as_fitted(analysis)),
        "SARIMA models": lambda: Table("SARIMA models", in_unit(tables.sarima_models(analysis), analysis.series.unit)),
    }


def sections(analysis: Analysis) -> Sections:
    def accuracy() -> Iterator[Part]:
        errors, holdout = _metrics(analysis), results.comparison(analysis).holdout
        whole = errors.rows[errors.rows.horizon == holdout].drop(columns=["horizon", "mse", "smape"])
        yield errors._replace(title=errors.title.replace(", up to each horizon", ""), rows=whole)
        yield _backtest(analysis)

    return {"Accuracy": accuracy}
