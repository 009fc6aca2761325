"""Which policy a sentence calls."""

from __future__ import annotations

import re
import tomllib
from functools import cache

import resources
from app.core.conversation import Command, Conversation, Reading
from app.core.policies.register import Register
from app.core.turn import Turn
from robot.language.request import Request, RunPolicy
from robot.planning.playbook.routines import LONGEST_NAME, Verb, key_of, read_routine_order
from robot.policies.error import PolicyError
from robot.tasks.outcome import Finding, Result
from robot.world.desk import Desk


@cache
def _patterns() -> list[re.Pattern[str]]:
    table = tomllib.loads((resources.ROOT / "playbook" / "policies.toml").read_text(encoding="utf-8"))
    return [
        re.compile(each.replace("NAME", f"(?P<name>.{{1,{LONGEST_NAME + 2}}}?)")) for each in table["run"]
    ]


def about_policies(command: Command, conversation: Conversation, register: Register) -> Reading | Turn | None:
    """A policy to run, or why not. None unless the sentence says "policy" or names one."""
    key = key_of(command.text)
    called = next((found["name"] for each in _patterns() if (found := each.fullmatch(key))), None)
    order = read_routine_order(key)
    names = (key, *([order.name] if order and order.verb is Verb.RUN else []), *([called] if called else []))
    try:
        policy = next(filter(None, map(register.find, names)), None)
        if policy is None and called is not None:
            policy = register.named(key_of(called))
    except PolicyError as error:
        if called is None:
            return None  # it may be about anything, and a register that cannot be read must not hinder that
        return conversation.reply(command.text, [Finding(Result.IMPOSSIBLE, error.reason)], Desk(()))
    return None if policy is None else Reading(command, Request((RunPolicy(policy.name),)))
