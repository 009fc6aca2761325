import random

from vision.frames import Region
from vision.reading.lines import Line
from vision.watching.occurrences import arrivals

ROWS = 12


def window(log, top):
    return [Line(text, Region(0, 18 * row, 200, 20)) for row, text in enumerate(log[top : top + ROWS])]


def errors(lines):
    return [line for line in lines if line.text == "error"]


def test_of_many_equal_lines_in_a_scrolling_log_only_those_that_entered_are_new():
    chance = random.Random(0)
    log = [
        "error" if row % 4 == 0 and chance.random() < 0.6 else chance.randbytes(6).hex() for row in range(900)
    ]
    top = 0
    while top + 2 * ROWS < len(log):
        step = chance.randint(0, ROWS - 3)
        before, after = window(log, top), window(log, top + step)
        found, entered = arrivals(errors(after), errors(before), after, before), errors(after[ROWS - step :])
        # One that takes the very place of a twin that has left looks like a status line that stays.
        assert set(entered) - set(before[:step]) <= set(found) <= set(entered), top
        top += step
