"""Sets a process up for a run over many series. It imports nothing heavy, so that it can come first."""

import gc
import os
import time
from threading import Thread

_SECONDS_BETWEEN_CHECKS = 0.5  # that a worker's parent is alive
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    """Python's own threshold of 700 has it search the libraries for garbage again and again as they load."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def start_worker(parent: int) -> None:
    """It also watches its parent, as it would otherwise outlive one that is terminated or killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    collect_seldom()
    if os.name == "posix":  # on Windows an orphan keeps its parent's id
        Thread(target=watch, daemon=True).start()
