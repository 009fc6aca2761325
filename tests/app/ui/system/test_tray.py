from app.core.events import Activity
from scheduler.conditions import WindowMode


def test_the_menu_starts_with_stop_and_passes_on_each_wish(link):
    linked = link()
    tray = linked.links.tray
    linked.links.show_mode(WindowMode.FULL)
    assert [mode for mode, action in tray.mode_actions.items() if action.isChecked()] == [WindowMode.FULL]
    for action in (tray.menu.actions()[0], tray.summon_action, tray.mode_actions["ball"], tray.quit_action):
        action.trigger()
    assert linked.heard == ["stop", "summon", WindowMode.BALL, "quit"]
    assert linked.heard[2] is WindowMode.BALL


def test_the_switches_change_the_settings_and_follow_them(link, appearance):
    linked = link()
    tray = linked.links.tray
    tray.quiet_action.trigger()
    assert linked.preferences.settings.quiet.do_not_disturb
    linked.preferences.change("quiet", pause_watching=True)
    assert tray.pause_action.isChecked()
    assert tray.toolTip() == "Deskhand · Ready · Do not disturb · Watching paused"
    appearance.choose("zh", "light")
    assert "勿扰" in tray.toolTip()


def test_each_state_has_its_own_icon_and_a_halt_shows_through_do_not_disturb(link):
    linked = link()

    def picture(activity):
        linked.links.show_activity(activity)
        image = linked.links.tray.icon().pixmap(22).toImage()
        return bytes(image.constBits())

    pictures = {activity: picture(activity) for activity in Activity if activity is not Activity.LOST}
    assert len(set(pictures.values())) == len(pictures)
    linked.preferences.change("quiet", do_not_disturb=True)
    assert picture(Activity.READY) not in pictures.values()
    assert picture(Activity.HALTED) == pictures[Activity.HALTED]
