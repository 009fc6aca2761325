import pytest

from tests.app.ui.system.desktop import findings, until

pytestmark = pytest.mark.usefixtures("wayland")
NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"


@pytest.fixture
def start_server(serve):
    return lambda *abilities: serve(
        NAME, GetCapabilities=lambda: ("as", (list(abilities),)), Notify=lambda *_: ("u", (7,))
    )


@pytest.mark.parametrize(
    ("abilities", "title", "body"),
    [
        (["body", "body-markup"], "Deskhand", "&lt;b&gt;浇花 &amp; ?"),
        (["body"], "Deskhand", "<b>浇花 & ?"),
        ([], "<b>浇花 & ?", ""),
    ],
)
def test_text_stays_text_on_every_kind_of_server(qtbot, link, start_server, abilities, title, body):
    server, linked = start_server(*abilities), link()
    until(qtbot, lambda: linked.links.notify("<b>浇花\0 & \ud83d"))
    until(qtbot, lambda: server.bodies("Notify"))
    assert server.bodies("Notify")[0][3:5] == (title, body)


def test_a_click_summons_but_only_on_our_own_notification(qtbot, link, start_server):
    server, linked = start_server("body", "actions"), link()
    until(qtbot, lambda: linked.links.notify("Stretch"))
    until(qtbot, lambda: server.bodies("Notify"))
    for number in (6, 7):
        server.emit(PATH, NAME, "ActionInvoked", "us", number, "default")
    server.close()
    until(qtbot, lambda: not findings(linked).has_notifications)
    assert linked.heard == ["summon"]
    assert not linked.links.notify("Nobody is there")


def test_a_late_server_is_used_until_notifications_are_switched_off_or_the_bus_dies(
    qtbot, link, start_server, bus_daemon
):
    linked = link()
    assert not linked.links.notify("Too early")
    server = start_server("body")
    until(qtbot, lambda: findings(linked).has_notifications)
    linked.preferences.change("desktop", notifications=False)
    assert not linked.links.notify("Switched off")
    linked.preferences.change("desktop", notifications=True)
    assert linked.links.notify("x" * 100_000)
    until(qtbot, lambda: server.bodies("Notify"))
    assert [body[4] for body in server.bodies("Notify")] == ["x" * 300 + "…"]
    bus_daemon.kill()
    until(qtbot, lambda: not findings(linked).has_notifications)
    assert not linked.links.notify("No bus")


@pytest.mark.parametrize("address", ["", "nonsense", "unix:path=/no/such/bus"])
def test_without_a_bus_there_are_none_and_no_complaint(application, link, monkeypatch, address):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
    linked = link()
    application.processEvents()
    assert (linked.links.notify("Hello"), linked.links.idle_seconds(), linked.problems) == (False, None, [])
