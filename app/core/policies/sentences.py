"""What a sentence says about the owner's policies."""

from __future__ import annotations

import re
import tomllib
from functools import cache

import resources
from app.core.conversation import Command, Conversation, Reading
from app.core.policies.register import Register
from app.core.policies.registration import Registration
from app.core.turn import Turn
from robot.language.request import Request, RunPolicy
from robot.planning.playbook.routines import LONGEST_NAME, Verb, key_of, read_routine_order
from robot.policies.error import PolicyError
from robot.tasks.outcome import Finding, Result
from robot.world.desk import Desk
from scheduler.language.orders import Later


@cache
def _patterns(verb: Verb) -> list[re.Pattern[str]]:
    table = tomllib.loads((resources.ROOT / "playbook" / "policies.toml").read_text(encoding="utf-8"))
    name = f"(?P<name>.{{1,{LONGEST_NAME + 2}}}?)"  # with its quotation marks
    return [re.compile(each.replace("NAME", name)) for each in table[verb]]


def about_policies(
    command: Command, conversation: Conversation, register: Register, later: Later | None = None
) -> Reading | Turn | None:
    """A policy to run, or a reply. None unless the sentence says "policy" or names one."""
    text = command.text
    try:
        if any(each.fullmatch(key_of(text)) for each in _patterns(Verb.LIST)):
            names = tuple(each.name for each in register.all())
            key = "policies.list" if names else "policies.empty"
            return conversation.tell(text, Result.ANSWERED, key, names=names)
        if later is not None and (policy := _called_by(later.words, register)):
            return conversation.tell(text, Result.IMPOSSIBLE, "policies.only_now", name=policy.name)
        policy = _called_by(text, register)
    except PolicyError as error:
        return conversation.reply(text, [Finding(Result.IMPOSSIBLE, error.reason)], Desk(()))
    return None if policy is None else Reading(command, Request((RunPolicy(policy.name),)))


def _called_by(text: str, register: Register) -> Registration | None:
    """Raises PolicyError only if the sentence says "policy". Any other may be about anything."""
    key, order = key_of(text), read_routine_order(text)
    names = [key, order.name] if order and order.verb is Verb.RUN else [key]
    called = next((found["name"] for each in _patterns(Verb.RUN) if (found := each.fullmatch(key))), None)
    try:
        policy = next(filter(None, map(register.find, names)), None)
    except PolicyError:
        policy = None
    return policy or (None if called is None else register.named(key_of(called)))
