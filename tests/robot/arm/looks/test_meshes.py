import math

import numpy as np
import pytest

from robot.arm.looks.body import built_in_body
from robot.arm.looks.meshes import extruded, swept

FORK = [(0, 0), (10, 0), (10, 10), (7, 10), (7, 3), (3, 3), (3, 10), (0, 10)]


def volume(mesh):
    """Right only for a closed mesh whose triangles all face outwards."""
    return np.linalg.det(mesh.corners + 5).sum() / 6


@pytest.mark.parametrize("outline", [FORK, FORK[::-1]])
def test_a_fork_is_filled_whichever_way_its_outline_runs(outline):
    assert volume(extruded(outline, 0, 2, bevel=0.01)) == pytest.approx(2 * (100 - 28), rel=1e-3)


def test_corner_radii_can_make_a_circle_of_a_square():
    square = [(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)]
    assert volume(extruded(square, 0, 1, bevel=0.001)) == pytest.approx(math.pi, rel=0.03)


def test_a_swept_cup_is_hollow():
    cup = swept([(0, 0), (5, 0), (5, 4), (4, 4), (4, 1), (0, 1)], bevel=0.01, sides=64)
    assert volume(cup) == pytest.approx(math.pi * (25 * 4 - 16 * 3), rel=0.01)


def test_a_mirrored_mesh_is_not_inside_out():
    mesh = extruded(FORK, 0, 2, bevel=0.2)
    assert volume(mesh.placed(np.diag([1, -1, 1]))) == pytest.approx(volume(mesh))


def test_the_shading_of_every_part_of_the_arm_agrees_with_its_triangles():
    for part, mesh in built_in_body().items():
        a, b, c = mesh.corners.transpose(1, 0, 2)
        agreement = (np.cross(b - a, c - a) * mesh.normals.sum(axis=1)).sum(axis=1)
        assert agreement.min() > -1e-8, part
