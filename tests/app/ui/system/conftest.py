"""A bus and a display of the tests' own, and links that are let loose on those alone."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from app.storage.settings import DesktopSettings, Settings
from app.ui.preferences import Preferences
from app.ui.system.links import SWITCH, SystemLinks
from tests.app.ui.system.desktop import Service, running

# It names no folder of services, so the bus can start none of this machine's.
BUS_CONFIGURATION = """<busconfig>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


def need(*programs):
    if sys.platform != "linux" or not all(map(shutil.which, programs)):
        pytest.skip(f"needs Linux with {' and '.join(programs)}")


@pytest.fixture
def bus_daemon(tmp_path, monkeypatch):
    need("dbus-daemon")
    (tmp_path / "bus.conf").write_text(BUS_CONFIGURATION)
    with running("dbus-daemon", f"--config-file={tmp_path}/bus.conf", "--print-address") as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield daemon


@pytest.fixture
def serve(application, bus_daemon):
    with ExitStack() as stack:
        yield lambda name, **methods: stack.enter_context(closing(Service(name, methods)))


@pytest.fixture(scope="session")
def private_display():
    need("Xvfb", "xdotool")
    options = ("-displayfd", "1", "-screen", "0", "320x240x24", "-noreset", "-nolisten", "tcp")
    with running("Xvfb", *options, "-extension", "GLX", stderr=subprocess.DEVNULL) as server:
        yield f":{server.stdout.readline().strip()}", server


@pytest.fixture
def x11(application, private_display, monkeypatch):
    """Returns the X server's process."""
    if application.platformName() != "xcb":
        pytest.skip("needs Qt's xcb platform")
    name, server = private_display
    monkeypatch.setenv("DISPLAY", name)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv(SWITCH, "on")
    return server


@pytest.fixture
def wayland(application, bus_daemon, tmp_path_factory, monkeypatch):
    """Returns where a compositor would listen."""
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("run")))
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    monkeypatch.setenv(SWITCH, "on")
    return f"{os.environ['XDG_RUNTIME_DIR']}/w"


class Linked:
    """Links, with all that they have signalled."""

    def __init__(self, appearance, preferences):
        self.preferences = preferences
        self.links = SystemLinks(appearance, preferences, None)
        self.heard, self.problems = [], []
        self.links.stop_wanted.connect(lambda: self.heard.append("stop"))
        self.links.summon_wanted.connect(lambda: self.heard.append("summon"))
        self.links.quit_wanted.connect(lambda: self.heard.append("quit"))
        self.links.mode_wanted.connect(self.heard.append)
        self.links.problem.connect(self.problems.append)

    def close(self):
        self.links.close()
        self.links.deleteLater()
        self.preferences.close()


@pytest.fixture
def link(appearance, tmp_path):
    def make(**desktop):
        settings = Settings(desktop=DesktopSettings(tray=False, **desktop))
        preferences = Preferences(tmp_path / "settings.toml", settings)
        return stack.enter_context(closing(Linked(appearance, preferences)))

    with ExitStack() as stack:
        yield make
