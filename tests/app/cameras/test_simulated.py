from contextlib import closing

import numpy as np
import pytest

from app.cameras.simulated import Conditions, SimulatedCamera
from robot.world.desk import Desk
from robot.world.things import Kind
from tests.desks import thing
from tests.vision.desk.aiming import looking_at
from vision.desk.camera import Lens

BALL = thing("green_ball", Kind.BALL, (0.03,) * 3, 0.3, -0.22)
CROOKED = Lens(
    322, 240, focal=(260.0, 270.0), centre=(150.0, 128.0), distortion=(-0.2, 0.05, 0.002, 0.0, 0.0)
)
CALIBRATION = looking_at(CROOKED, (0.5, 0.2, 0.5), (0.2, 0.0, 0.0), roll=0.1)


@pytest.fixture
def camera():
    with closing(SimulatedCamera()) as camera:
        yield camera


def test_a_thing_appears_where_the_calibration_projects_it(camera):
    frame = camera.picture(Desk((BALL,)), CALIBRATION).astype(int)
    rows, columns = np.nonzero(frame[..., 1] - frame[..., [0, 2]].max(axis=-1) > 15)
    assert frame.shape == (240, 322, 3)
    assert (columns.mean(), rows.mean()) == pytest.approx(CALIBRATION.project(BALL.position), abs=0.6)


def test_conditions_change_the_picture(camera):
    column, row = CALIBRATION.project((0.35, 0.0, 0.0)).astype(int)

    def bare_desk(**conditions):
        frame = camera.picture(Desk((BALL,)), CALIBRATION, Conditions(**{"noise": 0.0} | conditions))
        return frame[row - 5 : row + 5, column - 5 : column + 5].reshape(-1, 3).astype(float)

    plain = bare_desk()
    assert bare_desk(exposure=0.5) == pytest.approx(plain / 2, abs=1)
    assert (bare_desk(noise=6.0) - plain).std() == pytest.approx(6, rel=0.2)
    assert bare_desk(desk_color=(0.1, 0.2, 0.6)).mean(axis=0).argmax() == 2
