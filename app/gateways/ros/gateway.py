"""Keeps the bridge running, gives its commands to the bus, and tells it what to publish."""

from __future__ import annotations

import asyncio
import threading
import time
from contextlib import suppress
from datetime import timedelta

from app.core.bus.bus import BusError, FullError
from app.core.bus.envelope import Envelope, Receipt
from app.core.companion import Companion
from app.core.events import ActivityChanged, DeskChanged, Event, TaskCard
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.gateway import Health, Report, Standing
from app.gateways.ros.bridge import INTERFACE, Bridge
from app.gateways.views import Json, receipt_view, task_view
from app.storage.sections.ros import RosSettings
from robot.language.parser import language_of
from robot.phrase import Phrase

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # s between runs of the bridge
MOST_OPEN = 200  # commands; a node that floods must leave room on the bus for others
_LONGEST_TEXT = 2000  # characters
_IN_TRANSIT = 16  # messages on their way to the loop, so that a flood cannot stall it


class RosGateway:
    def __init__(self, companion: Companion, settings: RosSettings, report: Report) -> None:
        self._companion, self._settings, self._report = companion, settings, report
        self._loop = asyncio.get_running_loop()
        self._bridge: Bridge | None = None
        self._trouble: Phrase | None = None  # that this run has told of
        self._open: dict[asyncio.Task[object], Receipt] = {}  # by the task that waits for it
        self._closing = asyncio.Event()
        self._running: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._running = asyncio.create_task(self._keep_running())

    async def close(self) -> None:
        for waiting in list(self._open):
            waiting.cancel()
            self._publish_result(waiting)
        self._closing.set()
        if self._running is not None:
            await self._running

    async def _keep_running(self) -> None:
        unsubscribe, pause = self._companion.subscribe(self._on_event), FIRST_PAUSE
        try:
            while not self._closing.is_set():
                began = time.monotonic()
                trouble = await self._run_bridge()
                if self._closing.is_set():
                    return
                self._report(Standing(Health.DOWN, trouble))
                if time.monotonic() - began > LONGEST_PAUSE:
                    pause = FIRST_PAUSE
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), pause)
                pause = min(pause * 2, LONGEST_PAUSE)
        finally:
            unsubscribe()

    async def _run_bridge(self) -> Phrase:
        """Returns why it ended."""
        self._trouble = None
        try:
            self._bridge = bridge = await asyncio.to_thread(Bridge, self._settings)
        except (OSError, ValueError) as error:
            return Phrase("ros.no_python", error=str(error))
        ended = asyncio.Event()
        threading.Thread(target=self._listen, args=(bridge, ended), name="ros", daemon=True).start()
        either = [asyncio.create_task(event.wait()) for event in (ended, self._closing)]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._bridge = None
            for task in either:
                task.cancel()
            status = await asyncio.to_thread(bridge.end)
        return self._trouble or Phrase("ros.ended", status=status, words=bridge.last_words or "-")

    def _listen(self, bridge: Bridge, ended: asyncio.Event) -> None:
        """On a thread of its own."""
        room = threading.Semaphore(_IN_TRANSIT)

        def hear(message: Json) -> None:
            room.release()
            if bridge is self._bridge:
                self._hear(message)

        with suppress(RuntimeError):  # the loop has closed
            for message in bridge.messages():
                room.acquire()
                self._loop.call_soon_threadsafe(hear, message)
            self._loop.call_soon_threadsafe(ended.set)

    def _hear(self, message: Json) -> None:
        match message:
            case {"kind": "command", "text": str(text), "at": float(sent_at), "call": call}:
                self._take(text, sent_at, call)
            case {"kind": "ready", "service_error": str(error)}:
                self._report(Standing(Health.UP, self._describe(error)))
                self._publish_status()
                self._publish_joints()
            case {"kind": "no_ros", "python": str(python), "error": str(error)}:
                self._trouble = Phrase("ros.no_rclpy", python=python, error=error)

    def _describe(self, service_error: str) -> Phrase:
        namespace, kind = self._settings.namespace, self._settings.service_type
        if not service_error:
            return Phrase("ros.up", namespace=namespace)
        is_ours = kind.startswith(f"{INTERFACE.name}/")
        fix = Phrase("ros.build_ours", folder=INTERFACE) if is_ours else Phrase("ros.build_theirs")
        return Phrase("ros.no_service", namespace=namespace, type=kind, error=service_error, fix=fix)

    def _take(self, text: str, sent_at: float, call: int | None) -> None:
        try:
            receipt = self._submit(text, sent_at)
        except BusError as error:
            text = text[:_LONGEST_TEXT]
            is_received, words = False, Wording(language_of(text, self._companion.language)).say(error.reason)
            self._publish("result", {"id": None, "text": text, "status": "rejected", "reply": words})
        else:
            is_received, words = True, receipt.id
            waiting = asyncio.create_task(receipt.outcome())
            waiting.add_done_callback(self._publish_result)
            self._open[waiting] = receipt
        if call is not None:
            self._send({"kind": "answer", "call": call, "received": is_received, "message": words})

    def _submit(self, text: str, sent_at: float) -> Receipt:
        if not text.strip() or len(text) > _LONGEST_TEXT:
            raise BusError(Phrase("ros.bad_length", most=_LONGEST_TEXT))
        left = self._settings.lifetime - max(time.time() - sent_at, 0)  # the bridge has the same clock
        envelope = Envelope(text, Origin.ROS, expires=self._companion.clock.now() + timedelta(seconds=left))
        if len(self._open) >= MOST_OPEN and not self._steers(envelope):
            raise FullError(Phrase("gateway.full"))
        return self._companion.bus.submit(envelope)

    def _steers(self, envelope: Envelope) -> bool:
        return self._companion.control_in(envelope.text, envelope.conversation) is not None

    def _on_event(self, event: Event) -> None:
        if isinstance(event, DeskChanged):
            self._publish_joints()
        elif isinstance(event, TaskCard | ActivityChanged):
            self._loop.call_soon(self._publish_status)  # by then a task that has ended is off the list

    def _publish_result(self, waiting: asyncio.Task[object]) -> None:
        if (receipt := self._open.pop(waiting, None)) and receipt.turn:
            self._publish("result", receipt_view(receipt))

    def _publish_status(self) -> None:
        now, tasks = self._companion.activity, [task_view(card) for card in self._companion.tasks]
        self._publish("status", {"activity": now.activity, "detail": now.detail, "tasks": tasks})

    def _publish_joints(self) -> None:
        """The bridge repeats them at its own rate. Reading them does not start the control process."""
        names, angles = self._companion.manual.joint_names, self._companion.desk.joints
        self._send({"kind": "joints", "names": list(names), "positions": list(map(float, angles))})

    def _publish(self, topic: str, data: Json) -> None:
        self._send({"kind": "publish", "topic": topic, "data": data})

    def _send(self, message: Json) -> None:
        if self._bridge is not None:
            self._bridge.send(message)
