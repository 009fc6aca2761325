"""The control process. Its set-up and orders come on standard input, and reports go to standard output."""

from __future__ import annotations

import contextlib
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import IO, Any

from robot.arm.motion import TICK
from robot.arm.process import messages
from robot.arm.process.messages import Order, Report, Setup
from robot.arm.samples import Sample
from robot.arm.simulation.physics import Simulation
from robot.arm.station import Station
from robot.arm.watchdog import TwoClocks, Watchdog
from robot.phrase import Phrase
from robot.safety.guard import Cause, Halt

_TICKS_AFTER_A_CHANGE = 5  # a thing let go in the air is at rest for an instant
_LAST_REPORT_WAIT = 0.5  # s
_TICKS_PER_BATCH = 10  # of samples; a crash loses those that wait


class _Outbox:
    """Sends from a thread and keeps only the newest report, so a frozen app cannot block control.

    Samples join a report only as it is sent, so none is dropped with one.
    """

    def __init__(self, pipe: IO[bytes]) -> None:
        self.samples_for: Callable[[Report], list[Sample]] = lambda _: []
        self._pipe = pipe
        self._reports: queue.SimpleQueue[Report | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._send_all, daemon=True)
        self._thread.start()

    def post(self, report: Report) -> None:
        with contextlib.suppress(queue.Empty):
            self._reports.get_nowait()
        self._reports.put(report)

    def _send_all(self) -> None:
        with contextlib.suppress(OSError):
            while (report := self._reports.get()) is not None:
                samples = tuple(self.samples_for(report))
                messages.send(self._pipe, replace(report, samples=samples) if samples else report)

    def close(self) -> None:
        self._reports.put(None)
        self._thread.join(_LAST_REPORT_WAIT)


class Server:
    def __init__(self, station: Station, outbox: _Outbox, clock: TwoClocks) -> None:
        self.orders: queue.SimpleQueue[Order | None] = queue.SimpleQueue()  # None: the app is gone
        self._station, self._control = station, station.control
        self._refusal: Phrase | None = None
        self._watchdog = Watchdog(clock)
        self._clock = clock
        self._outbox = outbox
        self._is_batching = False
        outbox.samples_for = self._samples_for
        self._orders_taken = 0
        self._ticks_owed = 0
        self._is_engaged = False
        self._is_orphaned = False

    def run(self) -> None:
        """A real arm is left holding its last position: it must not drop because the app has gone."""
        self._report()
        due = self._clock.monotonic()
        while self._control.is_moving or not self._is_orphaned:
            if self._station.real is None and not self._is_engaged and self._is_at_rest():
                self._take(self.orders.get())  # physics pauses
                due = self._clock.monotonic()
            self._take_orders_until(due)
            if (self._is_engaged or self._control.is_moving) and (halt := self._watchdog.check()):
                # After sleep there is no speed to shed, and the desk may be quite different.
                (self._control.abandon if halt.cause is Cause.SLEPT else self._control.stop)(halt)
            self._station.tick()
            self._ticks_owed = max(self._ticks_owed - 1, 0)
            self._report()
            # A late tick is not made up for, as that would move the arm faster than it was told to.
            due = max(due + TICK, self._clock.monotonic())

    def _is_at_rest(self) -> bool:
        return not self._station.is_moving and not self._ticks_owed and self._station.rig.is_at_rest

    def _take_orders_until(self, due: float) -> None:
        with contextlib.suppress(queue.Empty):
            while True:
                self._take(self.orders.get(timeout=max(due - self._clock.monotonic(), 0)))

    def _take(self, order: Order | None) -> None:
        self._orders_taken += 1
        if not isinstance(order, messages.Pulse):
            self._is_batching = isinstance(order, messages.Play) and order.may_batch_samples
        match order:
            case None:
                self._is_orphaned = True
                self._control.stop(Halt(Cause.NO_PULSE))
            case messages.Engage():
                self._control.guard.speed = order.speed
                self._is_engaged, self._station.is_sampling = True, order.wants_samples
                self._watchdog.arm()
            case messages.Disengage():
                self._is_engaged = self._station.is_sampling = False
                self._control.brake()
            case messages.Pulse():
                self._watchdog.pulse()
            case messages.Play():
                self._station.play(order.motion, order.source)
            case messages.Steer():
                self._station.steer(order.goal, order.source)
            case messages.Brake():
                self._control.brake()
            case messages.Stop():
                self._control.stop(Halt(Cause.STOP))
            case messages.Reset():
                self._station.reset()
            case messages.Relocate():
                self._station.rig.relocate(order.things)
                self._ticks_owed = _TICKS_AFTER_A_CHANGE
            case messages.LayOut() if self._station.real is not None:
                self._station.real.lay_out(order.things)
            case messages.SetTorque():
                self._refusal = self._station.set_torque(order.is_on)

    def _samples_for(self, report: Report) -> list[Sample]:
        """Called on the outbox's thread. None waits past the end of a motion, a halt or another order."""
        may_wait = self._is_batching and report.is_moving and report.halt is None
        return self._station.take_samples(_TICKS_PER_BATCH if may_wait else 1)

    def _report(self) -> None:
        station = self._station
        report = Report(
            self._orders_taken,
            self._clock.monotonic(),
            station.look(),
            station.halt,
            station.is_moving,
            self._is_at_rest(),
            station.status,
            self._refusal or station.link_problem,
        )
        self._outbox.post(report)


def _station_for(setup: Setup) -> Station:
    if setup.connection is None:
        return Station(Simulation(setup.desk))
    return Station.connected(setup.connection, setup.desk.things)


def _forward(incoming: Iterator[Any], orders: queue.SimpleQueue[Order | None]) -> None:
    for order in incoming:
        orders.put(order)
    orders.put(None)


def main() -> None:
    # Keep the real standard output for reports, where nothing that a library prints can get among them.
    outbox = _Outbox(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    incoming = messages.receive(os.fdopen(sys.stdin.fileno(), "rb", closefd=False))
    if (setup := next(incoming, None)) is not None:
        server = Server(_station_for(setup), outbox, time)
        threading.Thread(target=_forward, args=(incoming, server.orders), daemon=True).start()
        server.run()
    outbox.close()


if __name__ == "__main__":
    main()
