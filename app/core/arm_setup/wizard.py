"""The arm wizard's steps. A front end shows its fields, and calls its methods. It never drives a motor."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from enum import StrEnum, auto
from functools import wraps
from pathlib import Path
from typing import Concatenate

from app.core.arm_setup.calibration_round import CalibrationRound, Overwrite, save, undo
from app.core.arm_setup.examination import Examination, examine
from app.core.arm_setup.line import Arguments, Line, Reading, read_arm
from app.core.arm_setup.numbering_round import NumberingRound
from app.core.arm_setup.offers import by_joint
from app.core.arm_setup.ports import PortPicker
from app.core.companion import Companion
from app.storage.arm_calibrations import ArmCalibrations
from app.storage.database import StorageError
from robot.arm.feetech.errors import BusError, LinkError, PortError
from robot.arm.hardware.calibrating import Calibrating
from robot.arm.hardware.calibration import SERVO_IDS, ArmCalibration, Connection
from robot.arm.hardware.findings import joint_phrase
from robot.arm.hardware.lerobot_files import Role
from robot.arm.hardware.plausibility import out_of_reach
from robot.phrase import Phrase
from robot.world.desk import Joints

_BETWEEN_READINGS, _BETWEEN_LISTINGS = 0.05, 0.4  # s


class Step(StrEnum):
    PORT = auto()
    CHECK = auto()
    NUMBER = auto()
    CHOOSE = auto()
    CALIBRATE = auto()
    READY = auto()
    DONE = auto()  # `connection` is set, and the wizard has let go of the port


def _action(
    method: Callable[Concatenate[ArmWizard, Arguments], Awaitable[None]],
) -> Callable[Concatenate[ArmWizard, Arguments], Coroutine[object, object, None]]:
    """It waits for its turn, and is dropped if the user's step has gone by then, as with a pulled cable."""

    @wraps(method)
    async def act(wizard: ArmWizard, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        seen = wizard.step
        async with wizard._guarded():
            if wizard.step is seen:
                wizard.problems, wizard.news, wizard.is_busy = [], [], True
                wizard.on_change()
                await method(wizard, *args, **kwargs)
                await wizard._read()

    return act


class ArmWizard:
    """For one visit. Calls take turns, and none raises for what an arm, a cable or a file can do."""

    def __init__(self, companion: Companion, role: Role, last_port: str) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.role, self.step, self.is_busy = role, Step.PORT, False
        self.problems: list[Phrase] = []
        self.news: list[Phrase] = []
        self.reading = Reading()
        self.examination: Examination | None = None
        self.numbering: NumberingRound | None = None
        self.round: CalibrationRound | None = None
        self.connection: Connection | None = None  # from READY on
        self._companion, self._line, self._turn = companion, Line(), asyncio.Lock()
        self._kept = ArmCalibrations(companion.database)
        self._overwrite: Overwrite | None = None  # still to be undone
        self.ports = PortPicker(self._line, last_port, self._followers_port)

    @property
    def angles(self) -> Joints | None:
        """The real arm's, where they can be told."""
        if self.round is not None:
            return self.round.sample.angles
        if self.connection is None or self.reading.silent:
            return None
        return self.connection.calibration.angles([self.reading.ticks[each] for each in SERVO_IDS])

    @property
    def doubts(self) -> tuple[Phrase, ...]:
        """Where to look closely when comparing the arm with the model."""
        if self.round is not None:
            return by_joint(self.round.sample.doubts)
        if self.connection is None or (angles := self.angles) is None:
            return ()
        return by_joint(out_of_reach(self.connection.calibration, angles))

    @property
    def silence(self) -> Phrase | None:
        """Of servos that passed the check. It ends by itself when they answer again."""
        is_passed = self.examination is not None and self.examination.is_passed
        if is_passed and self.reading.silent:
            return Phrase("arm_setup.silent", joints=tuple(map(joint_phrase, self.reading.silent)))
        return None

    @property
    def can_go_on(self) -> bool:
        examination = self.examination
        if self.step is Step.PORT:
            return bool(self.ports.port) and self.ports.objection is None
        if self.step is Step.NUMBER:
            return True
        if examination is None or not examination.is_passed or self.silence:
            return False
        return self.step is not Step.CHOOSE or not examination.choice or bool(examination.choice.calibration)

    async def run(self) -> None:
        """Keeps the fields live until it is cancelled, and then closes."""
        try:
            while True:
                await self.refresh()
                is_listing = self.step is Step.PORT
                await self._companion.clock.sleep(_BETWEEN_LISTINGS if is_listing else _BETWEEN_READINGS)
        finally:
            await self.close()

    async def refresh(self) -> None:
        async with self._guarded():
            if self.step is Step.PORT:
                await self.ports.refresh()
            elif self.round is not None:
                await self.round.refresh()
            await self._read()

    @_action
    async def go_on(self) -> None:
        """Do what the step is for."""
        if not self.can_go_on:
            return
        match self.step:
            case Step.NUMBER if self.numbering and self.numbering.current:
                await self.numbering.assign()
            case Step.PORT | Step.NUMBER:
                await self._check()
            case Step.CHECK if self.examination and not self.examination.usable:
                self.step = Step.CHOOSE
            case Step.CHECK | Step.CHOOSE if self.examination:
                await self._use_choice(self.examination)
            case Step.CALIBRATE if self.round:
                await self._advance(self.round)
            case Step.READY if self.connection:
                await self._finish(self.connection)

    @_action
    async def go_back(self) -> None:
        match self.step:
            case Step.CALIBRATE if self.round and self.round.stage is not self.round.stages[0]:
                await self.round.back()
            case Step.CALIBRATE:
                await self._abandon()
            case Step.CHOOSE | Step.READY | Step.NUMBER:
                await self._check()
            case Step.CHECK:
                await self._leave_arm(Step.PORT)

    @_action
    async def toggle_search(self) -> None:
        await (self.ports.end_search() if self.ports.is_searching else self.ports.search())

    @_action
    async def check_again(self) -> None:
        await self._check()

    @_action
    async def begin_numbering(self) -> None:
        await self._leave_arm(Step.NUMBER)
        self.numbering = NumberingRound(self._line, self.ports.port)

    @_action
    async def skip_servo(self) -> None:
        if self.numbering is not None:
            self.numbering.skip()

    @_action
    async def choose_again(self) -> None:
        """To the choice of calibration, undoing one that is under way."""
        await self._abandon()

    @_action
    async def add_file(self, path: Path) -> None:
        if self.step is Step.CHOOSE and self.examination is not None:
            await self.examination.add_file(self._line, path)

    async def close(self) -> None:
        """Undo an unfinished calibration, and free the ports."""
        async with self._guarded():
            if self.step is not Step.DONE:
                await self._abandon()
                await self.ports.end_search()
                await self._leave_arm(Step.PORT)

    async def _check(self) -> None:
        await self.ports.end_search()
        self.ports.choose(self.ports.port)
        await self._leave_arm(Step.CHECK)
        self.on_change()
        if self._overwrite is not None:
            await self._undo()
        self.examination = await examine(self._line, self.ports.port, self.role, self._kept)

    async def _use_choice(self, examination: Examination) -> None:
        if calibration := examination.usable:
            self._get_ready(calibration)
        elif examination.stored is not None:
            given = examination.choice.calibration if examination.choice else None
            procedure = await self._line.on_bus(self.ports.port, Calibrating, given)
            self.step, self.round = (
                Step.CALIBRATE,
                CalibrationRound(self._line, procedure, examination.stored),
            )

    async def _advance(self, round_: CalibrationRound) -> None:
        if refusal := await round_.advance():
            self.problems.append(refusal)
        elif calibration := round_.result:
            self.round = self._overwrite = None
            self.news, self.problems = await self._line.call(
                save, calibration, self.role, round_.name, self._kept
            )
            await self._check()
            if self.examination is not None and self.examination.diagnosis.is_sound:
                self._get_ready(calibration)

    def _get_ready(self, calibration: ArmCalibration) -> None:
        self.step, self.connection = Step.READY, Connection(self.ports.port, calibration)

    async def _finish(self, connection: Connection) -> None:
        if self.examination and self.examination.choice and self.examination.choice.path:
            await self._line.call(self._kept.keep, connection.calibration)  # only a file has drive_mode
        await self._line.release()
        if self.role is Role.FOLLOWER and (refusal := await self._companion.real_arm.connect(connection)):
            self.problems.append(refusal)
        else:
            self.step, self.examination = Step.DONE, None

    async def _abandon(self) -> None:
        round_, self.round, self.connection = self.round, None, None
        if self.examination is not None:
            self.step = Step.CHOOSE
        if round_ is None:
            return
        await round_.cancel()
        self._overwrite = round_.overwrite
        if self._overwrite is None:
            self.news.append(Phrase("arm_setup.undo.unchanged"))
        elif not await self._undo():
            self.ports.suggest_again()
            await self._leave_arm(Step.PORT)  # what was read of its calibration no longer holds

    async def _undo(self) -> bool:
        if self._overwrite and (failure := await undo(self._line, self.ports.port, self._overwrite)):
            self.problems.append(failure)
            return False
        self._overwrite = None
        self.news.append(Phrase("arm_setup.undo.restored"))
        return True

    async def _leave_arm(self, step: Step) -> None:
        self.step, self.reading, self.examination, self.numbering = step, Reading(), None, None
        self.connection = None
        await self._line.release()

    async def _read(self) -> None:
        if self.examination is not None and (servos := self.examination.diagnosis.servos):
            self.reading = await self._line.on_bus(self.ports.port, read_arm, [each.id for each in servos])

    def _followers_port(self) -> str | None:
        status = self._companion.real_arm.status
        return status.port if status else None

    @asynccontextmanager
    async def _guarded(self) -> AsyncIterator[None]:
        async with self._turn:
            try:
                yield
            except (LinkError, PortError) as error:
                await self._lose_link(error)
            except BusError as error:
                self.problems.append(error.reason)
            except StorageError as error:
                self.problems.append(Phrase("arm_setup.storage", cause=error))
            finally:
                self.is_busy = False
                self.on_change()

    async def _lose_link(self, error: BusError) -> None:
        self.problems.append(error.reason)
        if self.step is Step.NUMBER:
            return  # cables come and go there, and each try opens the port afresh
        await self._abandon()
        self.ports.suggest_again()
        await self._leave_arm(Step.PORT)
