"""What "it", "them" and "this" stand for."""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.request import Pointer, Things
from robot.planning.grounding.focus import Focus, Role
from robot.planning.grounding.meanings import impossible
from robot.world.desk import Desk
from robot.world.things import Thing


def pointed_at(
    things: Things, role: Role, partners: Sequence[Thing], desk: Desk, focus: Focus
) -> list[Thing] | None:
    """The things meant, or None if the conversation gives no clue."""
    held = [desk[desk.held]] if desk.held is not None else []
    selected = [desk[focus.selected]] if focus.selected is not None and focus.selected in desk else []
    mentioned = [[desk[name] for name in ids if name in desk] for ids in focus.mentioned]
    match things.pointer:
        case Pointer.USER | Pointer.ARM:
            raise impossible("not_a_thing")
        case Pointer.HELD:
            return held
        case Pointer.THIS if things.nouns not in ((), ("one",)) or things.color or things.ranks:
            return selected  # with nothing selected, "that cube" is just "the cube"
        case Pointer.THIS:
            if selected and held and selected != held and desk.held in focus.named and role is Role.MOVED:
                return None  # "pick up the cube and put that in the box", while something else is selected
            groups = [selected, held, *mentioned]
        case Pointer.THEM:
            groups = [group for group in _groups_spoken_of(mentioned, desk, focus) if len(group) > 1]
        case _:
            groups = [*mentioned, selected] if focus.named else [held, *mentioned, selected]
    for group in groups:
        is_unsuited = (role is Role.MOVED and not all(thing.kind.is_movable for thing in group)) or (
            role is Role.HOLDER and any(thing.kind.is_movable for thing in group)
        )
        is_clicked = things.pointer is Pointer.THIS and group is selected
        if group and not set(group) & set(partners) and (is_clicked or not is_unsuited):
            is_one_of_many = things.pointer is Pointer.THIS and len(group) > 1
            return None if is_one_of_many else group
    return None


def _groups_spoken_of(mentioned: list[list[Thing]], desk: Desk, focus: Focus) -> list[list[Thing]]:
    """Candidates for "them", the likeliest first."""
    bindings = [(role, ids) for deed in focus.deeds for (_, role), ids in deed.bindings.items()]
    moved = {name for role, ids in bindings if role is Role.MOVED for name in ids}
    involved = {name for _, ids in bindings for name in ids}
    movable = [thing for thing in desk.things if thing.kind.is_movable]
    together = [[thing for thing in movable if thing.id in ids] for ids in (focus.named, moved, involved)]
    return [*mentioned[:1], *together, *mentioned[1:2]]
