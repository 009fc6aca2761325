import random
from dataclasses import replace

import numpy as np
import pytest

from tests.vision.calibration.rigs import album_of, touches_of
from tests.vision.desk.desks import any_camera
from vision.calibration.judging import true_error
from vision.calibration.markers import find_sheet
from vision.calibration.mockup import with_laid_sheet
from vision.calibration.results import DegenerateError, Flaw, Grade
from vision.calibration.sheet import Placement
from vision.calibration.sheet_fit import solve_sheet
from vision.calibration.touch_fit import solve_touches
from vision.calibration.views import LEANING_OF

SIZE = (1280, 720)
CAMERA = any_camera(random.Random(2))
MOUNT = replace(CAMERA, lens=replace(CAMERA.lens, distortion=(-0.2, 0.03, 0, 0, 0)))
SHRUNK = Placement(0.0646, bar=190)


def clicks(error=1.0):
    return touches_of(MOUNT, np.random.default_rng(0), error)


@pytest.fixture(scope="module")
def pictured():
    noise, desk = np.random.default_rng(0), np.full((720, 1280, 3), 120, np.uint8)
    return album_of(desk, MOUNT.lens, noise), with_laid_sheet(desk, MOUNT, SHRUNK, [], noise)


def flaw_of(solve, *arguments):
    with pytest.raises(DegenerateError) as raised:
        solve(*arguments)
    return raised.value.flaw


def test_the_sheet_gives_lens_and_pose_if_its_bar_is_measured(pictured):
    album, frame = pictured
    views, laid = list(album.views.values()), find_sheet(frame)
    solution = solve_sheet(views, laid, SHRUNK)
    lens = solution.calibration.lens
    assert lens.focal == pytest.approx(MOUNT.lens.focal, rel=0.005)
    assert lens.centre == pytest.approx(MOUNT.lens.centre, abs=4)
    assert lens.distortion[0] == pytest.approx(-0.2, abs=0.02)
    assert true_error(solution.calibration, MOUNT) < 0.5
    assert 0 < solution.accuracy.millimetres < 0.5
    assert true_error(solve_sheet(views, laid, replace(SHRUNK, bar=200)).calibration, MOUNT) > 5


def test_a_curled_sheet_shows_in_the_error(pictured):
    album, frame = pictured
    laid = find_sheet(frame)
    points = SHRUNK.points(laid.places)
    points[:, 2] = 2 * points[:, 1] ** 2
    curled = replace(laid, pixels=MOUNT.project(points))
    assert solve_sheet(list(album.views.values()), curled, SHRUNK).accuracy.grade is not Grade.GOOD


def test_views_that_cannot_give_a_lens_are_refused(pictured):
    album, frame = pictured
    facing = [view for wish, view in album.views.items() if wish not in LEANING_OF]
    assert flaw_of(solve_sheet, facing, find_sheet(frame), SHRUNK) is Flaw.UNTILTED
    assert flaw_of(solve_sheet, facing[:3], find_sheet(frame), SHRUNK) is Flaw.FEW_VIEWS
    assert album.wish_granted_by(facing[0]) is None


def test_a_sheet_that_is_mirrored_covered_or_absent_is_told_apart(pictured):
    _, frame = pictured
    covered = frame.copy()
    covered[:, : int(np.percentile(find_sheet(frame).pixels[:, 0], 70))] = 120
    assert flaw_of(find_sheet, frame[:, ::-1].copy()) is Flaw.MIRRORED
    assert flaw_of(find_sheet, covered) is Flaw.LITTLE_SHEET
    assert find_sheet(np.zeros_like(frame)) is None


def test_clicks_give_pose_focal_length_and_distortion():
    solution = solve_touches(clicks(), SIZE)
    assert solution.slip is None
    assert solution.calibration.lens.focal == pytest.approx(MOUNT.lens.focal, rel=0.05)
    assert solution.calibration.lens.distortion[0] < -0.05
    assert true_error(solution.calibration, MOUNT) < 2


def test_one_bad_click_is_named_and_left_out():
    touches = clicks()
    touches[4] = replace(touches[4], pixel=(touches[4].pixel[0] + 90, touches[4].pixel[1]))
    solution = solve_touches(touches, SIZE)
    assert solution.slip.number == touches[4].number
    assert solution.slip.pixels == pytest.approx(90, abs=8)
    assert true_error(solution.calibration, MOUNT) < 2


def test_careless_clicks_are_graded_poor():
    assert solve_touches(clicks(error=10), SIZE).accuracy.grade is Grade.POOR


def test_clicks_that_cannot_give_a_camera_are_refused():
    def placed(pixels):
        return [replace(touch, pixel=tuple(pixel)) for touch, pixel in zip(clicks(), pixels, strict=True)]

    pixels = np.array([touch.pixel for touch in clicks()])
    level = [replace(touch, point=(*touch.point[:2], 0.02)) for touch in clicks()]
    assert flaw_of(solve_touches, clicks()[:7], SIZE) is Flaw.FEW_POINTS
    assert flaw_of(solve_touches, level, SIZE) is Flaw.ONE_PLANE
    assert flaw_of(solve_touches, placed(pixels * 0 + 300), SIZE) is Flaw.BUNCHED
    assert flaw_of(solve_touches, placed(pixels * (-1, 1) + (1279, 0)), SIZE) is Flaw.MIRRORED
    assert flaw_of(solve_touches, placed(np.random.default_rng(0).permutation(pixels)), SIZE) is Flaw.NO_FIT
