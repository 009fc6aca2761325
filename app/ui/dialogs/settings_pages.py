"""The pages of the settings dialog."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QLayout, QWidget

from app.ui.controls import STRETCH, Button, Label, PlainLabel, Switch, column, row
from app.ui.dialogs.chooser import Chooser
from app.ui.dialogs.settings_fields import Setting, SpeedSlider
from app.ui.fields import Segments
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.viewport import check_skin_folder

_FIELD_HEIGHT = 32  # px, as in the style sheet


def setting(appearance: Appearance, key: str, *controls: QWidget | QLayout) -> QLayout:
    """A setting's name and hint, above its controls."""
    name = Label(appearance, f"{key}.name", "strong")
    return column(name, Label(appearance, f"{key}.hint", "hint", wrap=True), 6, *controls, spacing=2)


def named_fields(appearance: Appearance, fields: Mapping[str, QWidget]) -> QLayout:
    """Fields after their names. A name stays level with its field when a remark appears below that."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(8)
    grid.setColumnStretch(1, 1)
    for index, (key, field) in enumerate(fields.items()):
        name = Label(appearance, key)
        name.setFixedHeight(_FIELD_HEIGHT)
        grid.addWidget(name, index, 0, Qt.AlignmentFlag.AlignTop)
        is_narrow = field.minimumWidth() == field.maximumWidth()
        grid.addLayout(row(field, STRETCH) if is_narrow else row(field), index, 1)
    return grid


class GeneralPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        window = preferences.settings.window
        self.language = Segments(appearance, "settings.language", ("system", "en", "zh"), window.language)
        self.language.chosen.connect(lambda value: preferences.change("window", language=value))
        self.theme = Segments(appearance, "settings.theme", ("system", "light", "dark"), window.theme)
        self.theme.chosen.connect(lambda value: preferences.change("window", theme=value))
        self.setLayout(
            column(
                setting(appearance, "settings.language", row(self.language, STRETCH)),
                setting(appearance, "settings.theme", row(self.theme, STRETCH)),
                spacing=22,
            )
        )


class ViewPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self._appearance, self._preferences = appearance, preferences
        self.shadows = Switch(appearance, "settings.shadows.switch", "settings.shadows.hint")
        self.shadows.setChecked(preferences.settings.view.shadows)
        self.shadows.toggled.connect(lambda is_on: preferences.change("view", shadows=is_on))

        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.Directory)
        self.chooser.fileSelected.connect(self.use_skin)
        choose_button = Button(appearance, "settings.skin.choose", icon="folder")
        choose_button.clicked.connect(self._choose_skin)
        self.built_in_button = Button(appearance, "settings.skin.built_in")
        self.built_in_button.clicked.connect(lambda: self.use_skin(""))
        self.skin_folder = PlainLabel(style="muted", wrap=True)
        self.skin_problem = PlainLabel(style="problem", wrap=True)

        buttons = row(choose_button, self.built_in_button, STRETCH)
        self.setLayout(
            column(
                setting(appearance, "settings.shadows", row(self.shadows, STRETCH)),
                setting(appearance, "settings.skin", column(buttons, self.skin_folder, self.skin_problem)),
                spacing=22,
            )
        )
        self._show_skin(problem=None)

    def use_skin(self, folder: str) -> None:
        problem = check_skin_folder(folder, self._appearance.language) if folder else None
        if problem is None:
            self._preferences.change("view", skin_folder=folder)
        self._show_skin(problem)

    def _choose_skin(self) -> None:
        self.chooser.setWindowTitle(self._appearance.text("settings.skin.name"))
        self.chooser.show()

    def _show_skin(self, problem: str | None) -> None:
        folder = self._preferences.settings.view.skin_folder
        self.skin_folder.setText(folder)
        self.skin_folder.setVisible(bool(folder))
        self.built_in_button.setVisible(bool(folder))
        self.skin_problem.setText(problem or "")
        self.skin_problem.setVisible(problem is not None)


class ArmPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.speed = SpeedSlider(appearance, "settings.speed", Setting(preferences, "arm", "speed"))
        self.real_speed = SpeedSlider(
            appearance, "settings.real_speed", Setting(preferences, "real_arm", "speed")
        )
        self.setLayout(
            column(
                setting(appearance, "settings.speed", self.speed),
                setting(appearance, "settings.real_speed", self.real_speed),
                spacing=22,
            )
        )
