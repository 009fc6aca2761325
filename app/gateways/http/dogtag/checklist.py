"""/heartbeat/checklist: the checklist."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field, Strict

from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.http.dogtag.shapes import Done, Success
from app.gateways.http.errors import problems, reason_of, refusal
from app.gateways.http.shapes import Body
from app.gateways.views import Json
from scheduler.checklist.item import Author, Item, ItemStatus, Priority
from scheduler.checklist.validation import LONGEST_CONTENT, LONGEST_NOTES
from scheduler.triggers import DutyError

router = APIRouter(prefix="/heartbeat/checklist", tags=["heartbeat"])

ItemId = Annotated[str, Path(alias="id")]
Content = Annotated[str, Field(min_length=1, max_length=LONGEST_CONTENT)]


class ItemRecord(BaseModel):
    id: str
    content: str
    source: Literal["user", "llm", "deskhand"]
    created_at: datetime
    status: ItemStatus
    priority: Priority
    notes: str = Field(description="Empty if `source` is deskhand, whose notes may quote the screen.")
    due: datetime | None


class Items(Success):
    items: list[ItemRecord]
    total: int


class Added(Success):
    item: ItemRecord


class NewItem(Body):
    content: Content
    priority: Annotated[Priority, Strict(False)] = Priority.NORMAL


class ItemChange(Body):
    """A field that is left out or null stays as it is."""

    content: Content | None = None
    status: Annotated[ItemStatus, Strict(False)] | None = None
    priority: Annotated[Priority, Strict(False)] | None = None
    notes: str | None = Field(None, max_length=LONGEST_NOTES)


@router.get("", response_model=Items)
async def list_items(context: Shared, status: ItemStatus | None = None) -> Json:
    """In the list's own order."""
    listed = await context.call(context.companion.checklist.items)  # no more on the loop: it may be long
    items = [_record(item) for item in listed if status in (None, item.status)]
    return {"items": items, "total": len(items)}


@router.post("", response_model=Added)
@on_companion_loop
async def add_item(new: NewItem, context: Shared) -> Json:
    """At the end of the list."""
    companion = context.companion
    with _naming_the_field():
        (item,) = companion.checklist.add(Item(new.content, companion.clock.now(), priority=new.priority))
    return {"item": _record(item)}


@router.put("/{id}", responses=problems(404))
@on_companion_loop
async def change_item(item_id: ItemId, change: ItemChange, context: Shared) -> Done:
    """Change some of an item's fields."""
    _need(context, item_id)
    with _naming_the_field():
        context.companion.checklist.change(item_id, **change.model_dump(exclude_none=True))
    return Done(message="The item is changed.")


@router.delete("/{id}", responses=problems(404))
@on_companion_loop
async def delete_item(item_id: ItemId, context: Shared) -> Done:
    """For good. To keep it, set its status to `dismissed`."""
    _need(context, item_id)
    context.companion.checklist.delete(item_id)
    return Done(message="The item is deleted.")


def _need(context: Context, item_id: str) -> None:
    context.companion.duties.refresh()
    if context.companion.checklist.get(item_id) is None:
        raise refusal(404, "id", "there is no such item.")


@contextmanager
def _naming_the_field() -> Iterator[None]:
    try:
        yield
    except DutyError as error:
        raise refusal(400, "notes" if error.key.endswith("notes") else "content", reason_of(error)) from None


def _record(item: Item) -> Json:
    return {
        "id": item.id,
        "content": item.content,
        "source": "llm" if item.author is Author.MODEL else item.author.value,
        "created_at": item.created_at,
        "status": item.status,
        "priority": item.priority,
        "notes": "" if item.author is Author.DESKHAND else item.notes,
        "due": item.due,
    }
