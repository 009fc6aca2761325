"""Runs the checks. Only what the user has set up is opened or called; the rest is at most listed."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING

from app.cameras.devices import Devices
from app.cameras.identity import SIMULATED, VIDEO, title_of
from app.cameras.source import CameraError, FrameSource
from app.cameras.video import VideoSource
from app.cameras.webcam import WebcamSource
from app.core.clock import SystemClock
from app.core.watching.viewpoints import BlindError, ScreenView
from app.doctor import graphics, microphone, serial_port
from app.doctor.apart import apart
from app.doctor.findings import Check, Finding, Report, Status, fault, found
from app.doctor.storage import check_storage
from app.providers.client import ChatClient, try_client
from app.providers.profiles import chat_model, vision_model
from app.storage.settings import Settings
from robot.phrase import Phrase
from vision.frames import Frame

if TYPE_CHECKING:
    from app.core.companion import Companion

# Each starts processes. Together they would crowd the app's loop off a small machine's cores.
_HEAVY = (Check.GL, Check.CAMERA, Check.MICROPHONE)

log = logging.getLogger(__name__)


class Checkup:
    def __init__(self, settings: Settings, app: Companion | None = None, *, is_passive: bool = False) -> None:
        """The devices that `app` holds are reached through it. A passive check-up opens and calls nothing."""
        self._settings, self._app, self._is_passive = settings, app, is_passive
        self._may_look = not (is_passive or settings.quiet.pause_watching)
        chosen = (settings.camera.desk, settings.camera.wrist)
        self._cameras = [each for each in dict.fromkeys(chosen) if each not in ("", SIMULATED)]
        models = filter(None, (vision_model(settings), chat_model(settings)))
        self._models = list({model.destination: model for model in models}.values())

    @property
    def warning(self) -> Phrase | None:
        """What it will open or call. Show this before running it."""
        settings, steps = self._settings, []
        if self._may_look:
            steps += [Phrase("doctor.will.screen")] if settings.screen.watch else []
            steps += [Phrase("doctor.will.camera", camera=title_of(each)) for each in self._cameras]
        if not self._is_passive:
            steps += [Phrase("doctor.will.microphone")] if settings.voice.enabled else []
            steps += [Phrase("doctor.will.serial")] if settings.real_arm.port else []
            steps += [Phrase("doctor.will.model", model=each.destination) for each in self._models]
        return Phrase("doctor.will.all", steps=tuple(steps)) if steps else None

    async def run(self, show: Callable[[Check, list[Finding]], None] = lambda *_: None) -> Report:
        """Side by side, so that a silent server holds up no other check. Each is shown as it ends."""
        one_process = asyncio.Lock()

        async def run_one(check: Check) -> list[Finding]:
            async with one_process if check in _HEAVY else nullcontext():
                findings = await self.check(check)
            show(check, findings)
            return findings

        return dict(zip(Check, await asyncio.gather(*map(run_one, Check)), strict=True))

    async def check(self, check: Check) -> list[Finding]:
        checks: dict[Check, Callable[[], Awaitable[list[Finding]]]] = {
            Check.GL: self._check_gl,
            Check.SCREEN: self._check_screen,
            Check.CAMERA: self._check_cameras,
            Check.MICROPHONE: self._check_microphone,
            Check.SERIAL: self._check_serial,
            Check.MODEL: self._check_models,
            Check.STORAGE: lambda: asyncio.to_thread(check_storage),
        }
        try:
            return await checks[check]()
        except Exception as error:  # on a broken machine, the other findings are wanted all the more
            log.exception("The check of %s failed", check)
            return [found(Status.PROBLEM, "crashed", cause=f"{type(error).__name__}: {error}".rstrip("."))]

    async def _check_gl(self) -> list[Finding]:
        camera = self._settings.camera
        is_in_use = camera.perception == "camera" and camera.desk == SIMULATED
        return [await graphics.check_view(), await graphics.check_simulated_camera(is_in_use=is_in_use)]

    async def _check_screen(self) -> list[Finding]:
        view = ScreenView()
        view.settings = settings = self._settings.screen
        try:
            if obstacle := await view.obstacle():
                raise BlindError(obstacle)
            if not (settings.watch and self._may_look):
                return [found(Status.OK, "screen.allowed")]
            return [found(Status.OK, "screen.captured", size=_size((await view.look()).frame))]
        except BlindError as error:
            return [found(fault(is_in_use=settings.watch), "screen.blind", error.reason)]
        finally:
            view.release()

    async def _check_cameras(self) -> list[Finding]:
        if self._cameras:
            return [await self._check_camera(identity) for identity in self._cameras]
        if names := tuple(title_of(device.identity) for device in await apart(Devices().plugged_in)):
            return [found(Status.SKIPPED, "camera.unused", names=names)]
        return [found(Status.SKIPPED, "camera.none")]

    async def _check_camera(self, identity: str) -> Finding:
        title = title_of(identity)
        if not self._may_look:
            return found(Status.SKIPPED, "untried" if self._is_passive else "camera.paused", subject=title)
        try:
            return found(Status.OK, "camera.sees", camera=title, size=_size(await self._picture(identity)))
        except CameraError as error:
            fix = Phrase("camera.sentence", clause=error.reason)
            return found(Status.PROBLEM, "camera.blind", fix, camera=title)

    async def _picture(self, identity: str) -> Frame:
        if self._app is not None:
            cameras = self._app.cameras
            return await (
                cameras.wrist_picture() if identity == cameras.wrist_identity else cameras.picture()
            )
        source: FrameSource
        if identity.startswith(VIDEO):
            source = VideoSource(identity, SystemClock())
        else:
            source = WebcamSource(identity, Devices(), lambda: set(self._cameras) - {identity})
        with closing(source):
            return await source.picture()

    async def _check_microphone(self) -> list[Finding]:
        voice = self._settings.voice
        if not voice.enabled:
            return [await apart(microphone.list_microphones)]
        if self._is_passive:
            return [found(Status.SKIPPED, "untried", subject=Phrase("doctor.microphone.subject"))]
        return [await apart(microphone.try_microphone, voice.microphone)]

    async def _check_serial(self) -> list[Finding]:
        if self._app is not None and (arm := self._app.real_arm.status) is not None:
            return [serial_port.judge_connected(arm)]
        if not (port := self._settings.real_arm.port):
            return [await asyncio.to_thread(serial_port.list_adapters)]
        if self._is_passive:
            return [found(Status.SKIPPED, "untried", subject=Phrase("doctor.serial.subject", port=port))]
        return await asyncio.to_thread(serial_port.try_arm, port)

    async def _check_models(self) -> list[Finding]:
        findings = await asyncio.gather(*map(self._check_model, self._models))
        return findings or [found(Status.SKIPPED, "model.none")]

    async def _check_model(self, model: ChatClient) -> Finding:
        subject = Phrase("doctor.model.subject", model=model.destination)
        if self._is_passive:
            return found(Status.SKIPPED, "untried", subject=subject)
        result = await try_client(model)
        if result.key == "model.connected":
            return Finding(Status.OK, result)
        return found(Status.PROBLEM, "model.unusable", result, subject=subject)


def _size(frame: Frame) -> str:
    return f"{frame.shape[1]}×{frame.shape[0]}"
