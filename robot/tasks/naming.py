"""Teaches the memory a name, or has it forget one."""

from __future__ import annotations

from robot.phrase import Phrase
from robot.planning.grounding import Naming
from robot.tasks.outcome import Finding, Result
from robot.world.awareness import Awareness
from robot.world.desk import Desk


def learn(naming: Naming, desk: Desk, awareness: Awareness, *, plan_only: bool) -> Finding:
    name, thing = naming.name, naming.thing
    if plan_only:
        return Finding(Result.PLANNED, Phrase("memory.name.planned"))
    if thing is None:
        if awareness.unteach(name):
            return Finding(Result.DONE, Phrase("memory.name.forgotten", name=name))
        return Finding(Result.IMPOSSIBLE, Phrase("memory.name.unknown", name=name))
    if thing not in awareness.things:
        return Finding(Result.IMPOSSIBLE, Phrase("policy.unknown_thing"))
    awareness.teach(name, thing)
    looks = Phrase(
        "memory.name.looks",
        color=Phrase(f"language.color.{desk[thing].color}"),
        kind=Phrase(f"memory.kind.{desk[thing].kind}"),
    )
    return Finding(Result.DONE, Phrase("memory.name.taught", thing=looks, name=name))
