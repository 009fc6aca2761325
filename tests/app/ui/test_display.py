import shutil
import socket
import sys
from pathlib import Path

import PySide6
import pytest

from app.ui import display
from app.ui.display import display_problem

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
X11_FIRST_PORT = 6000


@pytest.fixture
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", "C")


def test_the_display_that_the_tests_run_on_is_fine(application):
    assert display_problem() is None


def test_no_display_is_named_in_the_users_language(no_display, monkeypatch):
    assert "DISPLAY is not set" in display_problem()
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert "未设置 DISPLAY" in display_problem()


def test_an_x_display_that_nobody_serves(no_display, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        name = f"127.0.0.1:{deaf.getsockname()[1] - X11_FIRST_PORT}"
        monkeypatch.setenv("DISPLAY", name)
        assert f"DISPLAY={name} cannot be reached" in display_problem()


def test_a_wayland_display_that_nobody_serves(no_display, monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "gone"))
    assert "WAYLAND_DISPLAY" in display_problem()


def test_platforms_that_need_no_display_are_fine_and_unknown_ones_are_not(no_display, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb;offscreen")
    assert display_problem() is None
    monkeypatch.setenv("QT_QPA_PLATFORM", "cocoa")
    assert "no platform called cocoa" in display_problem()


def test_a_missing_library_is_named(no_display, monkeypatch, tmp_path):
    plugin = Path(shutil.copy(Path(PySide6.__file__).parent / "Qt/plugins/platforms/libqxcb.so", tmp_path))
    plugin.write_bytes(plugin.read_bytes().replace(b"libxcb.so.1\0", b"libxyz.so.1\0"))
    monkeypatch.setattr(display, "plugin_folder", lambda: tmp_path)
    monkeypatch.setenv("DISPLAY", str(tmp_path / "unused"))
    assert "libxyz.so.1" in display_problem()
