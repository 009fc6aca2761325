"""The emulator as a serial port that any program can open, in real time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.outlets import HAS_TERMINALS, Loopback, Outlet, Terminal
from robot.arm.motion import TICK

_LONGEST_CATCH_UP = 0.25  # s; after a longer stall of this process, the rest of the time is lost


@contextmanager
def served(
    emulator: Emulator,
    *,
    socket: bool = False,
    link: Path | None = None,
    on_renamed: Callable[[str], None] = lambda name: None,
    monotonic: Callable[[], float] = time.monotonic,
) -> Iterator[str]:
    """Serve from a thread, and give the port's name: a pseudo-terminal's path, or a socket:// URL.

    A pseudo-terminal may come back from `plug_in` under another path, which `on_renamed` is told.
    `link`, a symbolic link to make, is a name that always lasts. So is a URL.
    """
    outlet: Outlet = Terminal(link) if HAS_TERMINALS and not socket else Loopback()
    with closing(outlet):
        outlet.plug_in()
        with closing(_Server(emulator, outlet, on_renamed, monotonic)) as server:
            server.await_plug()
            yield outlet.name


class _Server:
    """Only its thread touches the outlet."""

    def __init__(
        self,
        emulator: Emulator,
        outlet: Outlet,
        on_renamed: Callable[[str], None],
        monotonic: Callable[[], float],
    ) -> None:
        self._emulator, self._outlet = emulator, outlet
        self._on_renamed, self._monotonic = on_renamed, monotonic
        self._is_plugged_in = True
        self._followed = threading.Condition()
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._run, name="emulator", daemon=True)
        emulator.on_plug.append(self.await_plug)
        self._thread.start()

    def await_plug(self) -> None:
        """Return once the port has come or gone with the emulator's cable."""
        with self._followed:
            self._followed.wait_for(
                lambda: self._is_plugged_in == self._emulator.is_plugged_in or self._ended.is_set()
            )

    def close(self) -> None:
        self._emulator.on_plug.remove(self.await_plug)
        self._ended.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            self._serve()
        finally:
            with self._followed:
                self._ended.set()
                self._followed.notify_all()

    def _serve(self) -> None:
        emulator, outlet, then = self._emulator, self._outlet, self._monotonic()
        while not self._ended.is_set():
            self._follow_plug()
            request = b""
            if self._is_plugged_in:
                request = outlet.read(TICK)
            else:
                self._ended.wait(TICK)
            now = self._monotonic()
            emulator.step(min(now - then, _LONGEST_CATCH_UP))
            then = now
            if request:
                emulator.send(request, outlet.baud_rate)
            if self._is_plugged_in and (replies := emulator.receive()):
                outlet.write(replies)

    def _follow_plug(self) -> None:
        if self._is_plugged_in == self._emulator.is_plugged_in:
            return
        name = self._outlet.name
        if self._is_plugged_in:
            self._outlet.unplug()
        else:
            self._outlet.plug_in()
        if self._outlet.name != name:
            self._on_renamed(self._outlet.name)
        with self._followed:
            self._is_plugged_in = not self._is_plugged_in
            self._followed.notify_all()
