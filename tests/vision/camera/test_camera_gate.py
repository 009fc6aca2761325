import cv2
import numpy as np
import pytest

from vision.camera.gate import CameraGate
from vision.frames import Region
from vision.watching.gate import Changes

WORD = Region(200, 100, 60, 20)


class Scene:
    """A desk with a white card, before a noisy sensor. The arm is a bar with a shadow to its right."""

    def __init__(self):
        self._random = np.random.default_rng(0)
        grain = cv2.resize(self._random.normal(0, 8, (12, 20)), (640, 360))
        self.desk = (grain[..., None] + (190, 150, 110)).astype(np.float32)
        self.desk[WORD.grown(10, 10).slices] = 235
        self._arm = []
        self._gate = CameraGate(lambda: self._arm)

    def write(self, word):
        card = np.full((WORD.height, WORD.width, 3), 235, np.uint8)
        cv2.putText(card, word, (2, 15), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (30, 30, 30), 1, cv2.LINE_AA)
        self.desk[WORD.slices] = card

    def see(self, light=1.0, arm=None):
        picture, self._arm = self.desk.copy(), []
        if arm is not None:
            picture[:200, arm + 70 : arm + 130] *= 0.6
            picture[:200, arm : arm + 40] = (250, 250, 20)
            self._arm = [np.array([(arm, 0), (arm + 40, 0), (arm + 40, 200), (arm, 200)], float)]
        picture = picture * light + 5 * self._random.standard_normal(picture.shape, np.float32)
        return self._gate.changes(np.clip(picture, 0, 255).astype(np.uint8))


@pytest.fixture
def scene():
    return Scene()


def covers(regions, place):
    return any(region.holds(*place.centre) for region in regions)


def test_noise_exposure_white_balance_and_flicker_are_nothing(scene):
    scene.write("STOP")
    flicker = 1 + 0.07 * np.sin(np.arange(360) / 15)[:, None, None]
    from_one_side = np.linspace(0.92, 1.08, 640)[:, None]
    lights = (1, 1, 0.7, 1.25, (0.9, 1, 1.1), flicker, 2 - flicker, from_one_side)
    assert [scene.see(np.float32(light)) for light in lights] == [Changes()] * len(lights)


def test_a_small_thing_a_word_and_another_word_are_news_while_the_light_drifts(scene):
    scene.see()
    thing = Region(500, 300, 8, 8)
    scene.desk[thing.slices] = (60, 90, 200)
    (found,) = scene.see(0.85).news
    assert covers([found], thing) and found.area < 1000
    for word in ("FAILED", "PASSED"):
        scene.write(word)
        assert covers(scene.see().news, WORD)
    assert scene.see(1.1) == Changes()


def test_the_arm_and_its_shadow_are_no_news_and_nothing_is_read_from_behind_it(scene):
    scene.write("STOP")
    for left in (20, 120, 210, 210, 210, 400, 400):
        changes = scene.see(arm=left)
        assert not changes.news
        assert not any(region.touches(Region(left, 0, 40, 200)) for region in changes.slight)


def test_what_changes_behind_the_arm_or_looks_like_its_shadow_is_not_lost(scene):
    thing = Region(410, 50, 14, 14)
    scene.see(arm=20)
    scene.see(arm=400)
    scene.desk[thing.slices] = (60, 90, 200)
    assert not scene.see(arm=400).news
    scene.write("STOP")
    moving, resting = scene.see(arm=20), scene.see(arm=20)
    assert covers(moving.news, thing)
    assert covers((*moving.news, *resting.slight), WORD)


def test_a_picture_of_another_size_starts_afresh():
    gate = CameraGate()
    for shape, level in (((360, 640, 3), 0), ((1, 3000, 3), 255), ((1, 3000, 3), 255), ((2, 2, 3), 9)):
        assert gate.changes(np.full(shape, level, np.uint8)) == Changes()
