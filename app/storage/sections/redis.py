"""Commands from Redis Streams."""

from __future__ import annotations

import re
from typing import Annotated
from urllib.parse import parse_qs, urlsplit

from pydantic import AfterValidator, Field

from app.storage.sections.section import BadValueError, Section, one_of, quoted

PASSWORD_VARIABLE = "DESKHAND_REDIS_PASSWORD"
LONGEST_LIFETIME = 86_400  # s; far less than the ledger remembers an id for

_OPTIONS = {"redis": {"db"}, "unix": {"db"}, "rediss": {"db", "ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}}


def _check_url(url: str) -> str:
    """No message quotes it, since it may hold a password."""
    try:
        parts = urlsplit(url)
        has_server = parts.path if parts.scheme == "unix" else parts.hostname and parts.port != 0
    except ValueError:
        has_server = False
    if not has_server or parts.scheme not in _OPTIONS:
        raise BadValueError("redis_address")
    options = parse_qs(parts.query)
    if parts.password is not None or "password" in options:
        raise BadValueError("redis_password", variable=PASSWORD_VARIABLE)
    if not options.keys() <= _OPTIONS[parts.scheme]:
        raise BadValueError("redis_options", choices=one_of(*sorted(_OPTIONS[parts.scheme])))
    databases = [*options.get("db", ()), *([] if parts.scheme == "unix" else [parts.path.strip("/") or "0"])]
    if not all(map(str.isdecimal, databases)):
        raise BadValueError("redis_database")
    return url


def _check_desk(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,64}", name):
        raise BadValueError("redis_desk", value=quoted(name))
    return name


class RedisSettings(Section):
    enabled: bool = Field(default=False, description="Take commands from a Redis stream.")
    url: Annotated[str, AfterValidator(_check_url)] = Field(
        default="redis://127.0.0.1:6379/0", description="The server's address, without the password."
    )
    desk: Annotated[str, AfterValidator(_check_desk)] = Field(
        default="desk", description="This desk's name. Each Deskhand on one server needs its own."
    )
    lifetime: int = Field(
        default=60,
        ge=1,
        le=LONGEST_LIFETIME,
        description="Seconds after which a command that has not moved the arm never will.",
    )
    results_kept: int = Field(
        default=10_000, ge=100, le=1_000_000, description="About how many results the reply stream keeps."
    )
