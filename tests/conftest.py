import os
from pathlib import Path

import pytest


def skip_or_fail(reason):
    """CI has everything that the tests need, so a skip there is a fault."""
    (pytest.fail if os.environ.get("FLOORCAST_NO_SKIPS") else pytest.skip)(reason)


def _outside_folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"these files are not in the repository; set {variable} to their folder")
    return Path(os.environ[variable])


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOORCAST_HOME", str(tmp_path))


@pytest.fixture
def gaming_suite():
    return _outside_folder("FLOORCAST_GAMING_SUITE")


@pytest.fixture
def regulator_files():
    return _outside_folder("FLOORCAST_REGULATOR_FILES")
