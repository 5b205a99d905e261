"""Settings as earlier formats held them, in today's shape. Each step takes one format to the next."""

from dataclasses import replace
from typing import Any

from forecasting.analysis import Analysis
from forecasting.analysis.settings import STUDY, Tuning
from forecasting.market.totals import Subject
from forecasting.reading.dates.dating import FISCAL_QUARTERS
from forecasting.reading.meaning.keys import with_keys_in_place
from forecasting.saving import format_2
from forecasting.series import Series
from forecasting.series.dataset import Dataset
from forecasting.series.units import Unit

Settings = dict[str, Any]

# Format 1 had every setting at the top. These are its names, and must not follow later renamings.
_SARIMA_1 = ("gamma", "shift", "d", "seasonal_d", "orders")
_TUNING_1 = ("holdout", "network", "average", "adjust", "one_step")
_RIVALS_1 = ("pinned", "added")
_EXAMPLE_HOLD_1 = {"hold": 9.0, "hold_deviation": 0.4}  # written whether or not the user had typed a hold
_EXAMPLE_BRACKETS_1 = [(0, 5), (1e6, 10), (3e6, 22)]  # likewise
LINKED_1 = (*_SARIMA_1, *_TUNING_1, *_RIVALS_1, "selection", "horizon", "method", "plan", "portfolio", "groups")


def _from_1(old: Settings, dataset: Dataset) -> Settings:
    rest = dict(old)

    def take(*names: str) -> Settings:
        return {name: rest.pop(name) for name in names if name in rest}

    tuning = Tuning(sarima=take(*_SARIMA_1), **take(*_TUNING_1))
    grouped = {
        "study" if tuning == STUDY else "own_tuning": tuning,
        "rivals": take(*_RIVALS_1),
        "portfolio": {"series": rest.pop("portfolio", ())},
        "plan": _plan_from_1(_law_from_1(rest.pop("plan", {}))),
    }
    edits = {entry["name"]: entry for entry in rest.pop("edits", ())}
    for name, group in rest.pop("groups", ()):
        edits[name] = edits.get(name, {"name": name}) | {"keys": {"group": " ".join(group.split())}}
    rest["edits"] = list(edits.values())
    if issued := rest.pop("issued", None):
        rest["issued"] = [{"forecasts": issued}]
    return rest | grouped


def _law_from_1(plan: Settings) -> Settings:
    """Turn the user's own brackets into one schedule, for all and always. The example ones are dropped."""
    rest = dict(plan)
    brackets = rest.pop("brackets", None)
    if brackets is None or [(bracket["above"], bracket["rate"]) for bracket in brackets] == _EXAMPLE_BRACKETS_1:
        return rest
    return rest | {"law": [{"brackets": brackets or [{"rate": 0}]}]}


def _plan_from_1(plan: Settings) -> Settings:
    """Drop the example hold, unless the user changed it or chose it over the file's."""
    whole = _EXAMPLE_HOLD_1 | plan
    chose_typed = any(not source for _, source in plan.get("hold_sources", ()))
    if chose_typed or whole != plan | _EXAMPLE_HOLD_1:
        return whole
    return {name: value for name, value in plan.items() if name not in _EXAMPLE_HOLD_1}


def _with_guessed_keys(old: Analysis) -> Analysis:
    """Format 1 had no keys. They are guessed as on reading, but what was added, paired or taxed still can be."""
    guessed = with_keys_in_place(old.dataset)
    chosen = old.market.names_in(old.subject) if old.is_total or old.plan.measure != "series" else ()
    in_use = {*chosen, *old.portfolio.series, *(name for pair in old.pairings for name in pair)}
    is_fiscal = any(note.text == FISCAL_QUARTERS for note in old.dataset.notes)

    def dated(unit: Unit) -> Unit:
        return unit.replace(fiscal_quarters=True) if is_fiscal else unit

    def kept(series: Series) -> Series:
        unit = old.dataset[series.name].unit if series.name in in_use and series.unit.kind == "other" else series.unit
        return replace(series, unit=dated(unit) if series.frequency.name == "quarterly" else unit)

    def edited(name: Subject, unit: Unit) -> Unit:
        is_hold = (
            unit.kind == "rate" and isinstance(name, str) and name in guessed and guessed[name].unit.kind == "hold"
        )
        return dated(unit.replace(kind="hold") if is_hold else unit)

    new = old.replace(
        dataset=replace(guessed, series=tuple(map(kept, guessed.series))),
        edits=[edits.replace(unit=edits.unit and edited(edits.name, edits.unit)) for edits in old.edits],
    )
    return _with_typed_hold_in_force(new) if new.plan.hold else new


def _with_typed_hold_in_force(analysis: Analysis) -> Analysis:
    """Keep a typed hold in force. It gave way only to a column of hold, and must not now give way to one of win."""
    catalogue = analysis.catalogue
    paired = (series.name for series in catalogue.dataset.series if series.unit.kind == "volume")
    typed = {name: "" for name in paired if catalogue.partner(name, "win") and not catalogue.partner(name, "hold")}
    return analysis.replace(pairings=list((typed | dict(analysis.pairings)).items()))


_STEPS = (_from_1, format_2.settings_from)
VERSION = len(_STEPS) + 1


def restored(settings: Settings, version: int, dataset: Dataset, has_keys: bool = True) -> Analysis:
    """Return the analysis that settings of any format describe. Format 1 saved its data without keys."""
    for step in _STEPS[version - 1 :]:
        settings = step(settings, dataset)
    analysis = Analysis(dataset=dataset, **settings)
    if not has_keys:
        analysis = _with_guessed_keys(analysis)
    return format_2.with_totals(analysis) if version <= 2 else analysis
