"""The requests that the channel takes."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from app.core.origin import Origin
from app.gateways.message import LONGEST_NAME, Incoming

# Never the person: any program of this user can call.
Caller = Literal[Origin.COMMAND_LINE, Origin.MCP, Origin.OPENCLAW]


class Send(BaseModel):
    op: Literal["command"]
    origin: Caller
    command: Incoming
    wait: bool = True


class Steer(BaseModel):
    op: Literal["control"]
    control: Literal["stop", "pause", "resume", "cancel", "cancel_all"]


class UseTool(BaseModel):
    op: Literal["tool"]
    origin: Caller
    client: str = Field(max_length=LONGEST_NAME)
    name: str
    arguments: dict[str, Any]


class Query(BaseModel):
    op: Literal["status", "refresh"]


Request = Send | Steer | UseTool | Query
REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="op")])
