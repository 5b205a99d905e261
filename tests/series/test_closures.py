from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecasting import Series, Status, Unit, read, total
from forecasting.analysis import Analysis
from forecasting.market.edits import Edits
from forecasting.models import METHODS
from forecasting.outlook.view import Outlook
from forecasting.projection.fiscal import totals
from forecasting.reading.rollup import to_months
from forecasting.series.dataset import Dataset
from forecasting.series.periods import labels
from tests.support.made_up import changed, seasonal, series

NAN = np.nan
THANKSGIVING = ["2022-11-24", "2023-11-23", "2024-11-28", "2025-11-27"]
LUNAR_NEW_YEAR = ["2022-02-01", "2023-01-22", "2024-02-10", "2025-01-29"]


def winter(periods):
    return periods.month.isin((11, 12, 1, 2))


def weekend(days):
    return days.day_of_week >= 5


def christmas(days):
    return (days.month == 12) & (days.day == 25)


def around(dates, *offsets):
    return lambda days: days.isin([pd.Period(date, "D") + offset for date in dates for offset in offsets])


def either(*rules):
    return lambda periods: np.any([rule(periods) for rule in rules], axis=0)


def between(first, last):
    return lambda periods: (periods >= first) & (periods <= last)


def shut_when(rule, first, last, freq, dark=0.0):
    periods = pd.period_range(first, last, freq=freq)
    values = 100 * np.random.default_rng(0).lognormal(0, 0.03, len(periods))
    return Series.from_periods("made up", periods, np.where(rule(periods), dark, values))


RECURRING = {
    "winters": (winter, "2015-01", "2022-10", "M"),
    "two winters": (winter, "2015-01", "2017-10", "M"),
    "ends in winter": (winter, "2015-01", "2019-12", "M"),
    "Januaries": (lambda months: months.month == 1, "2015-03", "2019-08", "M"),
    "first quarters": (lambda quarters: quarters.quarter == 1, "2015Q2", "2020Q4", "Q"),
    "winters by week": (winter, "2015-01-04", "2023-10-08", "W-SUN"),
    "winters by day": (winter, "2021-04-01", "2023-09-30", "D"),
    "weekends": (weekend, "2023-01-02", "2025-06-13", "D"),
    "a month of weekends": (weekend, "2023-01-02", "2023-02-01", "D"),
    "weekends only": (lambda days: ~weekend(days), "2023-01-01", "2024-06-16", "D"),
    "Christmas": (christmas, "2020-01-01", "2025-12-15", "D"),
    "a date": (lambda days: (days.month == 3) & (days.day == 9), "2021-01-01", "2024-10-15", "D"),
    "Thanksgiving and after": (around(THANKSGIVING, 0, 1), "2022-01-01", "2024-12-31", "D"),
    "Lunar New Year": (around(LUNAR_NEW_YEAR, *range(-1, 8)), "2021-06-01", "2024-12-31", "D"),
    "weekends and winters": (either(weekend, winter), "2021-04-01", "2024-09-30", "D"),
    "Mondays and Christmas": (either(lambda days: days.day_of_week == 0, christmas), "2021-01-01", "2024-10-01", "D"),
}


@pytest.mark.parametrize("dark", [0.0, NAN])
@pytest.mark.parametrize("case", RECURRING)
def test_a_closure_that_recurs_is_closed_and_is_forecast_to_recur(case, dark):
    rule, *span = RECURRING[case]
    data = shut_when(rule, *span, dark)
    year = data.future(data.frequency.per_year)
    assert labels(year[data.shut(len(year))]) == labels(year[rule(year)])
    assert data.status.tolist() == (Status.CLOSED * rule(data.periods)).tolist()
    assert not data.ends_closed


@pytest.mark.parametrize("method", METHODS)
def test_every_method_forecasts_nothing_for_the_winter_and_says_so(method):
    forecast = METHODS[method].fit(shut_when(winter, "2015-01", "2022-10", "M", NAN)).forecast(12)
    assert not forecast.to_frame()[:4].to_numpy().any()
    assert forecast.point[4:] == pytest.approx(100, rel=0.1)
    assert "closed from November to February, and is assumed to be again: 4 months" in forecast.assumptions[0].words


def springs(*years):
    return lambda periods: periods.year.isin(years) & periods.month.isin((3, 4, 5))


PASSING = {
    "a pandemic": (springs(2020, 2021), "2015-01", "2021-12", "M"),
    "a pandemic by day": (springs(2020, 2021), "2018-01-01", "2021-12-31", "D"),
    "one long closure": (between("2020-04", "2021-06"), "2019-08", "2021-12", "M"),
    "winters until lately": (lambda months: winter(months) & (months < "2021-06"), "2015-01", "2022-10", "M"),
    "weekends until lately": (lambda days: weekend(days) & (days < "2025-05-20"), "2024-01-01", "2025-06-13", "D"),
}


@pytest.mark.parametrize("dark", [0.0, NAN])
@pytest.mark.parametrize("case", PASSING)
def test_what_has_not_recurred_or_has_stopped_is_not_forecast(case, dark):
    data = shut_when(*PASSING[case], dark)
    assert not data.shut(data.frequency.per_year).any()


@pytest.mark.parametrize(("freq", "length"), [("M", 36), ("M", 120), ("W-SUN", 150), ("D", 800)])
def test_periods_unreported_at_random_are_seldom_taken_for_closures(freq, length):
    chance = np.random.default_rng(0)
    gaps = (chance.random(length) < rate for rate in np.linspace(0.01, 0.3, 60))
    assert sum(bool(series(np.where(missing, NAN, 100), freq).recurring.when) for missing in gaps) <= 2


def test_one_odd_cell_ends_no_closure():
    winters, weekends = shut_when(winter, "2015-01", "2022-10", "M"), shut_when(*RECURRING["weekends"])
    for data, period, value in [(winters, "2021-01", 100), (winters, "2022-01", 0.3), (weekends, "2025-06-08", 100)]:
        odd = Edits(name="x", values=[(period, value)]).apply(data)
        assert odd.shut(24).tolist() == data.shut(24).tolist()


def test_a_pandemic_among_the_winters_changes_neither():
    data = shut_when(either(winter, between("2020-03", "2020-07")), "2017-01", "2021-10", "M")
    assert data.recurring.when == ("from November to February",)


def test_an_office_takes_every_public_holiday_and_a_casino_no_day_in_lieu():
    off = ["2024-01-15", "2024-02-19", "2024-05-27", "2024-06-19", "2024-07-04", "2024-09-02", "2024-10-14"]
    office = shut_when(either(weekend, around(off, 0)), "2024-01-02", "2024-10-31", "D", NAN)
    days = office.future(60)
    assert labels(days[office.shut(60) & ~weekend(days)]) == ["2024-11-11", "2024-11-28", "2024-12-25"]
    casino = shut_when(christmas, "2023-01-01", "2027-12-22", "D")  # Christmas is a Saturday, observed on the Friday
    assert casino.shut(4).tolist() == [False, False, True, False]


def test_the_user_has_the_last_word():
    data = shut_when(winter, "2015-01", "2019-12", "M")
    assert Edits(name="x", reopens="2020-02").apply(data).shut(12).nonzero()[0].tolist() == [0, 10, 11]
    assert Edits(name="x", reopens="never").apply(data).shut(12).all()
    unreported = Edits(name="x", statuses=[("2019-02", Status.MISSING)]).apply(data)
    assert unreported.recurring.when == ("from November to January",)


def test_a_seasonal_house_that_misses_a_whole_season_stays_closed():
    assert shut_when(either(winter, between("2019-01", "2020-01")), "2015-01", "2019-12", "M").shut(12).all()


def test_totals_count_a_closure_as_nothing():
    track, casino = shut_when(winter, "2015-01", "2019-10", "M", NAN), series([10] * 60, start="2015-01")
    assert total([track, casino]).values[-14:].tolist() == [10, 10, 10, 10, *(track.values[-8:] + 10), 10, 10]
    year = next(totals(Outlook.of(Analysis(dataset=Dataset((track,)), method="naive")).ledger, 1))
    assert year.total == pytest.approx(track.values[-8:].sum())


def test_a_month_of_weekdays_rolls_up_whole():
    days = shut_when(weekend, "2024-01-01", "2024-08-30", "D", NAN)  # the 31st is a Saturday
    assert to_months(days).incomplete == to_months(replace(days, unit=Unit(kind="hold"))).incomplete == ()
    assert labels(pd.PeriodIndex(to_months(days.head(len(days) - 1)).incomplete)) == ["2024-08"]
    assert to_months(days).values.sum() == pytest.approx(np.nansum(days.values))


def test_an_absent_hold_is_not_a_hold_of_nothing():
    holds = replace(shut_when(*RECURRING["weekends"], NAN), unit=Unit(kind="hold"))
    assert not holds.shut(7).any()


def test_one_more_closure_or_negative_value_changes_no_other_status():
    data = changed(changed(seasonal(54), [14, 15, 16, 23], 0), 17, 300)
    assert data.status[[14, 17, 23]].tolist() == [Status.CLOSED, Status.PARTIAL, Status.CLOSED]
    for at, value in [([35], 0), ([3, 35, 44], 0), ([40], -20), ([5, 30, 40], -20)]:
        assert np.delete(changed(data, at, value).status, at).tolist() == np.delete(data.status, at).tolist()


def read_months(tmp_path, dates):
    (path := tmp_path / "win.csv").write_text(
        "Date,Win\n" + "".join(f"{day},{90 + at}\n" for at, day in enumerate(dates))
    )
    return read(path)["Win"]


@pytest.mark.parametrize(
    ("dates", "partial"),
    [
        (["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-12"], True),
        (["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"], False),
        (["2024-05-31", "2024-06-28", "2024-07-31", "2024-08-30"], False),  # last working days
        (["2024-01-15", "2024-02-15", "2024-03-15", "2024-04-12"], False),
        (pd.period_range(end=pd.Timestamp.today(), periods=4, freq="M"), True),
        (pd.period_range(end=pd.Timestamp.today(), periods=4, freq="M") - 1, False),
    ],
)
def test_a_month_that_the_dates_show_to_be_in_progress_is_forecast_whole(tmp_path, dates, partial):
    assert len(read_months(tmp_path, dates).completed) == 4 - partial


@pytest.mark.parametrize("last", ["2025-02-15", "2025-07-15"])
def test_mondays_shut_only_in_winter_open_in_summer(last):
    data = shut_when(lambda days: winter(days) & (days.day_of_week == 0), "2022-06-01", last, "D")
    days = data.future(365)[data.shut(365)]
    assert data.recurring.when == ("on Mondays for part of the year",)
    assert (set(days.day_of_week), len(days)) == ({0}, pytest.approx(17, abs=1))
    assert winter(days).mean() > 0.9
