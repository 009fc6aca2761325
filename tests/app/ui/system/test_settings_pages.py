import pytest

from app.storage.settings import DesktopSettings, DutySettings, HeartbeatSettings, QuietSettings, Settings
from app.storage.settings_file import load_settings
from app.ui.dialogs.companion_pages import DutiesPage, HeartbeatPage, QuietPage
from app.ui.dialogs.system_page import SystemPage
from app.ui.preferences import Preferences
from tests.app.ui.helpers import click, enter


@pytest.fixture
def preferences(application, tmp_path):
    preferences = Preferences(tmp_path / "settings.toml", Settings())
    yield preferences
    preferences.close()


@pytest.fixture
def page(shown, appearance, preferences):
    return lambda kind: shown(kind(appearance, preferences))


def test_every_setting_can_be_changed_and_reaches_the_file(page, preferences, tmp_path):
    quiet, heartbeat, duties, system = map(page, (QuietPage, HeartbeatPage, DutiesPage, SystemPage))
    switches = (quiet.do_not_disturb, quiet.pause_watching, quiet.appointments, heartbeat.use_model)
    for switch in (*switches, duties.ask, system.notifications, system.tray):
        click(switch)
    enter(quiet.hours.field, "２２：３０ ～ 7:00")
    enter(quiet.most_per_hour, "3")
    enter(quiet.model_calls, "0")
    enter(heartbeat.delay, "15")
    enter(heartbeat.hours.field, " ")
    enter(heartbeat.silence, "50")
    enter(heartbeat.prompt, "只提今天的事", submit=False)
    enter(system.shortcuts["stop"].field, "pause")
    enter(system.shortcuts["summon"].field, "win + j", submit=False)
    heartbeat.hide()  # closing the dialog keeps what was being typed
    system.hide()
    preferences.close()

    assert load_settings(tmp_path / "settings.toml") == Settings(
        quiet=QuietSettings(
            do_not_disturb=True,
            pause_watching=True,
            hours="22:30-07:00",
            keep_appointments=False,
            most_per_hour=3,
            model_calls_per_day=0,
        ),
        heartbeat=HeartbeatSettings(
            delay_minutes=15, active_hours="", use_model=True, ack_max_chars=50, prompt="只提今天的事"
        ),
        duties=DutySettings(ask_in_simulation=True),
        desktop=DesktopSettings(
            stop_shortcut="Pause", summon_shortcut="Meta+J", notifications=False, tray=False
        ),
    )


def test_bad_values_never_reach_the_settings(page, preferences):
    quiet, system = page(QuietPage), page(SystemPage)
    enter(quiet.hours.field, "25:00-7")
    enter(quiet.most_per_hour, "0")
    enter(system.shortcuts["stop"].field, "S")
    assert preferences.settings == Settings()
    assert '"25:00-7" is not a span of hours' in quiet.hours.remark.text()
    assert "Add Ctrl, Alt or Meta" in system.shortcuts["stop"].remark.text()
    enter(quiet.hours.field, "23:00-07:00")
    assert not quiet.hours.remark.isVisible()


def test_a_switch_follows_a_change_made_elsewhere(page, preferences):
    quiet = page(QuietPage)
    preferences.change("quiet", do_not_disturb=True)
    assert quiet.do_not_disturb.isChecked()


def test_the_heartbeat_page_names_the_server_that_would_get_the_conversation(page, monkeypatch):
    assert "nothing is sent" in page(HeartbeatPage).destination.text()
    monkeypatch.setenv("DESKHAND_MODEL", "small")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://models.example/v1")
    assert "https://models.example/v1" in page(HeartbeatPage).destination.text()


def test_the_system_page_shows_how_each_shortcut_fares(x11, link, shown, appearance):
    link(stop_shortcut="Ctrl+F1", summon_shortcut="")
    system = shown(SystemPage(appearance, link().preferences))
    stop = system.shortcuts["stop"]
    assert stop.remark.text() == "Works in every program: Ctrl+Shift+F9"
    enter(stop.field, "ctrl+f1")
    assert "already uses Ctrl+F1" in stop.remark.text()
    assert system.no_notifications.isVisible()
