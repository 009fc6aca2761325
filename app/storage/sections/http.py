"""The HTTP API."""

from __future__ import annotations

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from app.storage.sections.section import BadValueError, Section


def _check_webhook(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if url and not (is_sound and url.isprintable() and " " not in url):
        raise BadValueError("web_address")
    if url and "@" in parts.netloc:
        raise BadValueError("web_password")
    return url


class HttpSettings(Section):
    enabled: bool = Field(default=False, description="Turn it on.")
    host: str = Field(
        default="127.0.0.1",
        min_length=1,
        description="Where to listen. Any other address lets other computers in, without encryption.",
    )
    port: int = Field(default=8001, ge=0, le=65535, description="The port. 0 for any that is free.")
    host_names: list[str] = Field(
        default_factory=list, description="Names, beside localhost, by which clients may call this computer."
    )
    requests_per_minute: int = Field(
        default=6000, ge=1, le=1_000_000, description="From all clients together. Stop is never limited."
    )
    webhook: Annotated[str, AfterValidator(_check_webhook)] = Field(
        default="", description="An address that is sent every message, outcome and notice. Empty for none."
    )
