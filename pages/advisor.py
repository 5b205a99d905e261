import streamlit as st

from forecasting.models import DEFAULT_METHOD, Advisor
from forecasting.models.advisor.model import NINE
from forecasting.study import results
from forecasting.study.charts import forecasts
from forecasting.study.charts.advice import features, path
from forecasting.study.sentences.accuracy import against_the_default, caveats, verdict
from forecasting.study.sentences.advice import advice_finding, record_sentence
from forecasting.study.tables import probabilities
from forecasting.ui import state
from forecasting.ui.shell import frame
from forecasting.ui.study import comparing
from forecasting.ui.study.choosing import forecast_with
from forecasting.ui.widgets import downloads, tables
from forecasting.ui.widgets.display import caption, explained, finding, literal, show

frame.enter()
analysis = state.current()
if state.choice_of_view(["The advice", "The nine on the holdout"]) == "The advice":
    advice = results.advice(analysis)
    finding(advice_finding(advice))
    for column, chart in zip(st.columns(2, gap="large"), (path, features), strict=True):
        with column:
            show(chart(advice), chart.__name__)
    with explained():
        backtest = results.backtest(analysis, [Advisor.name, DEFAULT_METHOD])
        st.markdown(literal(against_the_default(backtest, Advisor.name, "its blend")))
    with st.container(horizontal=True, vertical_alignment="center"):
        forecast_with(advice.pick.name, "Forecast with its pick")
        forecast_with(Advisor.name, "Forecast with its blend")
        downloads.csv_button("Probabilities", probabilities, analysis, **tables.QUIET)
    caption(
        "The advisor chooses among nine simple methods, for a second opinion or for one that is easy to explain. "
        f"It plays no part in the default forecast. {record_sentence()}"
    )
else:
    comparison = results.comparison_of(analysis, [*(model.name for model in NINE), Advisor.name, DEFAULT_METHOD])
    finding(verdict(comparison))
    show(forecasts.holdout_forecasts(comparison, with_ranges=None), "nine")
    comparing.errors_table(comparison, comparison.headline_metric)
    guide = (
        "The average miss up to each horizon; ★ marks the best. Here the advisor blends from the training data alone, "
        "so its weights may differ from the advice's."
    )
    caption(guide, *caveats(comparison))
