"""Small widgets that keep themselves in the current language and theme.

A `style` is the name by which resources/themes/window.qss knows a widget.
"""

from __future__ import annotations

import html

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from app.core.wording import Wording
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

STRETCH = None  # in `row` and `column`: take up the free space
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)

Part = QWidget | QLayout | int | None  # an int is a gap in pixels
Margins = tuple[int, int, int, int]  # left, top, right, bottom


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: Margins
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        match part:
            case QWidget():
                layout.addWidget(part)
            case QLayout():
                layout.addLayout(part)
            case int():
                layout.addSpacing(part)
            case None:
                layout.addStretch(1)
    return layout


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def discard(widget: QWidget) -> None:
    """Take a widget off the screen at once, and free it when its signals have been handled."""
    widget.hide()
    widget.deleteLater()


def restyle(widget: QWidget, name: str, value: str | bool) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is; Qt would otherwise guess whether it is HTML."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>'


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def without_mnemonics(text: str) -> str:
    return text.replace("&", "&&")


class PlainLabel(QLabel):
    """Shows its text as text, whatever is in it."""

    def __init__(self, text: str = "", style: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setObjectName(style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        if wrap:
            self.setWordWrap(True)
            # A word that is too long to wrap must not widen the window.
            self.setMinimumWidth(1)
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)


class Label(PlainLabel):
    def __init__(self, appearance: Appearance, key: str, style: str = "", *, wrap: bool = False) -> None:
        super().__init__(style=style, wrap=wrap)
        self._appearance = appearance
        self.set_key(key)
        appearance.language_changed.connect(self._translate)

    def set_key(self, key: str, /, **values: object) -> None:
        self._key, self._values = key, values
        self._translate()

    def _translate(self) -> None:
        self.setText(self._appearance.text(self._key, **self._values))


class PhraseLabel(PlainLabel):
    """For words from any table. It is hidden while it has none."""

    def __init__(self, appearance: Appearance, style: str = "") -> None:
        super().__init__(style=style, wrap=True)
        self._appearance = appearance
        self.show_phrase(None)
        appearance.language_changed.connect(self._translate)

    def show_phrase(self, phrase: Phrase | None) -> None:
        self._phrase = phrase
        self._translate()
        self.setVisible(phrase is not None)

    def _translate(self) -> None:
        self.setText(Wording(self._appearance.language).say(self._phrase) if self._phrase else "")


class Glyph(QWidget):
    """An icon on its own."""

    def __init__(self, appearance: Appearance, name: str, tone: Tone = Tone.MUTED, size: int = 18) -> None:
        super().__init__()
        self._appearance = appearance
        self.setFixedSize(size, size)
        self.set_icon(name, tone)

    def set_icon(self, name: str, tone: Tone) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._appearance.icon(self._name, self._tone, self.width()).paint(painter, self.rect())


class _Corners(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        outside = QPainterPath()
        outside.addRect(self.rect())
        outside.addRoundedRect(self.rect(), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outside, QColor(self._appearance.palette.surface))


def rounded(appearance: Appearance, picture: QWidget) -> QLayout:
    """Rounds the corners of a picture that lies on a card, by covering them."""
    layout = QGridLayout()
    layout.addWidget(picture, 0, 0)
    layout.addWidget(_Corners(appearance), 0, 0)
    return layout


class PlainButton(QPushButton):
    """Takes the focus from the keyboard only, so that a click leaves it in the message field."""

    def __init__(self, style: str = "") -> None:
        super().__init__()
        self.setObjectName(style)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.click()
        else:
            super().keyPressEvent(event)


class Button(PlainButton):
    _ICON_GAP = 4  # px

    def __init__(
        self, appearance: Appearance, key: str, style: str = "", *, icon: str = "", tone: Tone = Tone.MUTED
    ) -> None:
        super().__init__(style)
        self._appearance = appearance
        self._tone = tone
        self.setIconSize(QSize(18 + self._ICON_GAP, 18))
        self.set_key(key)
        self.set_icon(icon)
        appearance.language_changed.connect(self._translate)
        appearance.theme_changed.connect(self._follow_theme)

    def set_key(self, key: str) -> None:
        self._key = key
        self._translate()

    def set_icon(self, name: str, tone: Tone | None = None) -> None:
        self._icon, self._tone = name, tone or self._tone
        self._tint()

    def _translate(self) -> None:
        self.setText(self._appearance.text(self._key))

    def showEvent(self, event: QShowEvent) -> None:
        self._tint()
        super().showEvent(event)

    def _follow_theme(self) -> None:
        """Drawing the icons of all the hidden buttons as well would stall the loop."""
        if self.isVisible():
            self._tint()

    def _tint(self) -> None:
        if self._icon:
            self.setIcon(self._appearance.icon(self._icon, self._tone, gap=self._ICON_GAP))


class IconButton(Button):
    """Its words are its tooltip and its name for a screen reader."""

    _ICON_GAP = 0

    def __init__(
        self,
        appearance: Appearance,
        key: str,
        icon: str,
        style: str = "icon",
        *,
        tone: Tone = Tone.MUTED,
        shortcut: str = "",
    ) -> None:
        self._keys = QKeySequence(shortcut)
        super().__init__(appearance, key, style, icon=icon, tone=tone)
        self.setShortcut(self._keys)

    def _translate(self) -> None:
        name = self._appearance.text(self._key)
        keys = self._keys.toString(QKeySequence.SequenceFormat.NativeText)
        self.setAccessibleName(name)
        self.setToolTip(f"{name} ({keys})" if keys else name)


class Switch(QCheckBox):
    def __init__(self, appearance: Appearance, key: str, hint_key: str) -> None:
        super().__init__()
        self._appearance, self._key, self._hint_key = appearance, key, hint_key
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def _translate(self) -> None:
        self.setText(self._appearance.text(self._key))
        self.setToolTip(self._appearance.text(self._hint_key))


class Action(QAction):
    def __init__(self, appearance: Appearance, key: str, parent: QObject, *, icon: str = "") -> None:
        super().__init__(parent)
        self._appearance, self._key, self._icon = appearance, key, icon
        self._refresh()
        appearance.language_changed.connect(self._refresh)
        appearance.theme_changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.setText(self._appearance.text(self._key))
        if self._icon:
            self.setIcon(self._appearance.icon(self._icon))


def attach_menu(button: QPushButton) -> QMenu:
    """A menu that drops from a button. QPushButton.setMenu would run it in a nested event loop."""
    menu = QMenu(button)
    button.clicked.connect(lambda: menu.popup(button.mapToGlobal(button.rect().bottomLeft())))
    return menu
