"""The study report: the whole argument in the study's order, and the Python that reproduces its errors."""

from collections.abc import Iterator
from contextlib import suppress

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.models import STUDY_METHODS, Sarima
from forecasting.models.base import Fit, Model, fitted
from forecasting.presenting.parts import Code
from forecasting.presenting.report import Part, Sections, to_report
from forecasting.study import exports, identifying, methods, results, tables
from forecasting.study.charts import correlograms, diagnostics, forecasts
from forecasting.study.sentences import fits
from forecasting.study.sentences.accuracy import caveats, verdict
from forecasting.study.sentences.identification import disagreement, read_correlations, read_gamma, values_drawn


def _series(analysis: Analysis) -> Iterator[Part]:
    series, training = analysis.series, methods.training(analysis)
    count = series.frequency.count
    holdout = methods.holdout(analysis)
    yield f"The methods are fitted to the first {count(len(training))}, and tested on the last {count(holdout)}."
    yield forecasts.whole_series(series, holdout)
    yield analysis.dataset.credit


def _transform(analysis: Analysis) -> Iterator[Part]:
    view, outcome = identifying.view(analysis), None
    with suppress(InputError):  # the plots stand without a backtest
        outcome = identifying.outcome(analysis)
    suggested = methods.suggestion(analysis).gamma
    yield f"γ is {view.choice.gamma:g}, and Guerrero's rule suggests {suggested:g}. {read_gamma(view, outcome)}"
    yield f"{disagreement(outcome, suggested)} {values_drawn(analysis)}"
    yield correlograms.range_means(view)


def _differencing(analysis: Analysis) -> Iterator[Part]:
    view = identifying.view(analysis)
    _, d, seasonal_d = view.choice
    yield f"At d = {d} and D = {seasonal_d}: {view.stationarity}. {read_correlations(view)}"
    yield correlograms.by_differencing(view)


def _sarima(analysis: Analysis) -> Iterator[Part]:
    yield tables.printed_models(analysis)
    fit = fitted(methods.sarima_as_fitted(analysis), methods.training(analysis))
    yield fits.sarima(fit)
    yield diagnostics.residuals(fit)


def _network(analysis: Analysis) -> Iterator[Part]:
    fit = fitted(methods.as_set(analysis, analysis.tuning.network), methods.training(analysis))
    yield fits.network(fit)
    yield diagnostics.network(fit)


def _moving_average(analysis: Analysis) -> Iterator[Part]:
    fit = fitted(methods.as_set(analysis, analysis.tuning.average), methods.training(analysis))
    yield fits.moving_average(fit)
    yield diagnostics.moving_average(fit)


def _holdout(analysis: Analysis) -> Iterator[Part]:
    comparison = results.comparison_of(analysis, [*STUDY_METHODS, *methods.pinned(analysis)])
    yield verdict(comparison)
    yield forecasts.holdout_forecasts(comparison, with_ranges=None)
    yield tables.errors_by_horizon(comparison, "mse")
    yield tables.errors_by_horizon(comparison, "mape")._replace(notes=["★ marks the best.", *caveats(comparison)])


def _call(model: Model[Fit]) -> str:
    """Return the Python that makes this model. Settings that only the ranges depend on are left out."""
    settings = model.model_dump(exclude_defaults=True, exclude={"calibrate"})
    if isinstance(model, Sarima):
        settings = model.model_dump(include={"order", "seasonal_order", "gamma"}) | settings
    return f"{type(model).__name__}({', '.join(f'{name}={value!r}' for name, value in settings.items())})"


def _reproduction(analysis: Analysis) -> Iterator[Part]:
    others = [methods.named(analysis, key) for key in [*STUDY_METHODS[1:], *methods.pinned(analysis)]]
    models = [methods.sarima_as_fitted(analysis), *others]
    yield (
        "These lines print the tables of MSE, in the file's own units, and MAPE. They read the saved analysis, which "
        "holds the data with its events and corrections, and which the dashboard downloads under “Your work” while "
        "this series is in view."
    )
    lines = [
        "from forecasting import MovingAverage, Naive, NeuralNetwork, Sarima, compare, saved_series",
        "",
        'series = saved_series("floorcast-analysis.json")',
        "models = [",
        *(f"    {_call(model)}," for model in models),
        "]",
        f"comparison = compare(series, models, holdout={methods.holdout(analysis)})",
        'print(comparison.by_horizon("mse"), comparison.by_horizon("mape"), sep="\\n")',
    ]
    yield Code("\n".join(lines))


def report(analysis: Analysis) -> bytes:
    sections: Sections = {
        "The series": lambda: _series(analysis),
        "The transform": lambda: _transform(analysis),
        "Differencing": lambda: _differencing(analysis),
        "SARIMA": lambda: _sarima(analysis),
        "The neural network": lambda: _network(analysis),
        "The moving average": lambda: _moving_average(analysis),
        "The holdout": lambda: _holdout(analysis),
        "Which method to use": lambda: exports.accuracy(analysis),
        "To reproduce it": lambda: _reproduction(analysis),
    }
    series = analysis.series
    return to_report(f"{analysis.name}: study of {series.unit.measure}", series.end, sections)
