"""The Models page's sections, one a method."""

import streamlit as st

from forecasting.analysis import STUDY_CANDIDATES
from forecasting.charts import diagnostics, forecasts
from forecasting.exports import tables as exports
from forecasting.findings import residual_finding
from forecasting.models import Combination, Sarima
from forecasting.models.base import fitted
from forecasting.models.moving_average import LONGEST_WINDOW
from forecasting.models.sarima.model import MAX_ORDER, MAX_SEASONAL_ORDER
from forecasting.ui import state
from forecasting.ui.display import caption, explained, failures, finding, show
from forecasting.ui.tables import figure, show_whole

_LAG_RULES = {"season": "1 to a full season", "sparse": "1, 2 and a season", "autocorrelation": "By autocorrelation"}
_ORDERS = (
    ("p", MAX_ORDER, "Autoregressive terms."),
    ("q", MAX_ORDER, "Moving-average terms."),
    ("P", MAX_SEASONAL_ORDER, "Seasonal autoregressive terms."),
    ("Q", MAX_SEASONAL_ORDER, "Seasonal moving-average terms."),
)
_SPLIT = (1, 3.2)


def _short(column: str) -> str:
    return column.replace("statistic", " ").replace("SARIMA(", "(").replace(", γ = ", " γ ")


def _pin(*models: Sarima) -> None:
    state.change(lambda old: old.replace(pinned=tuple(dict.fromkeys((*old.pinned, *models)))))


def _order_controls() -> None:
    analysis = state.current()

    def by_hand(on: bool) -> None:
        state.change(
            lambda old: old.replace(orders=tuple(fitted(old.sarima, old.training).estimate.orders) if on else None)
        )

    state.bound(
        st.toggle,
        "Orders by hand",
        analysis.orders is not None,
        by_hand,
        help="Off, the orders are searched by AICc. γ, d and D come from Identify.",
    )
    if (orders := analysis.orders) is None:
        return
    for at, (column, (name, most, meaning)) in enumerate(zip([*st.columns(2), *st.columns(2)], _ORDERS, strict=True)):
        state.bound(
            column.selectbox,
            name,
            orders[at],
            lambda value, at=at: state.update(orders=(*orders[:at], value, *orders[at + 1 :])),  # type: ignore[misc]
            options=range(most + 1),
            help=meaning,
            disabled=at > 1 and analysis.series.season == 1,
        )


def sarima() -> None:
    analysis = state.current()
    controls, results = st.columns(_SPLIT, gap="medium")
    with controls:
        _order_controls()
    with results, explained():
        with st.spinner("Fitting SARIMA…"):
            fit = fitted(analysis.sarima, analysis.training)
        same = Sarima(
            order=fit.order,
            seasonal_order=fit.seasonal_order,
            gamma=fit.gamma,
            shift=analysis.shift,
            drift=fit.setup.drift,
            adjust=analysis.adjust,
        )
        controls.button(
            "Pin this model",
            icon=":material/push_pin:",
            width="stretch",
            on_click=_pin,
            args=(same,),
            help="Keep it in the table, to compare with the next.",
        )
        finding(residual_finding(fit))
        show(diagnostics.residuals(fit), "residuals")
    controls.button(
        "Pin the study's four",
        width="stretch",
        on_click=_pin,
        args=STUDY_CANDIDATES,
        help="The candidates of the Iowa study, at γ = 0.33.",
    )
    if analysis.pinned:
        controls.button(
            "Unpin all", width="stretch", on_click=state.update, kwargs={"pinned": ()}, help="Empty the table."
        )
    with results:
        show_whole(
            exports.sarima_models(analysis).map(figure).rename(columns=_short),
            "The current and the pinned SARIMA models",
        )
        caption(
            "Fitted on the training data. A t ratio beyond ±2 is significant. "
            "AIC compares models only at equal γ, d and D."
        )


def network() -> None:
    analysis = state.current()
    controls, results = st.columns(_SPLIT, gap="medium")
    with controls:
        state.setting(
            st.radio,
            "Input lags",
            "network.lags",
            options=list(_LAG_RULES),
            format_func=_LAG_RULES.get,
            help="Which past values the network sees.",
        )
        state.setting(
            st.number_input,
            "Hidden units",
            "network.hidden",
            value=None,
            min_value=1,
            max_value=24,
            placeholder="Half the inputs",
            help="More units fit more, and overfit sooner.",
        )
        state.setting(
            st.slider,
            "Training share",
            "network.train_share",
            min_value=40,
            max_value=90,
            step=5,
            format="%d%%",
            help="The oldest rows train it. The rest are halved into validation and test.",
        )
        state.setting(st.number_input, "Seed", "network.seed", min_value=0, help="Sets the random starting weights.")
        state.setting(
            st.toggle,
            "Raw values",
            "network.plain",
            help=(
                "As in the study: seasons and trend left in, no weight decay, the best start alone. "
                "It tends to overfit."
            ),
        )
    with results:
        with st.spinner("Training the network…"):
            fit = fitted(analysis.as_set(analysis.network), analysis.training)
        best = fit.trainings[0]
        finding(f"A {fit.description}. The best start stopped improving on unseen rows after epoch {best.best_epoch}.")
        show(diagnostics.network(fit), "network")


def moving_average() -> None:
    analysis = state.current()
    controls, results = st.columns(_SPLIT, gap="medium")
    with controls:
        state.setting(
            st.number_input,
            "Window, n",
            "average.n",
            value=None,
            min_value=1,
            max_value=LONGEST_WINDOW,
            placeholder="Best fit",
            help="How many of the latest values are averaged.",
        )
        state.setting(
            st.toggle,
            "Additive seasons",
            "average.additive",
            help="Subtract the seasonal indices rather than divide by them.",
        )
    with results:
        fit = fitted(analysis.as_set(analysis.average), analysis.training)
        finding(f"{fit.description}. A window of {fit.best_n} fits the training data best.")
        show(diagnostics.moving_average(fit), "average")


def naive() -> None:
    names = ["naive", "seasonal_naive"]
    comparison = state.current().comparison(names)
    finding("The benchmarks that a model must beat: repeat the last value, or repeat the last season.")
    show(forecasts.holdout_forecasts(comparison, with_ranges=names[-1]), "naive")
    failures(comparison.failures)


def combination() -> None:
    analysis = state.current()
    with st.spinner("Fitting the members…"):
        fit = fitted(Combination(adjust=analysis.adjust), analysis.training)
    finding("The default forecast averages methods that go wrong in different ways.")
    show(forecasts.members(analysis.series, fit, max(analysis.holdout_length, 1)), "members")
    show_whole(exports.members(fit), "The members and how far each counts")
