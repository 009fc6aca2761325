"""The detector, on rendered pictures. How often it is right is measured by `tests.benchmarks.perception`."""

import math
import random

import cv2
import numpy as np
import pytest

from app.cameras.simulated import Conditions, RenderingError, SimulatedCamera
from robot.arm.simulation.hulls import arm_hulls
from robot.arm.so101 import HOME
from robot.world.desk import DESK_X, DESK_Y, Desk
from robot.world.scene import load_scene, parse_scene, preset_names
from robot.world.things import COLORS
from tests.vision.desk.aiming import looking_at
from tests.vision.desk.desks import pen, with_hand
from vision.desk.camera import STANDARD, Lens
from vision.desk.colors import word_for
from vision.desk.detection import View
from vision.desk.detector import DESK_AREA, detect

ARM = arm_hulls(HOME)
BARE = np.full((720, 1280, 3), (205, 175, 135), np.uint8)


@pytest.fixture
def camera():
    """One for each test, or its noise would depend on the tests that ran before."""
    try:
        camera = SimulatedCamera()
    except RenderingError as error:
        pytest.skip(f"nothing can be drawn here: {error}")
    yield camera
    camera.close()


@pytest.fixture
def one_cube(camera):
    things = scene(cube("red", position=[0.25, -0.15]))
    return things, camera.picture(Desk(things), STANDARD)


def cube(color, edge=0.025, **fields):
    return {"id": color, "kind": "cube", "color": color, "size": [edge] * 3, **fields}


def scene(*objects):
    return parse_scene({"objects": list(objects)})


def assert_shows(view, things):
    """Each thing once, where it is and as it is, and nothing else."""
    seen = sorted(f"{each.color} {each.kind}" for each in view.detections)
    assert seen == sorted(f"{thing.color} {thing.kind}" for thing in things)
    for thing in things:
        within = 0.006 if thing.hazard else 0.004  # striped tape hides where its side ends
        alike = [each for each in view.detections if (each.color, each.kind) == (thing.color, thing.kind)]
        found = min(alike, key=lambda each: math.dist(each.position, thing.position))
        assert math.dist(found.position, thing.position) < within, thing.id
        assert found.size == pytest.approx(thing.size, abs=1.5 * within), thing.id
        if not thing.kind.is_round:
            period = math.pi / (2 if thing.size[0] == thing.size[1] else 1)
            assert abs(math.remainder(found.yaw - thing.yaw, period)) < math.radians(5), thing.id


@pytest.mark.parametrize("name", preset_names())
def test_each_preset_is_seen_as_it_is(camera, name):
    things = load_scene(name)
    view = detect(camera.picture(Desk(things), STANDARD), STANDARD, ARM)
    covers = [thing for thing in things if thing.kind == "cover"]
    in_sight = [thing for thing in things if not any(thing is not c and thing.xy == c.xy for c in covers)]
    assert_shows(view, in_sight)
    assert not view.intrusions


def test_a_tower_of_four_twins_side_by_side_and_a_cube_in_a_bowl_of_its_colour(camera):
    things = scene(
        cube("red", position=[0.24, -0.08], yaw_deg=20),
        cube("green", on="red", yaw_deg=25),
        cube("blue", on="green", yaw_deg=15),
        cube("yellow", on="blue", yaw_deg=20),
        cube("purple", position=[0.28, 0.03], id="left"),
        cube("purple", position=[0.283, 0.056], id="right"),
        {
            "id": "bowl",
            "kind": "bowl",
            "color": "orange",
            "size": [0.11, 0.11, 0.03],
            "position": [0.17, 0.17],
        },
        cube("orange", yaw_deg=30, **{"in": "bowl"}),
    )
    view = detect(camera.picture(Desk(things), STANDARD), STANDARD, ARM)
    assert_shows(view, things)
    is_hidden = {each.color: each.is_partly_hidden for each in view.detections}
    assert is_hidden["green"]
    assert not is_hidden["yellow"]


def test_a_poor_webcam_from_the_side_in_dim_warm_light_over_a_grey_desk(camera):
    lens = Lens(640, 480, (560, 560), (325, 236), distortion=(-0.15, 0.03, 0, 0, 0))
    calibration = looking_at(lens, eye=(0.45, 0.25, 0.45), target=(0.2, 0, 0), roll=0.05)
    room = Conditions(
        (0.6, -0.4, -1), 1.2, (1.08, 1, 0.9), (0.4, 0.41, 0.43), exposure=0.75, blur=0.8, noise=4
    )
    things = scene(
        cube("red", position=[0.24, -0.08], yaw_deg=20),
        cube("white", 0.03, position=[0.28, 0.02], yaw_deg=-15),
        {"id": "tray", "kind": "tray", "color": "blue", "size": [0.12, 0.1, 0.012], "position": [0.2, 0.15]},
    )
    assert_shows(detect(camera.picture(Desk(things), calibration, room), calibration, ARM), things)


def test_a_pen_of_three_colours_is_one_block(camera):
    (found,) = detect(camera.picture(Desk(tuple(pen(0.27, 0.05, 0.6))), STANDARD), STANDARD, ARM).detections
    assert (found.kind, found.color) == ("block", "white")
    assert found.position == pytest.approx((0.27, 0.05, 0.005), abs=0.003)
    assert found.size == pytest.approx((0.122, 0.01, 0.01), abs=0.004)
    assert found.yaw == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("skin", [(0.93, 0.74, 0.64), (0.38, 0.25, 0.18)])
def test_a_hand_is_an_intrusion_and_no_thing(one_cube, skin):
    things, frame = one_cube
    view = detect(with_hand(frame, STANDARD, (0.22, 0.05), 0.7, skin), STANDARD, ARM)
    assert_shows(view, things)
    palm = STANDARD.project((0.22 + 0.12 * math.cos(0.7), 0.05 + 0.12 * math.sin(0.7), 0.05)).tolist()
    assert [cv2.pointPolygonTest(np.float32(each), palm, False) for each in view.intrusions] == [1]


def test_the_outline_is_in_the_pictures_pixels(one_cube):
    (thing,), frame = one_cube
    (found,) = detect(frame, STANDARD, ARM).detections
    corners = thing.position + 0.0125 * np.array(np.meshgrid(*[(-1, 1)] * 3)).reshape(3, -1).T
    for bound in (np.min, np.max):
        assert bound(found.outline, axis=0) == pytest.approx(bound(STANDARD.project(corners), axis=0), abs=2)


def test_nothing_is_seen_behind_a_hull_or_outside_the_area(one_cube):
    _, frame = one_cube
    lid = tuple((x, y, 0.03) for x in (0.22, 0.31) for y in (-0.19, -0.1))
    assert detect(frame, STANDARD, (*ARM, lid)) == View(())
    assert detect(frame, STANDARD, ARM, area=((0.1, 0.45), (-0.05, 0.4))) == View(())


def test_a_view_that_the_arm_fills_is_empty():
    everywhere = tuple((x, y, 0.1) for x in (-2, 2) for y in (-2, 2))
    assert detect(BARE, STANDARD, [everywhere]) == View(())


@pytest.mark.parametrize("level", [0, 255])
def test_a_covered_or_dazzled_lens_shows_nothing(level):
    assert detect(np.full_like(BARE, level), STANDARD) == View(())


def test_a_square_shadow_is_no_thing():
    shadow = STANDARD.project([(0.2, 0, 0), (0.23, 0.01, 0), (0.22, 0.04, 0), (0.19, 0.03, 0)])
    frame = cv2.fillConvexPoly(BARE.copy(), shadow.round().astype(np.int32), (140, 122, 98))
    assert detect(frame, STANDARD) == View(())


@pytest.mark.parametrize("frame", [BARE[:480, :640], BARE[..., 0], BARE / 255])
def test_a_picture_that_is_not_the_calibrations_is_refused(frame):
    with pytest.raises(ValueError, match="calibrated for 1280×720"):
        detect(frame, STANDARD)


def test_a_camera_that_looks_elsewhere_is_refused():
    with pytest.raises(ValueError, match="does not look at the desk"):
        detect(BARE, looking_at(STANDARD.lens, eye=(0.55, 0, 0.55), target=(2, 0, 0.6)))


def test_the_usual_area_is_the_desk():
    assert DESK_AREA == (DESK_X, DESK_Y)


@pytest.mark.parametrize("word", COLORS)
def test_a_colour_keeps_its_word_when_it_is_a_little_off(word):
    rng = random.Random(word)
    for _ in range(50):
        assert word_for(np.array([each + rng.uniform(-0.025, 0.025) for each in COLORS[word]])) == word
