import numpy as np
import pytest

from tests.vision.screens import DARK, LIGHT, Screen, log_lines
from vision.frames import Region
from vision.screen.gate import ScreenGate
from vision.watching.gate import Changes


def follow(screens):
    gate = ScreenGate()
    return [gate.changes(screen.frame) for screen in screens]


def busy_desktop(tick, scale, theme):
    screen = Screen(1280, 1080, scale, theme).text(20, 60, *log_lines(5)).video(700, 100, 480, 270, tick)
    screen.text(1200, 1052, ("09:57", "09:58", "09:59", "10:00")[tick]).pointer(100 + 170 * tick, 700)
    return screen.box(20, 200, 2, 16) if tick % 2 else screen


@pytest.mark.parametrize(("scale", "theme"), [(1, LIGHT), (1.5, DARK), (2, LIGHT)])
def test_only_the_new_word_is_news_among_caret_clock_pointer_and_video(scale, theme):
    screens = [busy_desktop(tick, scale, theme) for tick in range(4)]
    screens[-1].text(300, 500, "Killed")
    *_, quiet, last = follow(screens)
    assert quiet.news == ()
    (word,) = last.news
    assert word.is_covered_by([Region(298, 500, 44, 18).scaled(scale)])


def test_the_first_frame_of_any_size_is_no_change():
    screens = [Screen(), Screen(), Screen(333, 201, theme=DARK), Screen(1, 1), Screen(1, 1)]
    assert follow(screens) == [Changes()] * 5


def test_a_change_in_the_last_pixels_of_an_odd_size_stays_inside_the_frame():
    changes = follow([Screen(333, 201), Screen(333, 201).box(233, 121, 100, 80)])[-1]
    assert changes.news == (Region(232, 120, 101, 81),)


@pytest.mark.parametrize("caret", [(1, 16), (8, 16), (8, 2)])
def test_a_blinking_caret_is_not_even_read(caret):
    assert follow([Screen(), Screen().box(50, 50, *caret), Screen()]) == [Changes()] * 3


def test_a_colour_of_the_same_brightness_is_a_change():
    assert follow(Screen().box(40, 40, 90, 20, color) for color in ("#1a7f37", "#cf222e"))[-1].news


def test_one_digit_is_no_news_but_is_read():
    changes = follow(Screen().text(40, 40, f"{count} failed") for count in (0, 3))[-1]
    assert not changes.news
    assert changes.slight[0].holds(43, 48)


def test_a_percentage_that_gains_a_digit_is_news():
    assert follow(Screen().text(40, 40, f"Copying {share}%") for share in (97, 100))[-1].news


def test_a_scrolling_log_is_never_taken_for_video():
    log = log_lines(40)
    changes = follow(Screen().text(10, 10, *log[3 * tick : 3 * tick + 13]) for tick in range(7))
    assert all(each.news for each in changes[1:])


def test_a_video_is_read_now_and_then_and_when_it_rests():
    ticks = [*range(9), 8, 8]
    changes = follow(Screen().video(40, 40, 320, 180, tick) for tick in ticks)
    assert [index for index, each in enumerate(changes) if each.news] == [1]
    assert [index for index, each in enumerate(changes) if each.slight] == [6, 9]


def test_a_video_in_which_only_a_part_moves_at_a_time_stays_quiet():
    def scene(tick):
        return Screen().video(20, 20, 440, 230, 0).video(100 + 30 * (tick % 3), 60, 160, 140, tick)

    assert not any(each.news for each in follow(map(scene, range(1, 9)))[2:])


def test_text_beside_a_video_or_in_its_place_is_news():
    playing = [Screen().video(40, 40, 320, 180, tick) for tick in range(5)]
    beside = playing.pop().text(40, 222, "Connection lost")
    assert follow([*playing, beside])[-1].news
    assert follow([*playing, Screen().text(50, 50, "Connection lost")])[-1].news


def test_the_caller_may_draw_into_the_same_array_again():
    gate, frame = ScreenGate(), np.zeros((100, 200, 3), dtype=np.uint8)
    gate.changes(frame)
    frame[20:80, 20:120] = 255
    assert gate.changes(frame).news == (Region(20, 20, 100, 60),)


def test_a_dialog_over_a_video_or_after_another_dialog_is_news():
    playing = [Screen().video(40, 40, 320, 180, tick) for tick in range(5)]
    playing[-1].dialog(90, 90, "Battery low")
    assert follow(playing)[-1].news
    assert follow([Screen(), Screen().box(40, 40, 300, 150, "gray"), Screen().box(40, 40, 300, 150)])[-1].news


def test_a_log_in_a_translucent_terminal_is_not_taken_for_video():
    def terminal(tick):
        screen = Screen(theme=DARK).video(0, 0, 480, 270, 0)
        screen.image.paste(screen.image.point(lambda level: level // 4))
        for row, line in enumerate(log_lines(20, seed=tick)):
            screen.text(10, 10 + 12 * row, line)
        return screen

    assert all(each.news for each in follow(map(terminal, range(5)))[1:])
