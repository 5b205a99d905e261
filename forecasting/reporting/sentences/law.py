"""A tax schedule in words."""

from forecasting.planning.law import Schedule


def terms(schedule: Schedule) -> str:
    """Such as "5%, 10% above 1,000,000, from 2027-01"."""
    rates = [f"{each.rate:g}%" + f" above {each.above:,.0f}" * bool(each.above) for each in schedule.brackets]
    less = " and ".join([*schedule.deducts, *[f"{schedule.allowance:g}% of win"] * bool(schedule.allowance)])
    rest = {"each game apart": schedule.apart, f"less {less}": less, f"from {schedule.start}": schedule.start}
    return ", ".join([*rates, *(words for words, applies in rest.items() if applies)])


def in_words(schedule: Schedule) -> str:
    return f"{schedule.applies_to or 'All'}: {terms(schedule)}"
