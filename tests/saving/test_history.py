"""Versions, the list of analyses, and what happens when the disk or another tab gets in the way."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from threading import Timer

import pytest

from forecasting import InputError
from forecasting.analysis import Analysis
from forecasting.analysis.samples import open_sample
from forecasting.analysis.scenario import Scenario
from forecasting.analysis.settings import STUDY
from forecasting.saving import file, history
from forecasting.saving.changes import described
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.series.dataset import Dataset
from tests.support.made_up import series
from tests.support.plans import with_typed
from tests.support.work import own, tab

FIRST_FORMAT = Path(__file__).parents[1] / "data" / "analysis-v1.json"


def started(analysis=None):
    workspace = tab()
    workspace.start(analysis or own())
    return workspace


def change(workspace, **settings):
    workspace.change(lambda old: old.replace(**settings))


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
    assert [version.what for version in workspace.versions()] == ["Set horizon to 4", "Set horizon to 3", "Opened Win"]
    workspace.restore(2)
    assert tab().analysis.horizon == 3
    workspace.undo()
    assert tab().analysis.horizon == 4


def test_other_data_starts_another_analysis_and_the_list_says_what_each_is():
    workspace = started()
    change(workspace, horizon=3)
    first = workspace.id
    workspace.start(own())
    listed = [(summary.name, summary.data, summary.last_period) for summary in tab().listing().values()]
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
    with closing(sqlite3.connect(files(tmp_path)[0])) as database:
        assert sum(content == b"first upload" for (content,) in database.execute("SELECT content FROM pieces")) == 1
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


def test_a_tab_stays_on_its_series_while_another_chooses_its_own():
    both = Analysis(dataset=Dataset((series([1, 2, 3], name="A"), series([4, 5, 6], name="B"))), selection=("A",))
    first, second = started(both), tab()
    change(second, selection=("B",))
    for workspace in (first, second):
        workspace.change(lambda old: with_typed(old, old.name, "2010-01", 9))
    assert (first.analysis.name, [edits.name for edits in tab().analysis.edits]) == ("A", ["A", "B"])


def test_a_tab_that_saves_while_another_is_at_work_is_not_overwritten():
    first, second = started(), tab()

    def slow_edit(old):
        change(second, horizon=3)
        return old.replace(method="theta")

    first.change(slow_edit)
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
    assert [version.number for version in workspace.versions()] == [9, 8, 7]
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


def test_work_under_an_earlier_key_joins_the_list_with_its_versions():
    change(started(), horizon=3)
    owner = tab("the owner")
    owner.start(own())
    owner.take_over(Shelf("a browser"))
    assert (tab().listing(), [summary.name for summary in owner.listing().values()]) == ({}, ["Win", "Win (2)"])
    owner.open(list(owner.listing())[-1])
    assert (owner.analysis.horizon, len(owner.versions())) == (3, 2)


def test_a_download_keeps_its_name():
    downloaded = [("renamed.json", file.dumps(own(), 'Q3 "final"'))]
    workspace = tab()
    workspace.start(file.loads(*downloaded[0]), file.name_in(downloaded))
    assert tab().listing()[workspace.id].name == 'Q3 "final"'


def test_a_folder_may_have_any_name(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOORCAST_HOME", str(tmp_path / "50% of #2 é&mode=ro"))
    assert (started().failure, tab().analysis) == ("", own())


def locked(path):
    other_program = sqlite3.connect(path, check_same_thread=False)
    other_program.execute("BEGIN EXCLUSIVE")
    return other_program


def test_a_lock_is_waited_for(tmp_path):
    workspace = started()
    Timer(1.2, locked(files(tmp_path)[0]).close).start()  # longer than a glance
    change(workspace, horizon=3)
    assert (workspace.notices, list(tab().listing()), tab().analysis.horizon) == ([], [workspace.id], 3)


def test_a_lock_that_stays_is_not_damage_and_holds_up_no_other_analysis(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "PATIENCE", 0.01)
    monkeypatch.setattr(history, "GLANCE", 0.01)
    workspace = started()
    id, (path,) = workspace.id, files(tmp_path)
    started(own("Drop"))
    with closing(locked(path)):
        other = tab()
        assert (other.analysis, other.listing()[id].name) == (own("Drop"), "(locked by another program)")
        with pytest.raises(InputError, match="has locked"):
            other.open(id)
        change(workspace, horizon=3)
    assert (tab().analysis, tab().latest_of(id)) == (own().replace(horizon=3), own())


def test_no_flipped_bit_raises_or_hides_another_analysis(tmp_path):
    whole_id, workspace = started(own("Drop")).id, started()
    change(workspace, horizon=3)
    path = next(tmp_path.rglob(f"{workspace.id}.*"))
    whole, random = path.read_bytes(), Random(0)
    in_use = [at for at, byte in enumerate(whole) if byte or at < 100]  # most of a small file is padding
    for at in random.sample(in_use, int(os.environ.get("FLOORCAST_FLIPS", 100))):
        for leftover in files(tmp_path):
            if leftover.stem != whole_id:
                leftover.unlink()
        path.write_bytes(whole)
        open_tab = Workspace(Shelf("a browser"))
        open_tab.open(workspace.id)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << random.randrange(8)]) + whole[at + 1 :])
        later = tab()
        assert later.listing().keys() == {whole_id, workspace.id}
        assert later.latest_of(whole_id) == own("Drop")
        for act in (later.versions, later.undo, later.redo, partial(later.duplicate, workspace.id)):
            with suppress(InputError):
                act()
        change(open_tab, method="theta")
        assert tab().latest_of(open_tab.id).method == "theta"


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
import os
from forecasting.saving import history
from tests.support.work import own, tab

workspace = tab()
history._drop_oldest = lambda _: os._exit(9)  # the last step before the commit
workspace.record(own(upload=b"x" * 8_000_000))  # more than SQLite holds back in memory
"""


def test_a_kill_during_a_save_leaves_the_last_version_whole(tmp_path):
    change(started(), horizon=3)
    (path,) = files(tmp_path)
    before = path.read_bytes()
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_SAVING], cwd=Path(__file__).parents[2]).returncode == 9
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
        (with_typed(PLANNED, "Win", "2010-01", 5), "Changed values of Win"),
        (PLANNED.replace(method="theta", horizon=6), "Chose Theta, set horizon to 6"),
    ],
)
def test_a_version_is_named_after_what_changed(new, words):
    assert described(PLANNED, new) == words
