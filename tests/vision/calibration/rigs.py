"""A user who holds the sheet, clicks fingertips and bumps the camera."""

import math
from contextlib import suppress

import cv2
import numpy as np

from robot.arm.kinematics import HandPose
from robot.arm.so101 import HOME, So101
from vision.calibration.judging import true_error
from vision.calibration.markers import find_sheet
from vision.calibration.mockup import held, with_held_sheet
from vision.calibration.results import DegenerateError
from vision.calibration.touches import STATIONS, Touch
from vision.calibration.views import Album
from vision.desk.camera import Calibration, as_vector

ARM = So101()


def album_of(frame, lens, noise, spoil=lambda picture: picture):
    album = Album()
    for _ in range(40):
        if album.missing:
            with suppress(DegenerateError):
                view = find_sheet(spoil(with_held_sheet(frame, held(lens, album.missing[0], noise), noise)))
                if view and (wish := album.wish_granted_by(view)):
                    album.views[wish] = view
    return album


def tip_of(joints):
    hand = ARM.hand_frame(joints)
    return hand.origin, hand.axes[:, 1] * ARM.fingertip_width / 2


def click_on(joints, mount):
    """The end of the seam that is nearer to the camera."""
    point, seam = tip_of(joints)
    return mount.project(min(point + seam, point - seam, key=lambda end: math.dist(end, mount.eye)))


def touches_of(mount, noise, click_error=0.0, joint_error=0.0):
    """Errors are standard deviations, in pixels and radians. What is out of the picture is skipped."""
    touches = []
    for number, station in enumerate(STATIONS, 1):
        heading = ARM.hand_pose(HOME).heading + ARM.bearing(*station[:2])
        joints = ARM.solve(HandPose(station, math.radians(35), heading), 0.0)
        x, y = click_on(joints + noise.normal(0, joint_error, 6), mount) + noise.normal(0, click_error, 2)
        if 0 <= x < mount.lens.width and 0 <= y < mount.lens.height:
            touches.append(Touch(number, *map(as_vector, tip_of(joints)), (x, y)))
    return touches


def bumped(mount, millimetres, motion):
    """Turned about and slid along its own axes in the proportions of `motion`, until it is so far out."""

    def moved(amount):
        turn = cv2.Rodrigues(amount * np.array(motion[:3], float))[0]
        translation = turn @ mount.translation + amount * np.array(motion[3:])
        return Calibration(
            mount.lens, as_vector(cv2.Rodrigues(turn @ mount.axes)[0].ravel()), as_vector(translation)
        )

    return moved(1e-3 * millimetres / true_error(mount, moved(1e-3)))


def with_hand(frame, noise):
    """A forearm and its shadow, reaching in from below over up to a third of the picture."""
    height, width, _ = frame.shape
    ends = noise.uniform((0, 1, 0.2, 0.2), (1, 1.1, 0.8, 0.6)) * (width, height, width, height)
    start, end = ends.astype(int).reshape(2, 2)
    thickness = int(noise.uniform(0.1, 0.2) * width)
    shadow = cv2.line(np.zeros((height, width), np.float32), start + 60, end + 60, 0.35, thickness)
    picture = (frame * (1 - cv2.GaussianBlur(shadow, (0, 0), 6))[..., None]).astype(np.uint8)
    return cv2.line(picture, start, end, (205, 150, 125), thickness, cv2.LINE_AA)
