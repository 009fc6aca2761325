"""The arm's built-in body, made from the parts listed in resources/arm/so101_body.toml."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

import resources
from robot.arm.looks.meshes import Mesh, extruded, merged, swept

Body = Mapping[tuple[str, str], Mesh]  # by link and finish; in the link's frame, in metres
_Part = Mapping[str, Any]
_Pieces = Iterator[tuple[str, Mesh]]  # each with its finish

MILLIMETRE = 0.001
BEVEL = 1.6  # mm, unless a part says otherwise

# Where an outline's two coordinates and its thickness go, for each axis that it can be seen along.
_SEEN_ALONG = {"x": np.eye(3)[:, [1, 2, 0]], "y": np.eye(3)[:, [0, 2, 1]], "z": np.eye(3)}
_DIRECTIONS = {
    sign + axis: factor * np.eye(3)[index]
    for index, axis in enumerate("xyz")
    for sign, factor in (("+", 1), ("-", -1))
}


@cache
def built_in_body() -> Body:
    drawing = tomllib.loads((resources.ROOT / "arm" / "so101_body.toml").read_text(encoding="utf-8"))
    return body_from(
        (link, finish, mesh.placed(np.eye(3) * MILLIMETRE))
        for link, parts in drawing["links"].items()
        for finish, mesh in _assemble(parts, drawing["assemblies"])
    )


def body_from(pieces: Iterable[tuple[str, str, Mesh]]) -> Body:
    """One mesh for each link and finish, because a few large meshes draw faster than many small ones."""
    groups = defaultdict(list)
    for link, finish, mesh in pieces:
        groups[link, finish].append(mesh)
    return {key: merged(meshes) for key, meshes in groups.items()}


def _assemble(parts: list[_Part], assemblies: Mapping[str, list[_Part]]) -> _Pieces:
    for part in parts:
        pieces = _use(part, assemblies) if "use" in part else [(part.get("finish", "print"), _shape(part))]
        for finish, mesh in pieces:
            yield finish, mesh
            if part.get("mirror"):
                yield finish, mesh.placed(np.diag([1, -1, 1]))


def _use(part: _Part, assemblies: Mapping[str, list[_Part]]) -> _Pieces:
    x, y = _DIRECTIONS[part.get("x", "+x")], _DIRECTIONS[part.get("y", "+y")]
    for finish, mesh in _assemble(assemblies[part["use"]], assemblies):
        yield finish, mesh.placed(np.column_stack([x, y, np.cross(x, y)]), part["at"])


def _shape(part: _Part) -> Mesh:
    bevel = part.get("bevel", BEVEL)
    if "box" in part:
        (x0, x1), (y0, y1), (z0, z1) = part["box"]
        radius = [part["radius"]] if "radius" in part else []
        return extruded([(x, y, *radius) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))], z0, z1, bevel)
    low, high = part["span"]
    if "outline" in part:
        mesh = extruded(part["outline"], low, high, bevel)
        if "taper" in part:
            mesh.corners[..., 2] *= np.interp(mesh.corners[..., 0], *np.transpose(part["taper"]))
    else:
        profile = [(0, low), (part["radius"], low), (part["radius"], high), (0, high)]
        disc = swept(profile, bevel=0, sides=part.get("sides", 8))
        spots = part.get("discs") or [(u, v) for u in part["grid"][0] for v in part["grid"][1]]
        mesh = merged(disc.placed(np.eye(3), (u, v, 0)) for u, v in spots)
    return mesh.placed(_SEEN_ALONG[part["along"]])
