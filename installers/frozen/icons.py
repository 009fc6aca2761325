"""Renders the app's one drawing in the sizes and formats that the three systems want."""

from __future__ import annotations

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from installers.frozen.layout import CHECKOUT

DRAWING = CHECKOUT / "resources" / "icons" / "deskhand.svg"
SIZES = (16, 24, 32, 48, 64, 128, 256, 512)  # px
_LARGEST_FOR_WINDOWS = 256
_MAC_SIZE, _MAC_MARGIN = 1024, 100  # Apple's grid leaves this much around a tile


def write_icons(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pictures = {size: _render(size) for size in SIZES}
    for size, picture in pictures.items():
        picture.save(folder / f"{size}.png")
    *smaller, largest = (picture for size, picture in pictures.items() if size <= _LARGEST_FOR_WINDOWS)
    largest.save(folder / "deskhand.ico", append_images=smaller)
    _render(_MAC_SIZE, _MAC_MARGIN).save(folder / "deskhand.icns")


def _render(size: int, margin: int = 0) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(DRAWING)).render(
            painter, QRectF(margin, margin, size - 2 * margin, size - 2 * margin)
        )
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))
