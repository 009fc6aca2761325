"""Real windows on a display of the tests' own."""

import os
import shutil
import subprocess
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from tests.app.ui.test_launch import private_display, running, until
from vision.frames import Region
from vision.screen import capture as capturing
from vision.screen.capture import BLANK, CaptureError, Obstacle, Privacy, ScreenCapture
from vision.screen.windows import Window, private_areas

RED, BLUE, GREY = (255, 0, 0), (0, 0, 255), (BLANK,) * 3
IN_BANK, IN_BOTH, IN_NOTES = (150, 150), (250, 270), (330, 400)  # row, column


@pytest.fixture(scope="module")
def desktop():
    """A red window, partly under a blue one. Gives the blue one's process."""
    if not all(map(shutil.which, ("Xvfb", "openbox", "xterm", "xrandr"))):
        pytest.skip("needs Xvfb, openbox, xterm and xrandr")
    with private_display() as name, pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("DISPLAY", name)
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        patch.delenv("XDG_SESSION_TYPE", raising=False)
        capture = stack.enter_context(closing(ScreenCapture()))
        until(lambda: capture.windows())  # openbox has a hidden one of its own
        for title, color, place, (row, column) in (
            ("My Bank", RED, "+100+100", IN_BANK),
            ("Notes", BLUE, "+240+200", IN_NOTES),
        ):
            options = ("-T", title, "-bg", f"#{bytes(color).hex()}", "-geometry", f"40x14{place}")
            window = stack.enter_context(running("xterm", *options, "-e", "cat", stderr=subprocess.DEVNULL))
            until(lambda: tuple(capture.grab().frame[row, column]) == color)  # noqa: B023
        yield window


@pytest.fixture
def capture(desktop):
    with closing(ScreenCapture()) as capture:
        yield capture


def colors(shot):
    return [tuple(shot.frame[place]) for place in (IN_BANK, IN_BOTH, IN_NOTES)]


def obstacle(action, *args, **options):
    with pytest.raises(CaptureError) as caught:
        action(*args, **options)
    return caught.value.reason


def test_a_monitor_is_captured_in_colour(capture):
    shot = capture.grab()
    assert (shot.frame.shape, shot.blanked, shot.knows_windows) == ((768, 1366, 3), (), True)
    assert colors(shot) == [RED, BLUE, BLUE]


def test_an_excluded_window_is_blanked_where_it_shows(capture):
    shot = capture.grab(privacy=Privacy(windows=["bank"]))
    assert colors(shot) == [GREY, BLUE, BLUE]
    assert not (shot.frame == RED).all(axis=2).any()
    assert colors(capture.grab(privacy=Privacy(windows=["XTERM"]))) == [GREY] * 3
    assert colors(capture.grab(privacy=Privacy(windows=[" "]))) == [RED, BLUE, BLUE]


def test_a_program_is_listed_by_one_name_and_excluded_by_either(capture):
    (window,) = (each for each in capture.windows() if each.title == "Notes")
    assert (window.application, window.instance) == ("XTerm", "xterm")
    assert replace(window, instance="Navigator").is_called("navigator")


def test_our_own_windows_are_known_by_their_process(capture, desktop):
    assert Privacy().own_pids == (os.getpid(),)
    assert colors(capture.grab(privacy=Privacy(own_pids=[desktop.pid]))) == [RED, GREY, GREY]


def test_a_region_is_cut_out_with_its_excluded_areas_in_place(capture):
    shot = capture.grab(region=Region(150, 150, 5000, 40), privacy=Privacy(areas=[Region(0, 0, 160, 160)]))
    assert (shot.region, shot.blanked) == (Region(150, 150, 1216, 40), (Region(0, 0, 10, 10),))
    assert [tuple(shot.frame[index, index]) for index in (9, 10)] == [GREY, RED]
    assert obstacle(capture.grab, region=Region(2000, 0, 50, 50)) == Obstacle.REGION_OUTSIDE


def test_a_monitor_may_come_and_go(capture):
    assert obstacle(capture.grab, "second") == Obstacle.MONITOR_GONE
    before = capture.monitors()
    subprocess.run(["xrandr", "--setmonitor", "second", "300/80x200/50+120+140", "none"], check=True)
    try:
        (added,) = (monitor for monitor in capture.monitors() if monitor.area == Region(120, 140, 300, 200))
        assert tuple(capture.grab(added.id).frame[10, 10]) == RED
        assert tuple(capture.grab(added.id, privacy=Privacy(windows=["bank"])).frame[10, 10]) == GREY
    finally:
        subprocess.run(["xrandr", "--delmonitor", "second"], check=True)
    assert obstacle(capture.grab, added.id) == Obstacle.MONITOR_GONE
    assert capture.monitors() == before


def test_where_windows_cannot_be_listed_none_is_shown_by_mistake(capture, monkeypatch):
    def unavailable():
        raise OSError("libxcb-util is missing")

    monkeypatch.setattr(capturing, "X11Windows", unavailable)
    assert obstacle(capture.grab, privacy=Privacy(windows=["bank"])) == Obstacle.WINDOWS_UNKNOWN
    shot = capture.grab(privacy=Privacy(own_areas=[Region(140, 140, 20, 20)]))
    assert (colors(shot), shot.knows_windows) == ([GREY, BLUE, BLUE], False)


def test_wayland_and_a_missing_display_are_named(capture, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    assert obstacle(capture.monitors) == Obstacle.NO_DISPLAY
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert obstacle(capture.grab) == Obstacle.WAYLAND


def test_menus_go_with_their_window_and_a_translucent_window_hides_nothing():
    vault = Window("Vault", "keys", 7, Region(0, 0, 100, 100))
    menu = Window("", "", 7, Region(200, 0, 50, 50), is_popup=True)
    glass = Window("Shell", "terminal", 8, Region(0, 0, 500, 500))
    assert private_areas([vault, menu, glass], ["vault"], []) == [vault.area, menu.area]
    assert private_areas([vault, menu, replace(glass, solid=(glass.area,))], ["vault"], []) == []
