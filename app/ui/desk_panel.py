"""The live view of the desk or the camera's, under the desk's name and the ways into the side panels."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from app.core.lab import Setup
from app.ui.camera.page import CameraPage
from app.ui.controls import STRETCH, Button, PlainLabel, column, framed, rounded, row
from app.ui.fields import Segments
from app.ui.look.appearance import Appearance
from app.ui.side.lab import title_of
from app.ui.side.panel import TABS
from app.ui.side.tab import BARE_WIDTH, TabButton
from app.ui.viewport import Viewport
from robot.world.scene import DEFAULT_SCENE

_LONGEST_TITLE = 230  # px
_GAP = 6  # px
_MARGIN = 8  # px
_VIEW_KEYS = "Ctrl+G"


class DeskPanel(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self._appearance = appearance
        self._setup = Setup(DEFAULT_SCENE, ())
        self._real_title: str | None = None

        self.title = PlainLabel(style="strong")
        self.title.setMinimumSize(1, 34)
        self.put_back_button = Button(appearance, "desk.put_back", "quiet", icon="reset")
        self.side_buttons = {name: TabButton(appearance, name, "wayIn") for name in TABS}
        self.ways_in = framed(row(*self.side_buttons.values(), spacing=_GAP))
        self.ways_in.setMinimumWidth(len(TABS) * (BARE_WIDTH + _GAP) - _GAP)  # words never widen the window
        self.viewport = Viewport(appearance.language)
        self.viewport.setMinimumSize(380, 200)
        self.camera = CameraPage(appearance)
        self.views = Segments(appearance, "camera.view", ("desk", "camera"), "desk")

        picture = rounded(appearance, self.viewport)
        picture.setContentsMargins(0, 0, 0, 0)
        self._pages = QStackedLayout()
        switch = framed(row(self.views), "views")
        tools = row(switch, _GAP, self.title, STRETCH, self.put_back_button, self.ways_in, spacing=_GAP)
        layout = column(tools, self._pages, spacing=6, margins=(_MARGIN, 6, _MARGIN, _MARGIN))
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self._column = layout
        for page in (framed(picture), self.camera):
            self._pages.addWidget(page)
        self.views.chosen.connect(lambda: self.show_cover(None))
        QShortcut(QKeySequence(_VIEW_KEYS), self).activated.connect(self._turn_page)
        self._translate()
        self._tint()
        appearance.language_changed.connect(self._translate)
        appearance.theme_changed.connect(self._tint)

    def show_setup(self, setup: Setup) -> None:
        self._setup = setup
        appearance = self._appearance
        title = appearance.text(self._real_title) if self._real_title else title_of(setup, appearance)
        self.title.ensurePolished()
        room = min(self._room_for_title, _LONGEST_TITLE)
        self.title.setText(self.title.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room))
        self._fit_ways_in()

    def show_real_desk(self, title_key: str | None) -> None:
        """With a real arm the scene is only what is believed of its desk. None is for the simulated one."""
        if title_key != self._real_title:
            self._real_title = title_key
            self.put_back_button.set_key("arm.lab.put_back" if title_key else "desk.put_back")
            self.show_setup(self._setup)

    def add_heading(self, heading: QWidget) -> None:
        """Between the tools and the picture."""
        self._column.insertWidget(1, heading)

    def add_cover(self, cover: QWidget) -> None:
        self._pages.addWidget(cover)

    def show_cover(self, cover: QWidget | None) -> None:
        """In place of the desk or the camera, which None brings back."""
        is_camera = self.views.buttons["camera"].isChecked()
        self._pages.setCurrentIndex(self._pages.indexOf(cover) if cover else int(is_camera))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_setup(self._setup)

    @property
    def _room_for_title(self) -> int:
        ways_in = 0 if self.ways_in.isHidden() else self.ways_in.minimumWidth() + _GAP
        others = sum(part.sizeHint().width() + 2 * _GAP for part in (self.views, self.put_back_button))
        return self.width() - others - ways_in - 2 * _MARGIN

    def _turn_page(self) -> None:
        self.views.buttons["desk" if self._pages.currentIndex() else "camera"].setChecked(True)

    def _fit_ways_in(self) -> None:
        others = sum(
            part.sizeHint().width() + _GAP for part in (self.views, self.title, self.put_back_button)
        )
        room = self.width() - others - 2 * _MARGIN
        wanted = sum(button.width_with_words + _GAP for button in self.side_buttons.values())
        for button in self.side_buttons.values():
            button.show_words(wanted <= room)

    def _translate(self) -> None:
        self.show_setup(self._setup)
        self.views.setToolTip(QKeySequence(_VIEW_KEYS).toString(QKeySequence.SequenceFormat.NativeText))
        self.viewport.set_language(self._appearance.language)

    def _tint(self) -> None:
        self.viewport.set_dark(self._appearance.is_dark)
