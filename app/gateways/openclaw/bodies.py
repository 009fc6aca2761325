"""What the routes take and give."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from app.gateways.openclaw.client import Said
from app.gateways.openclaw.config import EDITABLE, Value
from app.gateways.openclaw.errand import MINUTES, TURNS, Bounds
from app.gateways.openclaw.tasks import OpenClawTask
from app.gateways.openclaw.text import LONGEST_REQUEST
from app.gateways.openclaw.work import TOOL_NAME


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Waitable(_Body):
    wait: bool = Field(default=False, description="Answer when it has ended, not as soon as it is approved.")


class Delegation(_Waitable):
    text: str = Field(min_length=1, max_length=LONGEST_REQUEST)
    follows: str | None = Field(default=None, description="The id of a task whose conversation it continues.")


class ErrandRequest(_Waitable):
    topic: str = Field(min_length=1, max_length=LONGEST_REQUEST)
    minutes: int = Field(default=Bounds.minutes, ge=MINUTES[0], le=MINUTES[-1])
    turns: int = Field(default=Bounds.turns, ge=TURNS[0], le=TURNS[-1], description="The report is one.")


class Waking(_Body):
    text: str = Field(min_length=1, max_length=LONGEST_REQUEST)


class Invocation(_Body):
    tool: str = Field(pattern=TOOL_NAME)
    args: dict[str, JsonValue] = {}


class SetUpRequest(_Body):
    replace: bool = Field(default=False, description="Replace an existing configuration, after a backup.")


class Switching(_Body):
    enabled: bool


class SkillSource(_Body):
    source: str = Field(min_length=1, description="@owner/name, git:owner/repository, or an absolute folder.")


class ConfigValues(_Body):
    values: dict[str, Value] = Field(description=f"By path, of these: {', '.join(EDITABLE)}.")


class ToolOutput(BaseModel):
    text: str


class OpenClawTasks(BaseModel):
    tasks: list[OpenClawTask]


class OpenClawHistory(BaseModel):
    messages: list[Said]


class OpenClawProblem(BaseModel):
    detail: str
