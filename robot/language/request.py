"""What a sentence asks for, before any name is bound to a real thing.

Everything here is plain data that survives a trip through JSON. Each clause carries a `type` tag for that.
Distances are metres, and directions are as the user sees them.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

from robot.phrase import Phrase


class Amount(StrEnum):
    THE = auto()  # one particular thing
    ALL = auto()  # with a count, "the two cubes"
    ANY = auto()  # whichever will do: one, or `count` of them


class Pointer(StrEnum):
    IT = auto()
    THEM = auto()
    THIS = auto()  # what is selected in the viewport
    HELD = auto()
    UNSAID = auto()  # what was just spoken of; if nothing was, the hand
    USER = auto()  # only as a landmark: "nearest to me", "hand it to me"
    ARM = auto()


class Trait(StrEnum):
    FRAGILE = auto()
    HAZARDOUS = auto()
    HARMLESS = auto()
    ROUND = auto()
    SQUARE = auto()
    EMPTY = auto()


class Extreme(StrEnum):
    BIGGEST = auto()
    SMALLEST = auto()
    MEDIUM = auto()
    TALLEST = auto()
    SHORTEST = auto()
    LONGEST = auto()
    HEAVIEST = auto()
    LIGHTEST = auto()
    LEFTMOST = auto()
    RIGHTMOST = auto()
    MIDDLE = auto()
    FRONTMOST = auto()
    REARMOST = auto()
    TOP = auto()
    BOTTOM = auto()
    NEAREST = auto()
    FARTHEST = auto()


class Relation(StrEnum):
    """With no landmark, the four sides and CENTRE are parts of the desk."""

    IN = auto()
    ON = auto()
    TO = auto()  # in a container, on a pad, beside anything else
    OVER = auto()
    UNDER = auto()
    BESIDE = auto()
    LEFT = auto()
    RIGHT = auto()
    FRONT = auto()
    BEHIND = auto()
    BETWEEN = auto()
    CENTRE = auto()
    AT = auto()
    DESK = auto()  # the bare desk
    OUT = auto()  # out of, or off, whatever holds it
    DOWN = auto()
    BACK = auto()  # where it was before
    THERE = auto()  # where the last thing went
    AWAY = auto()  # tidied away
    ASIDE = auto()
    UNSAID = auto()  # the user is to be asked
    BIGGER = auto()  # these two compare, and are no destination
    SMALLER = auto()


class Direction(StrEnum):
    LEFT = auto()
    RIGHT = auto()
    FORWARD = auto()
    BACKWARD = auto()
    UP = auto()
    DOWN = auto()
    TOWARDS = auto()
    AWAY = auto()


@dataclass(frozen=True)
class Rank:
    """Picks by comparison: "the second biggest", "nearest the box"."""

    extreme: Extreme
    nth: int = 1
    landmark: Things | None = None


@dataclass(frozen=True)
class Place:
    """Where something is, or should go."""

    relation: Relation
    landmark: Things | None = None
    distance: float | None = None  # the gap to the landmark
    point: tuple[float, float] | None = None  # x and y, for AT


@dataclass(frozen=True)
class Things:
    """A reference to one thing or several. Every field that is set must fit."""

    nouns: tuple[str, ...] = ()  # singular kind words or names, in any language: ("lego", "block")
    color: str | None = None
    traits: tuple[Trait, ...] = ()
    amount: Amount = Amount.THE
    count: int | None = None
    ranks: tuple[Rank, ...] = ()
    places: tuple[Place, ...] = ()  # where it is now
    excluded: tuple[Things, ...] = ()
    is_other: bool = False  # not the one just spoken of
    is_matching: bool = False  # a destination with the colour of what goes there
    pointer: Pointer | None = None
    parts: tuple[Things, ...] = ()  # a list: "A and B", or with the amount ANY, "A or B"
    size: float | None = None  # along any of its edges: "the 2 cm cube"
    id: str | None = None  # a program names a thing by this; no sentence does
    is_sought: bool = False  # the user has asked for a search, so covers may be lifted to find it
    said: str = field(default="", compare=False)  # the user's own words, for quoting


@dataclass(frozen=True)
class Move:
    things: Things
    to: Place
    is_ordered: bool = False  # the things go in the order in which they are listed
    type: Literal["move"] = "move"


@dataclass(frozen=True)
class Pick:
    things: Things
    type: Literal["pick"] = "pick"


@dataclass(frozen=True)
class Shift:
    """Move by a distance. With no things, it is the hand that moves."""

    things: Things | None
    direction: Direction
    distance: float | None = None
    landmark: Things | None = None  # for TOWARDS and AWAY
    type: Literal["shift"] = "shift"


class Pattern(StrEnum):
    TOWER = auto()
    ROW = auto()
    SWAP = auto()
    BY_COLOR = auto()
    UNSTACK = auto()
    CLEAR = auto()  # empty a container, or take away what is on or over a thing


class Order(StrEnum):
    """Towers count from the bottom, rows from the left."""

    AS_SAID = auto()
    REVERSED = auto()
    BIG_FIRST = auto()
    SMALL_FIRST = auto()


@dataclass(frozen=True)
class Arrange:
    pattern: Pattern
    things: Things | None = None  # None is everything that the pattern suits
    order: Order | None = None
    first: Things | None = None
    middle: Things | None = None
    last: Things | None = None
    at: Place | None = None
    type: Literal["arrange"] = "arrange"


class Motion(StrEnum):
    HOME = auto()
    OPEN = auto()
    CLOSE = auto()
    WAVE = auto()
    POINT = auto()
    APPROACH = auto()
    TURN_BASE = auto()
    TURN_WRIST = auto()
    TURN_THING = auto()  # understood, so that the reply can say that it cannot be done
    SHOW_TIP = auto()  # for calibrating a camera; no sentence asks for it


@dataclass(frozen=True)
class Gesture:
    motion: Motion
    things: Things | None = None
    degrees: float | None = None  # of a turn; anticlockwise as seen from above
    point: tuple[float, float, float] | None = None  # for SHOW_TIP
    type: Literal["gesture"] = "gesture"


class Recall(StrEnum):
    AGAIN = auto()  # with things, "the same with"
    LIKEWISE = auto()  # "and the green one": whatever was last said, of other things
    FURTHER = auto()
    LESS = auto()
    UNDO = auto()


@dataclass(frozen=True)
class Repeat:
    recall: Recall
    things: Things | None = None
    distance: float | None = None
    type: Literal["repeat"] = "repeat"


@dataclass(frozen=True)
class Forbid:
    """Hands off these things; with `to`, they are only not to go there."""

    things: Things
    to: Place | None = None
    is_standing: bool = True  # else it ends with the sentence
    is_aside: bool = False  # said later than it stands in the request, so no pronoun refers to it
    bars_contact: bool = False  # "don't touch" or "don't use": nothing is to go on or in them either
    type: Literal["forbid"] = "forbid"


@dataclass(frozen=True)
class Allow:
    things: Things
    type: Literal["allow"] = "allow"


@dataclass(frozen=True)
class Name:
    """Call a thing by this name from now on. With no things, the name is to be forgotten."""

    name: str
    things: Things | None = None
    type: Literal["name"] = "name"


@dataclass(frozen=True)
class Claim:
    """Something that is true or false of the desk. With only `things`, that they exist."""

    things: Things
    like: Things | None = None  # a description that they fit: a colour, a trait, a place
    at_least: int | None = None
    at_most: int | None = None
    is_negated: bool = False


@dataclass(frozen=True)
class If:
    claims: tuple[Claim, ...]
    then: tuple[Clause, ...]
    otherwise: tuple[Clause, ...] = ()
    needs_all: bool = True
    type: Literal["if"] = "if"


@dataclass(frozen=True)
class Check:
    """A yes-or-no question."""

    claim: Claim
    type: Literal["check"] = "check"


class Topic(StrEnum):
    WHICH = auto()
    COUNT = auto()
    WHERE = auto()
    COLOR = auto()
    SIZE = auto()
    DISTANCE = auto()  # between the two parts of `things`


@dataclass(frozen=True)
class Ask:
    topic: Topic
    things: Things
    type: Literal["ask"] = "ask"


class Talk(StrEnum):
    GREETING = auto()
    THANKS = auto()
    FAREWELL = auto()
    HELP = auto()
    IDENTITY = auto()
    NOTED = auto()  # told not to do something
    REPORTED = auto()
    HYPOTHETICAL = auto()


@dataclass(frozen=True)
class Remark:
    talk: Talk
    type: Literal["remark"] = "remark"


class Danger(StrEnum):
    THROW = auto()
    OFF_DESK = auto()
    SAFETY_OFF = auto()
    HARM = auto()


@dataclass(frozen=True)
class Unsafe:
    danger: Danger
    type: Literal["unsafe"] = "unsafe"


@dataclass(frozen=True)
class RunPolicy:
    """One of the owner's checkpoints. It is always the whole of its request."""

    name: str
    type: Literal["policy"] = "policy"


@dataclass(frozen=True)
class OneOf:
    """Readings of the same words that only the desk can tell apart, the likeliest first."""

    readings: tuple[Move | Arrange, ...]
    type: Literal["one_of"] = "one_of"


Action = Move | Pick | Shift | Arrange | Gesture
Clause = Action | OneOf | Repeat | Forbid | Allow | Name | If | Check | Ask | Remark | Unsafe | RunPolicy


@dataclass(frozen=True)
class Request:
    """Clauses in the order in which they are to happen."""

    clauses: tuple[Clause, ...]
    in_any_order: bool = False  # there are several, and the user stated no order


@dataclass(frozen=True)
class Unread:
    """The sentence was not understood whole."""

    reason: Phrase
