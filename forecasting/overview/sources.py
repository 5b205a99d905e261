"""Every series of the data: its file and keys, whether the market's total counts it, and why not."""

import pandas as pd

from forecasting.analysis import Analysis
from forecasting.market.endings import Renaming
from forecasting.market.market import Market
from forecasting.series.context import index_by
from forecasting.series.periods import label


def status_of(market: Market, name: str) -> tuple[bool, str]:
    """Whether a series is counted, and why it is not or else what should be known of it."""
    register = market.register
    if name in register.columns:
        return False, f"it is the total of {len(register.columns[name]):,} series, which are counted one by one"
    if wins := market.tax_paid.wins_under.get(name):
        return False, f"it is the tax paid on {wins[0] if len(wins) == 1 else f'{len(wins):,} wins'}"
    source = register.source_of[name]
    if source.name != name:
        return False, f"it is the {market.measure_of(name)} of {source.name}"
    if reason := register.reason_left_out(source):
        return False, reason
    if name in market.ended:
        return True, f"it ended in {label(market.edited(name).end)}, and is 0 from then on"
    return True, "it is what the file's total has beyond its listed parts" if name in register.rests else ""


def sources(market: Market) -> pd.DataFrame:
    rows = []
    for series in market.catalogue.dataset.series:
        is_counted, reason = status_of(market, series.name)
        origin, keys = market.dataset.origin(series.name), series.keys
        counted = "yes" if is_counted else "no"
        rows.append((series.name, origin.file, *keys[:2], series.unit.kind, counted, reason, *keys[2:], origin.reason))
    columns = ["series", "file", "property", "game", "measure", "counted", "reason", "group", "role", "guessed_from"]
    return pd.DataFrame(rows, columns=columns)


def sources_finding(market: Market) -> str:
    register = market.register
    if not register.counted:
        return "No series is keyed as win, so there is no total. Set a measure below."
    left_out = [
        source
        for source in register.sources.values()
        if source.measure == register.revenue_measure and source.name not in register.counted
    ]
    count = len(register.counted)
    sentence = f"The total counts {count:,} source{'' if count == 1 else 's'} of {market.unit_of(market.whole).measure}"
    if not left_out:
        return f"{sentence}, and leaves none out."
    by_unit = index_by((market.catalogue[source.name] for source in left_out), lambda win: win.unit.replace(scale=1))
    sizes = " and ".join(unit.format(sum(win.last_year for win in wins)) for unit, wins in by_unit.items())
    return f"{sentence}, and leaves out {len(left_out):,} that came to {sizes} in a year."


def joined(analysis: Analysis, renaming: Renaming) -> Analysis:
    """Make the old name's series, with its volume, hold and tax, the history of the new name's."""
    catalogue = analysis.catalogue
    pairs = {renaming.new: renaming.old}
    for kind in ("volume", "hold", "tax"):
        old, new = (catalogue.partner(name, kind) for name in renaming)
        if old and new:
            pairs[new] = old
    for new, old in pairs.items():
        analysis = analysis.with_edits(analysis.edits_of(new).replace(formerly=old))
    return analysis
