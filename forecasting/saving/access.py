"""The keys that saved work hangs on. The web server needs them at once, so nothing heavy is imported here."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import TypeGuard

from platformdirs import user_data_path

from forecasting.saving.atomic import write_atomically

OWNER = "owner"  # the key of whoever starts the server; it is no token, so no cookie can hold it


def data_folder() -> Path:
    return Path(os.environ.get("FLOORCAST_HOME") or user_data_path("floorcast"))


def new_token() -> str:
    """Make a key or an id of 128 random bits."""
    return secrets.token_hex(16)


def is_token(text: object) -> TypeGuard[str]:
    return isinstance(text, str) and bool(re.fullmatch("[0-9a-f]{32}", text))


def owner_secret(create: bool = False) -> str | None:
    """Return what the owner's browsers prove themselves with. Only the owner's account can read it."""
    path = data_folder() / "owner"
    with suppress(OSError, UnicodeDecodeError):
        if is_token(secret := path.read_text("ascii")):
            return secret
    if not create:
        return None
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(path, new_token().encode(), private=True)
    return owner_secret()
