"""A memory in few words, for a model. Its length follows the size of the world, not of the history."""

from __future__ import annotations

import json
from collections.abc import Callable

from robot.world.memory.beliefs import Action, Belief
from robot.world.memory.graph import Memory

_ACTIONS_SHOWN = 5


def compact_view(memory: Memory, label: Callable[[str], str] = str) -> str:
    """`label` gives what the model knows an id by."""

    def described(belief: Belief) -> str:
        # Quoted, since a taught name is the user's text.
        names = (f"called {json.dumps(name, ensure_ascii=False)}" for name in belief.names)
        notes = ", ".join([*sorted(belief.states), *names])
        return label(belief.id) + (f" ({notes})" if notes else "")

    def done(action: Action) -> str:
        where = f" {action.where.relation} {label(action.where.place)}" if action.where else ""
        return f"{action.verb} {label(action.thing)}{where}" + (" (failed)" if action.has_failed else "")

    groups: dict[str, list[str]] = {"in the hand": [], "by itself": [], "looked at and empty": []}
    for belief in memory:
        heading = _heading(memory, belief, label)
        groups.setdefault(heading, []).append(described(belief))
    groups["last actions"] = [done(action) for action in memory.history[-_ACTIONS_SHOWN:]]
    return "\n".join(f"{heading}: {', '.join(members)}" for heading, members in groups.items() if members)


def _heading(memory: Memory, belief: Belief, label: Callable[[str], str]) -> str:
    if belief.id == memory.held:
        return "in the hand"
    if belief.is_missing:
        return "missing"
    if belief.where:
        return f"{belief.where.relation} {label(belief.where.place)}"
    is_empty = belief.visited is not None and not memory.contents(belief.id)
    return "looked at and empty" if is_empty else "by itself"
