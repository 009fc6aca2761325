"""The arm, the desk and the work in hand."""

from __future__ import annotations

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.core.origin import Origin
from app.gateways.http.context import Shared, on_companion_loop
from app.gateways.http.shapes import Receipt, State, Task
from app.gateways.views import Json, receipt_view, state_view, task_view

router = APIRouter(tags=["state"])


class Tasks(BaseModel):
    tasks: list[Task] = Field(description="Those that have or await the arm, from any source.")
    commands: list[Receipt] = Field(description="Those that came over HTTP, and are queued or running.")


@router.get("/state", response_model=State)
@on_companion_loop
async def state(context: Shared) -> Json:
    """The desk is as tasks know it: by the camera, if they go by that."""
    return state_view(context.companion)


@router.get("/tasks", response_model=Tasks, response_model_exclude_none=True)
@on_companion_loop
async def tasks(context: Shared) -> Json:
    """What is under way. What has ended is under /traces."""
    companion = context.companion
    ours = (each for each in companion.bus.open_receipts if each.envelope.origin is Origin.HTTP)
    return {"tasks": list(map(task_view, companion.tasks)), "commands": list(map(receipt_view, ours))}
