"""What Deskhand tells other programs, as JSON. These fields are a promise: add to them, and change none."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from app.core.bus.envelope import Receipt
from app.core.companion import Companion
from app.core.events import TaskCard
from robot.language.naming import name_of
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.things import Thing

Json = dict[str, Any]


def receipt_view(receipt: Receipt) -> Json:
    """Once it has ended, it also has the fields of a turn of `deskhand do`."""
    view = {"id": receipt.id, "stage": receipt.stage, "text": receipt.envelope.text}
    return view | asdict(receipt.turn) if receipt.turn else view


def task_view(card: TaskCard) -> Json:
    steps = [asdict(step) for step in card.steps]
    return {
        "id": card.id,
        "origin": card.origin,
        "title": card.title,
        "progress": card.progress,
        "steps": steps,
    }


def thing_view(thing: Thing, desk: Desk) -> Json:
    relations = {"on": desk.base_of(thing), "in": desk.container_of(thing), "under": desk.cover_of(thing)}
    return {
        "id": thing.id,
        "name": name_of(thing, Language.ENGLISH, desk),
        "kind": thing.kind,
        "color": thing.color,
        "size": _rounded(thing.size),  # m
        "position": _rounded(thing.position),  # m
        "yaw_deg": round(math.degrees(thing.yaw), 1),
        "fragile": thing.fragile,
        "hazard": thing.hazard,
        **{relation: other and other.id for relation, other in relations.items()},
    }


def state_view(companion: Companion) -> Json:
    desk, status = companion.known_desk, companion.real_arm.status
    return {
        "activity": companion.activity.activity,
        "detail": companion.activity.detail,
        "arm": "simulated" if status is None else "real",
        "torque": status and status.torque,
        "joints": dict(zip(companion.manual.joint_names, _rounded(desk.joints), strict=True)),  # rad
        "held": desk.held,
        "things": [thing_view(thing, desk) for thing in desk.things],
        "tasks": [task_view(card) for card in companion.tasks],
        "queued": sum(not receipt.has_started for receipt in companion.bus.open_receipts),
    }


def _rounded(numbers: tuple[float, ...]) -> list[float]:
    return [round(number, 4) for number in numbers]
