"""Words for aims: as something to do, and as something that has been done."""

from __future__ import annotations

from robot.phrase import Phrase
from robot.planning.goal import Aim, Gesture, GoHome, MoveHand, PointAt, SetGripper, ShowTip, TurnPart, Wave
from robot.world.desk import Desk
from robot.world.facts import At, Back, Beside, Held, In, On, OnDesk, Placement, Row, Tower


def destination_of(placement: Placement, desk: Desk) -> Phrase:
    match placement:
        case In():
            return Phrase("where.in", container=desk[placement.container])
        case On():
            return Phrase("where.on", base=desk[placement.base])
        case Beside():
            side = placement.side.name.lower() if placement.side else "beside"
            return Phrase(f"where.{side}", landmark=desk[placement.landmark])
        case Back():
            return Phrase("memory.where_it_stood")
        case At():
            return Phrase("where.at", x=round(placement.x * 100), y=round(placement.y * 100))
        case OnDesk():
            return Phrase("where.desk")


def describe(aims: tuple[Aim, ...], desk: Desk, tense: str) -> tuple[Phrase, ...]:
    """`tense` is a table of the translations: "did", "already" or "todo". Like placements share a phrase."""
    by_destination: list[tuple[Phrase, list[str]]] = []
    others: list[Phrase] = []
    for aim in aims:
        if not isinstance(aim, Placement):
            others.append(_describe_one(aim, desk, tense))
            continue
        where = destination_of(aim, desk)
        names = next((names for same, names in by_destination if same == where), None)
        if names is None:
            by_destination.append((where, names := []))
        names.append(aim.thing)
    placements = [
        Phrase(
            f"{tense}.place" if len(names) == 1 else f"{tense}.place_many",
            things=tuple(desk[name] for name in names),
            where=where,
        )
        for where, names in by_destination
    ]
    return (*placements, *others)


def _describe_one(aim: Held | Tower | Row | Gesture, desk: Desk, tense: str) -> Phrase:
    match aim:
        case Held():
            return Phrase(f"{tense}.hold", thing=desk[aim.thing])
        case Tower() | Row():
            shape = "tower" if isinstance(aim, Tower) else "row"
            return Phrase(f"{tense}.{shape}", things=tuple(desk[name] for name in aim.subjects))
        case PointAt():
            return Phrase(f"{tense}.point", thing=desk[aim.thing])
        case Wave():
            return Phrase(f"{tense}.wave")
        case GoHome():
            return Phrase(f"{tense}.home")
        case SetGripper():
            return Phrase(f"{tense}.open" if aim.is_open else f"{tense}.close")
        case MoveHand() | ShowTip():
            return Phrase(f"{tense}.move_hand")
        case TurnPart():
            return Phrase(f"{tense}.turn_{aim.part}")
