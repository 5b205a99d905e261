import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    """An interruption leaves the previous file whole. A link is written through.

    Only the owner may read a private file. Any other keeps its mode and, where that is allowed, its group.
    """
    path = Path(os.path.realpath(path))
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".floorcast-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if not private and path.exists():
            if (group := path.stat().st_gid) != draft.stat().st_gid:
                with suppress(PermissionError):
                    os.chown(draft, -1, group)
            shutil.copymode(path, draft)
        draft.replace(path)
