"""OpenClaw's skills and its doctor's findings, as its commands list them."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, BaseModel, Field

from app.gateways.openclaw.errors import invalid
from app.gateways.openclaw.text import LONGEST_REMARK, plain, readable

SKILL_NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"

_PUBLISHED = re.compile(r"(@|git:)[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*(@[\w.-]+)?", re.ASCII)
_SHELL_SIGNS = re.compile(r'["%&|<>^!\n]')  # on Windows the program is a batch file

Remark = Annotated[str, AfterValidator(lambda text: plain(text, LONGEST_REMARK))]


class Skill(BaseModel):
    name: Remark
    description: Remark = ""
    source: Remark = ""
    disabled: bool = False
    eligible: bool = Field(default=False, description="It is on, and has all that it needs.")
    missing: dict[str, list[Remark]] = Field(default={}, description="What it still needs, by kind.")


class Skills(BaseModel):
    skills: list[Skill]


class DoctorFinding(BaseModel):
    severity: Remark = ""
    message: Remark
    advice: Remark = Field(default="", validation_alias=AliasChoices("advice", "fixHint"))


class Checkup(BaseModel):
    ok: bool
    checks: int = Field(validation_alias=AliasChoices("checks", "checksRun"))
    findings: list[DoctorFinding]


def skill_source(written: str) -> str:
    """As OpenClaw's command takes it; never anything that it could take for an option. It blocks."""
    source = readable("source", written)
    if _PUBLISHED.fullmatch(source):
        return source
    try:
        folder = Path(source).expanduser()
        if folder.is_absolute() and not _SHELL_SIGNS.search(source) and (folder / "SKILL.md").is_file():
            return str(folder)
    except (OSError, RuntimeError):
        pass
    raise invalid("source", "skill_source")


def skill_patch(name: str, is_enabled: bool) -> dict[str, Any]:
    if not re.fullmatch(SKILL_NAME, name):
        raise invalid("name", "name")
    return {"skills": {"entries": {name: {"enabled": is_enabled}}}}
