from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.calibration.rigs import bumped, with_hand
from vision.calibration.probes import sign
from vision.calibration.results import Verdict
from vision.calibration.steadiness import check
from vision.desk.camera import STANDARD

MOUNT = replace(STANDARD, lens=STANDARD.lens.resized(640, 360))
PIXELS = np.stack(np.meshgrid(np.arange(640), np.arange(360)), axis=-1)


def texture():
    """A square metre of desk at a pixel a millimetre."""
    blobs = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(1000, 1000)), (0, 0), 3)
    return (150 + 8 * blobs / blobs.std()).astype(np.float32)


DESK, PLAIN = texture(), np.full((1000, 1000), 150, np.float32)


def picture(desk, mount=MOUNT, light=1.0, seed=0):
    x, y, _ = np.moveaxis(mount.on_plane(PIXELS) * 1000 + (300, 500, 0), -1, 0).astype(np.float32)
    grey = cv2.remap(desk, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT) * light
    noisy = grey[..., None] + np.random.default_rng(seed).normal(0, 2, (360, 640, 3))
    return np.clip(noisy, 0, 255).astype(np.uint8)


def with_tray(desk, at):
    covered = desk.copy()
    covered[400 + at : 560 + at, 420 + at : 560 + at] = DESK[:160, :140] * 0.5
    return covered


def verdict(before, after):
    return check(after, sign(before, []), MOUNT).verdict


@pytest.mark.parametrize("motion", np.eye(6).tolist())
def test_a_nudge_of_three_millimetres_is_caught_whichever_way_it_goes(motion):
    found = check(picture(DESK, bumped(MOUNT, 3, motion), 0.8, seed=1), sign(picture(DESK), []), MOUNT)
    assert found.verdict is Verdict.MOVED
    assert found.millimetres == pytest.approx(3, abs=0.5)


def test_light_a_hand_a_tremor_and_a_moved_tray_are_no_alarm():
    later = picture(with_tray(DESK, 6), bumped(MOUNT, 0.8, np.ones(6)), light=0.5, seed=1)
    assert verdict(picture(with_tray(DESK, 0)), with_hand(later, np.random.default_rng(0))) is Verdict.STILL


def test_it_says_so_when_it_cannot_tell():
    stripes = np.repeat(DESK[:1], 1000, axis=0)
    assert verdict(picture(PLAIN), picture(PLAIN, seed=1)) is Verdict.UNSURE
    assert verdict(picture(stripes), picture(stripes, seed=1)) is Verdict.UNSURE
    assert verdict(picture(with_tray(PLAIN, 0)), picture(with_tray(PLAIN, 6), seed=1)) is Verdict.UNSURE
    assert verdict(picture(DESK), picture(DESK, light=0.01, seed=1)) is Verdict.UNSURE


def test_a_camera_that_has_moved_far_shows_a_strange_background():
    assert verdict(picture(DESK), picture(DESK, bumped(MOUNT, 120, np.ones(6)))) is Verdict.STRANGE


def test_what_is_hidden_stays_out_of_the_signature():
    left_half = np.array([(0, 0), (320, 0), (320, 360), (0, 360)])
    assert min(probe.x for probe in sign(picture(DESK), [left_half]).probes) > 320
