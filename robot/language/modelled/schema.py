"""The form that a model fills in. These tables make the JSON Schema, and the reply is checked against them.

There is no step that approves, lifts a prohibition or names a coordinate, so no reply can do those.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from robot.language.modelled.model import Schema
from robot.language.request import Danger, Direction, Relation
from robot.world.things import COLORS, Kind

MOST_STEPS = 20  # in all, those of conditions included
MOST_THINGS = 30  # in one step
SHORTEST_CM, LONGEST_CM = 0.1, 80.0

IT, SELECTED, ABSENT = "it", "selected", "not_on_desk"

KINDS = ("request", "chat", "unclear")
PLACES = {
    "in": Relation.IN,
    "on": Relation.ON,
    "beside": Relation.BESIDE,
    "left_of": Relation.LEFT,
    "right_of": Relation.RIGHT,
    "in_front_of": Relation.FRONT,
    "behind": Relation.BEHIND,
}
AREAS = {
    "desk": Relation.DESK,
    "left": Relation.LEFT,
    "right": Relation.RIGHT,
    "front": Relation.FRONT,
    "back": Relation.BEHIND,
    "centre": Relation.CENTRE,
    "aside": Relation.ASIDE,
    "where_it_was": Relation.BACK,
}
DIRECTIONS = {each.value: each for each in Direction if each not in (Direction.TOWARDS, Direction.AWAY)}
DANGERS = {each.value: each for each in Danger}
# What has never been seen has no label, so a search describes it.
ANY = "any"
SOUGHT_COLORS = (*COLORS, ANY)
SOUGHT_KINDS = (*(kind.value for kind in Kind if kind.is_movable), ANY)

# The fields of each step, besides "do".
STEPS: Mapping[str, tuple[str, ...]] = {
    "move": ("things", "place", "target"),
    "put": ("things", "area"),
    "put_between": ("thing", "ends"),
    "pick": ("thing",),
    "shift": ("things", "direction", "cm"),
    "stack": ("things",),
    "line_up": ("things",),
    "swap": ("things",),
    "sort_by_color": ("things",),
    "empty": ("thing",),
    "point": ("thing",),
    "move_hand": ("direction", "cm"),
    "open_gripper": (),
    "close_gripper": (),
    "wave": (),
    "home": (),
    "undo": (),
    "leave_alone": ("things",),
    "find": ("color", "shape"),
    "look_under": ("things",),
    "where_is": ("things",),
    "check": ("thing", "place", "target"),
    "look": (),
    "dangerous": ("danger",),
    "other": (),
}
CONDITION = ("thing", "place", "target", "then", "otherwise")  # the fields of "if", which does not nest


def reply_schema(labels: Iterable[str]) -> Schema:
    """Keeps to what strict servers accept: every field is required, and nothing is recursive."""
    thing, step = {"$ref": "#/$defs/thing"}, {"$ref": "#/$defs/step"}
    fields = {
        "thing": thing,
        "target": thing,
        "things": _list_of(thing, 1, MOST_THINGS),
        "ends": _list_of(thing, 2, 2),
        "place": _one_of(PLACES),
        "area": _one_of(AREAS),
        "direction": _one_of(DIRECTIONS),
        "danger": _one_of(DANGERS),
        "color": _one_of(SOUGHT_COLORS),
        "shape": _one_of(SOUGHT_KINDS),
        "cm": {"type": ["number", "null"]},
        "then": _list_of(step, 0, MOST_STEPS),
        "otherwise": _list_of(step, 0, MOST_STEPS),
    }

    def form(action: str, names: Iterable[str]) -> Schema:
        return _record({"do": _one_of([action]), **{name: fields[name] for name in names}})

    steps = _list_of({"anyOf": [step, form("if", CONDITION)]}, 0, MOST_STEPS)
    return {
        **_record({"kind": _one_of(KINDS), "steps": steps}),
        "$defs": {
            # ABSENT is a way out, or a model held to this list would have to pick the wrong thing.
            "thing": _one_of([*labels, IT, SELECTED, ABSENT]),
            "step": {"anyOf": [form(action, names) for action, names in STEPS.items()]},
        },
    }


def _one_of(words: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def _list_of(item: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def _record(fields: Mapping[str, object]) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
