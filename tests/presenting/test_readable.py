import re

import pandas as pd
import pytest

from forecasting import InputError
from forecasting.presenting.columns import in_unit
from forecasting.presenting.readable import readable
from forecasting.reading.typed import typed_hold
from forecasting.series.units import Unit


@pytest.mark.parametrize(
    ("name", "values", "cells"),
    [
        ("total", [149.56e6, 3.3679e6, 20e6], ["$149.6M", "$3.4M", "$20.0M"]),
        ("total", [827e6, 2.914e9], ["$827M", "$2,914M"]),
        ("difference", [0, -121e6, 0.4e6, 90e6], ["$0", "-$121.0M", "+$0.4M", "+$90.0M"]),
        ("growth_percent", [-0.03, 0.44], ["0.0%", "+0.4%"]),
    ],
)
def test_a_column_has_one_format(name, values, cells):
    html = readable(in_unit(pd.DataFrame({name: values}), Unit(currency="$")), "A table")
    assert re.findall(r">([-+$\d][^<]*)</t[dh]>", html) == cells


def test_a_hold_typed_as_a_share_is_questioned():
    assert (typed_hold("9"), typed_hold("0.09%"), typed_hold("0")) == (9, 0.09, 0)
    with pytest.raises(InputError, match=r"Did you mean 9%"):
        typed_hold("0.09")


def test_a_table_of_percentages_is_not_captioned_as_money():
    unit = Unit(currency="$", kind="win")
    assert "· Win, $" in readable(in_unit(pd.DataFrame({"holdout_mae": [4.0]}), unit), "Misses")
    assert "$" not in readable(in_unit(pd.DataFrame({"holdout_mape": [4.0]}), unit), "Misses")
