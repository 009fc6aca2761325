"""Commands from ROS 2."""

from __future__ import annotations

from pydantic import Field

from app.storage.sections.section import Section


class RosSettings(Section):
    enabled: bool = Field(default=False, description="Turn it on.")
