"""Windows and macOS, with stand-ins for their libraries: this checks our side of each call, not theirs."""

import ctypes
from ctypes import wintypes
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QByteArray

from app.ui.system import macos, windows
from app.ui.system.keys import Shortcut
from app.ui.system.services import Purpose

WANTED = {Purpose.STOP: Shortcut.read("Ctrl+Shift+F9"), Purpose.SUMMON: Shortcut.read("Meta+Space")}


def bind(hotkeys):
    settled, pressed = {}, []
    hotkeys.settled.connect(lambda purpose, binding, _: settled.update({purpose: binding}))
    hotkeys.pressed.connect(pressed.append)
    hotkeys.bind(WANTED)
    assert settled == {"stop": "active", "summon": "taken"}
    return pressed


def test_windows_hot_keys_are_registered_heard_and_given_back(application):
    held = {}

    def register(_window, number, modifiers, key):
        if key != 0x20:
            held[number] = (modifiers, key)
        return number in held

    user32 = SimpleNamespace(RegisterHotKey=register, UnregisterHotKey=lambda _, number: held.pop(number))
    hotkeys = windows.WindowsHotkeys(user32)
    pressed = bind(hotkeys)
    assert held == {1: (0x4006, 0x78)}
    for kind in (0x0100, 0x0312):
        message = wintypes.MSG(message=kind, wParam=1)
        hotkeys.receiver.nativeEvent(QByteArray(b"windows_generic_MSG"), ctypes.addressof(message))
    hotkeys.bind({})
    assert (pressed, held) == (["stop"], {})


@pytest.mark.parametrize(
    ("last_input", "now", "seconds"),
    [(1000, 3500, 2.5), (2**32 - 1000, 1000, 2.0), (2**31, -(2**31) + 500, 0.5), (1010, 1000, 0)],
)
def test_windows_idle_time_survives_the_wrap_of_its_clock(last_input, now, seconds):
    def tell(info):
        info.contents.ticks = last_input
        return info.contents.size == 8

    libraries = SimpleNamespace(GetLastInputInfo=tell), SimpleNamespace(GetTickCount=lambda: now)
    assert windows.idle_seconds(*libraries) == seconds


class Carbon:
    def __init__(self):
        self.held = {}

    def GetApplicationEventTarget(self):
        return 1

    def InstallEventHandler(self, _target, handler, *_):
        self.handler = handler

    def RegisterEventHotKey(self, key, modifiers, name, _target, _options, reference):
        if (key, modifiers) == (49, 0x100):
            return -9878
        reference.contents.value = name.number
        self.held[name.number] = (key, modifiers, name)
        return 0

    def UnregisterEventHotKey(self, reference):
        del self.held[reference.value]

    def GetEventParameter(self, event, *arguments):
        arguments[-1][0] = self.held[event.value][2]


def test_macos_hot_keys_are_registered_heard_and_given_back(application):
    carbon = Carbon()
    hotkeys = macos.CarbonHotkeys(carbon)
    pressed = bind(hotkeys)
    assert carbon.held[1][:2] == (101, 0x1200)
    assert carbon.handler(None, 1, None) == 0
    hotkeys.bind({})
    assert (pressed, carbon.held) == (["stop"], {})
