"""What a forecast of days or weeks comes to by month."""

from collections.abc import Sequence

import numpy as np

from forecasting.planning.months import Month
from forecasting.presenting.sentences import amount_words, growth_words
from forecasting.series.units import Unit, digits_to_show


def months_finding(months: Sequence[Month], unit: Unit) -> str:
    """Of the first month that is all forecast, or else of the one in progress."""
    known = [each for each in months if not np.isnan(each.total)]
    if not known:
        return "No month within the horizon is whole. Look further ahead."
    month = next((each for each in known if not each.actual_to_date and each.total), known[0])
    low, high = month.range_80
    digits = digits_to_show(month.total, high - low)
    return (
        f"Expect {amount_words(unit, month.total, digits)} in {month.month.strftime('%B %Y')}"
        f"{growth_words(month.growth)}. There is an 80% chance of {unit.format(low, digits)} to "
        f"{unit.format(high, digits)}."
    )
