"""System-wide shortcuts and idle time on X11."""

from __future__ import annotations

import struct
from collections.abc import Mapping

from PySide6.QtCore import QSocketNotifier

from app.ui.system.keys import Modifier, Shortcut
from app.ui.system.services import Binding, Hotkeys, Purpose
from app.ui.system.xcb import Connection

_BITS = {Modifier.SHIFT: 1, Modifier.CTRL: 4, Modifier.ALT: 8, Modifier.META: 64}
_CAPS_LOCK, _NUM_LOCK = 2, 16
_LOCKS = (0, _CAPS_LOCK, _NUM_LOCK, _CAPS_LOCK | _NUM_LOCK)  # X11 takes each for another shortcut
_KEY_PRESS, _KEY_RELEASE, _MAPPING_CHANGED = 2, 3, 34
_KEY_EVENT = struct.Struct("=BB2xI20xH2x")  # kind, keycode, time, modifiers
_PATIENCE = 0.02  # s; the server answers in well under a millisecond, unless a program has seized it

Grab = tuple[int, int]  # a keycode and modifiers


class X11Hotkeys(Hotkeys):
    def __init__(self) -> None:
        super().__init__()
        self._connection = Connection()
        self._wanted: Mapping[Purpose, Shortcut] = {}
        self._held: dict[Grab, Purpose] = {}
        self._last_release: tuple[int, int] | None = None  # a keycode and a time
        self._arrivals = QSocketNotifier(self._connection.fileno(), QSocketNotifier.Type.Read, self)
        self._arrivals.activated.connect(self._read)

    def bind(self, shortcuts: Mapping[Purpose, Shortcut]) -> None:
        self._wanted = shortcuts
        self._grab_wanted()
        self._read()  # events that came in with the server's answers wake no notifier

    def close(self) -> None:
        self._arrivals.setEnabled(False)
        self._connection.close()

    def _grab_wanted(self) -> None:
        """A grab that stays is never let go, so Stop has no gap in which it fails."""
        grabs = {purpose: self._grabs_for(shortcut) for purpose, shortcut in self._wanted.items()}
        self._release(set(self._held).difference(*grabs.values()))
        for purpose, needed in grabs.items():
            self.settled.emit(purpose, self._hold(purpose, needed), str(self._wanted[purpose]))

    def _grabs_for(self, shortcut: Shortcut) -> set[Grab]:
        keycodes = self._connection.keycodes(shortcut.key.keysym)
        return {(keycode, shortcut.mask(_BITS) | locks) for keycode in keycodes for locks in _LOCKS}

    def _hold(self, purpose: Purpose, grabs: set[Grab]) -> Binding:
        for grab in grabs:
            if grab not in self._held and not self._connection.grab(*grab):
                self._release(grabs & set(self._held))  # rather than work only while Num Lock is on
                return Binding.TAKEN
            self._held[grab] = purpose
        return Binding.ACTIVE if grabs else Binding.NO_KEY

    def _release(self, grabs: set[Grab]) -> None:
        for grab in grabs:
            self._connection.ungrab(*grab)
            del self._held[grab]

    def _read(self) -> None:
        for event in self._connection.events():
            kind, keycode, time, modifiers = _KEY_EVENT.unpack(event)
            if kind == _MAPPING_CHANGED:
                self._grab_wanted()
            elif kind == _KEY_RELEASE:
                self._last_release = (keycode, time)
            elif kind == _KEY_PRESS:
                purpose = self._held.get((keycode, modifiers & sum(_BITS.values())))
                is_repeat = self._last_release == (keycode, time)  # X11 releases a held key to repeat it
                if purpose and not is_repeat:
                    self.pressed.emit(purpose)
        if self._connection.is_broken:
            self._arrivals.setEnabled(False)  # a closed socket is readable for ever


class X11IdleTime:
    def __init__(self) -> None:
        self._connection = Connection()

    def seconds(self) -> float | None:
        return self._connection.idle_seconds(_PATIENCE)

    def close(self) -> None:
        self._connection.close()
