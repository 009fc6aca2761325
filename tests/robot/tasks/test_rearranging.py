import pytest

from robot.tasks.rearranging import dropped_at
from tests.desks import box, cube, desk_with

DESK = desk_with(box(), cube("red", 0.22, 0), cube("blue", 0.2, -0.1), cube("green", 0.17, 0.2, floor=0.003))


@pytest.mark.parametrize(("x", "y", "floor"), [(0.3, 0, 0), (0.2, -0.1, 0.025), (0.15, 0.16, 0.003)])
def test_a_thing_lands_on_whatever_is_there(x, y, floor):
    (red,) = dropped_at(DESK, "red_cube", x, y)
    assert (*red.xy, red.bottom) == pytest.approx((x, y, floor))


def test_a_box_takes_its_contents_along():
    after = DESK.replacing(*dropped_at(DESK, "gray_box", 0.3, 0.25))
    assert after.container_of(after["green_cube"]).xy == (0.3, 0.25)


@pytest.mark.parametrize(
    ("name", "x", "y", "reason"),
    [
        ("red_cube", 0.9, 0, "drag.off_desk"),
        ("red_cube", float("nan"), 0, "drag.off_desk"),
        ("red_cube", 0.02, 0, "drag.blocked"),
        ("gray_box", 0.22, 0, "drag.blocked"),
        ("nothing", 0.2, 0, "drag.gone"),
    ],
)
def test_some_places_are_turned_down(name, x, y, reason):
    assert dropped_at(DESK, name, x, y).key == reason
