"""Scene files: the desk that a simulation starts from. docs/scenes.md describes the format."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from pathlib import Path

import resources
from robot.world.desk import Desk
from robot.world.random_desk import random_desk
from robot.world.scene_fields import VERSION, SceneError, quoted, read_entries
from robot.world.scene_layout import lay_out
from robot.world.things import Kind, Thing

__all__ = [
    "DEFAULT_SCENE",
    "RANDOM_SCENE",
    "SceneError",
    "dump_scene",
    "load_scene",
    "parse_scene",
    "preset_names",
]

DEFAULT_SCENE = "default"
RANDOM_SCENE = "random"
MAX_FILE_BYTES = 1_000_000

_PRESETS = resources.ROOT / "scenes"


def preset_names() -> tuple[str, ...]:
    """The scenes that ship with Deskhand, the default first. RANDOM_SCENE is not among them."""
    names = (file.stem for file in _PRESETS.glob("*.json"))
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_SCENE, name)))


def load_scene(source: str | Path, *, seed: int = 0) -> tuple[Thing, ...]:
    """The things of a preset, of a file, or of the "random" desk for `seed`. A Path is always a file."""
    if isinstance(source, str):
        name = source.strip().casefold()
        if name == RANDOM_SCENE:
            return random_desk(seed)
        if name in preset_names():
            source = _PRESETS / f"{name}.json"
    try:
        return parse_scene(_read_json(Path(source)))
    except SceneError as error:
        shown = "".join(letter if letter.isprintable() else "?" for letter in str(source))
        raise SceneError(f"{shown}: {error}") from error


def parse_scene(data: object) -> tuple[Thing, ...]:
    """The things of a scene that has already been read from JSON, each at rest."""
    return lay_out(read_entries(data))


def dump_scene(things: Iterable[Thing]) -> str:
    """A scene file for the things as they rest now.

    Raises SceneError if the file would not load, as when something leans on a rim or has fallen off.
    """
    desk = Desk(tuple(things))
    objects = [_describe(thing, desk) for thing in desk.things]
    try:
        parse_scene({"objects": objects})
    except SceneError as error:
        raise SceneError(f"This desk cannot be saved as it is: {error}") from error
    lines = ",".join(f"\n    {json.dumps(each, ensure_ascii=False)}" for each in objects)
    return f'{{\n  "version": {VERSION},\n  "objects": [{lines}\n  ]\n}}\n'


def _read_json(path: Path) -> object:
    content = _read_bytes(path)
    if len(content) > MAX_FILE_BYTES:
        raise SceneError(f"the file is over {MAX_FILE_BYTES // 10**6} MB. Choose a scene file.")
    if not content.strip():
        raise SceneError('the file is empty. A bare desk is {"objects": []}.')
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except SceneError:
        raise
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        advice = "Check the quotes and commas there; comments and trailing commas are not allowed."
        raise SceneError(f"{where}: this is not valid JSON ({error.msg}). {advice}") from error
    except UnicodeDecodeError as error:
        raise SceneError("the file is not UTF-8 text. Save it as UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise SceneError("it nests too deeply or has an endless number. Choose a scene file.") from error


def _read_bytes(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError, RuntimeError) as error:  # also a NUL, or an unknown ~user
        presets = ", ".join((*preset_names(), RANDOM_SCENE))
        raise SceneError(f"there is no such file or preset. Give a file, or one of: {presets}.") from error
    except OSError as error:
        raise SceneError(f"it cannot be read ({error.strerror}). Choose a scene file.") from error


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON would let the last of two equal keys win unnoticed."""
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            owner = f"object {quoted(fields['id'])}, " if "id" in fields else ""
            raise SceneError(f"{owner}field {quoted(key)}: it is given twice. Keep one.")
        fields[key] = value
    return fields


def _describe(thing: Thing, desk: Desk) -> dict[str, object]:
    # A block that has fallen over is written as an upright one of the same shape.
    size = thing.size if thing.kind.is_round else thing.extents
    optional = {
        "yaw_deg": round(math.degrees(thing.yaw), 3),
        "lying": thing.kind is Kind.CYLINDER and not thing.looks_round,
        "names": list(thing.names),
        "mass": thing.mass,
        "fragile": thing.fragile,
        "hazard": thing.hazard,
    }
    return {
        "id": thing.id,
        "kind": thing.kind.value,
        "color": thing.color,
        "size": list(size),
        **_whereabouts(thing, desk),
        **{field: value for field, value in optional.items() if value},
    }


def _whereabouts(thing: Thing, desk: Desk) -> dict[str, object]:
    position = {"position": [round(coordinate, 5) for coordinate in thing.xy]}
    base = desk.base_of(thing)
    if base and base.kind.is_movable:
        return {"on": base.id, **position}
    for relation, host in (("under", desk.cover_of(thing)), ("in", desk.container_of(thing)), ("on", base)):
        if host and not (relation == "under" and thing.radius >= host.radius):
            return {relation: host.id, **position}
    return dict(position)
