"""A case is a few sentences said on a desk, and what should come of them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.core.companion import Companion
from app.core.turn import Turn
from robot.arm.local import LocalArm
from robot.evaluation.judge import Grade, Judge, Judgement, check_expectation
from robot.tasks.outcome import Status
from robot.world.scene import SceneError, load_scene, parse_scene
from robot.world.things import Thing


class CaseError(ValueError):
    """A file of cases cannot be used. The message is one line."""


class CaseFields(BaseModel):
    """One line of a file of cases."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    scene: str | dict[str, Any]
    say: tuple[str, ...] = Field(min_length=1)
    expect: tuple[tuple[str | float, ...], ...] = ()
    status: tuple[Status, ...] = Field(default=(Status.DONE,), min_length=1)  # any of these
    reply: re.Pattern[str] | None = None
    may_move: tuple[str, ...] = ()
    flags: tuple[Literal["--yes", "--plan-only"], ...] = ()


@dataclass(frozen=True)
class Case:
    fields: CaseFields
    things: tuple[Thing, ...]


def read_cases(path: Path) -> list[Case]:
    """One JSON object a line. A scene's name is looked up beside the file, and then among the presets."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise CaseError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise CaseError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    cases = []
    load = cache(partial(_scene_named, path.parent))  # many cases share a few scenes
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                cases.append(_read_case(line, load))
        except ValidationError as error:
            first = error.errors()[0]
            field = f" field '{first['loc'][0]}':" if first["loc"] else ""
            raise CaseError(f"{path}, line {number}:{field} {first['msg']}.") from None
        except (SceneError, ValueError) as error:
            raise CaseError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise CaseError(f"{path} holds no cases.")
    return cases


def _scene_named(folder: Path, name: str) -> tuple[Thing, ...]:
    nearby = (folder / name, folder / "scenes" / f"{name}.json")
    return load_scene(next((file for file in nearby if file.is_file()), name))


def _read_case(line: str, load: Callable[[str], tuple[Thing, ...]]) -> Case:
    fields = CaseFields.model_validate_json(line)
    things = parse_scene(fields.scene) if isinstance(fields.scene, dict) else load(fields.scene)
    for fact in fields.expect:
        check_expectation(fact, {thing.id for thing in things})
    return Case(fields, things)


async def play(case: Case, arm: LocalArm, companion: Companion) -> tuple[list[Turn], Judgement]:
    """Say the case to a new Companion whose arm stands on the case's desk."""
    fields = case.fields
    judge = Judge(arm.simulation, arm.speed)
    arm.after_tick.append(judge.watch)
    plan_only, approve = "--plan-only" in fields.flags, "--yes" in fields.flags
    turns = [await companion.say(text, plan_only=plan_only, approve=approve) for text in fields.say]
    await companion.close(park_arm=False)
    last = turns[-1]
    judgement = judge.judge(fields.expect, last.status, fields.status, fields.may_move)
    if (
        judgement.grade is Grade.RIGHT
        and fields.reply
        and not re.search(fields.reply.pattern, last.reply, re.I)
    ):
        grade = Grade.WRONG if last.status.is_fulfilled else Grade.MISSED
        judgement = Judgement(grade, f"the reply does not match {fields.reply.pattern}")
    return turns, judgement
