"""Turns the steps of a model's reply into the clauses of a Request."""

from __future__ import annotations

from collections.abc import Mapping

from robot.language.modelled import schema
from robot.language.modelled.checking import Checker, Invalid
from robot.language.modelled.inventory import Inventory
from robot.language.request import (
    Amount,
    Arrange,
    Ask,
    Check,
    Claim,
    Clause,
    Forbid,
    Gesture,
    If,
    Motion,
    Move,
    Order,
    Pattern,
    Pick,
    Place,
    Pointer,
    Recall,
    Relation,
    Repeat,
    Shift,
    Things,
    Topic,
    Unsafe,
)

Fields = Mapping[str, object]

_POINTERS = {schema.IT: Pointer.IT, schema.SELECTED: Pointer.THIS}
_WITHOUT_FIELDS: Mapping[str, Clause] = {
    "open_gripper": Gesture(Motion.OPEN),
    "close_gripper": Gesture(Motion.CLOSE),
    "wave": Gesture(Motion.WAVE),
    "home": Gesture(Motion.HOME),
    "look": Ask(Topic.WHICH, Things(nouns=("thing",), amount=Amount.ALL)),
}
_MOVING_NOTHING = (Ask, Check, Forbid, Gesture, Unsafe)


class Converter:
    """Converts one reply. Raises Invalid."""

    def __init__(self, inventory: Inventory, check: Checker, *, has_history: bool) -> None:
        self._inventory = inventory
        self._check = check
        self._has_history = has_history
        self._steps = 0
        self._named: list[str] = []  # by the step at hand
        self._named_before: set[str] = set()
        self._maybe_moved: set[str] = set()

    def clauses(self, steps: object, *, is_branch: bool = False) -> tuple[Clause, ...]:
        return tuple(self._step(step, is_branch) for step in self._check.items(steps, 0, schema.MOST_STEPS))

    def _step(self, step: object, is_branch: bool) -> Clause:
        self._steps += 1
        fields = self._check.record(step)
        action = self._check.word(fields.pop("do", None), (*schema.STEPS, "if"))
        if self._steps > schema.MOST_STEPS or (action == "if" and is_branch):
            raise Invalid("too_big")
        self._check.has_exactly(fields, schema.STEPS.get(action, schema.CONDITION))
        self._named = []
        clause = self._condition(fields) if action == "if" else self._clause(action, fields)
        self._named_before.update(self._named)
        if not isinstance(clause, _MOVING_NOTHING):
            self._maybe_moved.update(self._named)
        return clause

    def _clause(self, action: str, fields: Fields) -> Clause:
        match action:
            case "move":
                return Move(self._several(fields["things"]), self._place(fields))
            case "put":
                area = schema.AREAS[self._check.word(fields["area"], schema.AREAS)]
                return Move(self._several(fields["things"]), Place(area))
            case "put_between":
                return Move(
                    self._one(fields["thing"]), Place(Relation.BETWEEN, self._several(fields["ends"], 2, 2))
                )
            case "pick":
                return Pick(self._one(fields["thing"]))
            case "shift" | "move_hand":
                things = self._several(fields["things"]) if action == "shift" else None
                direction = schema.DIRECTIONS[self._check.word(fields["direction"], schema.DIRECTIONS)]
                return Shift(things, direction, self._check.distance(fields["cm"]))
            case "stack" | "line_up":
                pattern = Pattern.TOWER if action == "stack" else Pattern.ROW
                return Arrange(pattern, self._several(fields["things"], 2), Order.AS_SAID)
            case "swap":
                return Arrange(Pattern.SWAP, self._several(fields["things"], 2, 2))
            case "sort_by_color":
                return Arrange(Pattern.BY_COLOR, self._several(fields["things"]))
            case "empty":
                return Arrange(Pattern.CLEAR, self._one(fields["thing"]))
            case "point":
                return Gesture(Motion.POINT, self._one(fields["thing"]))
            case "undo":
                if not self._has_history:
                    raise Invalid("nothing_earlier")
                return Repeat(Recall.UNDO)
            case "leave_alone":
                return Forbid(self._several(fields["things"]))
            case "find":
                return Ask(Topic.WHERE, self._sought(fields))
            case "look_under":
                under = Place(Relation.UNDER, self._several(fields["things"]))
                return Ask(
                    Topic.WHICH, Things(("thing",), amount=Amount.ALL, places=(under,), is_sought=True)
                )
            case "where_is":
                return Ask(Topic.WHERE, self._several(fields["things"]))
            case "check":
                return Check(self._claim(fields))
            case "dangerous":
                return Unsafe(schema.DANGERS[self._check.word(fields["danger"], schema.DANGERS)])
            case "other":
                raise Invalid("beyond")
        return _WITHOUT_FIELDS[action]

    def _sought(self, fields: Fields) -> Things:
        color = self._check.word(fields["color"], schema.SOUGHT_COLORS)
        kind = self._check.word(fields["shape"], schema.SOUGHT_KINDS)
        if color == kind == schema.ANY:
            raise Invalid("unclear")
        self._named.append(f"{color} {kind}")  # "it" may follow
        noun = "one" if kind == schema.ANY else kind
        return Things((noun,), None if color == schema.ANY else color, is_sought=True)

    def _condition(self, fields: Fields) -> If:
        claim = self._claim(fields)
        self._named_before.update(self._named)
        then, otherwise = (self.clauses(fields[name], is_branch=True) for name in ("then", "otherwise"))
        if not then and not otherwise:
            raise Invalid("shape")
        return If((claim,), then, otherwise)

    def _claim(self, fields: Fields) -> Claim:
        return Claim(self._one(fields["thing"]), like=Things(places=(self._place(fields),)))

    def _place(self, fields: Fields) -> Place:
        relation = schema.PLACES[self._check.word(fields["place"], schema.PLACES)]
        return Place(relation, self._one(fields["target"]))

    def _several(self, labels: object, least: int = 1, most: int = schema.MOST_THINGS) -> Things:
        parts = tuple(map(self._one, self._check.items(labels, least, most)))
        return parts[0] if len(parts) == 1 else Things(parts=parts, amount=Amount.ALL)

    def _one(self, written: object) -> Things:
        label = self._check.label(written)
        if label in self._named:  # on itself, or twice in one tower
            raise Invalid("cycle")
        if label == schema.IT and not (self._named_before or self._has_history):
            raise Invalid("nothing_earlier")
        self._named.append(label)
        if label in _POINTERS:
            return Things(pointer=_POINTERS[label])
        things = self._inventory.reference(label)
        if things.places and label in self._maybe_moved:  # known only by a spot that it has left
            raise Invalid("lost_track")
        return things
