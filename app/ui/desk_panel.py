"""The live view of the desk, with the menu that changes what is on it."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFileDialog, QFrame

from app.core.wording import catalogue
from app.ui.controls import (
    STRETCH,
    Action,
    Button,
    Glyph,
    PlainButton,
    attach_menu,
    column,
    rounded,
    row,
    without_mnemonics,
)
from app.ui.dialogs.chooser import Chooser
from app.ui.look.appearance import Appearance
from app.ui.viewport import Viewport
from robot.world.scene import DEFAULT_SCENE, RANDOM_SCENE, preset_names

_LONGEST_TITLE = 220  # px


class DeskPanel(QFrame):
    scene_chosen = Signal(str)  # a preset's name or a file's path

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self._appearance = appearance
        self._scene = DEFAULT_SCENE

        self.scene_button = PlainButton("menu")
        chevron = Glyph(appearance, "chevron", size=16)
        self.scene_button.setLayout(row(STRETCH, chevron, margins=(0, 0, 6, 0)))
        self.chooser = Chooser(self, QFileDialog.FileMode.ExistingFile)
        self.chooser.fileSelected.connect(self.scene_chosen)
        self.put_back_button = Button(appearance, "desk.put_back", "quiet", icon="reset")
        self.presets = {name: QAction(self, checkable=True) for name in (*preset_names(), RANDOM_SCENE)}
        self._build_menu()

        self.viewport = Viewport(appearance.language)
        self.viewport.setMinimumSize(380, 200)

        tools = row(self.scene_button, STRETCH, self.put_back_button)
        picture = rounded(appearance, self.viewport)
        layout = column(tools, picture, spacing=6, margins=(8, 6, 8, 8))
        layout.setStretchFactor(picture, 1)
        self.setLayout(layout)
        self._translate()
        self._tint()
        appearance.language_changed.connect(self._translate)
        appearance.theme_changed.connect(self._tint)

    def show_scene(self, source: str) -> None:
        self._scene = source
        for name, action in self.presets.items():
            action.setChecked(name == source)
        title = self.fontMetrics().elidedText(
            self._title(source), Qt.TextElideMode.ElideMiddle, _LONGEST_TITLE
        )
        self.scene_button.setText(without_mnemonics(title))
        self.scene_button.setAccessibleName(self._appearance.text("desk.menu", name=title))

    def _build_menu(self) -> None:
        menu = attach_menu(self.scene_button)
        group = QActionGroup(self)
        group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for name, action in self.presets.items():
            action.triggered.connect(lambda _=False, name=name: self._choose_preset(name))
            menu.addAction(group.addAction(action))
        menu.addSeparator()
        open_action = Action(self._appearance, "desk.open", self, icon="folder")
        open_action.setShortcut("Ctrl+O")
        open_action.triggered.connect(self.chooser.show)
        menu.addAction(open_action)
        self.addAction(open_action)

    def _choose_preset(self, name: str) -> None:
        self.show_scene(self._scene)  # the tick moves only once the desk has really changed
        self.scene_chosen.emit(name)

    def _title(self, source: str) -> str:
        has_words = f"ui.scenes.{source}" in catalogue(self._appearance.language)
        return self._appearance.text(f"scenes.{source}") if has_words else Path(source).stem

    def _translate(self) -> None:
        for name, action in self.presets.items():
            action.setText(self._title(name))
        self.show_scene(self._scene)
        self.chooser.setWindowTitle(self._appearance.text("desk.open_title"))
        self.chooser.setNameFilters(
            [self._appearance.text(f"desk.{key}") for key in ("scene_files", "all_files")]
        )
        self.viewport.set_language(self._appearance.language)

    def _tint(self) -> None:
        self.viewport.set_dark(self._appearance.is_dark)
