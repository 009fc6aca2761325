import struct
from pathlib import Path

import numpy as np
import pytest

import resources
from robot.arm.looks.body import built_in_body
from robot.arm.looks.meshes import extruded
from robot.arm.looks.skin import load_skin
from robot.arm.looks.skin_folder import MODEL_FILE, SkinError, find_skin

MAKERS_CAD = Path(__file__).parents[5] / "shared" / "reference" / "so101-model"


@pytest.fixture
def folder(tmp_path):
    """A skin with one part, a 20 mm cube on the forearm."""
    folder = tmp_path / "机械臂 model"
    (folder / "assets").mkdir(parents=True)
    cube = extruded([(0, 0), (0.02, 0), (0.02, 0.02), (0, 0.02)], 0, 0.02, bevel=0.001).corners
    facets = b"".join(struct.pack("<12fH", 0, 0, 0, *triangle.ravel(), 0) for triangle in cube)
    (folder / "assets" / "part.stl").write_bytes(struct.pack("<80xI", len(cube)) + facets)
    model = (resources.ROOT / "arm" / "so101.xml").read_text(encoding="utf-8")
    model = model.replace("<compiler ", '<compiler meshdir="assets" ')
    model = model.replace("<asset>", '<asset><mesh file="part.stl"/>')
    elbow = '<joint name="elbow_flex"'
    model = model.replace(elbow, f'<geom type="mesh" mesh="part" group="2"/>{elbow}')
    (folder / MODEL_FILE).write_text(model, encoding="utf-8")
    return folder


def reason_for(path):
    with pytest.raises(SkinError) as refusal:
        load_skin(str(path))
    return refusal.value.reason.key.removeprefix("viewport.skin.")


def test_a_part_lands_on_its_link(folder):
    ((part, mesh),) = load_skin(str(folder)).items()
    assert part == ("forearm", "print")
    bounds = mesh.corners.min(axis=(0, 1)), mesh.corners.max(axis=(0, 1))
    np.testing.assert_allclose(bounds, [[0] * 3, [0.02] * 3], atol=1e-6)


def test_the_folders_next_to_the_right_one_will_do(folder):
    for near in (folder.parent, folder / "assets"):
        assert find_skin(str(near)).model == (folder / MODEL_FILE).resolve()


def test_wrong_folders_are_told_apart(folder):
    assert reason_for(folder / "absent") == "no_folder"
    (folder / "empty").mkdir()
    assert reason_for(folder / "empty") == "no_model"


def test_damage_is_named(folder):
    (folder / "assets" / "part.stl").write_bytes(b"version https://git-lfs")
    assert reason_for(folder) == "unreadable"
    (folder / "assets" / "part.stl").unlink()
    assert reason_for(folder) == "no_mesh"
    (folder / MODEL_FILE).write_text("<mujoco")
    assert reason_for(folder) == "unreadable"


@pytest.mark.parametrize("change", [("wrist_roll", "wheel"), ('pos="0.1349 ', 'pos="0.16 ')])
def test_another_arm_is_refused(folder, change):
    model = folder / MODEL_FILE
    model.write_text(model.read_text(encoding="utf-8").replace(*change), encoding="utf-8")
    assert reason_for(folder) == "other_arm"


@pytest.mark.skipif(not MAKERS_CAD.is_dir(), reason="the maker's CAD is not beside the repository")
def test_the_built_in_body_is_the_size_of_the_makers():
    def bounds(body, link):
        corners = np.concatenate([mesh.corners for (name, _), mesh in body.items() if name == link])
        return corners.min(axis=(0, 1)), corners.max(axis=(0, 1))

    skin = load_skin(str(MAKERS_CAD))
    for link in ("shoulder", "upper_arm", "forearm", "wrist", "hand", "jaw"):
        np.testing.assert_allclose(
            bounds(built_in_body(), link), bounds(skin, link), atol=0.005, err_msg=link
        )
