"""What a clause can turn out to mean on a given desk."""

from __future__ import annotations

from dataclasses import dataclass, field

from robot.language.request import Clause, Things
from robot.phrase import Phrase
from robot.planning.goal import Goal
from robot.world.things import Thing


@dataclass(frozen=True)
class Branch:
    """These clauses are to be grounded next. If there are none, `skipped` says why."""

    clauses: tuple[Clause, ...]
    skipped: Phrase | None = None


@dataclass(frozen=True)
class Answer:
    """Only words are called for."""

    phrases: tuple[Phrase, ...]
    is_already_so: bool = False  # a task with nothing left to do, such as emptying an empty box


@dataclass(frozen=True)
class Refusal:
    reason: Phrase


@dataclass(frozen=True)
class Impossible:
    reason: Phrase
    unseen: Things | None = None  # a search for these might change that


@dataclass(frozen=True)
class Seek:
    """Covers have to be lifted before the clause can be read."""

    things: Things  # as the request has them
    wanted: Things | None  # None if the point is only to see what is there
    covers: tuple[str, ...] | None = None  # None is any


@dataclass(frozen=True)
class Naming:
    name: str
    thing: str | None  # None forgets the name


@dataclass(frozen=True)
class Unclear:
    """A reference fits several things, or fits one only doubtfully."""

    question: Phrase
    choices: tuple[Thing, ...]
    about: Things = field(default_factory=Things)
    allows_several: bool = True
    is_offer: bool = False  # to search for `about`, which takes a yes or a no


Meaning = Goal | Seek | Naming | Branch | Answer | Refusal | Impossible | Unclear


class NoGoal(Exception):
    """Ends the grounding of a clause early. It never leaves this package."""

    def __init__(
        self, meaning: Answer | Refusal | Impossible | Unclear, about: tuple[Thing, ...] = ()
    ) -> None:
        self.meaning = meaning
        self.about = about


def impossible(key: str, /, **values: object) -> NoGoal:
    return NoGoal(Impossible(Phrase(f"language.impossible.{key}", **values)))


def refusal(key: str, things: tuple[Thing, ...] = ()) -> NoGoal:
    return NoGoal(Refusal(Phrase(f"language.refusal.{key}", things=things)), things)


def answer(key: str, /, **values: object) -> Answer:
    return Answer((Phrase(f"answer.{key}", **values),))
