"""What each of the study's methods came to when it was fitted."""

from forecasting.models.moving_average import MovingAverageFit
from forecasting.models.network.model import NetworkFit
from forecasting.models.sarima.fit import SarimaFit
from forecasting.models.sarima.model import specification_of


def sarima(fit: SarimaFit) -> str:
    return f"{specification_of(fit).label}. {fit.ljung_box}"


def network(fit: NetworkFit) -> str:
    is_run = len(fit.lags) > 2 and fit.lags == tuple(range(1, len(fit.lags) + 1))
    lags = f"1 to {fit.lags[-1]}" if is_run else ", ".join(map(str, fit.lags))
    return (
        f"A {fit.description}, on lags {lags}. The best start stopped improving on unseen rows after epoch "
        f"{fit.trainings[0].best_epoch}. {fit.adjustment_note}"
    )


def moving_average(fit: MovingAverageFit) -> str:
    return f"{fit.description}. A window of {fit.best_n} fits the training data best."
