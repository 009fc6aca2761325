"""The checklist's tools."""

from __future__ import annotations

from app.core.companion import Companion
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.tools.others import AddItem, ListItems, MarkItem
from app.gateways.tools.tool import Json, ToolError
from app.storage.database import StorageError
from robot.phrase import Language
from robot.tasks.outcome import Status
from scheduler.checklist.entry import read_due
from scheduler.checklist.item import Author, Item, ItemStatus, Priority
from scheduler.checklist.json_format import as_record
from scheduler.triggers import DutyError

# Not the notes: a rule puts there what it read off the screen.
_SHARED_FIELDS = ("id", "content", "status", "priority", "due", "author", "created_at")
_WORDING = Wording(Language.ENGLISH)


def use(companion: Companion, arguments: ListItems | AddItem | MarkItem, origin: Origin) -> Json:
    """Raises ToolError."""
    book = companion.checklist
    try:
        book.refresh()
        if isinstance(arguments, ListItems):
            items = [item for item in book.items() if arguments.status in ("all", item.status)]
            return _result(Status.ANSWERED, _WORDING.text("tools.listed", count=len(items)), items)
        if isinstance(arguments, AddItem):
            return _result(Status.DONE, _WORDING.text("tools.added"), _add(companion, arguments, origin))
        if book.get(arguments.id) is None:
            raise ToolError("id", f"No item has the id {arguments.id!r}. checklist_list gives the ids.")
        item = book.change(arguments.id, status=ItemStatus(arguments.status))
        return _result(Status.DONE, _WORDING.text("tools.marked"), [item])
    except StorageError as error:
        return _result(Status.FAILED, str(error), [])


def _add(companion: Companion, arguments: AddItem, origin: Origin) -> list[Item]:
    now = companion.clock.now().astimezone(companion.clock.zone())
    author = Author.MODEL if origin in (Origin.MCP, Origin.OPENCLAW) else Author.USER
    try:
        due = read_due(arguments.due, now)
        return companion.checklist.add(
            Item(arguments.text, now, author, priority=Priority(arguments.priority), due=due)
        )
    except DutyError as error:
        field = "text" if error.values.get("field") == "content" or not arguments.due else "due"
        raise ToolError(field, _WORDING.text(error.key, **error.values)) from None


def _result(status: Status, reply: str, items: list[Item]) -> Json:
    records = [{field: record[field] for field in _SHARED_FIELDS} for record in map(as_record, items)]
    return {"status": status, "reply": reply, "items": records}
