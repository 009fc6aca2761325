"""A command as another program writes it, in JSON. These fields are a promise."""

from __future__ import annotations

from pydantic import AliasChoices, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from app.core.bus.envelope import Envelope
from app.core.origin import Origin

LONGEST_TEXT = 4000  # characters
LONGEST_NAME = 128


class Incoming(BaseModel):
    """A command in words."""

    # An unknown field is an error: with "plan_only" misspelt and ignored, the arm would move.
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True
    )

    text: str = Field(
        min_length=1,
        max_length=LONGEST_TEXT,
        validation_alias=AliasChoices("text", "command"),
        description="What to do or to answer, in English or Chinese.",
    )
    id: str | None = Field(
        default=None,
        min_length=1,
        max_length=LONGEST_NAME,
        description="The sender's name for this command. A second command with it is not run.",
    )
    expires: AwareDatetime | None = Field(
        default=None,
        description="ISO 8601 with a time zone, or Unix time. If the arm has not moved by then, it will not.",
    )
    plan_only: bool = Field(default=False, description="Plan and rehearse, but move nothing.")
    client: str = Field(
        default="",
        max_length=LONGEST_NAME,
        description="Each client has a conversation of its own, whose commands run in order.",
    )

    def envelope(self, origin: Origin) -> Envelope:
        return Envelope(self.text, origin, self.client, self.id, self.expires, self.plan_only)


def fault_in(error: ValidationError) -> str:
    """What is wrong, in one line that names each field. In English, as it is for programmers."""
    return "; ".join(
        f"{str(fault['loc'][-1])[:LONGEST_NAME]}: {fault['msg']}" if fault["loc"] else fault["msg"]
        for fault in error.errors()[:3]
    )
