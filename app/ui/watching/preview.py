"""The preview with its buttons, and the numbers of the area that is chosen on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from app.ui.controls import Button, IconButton, Label, PhraseLabel, column, restyle, row
from app.ui.fields import NumberField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.watching.canvas import Canvas, Mark, Picture
from robot.phrase import Phrase
from vision.frames import Region

_KEY = "watching.preview"
_MOST_PIXELS = 32_000
_ASPECT = 9 / 16
_ENLARGED = 0.85  # of the screen


class AreaFields(QWidget):
    """For the keyboard. With no width or no height there is no area."""

    edited = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.numbers = {
            name: NumberField(appearance, f"{_KEY}.{name}", (0, _MOST_PIXELS), decimals=0)
            for name in ("left", "top", "width", "height")
        }
        self.clear_button = IconButton(appearance, f"{_KEY}.clear", "close", "square")
        self.clear_button.clicked.connect(lambda: self.set_area(None))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(4)
        grid.setVerticalSpacing(1)
        for place, (name, number) in enumerate(self.numbers.items()):
            grid.addWidget(Label(appearance, f"{_KEY}.{name}", "hint"), 0, place)
            grid.addWidget(number, 1, place)
            number.valueChanged.connect(self.edited)
        grid.addWidget(self.clear_button, 1, len(self.numbers))

    @property
    def area(self) -> Region | None:
        region = Region(*(round(number.value()) for number in self.numbers.values()))
        return region if region.area else None

    def set_area(self, area: Region | None) -> None:
        with QSignalBlocker(self):
            for number, value in zip(self.numbers.values(), astuple(area or Region(0, 0, 0, 0)), strict=True):
                number.setValue(value)
        self.edited.emit()


class Enlargement(QDialog):
    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.canvas = Canvas(appearance)
        self.done_button = Button(appearance, f"{_KEY}.done", "primary")
        self.done_button.clicked.connect(self.hide)
        # It covers the window's own.
        self.stop_button = Button(appearance, "stop.label", "stop", icon="stop", tone=Tone.ON_STOP)
        footer = row(
            Label(appearance, f"{_KEY}.drag", "muted", wrap=True), self.done_button, self.stop_button
        )
        self.setLayout(column(self.canvas, footer, margins=(12, 12, 12, 12)))

    def appear(self) -> None:
        self.setWindowTitle(self._appearance.text(f"{_KEY}.name"))
        self.resize(self.screen().availableSize() * _ENLARGED)
        self.show()
        self.activateWindow()


class Preview(QWidget):
    """Whoever shows it also finds a place for its `area_fields`."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._marks: Sequence[Mark] = ()
        self.canvas = Canvas(appearance)
        self.enlargement = Enlargement(appearance, self)
        self.area_fields = AreaFields(appearance)
        self.remark = PhraseLabel(appearance, "smallPrint")
        self.behind_button = Button(appearance, f"{_KEY}.behind", "compact", icon="eye", tone=Tone.ACCENT)
        self.live_button = Button(appearance, f"{_KEY}.go_live", "compact", icon="play")
        self.enlarge_button = IconButton(appearance, f"{_KEY}.enlarge", "enlarge", "square")
        buttons = row(self.behind_button, self.live_button, spacing=4)
        buttons.addWidget(self.enlarge_button, alignment=Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(self.canvas, buttons, self.remark, spacing=4))
        self.live_button.setEnabled(False)
        for canvas in self._canvases:
            canvas.dragged.connect(self.area_fields.set_area)
        self.area_fields.edited.connect(self._outline)

    def show_picture(self, picture: Picture | None, *, is_still: bool = False) -> None:
        for canvas in self._canvases:
            canvas.show_picture(picture)
        self.live_button.setEnabled(is_still)
        self.enlarge_button.setEnabled(picture is not None)

    def show_remark(self, remark: Phrase, tone: Tone = Tone.MUTED) -> None:
        self.remark.show_phrase(remark)
        restyle(self.remark, "tone", tone)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        self._outline()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A height that could give way would, whenever a line below wraps, and the buttons would jump."""
        self.canvas.setFixedHeight(round(self.width() * _ASPECT))

    @property
    def _canvases(self) -> tuple[Canvas, Canvas]:
        return self.canvas, self.enlargement.canvas

    def _outline(self) -> None:
        for canvas in self._canvases:
            canvas.show_outlines(self.area_fields.area, self._marks)
