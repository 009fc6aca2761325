import pytest

from app.core.events import Preview
from app.ui.viewport.orbit import Lens, Orbit, corners_of
from app.ui.viewport.pace import FEWEST_PIXELS, Pace
from app.ui.viewport.picking import set_down, thing_at
from app.ui.viewport.player import END_PAUSE, desk_at
from robot.world.desk import DESK_X, DESK_Y, Desk
from robot.world.scene import load_scene
from robot.world.things import WALL

DESK = Desk(load_scene("default"))
LENS = Lens(Orbit(), 800, 600)


def picked(desk, point, lens=LENS):
    thing = thing_at(desk, lens, *lens.pixel_of(point))
    return thing.id if thing else None


def test_the_users_left_is_minus_y_and_in_front_is_plus_x():
    middle, left, front = map(LENS.pixel_of, [(0.2, 0, 0), (0.2, -0.1, 0), (0.3, 0, 0)])
    assert left[0] < middle[0]
    assert front[1] > middle[1]


@pytest.mark.parametrize("size", [(800, 600), (300, 900), (1600, 300)])
def test_framing_fills_the_picture_at_any_aspect(size):
    points = corners_of(DESK.things)
    lens = Lens(Orbit().framing(points, size[0] / size[1], fill=0.9), *size)
    shares = [
        abs(2 * at / side - 1)
        for point in points
        for at, side in zip(lens.pixel_of(point), size, strict=True)
    ]
    assert max(shares) == pytest.approx(0.9)


def test_a_pixel_leads_back_to_its_point():
    assert LENS.point_at_height(*LENS.pixel_of((0.3, -0.1, 0.02)), 0.02) == pytest.approx((0.3, -0.1))
    assert LENS.point_at_height(400, -5000, 0.0) is None


def test_the_camera_cannot_lose_the_desk():
    orbit = Orbit().turned(0, 500).zoomed(1e-9).panned(1e3, 0)
    assert orbit.elevation < 0
    assert orbit.distance < 10
    assert DESK_Y[0] <= orbit.target[1] <= DESK_Y[1]


def test_what_lies_in_a_container_is_picked_before_it():
    low = DESK["red_cube"].standing_at(*DESK["box"].xy, floor=-0.01)  # wholly below the rim
    assert picked(DESK.replacing(low), (*low.xy, low.top)) == "red_cube"
    assert picked(DESK, (*low.xy, low.top)) == "box"


def test_a_bowl_has_no_corners():
    above = Lens(Orbit(elevation=-89), 800, 600)
    x, y = DESK["bowl"].xy
    assert picked(DESK, (x + 0.05, y, 0.015), above) == "bowl"
    assert picked(DESK, (x + 0.05, y + 0.05, 0.015), above) is None


def test_a_dragged_thing_stays_on_the_desk_and_rides_over_others():
    cube = DESK["red_cube"]
    assert set_down(DESK, cube, 9, -9).xy == pytest.approx((DESK_X[1] - 0.015, DESK_Y[0] + 0.015))
    assert set_down(DESK, cube, *DESK["blue_cube"].xy).bottom == pytest.approx(DESK["blue_cube"].top)
    assert set_down(DESK, cube, *DESK["box"].xy).bottom == pytest.approx(WALL)


def test_a_rehearsal_is_blended_held_and_looped():
    frames = tuple(Desk((DESK["red_cube"].standing_at(x, 0),), (x,) * 6) for x in (0.1, 0.2))
    preview = Preview(frames, 1.0, (), frozenset())
    assert desk_at(preview, 0.5).joints[0] == pytest.approx(0.15)
    assert desk_at(preview, 1 + END_PAUSE / 2) == frames[-1]
    assert desk_at(preview, 1.25 + END_PAUSE)["red_cube"].xy == pytest.approx((0.125, 0))


def test_resolution_gives_way_on_a_slow_machine_and_comes_back():
    pace, size = Pace(), (800, 600)
    for _ in range(100):
        pace.note(0.1)
    assert pace.scale_for(size) ** 2 * 800 * 600 == pytest.approx(FEWEST_PIXELS)
    for _ in range(100):
        pace.note(0.005)
    assert pace.scale_for(size) == 1
