"""System-wide shortcuts and idle time on Windows."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable, Mapping
from ctypes import wintypes
from functools import partial
from typing import Any

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QWidget

from app.ui.system.keys import Modifier, Shortcut
from app.ui.system.services import Binding, Desktop, Hotkeys, Purpose

_BITS = {Modifier.ALT: 1, Modifier.CTRL: 2, Modifier.SHIFT: 4, Modifier.META: 8}
_NO_REPEAT = 0x4000
_WM_HOTKEY = 0x0312
_PURPOSES = dict(enumerate(Purpose, start=1))  # by the number that Windows knows them by


class _LastInput(ctypes.Structure):
    _fields_ = (("size", ctypes.c_uint32), ("ticks", ctypes.c_uint32))


class _Receiver(QWidget):
    """A window that is never shown. An application-wide filter would run Python for every message."""

    def __init__(self, on_hotkey: Callable[[int], None]) -> None:
        super().__init__()
        self._on_hotkey = on_hotkey

    def nativeEvent(self, kind: QByteArray | bytes | bytearray | memoryview, message: int) -> object:
        if kind == b"windows_generic_MSG":
            content = wintypes.MSG.from_address(int(message))
            if content.message == _WM_HOTKEY:
                self._on_hotkey(content.wParam)
                return True, 0
        return False, 0


class WindowsHotkeys(Hotkeys):
    def __init__(self, user32: Any) -> None:
        super().__init__()
        self._user32 = user32
        self._held: set[int] = set()
        self.receiver = _Receiver(self._announce)
        self._window = wintypes.HWND(int(self.receiver.winId()))

    def bind(self, shortcuts: Mapping[Purpose, Shortcut]) -> None:
        while self._held:
            self._user32.UnregisterHotKey(self._window, self._held.pop())
        for number, purpose in _PURPOSES.items():
            if shortcut := shortcuts.get(purpose):
                modifiers = shortcut.mask(_BITS) | _NO_REPEAT
                if self._user32.RegisterHotKey(self._window, number, modifiers, shortcut.key.windows):
                    self._held.add(number)
                self.settled.emit(
                    purpose, Binding.ACTIVE if number in self._held else Binding.TAKEN, str(shortcut)
                )

    def _announce(self, number: int) -> None:
        if number in self._held:
            self.pressed.emit(_PURPOSES[number])


def idle_seconds(user32: Any, kernel32: Any) -> float | None:
    last = _LastInput(ctypes.sizeof(_LastInput))
    if not user32.GetLastInputInfo(ctypes.pointer(last)):
        return None
    # The ticks wrap around every 49.7 days, and an input's may lie a little ahead of the clock's.
    milliseconds = ctypes.c_int32(kernel32.GetTickCount() - last.ticks).value
    return max(milliseconds, 0) / 1000


if sys.platform == "win32":

    def open_desktop() -> Desktop:
        user32, kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
        hotkeys = WindowsHotkeys(user32)
        return Desktop(hotkeys, None, partial(idle_seconds, user32, kernel32), hotkeys.receiver.deleteLater)
