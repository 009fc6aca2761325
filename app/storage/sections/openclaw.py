"""Working with OpenClaw."""

from __future__ import annotations

from pydantic import Field

from app.storage.sections.section import Section


class OpenClawSettings(Section):
    enabled: bool = Field(default=False, description="Work with OpenClaw. While off, nothing of it is run.")
    program: str = Field(
        default="", description="The openclaw program. Empty for Deskhand's own, or else the one on the PATH."
    )
    node_folder: str = Field(
        default="", description="The folder that holds node and npm. Empty for those on the PATH."
    )
    folder: str = Field(
        default="", description="OpenClaw's state folder, such as ~/.openclaw. Empty for Deskhand's own."
    )
    task_minutes: int = Field(
        default=10, ge=1, le=240, description="A delegated task is ended after this long, from 1 to 240."
    )
