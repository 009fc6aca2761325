"""System-wide shortcuts and idle time on macOS. Neither needs the Accessibility permission."""

from __future__ import annotations

import ctypes
import logging
from collections.abc import Mapping
from ctypes import c_double, c_int32, c_uint32, c_ulong, c_void_p, pointer
from typing import Any

from app.ui.system.keys import Modifier, Shortcut
from app.ui.system.services import Binding, Desktop, Hotkeys, Purpose

_FRAMEWORK = "/System/Library/Frameworks/{0}.framework/{0}"
_BITS = {Modifier.META: 0x100, Modifier.SHIFT: 0x200, Modifier.ALT: 0x800, Modifier.CTRL: 0x1000}
_SIGNATURE, _KEYBOARD, _DIRECT_OBJECT, _HOT_KEY_ID = map(int.from_bytes, (b"Dskh", b"keyb", b"----", b"hkid"))
_HOT_KEY_PRESSED = 5
_EXCLUSIVE = 1
_NO_ERROR, _NOT_HANDLED = 0, -9874
_WHOLE_SESSION, _ANY_INPUT = 0, 0xFFFFFFFF
_PURPOSES = dict(enumerate(Purpose, start=1))  # by the number that Carbon knows them by

_Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)

log = logging.getLogger(__name__)


class _EventType(ctypes.Structure):
    _fields_ = (("event_class", c_uint32), ("kind", c_uint32))


class _HotKeyId(ctypes.Structure):
    _fields_ = (("signature", c_uint32), ("number", c_uint32))


class CarbonHotkeys(Hotkeys):
    def __init__(self, carbon: Any) -> None:
        super().__init__()
        self._carbon = carbon
        self._target = c_void_p(carbon.GetApplicationEventTarget())
        self._held: list[c_void_p] = []
        self._handler = _Handler(self._handle)  # kept, because Carbon holds only its address
        self._installed = c_void_p()
        pressed = pointer(_EventType(_KEYBOARD, _HOT_KEY_PRESSED))
        installed = pointer(self._installed)
        if error := carbon.InstallEventHandler(
            self._target, self._handler, c_ulong(1), pressed, None, installed
        ):
            raise OSError(f"InstallEventHandler gave {error}")

    def bind(self, shortcuts: Mapping[Purpose, Shortcut]) -> None:
        while self._held:
            self._carbon.UnregisterEventHotKey(self._held.pop())
        for number, purpose in _PURPOSES.items():
            if shortcut := shortcuts.get(purpose):
                self.settled.emit(purpose, self._register(number, shortcut), str(shortcut))

    def close(self) -> None:
        self._carbon.RemoveEventHandler(self._installed)

    def _register(self, number: int, shortcut: Shortcut) -> Binding:
        if shortcut.key.mac is None:
            return Binding.NO_KEY
        keys, name, held = (shortcut.key.mac, shortcut.mask(_BITS)), _HotKeyId(_SIGNATURE, number), c_void_p()
        if self._carbon.RegisterEventHotKey(*keys, name, self._target, _EXCLUSIVE, pointer(held)):
            return Binding.TAKEN
        self._held.append(held)
        return Binding.ACTIVE

    def _handle(self, _next_handler: int | None, event: int | None, _context: int | None) -> int:
        name = _HotKeyId()
        size = c_ulong(ctypes.sizeof(name))
        self._carbon.GetEventParameter(
            c_void_p(event), _DIRECT_OBJECT, _HOT_KEY_ID, None, size, None, pointer(name)
        )
        if name.signature != _SIGNATURE:
            return _NOT_HANDLED
        self.pressed.emit(_PURPOSES[name.number])
        return _NO_ERROR


def open_desktop() -> Desktop:
    try:
        since_input = ctypes.CDLL(_FRAMEWORK.format("CoreGraphics")).CGEventSourceSecondsSinceLastEventType
        since_input.restype, since_input.argtypes = c_double, (c_int32, c_uint32)
        carbon = ctypes.CDLL(_FRAMEWORK.format("Carbon"))
        carbon.GetApplicationEventTarget.restype = c_void_p
        hotkeys = CarbonHotkeys(carbon)
    except (AttributeError, OSError) as error:
        log.warning("There are no system-wide shortcuts and no idle time: %s", error)
        return Desktop()
    return Desktop(hotkeys, None, lambda: float(since_input(_WHOLE_SESSION, _ANY_INPUT)), hotkeys.close)
