"""Gives each of a scene's objects its resting place, and refuses a desk that could not exist."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from robot.phrase import Phrase
from robot.world.desk import ARM_FOOT, DESK_X, DESK_Y, FENCE_HEIGHT
from robot.world.outlines import gap_between, half_span, margin_inside
from robot.world.scene_error import SceneError
from robot.world.scene_fields import Entry, Relation, quoted
from robot.world.scene_spots import spread, wall_of
from robot.world.things import KNOB, WALL, Kind, Thing

SLACK = 0.001  # m; things saved from the simulator press into each other a little


def lay_out(entries: Sequence[Entry]) -> tuple[Thing, ...]:
    """The things at rest, in the order of `entries`."""
    entries = _with_exact_hosts(entries)
    placed = _place_by_position([entry for entry in entries if entry.relation is None])
    waiting = [entry for entry in entries if entry.relation is not None]
    while waiting:
        host_id = next((entry.host for entry in waiting if entry.host in placed), None)
        if host_id is None:
            raise _circle_refusal(waiting)
        guests = [entry for entry in waiting if entry.host == host_id]
        waiting = [entry for entry in waiting if entry.host != host_id]
        _place_guests(guests, placed[host_id], placed)
    things = tuple(placed[entry.thing.id] for entry in entries)
    for entry, thing in zip(entries, things, strict=True):
        _check_bounds(entry, thing)
    _check_overlaps(entries, things)
    return things


def _with_exact_hosts(entries: Sequence[Entry]) -> list[Entry]:
    """The entries with each reference spelled like the id that it means."""
    ids: dict[str, str] = {}
    for entry in entries:
        key = entry.thing.id.casefold()
        if key in ids:
            raise entry.refusal(Phrase("scene.duplicate", name=quoted(ids[key])), "id")
        ids[key] = entry.thing.id
    for entry in entries:
        if entry.relation and entry.host.casefold() not in ids:
            nearest = get_close_matches(entry.host.casefold(), ids, n=1)
            advice = Phrase("scene.advice.other_id")
            if nearest:
                advice = Phrase("scene.advice.nearest", name=quoted(ids[nearest[0]]))
            raise entry.refusal(
                Phrase("scene.no_host", name=quoted(entry.host), advice=advice), entry.relation
            )
    return [replace(entry, host=ids.get(entry.host.casefold(), "")) for entry in entries]


def _circle_refusal(waiting: Sequence[Entry]) -> SceneError:
    by_id = {entry.thing.id: entry for entry in waiting}
    entry = waiting[0]
    for _ in waiting:  # enough steps to leave whatever merely rests on the circle
        entry = by_id[entry.host]
    return entry.refusal(Phrase("scene.cycle", name=quoted(entry.host)), entry.relation)


def _place_by_position(entries: Sequence[Entry]) -> dict[str, Thing]:
    on_desk = [entry.thing.standing_at(*entry.xy) for entry in entries if entry.xy]
    containers = [thing for thing in on_desk if thing.kind.is_container]
    placed = {}
    for thing in on_desk:
        is_inside = thing.kind.is_movable and any(_is_within_walls(thing, each) for each in containers)
        placed[thing.id] = thing.standing_at(*thing.xy, WALL) if is_inside else thing
    return placed


def _place_guests(guests: Sequence[Entry], host: Thing, placed: dict[str, Thing]) -> None:
    """Add to `placed` what is on, in or under `host`."""
    floor = host.bottom if host.kind is Kind.COVER else host.floor
    for guest in guests:
        _check_relation(guest, host)
        if guest.xy:
            if host.distance_from(*guest.xy) > 0:
                raise guest.refusal(Phrase("scene.elsewhere", relation=guest.relation, name=quoted(host.id)))
            placed[guest.thing.id] = guest.thing.standing_at(*guest.xy, floor)
    loose = [guest for guest in guests if guest.xy is None]
    if not loose:
        return
    present = [
        other
        for other in placed.values()
        if other is not host
        and other.kind.is_movable
        and abs(other.bottom - floor) < SLACK
        and gap_between(other, host) < 0
    ]
    things = spread([guest.thing for guest in loose], host, present, floor)
    if things is None:
        last = loose[-1]
        raise last.refusal(Phrase("scene.no_room", relation=last.relation, name=quoted(host.id)))
    placed.update((thing.id, thing) for thing in things)


def _check_relation(guest: Entry, host: Thing) -> None:
    name = quoted(host.id)
    if host.kind is Kind.COVER:
        suitable = [Relation.UNDER]
    elif host.kind is Kind.TRAY:
        suitable = [Relation.IN, Relation.ON]
    elif host.kind.is_container:
        suitable = [Relation.IN]
    else:
        suitable = [Relation.ON]
    if guest.relation not in suitable:
        problem = Phrase(
            "scene.wrong_relation", name=name, kind=host.kind, relation=guest.relation, suitable=suitable[0]
        )
    elif host.kind is Kind.BALL:
        problem = Phrase("scene.on_ball", name=name)
    elif host.kind is Kind.COVER and guest.thing.height > host.height - WALL:
        problem = Phrase("scene.too_tall", name=name)
    elif host.kind.is_movable and host.kind is not Kind.COVER and _would_swallow(guest.thing, host):
        problem = Phrase("scene.swallows", name=name)
    else:
        return
    raise guest.refusal(problem, guest.relation)


def _would_swallow(cover: Thing, base: Thing) -> bool:
    return cover.kind is Kind.COVER and base.radius < cover.radius - WALL


def _check_bounds(entry: Entry, thing: Thing) -> None:
    if thing.top > FENCE_HEIGHT:
        raise entry.refusal(Phrase("scene.too_high", most=str(FENCE_HEIGHT)))
    if thing.kind.is_movable:
        return  # it may overhang, since its centre is on the desk
    for centre, heading, (least, most) in zip(thing.xy, (0, math.pi / 2), (DESK_X, DESK_Y), strict=True):
        if (overhang := max(least - centre, centre - most) + half_span(thing, heading)) > SLACK:
            raise entry.refusal(Phrase("scene.overhangs", millimetres=round(overhang * 1000)))


def _check_overlaps(entries: Sequence[Entry], things: Sequence[Thing]) -> None:
    radii = [thing.radius for thing in things]
    for index, (entry, thing) in enumerate(zip(entries, things, strict=True)):
        if gap_between(thing, ARM_FOOT) < -SLACK:
            raise entry.refusal(Phrase("scene.on_base"))
        for other, radius in zip(things[:index], radii, strict=False):
            if math.dist(thing.xy, other.xy) < radii[index] + radius and _collide(thing, other):
                raise entry.refusal(Phrase("scene.overlaps", name=quoted(other.id)))


def _collide(first: Thing, second: Thing) -> bool:
    if _holds(first, second) or _holds(second, first):
        return False
    is_level = first.bottom < _summit(second) - 1e-6 and second.bottom < _summit(first) - 1e-6
    return is_level and gap_between(first, second) < -SLACK


def _holds(host: Thing, thing: Thing) -> bool:
    """Whether `thing` shares the outline of `host` without touching its material."""
    if not thing.kind.is_movable or not (wall_of(host) or host.kind is Kind.PAD):
        return False
    if host.kind is Kind.COVER and _summit(thing) > host.top - WALL + SLACK:
        return False
    return host.kind is Kind.PAD or _is_within_walls(thing, host)


def _is_within_walls(thing: Thing, host: Thing) -> bool:
    return host.distance_from(*thing.xy) < 0 and margin_inside(thing, host) >= WALL - SLACK


def _summit(thing: Thing) -> float:
    return thing.top + KNOB[2] if thing.kind is Kind.COVER else thing.top
