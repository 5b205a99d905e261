"""Everything that runs in the background so that the dashboard starts quickly.

While the server and the browser start, a thread imports the shell and a process compiles the kernels into Numba's
cache, from which the server then loads them. The first chart is drawn without them. After the first page, a timer
prepares the other pages.
"""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Thread, Timer, main_thread

_LOWEST_PRIORITY = 19  # for the compiler, as the first page comes first
_SECONDS_AFTER_FIRST_PAGE = 1  # any sooner would slow the serving of the browser's chart library
_COMPILER = [sys.executable, "-P", "-m", __name__]  # -P, so that no module is imported from the user's folder


def beside_the_server() -> None:
    Thread(target=subprocess.run, args=(_COMPILER,), kwargs={"cwd": Path(__file__).parent}, daemon=True).start()
    Thread(target=_import_the_shell, daemon=True).start()


def _import_the_shell() -> None:
    """Keep the garbage collector off the libraries, which it would search again and again as they load, and after."""
    gc.disable()
    try:
        import_module("forecasting.ui.shell.frame")
    finally:
        gc.freeze()
        gc.enable()


def is_cold() -> bool:
    """Whether finding events would first have to import Numba, and perhaps to compile."""
    return "forecasting.structural.model.kernel" not in sys.modules


def let_the_first_chart_load() -> None:
    time.sleep(_SECONDS_AFTER_FIRST_PAGE)


@cache  # once a server, however many pages are drawn
def after_the_first_page(work: Callable[[], None]) -> None:
    later = Timer(_SECONDS_AFTER_FIRST_PAGE, _until_shutdown, args=(work,))
    later.daemon = True
    later.start()


def _until_shutdown(work: Callable[[], None]) -> None:
    """Do background work, and ignore the error that importing joblib raises once Python is shutting down."""
    try:
        work()
        gc.freeze()  # the libraries that the work has loaded
    except RuntimeError:
        if main_thread().is_alive():
            raise


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(_LOWEST_PRIORITY)
    for package in ("structural.model", "arima"):  # the first page's events and the default need only the first
        import_module(f"forecasting.{package}.precompile").precompile()
