"""Format 2 in today's shape. It knew a total only as a list of names, and reconciled each with its own forecast."""

from datetime import timedelta
from typing import Any

import numpy as np

from forecasting.analysis import Analysis
from forecasting.analysis.estimate import WHOLE, amounts, floats
from forecasting.analysis.references import with_subjects_replaced
from forecasting.analysis.scenario import AnyChange, Opening, Scenario
from forecasting.market.market import Market
from forecasting.market.totals import Subject, Total, subject_of
from forecasting.market.tree import totals_across, totals_within
from forecasting.models import DEFAULT_METHOD
from forecasting.projection.projection import months_ahead_of_dates
from forecasting.series.context import index_by
from forecasting.series.dataset import Dataset

Saved = dict[str, Any]
_ROUNDING = 1e-9  # of a sum


def _scenario(old: Saved, dataset: Dataset) -> Saved:
    """Upgrade a scenario. Its one change of hold, for every volume, becomes a change like any other."""
    scenario = dict(old)
    size, start = scenario.pop("hold_change", 0), scenario.pop("hold_start", None)
    if size:
        start = start or max(series.completed.end.end_time for series in dataset.series).date() + timedelta(days=1)
        scenario["holds"] = [{"name": f"Hold {size:+g} points", "start": start, "size": size}]
    effects = scenario.get("effects", ())  # format 1 named one series, or none with ""
    return scenario | {"effects": [effect | {"series": effect.get("series") or ()} for effect in effects]}


def _reconciliation(whole: Saved, parts: list[Saved]) -> Saved | None:
    """Return the line for what a sum was adopted with beyond its parts, if anything."""

    def beyond(values_of: Any) -> np.ndarray:
        rest = floats(values_of(whole)) - np.sum([floats(values_of(part)) for part in parts], axis=0)
        return np.where(np.abs(rest) <= _ROUNDING * np.abs(floats(values_of(whole))), 0, rest)

    name = whole["name"]
    line = {"name": f"Reconciliation of {name}" if name else "Reconciliation", "group": name, "known": whole["known"]}
    no_range = {side: [None] * len(whole["win"][side]) for side in ("lower_80", "upper_80")}
    for measure in ("win", "tax") if whole["tax"] else ("win",):
        line[measure] = {"values": amounts(beyond(lambda source, key=measure: source[key]["values"])), **no_range}
    if not any(any(line[measure]["values"]) for measure in ("win", "tax") if measure in line):
        return None
    return line | {"baseline": amounts(beyond(lambda source: source["baseline"])), "is_reconciliation": True}


def _estimate(old: Saved, dataset: Dataset) -> Saved:
    sources = list(old["sources"])
    for whole in old["sums"][::-1]:  # the groups before the total, which holds their reconciliations too
        parts = [source for source in sources if whole["name"] in (WHOLE, source["group"])]
        if line := _reconciliation(whole, parts):
            sources.append(line)
    return old | {"sources": sources, "scenario": _scenario(old["scenario"], dataset)}


def settings_from(old: Saved, dataset: Dataset) -> Saved:
    plan = {name: value for name, value in old.get("plan", {}).items() if name != "reconcile_sheet"}
    plan["scenarios"] = [_scenario(scenario, dataset) for scenario in plan.get("scenarios", ())]
    adopted = [_estimate(estimate, dataset) for estimate in old.get("adopted", ())]
    return old | {"pairings": plan.pop("hold_sources", ()), "plan": plan, "adopted": adopted}


def _names_in(name: str, dataset: Dataset) -> list[str]:
    """Return what a total of that name was made of: it went by its sample's title, or by its members' names joined."""
    if name == dataset.title and len(dataset.default) > 1:
        return list(dataset.default)
    found = [member for member in dataset if f" + {member} + " in f" + {name} + "]
    return found if " + ".join(sorted(found)) == name else []


class _Lists:
    """Finds the total that a list of names stood for."""

    def __init__(self, market: Market) -> None:
        self.market = market
        properties = (market.whole.replace(property=owner) for owner in market.catalogue.by_property)
        self.questions = [
            *totals_across(market),
            *(total for whole in properties for total in totals_within(market, whole)),
        ]
        added = [note.text for note in market.dataset.notes if "is added as a new series" in note.text]
        self.came_later = {name for name in market.dataset if any(text.startswith(f"“{name}”") for text in added)}

    def question_for(self, names: list[str]) -> Total | None:
        """Find the total that these names stood for. It may also hold series that later files brought."""
        for question in self.questions if len(names) > 1 else ():
            held = set(self.market.names_in(question))
            if held - self.came_later - set(self.market.register.rests) <= set(names) <= held:
                return question
        return None

    def subject(self, old: Subject) -> Subject:
        if isinstance(old, str) and self.market.has(old):
            return old
        names = list(old.picked) if isinstance(old, Total) else _names_in(old, self.market.dataset)
        return self.question_for(names) or subject_of(names) or old

    def in_scenario(self, scenario: Scenario) -> Scenario:
        changes: list[AnyChange] = []
        for change in scenario.changes:
            if isinstance(change, Opening):
                changes.append(change.replace(group=self._group_of(change.follows)))
            else:
                names = [name for name in change.series if isinstance(name, str)]
                changes.append(change.replace(series=self.question_for(names) or list(map(self.subject, names))))
        return scenario.with_changes(changes)

    def _group_of(self, followed: str) -> str:
        """Find a new property's group. In format 2 it joined every total that held the series followed."""
        market = self.market
        if not market.has(followed):
            return ""
        holders = [name for name, parts in market.register.columns.items() if followed == name or followed in parts]
        narrowest = min(holders, key=lambda name: len(market.register.columns[name]), default="")
        return market.catalogue[followed].keys.group or narrowest


def _with_each_win_once(analysis: Analysis) -> Analysis:
    """Count a property's net win if it is in view, and otherwise its games' wins.

    Format 2 keyed a net win, which is a little under the games', as the property's own, and never added the two.
    """
    market = analysis.market
    wins = [market.catalogue[name] for name, source in market.register.counted.items() if source.measure == "win"]
    net_wins: list[str] = []
    game_wins: list[str] = []
    for owned in index_by(wins, lambda win: (win.keys.property, win.start.freqstr)).values():
        games = {win.name: win.last_year for win in owned if win.keys.game}
        gross = sum(games.values())
        if nets := [win.name for win in owned if not win.keys.game and gross / 2 < win.last_year <= gross]:
            net_wins += nets
            game_wins += games
    is_net_in_view = not set(net_wins).isdisjoint(market.names_in(analysis.subject))
    for name in game_wins if is_net_in_view else net_wins:
        analysis = analysis.with_edits(analysis.edits_of(name).replace(counted=False))
    return analysis


def _was_forecast_whole(analysis: Analysis) -> bool:
    """Whether the method forecast the total in view itself. It did not if a part had events, drivers or a closure."""
    if analysis.method == DEFAULT_METHOD or not analysis.is_total:
        return False
    market = analysis.market
    for name in set(market.names_in(analysis.subject)) - market.ended:
        edits = market.edits_of(name)
        if edits.events or edits.drivers or edits.statuses or market.edited(name).ends_closed:
            return False
    return True


def with_totals(analysis: Analysis) -> Analysis:
    """Pass whatever hung on a list of names to the total that the list stood for."""
    analysis = _with_each_win_once(analysis)
    market, plan = analysis.market, analysis.plan
    lists, months = _Lists(market), months_ahead_of_dates(market, plan.fiscal_start)

    def scenario_now(scenario: Scenario) -> Scenario:
        """Upgrade a scenario. With fiscal quarters, its dates were on the file's calendar."""
        return lists.in_scenario(scenario).later_by(-months)

    # A hold that was chosen for a total becomes that of each volume in it.
    pairings = {
        name: source
        for old, source in analysis.pairings
        for name in ([old] if market.has(old) else market.names_in(lists.subject(old)))
        if market.has(old) or not market.has(source) or market.measure_of(source) == "hold"
    }
    is_everything = lists.question_for(list(analysis.portfolio.series)) == market.whole
    analysis = analysis.replace(
        pairings=list(pairings.items()),
        plan=plan.replace(scenarios=list(map(scenario_now, plan.scenarios))),
        adopted=[estimate.replace(scenario=scenario_now(estimate.scenario)) for estimate in analysis.adopted],
        portfolio={"series": () if is_everything else analysis.portfolio.series},
    )
    analysis = with_subjects_replaced(analysis, lists.subject)
    return analysis.replace(chosen_on=analysis.subject if _was_forecast_whole(analysis) else None)
