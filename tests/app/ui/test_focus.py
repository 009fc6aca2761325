from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from app.storage.settings import Settings
from app.ui.controls import column, framed
from app.ui.dialogs.settings import SettingsDialog
from app.ui.dialogs.settings_fields import Setting, SettingText
from app.ui.preferences import Preferences
from tests.app.ui.helpers import activate


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)
    return QApplication.focusWidget()


async def test_tab_goes_from_the_open_tab_through_a_late_page_to_close(appearance, shown, tmp_path):
    dialog = SettingsDialog(appearance, Preferences(tmp_path / "settings.toml", Settings()), shown(QWidget()))
    first, last, layout = QLineEdit(), QLineEdit(), column()
    dialog.add_page("skills.title", "hand", framed(layout), scrolls=True)
    layout.addWidget(last)
    layout.insertWidget(0, first)
    dialog.show()
    await activate(dialog)
    dialog.tabs[-1].setChecked(True)
    first.setFocus()
    assert press(Qt.Key.Key_Tab) is last
    assert press(Qt.Key.Key_Tab).text() == "Close"
    assert press(Qt.Key.Key_Tab) is dialog.tabs[-1]
    assert press(Qt.Key.Key_Up) is dialog.tabs[-2] and dialog.models.isVisible()
    await dialog.models.profiles.close()


def test_a_field_follows_its_setting_unless_it_is_being_edited(appearance, shown, tmp_path):
    preferences = Preferences(tmp_path / "settings.toml", Settings())
    setting = Setting(preferences, "openclaw", "folder")
    text = shown(SettingText(appearance, "openclaw.place.folder", "", setting, str.strip))
    setting.change("there")
    assert text.field.text() == "there"
    QTest.keyClicks(text.field, "abouts")
    setting.change("elsewhere")
    QTest.keyClick(text.field, Qt.Key.Key_Return)
    assert setting.value == "thereabouts"
    preferences.close()
