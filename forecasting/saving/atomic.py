import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    """Write a file so that an interruption leaves the previous one whole. A link is written through.

    Only the owner may read a private file. Any other keeps its mode and, where that is allowed, its group.
    """
    path = Path(os.path.realpath(path))
    replaces = path.exists()
    draft = path.with_name(f".floorcast-{secrets.token_hex(8)}")  # on Windows it takes its folder's permissions
    try:
        draft.touch(0o600 if private or replaces else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if replaces and not private:
            if (group := path.stat().st_gid) != draft.stat().st_gid:
                with suppress(PermissionError):
                    os.chown(draft, -1, group)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
