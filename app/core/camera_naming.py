"""Names for the things that the camera sees: the user's own, and a vision model's suggestions."""

from __future__ import annotations

import re

import numpy as np

from app.core.consultation import Model
from app.core.watching.envoy import Envoy
from app.perception.observer import Glimpse
from app.storage.sent import Purpose
from robot.language.modelled import ModelError
from robot.language.modelled.prompting import fill
from robot.phrase import Language, Phrase, PhraseError
from robot.world.scene_fields import MAX_NAME_LENGTH
from vision.frames import Frame, Region

_MARGIN = 0.2  # of a thing's size, on each side of its crop
_QUESTIONS = {Language.ENGLISH: "Name it in English.", Language.CHINESE: "Name it in Simplified Chinese."}
_A_NAME = re.compile(r"[^\W_][\w'’-]{0,19}(?: [\w'’-]{1,20}){0,3}")
_AROUND_A_NAME = " \n\t\"'`*.。“”‘’「」"
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)
_NO_IDEA = "unknown"
_SEPARATORS = re.compile("[,，、]")


class NamingError(PhraseError, ValueError):
    """The name was not taken."""


def names_in(typed: str) -> tuple[str, ...]:
    """Raises NamingError."""
    names = [" ".join(name.split()) for name in _SEPARATORS.split(typed)]
    if any(len(name) > MAX_NAME_LENGTH or not name.isprintable() for name in names):
        raise NamingError(Phrase("camera.naming.bad_name", most=MAX_NAME_LENGTH))
    return tuple(dict.fromkeys(filter(None, names)))


def crop_of(glimpse: Glimpse, thing_id: str) -> Frame | None:
    """The part of the picture that shows a thing. None if it is hidden."""
    if thing_id not in glimpse.ids:
        return None
    outline = np.array(glimpse.view.detections[glimpse.ids.index(thing_id)].outline)
    margin = _MARGIN * np.ptp(outline, axis=0).max()
    crop = glimpse.frame[Region.between(*outline.min(axis=0) - margin, *outline.max(axis=0) + margin).slices]
    return np.ascontiguousarray(crop) if crop.size else None


async def suggest_name(
    envoy: Envoy, model: Model, glimpse: Glimpse | None, thing_id: str, language: Language
) -> str:
    """Sends the crop and nothing else. The reply is only for the user to accept. Raises ModelError."""
    if glimpse is None or (crop := crop_of(glimpse, thing_id)) is None:
        raise ModelError(Phrase("camera.naming.hidden"))
    reply = await envoy.ask(model, Purpose.NAMING, fill("name"), _QUESTIONS[language], crop)
    name = _ARTICLE.sub("", reply.strip(_AROUND_A_NAME))
    if not _A_NAME.fullmatch(name) or name.casefold() == _NO_IDEA:
        raise ModelError(Phrase("camera.naming.no_name", model=model.name))
    return name
