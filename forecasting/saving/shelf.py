"""One browser's analyses on disk: a folder named by the digest of its key, with a file for each."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from forecasting.analysis import Analysis
from forecasting.core.errors import InputError
from forecasting.saving.access import data_folder, is_token, new_token
from forecasting.saving.file import loads
from forecasting.saving.history import MB, History

_DISK_MB = 5000  # for all visitors together, unless FLOORCAST_DISK_MB says otherwise


class NoRoom(OSError):
    """The disk limit forbids a save."""


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # another tab has just deleted it
        return 0


def check_room(more_bytes: int) -> None:
    setting = os.environ.get("FLOORCAST_DISK_MB") or str(_DISK_MB)
    if not setting.isdecimal():
        raise NoRoom("FLOORCAST_DISK_MB is not a whole number")
    if sum(map(_size, data_folder().glob("work/*/*.sqlite"))) + more_bytes > int(setting) * MB:
        raise NoRoom(f"saved work has reached its limit of {int(setting):,} MB")


def _format_1_path(id: str) -> Path:
    return data_folder() / "analyses" / f"{id}.json"


def format_1_work(id: str) -> Analysis:
    """Read what an `?id=` address leads to: one version, which anyone with the address may open."""
    with suppress(OSError):
        if is_token(id):
            return loads("The saved work", _format_1_path(id).read_bytes())
    raise InputError("The work saved under this link was deleted or is on another computer.")


class Shelf:
    def __init__(self, key: str) -> None:
        self._folder = data_folder() / "work" / sha256(key.encode()).hexdigest()[:32]

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.sqlite"

    def ids(self) -> list[str]:
        """List the analyses. An empty file is a first save that was cut short."""
        with suppress(OSError):
            return [path.stem for path in self._folder.glob("*.sqlite") if is_token(path.stem) and _size(path)]
        return []

    def history(self, id: str) -> History:
        return History(self._path(id))

    def written(self, id: str) -> float:
        """Say when a file was last written, which needs no lock."""
        return self._path(id).stat().st_mtime

    def _make_folder(self) -> None:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)

    def add(self, id: str, history: History) -> History:
        check_room(history.size())
        self._make_folder()
        return history.copy(self._path(id))

    def take(self, id: str, other: "Shelf") -> str:
        """Move an analysis here from another shelf, and return its id, which is new if the old one is in use."""
        self._make_folder()
        new_id = new_token() if id in self.ids() else id
        for path in sorted(other._folder.glob(f"{id}.*"), reverse=True):  # a crash's journal must arrive first
            path.rename(self._folder / f"{new_id}{path.suffix}")
        return new_id

    def remove(self, id: str) -> None:
        """Delete an analysis, with any journal that a crash left."""
        for path in self._folder.glob(f"{id}.*"):
            path.unlink(missing_ok=True)
        with suppress(OSError):  # unless it holds others
            self._folder.rmdir()


def delete_format_1_work(id: str) -> None:
    if _format_1_path(id).exists():
        _format_1_path(id).unlink()
