"""Finds the maker's CAD of the SO-101 in a folder that the user picked, without loading it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from robot.arm.so101 import So101
from robot.phrase import Phrase

MODEL_FILE = "so101_new_calib.xml"
_PLACES = (".", "..", "*", "Simulation/SO101", "*/Simulation/SO101")  # relative to the folder picked


class SkinError(Exception):
    """The folder cannot serve as a skin."""

    def __init__(self, key: str, path: Path, cause: object = "") -> None:
        super().__init__(f"{key}: {path} {cause}".strip())
        first_line = str(cause).partition("\n")[0]
        self.reason = Phrase(f"viewport.skin.{key}", path=str(path), cause=first_line)


@dataclass(frozen=True)
class SkinFiles:
    model: Path
    meshes: dict[str, Path]  # by the name that the model file gives


def find_skin(path: str) -> SkinFiles:
    """Accepts the model's own folder, its assets folder, the folder above, or the maker's whole download."""
    folder = Path(path)
    try:
        if not folder.is_dir():
            raise SkinError("no_folder", folder)
        for place in _PLACES:
            if place == ".." and folder.name.lower() != "assets":
                continue
            for model in folder.glob(f"{place}/{MODEL_FILE}"):
                return _files_of(model.resolve())
    except OSError as error:
        raise SkinError("unreadable", folder, error.strerror) from error
    raise SkinError("no_model", folder)


def _files_of(model: Path) -> SkinFiles:
    try:
        root = ElementTree.parse(model).getroot()
    except ElementTree.ParseError as error:
        raise SkinError("unreadable", model, error) from error
    compiler = root.find("compiler[@meshdir]")
    folder = model.parent / ("" if compiler is None else compiler.attrib["meshdir"])
    meshes = {
        mesh.attrib["file"]: folder / mesh.attrib["file"] for mesh in root.iterfind("asset/mesh[@file]")
    }
    if not meshes or not {joint.get("name") for joint in root.iter("joint")} >= set(So101.joint_names):
        raise SkinError("other_arm", model)
    for file in meshes.values():
        if not file.is_file():
            raise SkinError("no_mesh", file)
    return SkinFiles(model, meshes)
