"""What the command does when its workers or its output fail."""

import contextlib
import os
import subprocess
import time

import psutil
import pytest
from distributed import LocalCluster

from forecasting import InputError
from forecasting.analysis import Analysis
from forecasting.core.home import APP_FOLDER
from forecasting.market import parallel
from forecasting.series.dataset import Dataset
from tests.support.command import floorcast
from tests.support.driver import COMMAND
from tests.support.made_up import series
from tests.support.systems import not_under_wine, posix_only

AIRLINE, CASINOS = (APP_FOLDER / "data" / f"{name}.csv" for name in ("airline_passengers", "atlantic_city_win"))


@not_under_wine
def test_a_scheduler_without_workers_is_explained(monkeypatch):
    monkeypatch.setattr(parallel, "_CLUSTER_SECONDS", 2)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        run = floorcast("forecast", AIRLINE, "--scheduler", cluster.scheduler_address)
        assert f"has no workers. Start one with `dask worker {cluster.scheduler_address}`" in run.errors
    assert (run.status, run.output) == (2, "")


def still_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("stop", ["terminate", "kill"])
@posix_only
def test_workers_end_with_the_command(stop):
    arguments = ["forecast", CASINOS, "--method", "naive", "--horizon", "500", "--jobs", "2"]
    with psutil.Popen([COMMAND, *arguments], stdout=subprocess.PIPE) as command:
        command.stdout.readline()  # the rest overfills the pipe, so the command cannot finish
        workers = command.children(recursive=True)
        getattr(command, stop)()
        command.wait()
    try:
        assert len(workers) >= 2
        deadline = time.monotonic() + 60  # an idle worker would leave by itself after 300 s
        while any(map(still_running, workers)):
            assert time.monotonic() < deadline
            time.sleep(0.1)
    finally:
        for worker in filter(still_running, workers):
            worker.kill()


def faulty_job(analysis):
    if analysis.name == "Refused":
        raise InputError("Too short.")
    return 1 / (analysis.name == "Sound")


@pytest.mark.parametrize("jobs", [None, 2], ids=["threads", "processes"])
def test_a_bug_in_one_series_is_logged_with_its_traceback_and_the_rest_go_on(jobs, caplog):
    analyses = [Analysis(dataset=Dataset((series(range(1, 30), name=name),))) for name in ("Bug", "Refused", "Sound")]
    bug, refused, sound = parallel.run_all(faulty_job, analyses, jobs)
    assert ("ZeroDivisionError" in str(bug), str(refused), sound) == (True, "Too short.", 1)
    (logged,) = caplog.messages
    assert "'Bug' failed" in logged
    assert "in faulty_job" in logged


def run_into(output, *arguments):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.run([COMMAND, *arguments], stdout=output, stderr=subprocess.PIPE, text=True, env=buffered)


@pytest.mark.parametrize(
    "arguments",
    [("read", CASINOS), ("forecast", AIRLINE, "--method", "naive"), ("--help",)],
    ids=lambda arguments: arguments[0],
)
@posix_only
def test_a_full_disk_behind_standard_output_gets_one_message(arguments):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        run = run_into(full, *arguments)
    (message,) = (line for line in run.stderr.splitlines() if not line.startswith("note:"))
    assert (run.returncode, "No space left on device" in message) == (2, True)


def test_a_pipe_that_nobody_reads_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        run = run_into(pipe, "forecast", CASINOS, "--method", "naive")
    assert run.returncode == 1
    assert [line for line in run.stderr.splitlines() if not line.startswith("note:")] == []


@posix_only
def test_a_closed_standard_output_gets_a_message():
    run = subprocess.run(["sh", "-c", '"$@" >&-', "sh", COMMAND, "read", AIRLINE], stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "Error: Standard output is closed. Name a file with --output.\n")
