"""What a run was seen to change. Whether that is what the policy was for, only its owner can say."""

from __future__ import annotations

from robot.phrase import Phrase
from robot.planning.grounding.focus import placement_of
from robot.planning.labels import destination_of
from robot.safety.guard import Cause, Halt
from robot.world.desk import Desk, is_on_desk_top
from robot.world.recollection import Sense
from robot.world.things import Thing


def changes(before: Desk, after: Desk, halt: Halt | None) -> tuple[Phrase, ...]:
    if after.recollection.sense is Sense.TOLD or (halt is not None and halt.cause is Cause.BLIND):
        return (Phrase("policies.seen.blind"),)
    moved = after.moved_since(before)
    phrases = [_whereabouts(thing, after) for thing in moved if thing.id not in after.unseen]
    lost = tuple(thing for thing in before.things if thing.id not in after or thing.id in after.unseen)
    if lost:
        phrases.append(Phrase("policies.seen.lost", things=lost))
    return tuple(phrases) or (Phrase("policies.seen.nothing"),)


def _whereabouts(thing: Thing, desk: Desk) -> Phrase:
    if thing.id == desk.held:
        return Phrase("policies.seen.held", thing=thing)
    if not is_on_desk_top(*thing.xy):
        return Phrase("policies.seen.off_desk", thing=thing)
    return Phrase("policies.seen.moved", thing=thing, where=destination_of(placement_of(thing, desk), desk))
