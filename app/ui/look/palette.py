"""The two colour schemes, and the style sheet and Qt palette made from them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from string import Template

from PySide6.QtGui import QColor, QPalette

import resources


class Tone(StrEnum):
    """What a colour means. The style sheet selects on these, and each names a field of Palette."""

    TEXT = "text"
    MUTED = "muted"
    ACCENT = "accent"
    SUCCESS = "success"
    WARNING = "warning"
    DANGER = "danger"
    ON_ACCENT = "on_accent"
    ON_STOP = "on_stop"
    ON_REAL = "on_real"


@dataclass(frozen=True)
class Palette:
    canvas: str  # the window's background
    surface: str  # cards and dialogs
    inset: str  # wells inside a card
    border: str
    outline: str  # a border that must be noticed
    text: str
    muted: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    success: str
    success_soft: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str
    stop: str = "#d12c2c"
    stop_hover: str = "#b62222"
    on_stop: str = "#ffffff"
    capture: str = "#7638d8"  # only for: the screen is being watched
    real: str = "#ffc21f"  # only for: the arm is a real one
    on_real: str = "#19232a"

    def color_of(self, tone: Tone) -> str:
        return str(getattr(self, tone))


LIGHT = Palette(
    canvas="#f0f3f4",
    surface="#ffffff",
    inset="#f3f5f6",
    border="#dde3e6",
    outline="#b4bfc6",
    text="#19232a",
    muted="#596772",
    accent="#0d746c",
    accent_hover="#095e58",
    accent_soft="#ddf1ee",
    on_accent="#ffffff",
    success="#1a7340",
    success_soft="#e0f3e6",
    warning="#8a5200",
    warning_soft="#fff2d9",
    danger="#b82525",
    danger_soft="#fde9e7",
)

DARK = Palette(
    canvas="#11161a",
    surface="#1a2127",
    inset="#222b32",
    border="#2e3942",
    outline="#4d5c68",
    text="#e6ecef",
    muted="#9cabb6",
    accent="#53d0bf",
    accent_hover="#7bdfd1",
    accent_soft="#193c3b",
    on_accent="#07231f",
    success="#6dd394",
    success_soft="#1a3727",
    warning="#f2bd62",
    warning_soft="#3a2e17",
    danger="#ff9189",
    danger_soft="#412020",
)


@cache
def style_sheet(palette: Palette) -> str:
    template = (resources.ROOT / "themes" / "window.qss").read_text(encoding="utf-8")
    return Template(template).substitute(asdict(palette))


def qt_palette(palette: Palette) -> QPalette:
    """For what the style sheet does not reach, such as the file chooser's lists."""
    role = QPalette.ColorRole
    colors = {
        role.WindowText: palette.text,
        role.Base: palette.surface,
        role.AlternateBase: palette.inset,
        role.Text: palette.text,
        role.ButtonText: palette.text,
        role.PlaceholderText: palette.muted,
        role.Highlight: palette.accent,
        role.HighlightedText: palette.on_accent,
        role.Link: palette.accent,
        role.ToolTipBase: palette.text,
        role.ToolTipText: palette.surface,
    }
    result = QPalette(QColor(palette.inset), QColor(palette.canvas))
    for each, color in colors.items():
        result.setColor(each, QColor(color))
    return result
