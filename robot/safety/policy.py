"""The policy gate: what may be done, what must be asked first and what is never done.

It is deterministic, reads only typed values, and refuses whatever it does not know.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from robot.phrase import Phrase
from robot.planning.goal import Aim
from robot.skills.skill import Action, SkillName
from robot.world.desk import Desk, is_on_desk_top
from robot.world.facts import At, Fact, On


class Level(IntEnum):
    ANSWER = 0
    DO = 1
    ASK = 2
    REFUSE = 3


@dataclass(frozen=True)
class Verdict:
    level: Level
    reason: Phrase | None = None  # for ASK and REFUSE


@dataclass(frozen=True)
class Unattended:
    """Nobody has just asked for the task, so each step needs a yes: now, or given ahead of time."""

    approved: frozenset[str] | None = None  # the things of a standing approval, if there is one

    def judge(self, action: Action, verdict: Verdict) -> Verdict:
        """It never lowers a verdict, so a standing approval cannot cover a fragile thing."""
        if verdict.level is not Level.DO:
            return verdict
        if self.approved is None:
            return Verdict(Level.ASK, Phrase("policy.unattended"))
        if action.thing is not None and action.thing not in self.approved:
            return Verdict(Level.ASK, Phrase("policy.beyond_approval"))
        return verdict


def judge_aim(aim: Aim, desk: Desk) -> Verdict:
    """Spares the planner what would be refused anyway. Each step is still judged by itself."""
    return _judge(aim.subjects, (aim,), desk)


def judge_step(action: Action, desk: Desk, after: Desk | None = None) -> Verdict:
    """`after` is the desk as rehearsal left it, which shows what the thing would really come to rest on."""
    if action.skill not in tuple(SkillName):
        return Verdict(Level.REFUSE, Phrase("policy.unknown_skill", skill=action.skill))
    handled = {name for effect in action.effects for name in effect.subjects}
    handled |= {name for name in (action.thing, desk.held) if name is not None}
    if after is not None and action.thing is not None and action.thing in after:
        handled |= {thing.id for thing in after.beneath(after[action.thing])}
    verdict = _judge(tuple(sorted(handled)), action.effects, desk)
    return Verdict(Level.ASK, action.caution) if action.caution and verdict.level is Level.DO else verdict


def _judge(handled: tuple[str, ...], effects: tuple[Aim | Fact, ...], desk: Desk) -> Verdict:
    names = [*handled, *(effect.base for effect in effects if isinstance(effect, On))]
    if not all(name in desk for name in names):
        return Verdict(Level.REFUSE, Phrase("policy.unknown_thing"))
    things = [desk[name] for name in names]
    if hazard := next((thing for thing in things if thing.hazard), None):
        return Verdict(Level.REFUSE, Phrase("policy.hazard", thing=hazard))
    for effect in effects:
        if isinstance(effect, At) and not is_on_desk_top(effect.x, effect.y):
            return Verdict(Level.REFUSE, Phrase("policy.fence", thing=desk[effect.thing]))
    if fragile := next((thing for thing in things if thing.fragile), None):
        return Verdict(Level.ASK, Phrase("policy.fragile", thing=fragile))
    return Verdict(Level.DO)
