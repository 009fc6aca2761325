"""The small widgets of the wizard's pages."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QWidget

from app.core.wording import Wording
from app.ui.controls import (
    STRETCH,
    Button,
    Glyph,
    Label,
    PlainButton,
    PlainLabel,
    column,
    discard,
    plain_tip,
    restyle,
    row,
    without_mnemonics,
)
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

KEY = "arm_setup"


def paragraphs(appearance: Appearance, phrases: Sequence[Phrase]) -> str:
    return "\n\n".join(map(Wording(appearance.language).say, phrases))


def selectable(text: str = "", style: str = "") -> PlainLabel:
    """For what may hold a command or a path to copy."""
    label = PlainLabel(text, style, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class Note(QFrame):
    """Phrases in a box, which is hidden while there are none. A screen reader is told of new ones."""

    def __init__(self, appearance: Appearance, style: str) -> None:
        super().__init__()
        self.setObjectName(style)
        self._appearance, self.label = appearance, selectable()
        self.setLayout(column(self.label, margins=(12, 9, 12, 9)))
        self.hide()

    def show_phrases(self, phrases: Sequence[Phrase]) -> None:
        text = paragraphs(self._appearance, phrases)
        if text != self.label.text():
            self.label.setText(text)
            self.setVisible(bool(text))
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))


class NextButton(Button):
    """It stays put from page to page, so a double click or a held key would press the next page's unread."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            super().keyPressEvent(event)


class Trail(QWidget):
    """Steps in a row or a column, each done, at hand or to come."""

    def __init__(
        self, labels: Sequence[QWidget], appearance: Appearance, *, is_upright: bool = False
    ) -> None:
        super().__init__()
        self._steps = [(Glyph(appearance, "step-pending"), label) for label in labels]
        rows = [row(*parts, spacing=6) for parts in self._steps]
        self.setLayout(column(*rows, spacing=5) if is_upright else row(*rows, STRETCH, spacing=22))

    def show_progress(self, done: Sequence[int], current: int | None) -> None:
        for index, (glyph, label) in enumerate(self._steps):
            if index == current:
                glyph.set_icon("go-forward", Tone.ACCENT)
            elif index in done:
                glyph.set_icon("step-done", Tone.SUCCESS)
            else:
                glyph.set_icon("step-pending", Tone.MUTED)
            restyle(label, "tone", Tone.TEXT if index == current else Tone.MUTED)


Option = tuple[str, str, Tone]  # words, and the name and tone of an icon


class Options(QWidget):
    """A list to choose one from, by mouse or arrow keys. `chosen` tells only of what the user chose."""

    chosen = Signal(int)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.buttons: list[PlainButton] = []
        self._appearance, self._shown = appearance, object()
        self._group, self._list = QButtonGroup(self), column(spacing=2)
        self._group.idToggled.connect(self._announce)  # an arrow key makes no click
        self.setLayout(self._list)

    def show_options(self, options: Sequence[Option], current: int | None) -> None:
        if (wanted := (tuple(options), self._appearance.palette)) != self._shown:
            self._shown = wanted
            self._rebuild(options)
        if self._group.checkedId() != (-1 if current is None else current):
            with QSignalBlocker(self._group):
                self._group.setExclusive(False)  # or the last one could not be unchecked
                for index, button in enumerate(self.buttons):
                    button.setChecked(index == current)
                self._group.setExclusive(True)

    def _announce(self, index: int, is_checked: bool) -> None:
        if is_checked:
            self.chosen.emit(index)

    def _rebuild(self, options: Sequence[Option]) -> None:
        while self.buttons:
            self._group.removeButton(self.buttons[-1])
            discard(self.buttons.pop())
        for index, (words, icon, tone) in enumerate(options):
            button = PlainButton("tab")
            button.setText(" " + without_mnemonics(words))
            button.setIcon(self._appearance.icon(icon, tone))
            button.setCheckable(True)
            button.setMinimumWidth(1)  # a long path must not widen the dialog
            button.setToolTip(plain_tip(words))
            self._group.addButton(button, index)
            self._list.addWidget(button)
            self.buttons.append(button)


def bullet(appearance: Appearance, key: str, icon: str, tone: Tone = Tone.ACCENT) -> QWidget:
    widget = QWidget()
    widget.setLayout(row(column(Glyph(appearance, icon, tone), STRETCH), Label(appearance, key, wrap=True)))
    return widget
