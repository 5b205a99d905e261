"""Sets a process up for a run over many series. It imports nothing heavy, so that it can come first."""

import gc
import os
import time
from contextlib import AbstractContextManager
from functools import cache
from threading import Thread
from typing import Any

_SECONDS_BETWEEN_CHECKS = 0.5  # that a worker's parent is alive
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    """Collect garbage less often than Python does, as it would search the libraries again and again as they load."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401 - SciPy has a BLAS of its own, and a limit reaches only what is loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """Limit linear algebra to one thread, since threaded sums round differently and jobs already share the cores."""
    return _thread_pools().limit(limits=1)


def start_worker(parent: int) -> None:
    """Set a worker up, and have it watch its parent, as it would otherwise outlive one that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    collect_seldom()
    if os.name == "posix":  # on Windows an orphan keeps its parent's id
        Thread(target=watch, daemon=True).start()
