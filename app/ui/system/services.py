"""What Deskhand asks of a desktop. Each class, as it stands, is a desktop that lacks the service."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from PySide6.QtCore import QObject, Signal

from app.ui.system.keys import Shortcut

APPLICATION = "Deskhand"
IDLE_AFTER = 15_000  # ms; on Wayland, which only tells when input ceases, a shorter pause counts as none


class Purpose(StrEnum):
    """What a shortcut is for. Each is a field of the desktop's settings, with `_shortcut` after it."""

    STOP = auto()
    SUMMON = auto()


class Binding(StrEnum):
    """What became of a shortcut."""

    ACTIVE = auto()
    TAKEN = auto()  # by another program
    NO_KEY = auto()  # on this keyboard
    ASKING = auto()  # the desktop has yet to answer
    DECLINED = auto()
    UNAVAILABLE = auto()


class Hotkeys(QObject):
    """Asks the system for certain key combinations. No other key press ever reaches Deskhand."""

    pressed = Signal(Purpose)
    settled = Signal(Purpose, Binding, str)  # with the keys, which the desktop may have chosen itself

    def bind(self, shortcuts: Mapping[Purpose, Shortcut]) -> None:
        """Hold these and no others. `settled` tells of each, now or later."""
        for purpose, shortcut in shortcuts.items():
            self.settled.emit(purpose, Binding.UNAVAILABLE, str(shortcut))


class Notifier(QObject):
    clicked = Signal()
    availability_changed = Signal()

    @property
    def is_available(self) -> bool:
        return False

    def show(self, text: str) -> bool:
        return False


def _nothing() -> None:
    return None


@dataclass(frozen=True)
class Desktop:
    hotkeys: Hotkeys = field(default_factory=Hotkeys)
    notifier: Notifier | None = None  # None where notifications go through the tray
    idle_seconds: Callable[[], float | None] = _nothing
    close: Callable[[], None] = _nothing
