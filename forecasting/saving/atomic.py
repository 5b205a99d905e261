import os
import tempfile
from pathlib import Path


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    """An interruption leaves the previous file whole. Only the owner may read a private file."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".floorcast-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(0o600 if private else path.stat().st_mode if path.exists() else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
