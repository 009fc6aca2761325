"""A tool for each skill. It states a goal, as a sentence would, and never a joint target."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from app.gateways.tools.tool import Arguments, Hints, Tool, ToolError
from robot.language import request as said
from robot.language.request import Clause, Direction, Motion, Pointer, Relation, Things

if TYPE_CHECKING:
    from collections.abc import Callable

    Refer = Callable[[str, str], Things]  # from an id and the argument that holds it

ThingId = Annotated[str, Field(min_length=1, max_length=200)]

_RELATIONS = {
    "in": Relation.IN,
    "on": Relation.ON,
    "beside": Relation.BESIDE,
    "left_of": Relation.LEFT,
    "right_of": Relation.RIGHT,
    "in_front_of": Relation.FRONT,
    "behind": Relation.BEHIND,
    "at": Relation.AT,
    "desk": Relation.DESK,
}


class SkillArguments(Arguments):
    @abstractmethod
    def clause(self, refer: Refer) -> Clause:
        """Raises ToolError."""


class Pick(SkillArguments):
    thing: ThingId = Field(description="The id that look gives.")

    def clause(self, refer: Refer) -> Clause:
        return said.Pick(refer(self.thing, "thing"))


class Place(SkillArguments):
    thing: ThingId | None = Field(default=None, description="Its id. Leave out for what is in the hand.")
    relation: Literal["in", "on", "beside", "left_of", "right_of", "in_front_of", "behind", "at", "desk"] = (
        Field(description="'at' takes x and y, 'desk' is any free spot, and the others take a target.")
    )
    target: ThingId | None = Field(default=None, description="The id of the container, base or landmark.")
    x: float | None = Field(default=None, ge=-1, le=1, description="Metres from the base towards the user.")
    y: float | None = Field(
        default=None, ge=-1, le=1, description="Metres from the base to the user's right."
    )

    def clause(self, refer: Refer) -> Clause:
        needed = {"at": ("x", "y"), "desk": ()}.get(self.relation, ("target",))
        for field, value in (("target", self.target), ("x", self.x), ("y", self.y)):
            if (value is None) == (field in needed):
                verb = "needs" if value is None else "does not take"
                raise ToolError(field, f"The relation {self.relation!r} {verb} this argument.")
        things = Things(pointer=Pointer.HELD) if self.thing is None else refer(self.thing, "thing")
        landmark = None if self.target is None else refer(self.target, "target")
        point = None if self.x is None or self.y is None else (self.x, self.y)
        return said.Move(things, said.Place(_RELATIONS[self.relation], landmark, point=point))


class Home(SkillArguments):
    def clause(self, refer: Refer) -> Clause:
        return said.Gesture(Motion.HOME)


class Gripper(SkillArguments):
    state: Literal["open", "closed"] = Field(description="How the jaws are to be.")

    def clause(self, refer: Refer) -> Clause:
        return said.Gesture(Motion.OPEN if self.state == "open" else Motion.CLOSE)


class Point(SkillArguments):
    thing: ThingId = Field(description="The id that look gives.")

    def clause(self, refer: Refer) -> Clause:
        return said.Gesture(Motion.POINT, refer(self.thing, "thing"))


class Wave(SkillArguments):
    def clause(self, refer: Refer) -> Clause:
        return said.Gesture(Motion.WAVE)


class MoveHand(SkillArguments):
    direction: Literal["left", "right", "forward", "backward", "up", "down"] = Field(
        description="Left is -y, right is +y, forward is +x (towards the user) and up is +z."
    )
    metres: float = Field(ge=0.001, le=0.5, description="How far, in metres: 0.05 is 5 cm.")

    def clause(self, refer: Refer) -> Clause:
        return said.Shift(None, Direction(self.direction), self.metres)


class Turn(SkillArguments):
    part: Literal["base", "wrist"] = Field(description="The base swings the whole arm.")
    degrees: float = Field(ge=-360, le=360, description="Anticlockwise as seen from above. Not 0.")

    def clause(self, refer: Refer) -> Clause:
        if not self.degrees:
            raise ToolError("degrees", "Give an angle other than 0.")
        return said.Gesture(
            Motion.TURN_BASE if self.part == "base" else Motion.TURN_WRIST, degrees=self.degrees
        )


_REACHES_A_STATE = Hints(destructive=True, idempotent=True)
_MOVES_EACH_TIME = Hints(destructive=True)

SKILL_TOOLS = (
    Tool(
        "pick",
        "Pick up",
        "Move the arm to pick a thing up and hold it. What is in the hand or on the thing is put aside.",
        Pick,
        _REACHES_A_STATE,
    ),
    Tool(
        "place",
        "Put somewhere",
        "Move the arm to put a thing in, on or by another, or at a point. It is picked up first if need be.",
        Place,
        _REACHES_A_STATE,
    ),
    Tool("home", "Go home", "Move the arm to its home pose, keeping what it holds.", Home, _REACHES_A_STATE),
    Tool(
        "gripper",
        "Open or close the gripper",
        "Open or close the jaws. What they hold is put down first, never dropped. To grasp, use pick.",
        Gripper,
        _REACHES_A_STATE,
    ),
    Tool(
        "point", "Point at", "Move the arm to point at a thing, without touching it.", Point, _REACHES_A_STATE
    ),
    Tool("wave", "Wave", "Move the arm to wave, and then to its home pose.", Wave, _MOVES_EACH_TIME),
    Tool(
        "move_hand",
        "Move the hand",
        "Move the hand in a straight line from where it is, with whatever it holds.",
        MoveHand,
        _MOVES_EACH_TIME,
    ),
    Tool("turn", "Turn", "Turn the arm's base or wrist from where it is.", Turn, _MOVES_EACH_TIME),
)
