import os
import sys
from pathlib import Path

import pytest


def pytest_sessionfinish(session):
    """CI has everything that the tests need, so a skip there is a fault: of a test, a module or a folder."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FLOORCAST_NO_SKIPS") and reporter and (skipped := reporter.stats.get("skipped")):
        reporter.write_line(f"\nFLOORCAST_NO_SKIPS is set, and {len(skipped)} skipped: the run fails.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def _outside_folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"these files are not in the repository; set {variable} to their folder")
    return Path(os.environ[variable])


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOORCAST_HOME", str(tmp_path))


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves the app as `__main__`, which a process that is spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def gaming_suite():
    return _outside_folder("FLOORCAST_GAMING_SUITE")


@pytest.fixture
def market_files():
    return _outside_folder("FLOORCAST_MARKETS")


@pytest.fixture
def regulator_reports():
    return _outside_folder("FLOORCAST_REGULATOR_REPORTS")


@pytest.fixture
def more_reports():
    return _outside_folder("FLOORCAST_MORE_REPORTS")


@pytest.fixture
def regulator_files():
    return _outside_folder("FLOORCAST_REGULATOR_FILES")
