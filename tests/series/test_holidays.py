import warnings

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import InputError
from forecasting.series.holidays import days_off, holiday_days, place


def dates(days, year):
    return [str(day)[5:] for day in days.astype("datetime64[D]") if str(day).startswith(str(year))]


def holidays_of(country, year):
    return {name: dates(days, year) for name, days in holiday_days(pd.Period(str(year), "Y"), 1, country).items()}


def off(country, year):
    return dates(days_off(pd.Period(str(year), "Y"), 1, country), year)


def test_a_day_in_lieu_goes_under_its_holidays_name():
    assert holidays_of("US", 2022)["Christmas Day"] == ["12-25", "12-26"]
    assert holidays_of("US", 2021)["New Year's Day"] == ["01-01", "12-31"]
    assert holidays_of("MO", 2022)["Christmas Day"] == ["12-25", "12-27"]


def test_an_estimated_date_keeps_its_holidays_name():
    days = holiday_days(pd.Period("2020", "Y"), 20, "SG")
    assert not any("(" in name for name in days)
    assert np.diff(days["Eid al-Fitr"]).max() < 360
    assert dates(days["Eid al-Fitr"], 2040)


def test_each_place_has_its_own_days_off():
    assert {"10-02", "12-25"} <= set(off("MO", 2024))
    assert "03-29" in set(off("US-NJ", 2024)) - set(off("US", 2024))  # Good Friday


def test_easter_and_lunar_new_year_are_kept_everywhere_by_the_local_reckoning():
    assert holidays_of("US", 2024)["Easter"] == ["03-29", "03-30", "03-31", "04-01"]
    assert holidays_of("GR", 2024)["Easter"] == ["05-03", "05-04", "05-05", "05-06"]
    for year, first in {2007: "02-18", 2010: "02-14", 2024: "02-10", 2025: "01-29"}.items():
        week = holidays_of("US", year)["Lunar New Year"]
        assert (week[0], len(week)) == (first, 7)


def test_years_that_the_library_knows_in_part_give_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "01-26" in off("IN", 1995)


def test_a_place_is_known_however_it_is_typed():
    assert {place(text) for text in ("US-NJ", "usa-nj", " US - New Jersey")} == {"US-NJ"}
    for text, remedy in {"XX": "such as US", "US-XX": "NJ, NM", "NYSE": "such as US", "": "such as US"}.items():
        with pytest.raises(InputError, match=remedy):
            place(text)
