"""What is drawn over the camera's picture: an outline and a few words for each thing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPolygonF

from app.core.wording import Wording
from app.perception.observer import Glimpse
from robot.language.naming import name_of
from robot.phrase import Language, Phrase
from robot.world.desk import Desk
from robot.world.things import Thing
from vision.desk.detection import Outline

_GAP = 3  # px between an outline and its words


@dataclass(frozen=True)
class Mark:
    thing_id: str | None  # None for an intruder
    outline: QPolygonF  # in the frame's pixels
    words: str
    needs_care: bool = False


def marks_of(glimpse: Glimpse, desk: Desk, language: Language) -> list[Mark]:
    """From left to right. `desk` may have corrections that came after the glimpse."""
    marks = [
        _mark(desk[name], desk, found.outline, language)
        for found, name in zip(glimpse.view.detections, glimpse.ids, strict=True)
        if name is not None and name in desk
    ]
    unknown = Wording(language).text("ui.camera.intruder")
    marks += [Mark(None, _polygon(outline), unknown) for outline in glimpse.view.intrusions]
    return sorted(marks, key=lambda mark: mark.outline.boundingRect().center().x())


def free_place(size: QSizeF, beside: QRectF, taken: Sequence[QRectF], bounds: QRectF) -> QRectF:
    """For a label: above, below or to a side of its thing, wherever it covers least of what is taken."""
    across, down = (beside.width() + size.width()) / 2 + _GAP, (beside.height() + size.height()) / 2 + _GAP
    places = []
    for right, lower in ((0, -1), (0, 1), (1, 0), (-1, 0), (0.7, -1), (-0.7, -1), (0.7, 1), (-0.7, 1)):
        place = QRectF(QPointF(), size)
        place.moveCenter(beside.center() + QPointF(right * across, lower * down))
        place.moveLeft(max(min(place.left(), bounds.right() - size.width()), bounds.left()))
        place.moveTop(max(min(place.top(), bounds.bottom() - size.height()), bounds.top()))
        places.append(place)
    return min(places, key=lambda place: sum(area_of(place & other) for other in taken))


def area_of(box: QRectF) -> float:
    return box.width() * box.height()


def _mark(thing: Thing, desk: Desk, outline: Outline, language: Language) -> Mark:
    notes = [Phrase(f"ui.camera.{flag}") for flag in ("fragile", "hazard") if getattr(thing, flag)]
    for key, other in (("on", desk.base_of(thing)), ("inside", desk.container_of(thing))):
        if other is not None and other.kind.is_container == (key == "inside"):
            notes.insert(0, Phrase(f"ui.camera.{key}", name=name_of(other, language, article=False)))
            break
    wording = Wording(language)
    words = [name_of(thing, language, article=False), *(_uncapitalised(wording.say(note)) for note in notes)]
    return Mark(thing.id, _polygon(outline), " · ".join(words), thing.fragile or thing.hazard)


def _uncapitalised(words: str) -> str:
    return words[:1].lower() + words[1:]


def _polygon(outline: Outline) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in outline])
