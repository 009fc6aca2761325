"""The Companion's events as numbered JSON, for the event stream and the webhook."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from app.core.companion import Companion
from app.core.events import ActivityChanged, Event, Message, Notice, Role, TaskCard, TraceRecorded
from app.core.trace import Trace
from app.gateways.views import Json, task_view


class Reader(Protocol):
    """Neither method may wait."""

    def offer(self, entry: Json) -> None: ...

    def close(self) -> None: ...


class Feed:
    """Use it from the Companion's loop."""

    def __init__(self, companion: Companion) -> None:
        self.readers: set[Reader] = set()
        self._companion = companion
        self._count = 0
        self._unsubscribe: Callable[[], None] | None = None

    def open(self) -> None:
        self._unsubscribe = self._companion.subscribe(self._pass_on)

    def close(self) -> None:
        if self._unsubscribe is not None:
            self._unsubscribe()
            self._unsubscribe = None
        while self.readers:
            self.readers.pop().close()

    def _pass_on(self, event: Event) -> None:
        if self.readers and (told := _told(event)):
            kind, data = told
            self._count += 1
            entry = {"id": self._count, "at": self._companion.clock.now().isoformat(), "type": kind}
            for reader in self.readers:
                reader.offer(entry | {"data": data})


def trace_view(trace: Trace) -> Json:
    return {
        "id": trace.id,
        "started_at": trace.started_at.isoformat(timespec="seconds"),
        "conversation": trace.conversation,
        "text": trace.text,
        "status": trace.status or "unfinished",
        "reply": trace.reply,
        "source": trace.source,
        "seconds": round(trace.seconds, 3),
    }


def _told(event: Event) -> tuple[str, Json] | None:
    """Only what is listed here leaves. Drafts and what was read on a screen do not."""
    match event:
        case Message(conversation, Role.USER | Role.ASSISTANT as role, text):
            return "command" if role is Role.USER else "reply", {"conversation": conversation, "text": text}
        case TaskCard():
            return "task", task_view(event)
        case TraceRecorded(trace):
            return "outcome", trace_view(trace)
        case ActivityChanged(activity, detail):
            return "activity", {"activity": activity, "detail": detail}
        case Notice(text):
            return "notice", {"text": text}
    return None
