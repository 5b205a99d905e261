"""Versions, the list of analyses, and what happens when the disk or another tab gets in the way."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from forecasting import InputError
from forecasting.analysis import Analysis
from forecasting.analysis.records import Upload
from forecasting.analysis.samples import open_sample
from forecasting.analysis.settings import STUDY
from forecasting.planning.scenario import Scenario
from forecasting.saving import file, history
from forecasting.saving.changes import described
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.series.dataset import Dataset
from tests.made_up import series

FIRST_FORMAT = Path(__file__).parent / "data" / "analysis-v1.json"


def tab(key="a browser"):
    workspace = Workspace(Shelf(key))
    workspace.open_latest()
    return workspace


def own(name="Win", upload=b"a file"):
    dataset = Dataset((series([1, 2, 3], name=name),), title=name)
    return Analysis(dataset=dataset, uploads=[Upload(files=[("upload.csv", upload)])])


def started(analysis=None):
    workspace = tab()
    workspace.start(analysis or own())
    return workspace


def change(workspace, **settings):
    workspace.record(workspace.analysis.replace(**settings))


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_looking_leaves_nothing_on_disk(tmp_path):
    workspace = tab()
    workspace.look_at(open_sample("macau"))
    change(workspace, method=workspace.analysis.method)
    workspace.undo()
    assert (list(tmp_path.iterdir()), workspace.listing()) == ([], {})


def test_an_edit_after_an_undo_keeps_the_undone_version():
    workspace = started()
    change(workspace, horizon=3)
    workspace.undo()
    assert tab().undone.what == "Set horizon to 3"
    change(workspace, horizon=4)
    assert [each.what for each in workspace.versions()] == ["Set horizon to 4", "Set horizon to 3", "Opened Win"]
    workspace.restore(2)
    assert tab().analysis.horizon == 3
    workspace.undo()
    assert tab().analysis.horizon == 4


def test_other_data_starts_another_analysis_and_the_list_says_what_each_is():
    workspace = started()
    change(workspace, horizon=3)
    first = workspace.id
    workspace.start(own())
    listed = [(each.name, each.data, each.last_period) for each in tab().listing().values()]
    assert listed == [("Win (2)", "1 monthly series", "2010-03"), ("Win", "1 monthly series", "2010-03")]
    assert tab().latest_of(first) == own().replace(horizon=3)
    for name in (" ", "Win (2)"):
        with pytest.raises(InputError, match="name"):
            workspace.rename(first, name)


def test_another_browser_reaches_nothing(tmp_path):
    mine, other = started(), tab("another browser")
    (path,) = files(tmp_path)
    assert os.name != "posix" or not (path.stat().st_mode | path.parent.stat().st_mode) & 0o077
    assert not other.listing()
    for id in (mine.id, f"../{path.parent.name}/{mine.id}", "", "*"):
        for reach in (other.open, other.duplicate, other.adopt, other.latest_of):
            with pytest.raises(InputError):
                reach(id)
        other.delete(id)
    assert tab().analysis == own()


def test_data_is_stored_once_and_deleting_erases_every_upload(tmp_path):
    workspace = started(own(upload=b"first upload"))
    for horizon in range(1, 6):
        change(workspace, horizon=horizon)
    workspace.record(own(upload=b"second upload"))
    assert files(tmp_path)[0].read_bytes().count(b"first upload") == 1
    workspace.delete(workspace.id)
    assert (files(tmp_path), workspace.is_listed) == ([], False)


def test_two_tabs_keep_each_others_changes():
    first, second = started(), tab()
    change(first, horizon=3, method="theta")
    change(second, horizon=9, study=STUDY)
    assert tab().analysis == own().replace(horizon=9, method="theta", study=STUDY)
    first.undo()  # its button still named its own change, so it only catches up
    assert first.analysis == second.analysis
    first.undo()
    assert tab().analysis == own().replace(horizon=3, method="theta")


def test_when_two_tabs_change_the_data_the_earlier_is_one_undo_away():
    first, second = started(), tab()
    first.record(own("Drop"))
    second.record(own("Coin-in"))
    assert tab().analysis == own("Coin-in")
    second.undo()
    assert second.analysis == own("Drop")


def test_a_tab_left_open_does_not_bring_deleted_work_back(tmp_path):
    first, second = started(), tab()
    first.delete(first.id)
    change(second, horizon=3)
    assert (files(tmp_path), second.notices) == ([], ["That analysis was deleted in another tab."])


def test_format_1_work_is_adopted_whole_once_and_erased_with_its_copy(tmp_path):
    id, workspace = "0" * 32, tab()
    (tmp_path / "analyses").mkdir()
    old = Path(shutil.copy(FIRST_FORMAT, tmp_path / "analyses" / f"{id}.json"))
    workspace.adopt(id)
    workspace.open(id)
    assert tab().analysis == file.loads("saved", FIRST_FORMAT.read_bytes())
    change(workspace, horizon=2)
    workspace.adopt(id)
    assert (tab().analysis.horizon, list(tab().listing()), old.read_bytes()) == (2, [id], FIRST_FORMAT.read_bytes())
    workspace.delete(id)
    assert not files(tmp_path)


def test_the_oldest_versions_go_at_an_analysis_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 400_000)
    workspace = started()
    for letter in b"abcdefgh":
        workspace.record(own(upload=bytes([letter]) * 100_000))
    assert [each.number for each in workspace.versions()] == [9, 8, 7]
    assert files(tmp_path)[0].stat().st_size <= 400_000
    workspace.record(own(upload=b"z" * 500_000))
    again = tab()
    again.undo()
    assert (again.analysis, again.version.parent) == (own(upload=b"h" * 100_000), None)


def test_at_the_disk_limit_work_goes_on_in_memory_until_there_is_room(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOORCAST_DISK_MB", "2")
    workspace = started(own("Old", b"o" * 1_000_000))
    old, large = workspace.id, own(upload=b"n" * 1_500_000)
    workspace.start(own())
    workspace.record(large)
    assert (workspace.failure, workspace.analysis) == ("saved work has reached its limit of 2 MB", large)
    assert sum(path.stat().st_size for path in files(tmp_path)) < 2_000_000
    assert tab().analysis == own()
    workspace.delete(old)
    change(workspace, horizon=3)
    assert (workspace.failure, tab().analysis) == ("", large.replace(horizon=3))


def test_without_a_folder_undo_and_the_list_still_work(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FLOORCAST_HOME", str(tmp_path / "file"))
    workspace = started()
    first = workspace.id
    change(workspace, horizon=3)
    workspace.start(own("Drop"))
    workspace.open(first)
    workspace.undo()
    assert (workspace.analysis, workspace.failure) == (own(), "the data folder cannot be written")
    workspace.delete(*workspace.listing())
    assert not workspace.listing()


def test_work_follows_the_key_that_the_browser_turns_out_to_have():
    workspace = started()
    workspace.move_to_shelf(Shelf("the real key"))
    assert (tab().listing(), tab("the real key").analysis) == ({}, own())


@pytest.mark.parametrize("damage", [lambda whole: whole[: len(whole) // 2], lambda whole: b"?" * len(whole)])
def test_a_damaged_file_is_listed_and_an_open_tab_saves_what_it_has(tmp_path, damage):
    workspace = started()
    id, (path,) = workspace.id, files(tmp_path)
    path.write_bytes(damage(path.read_bytes()))
    later = tab()
    assert (later.listing(), later.is_listed) == ({id: None}, False)
    with pytest.raises(InputError, match="damaged"):
        later.open(id)
    change(workspace, horizon=3)
    later.delete(id)
    assert (tab().analysis, path.exists()) == (own().replace(horizon=3), False)


def test_a_damaged_version_leaves_the_others(tmp_path):
    started().record(own(upload=b"newer"))
    with closing(sqlite3.connect(files(tmp_path)[0])) as database, database:
        database.execute("UPDATE pieces SET content = ? WHERE content = ?", (b"never", b"newer"))
    workspace = tab()
    with pytest.raises(InputError, match="damaged"):
        workspace.redo()
    assert workspace.analysis == tab().analysis == own()


DIES_WHILE_SAVING = """
import os, signal
from forecasting.saving import history
from tests.test_history import own, tab

workspace = tab()
history._drop_oldest = lambda _: os.kill(os.getpid(), signal.SIGKILL)  # the last step before the commit
workspace.record(own(upload=b"x" * 8_000_000))  # more than SQLite holds back in memory
"""


def test_a_kill_during_a_save_leaves_the_last_version_whole(tmp_path):
    change(started(), horizon=3)
    (path,) = files(tmp_path)
    before = path.read_bytes()
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_SAVING], cwd=Path(__file__).parents[1]).returncode == -9
    assert path.read_bytes() != before
    workspace = tab()
    assert (workspace.analysis, len(workspace.versions())) == (own().replace(horizon=3), 2)
    change(workspace, horizon=4)
    assert (tab().analysis.horizon, files(tmp_path)) == (4, [path])


PLANNED = own().with_plan(scenarios=[Scenario(name="Ban"), Scenario(name="Rival")])
BAN, RIVAL = PLANNED.plan.scenarios


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (PLANNED.with_plan(scenarios=[RIVAL]), "Deleted scenario “Ban”"),
        (PLANNED.with_plan(scenarios=[BAN, RIVAL.replace(name="New")]), "Renamed scenario “Rival” to “New”"),
        (PLANNED.with_plan(scenarios=[BAN.with_override("Win", "2010-04", 1), RIVAL]), "Changed typed values in “Ban”"),
        (PLANNED.with_setting("tuning.sarima.gamma", 0.5), "Set γ to 0.5"),
        (PLANNED.with_edits(PLANNED.edits_of("Win").with_value("2010-01", 5)), "Changed values of Win"),
        (PLANNED.replace(method="theta", horizon=6), "Chose Theta, set horizon to 6"),
    ],
)
def test_a_version_is_named_after_what_changed(new, words):
    assert described(PLANNED, new) == words
