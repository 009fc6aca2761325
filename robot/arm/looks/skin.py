"""Turns the maker's CAD into a body for Deskhand's own model. Only its shapes are used."""

from __future__ import annotations

from collections.abc import Iterator

import mujoco
import numpy as np

from robot.arm.looks.body import Body, body_from
from robot.arm.looks.meshes import Mesh
from robot.arm.looks.skin_folder import SkinError, find_skin
from robot.arm.simulation.model import ARM, build_spec
from robot.arm.so101 import So101

AXIS_TOLERANCE = 0.003  # m between a joint of the CAD and the same joint of the model
DARK = 0.3  # parts darker than this are servos


def load_skin(path: str) -> Body:
    """Raises SkinError."""
    files = find_skin(path)
    try:
        # From bytes, because MuJoCo cannot open a path with non-ASCII characters on every system.
        assets = {name: file.read_bytes() for name, file in files.meshes.items()}
        cad = _at_zero(mujoco.MjSpec.from_string(files.model.read_text(encoding="utf-8-sig"), assets=assets))
    except (OSError, ValueError) as error:
        raise SkinError("unreadable", files.model, error) from error
    own = _at_zero(build_spec(()))
    body = body_from(_pieces(cad, own)) if _joints_agree(cad, own) else None
    if not body:
        raise SkinError("other_arm", files.model)
    return body


def _at_zero(spec: mujoco.MjSpec) -> mujoco.MjData:
    data = mujoco.MjData(spec.compile())
    mujoco.mj_kinematics(data.model, data)
    return data


def _joints_agree(cad: mujoco.MjData, own: mujoco.MjData) -> bool:
    if not {cad.model.joint(index).name for index in range(cad.model.njnt)} >= set(So101.joint_names):
        return False
    pairs = ((cad.joint(name), own.joint(name)) for name in So101.joint_names)
    return all(
        np.linalg.norm(np.cross(theirs.xanchor - ours.xanchor, ours.xaxis)) < AXIS_TOLERANCE
        for theirs, ours in pairs
    )


def _pieces(cad: mujoco.MjData, own: mujoco.MjData) -> Iterator[tuple[str, str, Mesh]]:
    """Each visible mesh, in the frame of the link that the same joint moves."""
    model = cad.model
    links = {model.joint(name).bodyid[0]: own.model.joint(name).bodyid[0] for name in So101.joint_names}
    links[model.body_parentid[min(links)]] = own.model.body_parentid[min(links.values())]
    for geom in map(model.geom, range(model.ngeom)):
        if geom.type[0] == mujoco.mjtGeom.mjGEOM_MESH and geom.group[0] < 3 and geom.bodyid[0] in links:
            link, pose = own.body(links[geom.bodyid[0]]), cad.geom(geom.id)
            to_link = link.xmat.reshape(3, 3).T
            mesh = _mesh_of(model, geom.dataid[0])
            mesh = mesh.placed(to_link @ pose.xmat.reshape(3, 3), to_link @ (pose.xpos - link.xpos))
            color = model.mat_rgba[geom.matid[0]] if geom.matid[0] >= 0 else geom.rgba
            yield link.name.removeprefix(ARM), "servo" if color[:3].max() < DARK else "print", mesh


def _mesh_of(model: mujoco.MjModel, index: int) -> Mesh:
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    corners = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces]]
    return Mesh(corners, model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces]])
