"""Starts the dashboard, with the operator's settings over the packaged ones.

Streamlit ranks the config.toml beside app.py, which holds our defaults, above the operator's own. So theirs are given
to its command line as defaults, which outrank every file, but not a flag or an environment variable.
"""

import os
import signal
import sys
import tomllib
from pathlib import Path
from typing import Any

from streamlit.web.cli import main as streamlit

from forecasting.core.errors import InputError
from forecasting.core.home import APP_FOLDER
from forecasting.ui.serving import startup


def launch(flags: list[str]) -> None:
    overrides = _overrides()
    signal.signal(signal.SIGINT, lambda *_: sys.exit())  # Ctrl+C is how it is stopped, and no failure
    startup.beside_the_server()
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit", default_map={"run": overrides})


def _overrides() -> dict[str, Any]:
    """Find the packaged settings that the operator has set too. Streamlit reads the rest of their files itself."""
    packaged = _settings(APP_FOLDER)
    theirs: dict[str, Any] = {}
    for folder in (Path.home(), Path.cwd()):
        if folder.resolve() != APP_FOLDER.resolve():
            theirs |= _settings(folder)
    return {name: value for name, value in theirs.items() if name in packaged}


def _settings(folder: Path) -> dict[str, Any]:
    path = folder / ".streamlit" / "config.toml"
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a folder that may not be entered)
        return {}
    try:
        return _flattened(tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}. Mend it or remove it.") from None


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Name each setting as the command line's parameters are, such as server_address."""
    settings: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            settings |= _flattened(value, f"{prefix}{name}_")
        elif isinstance(value, str) and value.startswith("env:"):  # Streamlit's way to name a variable
            settings[prefix + name] = os.environ.get(value.removeprefix("env:"))
        else:
            settings[prefix + name] = value
    return settings
