"""Turns the id that a program gives into the reference that grounding takes."""

from __future__ import annotations

from app.gateways.tools.tool import ToolError
from robot.language.request import Things
from robot.world.desk import Desk


def reference(thing_id: str, field: str, desk: Desk) -> Things:
    """With its kind and colour too, by which the request is put into words. Raises ToolError."""
    if thing_id not in desk:
        known = ", ".join(thing.id for thing in desk.things)
        advice = f"Use one of: {known}." if known else "No things are known."
        raise ToolError(field, f"Nothing on the desk has the id {thing_id!r}. {advice}")
    thing = desk[thing_id]
    return Things(nouns=(thing.kind.value,), color=thing.color, id=thing_id, said=thing_id)
