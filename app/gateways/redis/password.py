"""Redis's password. Each function may block on the keyring, and raises SecretsError."""

from __future__ import annotations

from app.storage.secrets import delete_key, load_key, save_key


def load_password(url: str) -> str | None:
    key = load_key(_name(url))
    return None if key is None else str(key)


def save_password(url: str, password: str) -> None:
    """An empty one forgets it."""
    if password:
        save_key(_name(url), password, url)
    else:
        delete_key(_name(url))


def _name(url: str) -> str:
    """It is filed under its address, so that editing the address cannot send it elsewhere."""
    return f"Redis at {url}"
