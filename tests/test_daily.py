import numpy as np
import pandas as pd
import pytest

from forecasting.analysis.samples import open_sample
from forecasting.reading.made_up import COIN_IN, PROMOTION, WIN
from forecasting.reading.samples import MADE_UP

EXAMPLE = open_sample(MADE_UP)


def test_the_example_says_that_it_is_made_up_wherever_it_is_named():
    data = EXAMPLE.dataset
    assert all("made up" in text.lower().replace("-", " ") for text in (data.title, data.credit, *data))
    assert (EXAMPLE.name, EXAMPLE.hold_source(COIN_IN)) == (WIN, WIN)


def test_the_examples_promotions_add_12_percent_though_their_days_average_far_more():
    coin_in = EXAMPLE.dataset[COIN_IN].to_pandas()
    on, days = EXAMPLE.dataset[PROMOTION].values[: len(coin_in)], coin_in.index
    terms = np.column_stack([on, pd.get_dummies(days.day_of_week), pd.get_dummies(days.asfreq("M"))])
    assert np.expm1(np.linalg.lstsq(terms, np.log(coin_in))[0][0]) == pytest.approx(0.12, abs=0.02)
    assert coin_in[on == 1].mean() > 1.25 * coin_in[on == 0].mean()
