"""Each visitor's work, in the user's data folder under an id that cannot be guessed."""

import os
import re
import secrets
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from platformdirs import user_data_path

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.atomic import write_atomically
from forecasting.saving.file import dumps, loads

_writing = Lock()


class Slot(NamedTuple):
    id: str
    revision: tuple[int, ...]  # of the file as this tab last saw it


def _path(id: str) -> Path:
    if not re.fullmatch("[0-9a-f]{32}", id):
        raise InputError("This link does not lead to saved work.")
    return Path(os.environ.get("FLOORCAST_HOME") or user_data_path("floorcast")) / "analyses" / f"{id}.json"


def _revision(id: str) -> tuple[int, ...]:
    if not _path(id).exists():
        return ()
    stat = _path(id).stat()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def load(id: str) -> tuple[Analysis, Slot]:
    try:
        with _writing:
            content, slot = _path(id).read_bytes(), Slot(id, _revision(id))
    except OSError:
        raise InputError("The work saved under this link was deleted or is on another computer.") from None
    return loads("The saved work", content), slot


def save(analysis: Analysis, slot: Slot | None) -> Slot:
    """Under a new id if there is none yet, or if another tab has changed or deleted the file since."""
    content = dumps(analysis)
    with _writing:
        id = slot.id if slot and slot.revision == _revision(slot.id) else secrets.token_hex(16)
        _path(id).parent.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(_path(id), content, private=True)
        return Slot(id, _revision(id))


def delete(slot: Slot) -> None:
    _path(slot.id).unlink(missing_ok=True)
