"""The study's sheets in a series' workbook, and its section in the forecast's report."""

from collections.abc import Iterator

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.presenting.columns import in_unit
from forecasting.presenting.parts import Table
from forecasting.presenting.report import Part, Sections
from forecasting.presenting.workbook import Sheets
from forecasting.study import results, tables
from forecasting.study.recommendation import RULE, recommend
from forecasting.study.sentences.accuracy import backtest_guide, caveats, verdict

_ONE_STEP = "Each period is forecast one step ahead, so these errors are smaller than those of a whole forecast."


def _of_holdout(title: str, rows: pd.DataFrame, *notes: str) -> Table:
    if "forecast_from" in rows:
        return Table(f"{title}, one step ahead", rows.drop(columns=["series", "forecast_from"]), [*notes, _ONE_STEP])
    return Table(title, rows.drop(columns="series"), notes)


def _metrics(analysis: Analysis) -> Table:
    comparison = results.comparison(analysis)
    notes = verdict(comparison), *caveats(comparison)
    return _of_holdout("Errors in the holdout, up to each horizon", tables.metrics(analysis), *notes)


def _backtest(analysis: Analysis) -> Table:
    backtest = results.backtest(analysis)
    notes = [recommend(analysis).sentence, backtest_guide(backtest), *caveats(backtest)]
    return Table("Rolling backtest, best first", tables.summary_of(backtest).drop(columns="series"), notes)


def sheets(analysis: Analysis) -> Sheets:
    return {
        "Metrics": lambda: _metrics(analysis),
        "Holdout forecasts": lambda: _of_holdout("Forecasts of the holdout", tables.holdout_forecasts(analysis)),
        "Backtest": lambda: _backtest(analysis),
        "Methods": lambda: Table("Each method as fitted", tables.as_fitted(analysis)),
        "SARIMA models": lambda: Table("SARIMA models", in_unit(tables.sarima_models(analysis), analysis.series.unit)),
    }


def accuracy(analysis: Analysis) -> Iterator[Part]:
    recommendation = recommend(analysis)
    yield recommendation.sentence
    notes = [RULE, *caveats(results.comparison_of(analysis))]
    yield Table("Each method's average miss", recommendation.table, notes)


def sections(analysis: Analysis) -> Sections:
    return {"Accuracy": lambda: accuracy(analysis)}
