"""The icons in resources/icons, in any colour and sharp at any scale."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import resources

FOLDER = resources.ROOT / "icons"
_SCALES = (1, 2, 3)  # device pixels per logical pixel
_DISABLED_OPACITY = 0.4


@cache
def tinted_icon(name: str, color: str, size: int, gap: int = 0) -> QIcon:
    """`gap` is empty room on the right, because Qt sets a button's text too close to its icon."""
    drawing = (FOLDER / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode())
    renderer = QSvgRenderer(drawing)
    icon = QIcon()
    for scale in _SCALES:
        pixmap = QPixmap((size + gap) * scale, size * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(0, 0, size * scale, size * scale))
        icon.addPixmap(pixmap)
        icon.addPixmap(_faded(pixmap), QIcon.Mode.Disabled)
    return icon


def _faded(pixmap: QPixmap) -> QPixmap:
    """Qt would turn it grey, which most icons are already."""
    faded = QPixmap(pixmap.size())
    faded.fill(Qt.GlobalColor.transparent)
    with QPainter(faded) as painter:
        painter.setOpacity(_DISABLED_OPACITY)
        painter.drawPixmap(0, 0, pixmap)
    return faded


def application_icon() -> QIcon:
    return tinted_icon("deskhand", "", 64)
