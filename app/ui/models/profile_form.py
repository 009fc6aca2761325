"""The fields of one model profile. A field is saved when it is left, and the key is never shown."""

from __future__ import annotations

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from app.providers.presets import PRESETS
from app.ui.controls import STRETCH, Button, IconButton, Label, PhraseLabel, Switch, column, restyle, row
from app.ui.fields import Choice, NumberField, TextField, form
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.models.profiles import Profiles
from robot.phrase import Phrase

_LONGEST_NAME = 40  # characters
_TIMEOUTS = (1, 600)  # s, as the settings allow
_MARKS_OF_A_SECRET = frozenset("@?")  # in an address, which goes into the settings file


class ProfileForm(QWidget):
    def __init__(self, appearance: Appearance, profiles: Profiles) -> None:
        super().__init__()
        self._appearance, self._profiles = appearance, profiles
        self.name = ""
        self.name_field = TextField(appearance, "models.name")
        self.name_field.setMaxLength(_LONGEST_NAME)
        self.preset = Choice(appearance, "models.preset")
        self.address = TextField(appearance, "models.address")
        self.model = TextField(appearance, "models.model", "models.model_hint")
        self.timeout = NumberField(appearance, "models.timeout", _TIMEOUTS, decimals=1)
        self.key = TextField(appearance, "models.key.name", "models.key.paste")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.save_key_button = Button(appearance, "models.key.save", "compact")
        self.delete_key_button = IconButton(appearance, "models.key.delete", "trash", "square")
        self.key_state = PhraseLabel(appearance, "hint")
        self.confirm = Switch(appearance, "models.confirm", "models.confirm_hint")
        self.test_button = Button(appearance, "models.test", icon="plug")
        self.use_button = Button(appearance, "models.use_for_chat", "primary")
        self.result = PhraseLabel(appearance)
        self._lay_out()
        self._connect()
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_profile(self, name: str) -> None:
        self.commit()
        self.name = name
        self._forget_result()
        if self._exists:
            self._fill()
            self._show_key(name, False, None)
            self._look_for_key()

    def show_use(self) -> None:
        settings = self._profiles.settings
        self.use_button.setVisible(self.name not in (settings.chat, settings.speech))

    def commit(self) -> bool:
        """Save what has been typed. Returns whether all of it could be."""
        if not self._exists:
            return False
        is_valid = self._commit_name() & self._commit_server()
        if key := self.key.text().strip():
            self.key.setText("")  # unlike clear(), it cannot be undone
            self._forget_result()
            self._profiles.save_key(self.name, key)
        return is_valid

    def showEvent(self, event: QShowEvent) -> None:
        self._look_for_key()

    def hideEvent(self, event: QHideEvent) -> None:
        self.commit()

    @property
    def _exists(self) -> bool:
        return self.name in self._profiles.settings.profiles

    def _lay_out(self) -> None:
        appearance = self._appearance
        self.timeout.setFixedWidth(64)
        identity = row(self.name_field, 6, Label(appearance, "models.preset", "muted"), self.preset)
        for field in (self.name_field, self.preset):
            identity.setStretchFactor(field, 1)
        fields = form(
            appearance,
            {
                "models.name": identity,
                "models.address": self.address,
                "models.model": row(
                    self.model, 6, Label(appearance, "models.timeout", "muted"), self.timeout
                ),
                "models.key.name": row(self.key, self.save_key_button, self.delete_key_button, spacing=6),
            },
        )
        fields.addWidget(self.key_state, fields.rowCount(), 1)
        actions = row(self.test_button, self.use_button, STRETCH)
        self.setLayout(column(fields, row(self.confirm, STRETCH), actions, self.result, spacing=6))

    def _connect(self) -> None:
        self.name_field.editingFinished.connect(self._commit_name)
        for field in (self.address, self.model, self.timeout):
            field.editingFinished.connect(self._commit_server)
        self.key.returnPressed.connect(self.commit)
        self.key.textChanged.connect(lambda text: self.save_key_button.setEnabled(bool(text.strip())))
        self.save_key_button.setEnabled(False)
        self.save_key_button.clicked.connect(self.commit)
        self.delete_key_button.clicked.connect(lambda: self._profiles.delete_key(self.name))
        self.preset.chosen.connect(self._take_preset)
        self.confirm.clicked.connect(self._take_confirming)
        self.test_button.clicked.connect(self._test)
        self.use_button.pressed.connect(self.commit)
        self._profiles.key_known.connect(self._show_key)
        self._profiles.concluded.connect(self._show_result)

    def _fill(self) -> None:
        profile = self._profiles.settings.profiles[self.name]
        self.name_field.setText(self.name)
        self.preset.set_value(profile.preset)
        self.address.setText(profile.base_url)
        self.model.setText(profile.model)
        self.timeout.setValue(profile.timeout)
        self.confirm.setChecked(profile.confirm_readings)
        self._hint_at_address()
        self.show_use()

    def _commit_name(self) -> bool:
        old, new = self.name, self.name_field.text().strip()
        if new == old or not self._exists:
            return True
        if not new or new in self._profiles.settings.profiles:
            self.name_field.setText(old)
            self._show_result(
                False, Phrase("ui.models.name_taken" if new else "ui.models.name_empty", name=new)
            )
            return False
        self.name = new
        self._profiles.rename(old, new)
        return True

    def _commit_server(self) -> bool:
        if not self._exists:
            return False
        self._change(model=self.model.text().strip(), timeout=self.timeout.value())
        if _MARKS_OF_A_SECRET & set(self.address.text()):
            self._show_result(False, Phrase("ui.models.secret_address"))
            return False
        self._change(base_url=self.address.text().strip())
        return True

    def _take_preset(self, preset: str) -> None:
        self._commit_server()
        if preset != self._profiles.settings.profiles[self.name].preset:
            self.address.clear()
            self._change(preset=preset, base_url="")
            self._hint_at_address()

    def _take_confirming(self, is_on: bool) -> None:
        self._commit_server()
        self._profiles.change(self.name, confirm_readings=is_on)
        self.confirm.setChecked(is_on)

    def _change(self, **values: object) -> None:
        before = self._profiles.settings.profiles[self.name]
        self._profiles.change(self.name, **values)
        if (after := self._profiles.settings.profiles[self.name]) != before:
            self.confirm.setChecked(after.confirm_readings)
            self._forget_result()
            self._look_for_key()

    def _look_for_key(self) -> None:
        if self._exists and self.isVisible():  # not at the start, since a keyring may ask to be unlocked
            self._profiles.look_for_key(self.name)

    def _show_key(self, name: str, is_saved: bool, state: Phrase | None) -> None:
        if name == self.name:
            self.key.set_placeholder("models.key.replace" if is_saved else "models.key.paste")
            self.delete_key_button.setVisible(is_saved)
            self.key_state.show_phrase(state)

    def _test(self) -> None:
        if self.commit():
            restyle(self.result, "tone", Tone.MUTED)
            is_speech = self._profiles.is_for_speech(self.name)
            self.result.show_phrase(Phrase("ui.models.testing_speech" if is_speech else "ui.models.testing"))
            self._profiles.test(self.name)

    def _forget_result(self) -> None:
        self._profiles.abandon_test()
        self.result.show_phrase(None)

    def _show_result(self, has_worked: bool, result: Phrase) -> None:
        restyle(self.result, "tone", Tone.SUCCESS if has_worked else Tone.DANGER)
        self.result.show_phrase(result)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.result.text()))

    def _hint_at_address(self) -> None:
        self.address.setPlaceholderText(PRESETS[self.preset.value].base_url or "https://example.com/v1")

    def _translate(self) -> None:
        labels = {name: preset.label for name, preset in PRESETS.items()}
        self.preset.offer(list((labels | {"custom": self._appearance.text("models.custom")}).items()))
        self._hint_at_address()
