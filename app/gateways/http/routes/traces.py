"""What past tasks did. Any thread may read the database, so these leave the Companion's loop alone."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from app.core.trace import Moment
from app.core.turn import Reader
from app.gateways.http.context import Shared
from app.gateways.http.errors import problems, refusal
from app.gateways.http.feed import trace_view
from app.storage.traces import TraceStore
from robot.tasks.outcome import Status

router = APIRouter(tags=["traces"])


class TraceHeading(BaseModel):
    id: int
    started_at: datetime
    conversation: str
    text: str
    status: Status | Literal["unfinished"]
    reply: str
    source: Reader
    seconds: float


class Timeline(TraceHeading):
    moments: list[Moment]


class Traces(BaseModel):
    traces: list[TraceHeading] = Field(description="The newest first.")


@router.get("/traces")
def traces(context: Shared, limit: Annotated[int, Query(ge=1, le=200)] = 20) -> Traces:
    """The newest tasks, from any source."""
    recent = TraceStore(context.companion.database).recent(limit)
    return Traces(traces=[TraceHeading(**trace_view(each)) for each in recent])


@router.get("/traces/{id}", responses=problems(404))
def trace(context: Shared, trace_id: Annotated[int, Path(alias="id", ge=1, lt=2**53)]) -> Timeline:
    """One task, with each of its phases and steps."""
    if (found := TraceStore(context.companion.database).get(trace_id)) is None:
        raise refusal(404, "id", "there is no such trace. /traces lists those that are kept.")
    return Timeline(**trace_view(found), moments=list(found.moments))
