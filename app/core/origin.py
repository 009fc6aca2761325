"""Who a command comes from, and what follows from that."""

from __future__ import annotations

from enum import StrEnum

from robot.phrase import Phrase


class Origin(StrEnum):
    PERSON = "person"  # typing at this machine; nobody else can approve a step
    VOICE = "voice"  # at this machine too, but a microphone also hears a radio
    COMMAND_LINE = "command_line"
    INBOX = "inbox"
    HTTP = "http"
    MCP = "mcp"
    REDIS = "redis"
    ROS = "ros"
    OPENCLAW = "openclaw"

    @property
    def is_remote(self) -> bool:
        """Whether it may speak while nobody watches the arm."""
        return self not in (Origin.PERSON, Origin.VOICE)

    @property
    def phrase(self) -> Phrase:
        return Phrase(f"origin.{self}")
