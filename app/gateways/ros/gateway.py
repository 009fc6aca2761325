"""Keeps the bridge running, gives its commands to the bus, and tells it what to publish."""

from __future__ import annotations

import asyncio
import threading
import time
from contextlib import suppress
from datetime import timedelta

from app.core.bus.bus import BusError
from app.core.bus.envelope import Envelope, Receipt
from app.core.companion import Companion
from app.core.events import ActivityChanged, DeskChanged, Event, TaskCard
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.gateway import Health, Report, Standing
from app.gateways.message import LONGEST_TEXT
from app.gateways.ros.bridge import INTERFACE, Bridge
from app.gateways.steering import may_steer
from app.gateways.views import Json, receipt_view, task_view
from app.storage.sections.ros import RosSettings
from robot.language.parser import language_of
from robot.phrase import Language, Phrase

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # s between runs of the bridge
MOST_OPEN = 100  # commands; a node that floods must leave room on the bus for others


class RosGateway:
    def __init__(self, companion: Companion, settings: RosSettings, report: Report) -> None:
        self._companion, self._settings, self._report = companion, settings, report
        self._loop = asyncio.get_running_loop()
        self._bridge: Bridge | None = None
        self._trouble: Phrase | None = None  # that this run has told of
        self._open: dict[asyncio.Task[object], Receipt] = {}  # by the task that waits for it
        self._admitted = self._finished = (
            0  # commands; the listening thread counts one, and the loop the other
        )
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
        """On a thread of its own. It never waits for the loop, or a Stop would wait in the pipe."""
        with suppress(RuntimeError):  # the loop has closed
            for message in bridge.messages():
                if message.get("kind") != "command":
                    self._loop.call_soon_threadsafe(self._hear, message)
                elif reason := self._objection_to(message["text"]):
                    _reject(bridge, message, reason)
                else:
                    self._admitted += 1
                    self._loop.call_soon_threadsafe(self._take, bridge, message)
            self._loop.call_soon_threadsafe(ended.set)

    def _objection_to(self, text: str) -> Phrase | None:
        if not text.strip() or len(text) > LONGEST_TEXT:
            return Phrase("ros.bad_length", most=LONGEST_TEXT)
        is_full = self._admitted - self._finished >= MOST_OPEN
        return Phrase("gateway.full") if is_full and not may_steer(text) else None

    def _hear(self, message: Json) -> None:
        match message:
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

    def _take(self, bridge: Bridge, command: Json) -> None:
        left = self._settings.lifetime - max(time.time() - command["at"], 0)  # the bridge has the same clock
        expires = self._companion.clock.now() + timedelta(seconds=left)
        try:
            receipt = self._companion.bus.submit(Envelope(command["text"], Origin.ROS, expires=expires))
        except BusError as error:
            self._finished += 1
            _reject(bridge, command, error.reason)
        else:
            waiting = asyncio.create_task(receipt.outcome())
            waiting.add_done_callback(self._publish_result)
            self._open[waiting] = receipt
            _answer(bridge, command, receipt.id, is_received=True)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, DeskChanged):
            self._publish_joints()
        elif isinstance(event, TaskCard | ActivityChanged):
            self._loop.call_soon(self._publish_status)  # by then a task that has ended is off the list

    def _publish_result(self, waiting: asyncio.Task[object]) -> None:
        if (receipt := self._open.pop(waiting, None)) and receipt.turn:
            self._finished += 1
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


def _reject(bridge: Bridge, command: Json, reason: Phrase) -> None:
    text = command["text"][:LONGEST_TEXT]
    reply = Wording(language_of(text, Language.ENGLISH)).say(reason)
    result = {"id": None, "text": text, "status": "rejected", "reply": reply}
    bridge.send({"kind": "publish", "topic": "result", "data": result})
    _answer(bridge, command, reply, is_received=False)


def _answer(bridge: Bridge, command: Json, words: str, *, is_received: bool) -> None:
    if command["call"] is not None:  # it came through the service
        bridge.send({"kind": "answer", "call": command["call"], "received": is_received, "message": words})
