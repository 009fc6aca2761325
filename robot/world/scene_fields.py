"""Reads the fields of a scene's objects, and refuses those that make no sense."""

from __future__ import annotations

import json
import math
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from robot.phrase import Phrase
from robot.world.desk import DESK_X, DESK_Y, FENCE_HEIGHT, is_on_desk_top
from robot.world.scene_error import SceneError
from robot.world.things import COLORS, WALL, Kind, Point, Quaternion, Thing, turned

VERSION = 1
MAX_OBJECTS = 200
MAX_NAME_LENGTH = 80
MIN_LENGTH = 0.002  # m
MIN_PAD_THICKNESS = 0.0001
MAX_PAD_THICKNESS = 0.01
MAX_MOVABLE_LENGTH = 0.3
MASS_RANGE = (0.0001, 10.0)  # kg

_SCENE_FIELDS = ("version", "description", "objects")
_OBJECT_FIELDS = (
    *("id", "kind", "color", "names", "size"),
    *("position", "on", "in", "under", "yaw_deg", "lying"),
    *("mass", "fragile", "hazard"),
)
_OTHER_SPELLINGS = {
    "colour": "color",
    "grey": "gray",
    "silver": "gray",
    "violet": "purple",
    "gold": "yellow",
    "aqua": "cyan",
    "turquoise": "cyan",
}


class Relation(StrEnum):
    ON = "on"
    IN = "in"
    UNDER = "under"


@dataclass(frozen=True)
class Entry:
    """One object as its scene describes it, before it has been given a place."""

    thing: Thing
    xy: tuple[float, float] | None
    relation: Relation | None
    host: str  # the id that `relation` refers to, as written

    def refusal(self, problem: Phrase, field: str | None = None) -> SceneError:
        """An error about `field`, by default the one that says where the object is."""
        field = field or ("position" if self.xy else self.relation)
        return SceneError(
            Phrase("scene.in_field", owner=object_called(self.thing.id), field=quoted(field), problem=problem)
        )


def quoted(value: object) -> str:
    """A value from the file, as one short line that any terminal can print."""
    text = json.dumps(value, ensure_ascii=False, default=repr)
    text = "".join(letter if letter.isprintable() else "?" for letter in text[: MAX_NAME_LENGTH + 3])
    return text if len(text) <= MAX_NAME_LENGTH + 2 else text[:MAX_NAME_LENGTH] + "..."


def object_called(name: object) -> Phrase:
    return Phrase("scene.object", name=quoted(name))


def suggestion(word: str, choices: Collection[str]) -> Phrase:
    """What to write instead of an unknown word."""
    if nearest := get_close_matches(word, choices, n=1, cutoff=0.7):
        return Phrase("scene.advice.nearest", name=quoted(nearest[0]))
    return Phrase("scene.advice.one_of", choices=", ".join(choices))


def read_entries(data: object) -> list[Entry]:
    scene = _Fields(data, Phrase("scene.whole"), example='{"objects": [...]}')
    version = scene.get("version", VERSION)
    if isinstance(version, int | float) and version > VERSION:
        raise scene.refusal("version", Phrase("scene.newer", value=quoted(version), version=VERSION))
    if version != VERSION:
        raise scene.refusal("version", Phrase("scene.not_version", value=quoted(version), version=VERSION))
    scene.allow_only(_SCENE_FIELDS)
    objects = scene.require("objects")
    if not isinstance(objects, list):
        raise scene.refusal("objects", Phrase("scene.not_list"))
    if len(objects) > MAX_OBJECTS:
        raise scene.refusal("objects", Phrase("scene.too_many", count=len(objects), most=MAX_OBJECTS))
    return [_read_entry(each, number) for number, each in enumerate(objects, 1)]


class _Fields:
    """A JSON object whose keys may be in any letter case, and whose errors say where they are."""

    def __init__(self, data: object, label: Phrase, example: str) -> None:
        self.label = label
        if not isinstance(data, Mapping):
            raise SceneError(Phrase("scene.not_object", owner=label, value=quoted(data), example=example))
        self._values: dict[str, object] = {}
        for key, value in data.items():
            field = _plain(str(key))
            if field in self._values:
                raise self.refusal(field, Phrase("scene.twice"))
            self._values[field] = value

    def __contains__(self, field: str) -> bool:
        return self._values.get(field) is not None

    def refusal(self, field: str, problem: Phrase) -> SceneError:
        return SceneError(Phrase("scene.in_field", owner=self.label, field=quoted(field), problem=problem))

    def allow_only(self, known: Collection[str]) -> None:
        for field in self._values:
            if field not in known:
                raise self.refusal(field, Phrase("scene.no_field", advice=suggestion(field, known)))

    def get(self, field: str, default: object) -> object:
        return self._values[field] if field in self else default

    def require(self, field: str) -> object:
        if field not in self:
            raise self.refusal(field, Phrase("scene.missing"))
        return self._values[field]

    def text(self, field: str) -> str:
        return self._as_text(field, self.require(field))

    def texts(self, field: str) -> tuple[str, ...]:
        values = self.get(field, [])
        return tuple(
            self._as_text(field, each) for each in (values if isinstance(values, list) else [values])
        )

    def word(self, field: str, choices: Collection[str]) -> str:
        written = self.text(field)
        word = _plain(written)
        if word not in choices:
            raise self.refusal(
                field, Phrase("scene.unknown", value=quoted(written), advice=suggestion(word, choices))
            )
        return word

    def flag(self, field: str) -> bool:
        value = self.get(field, False)
        if not isinstance(value, bool):
            raise self.refusal(field, Phrase("scene.not_flag", value=quoted(value)))
        return value

    def number(self, field: str) -> float:
        return self._as_number(field, self.require(field))

    def numbers(self, field: str, *axes: str) -> list[float]:
        values = self.require(field)
        if not isinstance(values, list | tuple) or len(values) != len(axes):
            raise self.refusal(field, Phrase("scene.not_lengths", value=quoted(values), axes=", ".join(axes)))
        return [self._as_number(field, each) for each in values]

    def _as_text(self, field: str, value: object) -> str:
        text = " ".join(value.split()) if isinstance(value, str) else ""
        if not 0 < len(text) <= MAX_NAME_LENGTH or not text.isprintable():
            raise self.refusal(field, Phrase("scene.not_text", value=quoted(value), most=MAX_NAME_LENGTH))
        return text

    def _as_number(self, field: str, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self.refusal(field, Phrase("scene.not_number", value=quoted(value)))
        if not abs(value) < 1e100:  # also false for NaN
            raise self.refusal(field, Phrase("scene.not_finite", value=quoted(value)))
        return float(value)


def _plain(word: str) -> str:
    """The word in lower case, and without the full-width letters that a Chinese keyboard types."""
    word = unicodedata.normalize("NFKC", word).strip().casefold()
    return _OTHER_SPELLINGS.get(word, word)


def _read_entry(data: object, number: int) -> Entry:
    fields = _Fields(data, object_called(number), example='{"id": ..., "kind": ...}')
    if "id" in fields:
        fields.label = object_called(fields.text("id"))
    fields.allow_only(_OBJECT_FIELDS)
    thing_id = fields.text("id")
    if "/" in thing_id or thing_id.casefold() == "world":
        raise fields.refusal("id", Phrase("scene.reserved"))
    kind = Kind(fields.word("kind", [kind.value for kind in Kind]))
    thing = Thing(
        id=thing_id,
        kind=kind,
        color=fields.word("color", COLORS),
        size=_read_size(fields, kind),
        position=(0.0, 0.0, 0.0),
        orientation=_read_orientation(fields, kind),
        names=fields.texts("names"),
        mass=_read_mass(fields) if "mass" in fields else None,
        fragile=fields.flag("fragile"),
        hazard=fields.flag("hazard"),
    )
    relation = _read_relation(fields, kind)
    xy = _read_position(fields) if "position" in fields else None
    return Entry(thing, xy, relation, fields.text(relation.value) if relation else "")


def _read_relation(fields: _Fields, kind: Kind) -> Relation | None:
    given = [relation for relation in Relation if relation.value in fields]
    if len(given) > 1:
        raise fields.refusal(given[1], Phrase("scene.two_relations", other=given[0]))
    if given and not kind.is_movable:
        raise fields.refusal(given[0], Phrase("scene.fixed", kind=kind))
    if not given and "position" not in fields:
        raise fields.refusal("position", Phrase("scene.nowhere"))
    return given[0] if given else None


def _read_position(fields: _Fields) -> tuple[float, float]:
    x, y = fields.numbers("position", "x", "y")
    if not is_on_desk_top(x, y):
        spans = {"x_min": DESK_X[0], "x_max": DESK_X[1], "y_min": DESK_Y[0], "y_max": DESK_Y[1]}
        advice = _unit_advice(max(x, y, key=abs)) or Phrase("scene.advice.move")
        problem = Phrase("scene.off_desk", **_written(x=x, y=y, **spans), advice=advice)
        raise fields.refusal("position", problem)
    return x, y


def _read_size(fields: _Fields, kind: Kind) -> Point:
    x, y, z = fields.numbers("size", "x", "y", "z")
    for length, (least, most) in zip((x, y, z), _size_limits(kind), strict=True):
        if not least <= length <= most:
            advice = _unit_advice(length) or Phrase("scene.advice.correct")
            numbers = _written(value=length, least=least, most=most)
            raise fields.refusal("size", Phrase("scene.bad_length", **numbers, kind=kind, advice=advice))
    if kind is Kind.BALL and not (math.isclose(x, y) and math.isclose(x, z)):
        raise fields.refusal("size", Phrase("scene.ball_round"))
    if kind.is_round and not math.isclose(x, y):
        raise fields.refusal("size", Phrase("scene.round", kind=kind))
    return x, y, z


def _size_limits(kind: Kind) -> list[tuple[float, float]]:
    longest = MAX_MOVABLE_LENGTH if kind.is_movable else DESK_Y[1] - DESK_Y[0]
    if kind is Kind.PAD:
        return [(MIN_LENGTH, longest), (MIN_LENGTH, longest), (MIN_PAD_THICKNESS, MAX_PAD_THICKNESS)]
    if kind.is_container or kind is Kind.COVER:
        across = (2 * WALL + MIN_LENGTH, longest)
        return [across, across, (WALL, min(longest, FENCE_HEIGHT))]
    return [(MIN_LENGTH, longest)] * 3


def _written(**numbers: float) -> dict[str, str]:
    """A phrase would round them to one decimal."""
    return {name: f"{number:g}" for name, number in numbers.items()}


def _unit_advice(length: float) -> Phrase | None:
    """A hint for a length so large that it is probably in other units."""
    if abs(length) < 1:
        return None
    return Phrase(
        "scene.advice.metres", **_written(value=length, from_mm=length / 1000, from_cm=length / 100)
    )


def _read_orientation(fields: _Fields, kind: Kind) -> Quaternion:
    yaw = math.radians(math.remainder(fields.number("yaw_deg"), 360)) if "yaw_deg" in fields else 0.0
    if not fields.flag("lying"):
        return turned(yaw)
    if kind is not Kind.CYLINDER:
        raise fields.refusal("lying", Phrase("scene.cannot_lie"))
    w, _, _, z = (part * math.sqrt(0.5) for part in turned(yaw))
    return (w, w, z, z)  # a quarter turn about its own x axis


def _read_mass(fields: _Fields) -> float:
    mass = fields.number("mass")
    least, most = MASS_RANGE
    if not least <= mass <= most:
        in_kilograms = Phrase("scene.advice.kilograms", **_written(value=mass, from_grams=mass / 1000))
        advice = in_kilograms if mass > most else Phrase("scene.advice.remove")
        numbers = _written(value=mass, least=least, most=most)
        raise fields.refusal("mass", Phrase("scene.bad_mass", **numbers, advice=advice))
    return mass
