"""Recording the arm's runs."""

from __future__ import annotations

from pydantic import Field

from app.storage.sections.section import Section

MEGABYTE = 1_000_000


class EpisodeSettings(Section):
    record: bool = Field(default=True, description="Keep each run of the arm as an episode.")
    quota_mb: int = Field(
        default=2000,
        ge=10,
        le=1_000_000,
        description="Megabytes for episodes. Beyond them, the oldest that have no star are deleted.",
    )
    video: bool = Field(default=False, description="With a real arm, also keep what its webcams see.")

    @property
    def quota(self) -> int:
        """In bytes."""
        return self.quota_mb * MEGABYTE
