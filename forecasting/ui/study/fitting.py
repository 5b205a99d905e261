"""The Models page's sections, one a method."""

from functools import partial

import streamlit as st

from forecasting.analysis import Analysis
from forecasting.models import Combination, MovingAverage, NeuralNetwork, Sarima
from forecasting.models.base import fitted
from forecasting.models.moving_average import LONGEST_WINDOW
from forecasting.models.network.model import MOST_UNITS, TRAINING_SHARES
from forecasting.models.sarima.model import MAX_ORDER, MAX_SEASONAL_ORDER
from forecasting.study import methods
from forecasting.study import tables as study_tables
from forecasting.study.charts import diagnostics, forecasts
from forecasting.study.sentences import fits
from forecasting.study.sentences.accuracy import record
from forecasting.ui import state
from forecasting.ui.study import candidates
from forecasting.ui.study.choosing import forecast_with
from forecasting.ui.widgets import downloads, tables
from forecasting.ui.widgets.display import beside, caption, explained, finding, show

_LAG_RULES = {"season": "1 to a full season", "sparse": "1, 2 and a season", "autocorrelation": "By autocorrelation"}
_ORDERS = (
    ("p", MAX_ORDER, "Autoregressive terms."),
    ("q", MAX_ORDER, "Moving-average terms."),
    ("P", MAX_SEASONAL_ORDER, "Seasonal autoregressive terms."),
    ("Q", MAX_SEASONAL_ORDER, "Seasonal moving-average terms."),
)


def _set_order(position: int, order: int) -> None:
    def with_order(old: Analysis) -> Analysis:
        orders = old.tuning.sarima.orders
        return (
            old.with_setting("tuning.sarima.orders", (*orders[:position], order, *orders[position + 1 :]))
            if orders
            else old
        )

    state.change(with_order)


def _order_controls() -> None:
    analysis = state.current()

    state.bound(
        st.toggle,
        "Orders by hand",
        analysis.tuning.sarima.orders is not None,
        lambda by_hand: state.change(lambda old: methods.with_orders_by_hand(old, by_hand)),
        help="Off, the orders are searched by AICc. γ, d and D come from Identify.",
    )
    if (orders := analysis.tuning.sarima.orders) is None:
        return
    for position, (column, (name, most, meaning)) in enumerate(
        zip([*st.columns(2), *st.columns(2)], _ORDERS, strict=True)
    ):
        state.bound(
            column.selectbox,
            name,
            orders[position],
            partial(_set_order, position),
            options=range(most + 1),
            help=meaning,
            disabled=position > 1 and analysis.series.season == 1,
        )
    state.setting(
        st.toggle,
        "Drift",
        "tuning.sarima.drift",
        analysis.tuning.sarima.drift and methods.can_drift(analysis),
        disabled=not methods.can_drift(analysis),
        help="A steady trend. It needs exactly one difference: d + D = 1.",
    )


def sarima() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        _order_controls()
        candidates.pin_buttons()
        opened = candidates.picker()
        forecast_with(opened.label if opened else Sarima.name, width="stretch")
    training = methods.training(analysis)
    with main, explained():
        model = opened or methods.sarima_as_fitted(analysis)
        fit = fitted(model, training)
        show(diagnostics.residuals(fit), "residuals")
        caption("Pinned:" if opened else "Current:", fits.sarima(fit))
        finding(record(model, training, f"{'the pinned' if opened else 'this'} SARIMA model"))
    with st.container() if analysis.rivals.pinned else main:  # several columns need the whole width
        table = study_tables.printed_models(analysis)
        with st.container(key="candidates"):
            tables.show_wide(table)
        caption(*table.notes)
        downloads.csv_button("Model table", study_tables.sarima_models, analysis, **tables.QUIET)


def network() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        state.setting(
            st.radio,
            "Input lags",
            "tuning.network.lags",
            options=list(_LAG_RULES),
            format_func=_LAG_RULES.get,
            help="Which past values the network sees.",
        )
        state.setting(
            st.number_input,
            "Hidden units",
            "tuning.network.hidden",
            value=None,
            min_value=1,
            max_value=MOST_UNITS,
            placeholder="Half the inputs",
            help="More units fit more, and overfit sooner.",
        )
        state.setting(
            st.slider,
            "Training share",
            "tuning.network.train_share",
            min_value=TRAINING_SHARES[0],
            max_value=TRAINING_SHARES[1],
            step=5,
            format="%d%%",
            help="The oldest rows train it. The rest are halved into validation and test.",
        )
        state.setting(
            st.number_input, "Seed", "tuning.network.seed", min_value=0, help="Sets the random starting weights."
        )
        state.setting(
            st.toggle,
            "Raw values",
            "tuning.network.plain",
            help=(
                "As in the study: seasons and trend left in, no weight decay, the best start alone. "
                "It tends to overfit."
            ),
        )
        forecast_with(NeuralNetwork.name, width="stretch")
    with main, explained():
        model = methods.as_set(analysis, analysis.tuning.network)
        fit = fitted(model, methods.training(analysis))
        show(diagnostics.network(fit), "network")
        caption(fits.network(fit))
        finding(record(model, methods.training(analysis), "this network"))


def moving_average() -> None:
    analysis = state.current()
    controls, main = beside()
    with controls:
        state.setting(
            st.number_input,
            "Window, n",
            "tuning.average.n",
            value=None,
            min_value=1,
            max_value=LONGEST_WINDOW,
            placeholder="Best fit",
            help="How many of the latest values are averaged.",
        )
        state.setting(
            st.toggle,
            "Additive seasons",
            "tuning.average.additive",
            help="Subtract the seasonal indices rather than divide by them.",
        )
        forecast_with(MovingAverage.name, width="stretch")
    with main, explained():
        model = methods.as_set(analysis, analysis.tuning.average)
        fit = fitted(model, methods.training(analysis))
        show(diagnostics.moving_average(fit), "average")
        caption(fits.moving_average(fit))
        finding(record(model, methods.training(analysis), "this moving average"))


def combination() -> None:
    analysis = state.current()
    model = methods.as_set(analysis, Combination())
    fit = fitted(model, methods.training(analysis))
    show(forecasts.members(analysis.series, fit, max(methods.holdout(analysis), 1)), "members")
    tables.show_text(study_tables.members(analysis), "The members and how far each counts")
    downloads.csv_button("Members", study_tables.members, analysis, **tables.QUIET)
    caption(
        "The default forecast averages two views of the level, which share the structural model's seasons and ranges.",
        f"It is then made to agree with {fit.volume.series.name}, so it need not lie between them."
        if fit.volume
        else "",
        "The Forecast page takes it apart, under “Why”.",
    )
    finding(record(model, methods.training(analysis), "the default forecast"))
