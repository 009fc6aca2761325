"""What a task needs of a policy, wherever that runs."""

from __future__ import annotations

from typing import Protocol

from robot.phrase import Phrase
from robot.policies.chunks import Chunk
from robot.world.desk import Desk


class Source(Protocol):
    """It serves one run. `start` and `predict` end in bounded time, or raise PolicyError."""

    @property
    def name(self) -> str: ...

    @property
    def seconds(self) -> float:
        """For how long it may drive the arm."""

    @property
    def is_waited_for(self) -> bool:
        """Whether the world stands still while it thinks, as on virtual time."""

    async def start(self) -> tuple[Phrase, ...]:
        """Load it, and check it against the arm and the cameras. Returns what could not be checked."""

    async def predict(self, desk: Desk) -> Chunk:
        """What to do from this observation on."""

    def check_alive(self) -> None:
        """Raises PolicyError once it has died, even with no question open."""

    async def wait_a_moment(self) -> None:
        """In real time, whatever the arm's clock does."""

    async def aclose(self) -> None: ...
