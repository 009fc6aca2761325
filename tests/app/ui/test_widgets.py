"""The window on its own, shown events directly."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QListWidget,
    QSlider,
    QTableView,
    QWidget,
)

from app.core.events import (
    Activity,
    ActivityChanged,
    Confirmation,
    ConfirmationClosed,
    Notice,
    Preview,
    Progress,
    TaskCard,
)
from app.storage.settings import Settings
from app.ui.focus import OneOf
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.side.rows import Row, RowList
from app.ui.window import MainWindow


def confirmation(number, reason="The <glass> is fragile."):
    no_pictures = Preview((), 0.1, (), frozenset())
    return Confirmation(number, "main", ("Pick up the glass",), ("the glass",), (reason,), 30, no_pictures)


@pytest.fixture
def window(qtbot, appearance, tmp_path):
    preferences = Preferences(tmp_path / "settings.toml", Settings())
    window = MainWindow(appearance, preferences)
    with qtbot.waitExposed(window):
        window.show()
    yield window
    window.shut_down()
    window.deleteLater()
    preferences.close()


@pytest.fixture
def answers(window):
    given = []
    window.confirmation_dialog.answered.connect(lambda *answer: given.append(answer))
    return given


def activate(qtbot, dialog):
    dialog.show()
    dialog.activateWindow()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)


def test_the_confirmation_says_what_and_why_and_blocks_nothing(window):
    window.show_event(confirmation(1))
    dialog = window.confirmation_dialog
    assert dialog.isVisible()
    assert QApplication.activeModalWidget() is None
    assert (dialog.steps.text(), dialog.things.text()) == ("1. Pick up the glass", "The glass")
    assert dialog.reasons.text() == "The <glass> is fragile."
    assert "30 s" in dialog.countdown.text()
    stop = window.header.stop_button
    assert not dialog.frameGeometry().contains(stop.mapToGlobal(stop.rect().center()))


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Space])
def test_a_key_pressed_by_habit_denies(qtbot, window, answers, key):
    window.show_event(confirmation(1))
    activate(qtbot, window.confirmation_dialog)
    qtbot.keyClick(QApplication.focusWidget(), key)
    assert answers == [(1, False)]


def test_a_message_begun_over_the_confirmation_arrives_whole(qtbot, window, answers):
    window.show_event(confirmation(1))
    activate(qtbot, window.confirmation_dialog)
    deny = window.confirmation_dialog.deny_button
    with qtbot.waitSignal(window.chat.said, timeout=1000) as said:
        qtbot.keyClicks(deny, "don't move it")
        qtbot.keyClick(deny, Qt.Key.Key_Return)
    assert said.args[0] == "don't move it"
    assert answers == []


def test_the_confirmation_leaves_the_keyboard_to_a_message_being_written(qtbot, window):
    field = window.chat.composer.field
    activate(qtbot, window)
    field.setFocus()
    qtbot.keyClicks(field, "and th")
    window.show_event(confirmation(1))
    qtbot.wait(100)
    assert QApplication.focusWidget() is field


def test_closing_the_confirmation_denies(window, answers):
    window.show_event(confirmation(1))
    window.confirmation_dialog.close()
    assert answers == [(1, False)]
    assert not window.confirmation_dialog.isVisible()


def test_a_withdrawn_confirmation_is_not_answered_and_the_next_follows(qtbot, window, answers):
    window.show_event(confirmation(1))
    window.show_event(confirmation(2, "Another reason."))
    window.show_event(ConfirmationClosed(1))
    assert window.confirmation_dialog.reasons.text() == "Another reason."
    window.confirmation_dialog.approve_button.click()  # meant for the first
    assert not answers
    qtbot.waitUntil(window.confirmation_dialog.approve_button.isEnabled)
    window.confirmation_dialog.approve_button.click()
    assert answers == [(2, True)]


@pytest.mark.parametrize(
    "keys",
    [(Qt.Key.Key_Escape,), (Qt.Key.Key_Period, Qt.KeyboardModifier.ControlModifier)],
    ids=["esc", "ctrl"],
)
def test_stop_is_reached_from_every_dialog(qtbot, window, keys):
    window.show_event(ActivityChanged(Activity.MOVING))
    window.show_event(confirmation(1))
    choosers = (window.side.lab.desks.chooser, window.side.lab.desks.saver)
    for each in (window.confirmation_dialog, window, window.settings_dialog, window.matrix_dialog, *choosers):
        activate(qtbot, each)
        with qtbot.waitSignal(window.header.stop_pressed, timeout=1000):
            qtbot.keyClick(QApplication.focusWidget() or each, *keys)


def test_escape_closes_a_drop_down_list_and_also_stops_the_arm(qtbot, window):
    window.open_side("lab")
    window.side.lab.segments.buttons["objects"].click()
    activate(qtbot, window)
    window.show_event(ActivityChanged(Activity.MOVING))
    choice = window.side.lab.editor.color
    choice.showPopup()
    with qtbot.waitSignal(window.header.stop_pressed, timeout=1000):
        qtbot.keyClick(choice.view(), Qt.Key.Key_Escape)
    assert not choice.view().isVisible()


def test_escape_in_a_drop_down_list_leaves_its_dialog_open(qtbot, window):
    dialog = window.settings_dialog
    activate(qtbot, dialog)
    dialog.tabs[-1].click()
    choice = dialog.models.uses["chat"]
    choice.showPopup()
    qtbot.keyClick(choice.view(), Qt.Key.Key_Escape)
    assert (choice.view().isVisible(), dialog.isVisible()) == (False, True)


def test_a_mistyped_file_name_opens_no_modal_box(qtbot, window, tmp_path):
    chooser = window.side.lab.desks.chooser
    chooser.setDirectory(str(tmp_path))
    activate(qtbot, chooser)
    qtbot.keyClicks(QApplication.focusWidget(), "missing.json")
    with qtbot.waitSignal(window.side.lab.desks.scene_chosen, timeout=1000) as chosen:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert Path(chosen.args[0]) == tmp_path / "missing.json"


def test_escape_stops_the_arm_while_it_parks(qtbot, window):
    activate(qtbot, window)
    window.show_closing()
    window.show_event(ActivityChanged(Activity.READY))
    assert window.header.activity.text() == "Parking the arm"
    with qtbot.waitSignal(window.header.stop_pressed, timeout=1000):
        qtbot.keyClick(window, Qt.Key.Key_Escape)


def test_escape_closes_a_dialog_when_there_is_nothing_to_stop(qtbot, window):
    activate(qtbot, window.settings_dialog)
    with qtbot.assertNotEmitted(window.header.stop_pressed):
        qtbot.keyClick(window.settings_dialog, Qt.Key.Key_Escape)
    assert not window.settings_dialog.isVisible()


@pytest.mark.parametrize(("activity", "action"), [(Activity.HALTED, "Reset"), (Activity.LOST, "Restart")])
def test_a_latched_arm_shows_a_banner_until_it_is_ready(qtbot, window, activity, action):
    banner = window.halt_banner
    window.show_event(ActivityChanged(activity, "What happened."))
    assert (banner.isVisible(), banner.detail.text(), banner.button.text()) == (
        True,
        "What happened.",
        action,
    )
    activate(qtbot, window)
    with qtbot.waitSignal(banner.reset_wanted, timeout=1000):
        qtbot.keyClick(window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    window.show_event(ActivityChanged(Activity.READY))
    assert not banner.isVisible()


def test_notices_do_not_pile_up(window):
    for text in ("a", "b", "c", "d", "c"):
        window.show_event(Notice(text))
    assert [banner.text for banner in window.notices.banners] == ["b", "d", "c"]
    window.notices.banners[1].dismiss_button.click()
    assert [banner.text for banner in window.notices.banners] == ["b", "c"]
    window.chat.transcript.welcome.examples[0].click()
    assert not window.notices.isVisible()


def test_a_change_of_theme_waits_until_the_arm_is_still(qtbot, window, appearance):
    def is_dark():
        return window.grab().toImage().pixelColor(2, 2).lightness() < 60

    window.show_event(ActivityChanged(Activity.MOVING))
    appearance.choose("en", "dark")
    assert not is_dark()
    window.show_event(ActivityChanged(Activity.READY))
    qtbot.waitUntil(is_dark)


def test_every_control_has_a_name_and_takes_the_keyboard(window):
    in_choosers = {
        each for chooser in window.findChildren(QFileDialog) for each in chooser.findChildren(QWidget)
    }
    # Qt gives every table a select-all button, which can be turned off but not removed.
    tables = (each for each in window.findChildren(QTableView) if not each.isCornerButtonEnabled())
    unused_corners = {table.findChild(QAbstractButton) for table in tables}
    for control in set(window.findChildren(QWidget)) - in_choosers - unused_corners:
        if isinstance(control, QAbstractButton):
            assert control.accessibleName() or control.text(), control
            group = control.group()  # Tab stops on its chosen button, and the arrow keys reach the rest
            stop = group.checkedButton() if isinstance(group, OneOf) else control
            assert stop.focusPolicy() & Qt.FocusPolicy.TabFocus, control
        elif isinstance(control, QSlider | QListWidget | QTableView) or control.objectName() == "field":
            assert control.accessibleName(), control
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, control


@pytest.mark.parametrize("language", ["en", "zh"])
def test_everything_fits_a_small_laptop(window, appearance, language):
    appearance.choose(language, "light")
    window.show_event(ActivityChanged(Activity.HALTED, "A long account. " * 12))
    window.show_event(Notice("/a/very/long/path" * 200))
    for each in (window, window.settings_dialog, window.confirmation_dialog, window.matrix_dialog):
        each.layout().activate()
        assert each.minimumSizeHint().width() <= 1000
        assert each.minimumSizeHint().height() <= 700
    window.open_side("lab")
    window.layout().activate()
    assert window.minimumSizeHint().width() <= 1200


def test_tab_goes_from_a_settings_tab_through_its_page_to_close(qtbot, window):
    dialog = window.settings_dialog
    activate(qtbot, dialog)
    qtbot.mouseClick(dialog.tabs[-1], Qt.MouseButton.LeftButton)
    visited = []
    for _ in range(6):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
    assert visited[:5] == [dialog.models.add_button, *dialog.models.uses.values(), dialog.models.strict]
    assert visited[5].text() == "Close"


def test_an_unreadable_layout_is_passed_over(window):
    size = window.size()
    window.restore_layout('{"geometry": 5')
    assert window.size() == size


def test_the_chooser_is_labelled_in_chinese(window, appearance):
    appearance.choose("zh", "light")
    chooser = window.side.lab.desks.chooser
    assert not chooser.labelText(QFileDialog.DialogLabel.LookIn).isascii()
    assert not chooser.labelText(QFileDialog.DialogLabel.FileType).isascii()


def test_rows_grow_when_their_list_narrows(qtbot, appearance, shown):
    rows = shown(RowList(appearance, is_choice=False))
    rows.show_rows([Row("play", Tone.TEXT, "Reply", "", "A long account. " * 12)])
    qtbot.waitUntil(lambda: rows.visualItemRect(rows.item(0)).height() > 0)
    before = rows.visualItemRect(rows.item(0)).height()
    rows.resize(rows.width() // 2, rows.height())
    qtbot.waitUntil(lambda: rows.visualItemRect(rows.item(0)).height() > before)


def test_pause_keeps_its_place_when_cancel_all_appears(window):
    bar, places = window.chat.task_bar, []
    for number in (1, 2):
        window.show_event(TaskCard(number, "main", "Wave", Progress.RUNNING, ()))
        QApplication.processEvents()
        places.append(bar.pause_button.geometry())
    assert bar.cancel_all_button.isVisible()
    assert places[0] == places[1]
