"""API keys, kept in the system's keyring with the server that each is meant for.

Every function here may block, even on a password prompt: call them off the event loop.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from app.storage.paths import HOME_VARIABLE, data_folder
from robot.phrase import Phrase

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

KEY_VARIABLE = "OPENAI_API_KEY"
ADDRESS_VARIABLE = "OPENAI_BASE_URL"

_USUAL_PORTS = {"http": ":80", "https": ":443"}


class SecretsError(Exception):
    """The keyring cannot be used. The message is English; `reason` says the same in any language."""

    def __init__(self) -> None:
        super().__init__(
            "This machine has no keyring that Deskhand can use, or it is locked. Unlock it, or set "
            f"{KEY_VARIABLE} to the key and {ADDRESS_VARIABLE} to the server's address."
        )
        self.reason = Phrase("model.error.no_keyring", key=KEY_VARIABLE, address=ADDRESS_VARIABLE)


class Key(str):
    """A key that knows its server, so that editing a profile's address cannot send it elsewhere."""

    origin: str | None

    def __new__(cls, secret: str, base_url: str | None = None) -> Self:
        key = super().__new__(cls, secret.strip())
        key.origin = origin_of(base_url) if base_url else None
        return key

    def __repr__(self) -> str:
        return f"<key for {self.origin}>"

    def may_go_to(self, base_url: str) -> bool:
        return self.origin in (None, origin_of(base_url))


def origin_of(url: str) -> str:
    """The scheme, host and port: all that decides who receives a request."""
    try:
        parts = urlsplit(url.strip().lower())
    except ValueError:
        return url
    return f"{parts.scheme}://{parts.netloc.removesuffix(_USUAL_PORTS.get(parts.scheme, ''))}"


def load_key(profile_name: str) -> Key | None:
    with _keyring() as ring:
        entry = ring.get_password(_service(), profile_name)
        return Key(**json.loads(entry)) if entry else None


def save_key(profile_name: str, key: str, base_url: str | None = None) -> None:
    """Give the profile's address as `base_url`. Without it, the key belongs to the first server it meets."""
    with _keyring() as ring:
        ring.set_password(
            _service(), profile_name, json.dumps({"secret": key, "base_url": _server(key, base_url)})
        )


def delete_key(profile_name: str) -> None:
    """Does nothing if no key is saved."""
    with _keyring() as ring:
        if ring.get_password(_service(), profile_name) is not None:
            ring.delete_password(_service(), profile_name)


def _server(key: str, base_url: str | None) -> str | None:
    """A key that is moved to another profile keeps its server."""
    return (key.origin if isinstance(key, Key) else None) or base_url


def _service() -> str:
    """A separate DESKHAND_HOME has separate keys."""
    return f"deskhand ({data_folder()})" if os.environ.get(HOME_VARIABLE) else "deskhand"


@contextmanager
def _keyring() -> Iterator[KeyringBackend]:
    import keyring  # slow

    try:
        yield keyring.get_keyring()
    except Exception:  # each system's back end has errors of its own, and they may quote the key
        raise SecretsError from None
