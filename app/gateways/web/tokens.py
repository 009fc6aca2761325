"""The bearer token, in a file that only the user can read."""

from __future__ import annotations

import os
import re
import secrets
import threading
from pathlib import Path

from app.storage.files import write_atomically
from app.storage.paths import data_folder

_SOUND = re.compile(rb"[A-Za-z0-9._~+/=-]{32,512}")
_making = threading.RLock()  # two servers may start at once


def token_path() -> Path:
    return data_folder() / "token"


def read_or_make_token() -> str:
    """One that is missing, too short or was open to other users is replaced. Raises OSError."""
    with _making:
        try:
            with token_path().open("rb") as file:
                is_private = os.name == "nt" or not os.fstat(file.fileno()).st_mode & 0o077
                token = file.read(1024).strip()
        except FileNotFoundError:
            return renew_token()
        return token.decode() if is_private and _SOUND.fullmatch(token) else renew_token()


def renew_token() -> str:
    """Running servers refuse the old one from their next request. Raises OSError."""
    token, path = secrets.token_urlsafe(32), token_path()
    with _making:
        if path.exists():
            path.chmod(0o600)  # the new file inherits this; a first one is private anyway
        write_atomically(path, f"{token}\n".encode())
    return token
