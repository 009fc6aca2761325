"""A conversation without physics: goals are made true by putting things where they say."""

import json
import math
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from app.core.wording import Wording
from robot.language.parser import language_of, parse
from robot.language.request import Ask, Check, Things, Unread
from robot.phrase import Language
from robot.planning.goal import Goal, SetGripper
from robot.planning.grounding import Answer, Branch, Focus, Impossible, Refusal, Unclear, ground, resolve
from robot.planning.grounding.relations import load_of
from robot.planning.grounding.spots import free_spot
from robot.world.awareness import Awareness
from robot.world.desk import Desk, is_on_desk_top
from robot.world.facts import At, Beside, Held, In, On, OnDesk, Row, Side, Tower
from robot.world.outlines import gap_between
from robot.world.recollection import Sense
from robot.world.scene import load_scene, parse_scene
from robot.world.things import Kind


def desk_of(scene):
    """A preset by name, or a scene given inline."""
    return Desk(load_scene(scene) if isinstance(scene, str) else parse_scene(scene))


def _put(desk, thing, x, y, floor=0.0):
    desk = _unloaded(desk, thing)
    return replace(
        desk.replacing(thing.standing_at(x, y, floor)), held=None if desk.held == thing.id else desk.held
    )


def _unloaded(desk, thing):
    for blocker in reversed(load_of(desk[thing.id], desk)):
        desk = desk.replacing(blocker.standing_at(*free_spot(blocker, desk, (0.1, 0.1))))
    return desk


def _beside(desk, thing, landmark, side):
    dx, dy = side.value
    reach = thing.radius + landmark.radius
    for distance in (reach + 0.02 - step * 0.005 for step in range(20)):
        there = thing.standing_at(landmark.xy[0] + dx * distance, landmark.xy[1] + dy * distance)
        if gap_between(there, landmark) < 0.02:
            break
    return _put(desk, thing, *there.xy)


def achieve(desk, aim):
    if hasattr(aim, "holds") and aim.holds(desk):
        return desk
    match aim:
        case Held(name):
            return replace(_put(desk, desk[name], *desk[name].xy, 0.08), held=name)
        case On(name, other) if desk[name].kind is Kind.COVER:
            return _put(desk, desk[name], *desk[other].xy)
        case In(name, other) | On(name, other):
            desk = _unloaded(desk, desk[name])
            return _put(desk, desk[name], *desk[other].xy, desk[other].floor)
        case OnDesk(name):
            return _put(desk, desk[name], *free_spot(desk[name], desk, (0.2, 0.0)))
        case At(name, x, y):
            return _put(desk, desk[name], x, y)
        case Beside(name, other, side):
            return _beside(desk, desk[name], desk[other], side or Side.FRONT)
        case Tower(names):
            desk = (
                achieve(desk, OnDesk(names[0]))
                if (desk.base_of(desk[names[0]]) or desk[names[0]]).id in names[1:]
                else desk
            )
            for lower, upper in pairwise(names):
                desk = achieve(desk, On(upper, lower))
        case Row(names):
            for index, name in enumerate(names):
                desk = _put(desk, desk[name], 0.4, index * 0.05)
        case SetGripper(is_open=True) if desk.held:
            return achieve(desk, OnDesk(desk.held))
    return desk


@dataclass
class Talk:
    desk: Desk
    focus: Focus = field(default_factory=Focus)
    status: str = ""
    reply: str = ""
    goals: list = field(default_factory=list)  # of the last turn
    moved: list = field(default_factory=list)  # ids, in the order in which they first moved
    waiting: tuple | None = None

    def say(self, text):
        self.wording = Wording(language_of(text, Language.ENGLISH), self.desk)
        self.goals = []
        waiting, self.waiting = self.waiting, None
        if waiting and (
            pinned := resolve(waiting[0], text, self.desk, replace(waiting[2], selected=self.focus.selected))
        ):
            return self._run(waiting[1], pinned)
        request = parse(text, [name for thing in self.desk.things for name in thing.names])
        if isinstance(request, Unread):
            return self._end("not_understood", request.reason)
        return self._run(request, self.focus.begin(self.desk))

    def _run(self, request, begun):
        desk, focus, status = self.desk, begun, "answered"
        clauses, phrases, goals, moved = list(request.clauses), [], [], []
        while clauses:
            meaning, focus = ground(clauses.pop(0), desk, focus)
            match meaning:
                case Unclear(question):
                    self.waiting = (meaning, request, begun)
                    return self._end("clarify", question)
                case Impossible(reason, Things()) if isinstance(request.clauses[0], Ask | Check):
                    return self._end("answered", reason)
                case Impossible(reason) | Refusal(reason):
                    return self._end("refused" if isinstance(meaning, Refusal) else "impossible", reason)
                case Answer(said):
                    phrases += said
                case Branch(more, skipped):
                    clauses[:0] = more
                    if skipped:
                        phrases.append(skipped)
                        status = "done" if goals else "skipped"
                case Goal(aims):
                    if any(isinstance(aim, At) and not is_on_desk_top(aim.x, aim.y) for aim in aims):
                        self.status, self.reply = "refused", ""
                        return self
                    goals.append(meaning)
                    status = "done"
                    for aim in aims:
                        before, desk = desk, achieve(desk, aim)
                        moved += [thing.id for thing in desk.moved_since(before)]
        self.focus, self.desk, self.goals = focus.after_moving(self.desk, desk), desk, goals
        self.moved += moved
        return self._end(status, *phrases)

    def _end(self, status, *phrases):
        self.status, self.reply = status, self.wording.say(*phrases)
        return self


def _is_true(fact, talk, start):
    desk = talk.desk
    sides = {"left_of": Side.LEFT, "right_of": Side.RIGHT, "in_front_of": Side.FRONT, "behind": Side.BEHIND}
    match fact:
        case ["in" | "on", name, other]:
            return (In if desk[other].kind.is_container else On)(name, other).holds(desk)
        case ["held", name]:
            return desk.held == name
        case ["on_desk", name]:
            return desk.is_on_desk(desk[name])
        case ["moved", name]:
            return name in talk.moved
        case ["near", name, other]:
            return Beside(name, other).holds(desk)
        case [side, name, other] if side in sides:
            return Beside(name, other, sides[side]).holds(desk)
        case ["shifted", name, dx, dy]:
            return math.dist(desk[name].xy, (start[name].xy[0] + dx, start[name].xy[1] + dy)) < 0.004
        case ["tower", *names]:
            return Tower(tuple(names)).holds(desk)
        case ["row", *names]:
            return Row(tuple(names)).holds(desk)
        case ["count_in", count, container, *names]:
            return sum(In(name, container).holds(desk) for name in names) == count
        case ["before", first, second]:
            return talk.moved.index(first) < talk.moved.index(second)
    raise AssertionError(f"unknown fact {fact}")


def faults_of(case, desk):
    """All that is wrong with the outcome of a line of sentences.jsonl."""
    talk = Talk(Awareness(lambda: 0.0).know(desk, Sense.DIRECT))
    for text in case["say"]:
        talk.say(text)
    facts = case.get("expect", [])
    involved = {
        name
        for fact in facts
        for name in (fact[1:] if fact[0] in ("tower", "row", "count_in") else fact[1:2])
    }
    faults = [f"moved {name}" for name in set(talk.moved) - involved - set(case.get("may_move", []))]
    if talk.status not in case.get("status", ["done"]):
        return [*faults, f"{talk.status}: {talk.reply}"]
    faults += [f"unmet {fact}" for fact in facts if not _is_true(fact, talk, desk)]
    if not re.search(case.get("reply", ""), talk.reply, re.IGNORECASE):
        faults.append(f"reply: {talk.reply}")
    return faults


def read_cases(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
