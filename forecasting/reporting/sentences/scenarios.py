"""What a scenario's parts assume, and what has been seen of them, in words."""

from collections.abc import Sequence

from forecasting.analysis.tracking import Opened, Seen, together
from forecasting.planning.fiscal import totals
from forecasting.planning.scenario import Effect, Opening
from forecasting.series.periods import frequency_of, label
from forecasting.series.units import Unit


def effect_terms(effect: Effect) -> str:
    spread = " (80% range {:+g} to {:+g}%)".format(*effect.range_80) * bool(effect.below or effect.above)
    timing = (("building over", effect.ramp), ("lasting", effect.duration), ("fading over", effect.recovery))
    words = [f"{word} {count} {effect.unit}" for word, count in timing if count]
    return ", ".join(
        [
            f"{effect.size:+g}%{spread} from {effect.start}",
            *words,
            *[f"as measured on {effect.measured}"] * bool(effect.measured),
        ]
    )


def opening_terms(opening: Opening) -> str:
    spread = " (80% range {:,.0f} to {:,.0f})".format(*opening.range_80) * bool(opening.below or opening.above)
    words = [f"Opens on {opening.start}", f"{opening.size:,.0f} a year when mature{spread}"]
    words += [f"climbing from {opening.opens_at:g}% of that over {opening.ramp} months"] * bool(opening.ramp)
    words += [f"with the seasons of {opening.follows}", *(f"{share:g}% from {name}" for name, share in opening.takes)]
    return ", ".join(words + ["not counted in totals"] * (not opening.counted))


def so_far_finding(every: Sequence[Seen]) -> str:
    found = together(every)
    first, (low, high) = found.amounts.index[0], found.range_80
    whose = found.name if len(every) == 1 else f"the {len(every):,} series"
    if abs(found.assumed_percent - found.percent) < 0.05 or low <= found.assumed_percent <= high:
        verdict = "That fits the assumption."
    else:
        verdict = f"That is {'above' if found.percent > found.assumed_percent else 'below'} the assumption."
    span = f"{frequency_of(first).count(len(found.amounts))} from {label(first)}"
    return (
        f"In {span}, it assumed {found.assumed_percent:+z.1f}% "
        f"for {whose}, and {found.percent:+z.1f}% has been seen (80% range {low:+z.1f} to {high:+z.1f}%). {verdict}"
    )


def opening_finding(opened: Opened, fiscal_start: int, unit: Unit) -> str:
    """Of its last fiscal year, as the nearest to a mature one."""
    years = zip(totals(opened.gross, fiscal_start), totals(opened.taken, fiscal_start), strict=True)
    name, money = opened.opening.name, unit.format
    for gross, taken in [(gross, taken) for gross, taken in years if gross.total > 0][-1:]:
        brings = f"{name} brings {money(gross.total)} of {unit.measure} in {gross.label}"
        if not opened.net:
            return f"{brings}, of which {money(taken.total)} is taken from what is shown here."
        if not taken.total:
            return f"{brings}, and takes none of it from these series."
        net = money(gross.total - taken.total)
        return f"{brings} and takes {money(taken.total)} from its neighbours, so {net} is new."
    return f"{name} opens after the last fiscal year that is forecast."
