import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

import forecasting
from forecasting.core.home import APP_FOLDER

PROJECT = tomllib.loads((APP_FOLDER / "pyproject.toml").read_text())["project"]
DOCUMENTED = ["Series", "Sarima", "Combination", "InputError", "read", "compare", "backtest"]


def python(*arguments, **how):
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **how)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize(
    ("file", "declared"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("requirements-dask.txt", PROJECT["optional-dependencies"]["dask"]),
    ],
)
def test_the_wheel_has_ranges_and_each_pin_lies_in_its_range(file, declared):
    ranges = {required.name: required.specifier for required in map(Requirement, declared)}
    pins = {pin.name: pin.specifier for pin in map(Requirement, (APP_FOLDER / file).read_text().split())}
    assert pins.keys() == ranges.keys()
    for name, (pin,) in pins.items():
        assert pin.operator == "=="
        assert pin.version in ranges[name], name
        assert ">=" in {bound.operator for bound in ranges[name]}, name


def test_the_public_names_are_listed_without_being_loaded():
    listed, loaded = python("-c", "import sys, forecasting; print(*dir(forecasting)); print(*sys.modules)").splitlines()
    assert set(DOCUMENTED) <= set(listed.split())
    assert not {"numpy", "pandas", "pydantic"} & set(loaded.split())


def test_each_public_name_loads():
    assert [getattr(forecasting, name).__name__ for name in forecasting.__all__] == forecasting.__all__


def test_mypy_sees_the_types_of_the_installed_package(tmp_path):
    """mypy takes PYTHONPATH for installed packages, and so demands py.typed."""
    lines = ["import forecasting", *(f"reveal_type(forecasting.{name})" for name in forecasting.__all__)]
    report = python(
        "-m", "mypy", "-c", "\n".join(lines), cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(APP_FOLDER)}
    )
    types = re.findall(r'Revealed type is "(.*)"', report)
    assert len(types) == len(forecasting.__all__)
    assert "Any" not in types


def test_a_forecast_runs_where_numba_cannot_write_its_cache(tmp_path):
    """A file stands where each cache folder would go, which stops even root."""
    package = shutil.copytree(
        APP_FOLDER / "forecasting", tmp_path / "forecasting", ignore=shutil.ignore_patterns("__pycache__")
    )
    for kernel in package.rglob("kernel.py"):
        (blocked := kernel.with_name("__pycache__")).touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    command = ["-c", "from forecasting.cli.commands import main; main()"]
    arguments = ["forecast", APP_FOLDER / "data" / "airline_passengers.csv", "--method", "sarima", "--horizon", "3"]
    assert len(python(*command, *arguments, cwd=tmp_path, env=os.environ | nowhere).splitlines()) == 1 + 3
    assert not list(tmp_path.rglob("*.nbi"))
