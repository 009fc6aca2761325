"""Works out what a server's refusal means: another way to ask, or something to tell the user."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from app.providers.presets import Quirks
from robot.language.modelled.model import Format
from robot.phrase import Phrase

LONGEST_DETAIL = 200  # characters of the server's own words that are shown

_OTHER_LIMIT_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_UNKNOWN_MODEL = (
    r"model_not_found|(unknown|invalid|no such) model|no models? loaded"
    r"|\bmodel\b.{0,100}(not found|not exist)|not_found.{0,40}\bmodel\b"
)
_TOO_LONG = r"context.{0,20}(length|size|window)|prompt is too long"
_ABOUT_FORMAT = r"response_format|json_schema|json_object|grammar|guided"


@dataclass
class Rejection(Exception):
    """The server answered with an error. `body` no longer holds the key."""

    status: int
    body: str
    message: str

    def mentions(self, pattern: str) -> bool:
        return re.search(pattern, self.body, re.IGNORECASE) is not None

    @property
    def is_about_the_request(self) -> bool:
        if self.mentions(_UNKNOWN_MODEL) or self.mentions(_TOO_LONG):
            return False
        return self.status in (400, 422) or (self.status in (500, 501) and self.mentions(_ABOUT_FORMAT))


def adapted(quirks: Quirks, rejection: Rejection, *, may_fall_back: bool) -> Quirks | None:
    """Another way to ask that may be accepted."""
    if not rejection.is_about_the_request:
        return None
    if rejection.mentions(quirks.token_limit_field):
        return replace(quirks, token_limit_field=_OTHER_LIMIT_FIELD[quirks.token_limit_field])
    if quirks.takes_temperature and rejection.mentions("temperature"):
        return replace(quirks, takes_temperature=False)
    if may_fall_back and quirks.formats[0] is not Format.TEXT:
        return replace(quirks, formats=quirks.formats[1:])  # servers word this refusal in too many ways
    return None


def explain(rejection: Rejection, server: str, model: str, *, is_strict: bool) -> Phrase:
    detail = " ".join(rejection.message.split())[:LONGEST_DETAIL].rstrip(".") or "-"
    cause = _cause(rejection, is_strict)
    # A server that turns a key down often quotes a part of it.
    values = {} if cause == "unauthorised" else {"detail": detail}
    return Phrase(f"model.error.{cause}", server=server, model=model, status=rejection.status, **values)


def _cause(rejection: Rejection, is_strict: bool) -> str:
    status = rejection.status
    if status in (401, 403):
        return "unauthorised"
    if status == 402 or rejection.mentions("insufficient_quota"):
        return "no_credit"
    if status == 429:
        return "rate_limited"
    if status < 500 and rejection.mentions(_UNKNOWN_MODEL):
        return "unknown_model"
    if status == 413 or rejection.mentions(_TOO_LONG):
        return "too_long"
    if status < 400 or status in (404, 405):
        return "wrong_address"
    if is_strict and rejection.is_about_the_request and rejection.mentions(_ABOUT_FORMAT):
        return "strict_format"
    return "server" if status >= 500 else "rejected"
