"""What a forecast of one series leaves out or presumes. Sizes are over the next year, whatever the horizon."""

from collections.abc import Iterator, Sequence

import numpy as np

from forecasting.core.arrays import Floats, median, present
from forecasting.core.words import with_and
from forecasting.models.assumption import Assumption, Control
from forecasting.models.limits import chance_closed_for_good
from forecasting.series import Series
from forecasting.series.events import Event
from forecasting.series.periods import label, span_label
from forecasting.structural.disruptions import ONE_OFF, Disruptions
from forecasting.structural.drivers import driver_values, trend_growth
from forecasting.structural.model.fit import Structure, structure_of
from forecasting.structural.model.hold import Hold
from forecasting.structural.model.prospect import Prospect
from forecasting.structural.model.terms import MARKET

EVENTS_LEFT_OUT, PERIODS_LEFT_OUT = "events left out", "periods left out"
VALUES, EVENTS, DRIVERS = Control("data", "Edit values"), Control("data", "Events"), Control("forecast", "By period")
_MOST_LISTED, _MOST_ONE_OFFS = 5, 3
DOUBTFUL, HOLD, BORROWED, PART_PERIOD = "doubtful last value", "implied hold", "borrowed seasons", "part period"
_YOUNG, _LEAST_BORROWED = 2, 0.02  # years of its own, and the swing of borrowed seasons that is worth saying
ALLOWANCE, DOUBTFUL_DRIVER = "allowance", "doubtful driver"
_MANY_TIMES = 1.5  # on the model's scale
_CHANGES_OF_UNIT = (100, 1000, 1_000_000)
_FAR_OUT = 3  # times a driver's greatest or least value
_Z_80 = 1.2816
_FOR_GOOD = 10**6  # periods


def listed(items: Sequence[str]) -> str:
    shown, more = ", ".join(items[-_MOST_LISTED:]), len(items) - _MOST_LISTED
    return f"{shown} and {more:,} more" if more > 0 else shown


def worth(series: Series, year: Floats) -> tuple[float, str]:
    """Combine a year's amounts into one, and give that in words too."""
    size, unit = float(series.unit.combined(year)), series.unit
    how = f"of {unit.measure}" if unit.adds_up else "on average"
    return size, f"{unit.format(abs(size))} {how} in the next year"


def closure(series: Series, year: Floats) -> Iterator[Assumption]:
    if when := series.recurring.when:
        shut = series.frequency.count(int(series.shut(series.frequency.per_year).sum()))
        words = f"The series has been closed {with_and(when)}, and is assumed to be again: {shut} in the next year."
        yield Assumption("recurring closure", words, VALUES)
    if not series.ends_closed:
        return
    closed, control = series.closed_ahead(_FOR_GOOD), Control("forecast")
    if closed == _FOR_GOOD:
        yield Assumption("stays closed", "The series ends closed, and is assumed to stay closed.", control)
    else:
        size, amount = worth(series, year)
        closed = max(closed, int(series.shut(len(year)).argmin()))
        words = f"The series ends closed, and is assumed to reopen in {label(series.end + closed + 1)}."
        words += f" That brings {amount}."
        if chance := chance_closed_for_good(series):
            words += f" The range allows a {chance:.0%} chance that it stays closed."
        yield Assumption("reopening", words, control, size)


def part_period(given: Series, past: Series, year: Floats) -> Iterator[Assumption]:
    if len(given) > len(past):
        so_far, money = float(given.values[-1]), given.unit.format
        words = f"{label(given.end)} has only {money(so_far)} so far, so it is forecast whole, at {money(year[0])}."
        yield Assumption(PART_PERIOD, words, VALUES, year[0] - so_far)


def doubted(series: Series) -> bool:
    structure = structure_of(series)
    return bool(structure.one_offs[-1] and not structure.marks.left_out[-1] and structure.expected_last)


def doubted_since(series: Series) -> str:
    """Label the period of a doubted last value, or of a move that is too recent to trust. Empty if there is none."""
    if not series.observed_count:
        return ""
    if (recovery := structure_of(series).learnt.recovery).fresh:
        return label(series.end - (recovery.age - 1))
    return label(series.end) if doubted(series) else ""


def last_value(series: Series, adjusted: bool) -> Iterator[Assumption]:
    structure, money = structure_of(series), series.unit.format
    if doubted(series) and structure.expected_last:
        latest, point = float(series.observed[-1]), float(structure.scale.invert(np.array(structure.expected_last[0])))
        fate = "It is doubted, and left out of the fit" if adjusted else "It is taken as real"
        words = f"The last value, {money(latest)} in {label(series.end)}, is far from the {money(point)} expected."
        yield Assumption(
            DOUBTFUL, f"{words} {fate}.", VALUES, latest - point, confirms=label(series.end) if adjusted else ""
        )


def borrowed(structure: Structure) -> Iterator[Assumption]:
    series, per_year = structure.series, structure.series.frequency.per_year
    if series.market is None or MARKET not in structure.design.names or series.observed_count >= _YOUNG * per_year:
        return
    pattern = structure.coefficients(MARKET)[0] * structure_of(series.market).pattern(series.end + 1, per_year).year
    low, high = np.expm1([pattern.min() - pattern.mean(), pattern.max() - pattern.mean()])
    if high - low >= _LEAST_BORROWED:
        words = (
            f"With only {series.frequency.count(series.observed_count)} of its own, it borrows seasons from its like "
            f"in the file. They move a {series.frequency.noun} by {low:+.0%} to {high:+.0%}."
        )
        yield Assumption(BORROWED, words, Control("forecast", "Why"))


def implied_hold(hold: Hold, year: Floats, volume: Series, volumes: Floats) -> Iterator[Assumption]:
    """Compare the hold that two forecasts imply with its history. `year` and `volumes` start in the same period."""
    win = hold.win
    count = min(len(win), len(volume), win.frequency.per_year)
    won, played = win.observed[-count:], hold.volumes[-count:]
    both = ~np.isnan(won + played)
    if not (both.any() and volumes.sum() > 0):
        return
    expected = np.average(hold.ahead(len(volumes)), weights=np.abs(volumes))
    reach = _Z_80 * hold.doubt * float(hold.scale.slope_at(expected))
    ahead, past, low, high = (
        f"{share * win.unit.scale / volume.unit.scale:.2%}"
        for share in (
            year.sum() / volumes.sum(),
            won[both].sum() / played[both].sum(),
            expected - reach,
            expected + reach,
        )
    )
    words = (
        f"The forecast implies a hold of {ahead} on {volume.name} in the next year, against {past} in the last "
        f"{win.frequency.count(count)}. Its history supports {low if low == high else f'{low} to {high}'}."
    )
    yield Assumption(HOLD, words, Control("forecast"))


def _recovery(structure: Structure, year: Floats) -> Iterator[Assumption]:
    recovery, series = structure.learnt.recovery, structure.series
    if recovery.fresh:
        since = doubted_since(series)
        words = f"The level has moved {np.expm1(recovery.fresh):+.0%} since {since}, which is too recent to trust"
        yield Assumption(
            DOUBTFUL, f"{words}: {recovery.passing:.0%} of that is assumed to pass.", EVENTS, confirms=since
        )
    if not recovery.depth or recovery.fresh < 0:
        return
    words = f"The series is {-np.expm1(recovery.depth):.0%} under its former level"
    if recovery.pace:
        without = np.where(year != 0, structure.scale.moved(year, -recovery.expected(len(year))), 0)
        size, amount = worth(structure.series, year - without)
        yield Assumption(
            "recovery", f"{words}, and is assumed to go on recovering. That brings {amount}.", EVENTS, size
        )
    else:
        yield Assumption("no recovery", f"{words} and shows no recovery, so none is assumed.", EVENTS)


def _named(events: Sequence[Event]) -> str:
    """List events in words. One-offs go together, so that they never crowd out the others."""
    named = [f"{event.name} ({span_label(event.first, event.last)})" for event in events if event.name != ONE_OFF]
    spans = [span_label(event.first, event.last) for event in events if event.name == ONE_OFF]
    if len(spans) > _MOST_ONE_OFFS:
        named.append(f"{len(spans):,} one-offs (the latest: {spans[-1]})")
    elif spans:
        named.append(f"{'one-offs' if len(spans) > 1 else 'a one-off'} ({', '.join(spans)})")
    return listed(named)


def _shift(structure: Structure, position: int) -> str:
    """Say how far the level moved. The model's scale is no guide to a jump of many times, so that is measured anew."""
    series, size = structure.series, f"{np.expm1(structure.jumps[position]):+.0%}"
    since = f"in {label(series.start + position)}"
    if abs(structure.jumps[position]) < _MANY_TIMES:
        return f"{size} {since}"
    reach = max(series.frequency.per_year // 4, 1)
    before, after = (
        median(present(series.observed[:position])[-reach:]),
        median(present(series.observed[position:])[:reach]),
    )
    if not (before > 0 and after > 0):
        return f"from {series.unit.format(before)} to {series.unit.format(after)} {since}"
    times = max(after / before, before / after)
    for unit in _CHANGES_OF_UNIT:
        if unit / 2 < times < unit * 2:
            return f"{'up' if after > before else 'down'} about {unit:,} times {since} (has the unit changed?)"
    return f"{after / before - 1:+,.0%} {since}"


def events(prospect: Prospect, year: Floats) -> Iterator[Assumption]:
    structure = prospect.structure
    series, found = structure.series, Disruptions.of(structure)
    yield from _recovery(structure, year)
    if found.left_out.any() and (left := [event for event in found.events if event.kind not in ("shift", "ordinary")]):
        count = series.frequency.count(int(found.left_out.sum()))
        yield Assumption(EVENTS_LEFT_OUT, f"The fit leaves out {count} of events: {_named(left)}.", EVENTS)
    size, amount = worth(series, np.where(year != 0, prospect.allowance[: len(year)], 0))
    if size:
        words = f"One-offs have kept coming, so the forecast allows for more: they {'add' if size > 0 else 'take'}"
        yield Assumption(ALLOWANCE, f"{words} {amount}.", Control("forecast", "Why"), size)
    if shifts := [_shift(structure, position) for position in np.flatnonzero(structure.shifts).tolist()]:
        yield Assumption("level shift", f"The level is taken to have moved for good: {listed(shifts)}.", EVENTS)
    if structure.learnt.recovery.reading.every:
        words = "The level has stepped at the same time of several years, which may or may not be a trend."
        yield Assumption("step or trend", f"{words} The range holds both readings.", EVENTS)


def unobserved(series: Series) -> Iterator[Assumption]:
    if spans := [f"{span_label(first, last)} ({why.name.lower()})" for first, last, why in series.spans()]:
        yield Assumption(PERIODS_LEFT_OUT, f"The fit leaves out {listed(spans)}.", VALUES)


def drivers(series: Series, horizon: int, used: bool) -> Iterator[Assumption]:
    for driver in series.drivers:
        if not used:
            yield Assumption("unused driver", f"This method takes no account of {driver.name}.", DRIVERS)
            continue
        ahead = driver_values(driver, series.end + 1, horizon)
        past = driver_values(driver, series.start, len(series))[series.status == 0]
        if past.min() > 0 and (far_out := (ahead > _FAR_OUT * past.max()) | (_FAR_OUT * ahead < past.min())).any():
            step = int(far_out.argmax())
            period = series.end + 1 + step
            if period <= driver.end:
                words = (
                    f"{driver.name} is {driver.unit.format(ahead[step])} in {label(period)}, but has been "
                    f"from {driver.unit.format(past.min())} to {driver.unit.format(past.max())}. Is that meant?"
                )
                yield Assumption(DOUBTFUL_DRIVER, words, DRIVERS)
        if driver.end < series.end + horizon:
            first = max(driver.end, series.end) + 1
            mean = driver.unit.format(driver_values(driver, first, series.frequency.per_year).mean())
            words = f"The driver {driver.name} is assumed from {label(first)}, at {mean} on average"
            if growth := round(trend_growth(driver), 1):
                words += f" and moving {growth:+g}% a year, as it has"
            yield Assumption("future drivers", f"{words}.", DRIVERS)
