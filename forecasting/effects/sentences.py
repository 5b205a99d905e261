"""A measured effect in words. An event's and a driver's read alike."""

from forecasting.analysis.scenario import Effect
from forecasting.effects.measured import Measured
from forecasting.series.periods import span_label

_NARROW = 4  # points: a narrower range is given to a tenth of one


def _places(effect: Measured) -> int:
    low, high = effect.range_80
    return 1 if high - low < _NARROW or min(abs(low), abs(high)) < 1 else 0


def in_percent(effect: Measured) -> str:
    """Put the effect and its range in words, such as "12% more (9 to 15%)"."""
    (low, high), places = effect.range_80, _places(effect)
    if effect.is_trend:
        return f"an effect that cannot be told from the trend ({low:+z.{places}f} to {high:+z.{places}f}%)"
    if not effect.is_clear:
        return f"no clear effect ({low:+z.{places}f} to {high:+z.{places}f}%)"
    near, far = (f"{end:,.{places}f}" for end in sorted([abs(low), abs(high)]))
    spread = f" ({near} to {far}%)" if near != far else ""
    return f"{abs(effect.percent):,.{places}f}% {'more' if effect.percent > 0 else 'less'}{spread}"


def _in_money(effect: Measured) -> str:
    unit = effect.series.unit
    if not unit.adds_up:
        return f"an average of {unit.format(effect.actual)} against {unit.format(effect.expected)}"
    near, far = (unit.format(end) for end in sorted(map(abs, effect.amount_range_80)))
    spread = f" ({near} to {far})" if near != far else ""
    return f"{unit.format(abs(effect.amount))} in all{spread}"


def measured_finding(effect: Measured) -> str:
    series, percent = effect.series, in_percent(effect)
    if effect.rise:
        verb = "brings" if effect.is_clear and not effect.is_trend else "has"
        return f"{effect.rise:g}% more “{effect.name}” {verb} {percent}."
    if effect.driver:
        count = series.frequency.count(len(effect.counted))
        if not effect.is_clear:
            return f"“{effect.name}” has {percent} over its {count}."
        return f"“{effect.name}” brings {percent}. Over its {count}, that is {_in_money(effect)}."
    when = f"{'from' if len(effect.counted) > 1 else 'in'} {span_label(*effect.periods[[0, -1]])}"
    if not effect.is_clear:
        return (
            f"{effect.name}: {percent} on {effect.whose} {when}."
            if effect.whose
            else f"{effect.name}: {percent} {when}."
        )
    what = f"{series.unit.measure} of {effect.whose}" if effect.whose else series.unit.measure
    return f"{effect.name}: {what} was {percent} than without it, {when}. That is {_in_money(effect)}."


def reused_terms(effect: Effect) -> str:
    """Put an effect in words, such as "-12.5% (-16.0 to -9.1%), building over 3 months, for good"."""

    def length(count: int) -> str:
        return f"{count:,} {effect.unit.removesuffix('s') if count == 1 else effect.unit}"

    low, high = effect.range_80
    words = [f"{effect.size:+z.1f}% ({low:+z.1f} to {high:+z.1f}%)"]
    if effect.ramp:
        words.append(f"building over {length(effect.ramp)}")
    words.append(f"for {length(effect.duration)}" if effect.duration else "for good")
    if effect.recovery:
        words.append(f"fading over {length(effect.recovery)}")
    return ", ".join(words)
