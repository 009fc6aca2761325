"""The shapes that several routes share. Those of replies mirror app/gateways/views.py."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from app.core.bus.envelope import Stage
from app.core.events import Activity, Progress
from app.core.origin import Origin
from app.core.turn import PlannedStep, Reader
from robot.arm.hardware.status import Torque
from robot.tasks.outcome import Status
from robot.world.things import Kind

NAME = r"^[A-Za-z0-9][A-Za-z0-9_.:-]{0,127}$"  # it can stand in a path
Name = Annotated[str, Field(pattern=NAME)]


class Body(BaseModel):
    """A misspelt field is an error: without its `plan_only`, a command would move the arm."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @field_validator("*", mode="before")
    @classmethod
    def _take_whole_numbers(cls, value: object) -> object:
        """To JSON, 3.0 is an integer."""
        return int(value) if isinstance(value, float) and value.is_integer() else value


class Receipt(BaseModel):
    """The fields from `status` on are there once `stage` is `ended`."""

    id: str
    stage: Stage
    text: str
    status: Status | None = None
    reply: str | None = None
    source: Reader | None = None
    choices: list[str] | None = None
    steps: list[PlannedStep] | None = None


class TaskStep(BaseModel):
    label: str
    progress: Progress


class Task(BaseModel):
    id: int
    origin: Origin
    title: str
    progress: Progress
    steps: list[TaskStep]


class Thing(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    name: str
    kind: Kind
    color: str
    size: list[float] = Field(description="Metres.")
    position: list[float] = Field(description="Metres from the arm's base.")
    yaw_deg: float
    fragile: bool
    hazard: bool
    on: str | None
    in_: str | None = Field(alias="in")
    under: str | None


class ArmState(BaseModel):
    activity: Activity
    detail: str = Field(description="If it is halted or lost: what happened, and what to do.")
    arm: Literal["simulated", "real"]
    torque: Torque | None = Field(description="Null in simulation.")


class State(ArmState):
    model_config = ConfigDict(extra="allow")

    joints: dict[str, float] = Field(description="Radians.")
    held: str | None
    things: list[Thing]
    tasks: list[Task]
    queued: int
