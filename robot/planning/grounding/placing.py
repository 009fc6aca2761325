"""Goals for picking things up and putting them somewhere."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from robot.language.request import Amount, Move, Pick, Place, Pointer, Relation, Things
from robot.planning.goal import Aim
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Bar, Role, placement_of
from robot.planning.grounding.meanings import NoGoal, answer, impossible, refusal
from robot.planning.grounding.preferences import Setting
from robot.planning.grounding.relations import MIDDLE, SIDES, is_related, offset_towards
from robot.planning.grounding.spots import Spot, free_spot, spot_ahead_of_arm, spot_aside, spot_by_arm
from robot.world.desk import Desk
from robot.world.facts import At, Beside, Held, In, On, OnDesk, Placement, Side, Tower
from robot.world.outlines import gap_between, half_span
from robot.world.things import Kind, Thing

REGION_OFFSETS = {Side.LEFT: 0.17, Side.RIGHT: 0.17, Side.FRONT: 0.07, Side.BEHIND: 0.07}  # m from the middle
STORAGE = Things(nouns=("container",))
SUPPORTING = (Relation.IN, Relation.ON, Relation.TO)


def movables(binder: Binder, things: Things, setting: Setting | None = None) -> list[Thing]:
    """The things to move. A group leaves out what is forbidden; naming such a thing is refused."""
    found = binder.bind(things, setting or Setting(Role.MOVED))
    allowed = [thing for thing in found if thing.id not in binder.focus.untouchable]
    if not allowed or (len(allowed) < len(found) and not is_open_group(things)):
        raise refusal("forbidden", things=tuple(thing for thing in found if thing not in allowed))
    for thing in allowed:
        if not thing.kind.is_movable:
            raise impossible("fixed", thing=thing)
    return allowed


def is_open_group(things: Things) -> bool:
    return things.amount is Amount.ALL and not things.parts and things.count is None


def pick(binder: Binder, clause: Pick) -> list[Aim]:
    found = movables(binder, clause.things)
    if len(found) > 1:
        raise impossible("one_hand")
    binder.focus = binder.focus.mentioning(found)
    return [Held(found[0].id)]


def move(binder: Binder, clause: Move) -> list[Aim]:
    to, desk = clause.to, binder.desk
    if to == Place(Relation.TO, Things(pointer=Pointer.USER)):
        raise impossible("handing")
    if to.relation is Relation.DOWN and clause.things.pointer is not None and desk.held is None:
        raise NoGoal(answer("hand_empty"))
    landmarks = evident_landmarks(binder, to)

    def is_settled(thing: Thing) -> bool:
        return any(is_related(thing, to.relation, landmark, desk) for landmark in landmarks)

    found = movables(binder, clause.things, Setting(Role.MOVED, landmarks, is_settled=is_settled))
    if is_open_group(clause.things):
        found = [thing for thing in found if thing not in landmarks] or found
    aims = aims_for(binder, found, to, is_group=is_open_group(clause.things))
    binder.focus = binder.focus.mentioning(found)
    return aims


def landmark_role(relation: Relation) -> Role:
    return Role.HOLDER if relation in (Relation.IN, Relation.OUT) else Role.LANDMARK


def evident_landmarks(binder: Binder, to: Place) -> tuple[Thing, ...]:
    """The landmark, if it is clear by itself. One that does not exist is reported before any question."""
    landmark = to.landmark
    if landmark is None or landmark.pointer or landmark.is_matching or landmark.is_other or landmark.ranks:
        return ()
    setting = Setting(landmark_role(to.relation))
    found = binder.candidates(landmark, setting) or binder.bind(landmark, setting)
    return tuple(found) if len(found) == 1 else ()


def aims_for(binder: Binder, things: Sequence[Thing], to: Place, *, is_group: bool = False) -> list[Aim]:
    relation = to.relation
    if relation is Relation.AWAY:
        return _tidied(binder, _not_barred(binder, things, relation, None, is_group), is_group)
    if relation is Relation.BETWEEN and to.landmark is not None:
        return _between(binder, things, to.landmark)
    if relation is Relation.UNSAID:
        relation, landmark = Relation.TO, binder.ask_where()
    elif relation is Relation.THERE:
        relation, landmark = _there(binder)
    elif to.landmark is None:
        return _without_landmark(binder, _not_barred(binder, things, relation, None, is_group), to)
    elif to.landmark.pointer is Pointer.ARM and relation in (Relation.FRONT, Relation.BESIDE):
        return spread_out(binder, things, spot_ahead_of_arm if relation is Relation.FRONT else spot_by_arm)
    elif to.landmark == Things(pointer=Pointer.THEM, amount=Amount.ALL) and (
        top := _top_of_last_pile(binder)
    ):
        landmark = top
    elif to.landmark.is_matching:
        return [aim for thing in things for aim in _matched(binder, thing, relation, to.landmark, is_group)]
    else:
        partners = () if is_group and not (to.landmark.pointer or to.landmark.is_other) else tuple(things)
        landmark = binder.one(to.landmark, Setting(landmark_role(relation), partners))
    if is_group:
        things = [thing for thing in things if thing != landmark] or things
    binder.focus = replace(binder.focus.mentioning([landmark]), destination=(relation, landmark.id))
    return by_landmark(
        _not_barred(binder, things, relation, landmark, is_group), relation, landmark, to.distance
    )


def _top_of_last_pile(binder: Binder) -> Thing | None:
    """What "on top of them" means just after stacking."""
    latest = [binder.desk[name] for ids in binder.focus.mentioned[:1] for name in ids if name in binder.desk]
    top = max(latest, key=lambda thing: thing.top, default=None)
    base = None if top is None else binder.desk.base_of(top)
    return top if base is not None and base.kind.is_movable else None


def _there(binder: Binder) -> tuple[Relation, Thing]:
    focus, desk = binder.focus, binder.desk
    if focus.selected is not None and focus.selected in desk and not desk[focus.selected].kind.is_movable:
        return Relation.TO, desk[focus.selected]
    if focus.destination is None:
        return Relation.TO, binder.ask_where()
    return focus.destination[0], desk[focus.destination[1]]


def bar_for(thing: Thing, relation: Relation, landmark: Thing | None, *, is_standing: bool) -> Bar:
    is_on_or_in = relation in SUPPORTING and landmark is not None and not landmark.kind.is_movable
    return Bar(
        thing.id, Relation.IN if is_on_or_in else relation, landmark.id if landmark else None, is_standing
    )


def _not_barred(
    binder: Binder, things: Sequence[Thing], relation: Relation, landmark: Thing | None, is_group: bool
) -> list[Thing]:
    bars = binder.focus.bars | binder.focus.fresh_bars if is_group else binder.focus.bars
    barred = [
        thing
        for thing in things
        if any(bar_for(thing, relation, landmark, is_standing=each) in bars for each in (True, False))
    ]
    if barred and (not is_group or len(barred) == len(things)):
        raise refusal("barred", things=tuple(barred))
    return [thing for thing in things if thing not in barred]


def by_landmark(things: Sequence[Thing], relation: Relation, landmark: Thing, gap: float | None) -> list[Aim]:
    if landmark in things:
        raise impossible("itself", thing=landmark)
    ids = [thing.id for thing in things]
    if relation in (Relation.ON, Relation.OVER) and [thing.kind for thing in things] == [Kind.COVER]:
        if landmark.kind.is_container:
            raise impossible("lidding", thing=landmark)
        return [On(ids[0], landmark.id)]
    match relation:
        case Relation.IN | Relation.ON | Relation.TO if landmark.kind.is_container:
            return [In(name, landmark.id) for name in ids]
        case Relation.IN | Relation.ON | Relation.TO if landmark.kind is Kind.PAD:
            return [On(name, landmark.id) for name in ids]
        case Relation.ON | Relation.UNDER if Kind.COVER in (landmark.kind, *(thing.kind for thing in things)):
            raise impossible("covering")
        case Relation.ON:
            return [On(ids[0], landmark.id)] if len(ids) == 1 else [Tower((landmark.id, *ids), ordered=True)]
        case Relation.IN:
            raise impossible("not_a_container", thing=landmark)
        case Relation.UNDER:
            raise impossible("under", thing=landmark)
        case Relation.OUT:
            return [OnDesk(name) for name in ids]
        case Relation.OVER:
            raise impossible("hovering", thing=landmark)
    if relation not in (*SIDES, Relation.BESIDE, Relation.TO):
        raise impossible("nowhere")
    if gap is None:
        return [Beside(name, landmark.id, SIDES.get(relation)) for name in ids]
    return [_at_gap(_only(things), landmark, SIDES.get(relation), gap)]


def _only(things: Sequence[Thing]) -> Thing:
    if len(things) > 1:
        raise impossible("one_spot")
    return things[0]


def _at_gap(thing: Thing, landmark: Thing, side: Side | None, gap: float) -> At:
    dx, dy = side.value if side else (thing.xy[0] - landmark.xy[0], thing.xy[1] - landmark.xy[1])
    heading = math.atan2(dy, dx)
    distance = half_span(landmark, heading) + gap + half_span(thing, heading)
    return At(
        thing.id, landmark.xy[0] + distance * math.cos(heading), landmark.xy[1] + distance * math.sin(heading)
    )


def _matched(binder: Binder, thing: Thing, relation: Relation, kind: Things, is_group: bool) -> list[Aim]:
    own = replace(kind, color=thing.color, is_matching=False)
    setting = Setting(landmark_role(relation), (thing,))
    if not [each for each in binder.candidates(own, setting) if each != thing]:
        raise impossible("no_match", things=(thing,))
    return aims_for(binder, [thing], Place(relation, own), is_group=is_group)


def _between(binder: Binder, things: Sequence[Thing], pair: Things) -> list[Aim]:
    thing = _only(things)
    ends = [end for end in binder.bind(pair, Setting(Role.LANDMARK, (thing,))) if end != thing]
    if len(ends) != 2:
        raise impossible("two_ends")
    first, second = ends
    gap = gap_between(first, second) - min(thing.extents[:2])
    if gap < 0:
        raise impossible("no_room", thing=thing)
    heading = math.atan2(second.xy[1] - first.xy[1], second.xy[0] - first.xy[0])
    distance = (math.dist(first.xy, second.xy) + half_span(first, heading) - half_span(second, heading)) / 2
    return [
        At(thing.id, first.xy[0] + distance * math.cos(heading), first.xy[1] + distance * math.sin(heading))
    ]


def _tidied(binder: Binder, things: Sequence[Thing], is_group: bool) -> list[Aim]:
    """Into the box, or the only container. What is in some container already stays there."""
    desk = binder.desk
    homes = {thing.id: home for thing in things if (home := desk.container_of(thing))}
    if not (loose := [thing for thing in things if thing.id not in homes]):
        return [In(name, home.id) for name, home in homes.items()]
    if not any(thing.kind.is_container for thing in desk.things):
        raise impossible("no_container")
    has_box = any(thing.kind is Kind.BOX for thing in desk.things)
    storage = Things(nouns=("box",)) if has_box else STORAGE
    return aims_for(binder, loose, Place(Relation.IN, storage), is_group=is_group)


def _without_landmark(binder: Binder, things: Sequence[Thing], to: Place) -> list[Aim]:
    relation = to.relation
    if relation is Relation.OUT:
        return _taken_out(binder, things)
    if relation in (Relation.DESK, Relation.DOWN):
        return [OnDesk(thing.id) for thing in things]
    if relation is Relation.BACK:
        return [_origin_of(binder, thing) for thing in things]
    if relation is Relation.AT and to.point is not None:
        return [At(_only(things).id, *to.point)]
    if relation is Relation.ASIDE:
        return spread_out(binder, things, spot_aside)
    if relation is Relation.CENTRE:
        return spread_out(binder, things, lambda thing, desk: free_spot(thing, desk, MIDDLE))
    if relation not in SIDES:
        raise impossible("nowhere")
    side = SIDES[relation]
    near = (
        MIDDLE[0] + side.value[0] * REGION_OFFSETS[side],
        MIDDLE[1] + side.value[1] * REGION_OFFSETS[side],
    )

    def spot_on_side(thing: Thing, desk: Desk) -> Spot:
        return free_spot(
            thing, desk, near, lambda spot: offset_towards(side, thing.standing_at(*spot), MIDDLE) > 0.03
        )

    return spread_out(binder, things, spot_on_side)


def _taken_out(binder: Binder, things: Sequence[Thing]) -> list[Aim]:
    """A cover stands on the desk even while it hides something, so taking it off means moving it aside."""
    desk = binder.desk
    covers = [thing for thing in things if desk.under(thing) or thing.id in desk.recollection.unopened]
    if not covers and all(desk.is_on_desk(thing) and desk.base_of(thing) is None for thing in things):
        raise impossible("not_inside", things=tuple(things))
    return [
        *spread_out(binder, covers, spot_aside),
        *(OnDesk(each.id) for each in things if each not in covers),
    ]


def spread_out(binder: Binder, things: Sequence[Thing], spot_for: Callable[[Thing, Desk], Spot]) -> list[Aim]:
    """A point for each thing, none in another's way."""
    desk = replace(binder.desk, held=None)
    aims: list[Aim] = []
    for thing in things:
        spot = spot_for(thing, desk)
        desk = desk.replacing(thing.standing_at(*spot))
        aims.append(At(thing.id, *spot))
    return aims


def _origin_of(binder: Binder, thing: Thing) -> Placement:
    seen = binder.focus.seen or binder.desk
    was_resting = thing.id in seen and seen.held != thing.id
    if was_resting and (binder.desk.held == thing.id or thing in binder.desk.moved_since(seen)):
        return placement_of(seen[thing.id], seen)  # moved earlier in this very sentence
    if thing.id not in binder.focus.origins:
        raise impossible("no_origin", thing=thing)
    return binder.focus.origins[thing.id]
