"""Against stand-ins for the portal, for GNOME's idle monitor and for a compositor."""

import struct

import pytest
from PySide6.QtNetwork import QLocalServer

from tests.app.ui.system.desktop import remark, until

pytestmark = pytest.mark.usefixtures("wayland")
DESKTOP, SHORTCUTS = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.GlobalShortcuts"
MONITOR = "org.gnome.Mutter.IdleMonitor"


class Portal:
    """Its user gives Stop other keys than those proposed, and summoning none."""

    def __init__(self, serve, verdict=0):
        self._verdict = verdict
        methods = {"CreateSession": self._create, "BindShortcuts": self._bind, "Close": lambda: ()}
        self.service = serve("org.freedesktop.portal.Desktop", **methods)

    def press(self, session, name):
        self.service.emit(DESKTOP, SHORTCUTS, "Activated", "osta{sv}", session, name, 0, {})

    def _create(self, options):
        self.session = f"{DESKTOP}/session/1_1/{options['session_handle_token'][1]}"
        return self._respond(options, 0, {"session_handle": ("s", self.session)})

    def _bind(self, _session, _shortcuts, _window, options):
        bound = [("stop", {"trigger_description": ("s", "Super+F1")})]
        return self._respond(options, self._verdict, {"shortcuts": ("a(sa{sv})", bound)})

    def _respond(self, options, *response):
        request = f"{DESKTOP}/request/1_1/{options['handle_token'][1]}"
        self.service.emit(request, "org.freedesktop.portal.Request", "Response", "ua{sv}", *response)
        return "o", (request,)


def test_the_portal_gets_our_keys_as_a_proposal_and_its_own_choice_is_shown(qtbot, link, serve):
    portal, linked = Portal(serve), link()
    until(qtbot, lambda: remark(linked, "stop") == "Works in every program: Super+F1")
    assert "has not allowed" in remark(linked, "summon")
    proposals = dict(portal.service.bodies("BindShortcuts")[0][1])
    assert proposals["stop"]["preferred_trigger"] == ("s", "CTRL+SHIFT+F9")

    old_session = portal.session
    linked.preferences.change("desktop", stop_shortcut="Meta+Space")
    until(qtbot, lambda: "Super+F1" in remark(linked, "stop"))
    assert len(portal.service.bodies("Close")) == 1
    portal.press(old_session, "summon")
    portal.press(portal.session, "stop")
    until(qtbot, lambda: linked.heard)
    assert linked.heard == ["stop"]


def test_a_missing_or_refusing_portal_is_shown_without_nagging_and_a_new_one_is_asked(qtbot, link, serve):
    linked = link()
    until(qtbot, lambda: "offers no system-wide shortcuts" in remark(linked, "stop"))
    refusing = Portal(serve, verdict=1)
    until(qtbot, lambda: "has not allowed" in remark(linked, "stop"))
    refusing.service.close()
    until(qtbot, lambda: "offers no" in remark(linked, "stop"))
    Portal(serve)
    until(qtbot, lambda: "Super+F1" in remark(linked, "stop"))
    assert linked.problems == []


def test_gnome_tells_when_input_ceases_and_resumes(qtbot, link, serve):
    gnome = serve(
        MONITOR,
        AddIdleWatch=lambda _: ("u", (1,)),
        AddUserActiveWatch=lambda: ("u", (2,)),
        GetIdletime=lambda: ("t", (600_000,)),
    )
    links = link().links
    until(qtbot, lambda: (links.idle_seconds() or 0) >= 600)
    gnome.emit("/org/gnome/Mutter/IdleMonitor/Core", MONITOR, "WatchFired", "u", 2)
    until(qtbot, lambda: links.idle_seconds() == 0)
    gnome.emit("/org/gnome/Mutter/IdleMonitor/Core", MONITOR, "WatchFired", "u", 1)
    until(qtbot, lambda: links.idle_seconds() >= 600)
    gnome.close()
    until(qtbot, lambda: links.idle_seconds() is None)


def message(source, operation, body=b""):
    return struct.pack("=II", source, (8 + len(body)) << 16 | operation) + body


def offer(number, interface, version):
    padded = (len(interface) + 4) // 4 * 4
    return message(2, 0, struct.pack(f"=II{padded}sI", number, len(interface) + 1, interface, version))


@pytest.mark.parametrize(
    ("interface", "version", "request_sent"),
    [
        (b"ext_idle_notifier_v1", 1, message(5, 1, struct.pack("=3I", 6, 15_000, 4))),
        (b"ext_idle_notifier_v1", 3, message(5, 2, struct.pack("=3I", 6, 15_000, 4))),
        (b"org_kde_kwin_idle", 1, message(5, 0, struct.pack("=3I", 6, 4, 15_000))),
    ],
    ids=["standard", "input only", "older KDE"],
)
def test_a_compositor_tells_when_input_ceases_and_resumes(
    qtbot, link, wayland, interface, version, request_sent
):
    server = QLocalServer()
    assert server.listen(wayland)
    links = link().links
    until(qtbot, server.hasPendingConnections)
    client = server.nextPendingConnection()
    client.write(offer(1, b"wl_seat", 9) + offer(2, interface, version) + message(3, 0, bytes(4)))
    until(qtbot, lambda: client.peek(1000).endsWith(request_sent))
    assert links.idle_seconds() == 0
    client.write(message(6, 0))
    until(qtbot, lambda: links.idle_seconds() >= 15)
    client.write(message(6, 1))
    until(qtbot, lambda: links.idle_seconds() == 0)
    client.close()
    until(qtbot, lambda: links.idle_seconds() is None)
