import re

import numpy as np
import pandas as pd
import pytest

from forecasting import InputError, Unit
from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.evaluation.backtest import backtest_split
from forecasting.market.ledger import Ledger
from forecasting.outlook.calendar import calendar
from forecasting.projection.months import months
from forecasting.reading.made_up import COIN_IN, PROMOTION, WIN
from forecasting.reading.samples import MADE_UP
from forecasting.saving import file
from forecasting.series.dataset import Dataset
from tests.support.command import floorcast
from tests.support.made_up import seasonal, series

EXAMPLE = open_sample(MADE_UP)


def test_the_example_says_that_it_is_made_up_wherever_it_is_named():
    data = EXAMPLE.dataset
    assert all("made up" in text.lower().replace("-", " ") for text in (data.title, data.credit, *data))
    assert (EXAMPLE.name, EXAMPLE.market.register.paired(COIN_IN)) == (WIN, WIN)


def test_the_examples_promotions_add_12_percent_though_their_days_average_far_more():
    coin_in = EXAMPLE.dataset[COIN_IN].to_pandas()
    on, days = EXAMPLE.dataset[PROMOTION].values[: len(coin_in)], coin_in.index
    terms = np.column_stack([on, pd.get_dummies(days.day_of_week), pd.get_dummies(days.asfreq("M"))])
    assert np.expm1(np.linalg.lstsq(terms, np.log(coin_in))[0][0]) == pytest.approx(0.12, abs=0.02)
    assert coin_in[on == 1].mean() > 1.25 * coin_in[on == 0].mean()


def test_the_horizon_goes_by_the_frequency_until_one_is_chosen():
    monthly = Dataset((seasonal(),))
    assert (EXAMPLE.horizon, EXAMPLE.replace(dataset=monthly).horizon) == (56, 12)
    chosen = Analysis(dataset=EXAMPLE.dataset, horizon=12)
    assert [file.loads("saved", file.dumps(saved)).horizon for saved in (chosen, EXAMPLE)] == [12, 56]
    assert chosen.replace(method="theta").horizon == 12


@pytest.mark.parametrize(
    ("freq", "length", "asked", "horizon", "step", "count", "overlap"),
    [
        ("D", 1100, None, 56, 28, 12, 2),
        ("D", 2900, 365, 365, 91, 12, 5),
        ("D", 1100, 365, 365, 42, 5, 9),
        ("D", 100, None, 28, 7, 4, 4),
        ("W-SUN", 200, None, 8, 4, 12, 2),
        ("W-SUN", 400, 52, 52, 12, 12, 5),
        ("M", 120, None, 12, 3, 12, 4),
    ],
)
def test_backtests_fit_the_use(freq, length, asked, horizon, step, count, overlap):
    split = backtest_split(seasonal(length, freq), horizon=asked)
    assert split.cutoffs == tuple(length - horizon - step * np.arange(count)[::-1])
    assert (split.horizon, split.overlap) == (horizon, overlap)


def ledger(history, point, freq, start, **details):
    return Ledger(series(history, freq, start, **details), np.array(point, float), np.outer([0.5, 1, 1.5], point))


def test_a_week_is_shared_between_its_months():
    weeks = ledger([70] * 6, [140] * 9, "W-SAT", "2024-01-06")  # to 10 February, and on to 13 April
    february, march = months(weeks, 9)
    assert (february.actual_to_date, february.total, march.total) == pytest.approx((100, 100 + 19 * 20, 31 * 20))
    assert february.paths == pytest.approx([290, 480, 670])


def test_a_rate_is_averaged_and_a_missing_day_leaves_only_its_month_unknown():
    days = ledger([np.nan, *[8] * 40], [10] * 60, "D", "2024-03-01", unit=Unit(kind="hold"))  # to 10 April
    assert [month.total for month in months(days, 21)] == pytest.approx([(80 + 200) / 30, 10])
    april, may = months(ledger([8, np.nan, 8], [10] * 60, "D", "2024-04-01"), 40)
    assert (np.isnan(april.total), may.total) == (True, 310)
    with pytest.raises(InputError, match="only days or weeks"):
        next(months(ledger([1, 2], [3], "M", "2024-01"), 1))


def test_the_calendar_puts_each_amount_on_its_weekday_and_keeps_text_as_text():
    days = ledger([1] * 3, range(4, 40), "D", "2025-07-01", unit=Unit(currency="<b>"))  # from a Tuesday
    html = calendar(days, list(months(days, 7)), "US", "#000000")
    first_week = re.findall("<td.*?</td>", re.search("<tbody><tr>(.*?)</tr>", html)[1])
    assert [re.sub("<.*?>", "", cell).replace("&lt;b&gt;", "=") for cell in first_week] == [
        "", "1=1", "2=1", "3=1", "4 ●=4", "5=5", "6=6"
    ]  # fmt: skip
    assert "Independence Day. 80% range" in first_week[4]


def test_the_commands_months_are_the_sums_of_its_days(tmp_path):
    EXAMPLE.series.to_pandas().rename("Win").rename_axis("Date").to_csv(path := tmp_path / "days.csv")
    days, totals = (floorcast(command, path, "--method", "seasonal_naive").table for command in ("forecast", "months"))
    assert (len(days), totals.month.tolist()) == (56, ["2026-09", "2026-10", "2026-11"])
    assert totals.total[1] == pytest.approx(days.forecast[days.period.str.startswith("2026-10")].sum())
