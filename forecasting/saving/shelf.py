"""One browser's analyses on disk: a folder named by the digest of its key, with a file for each."""

import os
import re
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.file import loads
from forecasting.saving.history import MB, History

_DISK_MB = 5000  # for all visitors together, unless FLOORCAST_DISK_MB says otherwise


class NoRoom(OSError):
    """The disk limit forbids a save."""


def new_token() -> str:
    """A key or an id: 128 random bits."""
    return secrets.token_hex(16)


def is_token(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch("[0-9a-f]{32}", text))


def _home() -> Path:
    return Path(os.environ.get("FLOORCAST_HOME") or user_data_path("floorcast"))


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # another tab has just deleted it
        return 0


def check_room(more_bytes: int) -> None:
    setting = os.environ.get("FLOORCAST_DISK_MB") or str(_DISK_MB)
    if not setting.isdecimal():
        raise NoRoom("FLOORCAST_DISK_MB is not a whole number")
    if sum(map(_size, _home().glob("work/*/*.sqlite"))) + more_bytes > int(setting) * MB:
        raise NoRoom(f"saved work has reached its limit of {int(setting):,} MB")


def _format_1_path(id: str) -> Path:
    return _home() / "analyses" / f"{id}.json"


def format_1_work(id: str) -> Analysis:
    """What an `?id=` address leads to: one version, which anyone with the address may open."""
    with suppress(OSError):
        if is_token(id):
            return loads("The saved work", _format_1_path(id).read_bytes())
    raise InputError("The work saved under this link was deleted or is on another computer.")


class Shelf:
    def __init__(self, key: str) -> None:
        self._folder = _home() / "work" / sha256(key.encode()).hexdigest()[:32]

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.sqlite"

    def ids(self) -> list[str]:
        """An empty file is a first save that was cut short."""
        with suppress(OSError):
            return [path.stem for path in self._folder.glob("*.sqlite") if is_token(path.stem) and _size(path)]
        return []

    def history(self, id: str) -> History:
        return History(self._path(id))

    def add(self, id: str, history: History) -> History:
        check_room(history.size())
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        return history.copy(self._path(id))

    def remove(self, id: str) -> None:
        """With any journal that a crash left."""
        for path in self._folder.glob(f"{id}.*"):
            path.unlink(missing_ok=True)
        with suppress(OSError):  # unless it holds others
            self._folder.rmdir()


def delete_format_1_work(id: str) -> None:
    if _format_1_path(id).exists():
        _format_1_path(id).unlink()
