"""What Identify, Models and Compare draw is what was chosen."""

import re
from io import StringIO
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest
import streamlit
from scipy.special import boxcox
from statsmodels.tsa.stattools import acf

from forecasting import AutoSarima, MovingAverage, Naive, NeuralNetwork, Sarima, Theta, backtest, compare
from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.analysis.settings import STUDY, STUDY_CANDIDATES
from forecasting.evaluation.metrics import METRICS
from forecasting.identification.suggest import Choice
from forecasting.identification.view import View
from forecasting.models import COMPARED, STUDY_METHODS
from forecasting.models.lineup import title_of
from forecasting.reading.samples import MADE_UP, SAMPLES
from forecasting.series.dataset import Dataset
from forecasting.structural.cleaning import clean
from forecasting.study import identifying, methods, results
from forecasting.study import tables as exports
from forecasting.study.charts.identification import this_choice
from forecasting.study.sentences.accuracy import caveats, verdict
from forecasting.study.sentences.identification import reading
from tests.support.app import checked, component, sketches, start, tables, visit
from tests.support.made_up import seasonal, seasonal_values, series
from tests.support.shown import cells, number, opened, press, sentence, traces

AIRLINE = SAMPLES["airline"]().series[0]


def view(app, name):
    return checked(app.segmented_control(key="compare_view").set_value(name).run())


@pytest.fixture
def downloaded(monkeypatch):
    makers, button = {}, streamlit.download_button

    def recording(label, make, *rest, **options):
        makers[label] = make
        return button(label, make, *rest, **options)

    def table(label):
        content = makers[f"{label} (CSV)"]()
        return pd.read_csv(StringIO(content.decode("utf-8-sig") if isinstance(content, bytes) else content))

    monkeypatch.setattr(streamlit, "download_button", recording)
    return table


@pytest.mark.parametrize("seed", range(5))
def test_each_figure_is_pythons_for_the_settings_shown_and_each_download_is_its_table(seed, downloaded):
    random, analysis = Random(seed), open_sample(list(SAMPLES)[seed])
    scale = random.choice([1.0, 1e3, 1e6])
    for name in analysis.market.names_in(analysis.subject):
        unit = analysis.market.series(name).unit.replace(scale=scale)
        analysis = analysis.with_edits(analysis.edits_of(name).replace(unit=unit))
    gamma, d, seasonal_d = random.choice([0, 0.33, 1]), random.choice([0, 1]), 1
    adjust, one_step, holdout, n = seed % 2 == 0, seed in (1, 2), random.choice([12, 24]), random.randint(2, 8)
    analysis = analysis.with_setting("tuning.sarima.gamma", gamma).with_setting("tuning.average.n", n)
    app = opened(analysis.with_setting("rivals.pinned", STUDY_CANDIDATES[1:2]), "identify")
    app.number_input(key="identify tuning.holdout").set_value(holdout).run()
    for key, value in (("Values", adjust), ("d", d), ("D", seasonal_d)):
        checked(app.segmented_control(key=f"identify {key}").set_value(value).run())

    data = analysis.series
    training = data.head(len(data) - holdout)
    searched = AutoSarima(gamma=gamma, d=d, seasonal_d=seasonal_d, adjust=adjust)
    fit = searched.fit(training)
    assert ("Adjusted values" in " ".join(caption.value for caption in app.main.caption)) == (fit.cleaning is not None)
    found = View(fit.series, Choice(gamma, d, seasonal_d)).correlogram
    for plot, expected in zip(sketches(app), (found.acf, found.pacf), strict=False):
        np.testing.assert_allclose(np.array(plot["bars"], float), expected, atol=6e-4)
    told = Sarima(
        order=fit.order,
        seasonal_order=fit.seasonal_order,
        gamma=gamma,
        drift=fit.setup.drift,
        adjust=bool(fit.cleaning),
    )

    def tuning_error(model):
        horizon = min(12, len(training) // 6)
        ends = [len(training) - horizon - back * (horizon // 2) for back in range(3)]
        points = [model.fit(training.head(end)).forecast(horizon).point for end in ends]
        return 100 * np.nanmean(np.abs(np.divide(points, [training.observed[end : end + horizon] for end in ends]) - 1))

    assert number(app.metric[0].value.replace("\\", "")) == pytest.approx(tuning_error(told), abs=0.006)
    curve = {at: error for at, error, _ in component(app, "overlays")["curve"]}
    assert curve[0.5] == pytest.approx(tuning_error(told.replace(gamma=0.5)))

    visit(app, "models")
    assert f"{tuning_error(told):.2f}%" in sentence(app)
    shown, pin = cells(tables(app)[0]), STUDY_CANDIDATES[1].fit(training)
    assert shown.loc["AIC"].map(number).tolist() == pytest.approx([fit.aic, pin.aic], rel=5e-3)
    assert shown.loc["Ljung-Box Q"].map(number).tolist() == pytest.approx(
        [fit.ljung_box[0], pin.ljung_box[0]], rel=5e-3
    )
    saved = downloaded("Model table").set_index("statistic")
    for row, drawn in shown.iterrows():
        for cell, (_, column) in zip(drawn, saved.items(), strict=True):
            if parts := re.fullmatch(r"(\S+) \((\S+)\) \[(\S+)\]", cell):
                figures = column[[row, f"{row} standard error", f"{row} t ratio"]].astype(float).tolist()
                assert list(map(number, parts.groups())) == pytest.approx(figures, rel=6e-3, abs=6e-3)
            elif cell != column[row] and (cell or pd.notna(column[row])):
                assert number(cell) == pytest.approx(float(column[row]), rel=6e-3)

    view(visit(app, "compare"), "Holdout").radio(key="compare tuning.one_step").set_value(one_step).run()
    others = analysis.tuning.adjust  # SARIMA's choice of values is its own
    models = {model.name: model if others else model.replace(adjust=False) for model in COMPARED}
    models |= {
        "sarima": searched,
        "sma": MovingAverage(n=n, adjust=others),
        STUDY_CANDIDATES[1].label: STUDY_CANDIDATES[1],
    }
    expected = compare(data, models, holdout, one_step)
    for key in (*STUDY_METHODS, STUDY_CANDIDATES[1].label):
        np.testing.assert_allclose(traces(app)[title_of(key)], expected.points(key) * scale)
    for metric in random.sample(list(METRICS), 3):
        checked(app.selectbox(key="compare tuning.metric").set_value(metric).run())
        errors = expected.by_horizon(metric).rename(index=title_of)
        shown, saved = cells(tables(app)[0]), downloaded("Metrics")
        in_money = scale ** {"mse": 2, "rmse": 1, "mae": 1}.get(metric, 0)
        np.testing.assert_allclose(shown.map(number).loc[errors.index], errors * in_money, rtol=6e-3, atol=6e-3)
        np.testing.assert_allclose(saved[metric], errors.loc[shown.index].to_numpy().ravel())
        best = errors.iloc[:, -1].idxmin()
        assert sentence(app).startswith(f"##### {best} is best on")
        assert f"its {METRICS[metric]} is {shown.loc[best].iloc[-1].removeprefix('★ ')}" in sentence(app)
        assert ("one step ahead" in sentence(app)) == ("forecast_from" in saved) == one_step


def test_the_backtests_download_is_its_table(downloaded):
    app = opened(open_sample("airline").replace(study=STUDY), "compare")
    view(app, "Rolling backtest")
    shown, saved = cells(tables(app)[0]), downloaded("Backtest")
    expected = backtest(
        AIRLINE,
        [
            Sarima(order=(2, 1, 0), seasonal_order=(0, 1, 2), gamma=0.33),
            STUDY.network.replace(adjust=False),
            MovingAverage(n=6, adjust=False),
            Naive(),
        ],
    ).summary
    assert list(shown.index) == saved.method_title.tolist() == [title_of(key) for key in expected.index]
    assert shown["Average miss"].map(number).tolist() == pytest.approx(saved.error.tolist(), abs=0.006)
    assert saved.error.tolist() == pytest.approx(expected.error.tolist())
    assert shown["Inside 80% range"].map(number).tolist() == saved.coverage_80_percent.round().tolist()
    assert "default" not in sentence(view(app, "Recommendation"))


def test_the_airline_sample_opens_on_the_textbooks_plots_and_model():
    app = opened(open_sample("airline"), "identify")
    differenced = np.diff(boxcox(AIRLINE.values[:120], 0))
    assert sketches(app)[0]["bars"] == pytest.approx(acf(differenced[12:] - differenced[:-12], nlags=36)[1:], abs=6e-4)
    assert methods.sarima_as_fitted(app.session_state.analysis).label == "SARIMA(0,1,1)(0,1,1), γ = 0"
    assert app.segmented_control(key="identify Values").value is False
    assert not [button for button in app.button if "gamma matters" in button.label]
    app.toggle(key="theory").set_value(True).run()
    assert component(app, "overlays")["theory"]["ACF"][0] == pytest.approx(sketches(app)[0]["bars"][0], abs=0.05)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != MADE_UP])
def test_every_published_sample_has_plots_at_every_choice_and_all_four_methods(name):
    whole = open_sample(name).with_setting("tuning.adjust", True)
    for analysis in (whole, *(whole.replace(selection=[name]) for name in whole.dataset)):
        for choice in product((-0.5, 0, 1.5), (0, 1, 2), (0, 1)):
            assert len(this_choice(View(methods.identified(analysis), Choice(*choice)))) == 4
        assert not results.comparison_of(analysis, STUDY_METHODS).failures


def test_a_method_that_adjustment_would_starve_says_that_it_went_without():
    macau = open_sample("macau")
    assert clean(methods.training(macau)).structure.left_out.sum() > 30
    assert "Neural network: Fitted to the file's values" in " ".join(caveats(results.comparison_of(macau, ["ann"])))
    assert "months of events" in caveats(backtest(macau.series, [Naive()]))[-1]


def test_two_specifications_of_one_method_have_a_row_each():
    models = Sarima(order=(0, 1, 1), seasonal_order=(0, 1, 1), gamma=0), Sarima(order=(0, 1, 0))
    networks = NeuralNetwork(), NeuralNetwork(hidden=2)
    together = compare(AIRLINE, [*models, *networks, Naive()]).by_horizon("mape")[24]
    assert list(together.index) == [
        "SARIMA(0,1,1)(0,1,1), γ = 0", "ARIMA(0,1,0), γ = 1", "Neural network", "Neural network, hidden = 2", "naive"
    ]  # fmt: skip
    assert together.tolist()[:2] == pytest.approx([8.5, 23.6], abs=0.05)
    rows = backtest(AIRLINE, models).summary.error
    assert [rows[model.label] for model in models] == [
        backtest(AIRLINE, [model]).summary.error["sarima"] for model in models
    ]


def test_a_pin_keeps_its_own_column_and_is_ranked_only_among_its_like():
    adjusted = STUDY_CANDIDATES[3].replace(adjust=True)
    analysis = open_sample("atlantic-city").with_setting("rivals.pinned", (adjusted, *STUDY_CANDIDATES))
    table = exports.sarima_models(analysis).set_index("statistic")
    for model in (adjusted, STUDY_CANDIDATES[3]):
        assert table.loc["AIC", model.label] == model.fit(methods.training(analysis)).aic
    assert table.loc["AIC rank, like for like", adjusted.label] == "1 of 1"


@pytest.mark.parametrize("data", ["atlantic-city", "macau", "days"])
def test_orders_by_hand_start_from_the_model_shown(data):
    analysis = open_sample(data) if data in SAMPLES else Analysis(dataset=Dataset((seasonal(900, "D", growth=1e-4),)))
    app = opened(analysis, "models")
    before = tables(app), sentence(app)
    checked(app.toggle(key="models Orders by hand").set_value(True).run())
    assert (tables(app), sentence(app)) == before
    assert app.session_state.analysis.tuning.adjust
    assert app.toggle(key="models tuning.sarima.drift").value == ("with drift" in before[0][0].replace("\xa0", " "))
    by_hand, searched = (
        results.comparison_of(version, ["sarima"]) for version in (app.session_state.analysis, analysis)
    )
    assert by_hand.metrics.equals(searched.metrics)
    assert app.toggle(key="models Orders by hand").set_value(False).run().session_state.analysis == analysis


def test_a_pin_is_opened_made_current_and_removed():
    app = press(visit(start(), "models"), "Pin the study's four")
    pin = STUDY_CANDIDATES[1]
    app.selectbox(key="models Pinned model").set_value(pin.label).run()
    assert "the pinned SARIMA model" in sentence(app)
    before, after = app.session_state.analysis, press(app, "Make current").session_state.analysis
    assert methods.sarima_as_fitted(after) == pin
    assert [key for key in methods.compared(after) if methods.named(after, key) != methods.named(before, key)] == [
        "sarima"
    ]
    visit(app, "compare").selectbox(key="compare Pinned model").set_value(pin.label).run()
    assert pin.label in cells(tables(app)[0]).index
    assert pin.label not in cells(tables(press(app, "Remove"))[0]).index


def test_the_study_settings_are_a_view_and_the_analysts_tuning_comes_back():
    own = open_sample("atlantic-city").replace(
        tuning={"sarima": {"gamma": 0.5, "orders": (1, 0, 0, 1)}, "network": {"hidden": 2}, "average": {"n": 3}},
        rivals={"pinned": STUDY_CANDIDATES[:1], "added": ["holt"]},
    )
    app = opened(own, "compare")
    app.toggle(key="compare Study settings").set_value(True).run()
    shown = list(cells(tables(view(app, "Holdout"))[0]).index)
    assert shown == ["SARIMA", "Neural network", "Moving average", "Naive", STUDY_CANDIDATES[0].label]
    app.sidebar.number_input[0].set_value(12).run()
    assert app.toggle(key="compare Study settings").set_value(False).run().session_state.analysis == own


def test_one_step_ahead_stays_on_compare():
    analysis = open_sample("airline").with_setting("tuning.one_step", True)
    assert results.comparison_of(analysis, ["naive"]).metrics.equals(compare(AIRLINE, [Naive()]).metrics)
    assert "one step ahead" in verdict(results.comparison(analysis))


def test_a_refused_shift_hides_no_control_and_cites_the_gamma_chosen():
    signed = Analysis(dataset=Dataset((series(seasonal_values() - 1000),)))
    app = opened(signed.with_setting("tuning.sarima", {"gamma": 0, "shift": 5}), "identify")
    assert sketches(app).startswith("With γ = 0 every value")
    assert app.segmented_control(key="identify d").options
    assert len(sketches(app.number_input(key="identify tuning.sarima.shift").set_value(None).run())) == 4


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ({0: 3.0, 1: 5.0}, "the backtest agrees (3.00% at 0, against 5.00%)"),
        ({0: 5.2, 1: 5.0}, "does not help the backtest"),
        ({0: 4.95, 1: 5.0}, "barely helps the backtest"),
    ],
)
def test_advice_on_gamma_is_given_beside_the_backtest(curve, words):
    analysis = open_sample("airline").with_setting("tuning.sarima.gamma", 1)
    said = reading(identifying.view(analysis), identifying.outcome(analysis)._replace(curve=curve))
    assert "points to a lower gamma" in said
    assert words in said


def test_one_click_opens_real_coin_in_where_a_needless_logarithm_costs():
    app = visit(start(), "identify")
    assert "hardly matters" in sentence(app)
    assert press(app, "Open a sample where gamma matters").session_state.analysis == open_sample("chile")
    curve = {gamma: error for gamma, error, _ in component(app, "overlays")["curve"]}
    assert curve[0] > 1.5 * curve[1]


def test_the_correlations_table_and_its_download_are_the_bars_drawn(downloaded):
    app = opened(open_sample("airline"), "identify")
    app.session_state["correlations"] = True
    shown, saved = cells(tables(checked(app.run()))[0]), downloaded("Correlations")
    for plot, name in zip(sketches(app), ("ACF", "PACF"), strict=False):
        assert shown[name].astype(float).tolist() == plot["bars"] == saved[name.lower()].round(3).tolist()


def test_an_open_pin_closes_when_the_current_model_changes():
    app = opened(open_sample("airline").with_setting("rivals.pinned", STUDY_CANDIDATES[:1]), "models")
    app.selectbox(key="models Pinned model").set_value(STUDY_CANDIDATES[0].label).run()
    assert "the pinned SARIMA model" in sentence(app)
    assert "this SARIMA model" in sentence(app.toggle(key="models Orders by hand").set_value(True).run())


@pytest.mark.parametrize("key", ["theta", STUDY_CANDIDATES[1].label])
def test_each_row_of_compare_becomes_the_forecast_in_one_click(key):
    app = opened(open_sample("airline").with_setting("rivals.pinned", STUDY_CANDIDATES[1:2]), "compare")
    buttons = [button for button in app.button if (button.key or "").startswith("forecast with")]
    assert len(buttons) == len(cells(tables(app)[0])) == 11
    chosen = checked(app.button(key=f"forecast with {key}").click().run()).session_state.analysis
    assert app.session_state.page == "forecast"
    expected = Theta(adjust=False) if key == "theta" else STUDY_CANDIDATES[1]
    drawn = traces(app)[expected.title]
    np.testing.assert_allclose(drawn, expected.fit(AIRLINE).forecast(chosen.horizon).point * AIRLINE.unit.scale)


def test_the_advisor_reads_compares_backtest_at_its_horizon():
    analysis = open_sample("airline").replace(backtest_horizon=6)
    app = opened(analysis, "compare")
    errors = cells(tables(app)[0]).Backtest
    said = " ".join(text.value for text in visit(app, "advisor").markdown).replace("\\", "")
    assert f"6 months ahead, its blend misses by {errors['Advisor']}, against {errors['Combination']}" in said
