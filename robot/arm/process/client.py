"""The app's end of the control process."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from robot.arm.control import BusyError
from robot.arm.hardware.status import ArmStatus
from robot.arm.link import SETTLE_SECONDS, handed_over
from robot.arm.motion import DEFAULT_SPEED, Motion
from robot.arm.process import messages
from robot.arm.process.messages import Order, Report, Setup
from robot.arm.samples import SampleListener
from robot.arm.so101 import So101
from robot.arm.watchdog import PULSE_INTERVAL
from robot.phrase import Phrase
from robot.safety.guard import TASKS, Cause, Halt
from robot.world.desk import Desk, Joints
from robot.world.things import Thing

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import ArmCalibration, Connection

log = logging.getLogger(__name__)

# -P keeps the working directory off the path, where a folder called "robot" would be imported.
COMMAND = (sys.executable, "-P", "-m", "robot.arm.process.server")
START_TIMEOUT = 30.0  # s
SILENCE_TIMEOUT = 3.0  # s without a report while one is due
_POLL = 0.1  # s


class ProcessArm:
    """Implements `Body`. The process starts when the arm or the physics is first needed."""

    def __init__(self, things: Sequence[Thing], speed: float = DEFAULT_SPEED) -> None:
        self.kinematics, self.speed = So101(), speed
        self.status: ArmStatus | None = None
        self.on_change: Callable[[], None] = lambda: None
        self.on_samples: SampleListener | None = None
        self.may_batch_samples = False
        self.desk = Desk(tuple(things), self.kinematics.home, self.kinematics.home)
        self.halt: Halt | None = None
        self.report: Report | None = None  # the latest from the running process
        self._process: subprocess.Popen[bytes] | None = None
        self._connection: Connection | None = None
        self._orders_sent = 0
        self._last_latch_order = 0
        self._news = asyncio.Event()
        self._is_performing = False

    @property
    def is_simulated(self) -> bool:
        return self._connection is None

    @property
    def calibration(self) -> ArmCalibration | None:
        return None if self._connection is None else self._connection.calibration

    @property
    def pid(self) -> int | None:
        return None if self._process is None else self._process.pid

    @contextlib.asynccontextmanager
    async def engaged(self) -> AsyncIterator[None]:
        await self._start()
        self._send(messages.Engage(self.speed, wants_samples=self.on_samples is not None))
        # From the event loop, not from a thread: the pulse must stop when the Stop button stops working.
        pulse = asyncio.create_task(self._beat())
        try:
            yield
        finally:
            pulse.cancel()
            self._send(messages.Disengage())

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(PULSE_INTERVAL)
            self._send(messages.Pulse())

    async def perform(self, motion: Motion, should_brake: Callable[[Desk], bool]) -> bool:
        if self._is_performing:
            raise BusyError("the arm is already moving")
        self._is_performing = True
        try:
            self._send(messages.Play(motion, TASKS, self.may_batch_samples))
            async for report in self._reports():
                if not report.is_moving:
                    break
                if should_brake(report.desk):
                    self._send(messages.Brake())
        finally:
            self._is_performing = False
        return self.halt is None and self.desk.targets == motion.end

    async def steer(self, targets: Joints) -> None:
        self._send(messages.Steer(targets, TASKS))
        if await self._next_report() is None:
            await asyncio.sleep(0)  # whoever steers in a loop must not freeze the app

    async def look(self) -> Desk:
        began = None
        async for report in self._reports():
            began = began or report.made_at
            if report.is_at_rest or report.made_at - began > SETTLE_SECONDS:
                break
        return self.desk

    async def examine(self, thing_ids: Collection[str], is_called_off: Callable[[], bool]) -> Desk:
        return await self.look()

    def stop(self) -> None:
        self.halt = self.halt or Halt(Cause.STOP)
        self._send(messages.Stop())
        self._last_latch_order = self._orders_sent
        self.on_change()

    async def reset(self) -> None:
        was_lost = self.halt is not None and self.halt.cause is Cause.CONTROL_LOST
        if self.is_simulated or was_lost:
            self.halt = None
        self._send(messages.Reset())
        self._last_latch_order = self._orders_sent
        if was_lost:
            await self._start()
        elif not self.is_simulated:
            await self._next_report()  # only the servos can tell whether it may move again
        self.on_change()

    async def relocate(self, things: Sequence[Thing]) -> None:
        await self._start()
        if self._process is None:
            self.desk = self.desk.replacing(*things)
            self.on_change()
        self._send(messages.Relocate(tuple(things)))
        await self.look()

    async def set_desk(self, desk: Desk) -> None:
        if self._connection is None:
            await self._start_afresh(desk, None)
        else:
            self.desk = replace(self.desk, things=desk.things, held=None, unseen=())
            self._send(messages.LayOut(desk.things))
            await self._next_report()
            self.on_change()

    async def connect(self, connection: Connection) -> Phrase | None:
        await self._start_afresh(handed_over(self.desk, self.kinematics), connection)
        await self._start()
        if problem := Phrase("lost") if self.report is None else self.report.problem:
            await self.disconnect()
        return problem

    async def disconnect(self) -> None:
        await self._start_afresh(handed_over(self.desk, self.kinematics), None)

    async def set_torque(self, is_on: bool) -> Phrase | None:
        if self._connection is None:
            return Phrase("real.not_connected")
        self._send(messages.SetTorque(is_on))
        report = await self._next_report()
        return Phrase("lost") if report is None else report.problem

    async def _start_afresh(self, desk: Desk, connection: Connection | None) -> None:
        # All before the first wait, so that whatever comes next starts on the new desk.
        self.desk, self.halt, self.status, self._connection = desk, None, None, connection
        self.kinematics = So101(connection.calibration.limits) if connection else So101()
        self.on_change()
        await self.close()

    async def close(self) -> None:
        process, self._process, self.report = self._process, None, None
        self._news.set()
        if process is not None:
            await asyncio.to_thread(_end, process)

    async def _start(self) -> None:
        if self._process is None and (self.halt is None or self.halt.cause is not Cause.CONTROL_LOST):
            try:
                self._process = process = _spawn()
            except OSError:
                log.exception("The control process could not be started")
                self._lose(None)
                return
            loop = asyncio.get_running_loop()
            threading.Thread(target=self._read_reports, args=(process, loop), daemon=True).start()
            threading.Thread(target=_log_errors, args=(process.stderr,), daemon=True).start()
            self._orders_sent = self._last_latch_order = -1
            self._send(Setup(self.desk, self._connection))
            if self.halt is not None:
                self.stop()
        await self._next_report()

    async def _next_report(self) -> Report | None:
        return await anext(self._reports(), None)

    def _send(self, message: Setup | Order) -> None:
        if self._process is not None and self._process.stdin is not None:
            self._orders_sent += 1
            with contextlib.suppress(OSError):  # the reader will find it gone
                messages.send(self._process.stdin, message)

    async def _reports(self) -> AsyncIterator[Report]:
        """Reports that take in every order sent so far. They end if the process does."""
        process, wanted, seen, silence = self._process, self._orders_sent, None, 0.0
        while process is not None and process is self._process:
            if self.report is not None and self.report is not seen:
                seen, silence = self.report, 0.0
                if seen.orders_taken >= wanted:
                    yield seen
                continue
            self._news.clear()
            try:
                await asyncio.wait_for(self._news.wait(), _POLL)
            except TimeoutError:
                # Counted in waits, not by the clock, so that a frozen app does not blame control.
                silence += _POLL
                if silence > (START_TIMEOUT if self.report is None else SILENCE_TIMEOUT):
                    self._lose(process)

    def _read_reports(self, process: subprocess.Popen[bytes], loop: asyncio.AbstractEventLoop) -> None:
        assert process.stdout is not None
        with contextlib.suppress(RuntimeError), process.stdout:  # the loop may have closed first
            for report in messages.receive(process.stdout):
                loop.call_soon_threadsafe(self._take_report, process, report)
            _end(process)
            loop.call_soon_threadsafe(self._lose, process)

    def _take_report(self, process: subprocess.Popen[bytes], report: Report) -> None:
        if process is self._process:
            self.report, self.desk, self.status = report, report.desk, report.status
            if report.orders_taken >= self._last_latch_order:
                self.halt = report.halt
            self._news.set()
            if report.samples and self.on_samples is not None:
                self.on_samples(report.samples)
            self.on_change()

    def _lose(self, process: subprocess.Popen[bytes] | None) -> None:
        if process is self._process:
            if process is not None:
                log.error("The control process was lost (exit status %s)", process.poll())
                process.kill()
            self._process, self.report, self.halt = None, None, Halt(Cause.CONTROL_LOST)
            self.status = self.status and self.status.gone_silent()
            self._news.set()
            self.on_change()


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Out of the terminal's reach: Ctrl+C and Ctrl+Z must find control still there to halt the arm.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    """Closing its input tells the process to halt the arm and leave."""
    assert process.stdin is not None
    with contextlib.suppress(OSError):
        process.stdin.close()
    try:
        process.wait(SILENCE_TIMEOUT)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _log_errors(pipe: IO[bytes]) -> None:
    with pipe:
        for line in pipe:
            log.warning("Control: %s", line.decode(errors="replace").rstrip())
