"""Puts together what a Linux desktop offers, on X11 or on Wayland."""

from __future__ import annotations

import logging
import os
from contextlib import ExitStack, closing

from PySide6.QtGui import QGuiApplication

from app.ui.look.appearance import Appearance
from app.ui.system.bus import SessionBus
from app.ui.system.compositor import CompositorIdleTime
from app.ui.system.notifications import BusNotifier
from app.ui.system.services import Desktop
from app.ui.system.wayland import GnomeIdleTime, PortalHotkeys
from app.ui.system.x11 import X11Hotkeys, X11IdleTime

log = logging.getLogger(__name__)


def open_desktop(appearance: Appearance) -> Desktop:
    opened = ExitStack()
    bus = opened.enter_context(closing(SessionBus()))
    notifier = BusNotifier(bus, appearance)
    platform = QGuiApplication.platformName()
    # Under XWayland too: there, X11 knows only of the input that goes to X11 windows.
    if platform.startswith("wayland") or os.environ.get("WAYLAND_DISPLAY"):
        gnome, compositor = GnomeIdleTime(bus), opened.enter_context(closing(CompositorIdleTime()))

        def idle_seconds() -> float | None:
            return compositor.seconds() if gnome.seconds() is None else gnome.seconds()

        return Desktop(PortalHotkeys(bus, appearance), notifier, idle_seconds, opened.close)
    if platform == "xcb":
        try:
            hotkeys = opened.enter_context(closing(X11Hotkeys()))
            idle_time = opened.enter_context(closing(X11IdleTime()))
        except OSError as error:
            log.warning("There are no system-wide shortcuts and no idle time: %s", error)
        else:
            return Desktop(hotkeys, notifier, idle_time.seconds, opened.close)
    return Desktop(notifier=notifier, close=opened.close)
