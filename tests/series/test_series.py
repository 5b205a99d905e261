import numpy as np
import pandas as pd
import pytest

from forecasting import InputError, Series, Status, Unit, total
from forecasting.analysis import Analysis
from forecasting.market.edits import Edits
from forecasting.presenting.sentences import unobserved_summary
from forecasting.reading.samples import SAMPLES
from tests.support.made_up import changed, seasonal, series

NAN = np.nan


def monthly(values):
    return Series.from_pandas(pd.Series(values, pd.period_range("2020-01", periods=len(values), freq="M"), float))


def test_atlantic_city_closure_and_part_months():
    city = Analysis(dataset=SAMPLES["atlantic-city"]()).series
    assert unobserved_summary(city) == "2020-03 partial; 2020-04 to 2020-06 closed; 2020-07 partial"
    assert unobserved_summary(SAMPLES["atlantic-city"]()["Hard Rock"]).startswith("2018-06 partial; 2020-03")


@pytest.mark.parametrize(
    ("sample", "expected"), [("nevada", "2020-01 to 2021-12 missing"), ("macau", ""), ("airline", "")]
)
def test_other_samples(sample, expected):
    assert unobserved_summary(Analysis(dataset=SAMPLES[sample]()).series) == expected


def test_coin_in_is_win_over_hold():
    assert SAMPLES["strip-and-reno"]()["Reno / coin-in (derived)"].values[0] == pytest.approx(33_688_000 / 0.0491)


def test_leading_zeros_and_trailing_blanks_are_not_part_of_the_series():
    found = monthly([0, NAN, 0, 5, NAN, 6, NAN])
    assert (str(found.start), found.status.tolist()) == ("2020-04", [0, Status.MISSING, 0])


@pytest.mark.parametrize("values", [[3, 0, 0, 2, 0, 5, 0, 1, 0, 4], [5, -3, 0, 0, 4, -2, 6]])
def test_zeros_are_observed_in_intermittent_and_signed_series(values):
    assert not monthly(values).status.any()


def test_steady_growth_from_the_start_is_not_a_part_period():
    assert not series(1.6 ** np.arange(12), "Y").status.any()


def test_a_later_month_never_informs_a_status():
    closing = changed(changed(seasonal(), 50, 300), slice(51, 54), 0)
    assert closing.status[50] == Status.PARTIAL
    assert closing.head(51).status[50] == Status.OBSERVED


def test_overrides_and_corrections():
    edits = Edits(name="x", statuses=[("2010-02", Status.CLOSED)], values=[("2010-01", 7), ("2010-04", 9)])
    edited = edits.apply(series([5, 6, 7]))
    np.testing.assert_array_equal(edited.observed, [7, NAN, 7, 9])
    assert edited.values[1] == 6


@pytest.mark.parametrize(
    ("zeros", "reopens", "closed"), [(2, None, 0), (12, None, 6), (2, "never", 6), (2, "2013-05", 2)]
)
def test_reopening(zeros, reopens, closed):
    shut = Edits(name="x", reopens=reopens).apply(series([*seasonal(36).values, *[0] * zeros]))
    assert shut.closed_ahead(6) == closed


def test_total_counts_zero_before_opening_and_is_missing_with_a_member():
    summed = total([series([10, 10, 10, 10, 10]), series([1, NAN, 3], start="2010-03", unit=Unit(scale=10))])
    np.testing.assert_array_equal(summed.values, [10, 10, 20, NAN, 40])


def test_total_ends_with_its_earliest_member_unless_that_closed_for_good():
    assert len(total([series([1, 1, 1]), series([2, 2])])) == 2
    assert total([series([1, 1, 1]), series([2, 2], reopens="never")]).values.tolist() == [3, 3, 1]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"unit": Unit(kind="rate")}, "rate"),
        ({"freq": "Q"}, "kinds of period"),
        ({"unit": Unit(currency="€")}, "currencies"),
    ],
)
def test_what_cannot_be_added(other, message):
    with pytest.raises(InputError, match=message):
        total([series([1, 2], unit=Unit(currency="$")), series([1, 2], **other)])


def test_a_series_that_a_total_already_holds_is_not_added_again():
    nevada = Analysis(dataset=SAMPLES["nevada"](), selection=("Statewide", "Laughlin"))
    assert nevada.series.values[-24:] == pytest.approx(nevada.dataset["Statewide"].values[-24:])


@pytest.mark.parametrize(
    ("step", "name"), [("D", "daily"), ("W-SAT", "weekly"), ("ME", "monthly"), ("QS", "quarterly"), ("YE", "yearly")]
)
def test_frequency_of_a_datetime_index_with_a_gap(step, name):
    data = pd.Series(range(1, 11), pd.date_range("2020-01-01", periods=10, freq=step))
    found = Series.from_pandas(data.drop(data.index[4]))
    assert (found.frequency.name, len(found), found.status[4]) == (name, 10, Status.MISSING)


def test_one_edited_cell_in_a_long_series_is_a_different_cache_key():
    long = seasonal(60_000, "D", growth=0)
    assert long == seasonal(60_000, "D", growth=0)
    assert long != changed(long, 31_234, 1.0)


@pytest.mark.parametrize(
    ("value", "text"), [(2_894_141_795, "$2.89B"), (-999_999, "-$1.00M"), (227e6, "$227M"), (12.5, "$12.5")]
)
def test_money(value, text):
    assert Unit(currency="$").format(value) == text
