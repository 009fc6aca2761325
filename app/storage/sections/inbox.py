"""Commands from a file."""

from __future__ import annotations

from pydantic import Field

from app.storage.sections.section import Section


class InboxSettings(Section):
    enabled: bool = Field(default=False, description="Take commands that are appended to a JSON Lines file.")
    path: str = Field(default="", description="That file. Empty for inbox.jsonl in the data folder.")
