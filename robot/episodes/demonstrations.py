"""Random desks, each with a sentence to carry out on it and what must be true afterwards."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from robot.world.random_desk import random_desk
from robot.world.things import Kind, Thing

_SIDES = {
    "left_of": "to the left of",
    "right_of": "to the right of",
    "in_front_of": "in front of",
    "behind": "behind",
}
_WORDINGS = (
    "put {thing} {where}",
    "place {thing} {where}",
    "take {thing} and put it {where}",
    "pick up {thing} and put it {where}",
    "grab {thing} and place it {where}",
    "please put {thing} {where}",
)
_LIFTS = ("pick up {thing}", "grab {thing}", "lift {thing}")


@dataclass(frozen=True)
class Exercise:
    things: tuple[Thing, ...]
    sentence: str
    expect: tuple[str, ...]  # a fact for the judge, such as ("in", "red_cube", "box")


def draw_exercise(random: Random) -> Exercise:
    """Now and then it cannot be done, as when there is no room beside a thing."""
    things = random_desk(random.getrandbits(48))
    thing = random.choice([each for each in things if each.kind.is_movable])
    others = [each for each in things if each is not thing]
    containers = [each for each in others if each.kind.is_container]
    bases = [each for each in others if _can_bear(each, thing)]
    aim = random.choices(("in", "on", "beside", "held"), weights=(5, 3 if bases else 0, 2, 1))[0]
    if aim == "held":
        return Exercise(things, random.choice(_LIFTS).format(thing=_name(thing)), (aim, thing.id))
    if aim == "in":
        landmark, words = random.choice(containers), random.choice(("in", "into"))
    elif aim == "on":
        landmark, words = random.choice(bases), random.choice(("on", "onto", "on top of"))
    else:
        landmark, (aim, words) = random.choice(others), random.choice(list(_SIDES.items()))
    sentence = random.choice(_WORDINGS).format(thing=_name(thing), where=f"{words} {_name(landmark)}")
    return Exercise(things, sentence, (aim, thing.id, landmark.id))


def _can_bear(base: Thing, thing: Thing) -> bool:
    return base.kind is Kind.PAD or (base.kind in (Kind.CUBE, Kind.BLOCK) and thing.kind is not Kind.BALL)


def _name(thing: Thing) -> str:
    return f"the {thing.color} {thing.kind}"
