"""The shapes that the DogTag routes share."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from app.gateways.http.errors import refusal
from app.gateways.http.shapes import Body
from scheduler.conditions import Hours


def _only_null(value: object) -> object:
    if value is not None:
        raise ValueError("Deskhand has no such setting. Leave it out")
    return value


Absent = Annotated[
    None, BeforeValidator(_only_null), Field(description="It has no meaning in Deskhand, and is always null.")
]
TimeOfDay = Annotated[
    str, Field(pattern=r"^(([01][0-9]|2[0-3]):[0-5][0-9])?$", description="HH:MM. Both ends empty for none.")
]


class Success(BaseModel):
    success: bool = True


class Done(Success):
    message: str


class Switch(Body):
    enabled: bool


class Switched(Done):
    enabled: bool


def ends_of(hours: Hours | None) -> tuple[str, str]:
    return ("", "") if hours is None else (f"{hours.start:%H:%M}", f"{hours.end:%H:%M}")


def changed_span(span: str, start: str | None, end: str | None, field: str) -> str:
    """A span as the settings write it, with whichever ends are given."""
    if start is None and end is None:
        return span
    old_start, old_end = ends_of(Hours.read(span))
    start, end = old_start if start is None else start, old_end if end is None else end
    if bool(start) != bool(end):
        missing = f"{field}_end" if start else f"{field}_start"
        raise refusal(409, missing, "it is empty, and the other end is not. Give both or neither.")
    return start and f"{start}-{end}"
