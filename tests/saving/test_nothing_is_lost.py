"""Whatever a visitor does, every state that an analysis has been in can be reached again, equal."""

import os
import tempfile
from contextlib import suppress
from typing import get_args
from unittest.mock import patch

import pandas as pd
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from forecasting import InputError
from forecasting.analysis.records import Role
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Scenario
from forecasting.analysis.settings import STUDY
from forecasting.reading.options import ReadOptions
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.updates import issuing, updating
from tests.support.plans import with_typed

PLACES = some.integers(0, 50)  # in a list of any length


@some.composite
def files(draw):
    """Later, earlier, overlapping or at odds with one another."""
    first, length, level = draw(some.integers(0, 30)), draw(some.integers(3, 30)), draw(some.sampled_from([100, 900]))
    names = draw(some.sampled_from([["Win"], ["Win", "Drop"], ["Coin-in", "Drop"]]))
    months = range(first, first + length)
    rows = [[pd.Period("2020-01") + at, *(level * len(name) + at * at % 17 for name in names)] for at in months]
    return f"{first}.csv", "\n".join(",".join(map(str, row)) for row in [["Month", *names], *rows]).encode()


def with_value(name, period, value):
    return lambda old: with_typed(old, name, period, value)


def with_scenario(name):
    return lambda old: old.with_plan(scenarios=[*old.plan.scenarios, Scenario(name=name)])


def pick(items, place):
    return list(items)[place % len(items)]


@seed(0)
class Visits(RuleBasedStateMachine):
    """Beside the workspace it keeps a plain model: each analysis' states, and its stacks for undo and redo."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home = patch.dict(os.environ, FLOORCAST_HOME=self.folder.name)
        self.home.start()
        self.states, self.done, self.undone = {}, {}, {}
        self.restart()

    def begun(self):
        id, analysis = self.tab.id, self.tab.analysis
        if id not in self.states:
            self.states[id], self.done[id], self.undone[id] = [analysis], [analysis], []

    def change(self, new):
        id = self.tab.id
        self.tab.record(new)
        self.changed(id, new)

    def changed(self, id, new):
        if new != self.done[id][-1]:
            self.states[id].append(new)
            self.done[id].append(new)
            self.undone[id].clear()

    @rule()
    def restart(self):
        self.tab = Workspace(Shelf("a browser"))
        self.tab.open_latest()
        self.begun()

    @rule(file=files())
    def load(self, file):
        self.tab.start(updating.opened([file], ReadOptions()))
        self.begun()

    @rule(name=some.sampled_from(["macau", "airline"]))
    def look_at_a_sample(self, name):
        self.tab.look_at(open_sample(name))
        self.begun()

    @precondition(lambda self: len(self.tab.analysis.dataset) < 5)
    @rule(file=files(), role=some.sampled_from(get_args(Role)))
    def update(self, file, role):
        update = updating.proposed(self.tab.analysis, [file], ReadOptions()).as_role(role)
        issued = []
        for outlook in issuing.due(update.onto(update.before.replace(method="naive"))):
            with suppress(InputError):  # too short to forecast
                issued.append(issuing.issue(outlook))
        self.change(issuing.with_records(update.after, issued))

    @precondition(lambda self: self.tab.analysis.uploads)
    @rule(place=PLACES, decimal=some.sampled_from([None, ".", ","]))
    def change_a_reading_option(self, place, decimal):
        analysis = self.tab.analysis
        self.change(updating.reread(analysis, place % len(analysis.uploads), ReadOptions(decimal=decimal)))

    @rule(place=PLACES, value=some.none() | some.floats(0, 1e9))
    def type_a_value(self, place, value):
        analysis = self.tab.analysis
        series = pick(analysis.dataset.series, place)
        self.change(with_typed(analysis, series.name, str(series.end + place % 2), value))

    @rule(horizon=some.integers(1, 24), method=some.sampled_from(["theta", "sarima"]))
    def tune(self, horizon, method):
        self.change(self.tab.analysis.replace(horizon=horizon, method=method))

    @rule()
    def switch_the_preset(self):
        self.change(self.tab.analysis.replace(study=None if self.tab.analysis.study else STUDY))

    @rule(name=some.sampled_from(["Ban", "Rival", "“é”"]))
    def add_or_delete_a_scenario(self, name):
        every = self.tab.analysis.plan.scenarios
        others = [scenario for scenario in every if scenario.name != name]
        scenarios = others if len(others) < len(every) else [*every, Scenario(name=name)]
        self.change(self.tab.analysis.with_plan(scenarios=scenarios))

    @precondition(lambda self: self.tab.is_listed)
    @rule(acts=some.lists(some.tuples(some.booleans(), PLACES, some.none() | some.integers(1, 10**6)), min_size=2))
    def work_in_two_tabs(self, acts):
        """Either tab types a cell or, given no value, adds a scenario. Neither redraws between its acts."""
        second = Workspace(Shelf("a browser"))
        second.open(self.tab.id)
        series, cells = self.tab.analysis.dataset.series[0], {}
        scenarios = [scenario.name for scenario in self.tab.analysis.plan.scenarios]
        for in_second, place, value in acts:
            if value is None:
                scenarios.append(f"Scenario {len(self.states[self.tab.id])}")
                edit = with_scenario(scenarios[-1])
            else:
                cells[period := str(series.end - place % 5)] = value
                edit = with_value(series.name, period, value)
            (second if in_second else self.tab).change(edit)
            self.changed(self.tab.id, edit(self.done[self.tab.id][-1]))
        self.tab.catch_up()
        assert cells.items() <= dict(self.tab.analysis.edits_of(series.name).values).items()
        assert [scenario.name for scenario in self.tab.analysis.plan.scenarios] == scenarios

    @rule()
    def undo(self):
        self.tab.undo()
        if len(self.done[self.tab.id]) > 1:
            self.undone[self.tab.id].append(self.done[self.tab.id].pop())

    @rule()
    def redo(self):
        self.tab.redo()
        if self.undone[self.tab.id]:
            self.done[self.tab.id].append(self.undone[self.tab.id].pop())

    @rule(place=PLACES)
    def restore(self, place):
        self.tab.restore(pick(self.tab.versions()[::-1], place).number)
        self.changed(self.tab.id, pick(self.states[self.tab.id], place))

    def listed(self):
        """In the order of the model, as ids are random."""
        listing = self.tab.listing()
        return [id for id in self.states if id in listing]

    @precondition(lambda self: self.tab.listing())
    @rule(place=PLACES)
    def open(self, place):
        self.tab.open(pick(self.listed(), place))

    @precondition(lambda self: self.tab.listing())
    @rule(place=PLACES)
    def duplicate(self, place):
        id = pick(self.listed(), place)
        self.tab.duplicate(id)
        (copy,) = self.tab.listing().keys() - self.states.keys()
        for model in (self.states, self.done, self.undone):
            model[copy] = list(model[id])

    @precondition(lambda self: self.tab.listing())
    @rule(place=PLACES)
    def delete(self, place):
        self.tab.delete(id := pick(self.listed(), place))
        assert id not in self.tab.listing()
        del self.states[id]
        self.begun()

    @invariant()
    def shows_what_the_model_does(self):
        assert self.tab.analysis == self.done[self.tab.id][-1]
        assert not self.tab.failure

    def teardown(self):
        try:
            for id, states in self.states.items():
                if len(states) > 1 or not states[0].dataset.credit:  # all but the samples that were only looked at
                    fresh = Workspace(Shelf("a browser"))
                    fresh.open(id)
                    for version, state in zip(fresh.versions()[::-1], states, strict=True):
                        fresh.restore(version.number)
                        assert fresh.analysis == state
        finally:
            self.home.stop()
            self.folder.cleanup()


TestVisits = Visits.TestCase
TestVisits.settings = settings(
    max_examples=20, stateful_step_count=30, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
