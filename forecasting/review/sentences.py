"""A review's findings and its finish, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from forecasting.budget.sheet import share
from forecasting.core.words import and_more
from forecasting.market.forecasts import estimated_gaps
from forecasting.review.finish import Finish
from forecasting.review.pace import Pace
from forecasting.review.review import BUDGET, EXPECTED, LAST_YEAR, Finding, Review, ReviewLine
from forecasting.series.periods import FREQUENCIES, label
from forecasting.series.status import Status
from forecasting.series.units import Unit, digits_to_show

MOST_FINDINGS = 5
_DAYS = FREQUENCIES["D"].count
_BASES = {EXPECTED: "what was expected", BUDGET: "budget", LAST_YEAR: "last year"}
_LACKING = {
    EXPECTED: "There is too little data before it to say what was expected.",
    BUDGET: "The whole has no monthly budget for these months. Adopt one on Budget, or type the months.",
    LAST_YEAR: "The data does not reach back a year.",
}


def when(review: Review) -> str:
    """Name the span under review, as in "11 Sep to 17 Sep 2026" or "August 2026"."""
    first, last = review.periods[0], review.periods[-1]
    if review.frequency.per_year > 12:
        days = (first.asfreq("D", how="start"), last.asfreq("D", how="end"))
        ends = [f"{day.day} {day.strftime('%b %Y')}" for day in days]
    else:
        ends = [end.strftime("%B %Y") if review.frequency.per_year == 12 else label(end) for end in (first, last)]
    return ends[1] if ends[0] == ends[1] else f"{ends[0].removesuffix(ends[1][-5:])} to {ends[1]}"


def headline(review: Review, base: str = EXPECTED) -> str:
    whole, money = review.lines[-1], review.unit.format
    sentence, split = f"{when(review)}: {money(whole.win)} of {review.unit.measure}", whole.split(base)
    if np.isnan(split.base):
        return f"{sentence}. {_LACKING[base]}"
    gap = sum(split.effects)
    sentence += f", {money(abs(gap))} {'over' if gap > 0 else 'under'}" if gap else ", level with"
    parts = zip(split.effects, ("from volume", "from hold", "other"), strict=True)
    causes = ", ".join(f"{'+' if amount > 0 else ''}{money(amount)} {words}" for amount, words in parts if amount)
    return f"{sentence} {_BASES[base]}" + (f": {causes}." if split.has_volume else ".")


def _lasting(review: Review, length: int) -> str:
    in_weeks = review.block > 1 and length % review.block == 0
    return FREQUENCIES["W"].count(length // review.block) if in_weeks else review.frequency.count(length)


def _in_words(review: Review, finding: Finding) -> str:
    line, length, is_up = finding.line, finding.length, finding.amount > 0
    money = review.unit.format(abs(review.money_of(finding)))
    if length != review.length:
        money += f" a {'week' if review.block > 1 else review.frequency.noun}"
    if finding.verdict in ("volume", "unusual"):
        expected = line.shifts[length].expected.sum()
        size = f" {abs(finding.amount) / expected:.0%}" if expected > 0 else ""
        what = "volume" if finding.verdict == "volume" else review.unit.measure
        moved = f"{what} {'up' if is_up else 'down'}{size} on what was expected for {_lasting(review, length)}"
        return f"{line.row.title}: {moved}, about {money}. That is more than chance."
    holds = ""
    if line.luck and len(line.row.sources) == 1:
        volume, win = map(np.nansum, review.takings(line.row.sources[0], length))
        holds = f"{share(win, volume):.1%}, against a normal {share(win - finding.amount, volume):.1%}"
    if finding.verdict == "hold":
        moved = f"hold {'high' if is_up else 'low'} for {_lasting(review, length)}{holds and f' ({holds})'}"
        return f"{line.row.title}: {moved}, about {money}. That is too long for luck."
    luck = f"won {money} by luck" if is_up else f"lost {money} to luck"
    normal = " on normal volume" if len(review.findings_of(line)) == 1 else ""
    return f"{line.row.title} {luck}{normal}{holds and f': hold was {holds}'}. Luck says nothing of what is to come."


def _far_out(review: Review) -> list[ReviewLine]:
    """List the sources whose business is outside its 95% range, but not by more than chance among them all."""
    return [
        line
        for line in review.lines
        if len(line.row.sources) == 1 and any(shift.p_value(review.length) < 0.05 for shift in line.shifts.values())
        if review.verdict(line) == "ordinary"
    ]


def findings(review: Review) -> list[str]:
    if not review.lines[-1].shifts:
        return []
    found = [_in_words(review, finding) for finding in review.findings[:MOST_FINDINGS]]
    found += [
        f"{line.row.title}: the move that began in {since} goes on. What was expected allows for part of it."
        for line in _far_out(review)
        if (since := review.moved_before(line))
    ]
    return found[:MOST_FINDINGS] or ["All quiet: nothing moved by more than chance allows."]


def notes(review: Review) -> Iterator[str]:
    """Return what the figures leave out."""
    lines = [line for line in review.lines if len(line.row.sources) == 1]
    if (more := len(review.findings) - MOST_FINDINGS) > 0:
        yield f"The {MOST_FINDINGS} largest findings are shown, and {more} more are in the table's verdicts."
    if titles := [line.row.title for line in _far_out(review) if not review.moved_before(line)]:
        yield f"Outside the 95% range, but not by more than chance among {len(lines):,} sources: {and_more(titles)}."
    judged = [line for line in lines if line.shifts and (line.win or line.has_volume)]
    if review.unit.kind == "win" and (titles := [line.row.title for line in judged if not line.has_volume]):
        whose = "" if len(titles) == len(judged) else f" for {and_more(titles)}"
        yield f"With no volume{whose}, luck cannot be told from business."
    if titles := [line.row.title for line in judged if line.has_volume and not line.luck]:
        yield f"The past hold of {and_more(titles)} does not show how far luck goes, so none is found."
    if review.lines[-1].shifts and (
        titles := [line.row.title for line in lines if line.win and line.row.sources[0] in review.left_out]
    ):
        yield f"Nothing was expected of {and_more(titles)}, for want of earlier figures."
    is_late = (np.isnan(review.takings(line.row.sources[0], review.length).win).any() for line in lines)
    if titles := [line.row.title for line, late in zip(lines, is_late, strict=True) if late]:
        yield f"Some {review.frequency.noun}s of {and_more(titles)} are not reported, and are left out on both sides."
    start = review.periods[0].start_time
    histories = [review.analysis.market.edited(source.name).completed for source in review.sources]
    trading = (past for past in histories if past.name not in review.analysis.market.ended)
    if names := [past.name for past in trading if (past.periods[past.status == Status.CLOSED].end_time >= start).any()]:
        yield f"{and_more(names)}: closed for some of this time."
    if names := [past.name for past in histories if (past.periods[estimated_gaps(past)].end_time >= start).any()]:
        yield f"Some figures of {and_more(names)} are missing, and count at an estimate."
    if any(0 < pd.isna(line.variances[BUDGET].budget).sum() < review.length for line in review.lines):
        yield f"Against budget, only the {review.frequency.noun}s that have one are counted."


def finish_finding(finishes: Sequence[Finish], unit: Unit) -> str:
    """Say where the whole, which is the last row, should finish."""
    clauses: list[str] = []
    for finish in (finish for finish in finishes if finish.row == finishes[-1].row):
        amount = unit.format(finish.finish, digits_to_show(finish.finish, finish.upper_80 - finish.lower_80))
        meaning = "" if any("budget" in clause for clause in clauses) else " likely to make budget"
        chance = "" if np.isnan(finish.budget) else f" ({finish.budget_chance_percent:.0f}%{meaning})"
        clauses.append(f"{finish.span} {'' if clauses else 'should finish '}at {amount}{chance}")
    return " and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]])) + "."


def pace_finding(pace: Pace, budget: float | None) -> str:
    unit, (low, high) = pace.ledger.history.unit, pace.range_80
    digits, money, month = digits_to_show(pace.total, high - low), unit.format, pace.month.strftime("%B")
    reported, is_uneven = len(pace.actual), pace.early.any()
    by_when = "so far, with some sources late" if is_uneven else f"after {_DAYS(reported)}"
    so_far = f"{'has' if unit.adds_up else 'averages'} {money(pace.to_date)} {by_when}"
    if not (reported or is_uneven):
        so_far = "has no figures yet"
    sentence = (
        f"{month} {so_far}, and should finish at {money(pace.total, digits)} "
        f"(80% range {money(low, digits)} to {money(high, digits)})."
    )
    if budget is None:
        return sentence
    if (shortfall := pace.shortfall(budget)) <= 0:
        return f"{sentence} It has already met the budget of {money(budget)}."
    need = f"bring {money(shortfall)}" if unit.adds_up else f"average {money(shortfall / pace.days_left)}"
    rest = "what is still to be reported" if is_uneven else f"the remaining {_DAYS(pace.days_left)}"
    chance = f"The chance of meeting the budget of {money(budget)} is {pace.chance(budget):.0%}"
    return f"{sentence} {chance}: {rest} must {need}."
