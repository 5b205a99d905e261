"""Whose settings win. Servers listen on loopback, and no request has an Origin."""

import json
import socket
import subprocess
import sys
from urllib.parse import urlparse

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from forecasting.core.home import APP_FOLDER
from tests.support.command import floorcast
from tests.support.driver import COMMAND, serve

STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", str(APP_FOLDER / "app.py"))
SAFE = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["127.0.0.1", "localhost", "*.streamlit.app"],
    "server.maxUploadSize": 200,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "theme.light.primaryColor": "#1F6FC0",
}
PRINT_INSTEAD_OF_SERVING = f"""
import json, streamlit.web.bootstrap, forecasting.ui.serving.startup
from forecasting.cli.commands import main

forecasting.ui.serving.startup.beside_the_server = lambda: None
options = lambda *_: print(json.dumps({{key: streamlit.get_option(key) for key in {list(SAFE)}}}))
streamlit.web.bootstrap.run_asgi_app = options
main()
"""


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    return folder


def configure(folder, text):
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "config.toml").write_text(text)


def settings(folder, *flags):
    command = [sys.executable, "-c", PRINT_INSTEAD_OF_SERVING, "--server.headless=true", *flags]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, timeout=60).stdout)


def admits(address, host):
    with socket.create_connection(("127.0.0.1", urlparse(address).port)) as loopback:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=loopback):
                return True
        except InvalidStatus:
            return False


def test_the_defaults_are_safe(tmp_path):
    assert settings(tmp_path) == SAFE


def test_the_working_folder_wins_over_home_and_both_over_the_defaults(home, tmp_path, monkeypatch):
    monkeypatch.setenv("LIMIT", "20")
    configure(home, 'server.maxUploadSize = 10\nserver.allowedHosts = ["a.test"]\ntheme.light.primaryColor = "red"')
    configure(tmp_path, 'server.maxUploadSize = "env:LIMIT"\nserver.address = "env:NOT_SET"')
    theirs = {"server.maxUploadSize": 20, "server.allowedHosts": ["a.test"], "theme.light.primaryColor": "red"}
    assert settings(tmp_path) == SAFE | theirs
    assert settings(APP_FOLDER) == SAFE | theirs | {"server.maxUploadSize": 10}


def test_flags_win_over_the_environment_and_both_over_files(tmp_path, monkeypatch):
    configure(tmp_path, 'server.maxUploadSize = 10\nserver.allowedHosts = ["file.test"]')
    monkeypatch.setenv("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", "30")
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "variable.test")
    theirs = {"server.maxUploadSize": 30, "server.allowedHosts": ["flag.test"]}
    assert settings(tmp_path, "--server.allowedHosts=flag.test") == SAFE | theirs


def test_a_damaged_config_is_named(home, monkeypatch):
    monkeypatch.setattr(
        "forecasting.ui.serving.launch.streamlit", lambda *_, **__: pytest.fail("the server was started")
    )
    configure(home, "[server")
    run = floorcast()
    assert (run.status, f"{home / '.streamlit' / 'config.toml'} cannot be read" in run.errors) == (2, True)


def test_a_proxy_named_in_the_operators_config_connects(tmp_path):
    configure(tmp_path, 'server.allowedHosts = ["forecasts.test"]')
    with serve(tmp_path, command=(COMMAND,)) as (address, _):
        assert admits(address, "forecasts.test")
        assert not admits(address, "other.test")


def test_streamlit_run_admits_community_cloud_and_no_stranger(tmp_path):
    with serve(tmp_path, command=STREAMLIT_RUN) as (address, _):
        assert admits(address, "localhost")
        assert admits(address, "floorcast.streamlit.app")
        assert not admits(address, "other.test")


def test_streamlit_run_admits_a_host_named_in_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "forecasts.test")
    with serve(tmp_path, command=STREAMLIT_RUN) as (address, _):
        assert admits(address, "forecasts.test")
