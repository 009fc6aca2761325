"""Where Deskhand's windows are, and getting the classic one out of the way for a moment."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from PySide6.QtWidgets import QApplication, QWidget

from app.ui.window import bring_forward
from vision.frames import Region

_UNCOVERING = 0.6  # s for the window to fade, and for those beneath it to paint themselves


def own_areas() -> list[Region]:
    """With their frames, in the coordinates of the desktop as a capture knows it."""
    return [_on_desktop(window) for window in QApplication.topLevelWidgets() if _is_on_show(window)]


def _is_on_show(window: QWidget) -> bool:
    return window.isVisible() and not window.isMinimized()


def _on_desktop(window: QWidget) -> Region:
    """Qt scales each screen about its own top left corner. macOS counts in points, as Qt does."""
    corner = window.screen().geometry().topLeft()
    frame = window.frameGeometry().translated(-corner)
    scale = 1.0 if sys.platform == "darwin" else window.devicePixelRatio()
    on_screen = Region(frame.x(), frame.y(), frame.width(), frame.height()).scaled(scale)
    return on_screen.moved(corner.x(), corner.y())


@asynccontextmanager
async def stepping_aside(window: QWidget) -> AsyncIterator[None]:
    place, focus = window.pos(), window.focusWidget()
    window.hide()
    try:
        await asyncio.sleep(_UNCOVERING)
        yield
    finally:
        if not window.isMaximized():
            window.move(place)  # or the window manager would choose a new place for it
        bring_forward(window)
        if focus is not None:
            focus.setFocus()
