"""Gives each of a scene's objects its resting place, and refuses a desk that could not exist."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from robot.world.desk import ARM_FOOT, DESK_X, DESK_Y, FENCE_HEIGHT
from robot.world.outlines import gap_between, half_span, margin_inside
from robot.world.scene_fields import Entry, Relation, SceneError, quoted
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
            raise entry.refusal(f"it is a duplicate of {quoted(ids[key])}. Give each object its own.", "id")
        ids[key] = entry.thing.id
    for entry in entries:
        if entry.relation and entry.host.casefold() not in ids:
            nearest = get_close_matches(entry.host.casefold(), ids, n=1)
            advice = f"Did you mean {quoted(ids[nearest[0]])}?" if nearest else "Write another object's id."
            raise entry.refusal(f"no object has the id {quoted(entry.host)}. {advice}", entry.relation)
    return [replace(entry, host=ids.get(entry.host.casefold(), "")) for entry in entries]


def _circle_refusal(waiting: Sequence[Entry]) -> SceneError:
    by_id = {entry.thing.id: entry for entry in waiting}
    entry = waiting[0]
    for _ in waiting:  # enough steps to leave whatever merely rests on the circle
        entry = by_id[entry.host]
    problem = f'{quoted(entry.host)} leads back to this object in a cycle. Give one of them a "position".'
    return entry.refusal(problem, entry.relation)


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
                raise guest.refusal(f"it is not {guest.relation} {quoted(host.id)}. Correct or remove it.")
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
        problem = f"there is no room {last.relation} {quoted(host.id)}. Enlarge that, or put this elsewhere."
        raise last.refusal(problem)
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
        problem = f'{name} is a {host.kind}, so nothing starts {guest.relation} it. Use "{suitable[0]}".'
    elif host.kind is Kind.BALL:
        problem = f"nothing stays on the ball {name}. Put this elsewhere."
    elif host.kind is Kind.COVER and guest.thing.height > host.height - WALL:
        problem = f"this is too tall for the cover {name}. Make the cover taller."
    elif host.kind.is_movable and host.kind is not Kind.COVER and _would_swallow(guest.thing, host):
        problem = f'this cover would drop over {name}. Give it a "position", and put {name} "under" it.'
    else:
        return
    raise guest.refusal(problem, guest.relation)


def _would_swallow(cover: Thing, base: Thing) -> bool:
    return cover.kind is Kind.COVER and base.radius < cover.radius - WALL


def _check_bounds(entry: Entry, thing: Thing) -> None:
    if thing.top > FENCE_HEIGHT:
        raise entry.refusal(f"its top is above the limit of {FENCE_HEIGHT} m. Make the stack lower.")
    if thing.kind.is_movable:
        return  # it may overhang, since its centre is on the desk
    for centre, heading, (least, most) in zip(thing.xy, (0, math.pi / 2), (DESK_X, DESK_Y), strict=True):
        if (overhang := max(least - centre, centre - most) + half_span(thing, heading)) > SLACK:
            raise entry.refusal(f"it reaches {overhang * 1000:.0f} mm off the desk. Move it inwards.")


def _check_overlaps(entries: Sequence[Entry], things: Sequence[Thing]) -> None:
    radii = [thing.radius for thing in things]
    for index, (entry, thing) in enumerate(zip(entries, things, strict=True)):
        if gap_between(thing, ARM_FOOT) < -SLACK:
            raise entry.refusal("it overlaps the arm's base. Move it further from the origin.")
        for other, radius in zip(things[:index], radii, strict=False):
            if math.dist(thing.xy, other.xy) < radii[index] + radius and _collide(thing, other):
                raise entry.refusal(f"it overlaps {quoted(other.id)}. Move one of them.")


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
