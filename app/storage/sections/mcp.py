"""MCP over HTTP, and what the look tool may show."""

from __future__ import annotations

from pydantic import Field

from app.storage.sections.section import Section


class McpSettings(Section):
    enabled: bool = Field(
        default=False, description="Serve MCP over HTTP to this computer. `deskhand mcp` works without it."
    )
    port: int = Field(default=8766, ge=0, le=65535, description="The port for that. 0 takes any free one.")
    share_camera: bool = Field(
        default=False, description="Let the look tool send the desk webcam's picture in place of a drawing."
    )
