"""Scene files: the desk that a simulation starts from. docs/scenes.md describes the format."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from pathlib import Path

import resources
from robot.phrase import Phrase
from robot.world.desk import Desk
from robot.world.random_desk import random_desk
from robot.world.scene_error import SceneError
from robot.world.scene_fields import VERSION, object_called, quoted, read_entries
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
        raise SceneError(Phrase("scene.in_file", file=shown, problem=error.reason)) from error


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
        raise SceneError(Phrase("scene.unsaveable", problem=error.reason)) from error
    lines = ",".join(f"\n    {json.dumps(each, ensure_ascii=False)}" for each in objects)
    return f'{{\n  "version": {VERSION},\n  "objects": [{lines}\n  ]\n}}\n'


def _read_json(path: Path) -> object:
    content = _read_bytes(path)
    if len(content) > MAX_FILE_BYTES:
        raise SceneError(Phrase("scene.huge", most=MAX_FILE_BYTES // 10**6))
    if not content.strip():
        raise SceneError(Phrase("scene.empty"))
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except SceneError:
        raise
    except json.JSONDecodeError as error:
        problem = Phrase("scene.not_json", line=error.lineno, column=error.colno, cause=error.msg)
        raise SceneError(problem) from error
    except UnicodeDecodeError as error:
        raise SceneError(Phrase("scene.not_utf8")) from error
    except (RecursionError, ValueError) as error:
        raise SceneError(Phrase("scene.endless")) from error


def _read_bytes(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError, RuntimeError) as error:  # also a NUL, or an unknown ~user
        presets = ", ".join((*preset_names(), RANDOM_SCENE))
        raise SceneError(Phrase("scene.no_file", choices=presets)) from error
    except OSError as error:
        raise SceneError(Phrase("scene.unreadable", cause=error.strerror)) from error


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON would let the last of two equal keys win unnoticed."""
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            if "id" not in fields:
                raise SceneError(Phrase("scene.field_twice", field=quoted(key)))
            owner, problem = object_called(fields["id"]), Phrase("scene.twice")
            raise SceneError(Phrase("scene.in_field", owner=owner, field=quoted(key), problem=problem))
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
