"""What the HTTP API needs of the window, if there is one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from app.core.lab import Setup
from scheduler.conditions import WindowMode


@dataclass(frozen=True)
class Window:
    """A front end that has one puts it in `Gateways.window`. Both are called on the Companion's loop."""

    set_mode: Callable[[WindowMode], None]
    note_scene: Callable[[Setup], None]  # which has just been laid out
