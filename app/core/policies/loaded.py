"""A registered policy for the length of one run: its process, its cameras and its units."""

from __future__ import annotations

from app.core.cameras import Cameras
from app.core.clock import SystemClock
from app.core.policies.process import PolicyProcess
from app.core.policies.registration import Registration
from app.core.policies.sight import Sight
from robot.arm.hardware.units import Units
from robot.arm.link import Body
from robot.phrase import Phrase
from robot.policies.chunks import Chunk
from robot.policies.fit import Facts, doubts
from robot.world.desk import Desk

_MOMENT = 0.02  # s


class Loaded:
    """Implements `Source`."""

    def __init__(self, policy: Registration, body: Body, cameras: Cameras, *, is_waited_for: bool) -> None:
        self.policy, self.is_waited_for = policy, is_waited_for
        self.name, self.seconds = policy.name, policy.seconds
        self._body, self._sight = body, Sight(body, cameras)
        self._process: PolicyProcess | None = None
        self._facts: Facts | None = None

    async def start(self) -> tuple[Phrase, ...]:
        """Checked afresh at each run, since training may have written over the checkpoint."""
        self.policy = self.policy.located()
        self._process = PolicyProcess(self.policy)
        self._facts = facts = await self._process.load()
        self.policy = self.policy.settled(facts)
        return doubts(facts)

    async def predict(self, desk: Desk) -> Chunk:
        policy, facts = self.policy, self._facts
        assert self._process and facts and policy.units and policy.fps, "it has not been started"
        units = Units(policy.units, self._body.calibration)
        pictures = await self._sight.pictures(policy, facts)
        actions = await self._process.predict(units.to_lerobot(desk.joints), pictures)
        steps = min(max(facts.steps or len(actions), 1), len(actions))
        return Chunk(units.to_radians(actions), policy.fps, steps)

    def check_alive(self) -> None:
        if self._process is not None:
            self._process.check_alive()

    async def wait_a_moment(self) -> None:
        await SystemClock().sleep(_MOMENT)

    async def aclose(self) -> None:
        self._sight.close()
        if self._process is not None:
            await self._process.close()
