"""The wizard's one way to a port: a thread of its own, since any serial call may wait."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar

from robot.arm.feetech import table
from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.calibration import SERVO_IDS
from robot.arm.hardware.status import Torque

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Line:
    """Calls run in the order in which they were made. One that has begun finishes, even if cancelled."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="arm-setup")
        self._bus: ServoBus | None = None

    async def call(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        return await asyncio.wrap_future(self._thread.submit(work, *args, **kwargs))

    async def on_bus(
        self,
        port: str,
        work: Callable[Concatenate[ServoBus, Arguments], Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """The port stays open until `release`, which must come before another is used. Raises BusError."""
        return await self.call(lambda: work(self._opened(port), *args, **kwargs))

    async def release(self) -> None:
        await self.call(self._close)

    def _opened(self, port: str) -> ServoBus:
        self._bus = self._bus or open_bus(port)
        return self._bus

    def _close(self) -> None:
        bus, self._bus = self._bus, None
        if bus is not None:
            bus.close()


@dataclass(frozen=True)
class Reading:
    """What the servos have just said, by id. One that did not answer is left out."""

    ticks: dict[int, int] = field(default_factory=dict)
    has_torque: dict[int, bool] = field(default_factory=dict)

    @property
    def silent(self) -> tuple[int, ...]:
        return tuple(servo_id for servo_id in SERVO_IDS if servo_id not in self.ticks)

    @property
    def torque(self) -> Torque:
        return Torque.UNKNOWN if self.silent else Torque.of(self.has_torque.values())


def read_arm(bus: ServoBus, servo_ids: Iterable[int]) -> Reading:
    answers = bus.sync_read(servo_ids, (table.TORQUE_ENABLE, table.POSITION))
    return Reading(
        {servo_id: answer[table.POSITION] for servo_id, answer in answers.items()},
        {servo_id: bool(answer[table.TORQUE_ENABLE]) for servo_id, answer in answers.items()},
    )
