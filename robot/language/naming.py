"""What Deskhand calls a thing."""

from __future__ import annotations

from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.things import Thing


def name_of(thing: Thing, language: Language, desk: Desk | None = None, *, article: bool = True) -> str:
    """A name such as "the red cube"."""
    return f"{'the ' if article else ''}{thing.color} {thing.kind}"
