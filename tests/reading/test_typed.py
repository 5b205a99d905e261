import numpy as np
import pytest

from forecasting import InputError
from forecasting.reading.typed import spelt, typed_amount, typed_figure


@pytest.mark.parametrize(
    "text", ["2950000", "2,950,000", " $2.95M ", "2.95 million", "2,95 mn", "2950k", "2.950.000", "0.00295bn"]
)
def test_an_amount_as_people_type_it(text):
    assert typed_amount(text) == 2_950_000


def test_a_figure_is_in_the_files_scale_unless_it_names_its_size():
    assert [typed_figure(text, 1e6) for text in ("21,000", "21B", "", None)] == [21_000, 21_000, None, None]


def test_words_are_refused():
    with pytest.raises(InputError, match="“lots” is not an amount"):
        typed_amount("lots")


def test_what_is_shown_reads_back_the_same():
    random = np.random.default_rng(0)
    for value in (random.normal(size=500) * 10.0 ** random.integers(-6, 18, 500)).round(3).tolist():
        assert typed_amount(spelt(value)) == pytest.approx(value, rel=1e-14)
