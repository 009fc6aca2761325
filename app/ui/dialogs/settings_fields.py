"""Fields that are each tied to one setting. Preferences checks nothing, so they pass on only good values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QFocusEvent, QHideEvent, QWheelEvent
from PySide6.QtWidgets import QPlainTextEdit, QSlider, QWidget

from app.core.wording import Wording
from app.ui.controls import STRETCH, PhraseLabel, PlainLabel, Switch, column, restyle, row
from app.ui.fields import NumberField, TextField
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.system.status import Remark
from robot.phrase import Phrase

_NUMBER_WIDTH, _TEXT_WIDTH, _NOTES_HEIGHT = 80, 200, 64  # px
_LONGEST_TEXT = 60  # characters
_SPEED_STEPS = 10  # slider positions per rad/s


@dataclass(frozen=True)
class Setting:
    preferences: Preferences
    section: str
    name: str

    @property
    def value(self) -> Any:
        return getattr(getattr(self.preferences.settings, self.section), self.name)

    @property
    def limits(self) -> tuple[float, float]:
        """Of a number, as the settings file allows them."""
        section = type(getattr(self.preferences.settings, self.section))
        lowest, highest = section.model_fields[self.name].metadata
        return lowest.ge, highest.le

    def change(self, value: object) -> None:
        self.preferences.change(self.section, **{self.name: value})


class SettingSwitch(Switch):
    """It follows its setting, which the tray and the ball may change too."""

    def __init__(self, appearance: Appearance, key: str, hint_key: str, setting: Setting) -> None:
        super().__init__(appearance, key, hint_key)
        self._setting = setting
        self._follow()
        self.toggled.connect(setting.change)
        setting.preferences.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setChecked(self._setting.value)


class SettingNumber(NumberField):
    """A whole number. It follows its setting, which another page or a gateway may change too."""

    def __init__(self, appearance: Appearance, key: str, setting: Setting) -> None:
        super().__init__(appearance, key, setting.limits, decimals=0)
        self.setFixedWidth(_NUMBER_WIDTH)
        self.setKeyboardTracking(False)  # on the way to 30, 3 must not take effect
        self._setting = setting
        self._follow()
        self.valueChanged.connect(lambda value: setting.change(round(value)))
        setting.preferences.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.value() != self._setting.value:
            with QSignalBlocker(self):
                self.setValue(self._setting.value)


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change an arm's speed


class SpeedSlider(QWidget):
    """In rad/s. It follows its setting, which another slider may change too."""

    def __init__(self, appearance: Appearance, key: str, setting: Setting) -> None:
        super().__init__()
        self._appearance, self._key, self._setting = appearance, key, setting
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(*(round(limit * _SPEED_STEPS) for limit in setting.limits))
        self.slider.setPageStep(2)
        self._reading = PlainLabel(style="strong")
        self.setLayout(row(self.slider, self._reading, spacing=16))
        self._follow()
        self.slider.valueChanged.connect(lambda position: setting.change(position / _SPEED_STEPS))
        setting.preferences.changed.connect(self._follow)
        appearance.language_changed.connect(self._follow)

    def _follow(self) -> None:
        speed = self._setting.value
        with QSignalBlocker(self.slider):  # a value from the file may lie between two positions
            self.slider.setValue(round(speed * _SPEED_STEPS))
        self._reading.setText(self._appearance.text("settings.speed.reading", speed=f"{speed:.1f}"))
        self.slider.setAccessibleName(self._appearance.text(f"{self._key}.name"))


class SettingText(QWidget):
    """A short text, saved when it is left. `read` gives its proper spelling, or why it has none."""

    def __init__(
        self,
        appearance: Appearance,
        key: str,
        placeholder_key: str,
        setting: Setting,
        read: Callable[[str], str | Phrase],
        *,
        is_long: bool = False,
    ) -> None:
        super().__init__()
        self._appearance, self._setting, self._read = appearance, setting, read
        self._is_refused = False
        self._standing_remark: Remark | None = None
        self.field = TextField(appearance, key, placeholder_key)
        if not is_long:
            self.field.setFixedWidth(_TEXT_WIDTH)
            self.field.setMaxLength(_LONGEST_TEXT)
        self.field.setText(setting.value)
        self.field.editingFinished.connect(self._commit)
        self.remark = PhraseLabel(appearance, "hint")
        self.setLayout(column(self.field if is_long else row(self.field, STRETCH), self.remark, spacing=4))
        setting.preferences.changed.connect(self._follow)

    def show_remark(self, remark: Remark | None) -> None:
        """About the saved value. A refusal of what was typed goes before it."""
        self._standing_remark = remark
        if not self._is_refused:
            self._show(remark)

    def hideEvent(self, event: QHideEvent) -> None:
        self._commit()

    def _follow(self) -> None:
        """Another page or a gateway may change the setting too. What is being typed is left alone."""
        if not self.field.isModified() and self.field.text() != self._setting.value:
            self.field.setText(self._setting.value)

    def _commit(self) -> None:
        if not self.field.isModified():
            return
        reading = self._read(self.field.text())
        self._is_refused = isinstance(reading, Phrase)
        if isinstance(reading, Phrase):
            self._show(Remark(reading, is_problem=True))
            words = Wording(self._appearance.language).say(reading)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self.field, words))
        else:
            self.field.setText(reading)
            self._setting.change(reading)
            self._show(self._standing_remark)

    def _show(self, remark: Remark | None) -> None:
        self.remark.show_phrase(remark.phrase if remark else None)
        restyle(self.remark, "problem", bool(remark and remark.is_problem))


class SettingNotes(QPlainTextEdit):
    """A few lines of text, saved when they are left."""

    def __init__(self, appearance: Appearance, key: str, placeholder_key: str, setting: Setting) -> None:
        super().__init__(setting.value)
        self.setObjectName("settingNotes")
        self._appearance, self._key, self._placeholder_key = appearance, key, placeholder_key
        self._setting = setting
        self.setFixedHeight(_NOTES_HEIGHT)
        self.setTabChangesFocus(True)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._commit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._commit()

    def _commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self._setting.change(self.toPlainText().strip())

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))
        self.setPlaceholderText(self._appearance.text(self._placeholder_key))
