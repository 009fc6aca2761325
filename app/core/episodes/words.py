"""How the window and the terminal word an episode's facts."""

from __future__ import annotations

from app.core.origin import Origin
from app.core.wording import Wording
from app.storage.sections.episodes import MEGABYTE
from robot.episodes.episode import Event, Source

ORIGINS = tuple(each.value for each in (*Origin, *Source))


def origin_in_words(origin: str, wording: Wording) -> str:
    """A later Deskhand may have origins that this one does not know."""
    return wording.text(f"ui.episodes.origin.{origin}") if origin in ORIGINS else origin


def event_in_words(event: Event, wording: Wording) -> str:
    kind = wording.text(f"ui.episodes.event.{event.kind}")
    return wording.text("ui.episodes.event.told", kind=kind, text=event.text) if event.text else kind


def size_in_words(size: int) -> str:
    megabytes = size and max(size / MEGABYTE, 0.1)
    return f"{round(megabytes / 1000, 1):g} GB" if megabytes >= 1000 else f"{round(megabytes, 1):g} MB"
