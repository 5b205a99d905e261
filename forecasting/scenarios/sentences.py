"""What a scenario assumes, what it costs and what has been seen of it, in words."""

from collections.abc import Mapping, Sequence

from forecasting.analysis.scenario import AnyChange, Effect, HoldChange, Opening
from forecasting.core.words import in_a_list
from forecasting.market.market import Market
from forecasting.outlook.view import Outlook
from forecasting.projection.fiscal import totals
from forecasting.scenarios.tracking import Opened, Seen, together
from forecasting.series.periods import frequency_of, label
from forecasting.series.units import Kind

_YEARS_NAMED = 2


def reach_words(market: Market, change: Effect | HoldChange) -> str:
    return ", ".join(market.title_of(subject, plain=True) for subject in change.series) or "all"


def _effect_terms(effect: Effect) -> list[str]:
    spread = " (80% range {:+g} to {:+g}%)".format(*effect.range_80) if effect.below or effect.above else ""
    timing = (("building over", effect.ramp), ("lasting", effect.duration), ("fading over", effect.recovery))
    words = [f"{effect.size:+g}%{spread} from {effect.start}"]
    words += [f"{verb} {length} {effect.unit}" for verb, length in timing if length]
    if effect.measured:
        words.append(f"as measured on {effect.measured}")
    return words


def _opening_terms(opening: Opening) -> list[str]:
    if not opening.size:
        return ["No size has been given, so it changes nothing"]
    spread = " (80% range {:,.0f} to {:,.0f})".format(*opening.range_80) if opening.below or opening.above else ""
    words = [f"Opens on {opening.start}", f"{opening.size:,.0f} a year when mature{spread}"]
    if opening.ramp:
        words.append(f"climbing from {opening.opens_at:g}% of that over {opening.ramp} months")
    if opening.group:
        words.append(f"in {opening.group}")
    words += [f"with the seasons of {opening.follows}", *(f"{share:g}% from {name}" for name, share in opening.takes)]
    if not opening.counted:
        words.append("not counted in totals")
    return words


def terms(change: AnyChange) -> str:
    if isinstance(change, HoldChange):
        return f"{change.size:+g} points of hold from {change.start}"
    return ", ".join(_effect_terms(change) if isinstance(change, Effect) else _opening_terms(change))


def cost_finding(outlook: Outlook, costs: Mapping[Kind, Mapping[int, float]], measure: Kind) -> str:
    """Say what a scenario costs, in the measure asked for or, if that does not move, in the first that does."""
    projection, market = outlook.projection, outlook.analysis.market
    name = projection.scenario.name
    if unsized := [opening.name for opening in projection.scenario.openings if not opening.size]:
        return f"How large is “{unsized[0]}”? Type its mature year, to see what it adds and takes."
    for shown in sorted(costs, key=lambda other: other != measure):
        if not (changes := [(year, change) for year, change in costs[shown].items() if abs(change) > 0]):
            continue
        unit, phrases, last_verb = projection.without.ledger(outlook.subject, shown).history.unit, [], ""
        for year, change in changes[:_YEARS_NAMED]:
            verb = "adds " if change > 0 else "costs "
            phrases.append(f"{verb if verb != last_verb else ''}{unit.format(abs(change))} in FY{year}")
            last_verb = verb
        sentence = f"“{name}” {' and '.join(phrases)}" + (f", in {unit.measure}." if unit.adds_up else ".")
        if shown != measure:
            sentence += f" It leaves {measure} as it is."
        return f"As assumed, {sentence}" if projection.has_begun(outlook.subject) else sentence
    last_year = max((year for years in costs.values() for year in years), default=None)
    until = f" up to FY{last_year}" if last_year else ""
    return f"“{name}” changes no fiscal year's total of {market.title_of(outlook.subject)}{until}."


def _verdict(seen: Seen) -> str:
    low, high = seen.range_80
    if abs(seen.assumed_percent - seen.percent) < 0.05 or low <= seen.assumed_percent <= high:
        return "That fits the assumption."
    return f"That is {'above' if seen.percent > seen.assumed_percent else 'below'} the assumption."


def _span(seen: Seen) -> str:
    first = seen.amounts.index[0]
    return f"In {frequency_of(first).count(len(seen.amounts))} from {label(first)}"


def so_far_finding(sources: Sequence[Seen]) -> str:
    sentences = [
        f"{_span(seen)}, {seen.name} has brought {abs(seen.percent):.1f}% {'more' if seen.percent > 0 else 'less'} "
        f"than was assumed. {_verdict(seen)}"
        for seen in sources
        if seen.is_new
    ]
    if older := [seen for seen in sources if not seen.is_new]:
        whole, whose = together(older), in_a_list([seen.name for seen in older])
        low, high = whole.range_80
        sentences.append(
            f"{_span(whole)}, it assumed {whole.assumed_percent:+z.1f}% for {whose}, and {whole.percent:+z.1f}% has "
            f"been seen (80% range {low:+z.1f} to {high:+z.1f}%). {_verdict(whole)}"
        )
    return " ".join(sentences)


def opening_finding(opened: Opened, fiscal_start: int) -> str:
    """Sum up a new property's last fiscal year, which is the nearest to a mature one."""
    years = zip(totals(opened.gross, fiscal_start), totals(opened.taken, fiscal_start), strict=True)
    if not (open_years := [(gross, taken) for gross, taken in years if gross.total > 0]):
        return f"{opened.name} opens after the last fiscal year that is forecast."
    (gross, taken), unit = open_years[-1], opened.gross.history.unit
    brings = f"{opened.name} brings {unit.format(gross.total)} of {unit.measure} in {gross.label}"
    if not opened.net:
        return f"{brings}, of which {unit.format(taken.total)} is taken from what is shown here."
    if not taken.total:
        return f"{brings}, and takes none of it from these series."
    net = unit.format(gross.total - taken.total)
    return f"{brings} and takes {unit.format(taken.total)} from its neighbours, so {net} is new."
