"""Next month: new data joins the analysis, and the forecast issued before is kept to be checked against it."""

import re
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from forecasting.analysis import Analysis
from forecasting.dataset import Dataset, Note
from forecasting.errors import InputError
from forecasting.models.base import fitted
from forecasting.periods import label, labels, parse_period
from forecasting.planning.fiscal import totals
from forecasting.planning.ledger import Ledger, completed
from forecasting.planning.plan import Issued
from forecasting.planning.whatif import baseline, planning_horizon
from forecasting.series import Series


def _joined(old: Series, new: Series, notes: list[Note]) -> Series:
    """The one that runs later wins where both have a value."""
    if old.start.freq != new.start.freq:
        raise InputError(
            f"{old.name} is {old.frequency.name}, but the new file's is {new.frequency.name}. Roll it up, "
            "or load it alone."
        )
    earlier, later = old.to_pandas(), new.to_pandas() * (1 if new.unit.scale == 1 else new.unit.scale / old.unit.scale)
    winner = new
    if new.end < old.end:
        earlier, later, winner = later, earlier, old
    both = pd.concat([earlier, later], axis=1).dropna()
    for period, was, now in both[~np.isclose(both.iloc[:, 0], both.iloc[:, 1], rtol=1e-9, atol=0)].itertuples():
        notes.append(Note("revision", "", f"{old.name}, {label(period)}: {was:,.15g} is revised to {now:,.15g}."))
    values = later.combine_first(earlier)
    incomplete = tuple(at for each in (old, new) for at in each.incomplete if each is winner or at < winner.start)
    return Series.from_periods(
        old.name, values.index, values.to_numpy(), unit=old.unit, country=old.country, incomplete=incomplete
    )


def _matches(old: Dataset, new: Dataset, notes: list[Note]) -> dict[str, str]:
    """Each old series' name in the new data. Whatever is not a plain match is reported."""
    if len(old) == len(new) == 1:
        return dict(zip(old, new, strict=True))
    unmatched = {name.casefold(): name for name in new}
    matches = {name: unmatched.pop(name.casefold()) for name in old if name.casefold() in unmatched}
    for folded, name in unmatched.items():
        absent = {each.casefold(): each for each in old if each not in matches}
        alike = [each for each in absent if folded.startswith(f"{each} ")] or get_close_matches(
            folded, absent, cutoff=0.9
        )
        if len(alike) == 1 and re.findall(r"\d+", alike[0]) == re.findall(r"\d+", folded):
            matches[absent[alike[0]]] = name
            notes.append(Note("problem", "", f"“{name}” is taken to be “{absent[alike[0]]}”. Check that it is."))
        else:
            notes.append(
                Note(
                    "problem",
                    "",
                    (
                        f"“{name}” is added as a new series. If it is an old one renamed, spell them alike, "
                        "or it counts twice."
                    ),
                )
            )
    latest = max(series.end.end_time for series in old.series)
    if behind := [name for name, series in old.items() if name not in matches and series.end.end_time == latest]:
        notes.append(
            Note(
                "problem",
                "",
                (
                    f"The new file has nothing for {len(behind)} series, such as {behind[0]}, "
                    "so totals with them do not advance."
                ),
            )
        )
    return matches


def with_new_data(analysis: Analysis, new: Dataset) -> Analysis:
    """Joins by name and period, and keeps every setting. A typed value gives way once a file brings its period."""
    old, notes = analysis.dataset, list(new.notes)
    matches = _matches(old, new, notes)
    kept = [_joined(each, new[matches[each.name]], notes) if each.name in matches else each for each in old.series]
    added = [series for name, series in new.items() if name not in matches.values()]
    dataset = replace(old, series=(*kept, *added), notes=(*notes, *old.notes))
    updated = analysis.replace(dataset=dataset, selection=analysis.selection)
    for edits in analysis.edits:
        before, after = (
            each.replace(edits=(), selection=() if edits.name not in old else (edits.name,))
            for each in (analysis, updated)
        )
        if edits.values and (edits.name in old or edits.name == before.name):
            brought = set(labels(after.series.periods[after.series.periods > before.series.end]))
            updated = updated.with_edits(edits.replace(values=[row for row in edits.values if row[0] not in brought]))
    return updated


def _issue(analysis: Analysis, history: Series) -> Issued:
    forecast = fitted(analysis.models[analysis.method], history).forecast(planning_horizon(analysis))
    return Issued(
        series=history.name,
        cutoff=label(history.end),
        actuals=[None if np.isnan(value) else value for value in history.amounts[-history.frequency.per_year - 2 :]],
        forecast=forecast.point.tolist(),
        **{side: forecast.bounds[side].tolist() for side in ("lower_80", "upper_80")},
    )


def remembering(new: Analysis, old: Analysis) -> Analysis:
    """`new`, with `old`'s forecast on record if the same series now runs further."""
    with suppress(InputError):
        before, after = completed(old.series), completed(new.series)
        if before.name == after.name and before.start.freq == after.start.freq and before.end < after.end:
            issued = _issue(old, before)
            others = [each for each in new.issued if (each.series, each.cutoff) != (issued.series, issued.cutoff)]
            return new.replace(issued=[*others, issued])
    return new


def earlier_cutoffs(analysis: Analysis) -> list[str]:
    """When the forecasts that newer actuals can check were made, latest first."""
    series = analysis.series
    return sorted({each.cutoff for each in analysis.issued}.intersection(labels(series.periods[:-1])), reverse=True)


def earlier_forecast(analysis: Analysis, cutoff: str) -> Issued:
    """As kept or, for a series that was not selected at the time, made again from the data up to then."""
    series = analysis.series
    kept = (each for each in analysis.issued if (each.series, each.cutoff) == (series.name, cutoff))
    return next(kept, None) or _issue(analysis, series.head(series.position(parse_period(cutoff, series.start)) + 1))


def against_actuals(issued: Issued, series: Series) -> pd.DataFrame:
    periods = pd.period_range(parse_period(issued.cutoff, series.start) + 1, series.end)[: len(issued.forecast)]
    table = pd.DataFrame({name: getattr(issued, name)[: len(periods)] for name in ("forecast", "lower_80", "upper_80")})
    table.insert(0, "period", labels(periods))
    actual = pd.Series(series.observed, series.periods).reindex(periods).to_numpy()
    return table.assign(actual=actual, miss_percent=100 * (table.forecast / np.where(actual == 0, np.nan, actual) - 1))


def outlook_move(issued: Issued, analysis: Analysis) -> pd.DataFrame:
    """Each fiscal year's total then and now, a year that has since finished included."""
    now, start = baseline(analysis), analysis.plan.fiscal_start
    cutoff = parse_period(issued.cutoff, now.history.start)
    history = Series(
        issued.series, cutoff - (len(issued.actuals) - 1), np.array(issued.actuals, float), now.history.unit
    )
    known = now.history.position(cutoff) + 1
    rewound = Ledger(now.history.head(known), now.values[known:], now.values[None, known:])
    before, after = (
        {each.fiscal_year: each.total for each in totals(ledger, start)}
        for ledger in (Ledger(history, np.array(issued.forecast), np.array([issued.forecast])), rewound)
    )
    rows = [(year, total, after[year], after[year] - total) for year, total in before.items() if year in after]
    return pd.DataFrame(rows, columns=["fiscal_year", "outlook_then", "outlook_now", "change"])
