"""Places a camera by where it stands and what it faces."""

import math

import cv2
import numpy as np

from vision.desk.camera import Calibration, as_vector


def looking_at(lens, eye, target, roll=0.0):
    """A camera at `eye` that faces `target`, level but for `roll` radians about its line of sight."""
    ahead = np.subtract(target, eye, dtype=float)
    ahead /= np.linalg.norm(ahead)
    is_straight_down = math.hypot(ahead[0], ahead[1]) < 1e-9
    level = np.array([0.0, 1.0, 0.0]) if is_straight_down else np.cross(ahead, (0, 0, 1))
    level /= np.linalg.norm(level)
    right = math.cos(roll) * level + math.sin(roll) * np.cross(ahead, level)
    axes = np.array([right, np.cross(ahead, right), ahead])
    rotation, translation = cv2.Rodrigues(axes)[0].ravel(), -axes @ np.asarray(eye, dtype=float)
    return Calibration(lens, as_vector(rotation), as_vector(translation))
