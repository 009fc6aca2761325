"""Turns the id that a program gives into the reference that grounding takes."""

from __future__ import annotations

from dataclasses import replace

from app.gateways.tools.tool import ToolError
from robot.language.matching import best_fitting, fit, is_at
from robot.language.request import Extreme, Place, Rank, Relation, Things
from robot.world.desk import Desk


def reference(thing_id: str, field: str, desk: Desk) -> Things:
    """A description that fits this thing alone. Raises ToolError.

    It says where the thing is only if it has a look-alike, since a waiting command may find it moved.
    """
    if thing_id not in desk:
        known = ", ".join(thing.id for thing in desk.things)
        advice = f"Use one of: {known}." if known else "No things are known."
        raise ToolError(field, f"Nothing on the desk has the id {thing_id!r}. {advice}")
    thing = desk[thing_id]
    described = Things(nouns=(thing.kind.value,), color=thing.color, said=thing_id)
    alike = [each for each in desk.things if each.color == thing.color and fit(described.nouns, each)]
    if len(alike) == 1:
        return described
    described = replace(described, places=(Place(Relation.AT, point=thing.xy),))
    pile = best_fitting(described.nouns, [each for each in alike if is_at(each, thing.xy)])
    if len(pile) == 1:
        return described
    above = sum(each.bottom > thing.bottom for each in pile)
    return replace(described, ranks=(Rank(Extreme.TOP, above + 1),))
