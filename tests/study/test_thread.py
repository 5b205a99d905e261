"""The model that is shown is the one that forecasts, and each verdict follows from the figures shown."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from pmdarima.arima import ndiffs
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.stattools import kpss

from forecasting import AutoSarima, MovingAverage, Naive, Sarima, SeasonalNaive, Theta, backtest, compare
from forecasting.analysis import Analysis
from forecasting.analysis.methods import model_of
from forecasting.analysis.samples import open_sample
from forecasting.identification.suggest import Choice, kpss_statistic, suggest
from forecasting.identification.view import View
from forecasting.models.lineup import title_of
from forecasting.presenting.readable import readable
from forecasting.scenarios.templates import CHILES_BAN, offered, started
from forecasting.series.dataset import Dataset
from forecasting.study import alternatives, identifying, methods, results, tables
from forecasting.study.candidates import candidate_table
from forecasting.study.charts.diagnostics import residuals
from forecasting.study.recommendation import recommend, weighed
from forecasting.study.sentences.accuracy import record
from forecasting.study.sentences.identification import disagreement, read_correlations
from tests.support.app import checked, component, visit
from tests.support.app import tables as drawn_tables
from tests.support.made_up import seasonal, series
from tests.support.shown import cells, number, opened, press, sentence, traces

CITY = open_sample("atlantic-city")


def control(app, name):
    """A control gets a new key when another one moves its value."""
    return next(found for found in app.segmented_control if found.key.split()[1:2] == [name])


def assert_follows_from_its_table(said, shown, default="Combination"):
    """The rule in docs/reference/methods.md, applied to nothing but the text of the table."""
    if "Backtest" not in shown or set(shown["p-value"]) == {"n/a"}:
        assert "o method is recommended" in said
        return
    leader = shown.index[0]
    chances = shown["p-value"].iloc[1:].map(number)
    rival = default if default in shown.index else chances.idxmax()
    holdout = shown.Holdout.map(number)
    if leader != default and chances[rival] < 0.05 and holdout[leader] <= holdout[rival]:
        assert said.startswith(f"Forecast with {leader}.")
    else:
        assert said.startswith("Keep the default" if default in shown.index else "No clear winner")
    figures = {cell.removeprefix("< ") for cell in shown.to_numpy().ravel()}
    assert set(re.findall(r"\d+\.\d+%|(?<=p [=<] )\d\.\d+", said)) <= figures


@pytest.mark.parametrize(("seed", "name"), [(0, "macau"), (1, "chile"), (2, "nevada-sports")])
def test_a_walk_over_the_controls_ends_in_the_forecast_of_the_model_shown(seed, name):
    random, app = Random(seed), opened(open_sample(name), "identify")
    for key, values in random.sample([("Values", [False, True]), ("d", [0, 1]), ("D", [0, 1])], seed):
        checked(control(app, key).set_value(random.choice(values)).run())
    gamma = component(app, "gamma")["gamma"]
    d, seasonal_d = (control(app, key).value for key in "dD")
    if seed == 2:
        visit(app, "models").toggle(key="models Orders by hand").set_value(True).run()
        app.selectbox(key="models p").set_value(random.randint(0, 2)).run()
    column = cells(drawn_tables(visit(app, "models"))[0]).iloc[:, 0]
    assert [float(column[row]) for row in "γdD"] == [gamma, d, seasonal_d]
    assert_follows_from_its_table(sentence(visit(app, "compare")).removeprefix("##### "), cells(drawn_tables(app)[0]))

    analysis = checked(app.button(key="forecast with sarima").click().run()).session_state.analysis
    fit = model_of(analysis.tuning, analysis.method).fit(analysis.series)
    assert (fit.gamma, fit.order[1], fit.seasonal_order[1]) == (gamma, d, seasonal_d)
    assert fit.description in column.name.replace("\xa0", " ")
    assert (fit.cleaning is not None) == (column["Values"] == "adjusted")
    assert fit.source == analysis.series
    assert fit.description in " ".join(caption.value for caption in app.caption).replace("\\", "")


@pytest.mark.parametrize("cutoffs", [1, 2, 3, 4, 12])
@pytest.mark.parametrize("seed", range(6))
def test_each_recommendation_follows_from_its_table(seed, cutoffs):
    random = Random(seed)
    data = seasonal(120, seed=seed, growth=random.choice([0, 0.004]))
    pool = random.sample([Naive(), SeasonalNaive(), MovingAverage(), Theta()], 3)
    models = dict(zip(["combination" if seed % 3 else "ets", "sma", "theta"], pool, strict=True))
    advised, said, table = weighed(compare(data, models), backtest(data, models, cutoffs))
    assert_follows_from_its_table(said, cells(readable(table, "")))
    assert (cutoffs <= 4) == said.startswith("Too few cutoffs to test")
    assert advised is None if said.startswith(("Too few", "No clear")) else title_of(advised) in said


def test_a_clear_leader_is_recommended_unless_the_holdout_disagrees():
    data, models = seasonal(120), {"sma": MovingAverage(), "combination": Naive()}
    tested, swapped = backtest(data, models), {"sma": Naive(), "combination": MovingAverage()}
    assert weighed(compare(data, models), tested).method == "sma"
    advised, said, _ = weighed(compare(data, swapped), tested)
    assert (advised, "did worse on the holdout" in said) == ("combination", True)


def test_a_series_too_short_to_backtest_gets_no_endorsement():
    advised, said, table = recommend(Analysis(dataset=Dataset((seasonal(20),))))
    assert advised is None
    assert "needs at least 24 months" in said
    assert table.holdout_mape.notna().any()


def test_borgatas_opening_values_are_not_suggested_again():
    borgata = CITY.replace(selection=["Borgata"])
    fit = model_of(borgata.tuning, "sarima").fit(borgata.series)
    assert fit.model.replace(calibrate=False) == methods.sarima_as_fitted(borgata)


def test_where_the_plots_stay_the_same_so_do_the_model_and_its_errors():
    macau = open_sample("macau")
    as_filed = methods.with_sarima_values(macau, adjust=False)
    assert methods.identified(macau) == methods.identified(as_filed)
    assert methods.sarima(macau) == methods.sarima(as_filed)
    one, other = (model_of(analysis.tuning, "sarima").fit(macau.series) for analysis in (macau, as_filed))
    assert one.forecast(12).point.tolist() == other.forecast(12).point.tolist()
    pinned = macau.with_setting("rivals.pinned", [pin := methods.sarima_as_fitted(macau)])
    errors = results.comparison_of(pinned, ["sarima", pin.label]).errors("mape")
    assert errors.iloc[0] == errors.iloc[1]


def test_a_year_of_weeks_is_scored_against_naive():
    assert re.search(
        r"misses by [\d.]+% a week, against [\d.]+% for naive", record(Theta(), seasonal(40, "W-SAT"), "it")
    )


def test_the_search_avoids_unit_roots_and_a_model_by_hand_says_why_it_has_no_t_ratios():
    for casino in CITY.dataset.series:
        assert AutoSarima().fit(casino.head(len(casino) - 24)).coefficients.t_ratio.notna().all()
    told = Sarima(order=(0, 1, 1), seasonal_order=(1, 0, 1))
    assert "unit root in" in candidate_table({"told": told}, seasonal(96)).loc["Caution", "told"]


def test_the_spikes_listed_are_those_outside_the_band_drawn():
    airline = open_sample("airline")
    for model in (methods.sarima_as_fitted(airline), Sarima(order=(0, 1, 0))):
        training = methods.training(airline)
        band, bars = residuals(model.fit(training)).traces[1:3]
        outside = [lag for lag, bar, limit in zip(bars["x"], bars["y"], band["y"], strict=False) if abs(bar) > limit]
        listed = candidate_table({"model": model}, training).loc["Residual ACF spikes at", "model"]
        assert listed == (", ".join(map(str, outside)) or "none")


def test_bic_and_standard_errors_are_statsmodels():
    airline = open_sample("airline").series
    column = candidate_table({"model": Sarima(order=(0, 1, 1), seasonal_order=(0, 1, 1), gamma=0)}, airline).model
    reference = SARIMAX(np.log(airline.values), order=(0, 1, 1), seasonal_order=(0, 1, 1, 12), simple_differencing=True)
    expected = reference.fit(disp=False, cov_type="approx")
    assert column["BIC"] == pytest.approx(expected.bic, abs=0.02)
    assert column[["ma1 standard error", "sma1 standard error"]].tolist() == pytest.approx(expected.bse[:2], abs=3e-4)


def test_mse_has_one_scale_throughout():
    comparison = results.comparison(open_sample("macau"))
    written = tables.written_errors(comparison, "mse")
    assert len({cell.split()[-1] for cell in written.to_numpy().ravel()}) == 1
    np.testing.assert_allclose(written.map(number), comparison.by_horizon("mse") * 1e12, rtol=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_weekdays_alone_have_a_range_mean_plot_and_no_seasonal_term(seed):
    values = np.zeros(1095)
    for day, shock in enumerate(np.random.default_rng(seed).normal(size=1094), 1):
        values[day] = 0.8 * values[day - 1] + shock
    days = series(100 + values, "D")
    view = View(replace(days, values=np.where(days.periods.day_of_week < 5, days.values, np.nan)), Choice(1, 0, 0))
    assert len(view.range_mean.means) >= 155
    assert "seasonal" not in read_correlations(view)


def test_nevadas_handle_gives_the_studys_gamma_and_a_disagreement_is_explained():
    assert methods.suggestion(open_sample("nevada-sports")).gamma == pytest.approx(0.33, abs=0.15)
    outcome = identifying.outcome(open_sample("airline"))
    assert "only evens out the swings" in disagreement(outcome, 0.0)
    assert not disagreement(outcome._replace(curve={0.0: 3.0, 1.0: 5.0}), 0.0)


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.InterpolationWarning")
@pytest.mark.parametrize("seed", range(12))
def test_kpss_is_statsmodels_and_d_is_pmdarimas(seed):
    values = np.random.default_rng(seed).normal(size=30 + 10 * seed)
    for _ in range(seed % 3):
        values = values.cumsum()
    lags = int(4 * (len(values) / 100) ** 0.25)
    assert kpss_statistic(values) == pytest.approx(kpss(values, nlags=lags, result_object=True).statistic)
    assert suggest(series(values, "Y"), gamma=1).d == ndiffs(values, alpha=0.1)


@pytest.mark.parametrize("sample", ["chile", "atlantic-city"])
def test_a_tuned_method_is_drawn_beside_the_default_and_one_click_makes_it_the_forecast(sample):
    untuned = open_sample(sample)
    assert not alternatives.forecasts(untuned)
    app = opened(untuned.with_setting("tuning.sarima.gamma", 0.5), "forecast")
    analysis, drawn, shown = app.session_state.analysis, traces(app), cells(drawn_tables(app)[0])
    series, model = analysis.series, model_of(analysis.tuning, "sarima")
    np.testing.assert_allclose(drawn["SARIMA"], model.fit(series).forecast(12).point * series.unit.scale, rtol=1e-6)
    assert shown.Total.map(number).tolist() == pytest.approx([sum(drawn[title]) for title in shown.index], rel=5e-3)

    np.testing.assert_allclose(traces(press(app, "Make SARIMA the forecast"))["SARIMA"], drawn["SARIMA"])
    assert app.session_state.analysis.method == "sarima"
    assert cells(drawn_tables(app)[0]).equals(shown)
    assert press(app, "Back to the default").session_state.analysis == analysis
    on_compare = cells(drawn_tables(visit(app, "compare"))[0]).Backtest
    assert shown.Backtest.to_dict() == on_compare[["Combination", "SARIMA"]].to_dict()


def test_chiles_smoking_ban_is_offered_as_measured():
    ban, coin_in = started(CHILES_BAN, CITY), open_sample("chile").series.to_pandas()
    plain_change = 100 * (coin_in["2013-03":"2014-02"].sum() / coin_in["2012-03":"2013-02"].sum() - 1)
    assert CHILES_BAN in offered(CITY)
    assert 2 * plain_change < ban.size < plain_change < 0  # the market had been growing
    assert ban.measured == "Chile / slot coin-in, 2013-03 to 2014-02"
    assert ban.start == started("A smoking ban", CITY).start
