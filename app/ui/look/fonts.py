"""The interface's fonts."""

from __future__ import annotations

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QImage, QPainter

# Named outright: left to itself, a system that is not set to Chinese often picks Japanese letter forms.
_CHINESE = ("PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", "Source Han Sans SC")
# Linux without a desktop's settings falls back to the very wide DejaVu Sans.
_INSTEAD_OF_DEJAVU = ("Inter", "Noto Sans", "Cantarell", "Ubuntu", "Liberation Sans", "Noto Sans CJK SC")
_SMALLEST_POINTS = 10.5
_SAMPLE = "Deskhand 把红色方块放进盒子，“好”…"


def _installed(families: tuple[str, ...]) -> list[str]:
    return [family for family in families if QFontDatabase.hasFamily(family)]


def interface_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    family = QFontInfo(font).family()
    preferred = _installed(_INSTEAD_OF_DEJAVU)[:1] if family.startswith("DejaVu") else []
    font.setFamilies([*preferred, family, *_installed(_CHINESE)])
    if preferred and preferred[0] in _CHINESE:
        font.setFeature(QFont.Tag("halt"), 1)  # or quotation marks are full-width in English too
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS))
    return font


@cache
def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies([QFontInfo(font).family(), *_installed(_CHINESE)])
    font.setPointSizeF(interface_font().pointSizeF() * 0.9)
    return font


def warm_up_fonts() -> None:
    """Load the large Chinese fonts now: doing so on first use could stall the loop while the arm moves."""
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for font in (interface_font(), QFont(code_font())):
            for is_bold in (False, True):
                font.setBold(is_bold)
                painter.setFont(font)
                painter.drawText(0, 0, _SAMPLE)
